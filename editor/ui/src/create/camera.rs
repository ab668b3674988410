//! A follow camera in a scene that has a camera already, where a second would draw over the first.

use dunlin_core::{Result, main_camera, shapes::value};
use dunlin_data::EntityId;
use serde_json::json;

use super::catalog::Entry;
use crate::Context;

const FOLLOW: &str = "dunlin.FollowCamera";

/// The camera that is to follow in place of a new one, if `entry` is a follow camera.
pub(super) fn to_reuse(cx: &Context, entry: &Entry) -> Option<EntityId> {
    let has = |name: &str| entry.parts.iter().any(|(part, _)| part.ends_with(name));
    has("FollowCamera").then(|| main_camera(cx.view()?, has("Camera3d")))?
}

pub(super) fn make_follow(cx: &mut Context, camera: EntityId) -> Result<EntityId> {
    let node = cx.view().and_then(|view| view.node(&camera));
    if let Some(node) = node.filter(|node| value(node, FOLLOW).is_none()) {
        let target =
            json!({"document": node.view().path(), "entities": [camera], "component": FOLLOW});
        cx.session.execute("component.add", target)?;
    }
    Ok(camera)
}
