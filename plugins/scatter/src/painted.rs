//! Where the instances of the brush's prefab are, so that it can keep its distance from them and erase them.

use dunlin_sdk::prelude::*;
use serde::Deserialize;

/// By its key, since a game's own component may have its name.
pub const TRANSFORM: &str = "bevy.Transform";
/// What a dump calls it if one has.
const TRANSFORM_PATH: &str = "bevy_transform::components::transform::Transform";

/// The top-level instances of one prefab in one scene.
#[derive(Default)]
pub struct Painted {
    /// The scene and the prefab.
    of: Option<(String, String)>,
    all: Vec<(Point, String)>,
}

impl Painted {
    /// Finds the instances of `prefab` in `document`, unless those are the ones that it has.
    pub fn survey(&mut self, editor: &Editor, document: &str, prefab: &str) -> Result<()> {
        let of = Some((document.to_owned(), prefab.to_owned()));
        if self.of == of {
            return Ok(());
        }
        let found = editor.run("asset.usages", json!({"asset": prefab}))?;
        let usages = found["usages"].as_array().into_iter().flatten();
        let instances = usages.filter(|it| it["file"] == document && it["component"].is_null());
        let place = |id: &str| Some((transform(editor, document, id)?.translation, id.to_owned()));
        let all = instances
            .filter_map(|it| place(it["entity"].as_str()?))
            .collect();
        *self = Self { of, all };
        Ok(())
    }

    pub fn add(&mut self, point: Point, id: String) {
        self.all.push((point, id));
    }

    /// Those that were put within `reach` of `center`, whatever has become of them.
    pub fn put_near(&self, center: Point, reach: f32) -> Vec<String> {
        let all = self.all.iter();
        all.filter(|(point, _)| distance(*point, center) < reach)
            .map(|(_, id)| id.clone())
            .collect()
    }

    /// Those within `reach` of `center`. The scene has the last word, since any may be undone or moved.
    pub fn near(&self, editor: &Editor, document: &str, center: Point, reach: f32) -> Vec<String> {
        let within = |point| distance(point, center) < reach;
        let still = |id| transform(editor, document, id).is_some_and(|now| within(now.translation));
        let all = self.all.iter();
        let near = all.filter(|(point, id)| within(*point) && still(id));
        near.map(|(_, id)| id.clone()).collect()
    }
}

#[derive(Deserialize)]
pub struct Transform {
    pub translation: Point,
    pub rotation: [f32; 4],
    pub scale: Point,
    #[serde(skip)]
    pub is_missing: bool,
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            translation: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            scale: [1.0; 3],
            is_missing: true,
        }
    }
}

/// An entity's transform, if it exists, has one, and has no parent.
pub fn transform(editor: &Editor, document: &str, id: &str) -> Option<Transform> {
    let entity = editor.run("entity.get", json!({"document": document, "entity": id}));
    let entity = entity.ok().filter(|entity| entity["parent"].is_null())?;
    let components = &entity["components"];
    Transform::deserialize(
        components
            .get(TRANSFORM_PATH)
            .unwrap_or(&components["Transform"]),
    )
    .ok()
}

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}
