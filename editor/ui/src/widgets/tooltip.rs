//! Text that appears at the pointer.

use egui::{Area, Context, Frame, Id, Order, Response, RichText, Ui, vec2};

use crate::theme::{font, palette, space};

/// Gives `response` a tooltip, with the shortcut that does the same if there is one.
pub fn tooltip(response: Response, text: &str, shortcut: Option<&str>) -> Response {
    response.on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        let Some(shortcut) = shortcut else {
            ui.label(text);
            return;
        };
        let format = |font, color| egui::TextFormat::simple(font, color);
        let mut job = egui::text::LayoutJob::default();
        job.append(text, 0.0, format(font::body(), palette(ui).text));
        job.append(
            shortcut,
            space::S,
            format(font::body(), palette(ui).text_faint),
        );
        ui.label(job);
    })
}

/// Shows beside the pointer what is being dragged. Call it in every frame of the drag.
pub fn drag_label(ctx: &Context, icon: &str, text: &str) {
    let Some(pointer) = ctx.pointer_latest_pos() else {
        return;
    };
    Area::new(Id::new("drag label"))
        .order(Order::Tooltip)
        .interactable(false)
        .fixed_pos(pointer + vec2(space::L, space::S))
        .show(ctx, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.add(egui::Label::new(RichText::new(format!("{icon}  {text}"))).extend());
            });
        });
}

/// Adds a control, switched off if there is a `reason`, which its tooltip then gives.
pub(super) fn unless(
    ui: &mut Ui,
    reason: Option<&str>,
    add: impl FnOnce(&mut Ui) -> Response,
) -> Response {
    match reason {
        None => add(ui),
        Some(reason) => ui
            .add_enabled_ui(false, add)
            .inner
            .on_disabled_hover_text(reason),
    }
}
