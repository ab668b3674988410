//! What a command is.

use std::rc::Rc;

use dunlin_data::Diagnostic;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;

use crate::{Result, Session};

/// A named action with typed arguments. The type's fields are the arguments, and its doc comments are
/// what `command.list`, MCP and the manual show.
pub trait Command: DeserializeOwned + JsonSchema {
    /// What requests call it.
    const NAME: &'static str;
    /// What the history and the palette call it.
    const TITLE: &'static str;
    /// Whether it changes documents.
    const EFFECT: Effect = Effect::Edit;
    /// Its result.
    type Output: Serialize;

    /// Does the work. Call it through [`Session::run`], which makes an edit all or nothing.
    fn run(self, session: &mut Session) -> Result<Self::Output>;
}

/// What a command does to documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Query,
    /// It changes them, as one undo step or as part of the open one.
    Edit,
    /// It works on their files or their history, so it cannot be part of an undo step.
    Control,
}

/// The result of a command that has nothing to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Done {}

pub(crate) type Runner = Rc<dyn Fn(&mut Session, Json) -> Result<Json>>;

/// One entry of the registry.
#[derive(Clone)]
pub struct CommandInfo {
    /// What requests call it.
    pub name: String,
    /// What the history and the palette call it.
    pub title: String,
    /// Whether it changes documents.
    pub effect: Effect,
    pub(crate) schema: Rc<dyn Fn() -> Json>,
    pub(crate) runner: Runner,
}

impl CommandInfo {
    pub(crate) fn of<C: Command + 'static>() -> Self {
        let schema = || {
            let settings = SchemaSettings::draft2020_12()
                .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
            let mut schema = settings.into_generator().into_root_schema_for::<C>();
            schema.remove("title");
            schema
                .ensure_object()
                .entry("properties")
                .or_insert_with(|| serde_json::json!({}));
            schema.to_value()
        };
        let runner = |session: &mut Session, arguments: Json| {
            let command: C = serde_path_to_error::deserialize(arguments).map_err(|error| {
                let at = Some(error.path().to_string())
                    .filter(|path| path != ".")
                    .map(|path| format!(", in {path}"))
                    .unwrap_or_default();
                let cause: String = error.inner().to_string().chars().take(400).collect();
                Diagnostic::error("bad_arguments", format!("{}{at}: {cause}", C::NAME))
            })?;
            serde_json::to_value(command.run(session)?)
                .map_err(|error| Diagnostic::error("internal", error.to_string()))
        };
        Self {
            name: C::NAME.into(),
            title: C::TITLE.into(),
            effect: C::EFFECT,
            schema: Rc::new(schema),
            runner: Rc::new(runner),
        }
    }

    /// The JSON Schema of its arguments.
    pub fn arguments(&self) -> Json {
        (self.schema)()
    }

    /// What it does, on one line.
    pub fn description(&self) -> String {
        self.arguments()["description"]
            .as_str()
            .unwrap_or(&self.title)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}
