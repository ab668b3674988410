//! One extension, from its manifest to its running code.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use dunlin_data::Diagnostic;

use super::Contributions;
use crate::{Manifest, Need, Origin, discovery::Found, native::Instance};

/// How far an extension got. One that fails stays at the last state that it reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Its manifest cannot be read.
    Invalid,
    /// Its manifest is read.
    Read,
    /// It fits this editor, and its dependencies are there.
    Resolved,
    /// Its library is open.
    Loaded,
    /// It is initialised.
    Running,
    /// It is switched off: by the user, or after a panic or a crash.
    Disabled,
}

impl State {
    /// The word for it in `plugin.list`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Read => "read",
            Self::Resolved => "resolved",
            Self::Loaded => "loaded",
            Self::Running => "running",
            Self::Disabled => "disabled",
        }
    }
}

/// An extension that was found.
pub struct Entry {
    pub(super) found: Found,
    /// Its manifest's file, as messages name it.
    pub(super) place: String,
    pub(super) state: State,
    pub(super) error: Option<String>,
    /// Its own code failed, so it is not tried again until something changes.
    pub(super) faulty: bool,
    /// If its library did not open: the stamps of those beside it, since one of them may be why.
    pub(super) failed_beside: Option<Vec<String>>,
    /// It is off because one of its validators crashed.
    pub(super) crashed_checking: bool,
    /// The dependencies that it matched, by id.
    pub(super) dependencies: Vec<(String, Need)>,
    /// Those of them that were running when it was last started.
    pub(super) started_with: Vec<String>,
    pub(super) instance: Option<Arc<Instance>>,
    pub(super) added: Contributions,
    pub(super) tick: Option<Tick>,
}

#[derive(Clone, Copy)]
pub(super) struct Tick {
    pub interval: Duration,
    pub due: Instant,
}

impl Entry {
    pub(super) fn new(found: Found, project: &Path) -> Self {
        let place = match &found.file {
            Some(file) => file
                .strip_prefix(project)
                .unwrap_or(file)
                .display()
                .to_string(),
            None => "the editor".to_owned(),
        };
        Self {
            found,
            place,
            state: State::Read,
            error: None,
            faulty: false,
            failed_beside: None,
            crashed_checking: false,
            dependencies: Vec::new(),
            started_with: Vec::new(),
            instance: None,
            added: Contributions::default(),
            tick: None,
        }
    }

    /// Its id. For a manifest that gives none, the file's name stands in.
    pub fn id(&self) -> &str {
        &self.found.id
    }

    /// Its manifest, unless that is invalid.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.found.manifest.as_ref().ok()
    }

    /// Whose it is.
    pub fn origin(&self) -> Origin {
        self.found.origin
    }

    /// Where its manifest is.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// How far it got.
    pub fn state(&self) -> State {
        self.state
    }

    /// Why it got no further.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// What it has registered. That is nothing unless it is running.
    pub fn added(&self) -> &Contributions {
        &self.added
    }

    /// Its error, as a warning: a project is whole without its editor extensions.
    ///
    /// A validator's crash is an error, or a check that failed would pass when it is run again.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let problem = |why: &str| {
            let message = format!("the extension {} is not running: {why}", self.id());
            match self.crashed_checking {
                true => Diagnostic::error("extension_crashed", message),
                false => Diagnostic::warning("extension_failed", message),
            }
        };
        let diagnostic = match &self.found.manifest {
            Ok(_) if self.found.is_unbuilt() => return None,
            Ok(_) => problem(self.error.as_ref()?),
            Err(cause) => {
                let mut diagnostic = problem(&cause.message);
                diagnostic.position = cause.position;
                diagnostic
            }
        };
        Some(match self.found.file {
            Some(_) => diagnostic.in_file(&self.place),
            None => diagnostic,
        })
    }

    /// Whether its library did not open, and one beside it has changed since.
    pub(super) fn is_worth_retrying(&self) -> bool {
        (self.failed_beside.as_ref()).is_some_and(|then| *then != self.found.neighbour_stamps())
    }

    pub(super) fn is_running(&self) -> bool {
        self.state == State::Running
    }

    pub(super) fn depends_on(&self, id: &str) -> bool {
        self.dependencies.iter().any(|(other, _)| other == id)
    }

    /// Leaves it at `state`, with nothing registered.
    pub(super) fn halt(&mut self, state: State, error: Option<String>) {
        self.state = state;
        self.error = error;
        self.added = Contributions::default();
        self.tick = None;
    }

    pub(super) fn fail(&mut self, state: State, error: String) {
        self.halt(state, Some(error));
        self.faulty = true;
    }
}
