//! New entities: from the Create menu, and from assets that are dropped into a scene.

mod catalog;
mod game;
mod level;
mod names;
mod part;

use dunlin_core::{
    Result, Session,
    commands::{EntityCreate, PrefabInstantiate, RoomCreate},
    spatial,
};
use dunlin_data::{AssetKind, AssetPath, EntityId, resolve::View};
use egui::{Key, Ui};
use glam::{Quat, Vec3};
use serde_json::{Value as Json, json};

use self::catalog::{Entry, GROUPS};
pub(crate) use self::level::platform_tint;
pub(crate) use self::names::{free as free_name, tell_apart};
pub(crate) use self::part::{place_part, starting_values};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    dialogs,
    widgets::{Choice, MenuItem, menu_separator, submenu},
    words::slug,
};

pub(crate) fn register(cx: &mut Context) {
    for entry in catalog::entries() {
        let (id, name, icon, group) = (entry.id, entry.name, entry.icon, entry.group);
        let action = Action::new(format!("create.{id}"), name, move |cx| {
            choose(cx, &entry, None)
        });
        let action = match group {
            "" if id == "empty" => action
                .menu("Create", "general")
                .shortcut(Shortcut::ctrl(Key::N).shift()),
            "" => action.menu("Create", "general"),
            _ => action.menu(format!("Create/{group}"), "groups"),
        };
        cx.actions.add(action.icon(icon).needs(needs::scene));
    }
}

pub(crate) fn group_icon(title: &str) -> Option<&'static str> {
    GROUPS
        .iter()
        .find(|group| group.0 == title)
        .map(|group| group.1)
}

/// The Create menu, for entities that go under `parent`.
pub(crate) fn child_menu(ui: &mut Ui, cx: &mut Context, parent: &EntityId) {
    let entries = catalog::entries();
    let mut items = |ui: &mut Ui, group: &str| {
        for entry in entries.iter().filter(|entry| entry.group == group) {
            if ui.add(MenuItem::new(entry.name).icon(entry.icon)).clicked() {
                choose(cx, entry, Some(parent.clone()));
            }
        }
    };
    items(ui, "");
    menu_separator(ui);
    for (group, icon) in GROUPS {
        submenu(ui, MenuItem::new(group).icon(icon), |ui| items(ui, group));
    }
}

/// Creates an entry, after asking for its file if the project has any of the kind.
fn choose(cx: &mut Context, entry: &Entry, parent: Option<EntityId>) {
    let files = entry
        .asset
        .iter()
        .flat_map(|kind| cx.session.assets().of_kind(*kind))
        .filter(|file| Some(*file) != cx.documents.active());
    let mut choices: Vec<_> = files
        .map(|file| dialogs::asset_choice(Some(file.clone()), file))
        .collect();
    let mut entry = entry.clone();
    let is_3d = cx.documents.state().is_some_and(|state| state.spot.is_3d);
    if !entry.on_touch.is_empty() {
        entry = entry.with(if is_3d { "Collider3d" } else { "Collider2d" });
    }
    let selected = cx
        .documents
        .selection()
        .primary()
        .filter(|_| entry.group == game::UI);
    let parent = parent.or_else(|| game::container(cx.view()?, selected?));
    if choices.is_empty() {
        return drop(create(cx, &entry, entry.name, parent, None));
    }
    choices.push(Choice::new(None, "No file for now").icon(entry.icon));
    let name = entry.name.to_lowercase();
    let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    let title = format!("Create {article} {name}");
    dialogs::pick(cx, &title, choices, Option::as_ref, move |cx, file| {
        match (file, entry.file_field) {
            (Some(file), Some((component, field))) => {
                let filled = entry.clone().set(component, field, json!(file));
                create(cx, &filled, entry.name, parent, None)
            }
            (Some(file), None) => place_in_view(cx, &file, parent),
            (None, _) => create(cx, &entry, entry.name, parent, None),
        };
    });
}

