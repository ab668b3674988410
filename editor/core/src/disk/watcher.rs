//! Hearing of changes to a project's files.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

use notify::{
    Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::{ModifyKind, RemoveKind},
};

use super::{Stamp, stamp::Identity};

/// A program that saves, or a checkout, is taken to have finished after this long without a change.
const QUIET: Duration = Duration::from_millis(80);
/// A stream of changes that never pauses is reported this often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// Where the system reports nothing, the pause between two looks is this many times as long as one.
const POLL_PAUSE: u32 = 10;

/// Watches `assets/` and the files beside it until it is dropped.
pub(crate) struct Watcher {
    signals: Sender<Signal>,
    batches: Receiver<BTreeSet<PathBuf>>,
}

enum Signal {
    Heard(notify::Result<Event>),
    Stop,
}

/// The watcher's own thread.
struct Listener {
    root: PathBuf,
    signals: Sender<Signal>,
    /// There is none while `assets/` is missing, or the system has no watches left.
    source: Option<RecommendedWatcher>,
    /// The `assets/` that the source was set on.
    watched: Option<Identity>,
    /// Whether the file system tells the source of every change.
    is_told: bool,
    list: Box<dyn Fn() -> Vec<PathBuf> + Send>,
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    pause: Duration,
}

impl Watcher {
    /// `list` gives the paths to compare when a change may have gone unreported, as all do unless
    /// the file system `is_told`. On a thread of the watcher's, `survey` runs at the start and before
    /// each batch of changes is ready, and `wake` after.
    pub(crate) fn start(
        root: &Path,
        is_told: bool,
        list: impl Fn() -> Vec<PathBuf> + Send + 'static,
        survey: impl Fn() + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let ((signals, received), (ready, batches)) = (mpsc::channel(), mpsc::channel());
        let mut listener = Listener {
            root: root.to_owned(),
            signals: signals.clone(),
            source: None,
            watched: None,
            is_told,
            list: Box::new(list),
            stamps: BTreeMap::new(),
            pause: LONGEST_WAIT,
        };
        listener.listen();
        let report = move || {
            listener.compare();
            let mut batch = Some(BTreeSet::new());
            while let Some(changed) = batch {
                survey();
                if ready.send(changed).is_err() {
                    return;
                }
                wake();
                batch = listener.next_batch(&received);
            }
        };
        thread::Builder::new()
            .name("project watcher".into())
            .spawn(report)?;
        Ok(Self { signals, batches })
    }

    /// The paths that changed since this was last called, or `None` if nothing was heard.
    pub(crate) fn take(&self) -> Option<BTreeSet<PathBuf>> {
        self.batches.try_iter().reduce(|all, more| &all | &more)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // The thread may have ended already.
        let _ = self.signals.send(Signal::Stop);
    }
}

impl Listener {
    /// Sets the watches afresh. A watch is on a folder and not on its name, so it ends with the folder.
    fn listen(&mut self) {
        let (signals, assets) = (self.signals.clone(), self.root.join("assets"));
        (self.source, self.watched) = (None, Stamp::identity(&assets));
        let hear = move |heard: notify::Result<Event>| {
            // Reading a file is an event too, and would make each look at the disk call for another.
            if !heard.as_ref().is_ok_and(|event| event.kind.is_access()) {
                // The thread may have ended already.
                let _ = signals.send(Signal::Heard(heard));
            }
        };
        let source = notify::recommended_watcher(hear).and_then(|mut source| {
            source.watch(&self.root, RecursiveMode::NonRecursive)?;
            source.watch(&assets, RecursiveMode::Recursive)?;
            Ok(source)
        });
        self.source = source
            .inspect_err(|error| tracing::debug!("the project's files are polled: {error}"))
            .ok();
    }

    /// Looks at every path, and returns those that may have changed since the last time.
    fn compare(&mut self) -> BTreeSet<PathBuf> {
        let start = Instant::now();
        let paths = (self.list)().into_iter();
        let stamps = paths.map(|path| (path.clone(), Stamp::of(&path))).collect();
        let mut old = std::mem::replace(&mut self.stamps, stamps);
        let stamps = self.stamps.iter();
        let changed =
            stamps.filter(|(path, now)| old.remove(*path) != Some(**now) || now.is_none());
        let mut changed: BTreeSet<_> = changed.map(|(path, _)| path.clone()).collect();
        changed.extend(old.into_keys());
        self.pause = (start.elapsed() * POLL_PAUSE).max(LONGEST_WAIT);
        changed
    }

    /// Waits for changes. There are none once the watcher is dropped.
    fn next_batch(&mut self, received: &Receiver<Signal>) -> Option<BTreeSet<PathBuf>> {
        let assets = self.root.join("assets");
        loop {
            let first = received.recv_timeout(self.pause).ok();
            let (start, is_heard) = (Instant::now(), first.is_some());
            let soon = || {
                let goes_on = is_heard && start.elapsed() < LONGEST_WAIT;
                goes_on.then(|| received.recv_timeout(QUIET).ok())?
            };
            let (mut changed, mut is_deaf) = (BTreeSet::new(), false);
            for signal in first.into_iter().chain(std::iter::from_fn(soon)) {
                match signal {
                    Signal::Stop => return None,
                    Signal::Heard(Ok(event)) => {
                        is_deaf |= event.need_rescan() || replaces_folder(&event, &assets);
                        changed.extend(event.paths);
                    }
                    Signal::Heard(Err(_)) => is_deaf = true,
                }
            }
            is_deaf |= Stamp::identity(&assets) != self.watched;
            // A source that has failed for want of watches would only fail again, and report that.
            if is_deaf && (self.source.is_some() || Stamp::identity(&assets) != self.watched) {
                self.listen();
            }
            if is_deaf || self.source.is_none() || !self.is_told {
                changed.extend(self.compare());
            }
            if is_deaf || !changed.is_empty() {
                return Some(changed);
            }
        }
    }
}

/// Whether a folder has come or gone. What is written into a new one before it is watched is not reported.
fn replaces_folder(event: &Event, assets: &Path) -> bool {
    let mut paths = event.paths.iter().filter(|path| path.starts_with(assets));
    match event.kind {
        EventKind::Remove(RemoveKind::Folder) => paths.next().is_some(),
        EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            paths.any(|it| it.is_dir())
        }
        _ => false,
    }
}
