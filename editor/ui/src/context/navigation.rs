//! Going to a document, and to a place in it.

use std::{
    path::Path,
    process::{Command, Stdio},
    thread,
};

use dunlin_data::{AssetKind, AssetPath, Place};

use super::{Context, Subject};
use crate::{panels::ids, theme::Tone};

/// Whether the system might run what is at `path` when it is asked to open it. Its name may be a link's.
fn could_run(path: &Path) -> bool {
    let Ok((real, about)) = path
        .canonicalize()
        .and_then(|real| Ok((real, path.metadata()?)))
    else {
        return false;
    };
    if about.is_dir() {
        // On macOS a program is a folder with an ending.
        return cfg!(target_os = "macos") && real.extension().is_some();
    }
    let is_executable = cfg_select! {
        unix => std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o111 != 0,
        _ => false,
    };
    is_executable || real.extension() != path.extension()
}

impl Context {
    /// Opens a document in a tab and turns to it. If it cannot be read, the user is told why.
    ///
    /// A large scene has its tab at once, and its [view](Self::view) when it has been read.
    pub fn open(&mut self, document: &AssetPath) -> bool {
        if self.session.is_slow_to_open(document) {
            self.open_in_background(document);
            return true;
        }
        let opened = self.session.open_document(document);
        if self.report(opened).is_none() {
            return false;
        }
        if document.kind() != AssetKind::Property {
            self.documents.activate(document);
            self.show_panel(ids::VIEWPORT);
            return true;
        }
        self.documents.add_tab(document);
        if let Some(property) = self.session.library().properties().in_file(document) {
            self.documents.inspect(Subject::Property(property.guid));
        }
        self.show_panel(ids::INSPECTOR);
        true
    }

    /// Opens a document, selects the entity of `place`, and has the inspector show its field.
    pub fn reveal(&mut self, document: &AssetPath, place: &Place) {
        if !self.open(document) {
            return;
        }
        if let (Some(view), Some(entity)) = (self.view(), &place.entity) {
            // What an instance has lost is reported on an entity that is gone, so go to the instance.
            let found = view.canonical(entity);
            let found = found.or_else(|| view.canonical(&entity.split().0));
            self.documents.select().set(found);
        } else if self.opening().is_some() {
            self.documents.select().set(place.entity.clone());
        }
        self.documents.reveal(place.clone());
        self.show_panel(ids::INSPECTOR);
    }

    /// Hands a file or folder to the program that the system has for it.
    pub(crate) fn open_outside(&mut self, path: &Path) {
        if could_run(path) && !self.session.extensions().is_trusted() {
            let text = format!(
                "{} is not opened, because the system could run it and the project is not trusted",
                path.display()
            );
            return self.toast(Tone::Error, text);
        }
        let opener = match std::env::consts::OS {
            "windows" => "explorer",
            "macos" => "open",
            _ => "xdg-open",
        };
        // Explorer takes neither a forward slash nor the prefix that a canonical path has on Windows.
        let native: std::path::PathBuf = dunce::simplified(path).components().collect();
        match Command::new(opener)
            .arg(native)
            .stdin(Stdio::null())
            .spawn()
        {
            Ok(mut child) => drop(thread::spawn(move || child.wait())),
            Err(error) => {
                let text = format!("Cannot open {} with {opener}: {error}", path.display());
                self.toast(Tone::Error, text);
            }
        }
    }

    /// The document that Save and Undo act on: the inspected property's file, unless the active scene was
    /// edited later.
    pub fn edited_document(&self) -> Option<&AssetPath> {
        let file = self
            .inspected_file()
            .filter(|_| !self.documents.scene_is_latest);
        file.or(self.documents.active())
    }

    /// The file of the property that the inspector shows.
    pub(crate) fn inspected_file(&self) -> Option<&AssetPath> {
        match self.documents.subject() {
            Subject::Property(guid) => self
                .session
                .library()
                .properties()
                .get(*guid)?
                .file
                .as_ref(),
            Subject::Entities | Subject::Project => None,
        }
    }
}
