//! Commands for after a crash, a merge, or a change that another program made.

use dunlin_data::{
    AssetPath, EntityId, Value,
    merge::{Conflict, Side},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Changed;
use crate::{Command, Done, Effect, Result, Session};

/// Lists the documents that have unsaved work left from a crash, those that were never saved among them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectRecoverable {}

impl Command for ProjectRecoverable {
    const NAME: &str = "project.recoverable";
    const TITLE: &str = "List recoverable documents";
    const EFFECT: Effect = Effect::Query;
    type Output = Changed;

    fn run(self, session: &mut Session) -> Result<Changed> {
        let documents = session.recoverable();
        Ok(Changed { documents })
    }
}

/// Brings back the unsaved work that a crash left, as one undo step, merged with whatever has changed in the file since.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentRecover {
    /// The document, by its path under assets/.
    pub document: AssetPath,
}

/// The result of [`DocumentRecover`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recovered {
    /// The document that holds the work: a new one beside the file, if that cannot be read.
    pub document: AssetPath,
    /// How many conflicts it has.
    pub conflicts: usize,
}

impl Command for DocumentRecover {
    const NAME: &str = "document.recover";
    const TITLE: &str = "Recover unsaved work";
    const EFFECT: Effect = Effect::Control;
    type Output = Recovered;

    fn run(self, session: &mut Session) -> Result<Recovered> {
        let document = session.recover(&self.document)?;
        let conflicts = session.conflicts(&document).len();
        Ok(Recovered {
            document,
            conflicts,
        })
    }
}

/// Drops, for good, the unsaved work that a crash left. A step that it shares with other documents is dropped from their work too.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentDiscardRecovery {
    /// The document, by its path under assets/.
    pub document: AssetPath,
}

impl Command for DocumentDiscardRecovery {
    const NAME: &str = "document.discard_recovery";
    const TITLE: &str = "Discard recoverable work";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.discard_recovery(&self.document).map(|()| Done {})
    }
}

/// Replaces a document's unsaved edits with what its file holds. An unsaved step that it shares with other documents is dropped there too. Undo brings them back.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentReload {
    /// The document, by its path under assets/.
    pub document: AssetPath,
}

impl Command for DocumentReload {
    const NAME: &str = "document.reload";
    const TITLE: &str = "Reload from disk";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.reload(&self.document).map(|()| Done {})
    }
}

/// Lists what is to be decided in a document: where its unsaved edits (ours) overlap a change to its file (theirs), or else the conflicts that a merge left in it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentConflicts {
    /// The document, by its path under assets/.
    pub document: AssetPath,
}

/// The result of [`DocumentConflicts`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflicts {
    /// [`DocumentResolve`] counts them from 0.
    pub conflicts: Vec<ListedConflict>,
}

/// One conflict, for scripts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ListedConflict {
    /// What it is about, in words.
    pub subject: String,
    /// The entity that it is in, if any.
    pub entity: Option<EntityId>,
    /// Our value as the file spells it, unless our side has nothing there.
    pub ours: Option<String>,
    /// Their value, in the same way.
    pub theirs: Option<String>,
}

impl Command for DocumentConflicts {
    const NAME: &str = "document.conflicts";
    const TITLE: &str = "List conflicts";
    const EFFECT: Effect = Effect::Query;
    type Output = Conflicts;

    fn run(self, session: &mut Session) -> Result<Conflicts> {
        session.open_document(&self.document)?;
        let listed = |conflict: &Conflict| ListedConflict {
            subject: conflict.subject(),
            entity: conflict.place().entity,
            ours: conflict.ours.as_ref().map(Value::to_string),
            theirs: conflict.theirs.as_ref().map(Value::to_string),
        };
        let conflicts = session
            .conflicts(&self.document)
            .iter()
            .map(listed)
            .collect();
        Ok(Conflicts { conflicts })
    }
}

/// Settles the conflicts that `document.conflicts` lists, for one side. If the file can no longer be read, ours saves the document and keeps that file under another name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentResolve {
    /// The document, by its path under assets/.
    pub document: AssetPath,
    /// The side that wins.
    pub side: Side,
    /// Which conflicts, counted from 0; all if this is left out. The others stay, with both values.
    pub conflicts: Option<Vec<usize>>,
}

impl Command for DocumentResolve {
    const NAME: &str = "document.resolve";
    const TITLE: &str = "Resolve conflicts";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.resolve_everywhere(&self.document, self.side, self.conflicts.as_deref())?;
        Ok(Done {})
    }
}