/// Whether [`place_asset`] can make an entity of this file.
pub fn can_place(asset: &AssetPath) -> bool {
    use AssetKind::{Font, Image, Model, Scene, Sound};
    matches!(asset.kind(), Scene | Image | Model | Sound | Font)
}

/// Adds an entity that shows `asset` to the active scene, at `position` in the world, and selects it.
pub fn place_asset(cx: &mut Context, asset: &AssetPath, position: Vec3) -> Option<EntityId> {
    place(cx, asset, None, Some(position))
}

/// The same where the viewport looks, or else at the origin of `parent`.
pub(crate) fn place_in_view(
    cx: &mut Context,
    asset: &AssetPath,
    parent: Option<EntityId>,
) -> Option<EntityId> {
    place(cx, asset, parent, None)
}

fn place(
    cx: &mut Context,
    asset: &AssetPath,
    parent: Option<EntityId>,
    position: Option<Vec3>,
) -> Option<EntityId> {
    let (entry, path) = (Entry::new("", "", ""), json!(asset));
    let entry = match asset.kind() {
        AssetKind::Scene => return instantiate(cx, asset, parent, position),
        // A 3D camera draws no sprites.
        AssetKind::Image if cx.documents.state()?.spot.is_3d => entry
            .set("Shape3d", "shape", json!({"Plane": {"size": [1.0, 1.0]}}))
            .set("PbrMaterial", "base_color_texture", path),
        AssetKind::Image => entry.set("Sprite", "image", path),
        AssetKind::Model => entry.set("Model", "path", path),
        AssetKind::Sound => entry.set("SoundSource", "path", path),
        AssetKind::Font => {
            entry
                .set("Text2d", "0", json!("Text"))
                .set("TextFont", "font", json!({"Handle": path}))
        }
        _ => return None,
    };
    create(cx, &entry, asset.stem(), parent, position)
}

/// Adds a sprite that shows the part `rect` of an image, given as left, top, right and bottom.
pub(crate) fn place_cell(cx: &mut Context, image: &AssetPath, rect: Json) -> Option<EntityId> {
    let entry = Entry::new("", "", "").set("Sprite", "image", json!(image));
    create(
        cx,
        &entry.set("Sprite", "rect", rect),
        image.stem(),
        None,
        None,
    )
}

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

fn instantiate(
    cx: &mut Context,
    prefab: &AssetPath,
    parent: Option<EntityId>,
    position: Option<Vec3>,
) -> Option<EntityId> {
    let (document, parent, position) = site(cx, parent, position)?;
    // In a world, a scene is a room unless it is a prefab.
    if document.is_world()
        && cx
            .session
            .scene(prefab)
            .is_ok_and(|view| usual_parent(view).is_none())
    {
        let on_ground = cx.documents.state()?.spot.is_3d;
        let made = cx.session.run(RoomCreate {
            document,
            scene: prefab.clone(),
            position: Some([position.x, if on_ground { position.z } else { position.y }]),
            size: None,
            on_ground: on_ground.then_some(true),
            always_loaded: None,
        });
        return selected(cx, made.map(|made| made.id));
    }
    let transform = json!({"translation": position.to_array()});
    let made = cx
        .session
        .transaction(&format!("Place {}", prefab.stem()), |session| {
            let made = session.run(PrefabInstantiate {
                document: document.clone(),
                prefab: prefab.clone(),
                id: None,
                parent,
                components: Some([("Transform".to_owned(), transform)].into_iter().collect()),
            })?;
            tell_apart(session, &document, std::slice::from_ref(&made.id))?;
            Ok(made.id)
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
        components: (entry.group != game::UI)
            .then(|| [("Transform".to_owned(), transform)].into_iter().collect()),
    })?;
    for (component, start) in &entry.parts {
        let mut target =
            json!({"document": document, "entities": [made.id], "component": component});
        session.execute("component.add", target.clone())?;
        if let Some((field, value)) = start {
            (target["field"], target["value"]) = (json!(field), value.clone());
            session.execute("field.set", target)?;
        }
    }
    for component in &entry.on_touch {
        let end = |component: &str, field: &str| json!({"entity": made.id, "component": component, "field": field});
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
