//! Commands on the project as a whole.

use dunlin_data::{Diagnostic, Severity, SourceFile, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{Command, Done, Effect, Result, Session};

/// Lists every command, with its arguments as JSON Schema.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandList {}

impl Command for CommandList {
    const NAME: &str = "command.list";
    const TITLE: &str = "List commands";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let check_runs_code = session.has_own_validators();
        let listed = session.commands().map(|info| {
            let mut listed = json!({ "name": info.name, "description": info.description(), "arguments": info.arguments() });
            // The project's own code can do anything.
            let runs_code = check_runs_code && info.name == ProjectCheck::NAME;
            listed["read_only"] = (info.effect == Effect::Query && !runs_code).into();
            listed["extension"] = session.extensions().command(&info.name).map(|(owner, _)| owner.id()).into();
            listed
        });
        Ok(json!({ "commands": listed.collect::<Json>() }))
    }
}

/// Saves every open document.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectSave {}

impl Command for ProjectSave {
    const NAME: &str = "project.save";
    const TITLE: &str = "Save all";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.save_all().map(|()| Done {})
    }
}

/// Gives the text that each document with unsaved edits would be saved as.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectUnsaved {}

impl Command for ProjectUnsaved {
    const NAME: &str = "project.unsaved";
    const TITLE: &str = "List unsaved documents";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let mut documents = serde_json::Map::new();
        for (path, _) in session.documents().filter(|(_, open)| open.is_dirty()) {
            let text = text::decode(&session.bytes(path)?)?.into_owned();
            documents.insert(path.to_string(), text.into());
        }
        Ok(json!({ "documents": documents }))
    }
}

/// Reports every diagnostic in the project, with unsaved edits taken into account.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectCheck {}

/// The result of [`ProjectCheck`], and what `dunlin check --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// In order of file and line.
    pub diagnostics: Vec<Reported>,
}

/// One diagnostic, for scripts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reported {
    /// Error or warning.
    pub severity: Severity,
    /// The kind of problem.
    pub code: &'static str,
    /// A document or asset by its path under `assets/`, or another file by its path in the project.
    pub file: Option<String>,
    /// Counts from 1.
    pub line: Option<usize>,
    /// Counts characters from 1.
    pub column: Option<usize>,
    /// The cause.
    pub message: String,
}

impl FromIterator<Diagnostic> for Report {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(found: I) -> Self {
        let reported = found.into_iter().map(|problem| Reported {
            severity: problem.severity,
            code: problem.code,
            file: problem
                .file
                .as_ref()
                .map(SourceFile::name)
                .map(str::to_owned),
            line: problem.position.map(|at| at.line),
            column: problem.position.map(|at| at.column),
            message: problem.message,
        });
        Self {
            diagnostics: reported.collect(),
        }
    }
}

impl Command for ProjectCheck {
    const NAME: &str = "project.check";
    const TITLE: &str = "Check project";
    const EFFECT: Effect = Effect::Query;
    type Output = Report;

    fn run(self, session: &mut Session) -> Result<Report> {
        Ok(session.check().into_iter().collect())
    }
}
