//! One open project, and the order of things in a frame.

use std::path::{Path, PathBuf};

use dunlin_data::{AssetKind, resolve::Changes};
use egui::{CentralPanel, Frame, Key, Panel, Ui};

use super::{Stored, dock::Dock, keys, status_bar, top_bar};
use crate::{
    Context, actions,
    context::{Jobs, Request, SavedTabs, Service},
    create,
    dialogs::{Flow, Modal},
    game, panels,
    theme::{palette, size},
};

/// Where the user goes from a project.
pub(crate) enum Departure {
    /// To another project, or else the launcher.
    To(Option<PathBuf>),
    Exit,
}

pub(crate) struct Workspace {
    pub cx: Context,
    dock: Dock,
    services: Vec<Box<dyn Service>>,
    dialogs: Vec<Box<dyn Modal>>,
    tabs: Stored<SavedTabs>,
    /// Taken from the session at the end of a frame, and not yet seen by the panels.
    late: Changes,
    /// Not yet taken by the window, which is `None` until it first asks.
    outgoing: Option<Changes>,
    departure: Option<Departure>,
    /// Whether the window's cross has been clicked since the last frame.
    quitting: bool,
}

impl Workspace {
    pub fn new(mut cx: Context, home: Option<&Path>, setup: impl FnOnce(&mut Context)) -> Self {
        actions::register(&mut cx);
        create::register(&mut cx);
        game::register(&mut cx);
        panels::register(&mut cx);
        crate::wiring::register(&mut cx);
        crate::tiles::register(&mut cx);
        let tabs = Stored::load(Some(cx.session.project().private().join("tabs.ron")));
        let mut workspace = Self {
            cx,
            dock: Dock::load(home),
            services: Vec::new(),
            dialogs: Vec::new(),
            tabs,
            late: Changes::default(),
            outgoing: None,
            departure: None,
            quitting: false,
        };
        workspace.restore_tabs();
        setup(&mut workspace.cx);
        crate::safety::register(&mut workspace.cx);
        workspace.answer_requests();
        workspace
    }

    fn restore_tabs(&mut self) {
        let (cx, saved) = (&mut self.cx, &self.tabs.value);
        cx.documents.restore(saved, cx.session.assets());
        let assets = cx.session.assets();
        let mut wanted: Vec<_> = saved.open.iter().chain(&saved.active).cloned().collect();
        wanted.retain(|document| assets.files().contains(document));
        if saved.active.is_none() || wanted.is_empty() {
            let start = cx.session.project().settings().start_scene.clone();
            wanted.extend(start.or_else(|| assets.of_kind(AssetKind::Scene).next().cloned()));
        }
        for document in &wanted {
            cx.open(document);
        }
    }

    /// Quits in the next frame, once what is being typed has been taken in.
    pub fn ask_to_quit(&mut self) {
        self.quitting = true;
        self.cx.egui.request_repaint();
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Departure> {
        self.begin_frame();
        let mut pressed = keys::take_pressed(&mut self.cx, !self.dialogs.is_empty());
        if std::mem::take(&mut self.quitting) {
            ui.memory_mut(egui::Memory::stop_text_input);
            pressed.push("file.quit".to_owned());
        }

        let bar = Frame::new().fill(palette(ui).backdrop);
        let bare = |panel: Panel| panel.frame(bar).resizable(false).show_separator_line(false);
        bare(Panel::top("top_bar"))
            .exact_size(top_bar::HEIGHT)
            .show(ui, |ui| top_bar::show(ui, &mut self.cx));
        // The status bar is drawn last, so that it has this frame's hints.
        let status = bare(Panel::bottom("status_bar"))
            .exact_size(size::ROW)
            .show(ui, |ui| ui.available_rect_before_wrap());
        CentralPanel::no_frame()
            .frame(bar)
            .show(ui, |ui| self.dock.show(ui, &mut self.cx));

        // A field that was being typed in has been committed by now, so Save takes it in.
        for action in pressed {
            self.cx.act(&action);
        }
        if let Some(dialog) = self.dialogs.last_mut()
            && dialog.show(ui.ctx(), &mut self.cx) == Flow::Closed
        {
            self.dialogs.pop();
            ui.ctx().request_repaint();
        }
        status_bar::show(ui, status.inner, &mut self.cx);
        self.cx.toasts.show(ui.ctx());
        self.end_frame();
        self.departure.take()
    }

    fn begin_frame(&mut self) {
        let cx = &mut self.cx;
        if !cx.session.in_gesture() {
            Jobs::finish(cx);
        }
        for service in &mut self.services {
            service.update(cx);
        }
        self.collect_changes();
        self.cx.take_in(std::mem::take(&mut self.late));
        self.dock.update(&mut self.cx);
    }

    fn end_frame(&mut self) {
        let cx = &mut self.cx;
        let (escaped, dragging) = cx
            .egui
            .input(|input| (input.key_pressed(Key::Escape), input.pointer.any_down()));
        if escaped {
            cx.eyedropper.cancel();
        }
        cx.hints.clear();
        self.answer_requests();
        self.collect_changes();
        if !self.late.is_empty() || self.cx.problems.is_behind(&self.cx.session) {
            self.cx.egui.request_repaint();
        }
        if !dragging {
            self.dock.save();
            if self.cx.documents.differs_from(&self.tabs.value) {
                self.save_tabs();
            }
        }
    }

    fn save_tabs(&mut self) {
        self.tabs.value = self.cx.documents.saved();
        self.tabs.save();
    }

    fn collect_changes(&mut self) {
        let changes = self.cx.session.take_changes();
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.absorb(changes.clone());
        }
        self.late.absorb(changes);
    }

    pub fn take_changes(&mut self) -> Changes {
        self.outgoing
            .replace(Changes::default())
            .unwrap_or_else(|| {
                let mut all = Changes::default();
                all.schema = true;
                all
            })
    }

    fn answer_requests(&mut self) {
        while !self.cx.requests.is_empty() {
            for request in std::mem::take(&mut self.cx.requests) {
                match request {
                    Request::AddPanel(panel) => self.dock.add(panel, &mut self.cx),
                    Request::RemovePanel(id) => self.dock.remove(&id, &mut self.cx),
                    Request::ShowPanel(id) => self.dock.bring_forward(&id),
                    Request::ResetLayout => self.dock.reset(),
                    Request::AddService(service) => self.services.push(service),
                    Request::Dialog(dialog) => self.dialogs.push(dialog),
                    Request::Leave(project) => self.departure = Some(Departure::To(project)),
                    Request::Exit => self.departure = Some(Departure::Exit),
                }
            }
        }
    }

    /// Ends the project on purpose. Whatever is unsaved by now has been given up.
    pub fn close(mut self) {
        for service in &mut self.services {
            service.close(&mut self.cx);
        }
        self.dock.save();
        self.save_tabs();
    }
}
