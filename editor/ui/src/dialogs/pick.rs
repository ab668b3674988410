//! A search box near the top of the window, over a list to pick from.

use dunlin_data::{AssetKind, AssetPath};
use egui::{Align2, Frame, Id, vec2};

use super::Flow;
use crate::{
    Context, kinds,
    theme::{Palette, size, space},
    widgets::{Choice, Picker},
};

const WIDTH: f32 = 520.0;

/// Asks for one of `choices`. A choice for which `asset` gives a file shows that file's thumbnail.
pub fn pick<T: Clone + Send + Sync + 'static>(
    cx: &mut Context,
    title: &str,
    choices: Vec<Choice<T>>,
    asset: fn(&T) -> Option<&AssetPath>,
    then: impl FnOnce(&mut Context, T) + 'static,
) {
    let (title, mut then) = (title.to_owned(), Some(then));
    cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
        let (id, window) = (Id::new(("pick", &title)), ctx.content_rect());
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let modal = egui::Modal::new(id)
            .area(area)
            .backdrop_color(Palette::of(ctx.theme()).shadow.gamma_multiply(0.4))
            .frame(Frame::window(&ctx.global_style()).inner_margin(space::S));
        let shown = modal.show(ctx, |ui| {
            ui.set_width(WIDTH.min(window.width() - 2.0 * space::XL).max(size::ROW));
            let mut thumbnail = |value: &T| cx.thumbnails.get(asset(value)?);
            let rows = ((window.height() - 140.0) / size::ROW) as usize;
            Picker::new(&title)
                .when_empty("The project has none")
                .rows(rows.min(14))
                .thumbnails(&mut thumbnail)
                // It asks again after another dialog has covered it.
                .show(ui, || choices.clone())
        });
        let dismissed = shown.should_close();
        match shown.inner.and_then(|picked| Some((picked, then.take()?))) {
            Some((picked, then)) => then(cx, picked),
            None if !dismissed => return Flow::Open,
            None => {}
        }
        Flow::Closed
    });
}

/// Asks for one of the project's files of these kinds.
pub fn pick_asset(
    cx: &mut Context,
    title: &str,
    kinds: &[AssetKind],
    then: impl FnOnce(&mut Context, AssetPath) + 'static,
) {
    let files = cx.session.assets().files().iter();
    let files = files.filter(|file| kinds.contains(&file.kind()));
    let choices = files.map(|file| asset_choice(file.clone(), file)).collect();
    pick(cx, title, choices, |file| Some(file), then);
}

pub(crate) fn asset_choice<T>(value: T, file: &AssetPath) -> Choice<T> {
    let (icon, _) = kinds::of_asset(file.kind(), Palette::of(egui::Theme::Dark));
    let folder = file.parent().map(|folder| folder.to_string());
    Choice::new(value, file.file_name())
        .icon(icon)
        .detail(folder.unwrap_or_default())
}
