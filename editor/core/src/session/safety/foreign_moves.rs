//! Following the moves that other Dunlin processes make, which cannot reach this one's unsaved work.

use dunlin_data::AssetPath;

use crate::{Move, Session, disk::Stamp};

/// How much of the project's [log of moves](crate::MoveLog) a session has dealt with.
#[derive(Default)]
pub(super) struct SeenMoves {
    stamp: Option<Stamp>,
    log: Vec<Move>,
    /// Those that it has made itself, and has yet to find in the log.
    own: Vec<Move>,
}

impl SeenMoves {
    /// The moves in `log` that are new and were made by others.
    fn take_new(&mut self, log: Vec<Move>) -> Vec<Move> {
        // The log drops its oldest moves as it grows.
        let mut endings = (0..=self.log.len()).map(|dropped| &self.log[dropped..]);
        let known = endings.find(|it| log.starts_with(it)).map_or(0, <[_]>::len);
        let mut new = log[known..].to_vec();
        if !new.is_empty() {
            new.retain(|step| !self.own.contains(step));
            self.own.clear();
        }
        self.log = log;
        new
    }
}

impl Session {
    /// Notes moves that have been applied to this session as they were made.
    pub(in crate::session) fn note_own_moves(&mut self, moves: &[Move]) {
        self.safety.seen_moves.own.extend_from_slice(moves);
    }

    /// Gives unsaved edits and history the new paths of the files that another process has moved.
    pub(in crate::session) fn follow_foreign_moves(&mut self) {
        let log = self.move_log();
        let stamp = Stamp::of(&log.file());
        if self.open.is_some() || (stamp.is_some() && stamp == self.safety.seen_moves.stamp) {
            return;
        }
        let moves = log.moves().to_vec();
        self.safety.seen_moves.stamp = stamp;
        let new = self.safety.seen_moves.take_new(moves);
        let mut documents = self.documents.values();
        if new.is_empty()
            || !documents.any(|it| it.is_dirty() || it.done.len() + it.undone.len() > 0)
        {
            return;
        }
        for step in &new {
            // A file may have moved again, or back, by now.
            let later = new.iter().skip_while(|other| *other != step).skip(1);
            let to = later.fold(step.to.clone(), |to, next| next.after(&to).unwrap_or(to));
            let from = step.from.clone();
            let moves = [Move { from, to }];
            if let Err(problem) = self.with_write_lock(|session| session.relink(&moves)) {
                tracing::debug!("the move of {} is not followed: {problem}", step.from);
            }
        }
    }

    /// The name that an open document has now, if it has been moved from `path`.
    pub(in crate::session) fn present_name(&self, path: &AssetPath) -> AssetPath {
        if self.documents.contains_key(path) || path.to_path(&self.project.assets()).exists() {
            return path.clone();
        }
        let follow = |path: AssetPath, step: &Move| step.after(&path).unwrap_or(path);
        self.moved.iter().fold(path.clone(), follow)
    }
}
