//! The page of the project settings that binds actions to keys and buttons.

use dunlin_data::{Control, InputSettings};
use egui::Ui;

use crate::{
    theme::{icons, palette, space},
    widgets::{Button, Choice, IconButton, Mark, Picker, PropertyRow, TextField, caption},
    words::sentence,
};

/// `refusal` is set to why a new action cannot have its name.
pub(super) fn show(ui: &mut Ui, settings: &mut InputSettings, refusal: &mut Option<String>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (stock, all) = (
        InputSettings::default().all_actions(),
        settings.all_actions(),
    );
    for (title, is_stock) in [("Used by the stock parts", true), ("Your own", false)] {
        caption(ui, title);
        for (name, controls) in all
            .iter()
            .filter(|(name, _)| stock.contains_key(*name) == is_stock)
        {
            let delete = format!("Delete {name}");
            let mark = match stock.get(name) {
                Some(usual) if usual == controls => Mark::None,
                Some(_) => Mark::Set,
                None => Mark::Note {
                    icon: icons::TRASH,
                    color: palette(ui).text_weak,
                    text: &delete,
                },
            };
            let row = PropertyRow::new(name)
                .mark(mark)
                .show(ui, |ui| bindings(ui, name, controls));
            ui.add_space(space::XS);
            if row.mark_clicked
                || row
                    .inner
                    .as_ref()
                    .is_some_and(|new| stock.get(name) == Some(new))
            {
                settings.actions.remove(name);
            } else if let Some(new) = row.inner {
                settings.actions.insert(name.clone(), new);
            }
        }
    }
    let label = "New action";
    let row = PropertyRow::new(label).show(ui, |ui| {
        TextField::new(label, "")
            .hint("A name, such as dash")
            .show(ui)
    });
    if let Some(typed) = row
        .inner
        .committed()
        .filter(|typed| !typed.trim().is_empty())
    {
        let name = typed.trim();
        let taken = all
            .contains_key(name)
            .then(|| format!("there is an action called {name} already"));
        *refusal = InputSettings::name_fault(name)
            .or(taken)
            .map(|fault| sentence(&fault));
        if refusal.is_none() {
            settings.actions.insert(name.to_owned(), Vec::new());
        }
    }
}

/// An action's controls, and what they are to be if the user has changed them.
fn bindings(ui: &mut Ui, action: &str, controls: &[Control]) -> Option<Vec<Control>> {
    let shown = ui.horizontal_wrapped(|ui| {
        let mut changed = None;
        for control in controls {
            let name = control.to_string();
            let button = Button::new(&name)
                .icon(device(control).1)
                .small()
                .tooltip("Click to unbind");
            if ui.add(button).clicked() {
                changed = Some(
                    controls
                        .iter()
                        .filter(|other| *other != control)
                        .cloned()
                        .collect(),
                );
            }
        }
        let add = ui.add(IconButton::new(icons::PLUS, &format!("Bind {action}")).small());
        let choice = |control: Control| {
            let (group, icon) = device(&control);
            Choice::new(control.clone(), control.to_string())
                .group(group)
                .icon(icon)
                .keywords(control.name())
        };
        let free = || {
            Control::all()
                .filter(|control| !controls.contains(control))
                .map(choice)
                .collect()
        };
        let picked = Picker::new("Search for a key or button").popup(&add, free);
        picked
            .map(|new| controls.iter().cloned().chain([new]).collect())
            .or(changed)
    });
    shown.inner
}

fn device(control: &Control) -> (&'static str, &'static str) {
    if control.is_gamepad() {
        ("Gamepad", icons::GAME_CONTROLLER)
    } else if control.name().starts_with("Mouse") || control.name().starts_with("Wheel") {
        ("Mouse", icons::MOUSE)
    } else {
        ("Keyboard", icons::KEYBOARD)
    }
}
