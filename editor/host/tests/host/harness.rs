//! A project with probe extensions in it, and the least editor that can run them.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use dunlin_host::{Driver, Editor, Error, Extensions, Folders, Result, fingerprint};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A manifest for `id`. Each of `fields` is added, or replaces the field of its name.
pub fn manifest(id: &str, fields: &[&str]) -> String {
    let usual = [
        format!("id: {id:?}"),
        "kind: Editor".to_owned(),
        "version: \"1.0.0\"".to_owned(),
        "api: 1".to_owned(),
        format!("library: {id:?}"),
        format!("fingerprint: {:?}", fingerprint()),
    ];
    let key = |field: &str| field.split(':').next().unwrap().to_owned();
    let kept = usual.iter().map(String::as_str);
    let kept = kept.filter(|usual| fields.iter().all(|field| key(field) != key(usual)));
    let all: Vec<_> = kept.chain(fields.iter().copied()).collect();
    format!("Plugin(\n    {},\n)\n", all.join(",\n    "))
}

pub fn needs(id: &str) -> String {
    format!("dependencies: [(id: {id:?})]")
}

pub fn folders(root: &Path) -> Folders {
    Folders {
        project: root.join("project"),
        further: vec!["tools".into()],
        home: root.join("home"),
        installed: Some(root.join("installed")),
        bundled: &[],
    }
}

pub fn cc(output: &Path, source: &Path, flags: &[&str]) {
    let include = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sdk/include");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-pthread", "-I"]).arg(include);
    cc.arg("-o").arg(output).arg(source).args(flags);
    assert!(cc.status().unwrap().success());
}

pub struct Site(pub TempDir);

impl Site {
    pub fn new() -> Self {
        let site = Self(TempDir::new().unwrap());
        fs::create_dir_all(site.path("project/plugins")).unwrap();
        site
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn library(&self, folder: &str, id: &str) -> PathBuf {
        self.path(folder)
            .join(format!("{DLL_PREFIX}{id}{DLL_SUFFIX}"))
    }

    pub fn add(&self, id: &str, fields: &[&str], flags: &[&str]) {
        self.add_in("project/plugins", id, fields, flags);
    }

    /// Writes a manifest and compiles the probe beside it, with these further compiler flags.
    pub fn add_in(&self, folder: &str, id: &str, fields: &[&str], flags: &[&str]) {
        fs::create_dir_all(self.path(folder)).unwrap();
        let file = self.path(&format!("{folder}/{id}.plugin.ron"));
        fs::write(file, manifest(id, fields)).unwrap();
        let probe = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/host/fixtures/probe.c");
        let (name, log) = (
            format!("-DID={id:?}"),
            format!("-DLOG={:?}", self.path("log")),
        );
        cc(
            &self.library(folder, id),
            &probe,
            &[&[name.as_str(), &log], flags].concat(),
        );
    }

    pub fn start(&self) -> Stage {
        Stage::start(folders(self.0.path()), true)
    }

    /// What the probes have logged since this was last asked.
    pub fn log(&self) -> String {
        let text = fs::read_to_string(self.path("log")).unwrap_or_default();
        fs::write(self.path("log"), "").unwrap();
        text.lines().collect::<Vec<_>>().join(", ")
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
