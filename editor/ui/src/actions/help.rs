//! The Help menu.

use egui::Key;

use super::{Action, Shortcut};
use crate::{
    Context,
    dialogs::{Flow, entered, preferences},
    theme::icons,
    widgets::{Button, Dialog, dialog_buttons},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new(
            "help.shortcuts",
            "Keyboard shortcuts…",
            preferences::open_shortcuts,
        )
        .icon(icons::KEYBOARD)
        .shortcut(Shortcut::key(Key::F1))
        .menu("Help", "help"),
        Action::new("help.about", "About Dunlin", |cx| cx.dialog(about))
            .icon(icons::BIRD)
            .menu("Help", "help"),
    ]
}

fn about(ctx: &egui::Context, _: &mut Context) -> Flow {
    let shown = Dialog::new(concat!("Dunlin ", env!("CARGO_PKG_VERSION"))).show(ctx, |ui| {
        ui.label("A scene editor and game runtime for Bevy.");
        ui.weak(concat!("Licensed under ", env!("CARGO_PKG_LICENSE"), "."));
        ui.weak("Text is set in Inter (SIL Open Font License), and the icons are Phosphor (MIT).");
        dialog_buttons(ui, |ui| {
            ui.add(Button::primary("Done")).clicked() || entered(ui)
        })
    });
    Flow::closed_if(shown.inner || shown.dismissed)
}
