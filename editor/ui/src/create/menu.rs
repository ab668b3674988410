//! The Create menu.

use dunlin_data::EntityId;
use egui::{Key, Ui};
use serde_json::json;

use super::{
    catalog::{self, Entry, GROUPS},
    create, game, place_in_view,
};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    dialogs,
    widgets::{Choice, MenuItem, menu_separator, submenu},
};

pub(crate) fn register(cx: &mut Context) {
    for entry in catalog::entries() {
        let (id, name, icon, group) = (entry.id, entry.name, entry.icon, entry.group);
        let action = Action::new(format!("create.{id}"), name, move |cx| {
            choose(cx, &entry, None)
        });
        let action = match group {
            "" if id == "empty" => action
                .menu("Create", "general")
                .shortcut(Shortcut::ctrl(Key::N).shift()),
            "" => action.menu("Create", "general"),
            _ => action.menu(format!("Create/{group}"), "groups"),
        };
        cx.actions.add(action.icon(icon).needs(needs::scene));
    }
}

pub(crate) fn group_icon(title: &str) -> Option<&'static str> {
    GROUPS
        .iter()
        .find(|group| group.0 == title)
        .map(|group| group.1)
}

/// The Create menu, for entities that go under `parent`.
pub(crate) fn child_menu(ui: &mut Ui, cx: &mut Context, parent: &EntityId) {
    let entries = catalog::entries();
    let mut items = |ui: &mut Ui, group: &str| {
        for entry in entries.iter().filter(|entry| entry.group == group) {
            if ui.add(MenuItem::new(entry.name).icon(entry.icon)).clicked() {
                choose(cx, entry, Some(parent.clone()));
            }
        }
    };
    items(ui, "");
    menu_separator(ui);
    for (group, icon) in GROUPS {
        submenu(ui, MenuItem::new(group).icon(icon), |ui| items(ui, group));
    }
}

/// Creates an entry, after asking for its file if the project has any of the kind.
fn choose(cx: &mut Context, entry: &Entry, parent: Option<EntityId>) {
    let files = entry
        .asset
        .iter()
        .flat_map(|kind| cx.session.assets().of_kind(*kind))
        .filter(|file| Some(*file) != cx.documents.active());
    let mut choices: Vec<_> = files
        .map(|file| dialogs::asset_choice(Some(file.clone()), file))
        .collect();
    let mut entry = entry.clone();

    if !entry.on_touch.is_empty() {
        entry = entry.with(if cx.is_3d() {
            "Collider3d"
        } else {
            "Collider2d"
        });
    }
    let selected = cx
        .documents
        .selection()
        .primary()
        .filter(|_| entry.group == game::UI);
    let parent = parent.or_else(|| game::container(cx.view()?, selected?));
    if choices.is_empty() {
        return drop(create(cx, &entry, entry.name, parent, None));
    }
    choices.push(Choice::new(None, "No file for now").icon(entry.icon));
    let name = entry.name.to_lowercase();
    let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    let title = format!("Create {article} {name}");
    dialogs::pick(cx, &title, choices, Option::as_ref, move |cx, file| {
        match (file, entry.file_field) {
            (Some(file), Some((component, field))) => {
                let filled = entry.clone().set(component, field, json!(file));
                create(cx, &filled, entry.name, parent, None)
            }
            (Some(file), None) => place_in_view(cx, &file, parent),
            (None, _) => create(cx, &entry, entry.name, parent, None),
        };
    });
}
