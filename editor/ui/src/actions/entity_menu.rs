//! The menu of a right click on entities, or on the space between them.

use egui::Ui;

use super::prefab;
use crate::{
    Context, create, shell,
    theme::icons,
    widgets::{MenuItem, menu_separator, submenu},
};

const PICK_CELL: &str = "sprite.pick_cell";

/// Adds the items that apply to the selection. With nothing selected, it offers to create and paste.
pub fn entity_menu(ui: &mut Ui, cx: &mut Context) {
    let Some(parent) = cx.documents.selection().primary().cloned() else {
        shell::menu(ui, cx, "Create");
        return items(ui, cx, &["prefab.place", "edit.paste"]);
    };
    let children = MenuItem::new("Create child").icon(icons::PLUS);
    submenu(ui, children, |ui| create::child_menu(ui, cx, &parent));
    items(
        ui,
        cx,
        &["edit.cut", "edit.copy", "edit.paste", "edit.paste_inside"],
    );
    items(ui, cx, &["edit.duplicate", "edit.rename", "edit.delete"]);
    items(ui, cx, &["edit.group", "edit.ungroup", "edit.switch"]);
    if cx
        .actions
        .get(PICK_CELL)
        .is_some_and(|it| it.refusal(cx).is_none())
    {
        cx.action_item(ui, PICK_CELL);
    }
    if cx.world_around().is_some() {
        cx.action_item(ui, "world.transfer");
    }
    if prefab::source(cx).is_some() {
        items(ui, cx, &["prefab.open"]);
        let more = MenuItem::new("Prefab").icon(icons::PACKAGE);
        submenu(ui, more, |ui| shell::menu(ui, cx, "Prefab"));
    } else {
        items(ui, cx, &["prefab.create"]);
    }
}

fn items(ui: &mut Ui, cx: &mut Context, ids: &[&str]) {
    menu_separator(ui);
    for id in ids {
        cx.action_item(ui, id);
    }
}
