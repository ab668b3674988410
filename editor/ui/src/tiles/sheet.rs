//! The tile set's image, on which tiles are selected.

use dunlin_core::tiles::{Area, Sheet};
use egui::{
    Color32, Painter, Pos2, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use glam::{IVec2, UVec2, Vec2};

use super::subject::Art;
use crate::theme::{palette, space};

/// Tiles are first shown no smaller and no larger than this, in points.
const COMFORTABLE: [f32; 2] = [24.0, 56.0];

/// What the user did on the sheet.
pub(super) enum Touch {
    /// A click on the tile at a column and row, this far across and down it.
    Click(IVec2, Vec2),
    /// A drag over some tiles, which may go on.
    Drag(Area),
}

/// The image as it lies on the screen.
struct Shown {
    sheet: Sheet,
    corner: Pos2,
    scale: f32,
}

impl Shown {
    fn rect(&self, area: Area) -> Rect {
        let (min, max) = (
            self.sheet.corner(area.min.as_uvec2()),
            self.sheet
                .corner(area.max.as_uvec2())
                .saturating_add(self.sheet.tile),
        );
        let [min, max] =
            [min, max].map(|pixel| self.corner + vec2(pixel.x as f32, pixel.y as f32) * self.scale);
        Rect::from_min_max(min, max)
    }

    /// The nearest tile's column and row.
    fn place(&self, at: Pos2) -> IVec2 {
        let pixel = (at - self.corner) / self.scale;
        let step = self.sheet.tile.as_vec2() + self.sheet.spacing as f32;
        let place = ((Vec2::new(pixel.x, pixel.y) - self.sheet.margin as f32) / step).as_uvec2();
        place
            .min(self.sheet.counts().saturating_sub(UVec2::ONE))
            .as_ivec2()
    }
}

/// Fills `ui` with the sheet. `mark` draws over each tile that is in sight.
pub(super) fn show(
    ui: &mut Ui,
    art: &Art,
    zoom: f32,
    chosen: Option<Area>,
    mark: impl Fn(&Painter, u32, Rect),
) -> Option<Touch> {
    let (colors, sheet, room) = (palette(ui), art.sheet, ui.available_rect_before_wrap());
    ui.painter().rect_filled(room, 0, colors.canvas);
    let whole = vec2(sheet.image.x as f32, sheet.image.y as f32);
    let [least, most] = COMFORTABLE.map(|side| side / sheet.tile.max_element() as f32);
    let scale = ((room.size() - egui::Vec2::splat(2.0 * space::S + 1.0)) / whole)
        .min_elem()
        .clamp(least, most)
        * zoom;
    let area = ScrollArea::both().id_salt("sheet").auto_shrink(false);
    let scrolled = area.show(ui, |ui| {
        let (_, padded) = ui.allocate_space(whole * scale + egui::Vec2::splat(2.0 * space::S));
        let rect = padded.shrink(space::S);
        let response = ui.interact(rect, ui.id().with("sheet"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Tile sheet"));
        let (painter, shown) = (
            ui.painter(),
            Shown {
                sheet,
                corner: rect.min,
                scale,
            },
        );
        painter.image(
            art.texture.id(),
            rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let one = |place| shown.rect(Area::between(place, place));
        let in_sight = Area::between(
            shown.place(ui.clip_rect().min),
            shown.place(ui.clip_rect().max),
        );
        for place in in_sight.cells() {
            painter.rect_stroke(
                one(place),
                0,
                Stroke::new(0.5, colors.text_faint.gamma_multiply(0.4)),
                StrokeKind::Inside,
            );
            mark(painter, sheet.number(place.as_uvec2()), one(place));
        }
        if let Some(place) = response.hover_pos().map(|at| shown.place(at)) {
            painter.rect_filled(one(place), 0, colors.accent.gamma_multiply(0.25));
        }
        if let Some(chosen) = chosen {
            painter.rect_stroke(
                shown.rect(chosen),
                0,
                Stroke::new(2.0, colors.outline),
                StrokeKind::Middle,
            );
        }
        let at = response.interact_pointer_pos()?;
        let place = shown.place(at);
        if response.clicked() {
            let within = (at - one(place).min) / one(place).size();
            return Some(Touch::Click(place, Vec2::new(within.x, within.y)));
        }
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.dragged_by(egui::PointerButton::Primary))?;
        Some(Touch::Drag(Area::between(shown.place(pressed), place)))
    });
    scrolled.inner
}
