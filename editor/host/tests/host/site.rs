//! A project with probe extensions in it. The tests of the crates above the host use it too.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use dunlin_host::{Folders, fingerprint};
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

/// The compiler flag that has a probe register these parts as well.
pub fn registering(parts: &[(&str, serde_json::Value)]) -> String {
    let ask = |(what, json): &(&str, serde_json::Value)| {
        format!("ask(\"register\", {what:?}, {:?})", json.to_string())
    };
    format!(
        "-DON_INIT={}",
        parts.iter().map(ask).collect::<Vec<_>>().join(";")
    )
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
    /// The project starts with one empty scene.
    pub fn new() -> Self {
        let site = Self(TempDir::new().unwrap());
        fs::create_dir_all(site.path("project/plugins")).unwrap();
        fs::create_dir(site.path("project/assets")).unwrap();
        fs::write(
            site.path("project/dunlin.ron"),
            "Project(format: 1, start_scene: \"main.scene.ron\")",
        )
        .unwrap();
        fs::write(
            site.path("project/assets/main.scene.ron"),
            "Scene(format: 1, entities: {})",
        )
        .unwrap();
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
        let probe =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../host/tests/host/fixtures/probe.c");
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

    /// Has the probes answer a message, such as `panel.main`, with this JSON.
    pub fn script(&self, message: &str, answer: impl ToString) {
        fs::write(self.path(&format!("log.{message}")), answer.to_string()).unwrap();
    }

    /// The JSON of the last such message that was answered so.
    pub fn heard(&self, message: &str) -> serde_json::Value {
        let text = fs::read(self.path(&format!("log.{message}.heard"))).unwrap();
        serde_json::from_slice(&text).unwrap()
    }

    /// What the probes have logged since this was last asked.
    pub fn log(&self) -> String {
        let text = fs::read_to_string(self.path("log")).unwrap_or_default();
        fs::write(self.path("log"), "").unwrap();
        text.lines().collect::<Vec<_>>().join(", ")
    }
}
