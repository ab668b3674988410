//! The extensions of one open project.

mod calls;
mod contributions;
mod entry;
mod lifecycle;
mod requests;

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

pub use contributions::{Contributions, fill};
use dunlin_sdk::message::{Command, Context};
pub use entry::{Entry, State};
use serde_json::{Value, json};

use crate::{Folders, Memory, Result, discovery::Found, native::RunFolder};

/// The editor, as far as its extensions reach into it.
pub trait Editor {
    /// The extensions, which the editor owns because its commands call them in turn.
    fn extensions(&mut self) -> &mut Extensions;

    /// Whether the editor itself has a command of this name.
    fn is_built_in(&self, command: &str) -> bool;

    /// Runs a command for an extension. Unless `may_edit`, one that changes anything is refused.
    fn run_for_extension(&mut self, command: &str, args: Value, may_edit: bool) -> Result<Value>;
}

/// Starts, stops and calls the extensions of an [`Editor`].
pub struct Driver<'a>(pub &'a mut dyn Editor);

/// Every extension that was found, and what the running ones have added. The default has none.
#[derive(Default)]
pub struct Extensions {
    folders: Option<Folders>,
    trusted_for_now: bool,
    /// What the folders held when they were last read.
    seen: Vec<Found>,
    /// In load order, then those that did not resolve.
    entries: Vec<Entry>,
    /// The calls in progress, outermost first.
    active: Vec<Active>,
    events: VecDeque<Event>,
    /// How many events extensions have emitted.
    emitted: u64,
    /// A refresh is due once the calls in progress are over.
    stale: bool,
    context: Context,
    generation: u64,
    activity: u64,
    run: Option<Arc<RunFolder>>,
}

struct Active {
    id: String,
    may_edit: bool,
}

struct Event {
    /// The extension that sent it, and how many were emitted before it. The editor's own events have neither.
    from: Option<(String, u64)>,
    name: String,
    data: Value,
}

impl Extensions {
    /// The extensions in `folders`, none of them read yet. `trust` trusts the project for this run.
    pub fn new(folders: Folders, trust: bool) -> Self {
        Self {
            folders: Some(folders),
            trusted_for_now: trust,
            ..Self::default()
        }
    }

    /// Where extensions are looked for.
    pub fn folders(&self) -> Option<&Folders> {
        self.folders.as_ref()
    }

    /// Names the project's further folders anew. The next poll reads them.
    pub fn set_further_folders(&mut self, further: Vec<std::path::PathBuf>) {
        if let Some(folders) = &mut self.folders {
            folders.further = further;
        }
    }

    /// All of them: the running ones in load order, then the rest.
    pub fn list(&self) -> impl Iterator<Item = &Entry> {
        let others = self.entries.iter().filter(|entry| !entry.is_running());
        self.running().chain(others)
    }

    /// The running ones, in load order.
    pub fn running(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_running())
    }

    /// The command of this name, and the extension that owns it.
    pub fn command(&self, name: &str) -> Option<(&Entry, &Command)> {
        self.running()
            .find_map(|entry| Some((entry, entry.added.command(name)?)))
    }

    /// Whether the project may run its own code.
    pub fn is_trusted(&self) -> bool {
        self.trusted_for_now || self.memory().is_some_and(|memory| memory.is_trusted())
    }

    /// Rises whenever an extension starts or stops.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Rises whenever an extension may have changed its own state, so that its views are out of date.
    pub fn activity(&self) -> u64 {
        self.activity
    }

    /// Whether an extension is in a call.
    pub fn is_busy(&self) -> bool {
        !self.active.is_empty()
    }

    /// What the user is working on.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Says what the user is working on, which sends `selection` if that has changed.
    pub fn set_context(&mut self, context: Context) {
        if context != self.context {
            self.announce("selection", || json!(context));
            self.context = context;
        }
    }

    /// Whether any extension listens for this event.
    pub fn is_heard(&self, event: &str) -> bool {
        self.running().any(|entry| entry.added.hears(event))
    }

    /// Queues one of the editor's own events, if any extension listens for it.
    pub fn announce(&mut self, name: &str, data: impl FnOnce() -> Value) {
        if self.is_heard(name) {
            self.events.push_back(Event {
                from: None,
                name: name.to_owned(),
                data: data(),
            });
        }
    }

    /// How many events extensions have emitted, as a mark for [`Self::retract`].
    pub fn emitted(&self) -> u64 {
        self.emitted
    }

    /// Drops the waiting events that extensions have emitted since `mark`, as their work was rolled back.
    pub fn retract(&mut self, mark: u64) {
        let stands = |event: &Event| event.from.as_ref().is_none_or(|(_, number)| *number < mark);
        self.events.retain(stands);
    }

    /// How long until [`Driver::tick`] has work to do, if it ever will.
    pub fn next_tick(&self) -> Option<Duration> {
        let due = self.running().filter_map(|entry| entry.tick);
        let due = due.map(|tick| tick.due).min()?;
        Some(due.saturating_duration_since(Instant::now()))
    }

    fn memory(&self) -> Option<Memory> {
        let folders = self.folders.as_ref()?;
        Some(Memory::of(&folders.home, &folders.project))
    }

    /// The extension of this id that has a library open. Unlike ids in general, that is unique.
    fn loaded(&mut self, id: &str) -> Option<&mut Entry> {
        let is_it = |entry: &&mut Entry| entry.instance.is_some() && entry.id() == id;
        self.entries.iter_mut().find(is_it)
    }
}
