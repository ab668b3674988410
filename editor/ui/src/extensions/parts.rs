//! Adds the running extensions' parts to the window, and takes away those of the ones that stopped.

use std::collections::BTreeSet;

use dunlin_core::extensions::{
    Entry,
    message::{Dock, Item},
};

use super::{
    Inspectors, Part, icon,
    overlay::ExtensionOverlay,
    panel::{ExtensionPanel, Floating, is_in_front},
    tool::ExtensionTool,
};
use crate::{
    Context,
    actions::{Action, Shortcut},
    theme::Tone,
    viewport::ToolInfo,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Action,
    Panel,
    Overlay,
    Tool,
}

#[derive(Default)]
pub(super) struct Parts {
    generation: Option<u64>,
    added: BTreeSet<(Kind, String)>,
    windows: Vec<Floating>,
    /// The panels that were on show when their extension stopped, and are again once it is back.
    awaited: BTreeSet<String>,
    /// The failures that the user has been told of.
    failures: BTreeSet<String>,
}

impl Parts {
    pub fn update(&mut self, cx: &mut Context) {
        let generation = Some(cx.session.extensions().generation());
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.register(cx);
            self.tell_failures(cx);
        }
        self.windows.iter_mut().for_each(|window| window.show(cx));
    }

    /// A part that stays replaces itself under its id, so a reload leaves the layout and the tool as they are.
    fn register(&mut self, cx: &mut Context) {
        let before = std::mem::take(&mut self.added);
        self.windows.clear();
        cx.stash.insert(Inspectors::default());
        let running = cx.session.extensions().running();
        for (extension, added) in running
            .map(|entry| (entry.id().to_owned(), entry.added().clone()))
            .collect::<Vec<_>>()
        {
            let part = |name: &str| Part {
                extension: extension.clone(),
                name: name.to_owned(),
            };
            for item in added.items {
                self.add_item(cx, part(&item.label), item);
            }
            for panel in added.panels {
                let (is_window, panel) = (
                    panel.dock == Dock::Window,
                    ExtensionPanel::new(part(&panel.name), panel),
                );
                if is_window {
                    self.added.insert((Kind::Action, panel.id.clone()));
                    self.windows.push(Floating::new(cx, panel));
                } else {
                    let id = panel.id.clone();
                    cx.add_panel(panel);
                    if self.awaited.remove(&id) {
                        cx.show_panel(&id);
                    }
                    self.added.insert((Kind::Panel, id));
                }
            }
            for overlay in added.overlays {
                let part = part(&overlay.name);
                self.added.insert((Kind::Overlay, part.id("overlay")));
                cx.add_overlay(
                    &part.id("overlay"),
                    ExtensionOverlay::new(part, overlay.component),
                );
            }
            for tool in added.tools {
                let (own, keys) = (part(&tool.name), shortcut(cx, &extension, &tool.shortcut));
                let info = ToolInfo::new(own.id("tool"), &tool.title, icon(&tool.icon), keys);
                self.added.insert((Kind::Tool, info.id.clone()));
                let panel = (!tool.panel.is_empty()).then(|| part(&tool.panel));
                cx.add_tool(info, ExtensionTool::new(own, tool.title, panel));
            }
            for inspector in added.inspectors {
                cx.stash
                    .entry::<Inspectors>()
                    .add(part(&inspector.name), inspector.target);
            }
        }
        for (kind, id) in before.difference(&self.added) {
            match kind {
                Kind::Action => cx.actions.remove(id),
                Kind::Panel => {
                    self.awaited.extend(is_in_front(cx, id).then(|| id.clone()));
                    cx.remove_panel(id);
                }
                Kind::Overlay => cx.remove_overlay(id),
                Kind::Tool => cx.remove_tool(id),
            }
        }
    }

    fn add_item(&mut self, cx: &mut Context, part: Part, item: Item) {
        let (id, owner, call) = (part.id("item"), part.extension.clone(), item.action);
        let needs = call.clone();
        let mut action = Action::new(&id, item.label, move |cx| {
            let extension = owner.as_str();
            super::controls::Owner { cx, extension }.press(&call);
        })
        .needs(move |cx| super::controls::refusal(cx, &needs).map_or(Ok(()), Err));
        if !item.menu.is_empty() {
            action = action.menu(item.menu, &part.extension);
        }
        if !item.toolbar.is_empty() {
            action = action.icon(icon(&item.toolbar)).in_toolbar();
        }
        let keys = shortcut(cx, &part.extension, &item.shortcut);
        cx.actions
            .add(keys.into_iter().fold(action, Action::shortcut));
        self.added.insert((Kind::Action, id));
    }

    fn tell_failures(&mut self, cx: &mut Context) {
        let extensions = cx.session.extensions();
        // Whether to trust the project is asked in a dialog.
        let is_news = |entry: &&Entry| {
            entry.origin() != dunlin_core::extensions::Origin::Project || extensions.is_trusted()
        };
        let failures = extensions
            .list()
            .filter(is_news)
            .filter_map(Entry::diagnostic);
        let failures: BTreeSet<_> = failures.map(|problem| problem.to_string()).collect();
        for failure in failures.difference(&self.failures) {
            cx.toasts
                .push(Tone::Warning, crate::words::sentence(failure));
        }
        self.failures = failures;
    }
}

/// An extension's shortcut, unless it has none, misspells it, or would take one of the editor's own.
fn shortcut(cx: &Context, extension: &str, text: &str) -> Option<Shortcut> {
    let is_free = |keys: Shortcut| {
        let mut own = cx
            .actions
            .iter()
            .filter(|action| !action.id.starts_with("extension."));
        match own.find(|action| action.keys(cx).contains(&keys)) {
            Some(action) => Err(format!("it is the shortcut of \"{}\"", action.title)),
            None => Ok(keys),
        }
    };
    let keys = (!text.is_empty()).then(|| text.parse().and_then(is_free))?;
    keys.inspect_err(|why| tracing::warn!("{extension} cannot have the shortcut {text}: {why}"))
        .ok()
}
