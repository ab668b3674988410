//! Where the brush has put instances, so that it can keep its distance from them and erase them.

use std::collections::HashMap;

use dunlin_sdk::prelude::*;
use serde::Deserialize;

/// The instances that this run has painted, by document.
#[derive(Default)]
pub struct Painted(HashMap<String, Vec<(Point, String)>>);

impl Painted {
    pub fn add(&mut self, document: &str, point: Point, id: String) {
        self.0
            .entry(document.to_owned())
            .or_default()
            .push((point, id));
    }

    /// Those that were put within `reach` of `center`, whatever has become of them.
    pub fn put_near(&self, document: &str, center: Point, reach: f32) -> Vec<String> {
        let all = self.0.get(document).into_iter().flatten();
        all.filter(|(point, _)| distance(*point, center) < reach)
            .map(|(_, id)| id.clone())
            .collect()
    }

    /// Those within `reach` of `center`. The scene has the last word, since any may be undone or moved.
    pub fn near(&self, editor: &Editor, document: &str, center: Point, reach: f32) -> Vec<String> {
        let within = |point| distance(point, center) < reach;
        let still = |id| transform(editor, document, id).is_some_and(|now| within(now.translation));
        let all = self.0.get(document).into_iter().flatten();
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

/// An entity's transform, if it exists and has one.
pub fn transform(editor: &Editor, document: &str, id: &str) -> Option<Transform> {
    let entity = editor.run("entity.get", json!({"document": document, "entity": id}));
    Transform::deserialize(&entity.ok()?["components"]["Transform"]).ok()
}

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}
