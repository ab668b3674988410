//! The least editor that can run extensions.

use dunlin_host::{Driver, Editor, Error, Extensions, Folders, Result};
use serde_json::{Value, json};

use crate::site::{Site, folders};

impl Site {
    pub fn start(&self) -> Stage {
        Stage::start(folders(self.0.path()), true)
    }
}

/// An editor whose own commands give back their arguments.
pub struct Stage(pub Extensions);

impl Editor for Stage {
    fn extensions(&mut self) -> &mut Extensions {
        &mut self.0
    }

    fn is_built_in(&self, command: &str) -> bool {
        ["edit", "entity.create"].contains(&command)
    }

    fn run_for_extension(&mut self, command: &str, args: Value, may_edit: bool) -> Result<Value> {
        match (self.is_built_in(command), may_edit) {
            (true, true) => Ok(args),
            (true, false) => Err(Error::new("read_only", "a view cannot edit")),
            (false, _) => Driver(self).command(command, &args),
        }
    }
}

impl Stage {
    pub fn start(folders: Folders, trust: bool) -> Self {
        let mut stage = Self(Extensions::new(folders, trust));
        Driver(&mut stage).refresh();
        stage
    }

    pub fn call(&mut self, command: &str, args: Value) -> Result<Value> {
        let result = Driver(self).command(command, &args);
        Driver(self).settle();
        result
    }

    pub fn run(&mut self, command: &str) -> Result<Value> {
        self.call(command, json!({}))
    }

    /// Has the probe `id` send the editor a message.
    pub fn say(&mut self, id: &str, message: &str) -> Result<Value> {
        self.call(&format!("{id}.say"), json!({"say": message}))
    }

    pub fn states(&self) -> String {
        let states = self
            .0
            .list()
            .map(|entry| format!("{} {}", entry.id(), entry.state().name()));
        states.collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn assert_error(&self, id: &str, words: &str) {
        let entry = self.0.list().find(|entry| entry.id() == id).unwrap();
        let error = entry.error().unwrap_or_default();
        assert!(error.contains(words), "{id}: {error:?} lacks {words:?}");
    }
}
