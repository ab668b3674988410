//! Long work that reports its progress and can be cancelled.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
};

use dunlin_data::Diagnostic;

use crate::Result;

/// Something that long work has to tell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// What it is doing now.
    Step {
        /// Such as "Building the game".
        title: String,
        /// How much of this step is done, from 0 to 1, where that is known.
        fraction: Option<f32>,
    },
    /// A line that cargo or the game printed.
    Output(String),
    /// A warning, or one of the errors that the work is about to fail with.
    Problem(Diagnostic),
    /// The game's process has started.
    Playing,
}

/// Where long work reports to, and learns that it is cancelled. Clones share both.
#[derive(Clone)]
pub struct Progress {
    report: Arc<dyn Fn(Event) + Send + Sync>,
    cancelled: Arc<AtomicBool>,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has process groups"))]
    in_background: bool,
}

impl Progress {
    /// Reports to `report`, on the thread that does the work.
    pub fn new(report: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            report: Arc::new(report),
            cancelled: Arc::default(),
            in_background: false,
        }
    }

    /// Asks the work to stop. It then fails with the code `cancelled`.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the work is cancelled.
    pub(crate) fn go_on(&self) -> Result {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Diagnostic::error("cancelled", "cancelled"));
        }
        Ok(())
    }

    /// Whether this is a [`Job`]'s, which Ctrl+C in a terminal is not the way to stop.
    #[cfg(unix)]
    pub(crate) fn in_background(&self) -> bool {
        self.in_background
    }

    pub(crate) fn report(&self, event: Event) {
        (self.report)(event);
    }

    pub(crate) fn problem(&self, problem: Diagnostic) {
        self.report(Event::Problem(problem));
    }

    /// Reports a step, or fails if the work is cancelled.
    pub(crate) fn step(&self, title: &str, fraction: Option<f32>) -> Result {
        self.go_on()?;
        self.report(Event::Step {
            title: title.into(),
            fraction,
        });
        Ok(())
    }
}

/// Work on a thread of its own. Dropping it cancels the work.
pub struct Job<T> {
    progress: Progress,
    events: Receiver<Event>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`. `wake` is called whenever there is an event or the outcome to collect.
    pub fn spawn(
        wake: impl Fn() + Send + Sync + 'static,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let (wake, (tell, events), (finish, outcome)) =
            (Arc::new(wake), mpsc::channel(), mpsc::channel());
        let woken = wake.clone();
        let mut progress = Progress::new(move |event| {
            if tell.send(event).is_ok() {
                woken();
            }
        });
        progress.in_background = true;
        let own = progress.clone();
        thread::spawn(move || {
            let outcome =
                panic::catch_unwind(AssertUnwindSafe(|| work(&own))).unwrap_or_else(|_| {
                    Err(Diagnostic::error(
                        "internal",
                        "the work stopped on a fault in Dunlin",
                    ))
                });
            if finish.send(outcome).is_ok() {
                wake();
            }
        });
        Self {
            progress,
            events,
            outcome,
        }
    }

    /// The events since the last call. All of them are sent before the outcome is.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.events.try_iter()
    }

    /// The outcome, once, after the work has ended.
    pub fn finished(&self) -> Option<Result<T>> {
        self.outcome.try_recv().ok()
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.progress.cancel();
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
