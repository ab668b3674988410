//! Entities that show a file: a sprite, a model, a sound, an instance or a room.

use dunlin_core::{
    commands::{ComponentRemove, EntityCreate, PrefabInstantiate, RoomCreate},
    spatial::MissingFigure,
};
use dunlin_data::{AssetKind, AssetPath, EntityId};
use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{catalog::Entry, create, names, selected, site, tell_apart, usual_parent};
use crate::Context;

/// Whether [`place_asset`] can make an entity of this file.
pub(crate) fn can_place(asset: &AssetPath) -> bool {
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
    let figure = (cx.view().zip(parent.as_ref()))
        .and_then(|(view, parent)| MissingFigure::of(&view.node(parent)?, asset));
    match figure.zip(parent.clone()) {
        Some((figure, character)) => place_figure(cx, asset, character, &figure),
        None => place(cx, asset, parent, None),
    }
}

/// Shows a character by a file, in place of the capsule that has stood in.
fn place_figure(
    cx: &mut Context,
    asset: &AssetPath,
    character: EntityId,
    figure: &MissingFigure,
) -> Option<EntityId> {
    let (
        view,
        &MissingFigure {
            component,
            field,
            stand_in,
        },
    ) = (cx.view()?, figure);
    let (document, name) = (
        view.path().clone(),
        names::free(view, Some(&character), asset.stem()),
    );
    let made = cx
        .session
        .transaction(&format!("Create {name}"), |session| {
            let made = session.run(EntityCreate {
                document: document.clone(),
                name: name.clone(),
                id: None,
                parent: Some(character.clone()),
                components: Some(
                    [(component.to_owned(), json!({field: asset}))]
                        .into_iter()
                        .collect(),
                ),
            })?;
            if let Some(shape) = stand_in {
                session.run(ComponentRemove {
                    document: document.clone(),
                    entities: vec![character.clone()],
                    component: shape.into(),
                })?;
            }
            Ok(made.id)
        });
    selected(cx, made)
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
        AssetKind::Image if cx.is_3d() => entry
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
        let on_ground = cx.is_3d();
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
                components: Some(
                    [(dunlin_core::spatial::TRANSFORM.to_owned(), transform)]
                        .into_iter()
                        .collect(),
                ),
            })?;
            tell_apart(session, &document, std::slice::from_ref(&made.id))?;
            Ok(made.id)
        });
    selected(cx, made)
}
