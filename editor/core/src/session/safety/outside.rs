//! Taking in what another program wrote to an open document's file.

use std::sync::Weak;

use dunlin_data::{
    AssetPath, Diagnostic,
    merge::{Conflict, Sides},
};

use super::{folders::is_hidden, withdrawal::Withdrawal};
use crate::{
    Result, Session,
    disk::{self, Digest, Stamp},
    journal::Entry,
    session::{
        Edit, Op,
        content::{Content, touched_by},
        document::Text,
        settings::{about, is_settings},
    },
};

/// The title of a step that another program made.
pub(super) const TAKE_IN: &str = "Take in changes from the disk";
/// The saved state of a document whose file matches no point in its history.
pub(super) const UNREACHABLE: u64 = u64::MAX;

/// What a session knows of a document's file.
#[derive(Clone, Debug, Default)]
pub(in crate::session) struct OnDisk {
    /// What the file held when the document was last in step with it.
    pub digest: Option<Digest>,
    /// The file, and the document's revision, when the two were last compared.
    compared: Option<(Stamp, u64)>,
    pub clash: Option<Clash>,
    /// Whether the file can change without word from a watched folder.
    unwatched: bool,
    /// Whether it is just as this session left it when it last closed the document.
    pub is_as_closed: bool,
}

impl OnDisk {
    pub(in crate::session) fn holding(bytes: &[u8]) -> Self {
        Self {
            digest: Some(Digest::of(bytes)),
            ..Self::default()
        }
    }

    /// Whether the file has to be looked at though no change to it was reported.
    pub(super) fn needs_a_look(&self) -> bool {
        self.compared.is_none() || self.clash.is_some() || self.unwatched
    }
}

/// Why a change to a document's file has not been taken in. Until it is, the document is not saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// It changes things that unsaved edits change too. Ours are the edits, and theirs is the file.
    Overlap(Vec<Conflict>),
    /// The file can no longer be read.
    Unreadable(Diagnostic),
}

impl Clash {
    /// The error that stands until a side is chosen.
    pub fn diagnostic(&self, path: &AssetPath) -> Diagnostic {
        match self {
            Self::Unreadable(problem) => problem.clone(),
            Self::Overlap(conflicts) => {
                let first = conflicts.first();
                let subject = first.map(Conflict::subject).unwrap_or_default();
                let message = format!(
                    "the file changed on the disk, in conflict with unsaved edits to {subject}; \
                    it is not overwritten until a side is chosen (Resolve conflicts, or document.resolve)"
                );
                let place = first.map(Conflict::place).unwrap_or_default();
                about(path, Diagnostic::error("conflict", message)).on(place)
            }
        }
    }
}

pub(super) type Read = (Content, Text, OnDisk);

impl Session {
    pub(in crate::session) fn read_from_disk(&self, path: &AssetPath) -> Result<Read> {
        let bytes = disk::read(&self.file_of(path)?)?;
        let on_disk = OnDisk::holding(&bytes);
        Content::read(path, bytes).map(|(content, text)| (content, text, on_disk))
    }

    /// Compares a document with its file, and reloads, merges or notes a clash. Unless it is
    /// `thorough`, a file whose stamp is unchanged is not read.
    pub(in crate::session) fn sync_document(&mut self, path: &AssetPath, thorough: bool) {
        let file = match is_settings(path) {
            true => self.project.root().join(path.as_str()),
            false => path.to_path(&self.project.assets()),
        };
        let Some(document) = self.documents.get_mut(path).filter(|_| self.open.is_none()) else {
            return;
        };
        // An edit can end a clash, or add to it.
        let revision = document
            .disk
            .clash
            .as_ref()
            .map_or(0, |_| document.revision);
        let now = Stamp::of(&file).map(|stamp| (stamp, revision));
        if !thorough && now.is_some() && now == document.disk.compared {
            return;
        }
        let before = document.disk.clash.take();
        // A project needs its settings, so their loss is reported, as a file that cannot be read is.
        let is_needed = is_settings(path) && document.saved.is_some();
        let clash = if !file.exists() && !is_needed {
            self.vanished(path);
            None
        } else if Digest::of_file(&file).is_ok_and(|now| Some(now) == document.disk.digest) {
            None
        } else {
            let unreadable = |problem: Diagnostic| Some(Clash::Unreadable(about(path, problem)));
            self.merge_from_disk(path).unwrap_or_else(unreadable)
        };
        if clash != before {
            self.library.touch_asset(path.clone());
            clash
                .iter()
                .for_each(|clash| tracing::warn!("{}", clash.diagnostic(path)));
        }
        if let Some(document) = self.documents.get_mut(path) {
            (document.disk.compared, document.disk.clash) = (now, clash);
            document.disk.unwatched =
                is_settings(path) || is_hidden(path) || Stamp::has_other_names(&file);
        }
    }

