//! Noticing that the game's source has changed.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use super::record::{Record, Sources};
use crate::Project;

const INTERVAL: Duration = Duration::from_millis(400);

/// Watches the game's source until it is dropped.
///
/// It compares files and does not listen to the system, whose events would include all that cargo writes.
#[derive(Debug)]
pub struct SourceWatcher {
    changed: Arc<AtomicBool>,
}

impl SourceWatcher {
    /// Starts watching. `wake` is called once a change has come to rest.
    pub fn new(project: &Project, wake: impl Fn() + Send + 'static) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let (project, flag) = (project.clone(), Arc::downgrade(&changed));
        // The crates beside the game's, as the last build knew them. A build itself may write the lock file.
        let built = Record::read(&Record::folder(&project, false, None));
        let others: Vec<_> = built
            .iter()
            .flat_map(|built| {
                built
                    .sources
                    .files()
                    .filter(|file| *file != built.lock_file)
            })
            .collect();
        let look = move || Sources::in_crate(&project).join(Sources::of(others.iter().cloned()));
        let mut told = look();
        thread::spawn(move || {
            let mut last = told.clone();
            loop {
                thread::sleep(INTERVAL);
                let Some(flag) = flag.upgrade() else { return };
                let now = look();
                if now == last && now != told {
                    told = now.clone();
                    flag.store(true, Ordering::Relaxed);
                    wake();
                }
                last = now;
            }
        });
        Self { changed }
    }

    /// Whether the source has changed since the last call.
    pub fn take_changed(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
