//! An extension's panel, docked or in a window of its own.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_core::extensions::message::{self, Dock};
use egui::{Frame, Id, ScrollArea, Ui};

use super::{
    Cached, Part, icon,
    tree::{self, Answer},
};
use crate::{
    Context,
    actions::Action,
    panels::{Panel, Side},
    theme::space,
};

pub(super) struct ExtensionPanel {
    pub id: String,
    part: Part,
    about: message::Panel,
    tree: Cached<Answer>,
}

impl ExtensionPanel {
    pub fn new(part: Part, about: message::Panel) -> Self {
        Self {
            id: part.id("panel"),
            part,
            about,
            tree: Cached::default(),
        }
    }
}

impl Panel for ExtensionPanel {
    fn id(&self) -> &str {
        &self.id
    }

    fn title(&self) -> &str {
        if self.about.title.is_empty() {
            &self.about.name
        } else {
            &self.about.title
        }
    }

    fn icon(&self) -> &'static str {
        icon(&self.about.icon)
    }

    fn side(&self) -> Side {
        match self.about.dock {
            Dock::Left => Side::Left,
            Dock::Bottom => Side::Bottom,
            _ => Side::Right,
        }
    }

    fn starts_open(&self) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        let drawn = &mut cx.stash.entry::<LastDrawn>().0;
        drawn.insert(self.id.clone(), ui.ctx().cumulative_frame_nr());
        let Part { extension, name } = &self.part;
        let answer = self.tree.get(cx, |cx| {
            cx.session
                .with_extensions(|driver| driver.panel(extension, name))
        });
        ScrollArea::vertical()
            .id_salt(&self.id)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                Frame::NONE
                    .inner_margin(egui::vec2(0.0, space::XS))
                    .show(ui, |ui| tree::show(ui, cx, extension, &answer));
            });
    }
}

/// The frame in which each panel was last drawn.
#[derive(Default)]
struct LastDrawn(BTreeMap<String, u64>);

/// Whether a panel was on show in the frame before this one.
pub(super) fn is_in_front(cx: &Context, id: &str) -> bool {
    let drawn = cx.stash.get::<LastDrawn>().and_then(|all| all.0.get(id));
    drawn.is_some_and(|frame| frame + 1 >= cx.egui.cumulative_frame_nr())
}

/// The ids of the floating panels that are open. It outlasts a reload.
#[derive(Default)]
struct OpenWindows(BTreeSet<String>);

/// Brings an extension's panel into view, wherever it is.
pub(super) fn reveal(cx: &mut Context, panel: &Part) {
    let id = panel.id("panel");
    cx.show_panel(&id);
    cx.stash.entry::<OpenWindows>().0.insert(id);
}

/// A panel that floats above the others.
pub(super) struct Floating(ExtensionPanel);

impl Floating {
    /// Also adds the action that opens it, which has the panel's id.
    pub fn new(cx: &mut Context, panel: ExtensionPanel) -> Self {
        let id = panel.id.clone();
        let open = Action::new(&panel.id, panel.title(), move |cx| {
            cx.stash.entry::<OpenWindows>().0.insert(id.clone());
        });
        cx.actions
            .add(open.icon(panel.icon()).menu("Window", "extensions"));
        Self(panel)
    }

    pub fn show(&mut self, cx: &mut Context) {
        let mut open = cx.stash.entry::<OpenWindows>().0.contains(&self.0.id);
        let egui = cx.egui.clone();
        let screen = egui.content_rect();
        egui::Window::new(self.0.title())
            .id(Id::new(&self.0.id))
            .open(&mut open)
            .collapsible(false)
            .default_size([320.0, screen.height() * 0.7])
            .default_pos(screen.center() - egui::vec2(160.0, screen.height() * 0.35))
            .show(&egui, |ui| self.0.ui(ui, cx));
        if !open {
            cx.stash.entry::<OpenWindows>().0.remove(&self.0.id);
        }
    }
}
