//! The documents that have a tab, and what the editor alone knows about each.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_core::{AssetIndex, Session};
use dunlin_data::{
    AssetKind, AssetPath, EntityId, Guid, Place,
    resolve::{Changes, View},
};
use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Selection, Stash};

/// What the inspector shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The selection of the active document.
    #[default]
    Entities,
    /// A property.
    Property(Guid),
    /// The project's modules and resources.
    Project,
}

/// Where the viewport looks, which is where new entities go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// The point in the world.
    pub position: Vec3,
    /// Whether the scene is seen in 3D.
    pub is_3d: bool,
}

/// The editor's own state for one document. None of it is in the document's file.
#[derive(Default)]
pub struct DocumentState {
    /// The entities that are not drawn, and with them everything under them.
    pub hidden: BTreeSet<EntityId>,
    /// The entities that the viewport does not pick, and with them everything under them.
    pub locked: BTreeSet<EntityId>,
    /// The viewport keeps this up to date.
    pub spot: Spot,
    /// State of any type, which lasts until the tab is closed.
    pub stash: Stash,
    selection: Selection,
    remembered: BTreeMap<String, String>,
}

impl DocumentState {
    /// The selected entities.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Whether the entity or anything above it is hidden.
    pub fn is_hidden(&self, view: View<'_>, id: &EntityId) -> bool {
        covers(&self.hidden, view, id)
    }

    /// Whether the entity or anything above it is locked.
    pub fn is_locked(&self, view: View<'_>, id: &EntityId) -> bool {
        covers(&self.locked, view, id)
    }

    /// Keeps a value, such as a camera, for the next time that the document is opened.
    pub fn remember(&mut self, key: &str, value: &impl Serialize) {
        if let Ok(value) = serde_json::to_string(value) {
            self.remembered.insert(key.to_owned(), value);
        }
    }

    /// What was kept under `key`.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.remembered.get(key)?).ok()
    }

    fn saved(&self) -> SavedState {
        SavedState {
            hidden: self.hidden.clone(),
            locked: self.locked.clone(),
            remembered: self.remembered.clone(),
        }
    }
}

/// What outlasts a document's tab.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SavedState {
    hidden: BTreeSet<EntityId>,
    locked: BTreeSet<EntityId>,
    remembered: BTreeMap<String, String>,
}

/// The content of `.dunlin/tabs.ron`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedTabs {
    pub open: Vec<AssetPath>,
    pub active: Option<AssetPath>,
    states: BTreeMap<AssetPath, SavedState>,
}

fn covers(set: &BTreeSet<EntityId>, view: View<'_>, id: &EntityId) -> bool {
    !set.is_empty() && (set.contains(id) || view.ancestors(id).any(|above| set.contains(&above)))
}

/// The tabs. A property's tab shows in the inspector, and leaves the active scene in the viewport.
#[derive(Default)]
pub struct Documents {
    tabs: IndexMap<AssetPath, DocumentState>,
    active: Option<AssetPath>,
    /// The scenes that are being read, and so are not yet in the session.
    pub(super) opening: BTreeSet<AssetPath>,
    closed: BTreeMap<AssetPath, SavedState>,
    /// The tabs that closed because their files went, as they do for a moment in a checkout.
    vanished: Vec<AssetPath>,
    /// The one of those that was active, until the user turns to another.
    vanished_active: Option<AssetPath>,
    subject: Subject,
    /// Whether the active scene has been edited since the inspected property was chosen or edited.
    pub(super) scene_is_latest: bool,
    revealed: Option<Place>,
    nothing: Selection,
}

impl Documents {
    /// The document that the hierarchy and the viewport show.
    pub fn active(&self) -> Option<&AssetPath> {
        self.active.as_ref()
    }

    /// The documents in the order of their tabs.
    pub fn tabs(&self) -> impl ExactSizeIterator<Item = &AssetPath> {
        self.tabs.keys()
    }

    /// The state of the active document.
    pub fn state(&self) -> Option<&DocumentState> {
        self.tabs.get(self.active.as_ref()?)
    }

    /// The state of the active document, to change.
    pub fn state_mut(&mut self) -> Option<&mut DocumentState> {
        self.tabs.get_mut(self.active.as_ref()?)
    }

    /// The state of any document that has a tab.
    pub fn state_of(&mut self, document: &AssetPath) -> Option<&mut DocumentState> {
        self.tabs.get_mut(document)
    }

    /// What is selected in the active document.
    pub fn selection(&self) -> &Selection {
        self.state().map_or(&self.nothing, DocumentState::selection)
    }

    /// The selection of the active document, to change. The inspector turns to it.
    pub fn select(&mut self) -> &mut Selection {
        self.subject = Subject::Entities;
        match self.active.as_ref().and_then(|at| self.tabs.get_mut(at)) {
            Some(state) => &mut state.selection,
            None => {
                self.nothing.clear();
                &mut self.nothing
            }
        }
    }

