//! Offers the names that a built-in component's text field can take: clips, and input actions.

use dunlin_data::FieldPath;
use egui::Ui;

use super::{Change, gesture, sheet::Sheet};
use crate::{
    Context, kinds,
    theme::icons,
    widgets::{Choice, Edit, IconButton, Picker},
};

/// Adds a button to the header of a component that has such a field.
pub(super) fn button(ui: &mut Ui, cx: &mut Context, sheet: &Sheet) {
    let (field, icon) = match kinds::builtin_name(&sheet.component).unwrap_or_default() {
        "SpriteAnimation" | "ModelAnimation" | "PlayClip" => ("clip", icons::FILM_STRIP),
        "InputAction" | "Rebind" => ("action", icons::GAME_CONTROLLER),
        _ => return,
    };
    let button = ui.add(IconButton::new(icon, &format!("Choose the {field}")).small());
    let choices = || {
        let names = match field {
            "clip" => clips(cx, sheet).unwrap_or_default(),
            _ => cx
                .session
                .project()
                .settings()
                .input
                .all_actions()
                .into_keys()
                .collect(),
        };
        names
            .into_iter()
            .map(|name| Choice::new(name.clone(), name))
            .collect()
    };
    let picker = Picker::new("Search for a name").when_empty("It has no clips");
    if let Some(name) = picker.popup(&button, choices) {
        let change = Change::new(FieldPath::default().field(field), name.as_str().into());
        gesture::perform(cx, &sheet.target, Edit::Committed(change));
    }
}

fn clips(cx: &Context, sheet: &Sheet) -> Option<Vec<String>> {
    let entities = sheet.target.entities()?;
    let view = cx.session.library().view(&entities.document)?;
    let node = view.node(entities.ids.first()?)?;
    cx.session.clips(&node, sheet.component.identity())
}
