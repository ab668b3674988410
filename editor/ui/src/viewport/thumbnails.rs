//! Has the backend draw the models and scenes that panels want pictures of.

use std::sync::Arc;

use dunlin_data::{AssetKind, AssetPath, Entity, EntityId, Value};

use super::{Backend, Thumbnail};
use crate::Context;

/// A scene with more entities than this, or a larger file, would hold up a frame for a mere icon.
const MOST_ENTITIES: usize = 2000;
const MOST_BYTES: u64 = 512 * 1024;

pub(super) fn serve(cx: &mut Context, backend: &mut dyn Backend) {
    match backend.thumbnail() {
        Thumbnail::Busy => {}
        Thumbnail::Done(asset, picture) => cx.thumbnails.supply(&asset, picture),
        Thumbnail::Idle if cx.session.in_gesture() => {}
        Thumbnail::Idle => match cx.thumbnails.take_wanted() {
            Some(model) if model.kind() == AssetKind::Model => start_model(cx, backend, &model),
            Some(scene) => start_scene(cx, backend, &scene),
            None => {}
        },
    }
}

/// A model is drawn as a scene of one entity, so that it is loaded just as a placed one is.
fn start_model(cx: &Context, backend: &mut dyn Backend, model: &AssetPath) {
    let mut entity = Entity::default();
    let component = Value::structure([("path", Value::from(model.as_str()))]);
    entity
        .layer
        .components
        .insert("dunlin.Model".into(), component);
    let mut library = cx.session.library().clone();
    library.set_scene(model, Some(Arc::default()));
    library.put(model, &EntityId::random(), Some(Arc::new(entity)));
    if let Some(view) = library.view(model) {
        backend.start_thumbnail(view);
    }
}

fn start_scene(cx: &mut Context, backend: &mut dyn Backend, scene: &AssetPath) {
    let was_open = cx.session.document(scene).is_some();
    let file = scene.to_path(&cx.session.project().assets());
    let affordable = was_open || file.metadata().is_ok_and(|file| file.len() <= MOST_BYTES);
    let view = if affordable {
        cx.session.scene(scene).ok()
    } else {
        None
    };
    match view.filter(|view| view.walk(None).nth(MOST_ENTITIES).is_none()) {
        Some(view) => backend.start_thumbnail(view),
        None => cx.thumbnails.supply(scene, None),
    }
    if affordable && !was_open {
        cx.session.close_document(scene);
    }
}
