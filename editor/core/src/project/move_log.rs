//! Where files have moved to. A move rewrites the project's files, and cannot reach a path that is on
//! the clipboard or in an extension's settings.

use std::{cell::OnceCell, path::PathBuf};

use dunlin_data::{
    AssetPath, Value,
    schema::{AssetRef, Type},
};

use crate::{Move, Session, disk};

const FILE: &str = "moves.json";
/// How many moves are remembered.
const KEPT: usize = 1000;

/// The project's latest moves, from `.dunlin/moves.json`.
pub struct MoveLog<'a> {
    session: &'a Session,
    /// Oldest first. They are read when a file is first found missing.
    moves: OnceCell<Vec<Move>>,
}

impl MoveLog<'_> {
    pub(crate) fn file(&self) -> PathBuf {
        self.session.project().private().join(FILE)
    }

    pub(crate) fn moves(&self) -> &[Move] {
        self.moves.get_or_init(|| {
            let bytes = disk::read(&self.file());
            serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default()
        })
    }

    /// Where a file is now, if it is missing because it was moved.
    pub fn present_path(&self, old: &AssetPath) -> Option<AssetPath> {
        let exists = |path: &AssetPath| {
            self.session.assets().files().contains(path) || self.session.document(path).is_some()
        };
        if exists(old) {
            return None;
        }
        // Several files may have had the path in turn, and the latest is meant.
        let moves = self.moves();
        (0..moves.len()).rev().find_map(|at| {
            let moved = moves[at].after(old)?;
            let later = moves[at + 1..].iter();
            Some(later.fold(moved, |path, step| step.after(&path).unwrap_or(path))).filter(exists)
        })
    }

    /// `value` with the present path of each file in it that was moved.
    pub fn with_present_paths(&self, ty: &Type, value: &Value) -> Value {
        self.session
            .schema()
            .map_references(ty, value, |ty, target, _| {
                let old = AssetRef::from_value(target).filter(|_| matches!(ty, Type::Asset(_)))?;
                Some(AssetRef::new(self.present_path(&old.path)?, old.label).to_value())
            })
    }
}

impl Session {
    /// The project's latest moves.
    pub fn move_log(&self) -> MoveLog<'_> {
        MoveLog {
            session: self,
            moves: OnceCell::new(),
        }
    }

    /// Adds moves to the log. They stand even if it cannot be written.
    pub(crate) fn log_moves(&self, new: &[Move]) {
        let all = [self.move_log().moves(), new].concat();
        let kept = &all[all.len().saturating_sub(KEPT)..];
        let written = disk::private_folder(self.project().root(), ".dunlin")
            .and_then(|folder| disk::replace(&folder.join(FILE), &serde_json::to_vec(kept)?));
        written.unwrap_or_else(|error| tracing::warn!("cannot write .dunlin/{FILE}: {error}"));
    }
}
