//! What panels, actions and dialogs share while a project is open.
//!
//! [`Context`] is a bag of small parts that know nothing of each other. State that belongs to one
//! feature stays in that feature's panel, or in the [`Stash`] under a type of its own.

mod documents;
mod drag;
mod eyedropper;
mod jobs;
mod navigation;
mod opening;
mod problems;
mod requests;
mod selection;
mod stash;
mod thumbnails;

use dunlin_core::{Command, Session};
use dunlin_data::{
    AssetPath, Diagnostic,
    resolve::{Changes, View},
};

pub(crate) use documents::SavedTabs;
pub use documents::{DocumentState, Documents, Spot, Subject};
pub use drag::{DraggedAssets, DraggedEntities, DraggedProperty};
pub use eyedropper::Eyedropper;
pub use jobs::{Jobs, Outcome};
pub use problems::LiveProblems;
pub(crate) use requests::Request;
pub use requests::Service;
pub use selection::Selection;
pub use stash::Stash;
pub use thumbnails::Thumbnails;

use crate::{
    actions::Actions, log::Log, preferences::Preferences, theme::Tone, widgets::Toasts, words,
};

/// The open project, as the window sees it.
pub struct Context {
    /// The project. Change it only through commands.
    pub session: Session,
    /// What changed between the start of the last frame and the start of this one.
    pub changes: Changes,
    /// What is wrong in the project.
    pub problems: LiveProblems,
    /// The documents that have a tab, and what is selected in each.
    pub documents: Documents,
    /// The user's settings. A change is saved by itself.
    pub(crate) preferences: Preferences,
    /// Everything that menus, the toolbar, shortcuts and the palette offer.
    pub actions: Actions,
    /// Small pictures of assets.
    pub thumbnails: Thumbnails,
    /// The field that is waiting for an entity to be clicked.
    pub eyedropper: Eyedropper,
    /// Work on other threads.
    pub jobs: Jobs,
    /// Messages in the corner of the window.
    pub toasts: Toasts,
    /// What the console shows.
    pub log: Log,
    /// State that several parts of one feature share.
    pub stash: Stash,
    /// The window's egui context.
    pub egui: egui::Context,
    pub(crate) hints: Vec<(String, String)>,
    pub(crate) requests: Vec<Request>,
    pub(crate) focused_panel: Option<String>,
    pub(crate) keys_are_free: bool,
}

impl Context {
    /// A context with no tabs, actions or panels.
    pub fn new(session: Session, egui: &egui::Context) -> Self {
        Self {
            thumbnails: Thumbnails::new(egui, session.project().assets()),
            session,
            changes: Changes::default(),
            problems: LiveProblems::default(),
            documents: Documents::default(),
            preferences: Preferences::default(),
            actions: Actions::default(),
            eyedropper: Eyedropper::default(),
            jobs: Jobs::new(egui),
            toasts: Toasts::default(),
            log: Log::default(),
            stash: Stash::default(),
            egui: egui.clone(),
            hints: Vec::new(),
            requests: Vec::new(),
            focused_panel: Some(crate::panels::ids::VIEWPORT.to_owned()),
            keys_are_free: true,
        }
    }

    /// The scene that the hierarchy and the viewport show.
    pub fn view(&self) -> Option<View<'_>> {
        self.session.library().view(self.documents.active()?)
    }

    /// Whether the active scene is seen in 3D.
    pub(crate) fn is_3d(&self) -> bool {
        self.documents.state().is_some_and(|state| state.spot.is_3d)
    }

    /// Whether a document has unsaved edits.
    pub fn is_dirty(&self, document: &AssetPath) -> bool {
        self.session
            .document(document)
            .is_some_and(|it| it.is_dirty())
    }

    /// The documents that have unsaved edits.
    pub fn unsaved(&self) -> impl Iterator<Item = &AssetPath> {
        let documents = self.session.documents();
        documents.filter_map(|(path, document)| document.is_dirty().then_some(path))
    }

    /// Starts a frame: brings every part up to date with what has changed since the last one.
    pub(crate) fn take_in(&mut self, changes: Changes) {
        self.problems.update(&self.session, &changes);
        self.thumbnails.update(&changes);
        if !changes.is_empty() {
            self.documents.follow(&self.session, &changes);
        }
        self.changes = changes;
    }

    /// Runs a command. If it fails, the user is told why.
    pub fn run<C: Command>(&mut self, command: C) -> Option<C::Output> {
        let result = self.session.run(command);
        self.report(result)
    }

    /// Tells the user about an error, and gives back the value if there was none.
    pub fn report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.egui.request_repaint();
        result
            .map_err(|problem| self.toast(Tone::Error, words::sentence(&problem.to_string())))
            .ok()
    }

    /// Shows a message in the corner of the window, and keeps it in the console.
    pub fn toast(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        self.log.tell(tone, &text);
        self.toasts.push(tone, text);
        self.egui.request_repaint();
    }

    /// Says in the status bar, for this frame, what an input does: `hint("Shift", "Snap")`.
    pub fn hint(&mut self, input: impl Into<String>, effect: impl Into<String>) {
        let mut input = input.into();
        if self.egui.os().is_mac() {
            input = input.replace("Ctrl", "Cmd").replace("Alt", "Option");
        }
        self.hints.push((input, effect.into()));
    }

    /// Sends plain keys to the panel `id`, as a click on it does.
    pub(crate) fn focus(&mut self, id: &str) {
        self.focused_panel = Some(id.to_owned());
    }

    /// Whether the panel `id` may act on plain keys: it was clicked last, and no text field, menu,
    /// dialog or drag has the keyboard.
    pub fn has_keys(&self, id: &str) -> bool {
        self.keys_are_free && self.focused_panel.as_deref() == Some(id)
    }
}
