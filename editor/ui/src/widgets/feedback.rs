//! What a panel tells the user: hints, notices and progress.

use egui::{
    Frame, Label, Margin, Response, RichText, Sense, Ui, Vec2, Widget, WidgetInfo, WidgetType, vec2,
};

use super::paint;
use crate::theme::{Tone, font, palette, size, space};

/// A faint heading over a group of rows, as high as a row.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
    let font = font::semibold(ui.ctx(), font::small().size);
    paint::text(
        ui,
        rect.shrink2(vec2(space::S, 0.0)),
        text,
        font,
        palette(ui).text_faint,
    );
    response
}

/// Fills an empty panel with what it is for and what to do next.
pub fn empty_state(ui: &mut Ui, icon: &str, title: &str, hint: &str) {
    let palette = palette(ui);
    let spare = (ui.available_height() - 96.0) * 0.4;
    ui.add_space(spare.clamp(space::XS, 160.0));
    let side = ((ui.available_width() - 280.0) / 2.0).clamp(space::L, 120.0);
    Frame::new()
        .inner_margin(Margin::symmetric(side as i8, 0))
        .show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.spacing_mut().item_spacing.y = space::XS;
                let (_, rect) = ui.allocate_space(Vec2::splat(36.0));
                paint::icon(ui, rect.center(), icon, 28.0, palette.border_strong);
                let title = RichText::new(title).font(font::strong(ui.ctx()));
                ui.add(Label::new(title.color(palette.text_weak)).wrap());
                ui.add(Label::new(RichText::new(hint).color(palette.text_faint)).wrap());
            });
        });
    ui.add_space(space::S);
}

/// A tinted box with a message, and under it whatever `actions` adds.
pub fn notice<R>(ui: &mut Ui, tone: Tone, text: &str, actions: impl FnOnce(&mut Ui) -> R) -> R {
    let color = palette(ui).tone(tone);
    let frame = Frame::new()
        .fill(color.gamma_multiply(0.1))
        .corner_radius(size::RADIUS)
        .inner_margin(space::S);
    frame.show(ui, |ui| message(ui, tone, text, actions)).inner
}

/// An icon with wrapped text beside it, across the available width.
pub(super) fn message<R>(
    ui: &mut Ui,
    tone: Tone,
    text: &str,
    below: impl FnOnce(&mut Ui) -> R,
) -> R {
    ui.take_available_width();
    ui.spacing_mut().item_spacing = vec2(space::S, 6.0);
    ui.spacing_mut().interact_size.y = size::ICON_LARGE;
    let row = ui.horizontal_top(|ui| {
        let (_, rect) = ui.allocate_space(Vec2::splat(size::ICON_LARGE));
        paint::icon(
            ui,
            rect.center(),
            tone.icon(),
            size::ICON_LARGE,
            palette(ui).tone(tone),
        );
        ui.vertical(|ui| {
            ui.add(Label::new(text).wrap());
            below(ui)
        })
    });
    row.inner.inner
}

/// What is being done and how far it is, across the available width and as high as a row.
#[must_use = "add it to a Ui"]
pub struct Progress<'a> {
    label: &'a str,
    fraction: Option<f32>,
}

impl<'a> Progress<'a> {
    /// Work that is `fraction` done, from 0 to 1, or of unknown length.
    pub fn new(label: &'a str, fraction: Option<f32>) -> Self {
        let fraction = fraction
            .filter(|f| f.is_finite())
            .map(|f| f.clamp(0.0, 1.0));
        Self { label, fraction }
    }
}

impl Widget for Progress<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let palette = palette(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::hover());
        response.widget_info(|| WidgetInfo {
            value: self.fraction.map(|fraction| f64::from(fraction * 100.0)),
            ..WidgetInfo::labeled(WidgetType::ProgressIndicator, true, self.label)
        });
        let (mut words, track) = rect.split_top_bottom_at_y(rect.bottom() - space::XS);
        let (from, to) = if let Some(fraction) = self.fraction {
            let percent = format!("{:.0}%", fraction * 100.0);
            let slot = paint::take_right(&mut words, paint::width(ui, &percent, font::small()));
            paint::text(ui, slot, &percent, font::small(), palette.text_faint);
            (0.0, fraction)
        } else {
            ui.ctx().request_repaint_after_secs(0.05);
            let head = (ui.input(|input| input.time) * 0.7).fract() as f32 * 1.3;
            ((head - 0.3).max(0.0), head.min(1.0))
        };
        paint::text(ui, words, self.label, font::small(), palette.text_weak);
        let x = |share: f32| track.left() + track.width() * share;
        ui.painter().rect_filled(track, 2, palette.field);
        ui.painter().rect_filled(
            track.with_min_x(x(from)).with_max_x(x(to)),
            2,
            palette.accent,
        );
        response
    }
}
