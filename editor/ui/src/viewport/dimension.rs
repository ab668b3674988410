//! Telling 2D entities and scenes from 3D ones.

use dunlin_core::spatial;
use dunlin_data::{
    Value,
    resolve::{Node, View},
};
use egui::Rect;
use glam::Vec3;

use super::{Bounds, view::Camera};

const FLAT: [&str; 7] = [
    "Camera2d",
    "Collider2d",
    "Shape2d",
    "Sprite",
    "Text2d",
    "TileLayer",
    "WorldShape",
];
const SPATIAL: [&str; 7] = [
    "Camera3d",
    "Collider3d",
    "DirectionalLight",
    "Model",
    "PointLight",
    "Shape3d",
    "SpotLight",
];
/// How many entities are enough to tell what kind of scene it is.
const SAMPLE: usize = 200;

/// The value of the entity's component with this name.
pub(super) fn component(node: &Node<'_>, name: &str) -> Option<Value> {
    let component = node.view().library().schema().component(name)?;
    Some(node.component(component)?.value())
}

/// Whether an entity shows only in 2D or only in 3D, if it is either.
pub(super) fn is_flat(node: &Node<'_>) -> Option<bool> {
    let components = node.components();
    let has = |names: &[&str]| {
        components
            .iter()
            .any(|slot| names.contains(&slot.component().name().as_str()))
    };
    (has(&FLAT) != has(&SPATIAL)).then(|| has(&FLAT))
}

/// The view that suits a scene that is opened for the first time.
pub(super) fn first_camera(view: View<'_>, rect: Rect) -> Camera {
    let sample: Vec<_> = dunlin_core::tiles::listed(view)
        .take(SAMPLE)
        .filter_map(|id| view.node(&id))
        .collect();
    let count = |flat: bool| {
        sample
            .iter()
            .filter(|node| is_flat(node) == Some(flat))
            .count()
    };
    let mut camera = Camera::new(count(true) >= count(false));
    let game = sample
        .iter()
        .find(|node| component(node, "Camera2d").is_some());
    if let Some(game) = game.filter(|_| camera.flat) {
        let position = spatial::world_from_local(view, Some(game.id())).translation;
        camera.frame(rect, Bounds::around(position.as_vec3(), Vec3::ZERO));
    }
    camera
}