    /// A document that was only looked at goes with its file. One that was worked on stays, unsaved.
    fn vanished(&mut self, path: &AssetPath) {
        match self.documents.get_mut(path) {
            Some(document) if document.is_dirty() => {}
            Some(document) if document.done.is_empty() => self.forget(path),
            Some(document) => (document.saved, document.disk.digest) = (Some(UNREACHABLE), None),
            None => {}
        }
    }

    fn merge_from_disk(&mut self, path: &AssetPath) -> Result<Option<Clash>> {
        let read = self.read_from_disk(path)?;
        let (merged, conflicts) = self.merged_with_file(path, &read.0)?;
        if !conflicts.is_empty() {
            return Ok(Some(Clash::Overlap(conflicts)));
        }
        self.take_in(path, read, &merged)?;
        tracing::info!("{path} changed on the disk, and the changes are taken in");
        Ok(None)
    }

    /// The unsaved edits of a document merged with what its file now holds.
    pub(super) fn merged_with_file(
        &self,
        path: &AssetPath,
        theirs: &Content,
    ) -> Result<(Content, Vec<Conflict>)> {
        let Some(document) = self
            .documents
            .get(path)
            .filter(|document| document.is_dirty())
        else {
            return Ok((theirs.clone(), Vec::new()));
        };
        let ours = &self.content(path)?;
        let undone = document.unsaved.ops.values().cloned().map(Op::reversed);
        let base = &ours.clone().with(undone);
        Content::merge(Sides { base, ours, theirs }, self.schema())
    }

    /// Makes a document hold `content`, with the file that was `read` as its saved state.
    ///
    /// Only what differs is changed, so selections stay. Where there is a history this is a step in
    /// it, because the earlier steps can be undone only from the state that they led to.
    pub(super) fn take_in(&mut self, path: &AssetPath, read: Read, content: &Content) -> Result {
        self.replace_content(path, read, content, TAKE_IN, &Withdrawal::default())
    }

    /// As [`Self::take_in`], and in the same step takes the steps that the document drops out of the
    /// others.
    pub(super) fn replace_content(
        &mut self,
        path: &AssetPath,
        (saved, text, on_disk): Read,
        content: &Content,
        title: &str,
        withdrawal: &Withdrawal,
    ) -> Result {
        let edit = |op| Edit {
            document: path.clone(),
            op,
            incidental: true,
        };
        let ops = self.content(path)?.diff(content).into_iter();
        let mut edits: Vec<_> = ops.filter(|op| !op.only_respells()).map(edit).collect();
        edits.iter().for_each(|edit| self.apply(edit, true));
        let (elsewhere, mut entries) = self.withdraw(withdrawal)?;
        let document = self.documents.get(path);
        let has_history = document.is_some_and(|d| d.done.len() + d.undone.len() > 0);
        // Undo writes the settings at once, so it must never take back what another program set.
        let is_step = has_history && !(is_settings(path) && title == TAKE_IN);
        if !elsewhere.is_empty() || (is_step && !edits.is_empty()) {
            edits.extend(elsewhere);
            self.push_step(title.into(), edits);
        }
        let mut unsaved = saved.diff(content);
        unsaved.retain(|op| !op.only_respells());
        let mut shared = Vec::new();
        if let Some(document) = self.documents.get_mut(path) {
            let state = if unsaved.is_empty() {
                document.state()
            } else {
                UNREACHABLE
            };
            shared.clone_from(&document.unsaved.shared);
            shared.retain(|share| !withdrawal.unties(share.mark));
            (document.text, document.touched) = (text, touched_by(&unsaved));
            (document.saved, document.disk) = (Some(state), on_disk);
            document.current_for = Weak::new();
            document.revision += 1;
        }
        let own = [Entry::Settled]
            .into_iter()
            .chain(unsaved.into_iter().map(Entry::Changed))
            .chain(shared.into_iter().map(Entry::Shared));
        entries.extend(own.map(|entry| (path.clone(), entry)));
        self.journal_withdrawal(withdrawal, entries);
        self.library.touch_asset(path.clone());
        self.open_prefabs(path);
        Ok(())
    }
}
