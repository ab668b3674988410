//! The actions by id, and the controls that are made from them.

use egui::{Response, Ui};
use indexmap::IndexMap;

use super::Action;
use crate::{
    Context,
    theme::{Tone, icons},
    widgets::{IconButton, MenuItem},
};

/// Every action, in the order in which menus list them.
#[derive(Default)]
pub struct Actions(IndexMap<String, Action>);

impl Actions {
    /// Adds an action, in place of any that has its id.
    pub fn add(&mut self, action: Action) {
        self.0.insert(action.id.clone(), action);
    }

    /// Removes an action.
    pub fn remove(&mut self, id: &str) {
        self.0.shift_remove(id);
    }

    /// The ids of all actions.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Action> {
        self.0.get(id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Action> {
        self.0.values()
    }
}

impl Context {
    /// Runs an action. If it is switched off, the user is told why.
    pub fn act(&mut self, id: &str) {
        let Some(action) = self.actions.get(id) else {
            return;
        };
        match action.refusal(self) {
            Some(reason) => self.toasts.push(Tone::Info, reason),
            None => action.run.clone()(self),
        }
        self.egui.request_repaint();
    }

    /// An action's shortcut, as the user has it and as a tooltip shows it.
    pub fn shortcut_label(&self, id: &str) -> Option<String> {
        self.actions.get(id)?.keys_label(self)
    }

    /// Adds the menu item of an action, and runs the action if it is clicked.
    pub fn action_item(&mut self, ui: &mut Ui, id: &str) -> Option<Response> {
        let action = self.actions.get(id)?;
        let (words, keys) = (action.words(self), action.keys_label(self));
        let refusal = action.refusal(self);
        let mut item = MenuItem::new(&words)
            .icon(action.icon)
            .shortcut(keys.as_deref())
            .disabled_because(refusal.as_deref());
        if let Some(on) = action.is_on(self) {
            item = item.checked(on);
        }
        let response = ui.add(item);
        if response.clicked() {
            self.act(id);
        }
        Some(response)
    }

    /// Adds the icon button of an action, and runs the action if it is clicked.
    pub fn action_button(&mut self, ui: &mut Ui, id: &str) -> Option<Response> {
        let action = self.actions.get(id)?;
        let (words, keys) = (action.words(self), action.keys_label(self));
        let refusal = action.refusal(self);
        let mut button = IconButton::new(action.icon.unwrap_or(icons::PUZZLE_PIECE), &words)
            .shortcut(keys.as_deref())
            .disabled_because(refusal.as_deref());
        if let Some(on) = action.is_on(self) {
            button = button.selected(on);
        }
        let response = ui.add(button);
        if response.clicked() {
            self.act(id);
        }
        Some(response)
    }
}
