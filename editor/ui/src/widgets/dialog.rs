//! The frame of a dialog that blocks the rest of the window.

use egui::{Align, Context, Frame, Id, Layout, Modal, RichText, Ui, vec2};

use super::IconButton;
use crate::theme::{Palette, font, icons, size, space};

/// A titled box in the middle of the window. Show it in every frame for as long as it is open.
#[must_use = "call show"]
pub struct Dialog<'a> {
    title: &'a str,
    width: f32,
}

/// What happened to a [`Dialog`].
#[non_exhaustive]
pub struct DialogResponse<R> {
    /// What the content returned.
    pub inner: R,
    /// Whether the user asked to close it, with Escape or its cross.
    pub dismissed: bool,
}

impl<'a> Dialog<'a> {
    /// A dialog that is headed `title`.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            width: 400.0,
        }
    }

    /// How wide its content is.
    pub fn width(mut self, width: f32) -> Self {
        self.width = width;
        self
    }

    /// Draws the dialog. End `content` with [`dialog_buttons`].
    pub fn show<R>(self, ctx: &Context, content: impl FnOnce(&mut Ui) -> R) -> DialogResponse<R> {
        let palette = Palette::of(ctx.theme());
        let modal = Modal::new(Id::new(("dialog", self.title)))
            .backdrop_color(palette.shadow)
            .frame(Frame::window(&ctx.global_style()).inner_margin(space::L));
        let shown = modal.show(ctx, |ui| {
            let room = ctx.content_rect().width() - 2.0 * space::XL;
            ui.set_width(self.width.min(room).max(size::ROW));
            ui.spacing_mut().item_spacing.y = space::S;
            let closed = from_the_right(ui, |ui| {
                let close = ui.add(IconButton::new(icons::X, "Close the dialog"));
                let title = RichText::new(self.title).font(font::heading(ctx));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(title.color(palette.text_strong)).truncate());
                });
                close.clicked()
            });
            (content(ui), closed)
        });
        // A stray click beside the dialog does not throw away what was typed in it.
        let escaped = shown.should_close() && !shown.backdrop_response.clicked();
        let (inner, closed) = shown.inner;
        DialogResponse {
            inner,
            dismissed: closed || escaped,
        }
    }
}

/// The row of buttons that ends a dialog. They are added from the right, so the main one comes first.
pub fn dialog_buttons<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(space::S);
    from_the_right(ui, buttons)
}

fn from_the_right<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let row = vec2(ui.available_width(), size::ROW);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), content)
        .inner
}
