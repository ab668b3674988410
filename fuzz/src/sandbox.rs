//! A small project in a temporary folder.

use std::{fs, path::PathBuf};

use dunlin_core::Session;
use dunlin_data::{AssetKind, AssetPath};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

pub(crate) const MAIN: &str = "main.scene.ron";
pub(crate) const SCHEMA: &str = include_str!("../../editor/core/tests/core/game.schema.ron");

pub(crate) const FILES: [(&str, &str); 4] = [
    (MAIN, include_str!("../seeds/main.scene.ron")),
    ("p.scene.ron", include_str!("../seeds/p.scene.ron")),
    ("q.prop.ron", include_str!("../seeds/q.prop.ron")),
    ("loot.prop.ron", include_str!("../seeds/loot.prop.ron")),
];

/// Holds the project and nothing else, so that whatever escapes the project is seen.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir_all(sandbox.file("assets")).unwrap();
        fs::write(sandbox.file("dunlin.ron"), "Project()").unwrap();
        fs::write(sandbox.file("dunlin.schema.ron"), SCHEMA).unwrap();
        for (name, text) in FILES {
            fs::write(sandbox.file("assets").join(name), text).unwrap();
        }
        sandbox
    }

    /// A path in the project.
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("project").join(name)
    }

    pub(crate) fn open(&self) -> Session {
        Session::open(&self.file("")).unwrap()
    }

    pub(crate) fn assert_contained(&self) {
        assert_eq!(fs::read_dir(&self.0).unwrap().count(), 1);
    }
}

/// Recovers all that a crash has left, and says whether that succeeded.
pub(crate) fn recover(session: &mut Session) -> bool {
    let documents = session.recoverable();
    let recover = |document| session.execute("document.recover", json!({"document": document}));
    documents.into_iter().map(recover).all(|it| it.is_ok())
}

/// The scenes that are open, and the properties.
pub(crate) fn documents(session: &Session) -> Vec<AssetPath> {
    session.documents().map(|(path, _)| path.clone()).collect()
}

/// What each of these documents holds.
pub(crate) fn contents(session: &mut Session, documents: &[AssetPath]) -> Vec<Json> {
    let content = |path: &AssetPath| match path.kind() {
        AssetKind::Property => {
            let name = session.library().property(path).map(|it| it.name.clone());
            json!(
                session
                    .execute("property.get", json!({"property": name}))
                    .ok()
            )
        }
        _ => session.scene(path).map_or(Json::Null, |view| view.dump()),
    };
    documents.iter().map(content).collect()
}
