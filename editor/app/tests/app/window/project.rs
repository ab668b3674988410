//! A project for a window to open.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use dunlin_core::Session;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// The scene that a project starts in.
pub const MAIN: &str = "main.scene.ron";

/// A project in a temporary folder.
pub struct Project(TempDir);

impl Project {
    /// A project whose start scene has these entities, each as its name, which is also its id, and its components.
    pub fn with(entities: &[(&str, Json)]) -> Self {
        let project = Self(tempfile::tempdir().expect("a temporary folder"));
        let settings = format!("Project(name: \"Trial\", start_scene: Some(\"{MAIN}\"))");
        fs::write(project.path().join("dunlin.ron"), settings).expect("the settings are written");
        project.write(MAIN, "Scene(format: 1, entities: {})");
        let mut session = Session::open(project.path()).expect("the project opens");
        for (name, components) in entities {
            let arguments =
                json!({ "document": MAIN, "id": name, "name": name, "components": components });
            session
                .execute("entity.create", arguments)
                .expect("the entity is made");
        }
        session
            .execute("project.save", json!({}))
            .expect("the scene is saved");
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Where an asset lies. Its folder is made if need be.
    pub fn asset(&self, name: &str) -> PathBuf {
        let file = self.path().join("assets").join(name);
        fs::create_dir_all(file.parent().expect("a folder")).expect("the folder is made");
        file
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.asset(name), content).expect("the asset is written");
    }

    /// Writes an image of one colour.
    pub fn paint(&self, name: &str, side: u32, color: [u8; 3]) {
        let image = image::RgbImage::from_pixel(side, side, color.into());
        image.save(self.asset(name)).expect("the image is written");
    }

    /// Copies a folder's content to a folder of the assets.
    pub fn copy(&self, from: &Path, to: &str) {
        for entry in fs::read_dir(from).expect("the folder is listed").flatten() {
            let name = format!("{to}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.copy(&entry.path(), &name);
            } else {
                self.write(&name, fs::read(entry.path()).expect("the file is read"));
            }
        }
    }

    /// The entities in the start scene's file, as a dump lists them.
    pub fn saved(&self) -> Vec<Json> {
        let mut session = Session::open(self.path()).expect("the project opens");
        let dump = session
            .execute("document.dump", json!({ "document": MAIN }))
            .expect("the scene is read");
        dump["entities"].as_array().cloned().unwrap_or_default()
    }

    /// A vector or a quaternion of the `Transform` that the file gives an entity.
    pub fn saved_transform(&self, id: &str, field: &str) -> Vec<f32> {
        let entity = self
            .saved()
            .into_iter()
            .find(|entity| entity["id"] == id)
            .expect("the entity is saved");
        serde_json::from_value(entity["components"]["Transform"][field].clone())
            .expect("the field is saved")
    }
}

/// A colour, as a command takes it.
pub fn color([red, green, blue]: [u8; 3]) -> Json {
    let part = |part: u8| f32::from(part) / 255.0;
    json!({ "Srgba": { "red": part(red), "green": part(green), "blue": part(blue), "alpha": 1.0 } })
}

/// The components of a plain rectangle.
pub fn rectangle(at: [f32; 3], size: [f32; 2], fill: [u8; 3]) -> Json {
    json!({ "Sprite": { "color": color(fill), "custom_size": size }, "Transform": { "translation": at } })
}

/// A folder of the public test data. Without that, it says that the test is skipped.
pub fn test_data(folder: &str) -> Option<PathBuf> {
    let data = env::var_os("DUNLIN_TEST_DATA").map(|data| Path::new(&data).join(folder));
    if data.is_none() {
        eprintln!("skipped: DUNLIN_TEST_DATA is not set");
    }
    data
}
