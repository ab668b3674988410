//! Noticing that files have changed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use dunlin_data::{AssetKind, AssetPath, Diagnostic, ProjectFile};

use super::{change_queue, folders::Folders};
use crate::{
    AssetIndex, Project, Result, Session,
    disk::{Digest, Stamp, Watcher},
    session::assets::Ledger,
};

/// When more files than this come or go at once, `assets/` is listed afresh.
const MANY: usize = 32;

pub(super) struct Lookout {
    watcher: Option<Watcher>,
    folders: Folders,
    /// The files that could not be read, which are tried again when they change.
    unreadable: BTreeMap<AssetPath, Option<Stamp>>,
    /// The images, models, sounds and fonts that have been inspected, as they were then.
    inspected: RefCell<BTreeMap<AssetPath, Option<Stamp>>>,
    schema: Tracked,
}

/// A file that is read again when its content changes.
struct Tracked {
    path: PathBuf,
    stamp: Option<Stamp>,
    digest: Option<Digest>,
}

impl Tracked {
    fn new(path: PathBuf) -> Self {
        let (stamp, digest) = (Stamp::of(&path), Digest::of_file(&path).ok());
        Self {
            path,
            stamp,
            digest,
        }
    }

    fn changed(&mut self) -> bool {
        if Stamp::unchanged(self.stamp, &self.path) {
            return false;
        }
        let old = std::mem::replace(self, Self::new(self.path.clone()));
        old.digest != self.digest
    }
}

impl Lookout {
    pub(super) fn new(root: &Path) -> Self {
        Self {
            watcher: None,
            folders: Folders::default(),
            unreadable: BTreeMap::new(),
            inspected: RefCell::default(),
            schema: Tracked::new(root.join(Project::SCHEMA)),
        }
    }
}

/// Every file and folder whose change a window shows.
fn watched_paths(project: &Project) -> Vec<PathBuf> {
    let assets = project.assets();
    let index = AssetIndex::scan(&assets);
    let beside = [ProjectFile::NAME, Project::SCHEMA].map(|name| project.root().join(name));
    let listed = index.files().iter().chain(index.folders());
    let listed = listed.map(|path| path.to_path(&assets));
    listed
        .chain(beside.into_iter().filter(|file| file.exists()))
        .collect()
}

