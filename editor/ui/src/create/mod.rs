//! New entities: from the Create menu, and from assets that are dropped into a scene.

mod assets;
mod camera;
mod catalog;
mod fit;
mod game;
mod level;
mod menu;
mod names;
mod part;

use dunlin_core::{Result, Session, commands::EntityCreate, spatial};
use dunlin_data::{AssetPath, EntityId, resolve::View};
use glam::{Quat, Vec3};
use serde_json::json;

use self::catalog::Entry;
use crate::{Context, kinds, words::slug};

pub use self::assets::place_asset;
pub(crate) use self::assets::{can_place, place_cell, place_in_view};
pub(crate) use self::level::platform_tint;
pub(crate) use self::menu::{child_menu, group_icon, register};
pub(crate) use self::names::{free as free_name, tell_apart};
pub(crate) use self::part::{place_part, starting_values};

/// What a new entity goes under when the user has named nothing: the root if the scene is a prefab,
/// since a second root would stop it from being one.
pub(crate) fn usual_parent(view: View<'_>) -> Option<EntityId> {
    let root = view.scene().root()?;
    let mut scenes = view.library().scenes();
    let is_used = scenes.any(|(_, scene)| scene.instances_of(view.path()).next().is_some());
    let is_named_for_it = slug(view.node(root)?.name()) == slug(view.path().stem());
    (is_used || is_named_for_it).then(|| root.clone())
}

/// The scene, the parent, and the position within that parent of a new entity.
fn site(
    cx: &Context,
    parent: Option<EntityId>,
    position: Option<Vec3>,
) -> Option<(AssetPath, Option<EntityId>, Vec3)> {
    let view = cx.view()?;
    let document = view.path().clone();
    if parent.is_some() && position.is_none() {
        return Some((document, parent, Vec3::ZERO));
    }
    let position = position.or_else(|| {
        let spot = cx.documents.state()?.spot;
        let steps = if spot.is_3d { 10.0 } else { 1.0 };
        // Adding zero turns -0 into 0.
        Some((spot.position * steps).round() / steps + Vec3::ZERO)
    })?;
    let parent = parent.or_else(|| usual_parent(view));
    let local_from_world = spatial::inverse(spatial::world_from_local(view, parent.as_ref()));
    let local = local_from_world.map(|space| space.transform_point3(position.as_dvec3()));
    Some((document, parent, local.unwrap_or_default().as_vec3()))
}

fn create(
    cx: &mut Context,
    entry: &Entry,
    name: &str,
    parent: Option<EntityId>,
    position: Option<Vec3>,
) -> Option<EntityId> {
    if let Some(camera) = camera::to_reuse(cx, entry).filter(|_| parent.is_none()) {
        let made = camera::make_follow(cx, camera);
        return selected(cx, made);
    }
    let offset = if parent.is_some() {
        Vec3::ZERO
    } else {
        entry.offset
    };
    let position = position.or((entry.at_origin && parent.is_none()).then_some(Vec3::ZERO));
    let (document, parent, position) = site(cx, parent, position)?;
    let name = names::free(cx.view()?, parent.as_ref(), name);
    let made = cx
        .session
        .transaction(&format!("Create {name}"), |session| {
            build(
                session,
                &document,
                entry,
                name.clone(),
                parent,
                position + offset,
            )
        });
    selected(cx, made)
}

fn selected(cx: &mut Context, made: Result<EntityId>) -> Option<EntityId> {
    let id = cx.report(made)?;
    cx.documents.select().set([id.clone()]);
    Some(id)
}

/// Gives a new scene the entries with these ids.
pub(crate) fn furnish(session: &mut Session, document: &AssetPath, ids: &[&str]) -> Result {
    for entry in catalog::entries()
        .iter()
        .filter(|entry| ids.contains(&entry.id))
    {
        build(
            session,
            document,
            entry,
            entry.name.to_owned(),
            None,
            entry.offset,
        )?;
    }
    Ok(())
}

fn build(
    session: &mut Session,
    document: &AssetPath,
    entry: &Entry,
    name: String,
    parent: Option<EntityId>,
    position: Vec3,
) -> Result<EntityId> {
    let mut transform = json!({});
    if position != Vec3::ZERO {
        transform["translation"] = json!(position.to_array());
    }
    if entry.rotation != Quat::IDENTITY {
        transform["rotation"] = json!(entry.rotation.to_array());
    }
    let made = session.run(EntityCreate {
        document: document.clone(),
        name,
        id: None,
        parent,
        components: (entry.group != game::UI).then(|| {
            [(spatial::TRANSFORM.to_owned(), transform)]
                .into_iter()
                .collect()
        }),
    })?;
    let schema = session.schema().clone();
    let key =
        |name: &str| kinds::builtin(&schema, name).map_or(name.into(), |it| it.identity().clone());
    for (component, start) in &entry.parts {
        let mut target =
            json!({"document": document, "entities": [made.id], "component": key(component)});
        session.execute("component.add", target.clone())?;
        if let Some((field, value)) = start {
            (target["field"], target["value"]) = (json!(field), value.clone());
            session.execute("field.set", target)?;
        }
    }
    for component in &entry.on_touch {
        let end = |component: &str, field: &str| json!({"entity": made.id, "component": key(component), "field": field});
        let (from, to) = (end("TriggerVolume", "occupied"), end(component, "trigger"));
        session.execute(
            "connection.add",
            json!({"document": document, "from": from, "to": to}),
        )?;
    }
    for child in &entry.children {
        build(
            session,
            document,
            child,
            child.name.to_owned(),
            Some(made.id.clone()),
            Vec3::ZERO,
        )?;
    }
    Ok(made.id)
}
