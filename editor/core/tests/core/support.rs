//! A project in a temporary folder, driven by requests as `dunlin exec` drives it.

use std::{fs, path::PathBuf};

use dunlin_core::Session;
use dunlin_data::{AssetPath, Diagnostic};
use serde_json::{Value as Json, json};

pub const MAIN: &str = "main.scene.ron";
pub const SCHEMA: &str = include_str!("game.schema.ron");

pub struct Fixture {
    pub session: Session,
    pub folder: tempfile::TempDir,
}

pub fn path(name: &str) -> AssetPath {
    name.parse().expect("an asset path")
}

/// The text of a scene with these entries.
pub fn scene(entities: &str) -> String {
    format!("Scene(\n    format: 1,\n    entities: {{\n{entities}\n    }},\n)\n")
}

impl Fixture {
    /// A project with these files under `assets/`, and an empty main scene unless that is among them.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let empty = "Scene(\n    format: 1,\n    entities: {},\n)\n";
        let project = [
            (
                "../dunlin.ron",
                r#"Project(format: 1, name: "Test", start_scene: "main.scene.ron")"#,
            ),
            ("../dunlin.schema.ron", SCHEMA),
        ];
        for (name, text) in [(MAIN, empty)].iter().chain(&project).chain(files) {
            let file = folder.path().join("assets").join(name);
            fs::create_dir_all(file.parent().expect("a folder")).expect("a new folder");
            fs::write(file, text).expect("a new file");
        }
        Self {
            session: Session::open(folder.path()).expect("a project"),
            folder,
        }
    }

    /// A project whose main scene has these entries.
    pub fn with(entities: &str) -> Self {
        Self::new(&[(MAIN, &scene(entities))])
    }

    /// Opens the project anew, as another run of the editor would.
    pub fn reopen(&mut self) {
        self.session = Session::open(self.folder.path()).expect("a project");
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("assets").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).expect("a file")
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).expect("a written file");
    }

    /// Swaps in the test schema with some text replaced, as a rebuild would.
    pub fn rebuild(&mut self, replacements: &[(&str, &str)]) {
        let text = replacements
            .iter()
            .fold(SCHEMA.to_owned(), |text, (old, new)| {
                assert!(text.contains(old), "the schema has no {old}");
                text.replace(old, new)
            });
        self.write("../dunlin.schema.ron", &text);
        self.session.reload_schema();
        assert_eq!(self.session.check_project(), []);
    }

    /// Runs a command. One that takes a document and is given none works on the main scene.
    pub fn attempt(&mut self, command: &str, mut args: Json) -> Result<Json, Diagnostic> {
        let takes_document = |info: &&dunlin_core::CommandInfo| {
            info.name == command && info.arguments()["properties"].get("document").is_some()
        };
        if args.get("document").is_none() && self.session.commands().find(takes_document).is_some()
        {
            args["document"] = MAIN.into();
        }
        self.session.execute(command, args)
    }

    #[track_caller]
    pub fn ok(&mut self, command: &str, args: Json) -> Json {
        match self.attempt(command, args) {
            Ok(result) => result,
            Err(error) => panic!("{command} failed: {error}"),
        }
    }

    /// Runs a command that must fail with this code, and returns the message.
    #[track_caller]
    pub fn refused(&mut self, command: &str, args: Json, code: &str) -> String {
        let error = self.attempt(command, args).expect_err("a refusal");
        assert_eq!(error.code, code, "{error}");
        error.to_string()
    }

    #[track_caller]
    pub fn set(&mut self, entity: &str, component: &str, field: &str, value: Json) {
        self.set_in(MAIN, entity, component, field, value);
    }

    #[track_caller]
    pub fn set_in(
        &mut self,
        document: &str,
        entity: &str,
        component: &str,
        field: &str,
        value: Json,
    ) {
        self.ok("field.set", json!({"document": document, "entities": [entity], "component": component, "field": field, "value": value}));
    }

    /// One component of an entity of the main scene, resolved.
    #[track_caller]
    pub fn get(&mut self, entity: &str, component: &str) -> Json {
        self.ok("entity.get", json!({"entity": entity}))["components"][component].take()
    }

    pub fn dump(&mut self) -> Json {
        self.ok("document.dump", json!({}))["entities"].take()
    }

    /// The ids in a dump of the main scene.
    pub fn ids(&mut self) -> Vec<String> {
        let dump = self.dump();
        dump.as_array()
            .into_iter()
            .flatten()
            .filter_map(|entity| entity["id"].as_str().map(str::to_owned))
            .collect()
    }

    /// Saves everything, and returns the main scene's text.
    pub fn saved(&mut self) -> String {
        self.ok("project.save", json!({}));
        self.read(MAIN)
    }

    pub fn undo(&mut self) {
        self.ok("document.undo", json!({}));
    }

    pub fn redo(&mut self) {
        self.ok("document.redo", json!({}));
    }

    /// Each diagnostic of the project as `code file:line`.
    pub fn problems(&mut self) -> Vec<String> {
        let found = self.session.check().into_iter();
        found
            .map(|p| {
                format!(
                    "{} {}:{}",
                    p.code,
                    p.file.as_ref().map_or("", |file| file.name()),
                    p.position.map_or(0, |at| at.line)
                )
            })
            .collect()
    }

    /// The codes of the project's diagnostics.
    pub fn codes(&mut self) -> Vec<&'static str> {
        self.session
            .check()
            .into_iter()
            .map(|problem| problem.code)
            .collect()
    }
}