impl Session {
    /// Starts to watch the project's files. `wake` is called, from another thread, whenever
    /// [`poll_disk`](Self::poll_disk) has something to do.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) -> Result {
        let (root, project, surveyed) = (
            self.project.root(),
            self.project.clone(),
            self.project.clone(),
        );
        let list = move || watched_paths(&project);
        let survey = move || drop(Ledger::update(&surveyed));
        let is_told = change_queue::reports_changes(root);
        let watcher = Watcher::start(root, is_told, list, survey, wake).map_err(|error| {
            Diagnostic::warning(
                "io",
                format!("changes to the project's files cannot be watched: {error}"),
            )
        })?;
        self.safety.lookout.watcher = Some(watcher);
        Ok(())
    }

    /// Takes in the changes that the watcher has heard of, and returns whether there were any. It
    /// costs nothing otherwise, so call it every frame. During a gesture the changes wait.
    pub fn poll_disk(&mut self) -> bool {
        let watcher = self.safety.lookout.watcher.as_ref();
        let Some(changed) = watcher
            .filter(|_| self.open.is_none())
            .and_then(Watcher::take)
        else {
            return false;
        };
        let assets = self.project.assets();
        for path in changed
            .iter()
            .filter_map(|file| AssetPath::under(&assets, file))
        {
            if self.documents.contains_key(&path) {
                self.sync_document(&path, true);
            } else if self.assets.files().contains(&path) {
                self.library.touch_asset(path);
            }
        }
        self.refresh();
        true
    }

    /// Takes in whatever has changed on the disk: settings, the schema, the list of assets, and the
    /// files of open documents.
    pub fn refresh(&mut self) {
        if self.open.is_some() {
            return;
        }
        if self.safety.lookout.schema.changed() {
            self.reload_schema();
        }
        self.follow_foreign_moves();
        let assets = self.project.assets();
        let changed = self.safety.lookout.folders.changed_files(&assets);
        let changed = changed.filter(|files| self.take_in_files(files));
        if changed.is_none() {
            self.look_at_everything();
        }
        self.forget_stale_inspections(changed);
        let stamp = |path: &AssetPath| (path.clone(), Stamp::of(&path.to_path(&assets)));
        let stamps: BTreeMap<_, _> = self.unreadable.keys().map(stamp).collect();
        let known = &mut self.safety.lookout.unreadable;
        let same =
            |(path, stamp): (_, &Option<_>)| stamp.is_some() && known.get(path) == Some(stamp);
        if !stamps.iter().all(same) {
            *known = stamps;
            self.relist();
        }
    }

    /// Notes that what is known of a file lasts only until it changes.
    pub(in crate::session) fn note_inspected(&self, file: &AssetPath) {
        let mut inspected = self.safety.lookout.inspected.borrow_mut();
        if !inspected.contains_key(file) {
            let stamp = Stamp::of(&file.to_path(&self.project.assets()));
            inspected.insert(file.clone(), stamp);
        }
    }

    /// `changed` is the only files that have changed, if that is known.
    fn forget_stale_inspections(&mut self, changed: Option<BTreeSet<AssetPath>>) {
        let (assets, inspected) = (
            self.project.assets(),
            self.safety.lookout.inspected.get_mut(),
        );
        let changed = changed.unwrap_or_else(|| {
            let all = inspected.iter();
            let changed = all.filter(|(path, it)| !Stamp::unchanged(**it, &path.to_path(&assets)));
            changed.map(|(path, _)| path.clone()).collect()
        });
        // A file that has come or gone may be one that a model needs.
        for file in changed.iter().chain(&self.library.changes().assets) {
            inspected.remove(file);
            self.inspections.forget(file);
        }
    }

    /// Takes in the only files that have changed. Returns false if that takes a look at everything.
    fn take_in_files(&mut self, files: &BTreeSet<AssetPath>) -> bool {
        let (assets, mut come_or_gone) = (self.project.assets(), Vec::new());
        for path in files {
            let about = path.to_path(&assets).metadata().ok();
            // A link to a folder is reported as a file.
            if about.as_ref().is_some_and(|it| it.is_dir()) || self.assets.folders().contains(path)
            {
                return false;
            }
            if about.is_some() != self.assets.files().contains(path) {
                come_or_gone.push(path);
            }
        }
        let documents = self.documents.iter();
        let changed =
            documents.filter(|(path, it)| it.disk.needs_a_look() || files.contains(*path));
        for path in changed.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.sync_document(&path, false);
        }
        if come_or_gone.is_empty() {
            return true;
        }
        if come_or_gone.len() > MANY || !come_or_gone.iter().all(|it| self.assets.toggle(it)) {
            self.rescan();
        }
        for path in come_or_gone {
            self.library.touch_asset(path.clone());
            if path.kind() == AssetKind::Property
                && self.assets.files().contains(path)
                && let Err(problem) = self.open_document(path)
            {
                tracing::debug!("{problem}");
            }
        }
        self.open_missing_prefabs();
        true
    }

    fn look_at_everything(&mut self) {
        let (folders, open) = (&mut self.safety.lookout.folders, self.documents.len());
        let differs = folders.differ_from(&self.assets, &self.project.assets(), open);
        for path in self.documents.keys().cloned().collect::<Vec<_>>() {
            self.sync_document(&path, false);
        }
        if differs {
            self.relist();
        }
    }

    /// Lists the assets again, and opens the prefabs that were missing and are back.
    pub(in crate::session) fn relist(&mut self) {
        self.rescan();
        self.open_missing_prefabs();
    }

    fn open_missing_prefabs(&mut self) {
        let scenes = self.library.scenes().map(|(path, _)| path.clone());
        for scene in scenes.collect::<Vec<_>>() {
            self.open_prefabs(&scene);
        }
    }

    /// Makes sure that a command sees the disk as it is.
    pub(in crate::session) fn refresh_for(&mut self, arguments: &serde_json::Value) {
        self.refresh();
        // A hard link that was made since the last look lets the file change unreported.
        if let Some(Ok(path)) = arguments["document"].as_str().map(str::parse) {
            self.sync_document(&path, false);
        }
    }
}
