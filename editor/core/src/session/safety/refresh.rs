//! Noticing that files have changed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use dunlin_data::{AssetPath, Diagnostic, ProjectFile};

use crate::{
    Project, Result, Session,
    disk::{Digest, Stamp, Watcher},
    session::assets::Ledger,
};

/// A look at the whole project that takes longer than this is not made before every command.
const CHEAP: Duration = Duration::from_millis(2);
/// How many times as long as such a look the pause after it is.
const PAUSE: u32 = 20;
/// The pauses that may be owed before one is made. So a short script always sees the disk as it is.
const CREDIT: Duration = Duration::from_secs(5);
/// The longest pause.
const LONGEST: Duration = Duration::from_millis(250);

pub(super) struct Lookout {
    watcher: Option<Watcher>,
    /// The folders and the unreadable files, a change to which calls for a new listing.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    settings: Tracked,
    schema: Tracked,
    /// When the pauses that the looks so far have earned would be over.
    owed_until: Instant,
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
            stamps: BTreeMap::new(),
            settings: Tracked::new(root.join(ProjectFile::NAME)),
            schema: Tracked::new(root.join(Project::SCHEMA)),
            owed_until: Instant::now(),
        }
    }
}

impl Session {
    /// Starts to watch the project's files. `wake` is called, from another thread, whenever
    /// [`poll_disk`](Self::poll_disk) has something to do.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) -> Result {
        let project = self.project.clone();
        let survey = move || drop(Ledger::update(&project));
        let watcher = Watcher::start(self.project.root(), survey, wake).map_err(|error| {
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
        let start = Instant::now();
        if self.safety.lookout.settings.changed() {
            self.reload_settings();
        }
        if self.safety.lookout.schema.changed() {
            self.reload_schema();
        }
        for path in self.documents.keys().cloned().collect::<Vec<_>>() {
            self.sync_document(&path, false);
        }
        let assets = self.project.assets();
        let listed = self.assets.folders().iter().chain(self.unreadable.keys());
        let listed = listed
            .map(|path| path.to_path(&assets))
            .chain([assets.clone()]);
        let stamps: BTreeMap<_, _> = listed
            .map(|path| (path.clone(), Stamp::of(&path)))
            .collect();
        let known = &mut self.safety.lookout.stamps;
        let same =
            |(path, stamp): (_, &Option<_>)| stamp.is_some() && known.get(path) == Some(stamp);
        if !stamps.iter().all(same) {
            *known = stamps;
            self.relist();
        }
        let (took, now) = (start.elapsed(), Instant::now());
        if took > CHEAP {
            let owed = &mut self.safety.lookout.owed_until;
            *owed = (now.max(*owed) + took * PAUSE).min(now + CREDIT + LONGEST);
        }
    }

    /// Lists the assets again, and opens the prefabs that were missing and are back.
    pub(in crate::session) fn relist(&mut self) {
        self.rescan();
        let scenes: Vec<_> = self
            .library
            .scenes()
            .map(|(path, _)| path.clone())
            .collect();
        scenes.iter().for_each(|scene| self.open_prefabs(scene));
    }

    /// Makes sure that a command sees the disk as it is: always for the document that it names, and
    /// for all the rest unless that would slow a stream of commands down.
    pub(in crate::session) fn refresh_for(&mut self, arguments: &serde_json::Value) {
        if self.open.is_some() {
            return;
        }
        if Instant::now() + CREDIT >= self.safety.lookout.owed_until {
            self.refresh();
        } else if let Some(Ok(path)) = arguments["document"].as_str().map(str::parse) {
            let mut documents = self.library.prefabs_under(&path);
            documents.insert(path);
            documents
                .iter()
                .for_each(|path| self.sync_document(path, false));
        }
    }
}
