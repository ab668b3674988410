//! Hearing of changes to a project's files.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

use notify::{Config, Event, PollWatcher, RecommendedWatcher, RecursiveMode};

/// A program that saves, or a checkout, is taken to have finished after this long without a change.
const QUIET: Duration = Duration::from_millis(80);
/// A stream of changes that never pauses is reported this often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Watches `assets/` and the files beside it until it is dropped.
pub(crate) struct Watcher {
    _source: Box<dyn notify::Watcher>,
    batches: Receiver<BTreeSet<PathBuf>>,
}

type Heard = notify::Result<Event>;

fn listen<W: notify::Watcher + 'static>(
    root: &Path,
    events: Sender<Heard>,
) -> notify::Result<Box<dyn notify::Watcher>> {
    let config = Config::default().with_poll_interval(2 * LONGEST_WAIT);
    let mut watcher = W::new(events, config)?;
    watcher.watch(root, RecursiveMode::NonRecursive)?;
    watcher.watch(&root.join("assets"), RecursiveMode::Recursive)?;
    Ok(Box::new(watcher))
}

impl Watcher {
    /// On a thread of the watcher's, `survey` runs at the start and before each batch of changes is
    /// ready, and `wake` after.
    pub(crate) fn start(
        root: &Path,
        survey: impl Fn() + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> notify::Result<Self> {
        let ((heard, events), (ready, batches)) = (mpsc::channel(), mpsc::channel());
        // The system limits how many folders it watches, and some file systems tell it nothing.
        let source = listen::<RecommendedWatcher>(root, heard.clone())
            .or_else(|_| listen::<PollWatcher>(root, heard))?;
        let report = move || {
            let mut batch = Some(BTreeSet::new());
            while let Some(changed) = batch {
                survey();
                if ready.send(changed).is_err() {
                    return;
                }
                wake();
                batch = next_batch(&events);
            }
        };
        thread::Builder::new()
            .name("project watcher".into())
            .spawn(report)?;
        Ok(Self {
            _source: source,
            batches,
        })
    }

    /// The paths that changed since this was last called, or `None` if nothing was heard.
    pub(crate) fn take(&self) -> Option<BTreeSet<PathBuf>> {
        self.batches.try_iter().reduce(|all, more| &all | &more)
    }
}

fn next_batch(events: &Receiver<Heard>) -> Option<BTreeSet<PathBuf>> {
    // Reading a file is an event too, and would make each look at the disk call for another.
    let is_change = |event: &Heard| !event.as_ref().is_ok_and(|event| event.kind.is_access());
    let first = events.iter().find(is_change)?;
    let start = Instant::now();
    let soon = || (start.elapsed() < LONGEST_WAIT).then(|| events.recv_timeout(QUIET).ok())?;
    let all = [first].into_iter().chain(std::iter::from_fn(soon));
    Some(
        all.filter(is_change)
            .flatten()
            .flat_map(|event| event.paths)
            .collect(),
    )
}
