//! One open project: its documents, their history, and the commands that work on them.

mod ahead;
mod assets;
mod check;
mod content;
mod document;
mod history;
mod op;
mod open;
mod property_copies;
mod resources;
mod safety;
mod save;
mod settings;
mod transaction;

use std::{collections::BTreeMap, path::Path, sync::Arc};

pub use ahead::ReadAhead;
pub use assets::{Move, Usage};
pub use document::Document;
use dunlin_data::{
    AssetPath, Diagnostic, Value,
    resolve::{Changes, Library, View},
    schema::{Schema, SchemaFile},
    wording::{did_you_mean, quoted},
};
pub(crate) use op::Op;
pub use safety::Clash;
use serde_json::Value as Json;
pub(crate) use transaction::Edit;

use crate::{AssetIndex, Command, CommandInfo, Effect, Project, Result, commands, disk};

/// An open project. The window, `dunlin exec`, MCP and extensions each work through one.
pub struct Session {
    project: Project,
    assets: AssetIndex,
    inspections: crate::media::Inspections,
    library: Library,
    /// The record of `dunlin.ron`, which `project` has as typed settings.
    settings: Arc<Value>,
    documents: BTreeMap<AssetPath, Document>,
    /// Scene and property files that were wanted and could not be read, and why.
    unreadable: BTreeMap<AssetPath, Diagnostic>,
    schema_problem: Option<Diagnostic>,
    /// The last revision of each document that was closed, since a revision never goes back.
    revisions: BTreeMap<AssetPath, u64>,
    pub(crate) commands: BTreeMap<String, CommandInfo>,
    pub(crate) hosted: crate::extensions::Hosted,
    pub(crate) live: crate::game::Live,
    open: Option<transaction::Open>,
    steps_made: u64,
    repairs_files: bool,
    safety: safety::Safety,
    moved: Vec<Move>,
    /// The prefab whose users were opened last, and its revision then.
    pub(crate) instances_opened: Option<(AssetPath, u64)>,
}

impl Session {
    /// Opens a project, with all of its properties. Scenes open on first use.
    pub fn open(path: &Path) -> Result<Self> {
        Self::start(path, true)
    }

    /// As [`Self::open`], for a check or an export: what that would repair in a file is repaired only in memory.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        Self::start(path, false)
    }

    fn start(path: &Path, repairs_files: bool) -> Result<Self> {
        let mut project = Project::open(path)?;
        if disk::finish_interrupted(project.root()) {
            project = Project::open(path)?;
        }
        let mut session = Self {
            safety: safety::Safety::new(project.root()),
            moved: Vec::new(),
            instances_opened: None,
            project,
            assets: AssetIndex::default(),
            inspections: Default::default(),
            library: Library::new(Project::schema_with(&SchemaFile::default())?),
            settings: Value::unit().into(),
            documents: BTreeMap::new(),
            unreadable: BTreeMap::new(),
            schema_problem: None,
            revisions: BTreeMap::new(),
            commands: commands::all()
                .into_iter()
                .map(|info| (info.name.clone(), info))
                .collect(),
            hosted: Default::default(),
            live: Default::default(),
            open: None,
            steps_made: 0,
            repairs_files,
        };
        session.open_settings()?;
        session.reload_schema();
        session.rescan();
        session.take_changes();
        Ok(session)
    }

    /// The project's folder and settings.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The files under `assets/`.
    pub fn assets(&self) -> &AssetIndex {
        &self.assets
    }

    /// The content of the open documents, for the resolver.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Every component type.
    pub fn schema(&self) -> &Arc<Schema> {
        self.library.schema()
    }

    /// An open scene, resolved.
    pub fn view(&self, document: &AssetPath) -> Result<View<'_>> {
        self.library.view(document).ok_or_else(|| {
            Diagnostic::error("not_a_scene", format!("{document} is not an open scene"))
        })
    }

    /// An open document.
    pub fn document(&self, path: &AssetPath) -> Option<&Document> {
        self.documents.get(path)
    }

    /// The open documents: every property, the scenes that were asked for, and the prefabs that they use.
    /// The [settings](Self::settings_document) are among them while they are unsaved.
    pub fn documents(&self) -> impl Iterator<Item = (&AssetPath, &Document)> {
        let documents = self.documents.iter();
        documents.filter(|(path, document)| !settings::is_settings(path) || document.is_dirty())
    }

    /// What has changed since this was last called, by any command, undo or reload.
    pub fn take_changes(&mut self) -> Changes {
        self.update_game();
        let changes = self.library.take_changes();
        changes
            .assets
            .iter()
            .for_each(|asset| self.inspections.forget(asset));
        changes
    }

    /// Reads `dunlin.schema.ron` again. Documents and history are untouched, and if the file cannot be
    /// read the present types stay.
    pub fn reload_schema(&mut self) {
        let schema = self
            .project
            .game_schema()
            .and_then(|game| Project::schema_with(&game));
        self.schema_problem = schema.map(|schema| self.library.set_schema(schema)).err();
    }

    /// Works with these settings, in place of those in `dunlin.ron`.
    pub(crate) fn use_settings(&mut self, settings: dunlin_data::ProjectFile) {
        self.project.set_settings(settings);
    }

    /// Reads the documents with these components of the game, in place of those in `dunlin.schema.ron`.
    pub(crate) fn use_schema(&mut self, game: &SchemaFile) -> Result {
        self.library.set_schema(Project::schema_with(game)?);
        self.schema_problem = None;
        Ok(())
    }

    /// The registry, sorted by name.
    pub fn commands(&self) -> impl Iterator<Item = &CommandInfo> {
        self.commands.values()
    }

    /// Runs a command.
    pub fn run<C: Command>(&mut self, command: C) -> Result<C::Output> {
        self.with_effect(C::NAME, C::TITLE, C::EFFECT, |session| command.run(session))
    }

    /// Runs the command with this name, on arguments in JSON.
    pub fn execute(&mut self, name: &str, arguments: Json) -> Result<Json> {
        let Some(info) = self.commands.get(name).cloned() else {
            let hint = did_you_mean(name, self.commands.keys().map(String::as_str));
            return Err(Diagnostic::error(
                "unknown_command",
                format!("there is no command {}{hint}", quoted(name)),
            ));
        };
        self.refresh_for(&arguments);
        self.with_effect(name, &info.title, info.effect, |session| {
            (info.runner)(session, arguments)
        })
    }

    fn with_effect<T>(
        &mut self,
        name: &str,
        title: &str,
        effect: Effect,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outcome = match effect {
            Effect::Edit => self.transaction(title, work),
            Effect::Control if self.open.is_some() => Err(Diagnostic::error(
                "in_transaction",
                format!("{name} cannot run inside a batch, or while a drag is under way"),
            )),
            Effect::Query | Effect::Control => work(self),
        };
        self.settle_extensions();
        outcome
    }

    /// Whether a command that edits, or a gesture, is under way.
    pub(crate) fn in_transaction(&self) -> bool {
        self.open.is_some()
    }
}
