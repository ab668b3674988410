//! Several commands as one undo step.

use std::collections::BTreeMap;

use dunlin_data::{AssetPath, Diagnostic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Command, Result, Session, protocol::Request};

/// Runs several commands as one undo step: all of them, or none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    /// The document that the batch is for. A request that names none works on this one.
    pub document: AssetPath,
    /// The requests, each with `command` and `args`.
    pub commands: Vec<Request>,
    /// Refuses the batch unless the document is still at this revision.
    pub revision: Option<u64>,
}

/// The result of [`Batch`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BatchResults {
    /// Each command's result, in order.
    pub results: Vec<Json>,
}

impl Command for Batch {
    const NAME: &str = "batch";
    const TITLE: &str = "Batch of edits";
    type Output = BatchResults;

    fn run(self, session: &mut Session) -> Result<BatchResults> {
        let makes_it = self
            .commands
            .first()
            .is_some_and(|first| first.command == "document.create");
        if !makes_it {
            session.open_document(&self.document)?;
        }
        let now = session
            .document(&self.document)
            .map_or(0, |document| document.revision());
        if let Some(wanted) = self.revision.filter(|wanted| *wanted != now) {
            let message = format!(
                "revision {wanted} is stale: {} is at revision {now}",
                self.document
            );
            return Err(Diagnostic::error("stale_revision", message));
        }
        let (count, mut results) = (self.commands.len(), Vec::new());
        // Making a schema costs more than most commands do.
        let mut takers = BTreeMap::new();
        for (at, Request { command, args }) in self.commands.into_iter().enumerate() {
            let mut args = args.unwrap_or_default();
            let takes_document = || {
                session.commands().any(|info| {
                    info.name == command && info.arguments()["properties"].get("document").is_some()
                })
            };
            if !args.contains_key("document")
                && *takers.entry(command.clone()).or_insert_with(takes_document)
            {
                args.insert("document".into(), self.document.as_str().into());
            }
            results.push(
                session
                    .execute(&command, args.into())
                    .map_err(|mut error| {
                        error.message = format!(
                            "{} (command {} of {count}; nothing was applied)",
                            error.message,
                            at + 1
                        );
                        error
                    })?,
            );
        }
        Ok(BatchResults { results })
    }
}
