//! Work is never lost: not to a crash, another program, a failed save or bad input.

mod assets;
mod crashes;
mod driver;
#[cfg(unix)]
mod links;
mod merges;
mod outside;
mod saving;

use std::{fs, path::PathBuf};

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN};

const TWO: &str = r#"
        "a": (name: "A", components: {"Enemy": (hp: 1, speed: 1.0)}),
        "b": (name: "B"),"#;

impl Fixture {
    fn status(&mut self, key: &str) -> Json {
        self.ok("document.status", json!({}))[key].take()
    }

    fn hp(&mut self) -> Json {
        self.get("a", "Enemy")["hp"].take()
    }

    fn name(&mut self, entity: &str) -> Json {
        self.ok("entity.get", json!({"entity": entity}))["name"].take()
    }

    /// Changes the main scene's file as another program would, and keeps its time stamp.
    fn change_outside(&self, old: &str, new: &str) {
        let (text, file) = (self.read(MAIN), self.file(MAIN));
        assert!(text.contains(old), "{text}");
        let modified = file.metadata().unwrap().modified().unwrap();
        self.write(MAIN, &text.replace(old, new));
        let file = fs::File::options().write(true).open(file).unwrap();
        file.set_modified(modified).unwrap();
    }

    fn journal(&self) -> Option<PathBuf> {
        let files = fs::read_dir(self.file("../.dunlin/journal")).ok()?;
        let mut files = files.map(|entry| entry.unwrap().path());
        files.find(|file| file.extension().unwrap() == "journal")
    }
}