    /// What the inspector shows.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Turns the inspector to `subject`.
    pub fn inspect(&mut self, subject: Subject) {
        (self.subject, self.scene_is_latest) = (subject, false);
    }

    /// The component and field that the inspector is asked to scroll to, once.
    pub fn take_revealed(&mut self) -> Option<Place> {
        self.revealed.take()
    }

    pub(crate) fn reveal(&mut self, place: Place) {
        self.revealed = Some(place);
    }

    pub(crate) fn has_tab(&self, document: &AssetPath) -> bool {
        self.tabs.contains_key(document)
    }

    pub(crate) fn add_tab(&mut self, document: &AssetPath) {
        if !self.has_tab(document) {
            let saved = self.closed.remove(document).unwrap_or_default();
            let state = DocumentState {
                hidden: saved.hidden,
                locked: saved.locked,
                remembered: saved.remembered,
                ..DocumentState::default()
            };
            self.tabs.insert(document.clone(), state);
        }
    }

    pub(super) fn activate(&mut self, document: &AssetPath) {
        self.add_tab(document);
        self.active = Some(document.clone());
        self.vanished_active = None;
        self.subject = Subject::Entities;
    }

    pub(crate) fn remove_tab(&mut self, document: &AssetPath) {
        let Some((index, _, state)) = self.tabs.shift_remove_full(document) else {
            return;
        };
        self.closed.insert(document.clone(), state.saved());
        if self.active() == Some(document) {
            let others = self.tabs.keys().enumerate();
            self.active = others
                .filter(|(_, other)| other.kind() != AssetKind::Property)
                .min_by_key(|(at, _)| (*at < index, at.abs_diff(index)))
                .map(|(_, other)| other.clone());
        }
    }

    pub(crate) fn move_tab(&mut self, document: &AssetPath, to: usize) {
        if let Some(from) = self.tabs.get_index_of(document) {
            self.tabs.move_index(from, to.min(self.tabs.len() - 1));
        }
    }

    /// Lets a tab follow its file to a new name.
    pub fn rename_tab(&mut self, from: &AssetPath, to: &AssetPath) {
        if let Some((index, _, state)) = self.tabs.shift_remove_full(from) {
            self.tabs.insert(to.clone(), state);
            self.move_tab(to, index);
        }
        if self.active() == Some(from) {
            self.active = Some(to.clone());
        }
    }

    /// Gives their tabs back to the documents whose files have returned.
    pub(crate) fn reopen_returned(&mut self, session: &mut Session) {
        for document in std::mem::take(&mut self.vanished) {
            // A file that is still being written cannot be read yet, and is tried again.
            let is_back = session.assets().files().contains(&document);
            if !is_back || session.open_document(&document).is_err() {
                self.vanished.push(document);
                continue;
            }
            self.add_tab(&document);
            let was_active = self.vanished_active.as_ref() == Some(&document);
            if document.kind() == AssetKind::Scene && (was_active || self.active.is_none()) {
                self.active = Some(document);
            }
        }
    }

    /// Drops what is gone, and gives a tab to whatever is unsaved so that no edit is out of sight.
    pub(super) fn follow(&mut self, session: &Session, changes: &Changes) {
        let gone = self.tabs().filter(|tab| session.document(tab).is_none());
        let gone = gone.filter(|tab| !self.opening.contains(*tab));
        for document in gone.cloned().collect::<Vec<_>>() {
            if self.active() == Some(&document) {
                self.vanished_active.get_or_insert(document.clone());
            }
            self.remove_tab(&document);
            self.vanished.push(document);
        }
        for (path, _) in session.documents().filter(|(_, it)| it.is_dirty()) {
            if *path != Session::settings_document() {
                self.add_tab(path);
            }
        }
        if let Subject::Property(guid) = self.subject
            && session.library().properties().get(guid).is_none()
        {
            self.subject = Subject::Entities;
        }
        let in_scene = self
            .active()
            .is_some_and(|it| changes.entities.contains_key(it));
        self.scene_is_latest = (self.scene_is_latest || in_scene) && changes.properties.is_empty();
        if changes.structure || !changes.scenes.is_empty() {
            for (path, state) in &mut self.tabs {
                if let Ok(view) = session.view(path) {
                    state.selection.retain(|id| view.canonical(id).is_some());
                }
            }
        }
    }

    pub(crate) fn saved(&self) -> SavedTabs {
        let mut states = self.closed.clone();
        states.extend(
            self.tabs
                .iter()
                .map(|(path, it)| (path.clone(), it.saved())),
        );
        SavedTabs {
            open: self.tabs().cloned().collect(),
            active: self.active.clone(),
            states,
        }
    }

    /// Whether other tabs are open than those that were saved. Their states are not compared.
    pub(crate) fn differs_from(&self, saved: &SavedTabs) -> bool {
        self.active != saved.active || !self.tabs().eq(&saved.open)
    }

    pub(crate) fn restore(&mut self, saved: &SavedTabs, assets: &AssetIndex) {
        self.closed = saved.states.clone();
        self.closed.retain(|path, _| assets.files().contains(path));
    }
}
