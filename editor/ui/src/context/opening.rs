//! Opening a large scene on another thread.

use dunlin_core::ReadAhead;
use dunlin_data::AssetPath;

use super::Context;
use crate::panels::ids;

impl Context {
    /// The active document, while it is being read.
    pub(crate) fn opening(&self) -> Option<&AssetPath> {
        let active = self.documents.active();
        active.filter(|path| self.documents.opening.contains(*path) && self.view().is_none())
    }

    pub(super) fn open_in_background(&mut self, document: &AssetPath) {
        self.documents.activate(document);
        self.show_panel(ids::VIEWPORT);
        if !self.documents.opening.insert(document.clone()) {
            return;
        }
        let (project, path) = (self.session.project().clone(), document.clone());
        let read = move |progress: &_| ReadAhead::of(&project, path, progress);
        let (title, path) = (format!("Reading {}", document.stem()), document.clone());
        let id = format!("open {document}");
        self.jobs.start(&id, &title, read, move |cx, outcome| {
            cx.documents.opening.remove(&path);
            if let Some(read) = outcome.result.filter(|_| cx.documents.has_tab(&path)) {
                let opened = read.and_then(|read| cx.session.open_read(read));
                cx.report(opened);
            }
            if cx.session.document(&path).is_none() {
                cx.documents.remove_tab(&path);
            }
        });
    }
}
