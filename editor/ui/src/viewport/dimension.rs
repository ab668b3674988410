//! Telling 2D entities and scenes from 3D ones.

use dunlin_core::spatial;
use dunlin_data::{
    Value,
    resolve::{Node, View},
};
use egui::Rect;
use glam::Vec3;

use super::{Bounds, view::Camera};
use crate::{Context, kinds};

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

/// The value of the entity's built-in component with this name.
pub(super) fn component(node: &Node<'_>, name: &str) -> Option<Value> {
    let component = kinds::builtin(node.view().library().schema(), name)?;
    Some(node.component(component)?.value())
}

/// Whether an entity shows only in 2D or only in 3D, if it is either.
pub(super) fn is_flat(node: &Node<'_>) -> Option<bool> {
    let components = node.components();
    let has = |names: &[&str]| {
        components
            .iter()
            .filter_map(|slot| kinds::builtin_name(slot.component()))
            .any(|name| names.contains(&name))
    };
    (has(&FLAT) != has(&SPATIAL)).then(|| has(&FLAT))
}

fn sample(view: View<'_>) -> Vec<Node<'_>> {
    let ids = dunlin_core::tiles::listed(view).take(SAMPLE);
    ids.filter_map(|id| view.node(&id)).collect()
}

/// Whether the 2D view suits a scene that is opened for the first time.
pub(super) fn is_mostly_flat(view: View<'_>) -> bool {
    let kinds: Vec<bool> = sample(view).iter().filter_map(is_flat).collect();
    kinds.iter().filter(|flat| **flat).count() * 2 >= kinds.len()
}

/// Aims the first view of a level: in 2D at what the game's camera sees, in 3D at what stands there.
/// A scene with no camera is likely a prefab, and stays in sight of its origin.
pub(super) fn fit(cx: &Context, camera: &mut Camera, rect: Rect) -> Option<()> {
    let view = cx.view()?;
    let sample = sample(view);
    let having = |names: &'static [&str]| {
        let nodes = sample.iter();
        nodes
            .filter(move |node| names.iter().any(|name| component(node, name).is_some()))
            .map(|node| spatial::world_from_local(view, Some(node.id())))
            .map(|place| place.translation.as_vec3())
    };
    if camera.flat {
        let window = &cx.session.project().settings().window;
        let size = Vec3::new(window.width as f32, window.height as f32, 0.0);
        // Framing leaves a wide margin, of which this takes back the most.
        camera.frame(
            rect,
            Bounds::around(having(&["Camera2d"]).next()?, size * 0.42),
        );
        if camera.magnification() > 1.0 {
            camera.actual_size();
        }
        return Some(());
    }
    having(&["Camera3d"]).next()?;
    let things = having(&["Model", "Shape3d"]).map(|at| Bounds::around(at, Vec3::ZERO));
    let (bounds, lens) = (things.reduce(Bounds::union)?, camera.lens(rect));
    let is_seen = |corner| lens.project(corner).is_some_and(|at| rect.contains(at));
    if !bounds.corners().into_iter().all(is_seen) {
        let half = (bounds.size() / 2.0).max(Vec3::splat(2.0));
        camera.frame(rect, Bounds::around(bounds.center(), half));
    }
    Some(())
}
