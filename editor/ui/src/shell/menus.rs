//! Menus, made from the actions that name them.

use egui::{Popup, Response, Ui};
use indexmap::IndexMap;

use crate::{
    Context, create,
    widgets::{Button, MenuItem, menu_separator, submenu},
};

/// The editor's own menus. Those that extensions name come between the two groups.
const FIRST: [&str; 6] = ["File", "Edit", "Create", "Prefab", "View", "Game"];
const LAST: [&str; 2] = ["Window", "Help"];

/// The groups that end a menu, whatever is added to it later.
const LAST_GROUPS: [&str; 4] = ["settings", "layout", "leave", "exit"];

#[derive(PartialEq)]
enum Entry {
    Action(String),
    Submenu(String),
}

pub(super) fn bar(ui: &mut Ui, cx: &mut Context) {
    let mut titles: Vec<String> = Vec::new();
    for (path, _) in cx.actions.iter().filter_map(|action| action.menu.as_ref()) {
        let title = path.split('/').next().unwrap_or_default();
        if !titles.iter().any(|known| known == title) {
            titles.push(title.to_owned());
        }
    }
    titles.sort_by_key(|title| {
        let first = FIRST.iter().position(|known| known == title);
        (
            LAST.iter().position(|known| known == title),
            first.unwrap_or(FIRST.len()),
        )
    });
    let buttons: Vec<Response> = titles
        .iter()
        .map(|title| ui.add(Button::quiet(title)))
        .collect();
    let is_open =
        |button: &Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(button));
    // Once a menu is open, the pointer alone opens its neighbours.
    if buttons.iter().any(is_open)
        && let Some(hovered) = buttons
            .iter()
            .find(|it| it.hovered() && !is_open(it) && !it.clicked())
    {
        Popup::open_id(ui.ctx(), Popup::default_response_id(hovered));
    }
    for (title, button) in titles.iter().zip(&buttons) {
        Popup::menu(button).show(|ui| menu(ui, cx, title));
    }
}

/// Adds the items of the menu at `path`, such as `Create` or `Create/Light`.
pub(crate) fn menu(ui: &mut Ui, cx: &mut Context, path: &str) {
    let mut groups: IndexMap<String, Vec<Entry>> = IndexMap::new();
    for action in cx.actions.iter() {
        let Some((place, group)) = &action.menu else {
            continue;
        };
        let entry = match place
            .strip_prefix(path)
            .map(|rest| rest.strip_prefix('/').ok_or(rest))
        {
            Some(Err("")) => Entry::Action(action.id.clone()),
            Some(Ok(rest)) => Entry::Submenu(rest.split('/').next().unwrap_or(rest).to_owned()),
            _ => continue,
        };
        if !groups.values().any(|entries| entries.contains(&entry)) {
            groups.entry(group.clone()).or_default().push(entry);
        }
    }
    groups.sort_by_cached_key(|group, _| LAST_GROUPS.iter().position(|last| last == group));
    for (index, entries) in groups.values().enumerate() {
        if index > 0 {
            menu_separator(ui);
        }
        for entry in entries {
            match entry {
                Entry::Action(id) => drop(cx.action_item(ui, id)),
                Entry::Submenu(title) => {
                    let item = MenuItem::new(title).icon(create::group_icon(title));
                    submenu(ui, item, |ui| menu(ui, cx, &format!("{path}/{title}")));
                }
            }
        }
    }
}
