//! The readers of scenes, properties and settings, and what works on their results.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_core::Project;
use dunlin_data::{
    AssetPath, Diagnostic, ProjectFile, PropertyFile, RecordFile, Scene, SceneFile,
    merge::{self, Sides},
    pack::{self, CookedScene},
    resolve::Library,
    schema::{Schema, SchemaFile},
    text,
};

use crate::{
    Target,
    sandbox::{FILES, MAIN, SCHEMA},
};

pub(crate) const TARGET: Target = Target {
    name: "text",
    run,
    seeds,
};

thread_local! {
    pub(crate) static TYPES: Arc<Schema> = {
        let game = SchemaFile::read(SCHEMA.as_bytes()).unwrap();
        Arc::new(Project::schema_with(&game).unwrap())
    };
}

fn seeds() -> Vec<Vec<u8>> {
    let settings =
        r#"Project(format: 1, name: "N", start_scene: Some("a.scene.ron"), window: (width: 640))"#;
    let wide = "\u{feff}Scene(\r\n\tentities: {\"a\": (name: \"é\")}\r\n)".encode_utf16();
    let texts = FILES.iter().map(|(_, text)| *text).chain([settings]);
    let wide = wide.flat_map(u16::to_le_bytes).collect();
    texts.map(Vec::from).chain([wide]).collect()
}

fn placed(error: &Diagnostic) {
    assert!(error.position.is_some(), "no line in: {error}");
}

fn run(bytes: &[u8]) {
    match RecordFile::read(bytes.to_vec()) {
        Ok((value, file)) => {
            assert_eq!(file.write(&value), bytes);
            let spelt = text::pretty(&value);
            assert_eq!(text::pretty(&text::parse(&spelt).unwrap()), spelt);
            drop(ProjectFile::read(bytes));
        }
        Err(error) => placed(&error),
    }
    match PropertyFile::read(bytes.to_vec()) {
        Ok((property, file)) => assert_eq!(file.write(&property), bytes),
        Err(error) => placed(&error),
    }
    match SceneFile::read(bytes.to_vec()) {
        Ok((scene, file)) => {
            assert_eq!(file.write(&scene, &ids(&[&scene])), bytes);
            edit_and_merge(bytes, &scene, &file);
            resolve(scene);
        }
        Err(error) => placed(&error),
    }
}

fn ids(scenes: &[&Scene]) -> BTreeSet<dunlin_data::EntityId> {
    let entities = scenes.iter().flat_map(|scene| scene.entities());
    entities.map(|(id, _)| id.clone()).collect()
}

/// Whatever the text is, another scene can be written over it, and it merges with a change to that.
fn edit_and_merge(bytes: &[u8], scene: &Scene, file: &SceneFile) {
    let base = FILES[0].1.as_bytes();
    let other = SceneFile::read(base.to_vec()).unwrap().0;
    let written = file.write(&other, &ids(&[scene, &other]));
    let again = SceneFile::read(written).unwrap().0;
    assert_eq!(ids(&[&again]), ids(&[&other]));

    let theirs = FILES[0].1.replace("0x1f", "2");
    let sides = Sides {
        base,
        ours: bytes,
        theirs: theirs.as_bytes(),
    };
    if let Ok(merged) = TYPES.with(|schema| merge::files(sides, schema)) {
        SceneFile::read(merged.document).unwrap();
    }
}

/// A library with this as its main scene.
pub(crate) fn library(scene: Scene) -> Library {
    let mut library = Library::new(TYPES.with(Arc::clone));
    let prefab = SceneFile::read(FILES[1].1.into()).unwrap().0;
    for (name, scene) in [(FILES[1].0, prefab), (MAIN, scene)] {
        library.set_scene(&name.parse().unwrap(), Some(Arc::new(scene)));
    }
    library
}

/// A scene that can be read gives a result and diagnostics, whatever is wrong in it.
fn resolve(scene: Scene) {
    let (library, main) = (library(scene), MAIN.parse::<AssetPath>().unwrap());
    let view = library.view(&main).unwrap();
    view.dump();
    CookedScene::read(pack::cook(view)).unwrap();
    library.check(&main);
    library.references(&main);
}
