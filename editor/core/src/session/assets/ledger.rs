//! Remembering what each asset holds, so that one that another program moved is known again.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::AssetPath;
use serde::{Deserialize, Serialize};

use super::Move;
use crate::{
    AssetIndex, Project, Session,
    disk::{self, Digest, Stamp},
};

const FILE: &str = "assets.json";
/// How many files that are gone are remembered.
const GONE: usize = 10_000;

/// The content of `.dunlin/assets.json`. It is only a cache, and starts afresh if it cannot be read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::session) struct Ledger {
    present: BTreeMap<AssetPath, Known>,
    /// Oldest first.
    gone: Vec<(AssetPath, Digest)>,
    surveys: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Known {
    stamp: Option<Stamp>,
    digest: Digest,
    /// The survey that first saw it.
    since: u64,
}

impl Ledger {
    /// Surveys the assets. Only those that changed since the last survey are read.
    pub(in crate::session) fn update(project: &Project) -> Self {
        let (file, assets) = (project.private().join(FILE), project.assets());
        let stored = disk::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let old: Self = stored.unwrap_or_default();
        let survey = |path: &AssetPath| {
            let (file, known) = (path.to_path(&assets), old.present.get(path));
            let known = match known {
                Some(known) if Stamp::unchanged(known.stamp, &file) => *known,
                _ => Known {
                    stamp: Stamp::of(&file),
                    digest: Digest::of_file(&project.file(path).ok()?).ok()?,
                    since: known.map_or(old.surveys, |known| known.since),
                },
            };
            Some((path.clone(), known))
        };
        let mut new = old.clone();
        new.present = AssetIndex::scan(&assets)
            .files()
            .iter()
            .filter_map(survey)
            .collect();
        new.gone.extend(
            old.present
                .iter()
                .map(|(path, known)| (path.clone(), known.digest)),
        );
        new.gone.retain(|(path, _)| !new.present.contains_key(path));
        new.gone.drain(..new.gone.len().saturating_sub(GONE));
        if new != old {
            new.surveys = new.surveys.saturating_add(1);
            let stored = disk::private_folder(project.root(), ".dunlin")
                .and_then(|_| disk::replace(&file, &serde_json::to_vec(&new)?));
            stored.unwrap_or_else(|error| tracing::debug!("cannot write {FILE}: {error}"));
        }
        new
    }

    /// Each file that is gone, with the one that now has its content: by choice one of the same
    /// name, and then the newest.
    fn moves(&self) -> Vec<Move> {
        let mut by_content: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (path, known) in self
            .present
            .iter()
            .filter(|(_, known)| known.digest.length > 0)
        {
            by_content
                .entry(known.digest)
                .or_default()
                .push((path, known.since));
        }
        let found = |(from, digest): &(AssetPath, Digest)| {
            let twins = by_content
                .get(digest)?
                .iter()
                .filter(|(to, _)| to.kind() == from.kind());
            let (to, _) =
                twins.max_by_key(|(to, since)| (to.file_name() == from.file_name(), *since))?;
            let (from, to) = (from.clone(), (*to).clone());
            Some(Move { from, to })
        };
        self.gone.iter().filter_map(found).collect()
    }
}

impl Session {
    /// The files that another program has moved and that something still refers to by their old paths.
    ///
    /// A file is recognised if an earlier call, or an editor's [watcher](Self::watch), saw it.
    pub fn moved_outside(&self) -> Vec<Move> {
        let mut moves = Ledger::update(&self.project).moves();
        // Nothing names a property by its file.
        moves.retain(|step| step.from.kind() != dunlin_data::AssetKind::Property);
        if !moves.is_empty() {
            let old: Vec<_> = moves.iter().map(|step| step.from.clone()).collect();
            let used: BTreeSet<_> = self
                .usages(&old)
                .into_iter()
                .map(|usage| usage.asset)
                .collect();
            moves.retain(|step| used.contains(&step.from));
        }
        moves
    }
}
