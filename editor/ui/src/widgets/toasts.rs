//! Short messages in the corner of the window, which go away by themselves.

use egui::{Align2, Area, Context, Frame, Id, Order, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::feedback::message;
use crate::theme::{Tone, size, space};

const MOST_AT_ONCE: usize = 4;
const WIDTH: f32 = 300.0;

struct Toast {
    tone: Tone,
    text: String,
    /// When it goes, counted from the frame that first shows it.
    until: Option<f64>,
}

/// The messages on show. A click dismisses one, and the pointer keeps it.
#[derive(Default)]
pub struct Toasts {
    shown: Vec<Toast>,
}

impl Toasts {
    /// Adds a message. One that is already on show starts its time again.
    pub fn push(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        self.shown.retain(|toast| toast.text != text);
        if self.shown.len() == MOST_AT_ONCE {
            self.shown.remove(0);
        }
        self.shown.push(Toast {
            tone,
            text,
            until: None,
        });
    }

    /// The messages on show, oldest first.
    pub fn messages(&self) -> impl Iterator<Item = (Tone, &str)> {
        self.shown
            .iter()
            .map(|toast| (toast.tone, toast.text.as_str()))
    }

    /// Draws them at the bottom right, above the status bar.
    pub fn show(&mut self, ctx: &Context) {
        if self.shown.is_empty() {
            return;
        }
        Area::new(Id::new("toasts"))
            .order(Order::Tooltip)
            .anchor(Align2::RIGHT_BOTTOM, vec2(-space::M, -size::ROW - space::M))
            .show(ctx, |ui| {
                ui.spacing_mut().item_spacing.y = space::S;
                self.shown.retain_mut(|toast| toast.show(ui));
            });
    }
}

impl Toast {
    /// Returns whether it stays.
    fn show(&mut self, ui: &mut Ui) -> bool {
        let card = Frame::popup(ui.style())
            .inner_margin(space::M)
            .show(ui, |ui| {
                ui.set_width(WIDTH);
                message(ui, self.tone, &self.text, |_| ());
            });
        let response = ui.interact(card.response.rect, ui.id().with(&self.text), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Dismiss"));

        let now = ui.input(|input| input.time);
        let seconds = match self.tone {
            Tone::Info | Tone::Success => 4.0,
            Tone::Warning | Tone::Error => 10.0,
        };
        if response.hovered() {
            self.until = None;
        }
        let left = *self.until.get_or_insert(now + seconds) - now;
        ui.ctx().request_repaint_after_secs(left.max(0.0) as f32);
        left > 0.0 && !response.clicked()
    }
}
