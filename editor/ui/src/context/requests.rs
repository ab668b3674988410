//! What is asked of the window around the panels. It answers once they are drawn.

use std::path::PathBuf;

use super::Context;
use crate::{dialogs::Modal, panels::Panel};

/// Something that has no panel and yet acts in every frame.
pub trait Service {
    /// Called once a frame, before anything is drawn.
    fn update(&mut self, cx: &mut Context);

    /// Called once, as the project closes.
    fn close(&mut self, _cx: &mut Context) {}
}

impl<F: FnMut(&mut Context)> Service for F {
    fn update(&mut self, cx: &mut Context) {
        self(cx);
    }
}

pub(crate) enum Request {
    AddPanel(Box<dyn Panel>),
    RemovePanel(String),
    ShowPanel(String),
    ResetLayout,
    AddService(Box<dyn Service>),
    Dialog(Box<dyn Modal>),
    /// Closes the project, and opens this one or else the launcher.
    Leave(Option<PathBuf>),
    Exit,
}

impl Context {
    /// Adds a panel, in place of any that has its id.
    pub fn add_panel(&mut self, panel: impl Panel + 'static) {
        self.request(Request::AddPanel(Box::new(panel)));
    }

    /// Removes a panel. The layout keeps its place for when it is added again.
    pub fn remove_panel(&mut self, id: &str) {
        self.request(Request::RemovePanel(id.to_owned()));
    }

    /// Brings a panel to the front, and opens it if it was closed.
    pub fn show_panel(&mut self, id: &str) {
        self.request(Request::ShowPanel(id.to_owned()));
    }

    /// Adds something that acts in every frame until the project closes.
    pub fn add_service(&mut self, service: impl Service + 'static) {
        self.request(Request::AddService(Box::new(service)));
    }

    /// Opens a dialog, over any that is open.
    pub(crate) fn dialog(&mut self, dialog: impl Modal + 'static) {
        self.request(Request::Dialog(Box::new(dialog)));
    }

    pub(crate) fn request(&mut self, request: Request) {
        self.requests.push(request);
        self.egui.request_repaint();
    }
}
