//! Notices rebuilt extensions for a window, which draws no frames while nothing happens.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::{Folders, POLL};

/// Looks at the extension folders from a thread of its own, for as long as it lives.
pub struct Watcher(Arc<AtomicBool>);

impl Watcher {
    /// Calls `wake` whenever a manifest or a library in `folders` has changed, and once at the start.
    pub fn new(folders: Folders, wake: impl Fn() + Send + 'static) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let watched = Arc::downgrade(&changed);
        thread::spawn(move || {
            let mut seen = None;
            while let Some(changed) = watched.upgrade() {
                let now = Some(folders.snapshot());
                if now != seen {
                    seen = now;
                    changed.store(true, Ordering::Relaxed);
                    wake();
                }
                drop(changed);
                thread::sleep(POLL);
            }
        });
        Self(changed)
    }

    /// Whether there was a change since this was last asked.
    pub fn take_changed(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
