//! The progress of a large scene: first it is read, and then its entities are put in the picture.

use dunlin_data::AssetPath;
use egui::{Align, Layout, Rect, StrokeKind, Ui, UiBuilder, vec2};

use crate::{
    theme::{palette, size, space},
    widgets::Progress,
};

const WIDTH: f32 = 280.0;

/// Shows a card in the upper part of `area`. There is no `fraction` while the file is being read.
pub(super) fn show(ui: &mut Ui, area: Rect, document: &AssetPath, fraction: Option<f32>) {
    let width = WIDTH.min(area.width() - 2.0 * space::L).max(0.0);
    let row = Rect::from_center_size(area.lerp_inside(vec2(0.5, 0.2)), vec2(width, size::ROW));
    let (card, palette) = (row.expand(space::M), palette(ui));
    let edge = (1.0, palette.border_strong);
    ui.painter().rect(
        card,
        size::RADIUS,
        palette.surface,
        edge,
        StrokeKind::Inside,
    );
    let builder = UiBuilder::new().id_salt("opening").max_rect(row);
    ui.new_child(builder.layout(Layout::left_to_right(Align::Center)))
        .add(Progress::new(
            &format!("Opening {}", document.stem()),
            fraction,
        ));
}
