//! Dialogs that block the rest of the window. Open one with [`Context::dialog`].

mod chooser;
mod confirm;
mod input_settings;
mod pick;
pub(crate) mod preferences;
pub(crate) mod project_settings;
mod prompt;

pub use chooser::Chooser;
pub use confirm::Confirm;
pub(crate) use pick::asset_choice;
pub use pick::{pick, pick_asset};
pub use prompt::Prompt;

use crate::{
    Context,
    theme::{palette, size, space},
    widgets::{Button, ListRow, TextInput},
};

/// Whether a dialog goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It is shown in the next frame too.
    Open,
    /// It is over.
    Closed,
}

impl Flow {
    /// [`Self::Closed`] if `over`.
    pub fn closed_if(over: bool) -> Self {
        if over { Self::Closed } else { Self::Open }
    }
}

/// A dialog. Draw it with [`crate::widgets::Dialog`].
pub trait Modal {
    /// Draws it for one frame.
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow;
}

impl<F: FnMut(&egui::Context, &mut Context) -> Flow> Modal for F {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        self(ctx, cx)
    }
}

/// Whether Enter was pressed to accept a dialog, and not to press the button that has the keyboard.
pub(crate) fn entered(ui: &egui::Ui) -> bool {
    let unfocused = ui.memory(|memory| memory.focused().is_none());
    let pressed = |event: &egui::Event| {
        matches!(
            event,
            egui::Event::Key {
                key: egui::Key::Enter,
                pressed: true,
                repeat: false,
                ..
            }
        )
    };
    unfocused && ui.input(|input| input.events.iter().any(pressed))
}

/// A short list inside a dialog, which scrolls if it is long. Returns the item that was clicked.
pub(crate) fn list<'a, T>(
    ui: &mut egui::Ui,
    items: &'a [T],
    words: impl Fn(&T) -> String,
) -> Option<&'a T> {
    let frame = egui::Frame::new()
        .fill(palette(ui).sunken)
        .corner_radius(size::RADIUS);
    let mut clicked = None;
    frame.inner_margin(space::XS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (items.len() as f32).min(8.5) * size::ROW;
        let area = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show_rows(ui, size::ROW, items.len(), |ui, rows| {
            for (index, item) in items.iter().enumerate().take(rows.end).skip(rows.start) {
                if ListRow::new(index, &words(item))
                    .show(ui)
                    .response
                    .clicked()
                {
                    clicked = Some(item);
                }
            }
        });
    });
    clicked
}

/// A path to type, and a button to browse for it. Returns whether that was clicked.
pub(crate) fn folder_field(ui: &mut egui::Ui, label: &str, path: &mut String) -> bool {
    let (row, layout) = (
        egui::vec2(ui.available_width(), size::ROW),
        egui::Layout::right_to_left(egui::Align::Center),
    );
    let shown = ui.allocate_ui_with_layout(row, layout, |ui| {
        let browse = ui.add(Button::new("Browse…"));
        ui.add(TextInput::new(label, path));
        browse.clicked()
    });
    shown.inner
}
