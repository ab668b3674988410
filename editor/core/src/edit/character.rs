//! Fitting a character's collider to its figure: the sprite, model or shape that shows it.

use std::path::Path;

use dunlin_data::{
    AssetKind, AssetPath, CHARACTER_LAYER, EntityId, Value,
    resolve::{Node, Presence},
};
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value as Json, json};

use crate::{
    Result, Session,
    shapes::value,
    spatial::{Bounds, Pose},
};

/// The keys of what makes a character in one dimension.
struct Kind {
    controller: &'static str,
    collider: &'static str,
    /// What shows a file, and what stands in until there is one.
    figure: &'static str,
    shape: &'static str,
    /// The kind of that file, and its field.
    file: (AssetKind, &'static str),
    is_3d: bool,
}

const KINDS: [Kind; 2] = [
    Kind {
        controller: "dunlin.CharacterController2d",
        collider: "dunlin.Collider2d",
        figure: "bevy.Sprite",
        shape: "dunlin.Shape2d",
        file: (AssetKind::Image, "image"),
        is_3d: false,
    },
    Kind {
        controller: "dunlin.CharacterController3d",
        collider: "dunlin.Collider3d",
        figure: "dunlin.Model",
        shape: "dunlin.Shape3d",
        file: (AssetKind::Model, "path"),
        is_3d: true,
    },
];

/// A trigger with all the parts of one of these is for characters: an exit, a checkpoint, a hazard, a pickup.
const FOR_CHARACTERS: [&[&str]; 5] = [
    &["dunlin.ChangeScene"],
    &["dunlin.Checkpoint"],
    &["dunlin.Respawn"],
    &["dunlin.Restart"],
    &["dunlin.SetFlag", "dunlin.Despawner"],
];
const TRIGGERS: [&str; 2] = ["dunlin.TriggerVolume", "dunlin.WorldShapeTrigger"];

fn has(node: &Node<'_>, key: &str) -> bool {
    value(node, key).is_some()
}

fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let view = node.view();
    (view.children(Some(node.id())).into_iter()).filter_map(move |child| view.node(&child))
}

fn parent_from_local(node: &Node<'_>) -> Affine3A {
    let pose = Pose::of(node).unwrap_or(Pose::IDENTITY);
    Affine3A::from_scale_rotation_translation(pose.scale, pose.rotation, pose.translation)
}

impl Kind {
    fn of(character: &Node<'_>) -> Option<&'static Self> {
        KINDS.iter().find(|kind| has(character, kind.controller))
    }

    fn is_shown(&self, character: &Node<'_>) -> bool {
        has(character, self.figure) || children(character).any(|child| has(&child, self.figure))
    }

    fn figure_bounds(&self, node: &Node<'_>, assets: &Path) -> Option<Bounds> {
        match self.is_3d {
            true => Bounds::of_model(node, assets),
            false => Bounds::of_sprite(node, assets),
        }
    }

    /// The box around the character's own figure or else its first child's, or else around such a shape.
    fn bounds(&self, character: &Node<'_>, assets: &Path) -> Option<Bounds> {
        let find = |measure: &dyn Fn(&Node<'_>) -> Option<Bounds>| {
            let placed = |child: Node<'_>| {
                Bounds::around(measure(&child)?.corners(parent_from_local(&child)))
            };
            measure(character).or_else(|| children(character).find_map(placed))
        };
        find(&|node| self.figure_bounds(node, assets))
            .or_else(|| find(&|node| Bounds::of_shape(node, self.shape)))
    }

    /// How high the character's collider is, and the y of its bottom. One that comes from a mesh has neither.
    fn extent(&self, character: &Node<'_>) -> Option<(f32, f32)> {
        let collider = value(character, self.collider)?;
        let fields = collider.field("shape")?.variant()?.1?;
        let y = |vector: &Value| vector.items()?.get(1)?.as_f32();
        let round = || Some(2.0 * fields.field("radius")?.as_f32()?);
        let height = (fields.field("size").and_then(y))
            .or_else(|| fields.field("height")?.as_f32())
            .or_else(round)?;
        Some((height, y(collider.field("offset")?)? - height / 2.0))
    }

    /// Whether somebody has chosen the character's collider, and it is one that can walk.
    fn has_own_collider(&self, character: &Node<'_>) -> bool {
        let schema = character.view().library().schema();
        let slot = schema
            .component(self.collider)
            .and_then(|it| character.component(it));
        slot.is_some_and(|slot| slot.presence() != Presence::Required)
            && self.extent(character).is_some()
    }

    /// A capsule from the feet to the head. It is slim, since a picture has margins and a model spreads its arms.
    fn capsule(&self, bounds: Bounds, is_exact: bool) -> Option<Json> {
        let (size, middle) = (bounds.size(), bounds.centre());
        let width = size.x.max(size.z);
        let radius = (width / 2.0).min(size.y / if is_exact { 2.0 } else { 4.0 });
        let scale = if self.is_3d { 1e3 } else { 1e1 };
        // Adding zero turns -0 into 0.
        let round = |length: f32| (f64::from(length) * scale).round() / scale + 0.0;
        // A 3D character turns about its origin, so its capsule stays on that.
        let offset = match self.is_3d {
            true => json!([0.0, round(middle.y), 0.0]),
            false => json!([round(middle.x), round(middle.y)]),
        };
        let shape = json!({"Capsule": {"radius": round(radius), "height": round(size.y)}});
        (size.is_finite() && round(radius) > 0.0).then(|| json!({"shape": shape, "offset": offset}))
    }
}

impl Session {
    /// Fits a character to its figure if the component `key` has just made it one, or given it a model.
    pub(crate) fn fit_character(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
    ) -> Result {
        let node = self.view(document)?.require(id)?;
        let is_cause = |kind: &&Kind| key == kind.controller || kind.is_3d && key == kind.figure;
        let Some(kind) = KINDS.iter().find(is_cause) else {
            return Ok(());
        };
        if !has(&node, kind.controller) {
            return self.seat_figure(document, id);
        }
        let figure = children(&node).find(|child| has(child, kind.figure));
        let faces_z = has(&node, kind.figure)
            || figure.is_some_and(|child| parent_from_local(&child).z_axis.z > 0.0);
        // A model that is yet to be chosen is taken to stand on its origin, as glTF characters do.
        let standing = || {
            let (height, _) = kind
                .extent(&node)
                .filter(|_| kind.is_3d && has(&node, kind.figure))?;
            Bounds::around([Vec3::X * -0.4, Vec3::new(0.4, height, 0.0)])
        };
        let assets = self.project().assets();
        let is_measured = !has(&node, kind.figure) || kind.figure_bounds(&node, &assets).is_some();
        let bounds = is_measured
            .then(|| kind.bounds(&node, &assets))
            .flatten()
            .or_else(standing);
        self.fit_collider(document, id, kind, bounds)?;
        if kind.is_3d && faces_z {
            let front = json!({"use_model_front": true});
            self.add_component(document, id, kind.controller, Some(&front))?;
        }
        Ok(())
    }

    fn fit_collider(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        kind: &Kind,
        bounds: Option<Bounds>,
    ) -> Result {
        let node = self.view(document)?.require(id)?;

        let fitted = bounds.and_then(|bounds| kind.capsule(bounds, !kind.is_shown(&node)));
        let Some(fitted) = fitted.filter(|_| !kind.has_own_collider(&node)) else {
            return Ok(());
        };
        let schema = self.schema();
        let ty = schema.require(kind.collider)?.ty();
        let present = value(&node, kind.collider).unwrap_or_else(Value::unit);
        let patch = schema.from_json(ty, &fitted);
        if patch.is_ok_and(|patch| schema.apply(ty, &present, &patch) == present) {
            return Ok(());
        }
        self.add_component(document, id, kind.collider, Some(&fitted))
    }

    /// Stands a new sprite or model on the feet of the character above it, facing its way, if it is that
    /// one's first and has not been placed.
    pub(crate) fn seat_figure(&mut self, document: &AssetPath, id: &EntityId) -> Result {
        let view = self.view(document)?;
        let (node, parent) = (view.require(id)?, view.parent(id));
        let Some((character, kind)) = parent.and_then(|parent| {
            let character = view.node(&parent)?;
            let kind = Kind::of(&character).filter(|kind| has(&node, kind.figure))?;
            Some((character, kind))
        }) else {
            return Ok(());
        };
        let figures = children(&character)
            .filter(|child| has(child, kind.figure))
            .count();
        let is_first = !has(&character, kind.figure) && figures == 1;
        let is_placed = Pose::of(&node).is_some_and(|pose| pose != Pose::IDENTITY);
        let Some((_, feet)) = kind.extent(&character).filter(|_| is_first && !is_placed) else {
            return Ok(());
        };
        let bounds = kind.figure_bounds(&node, &self.project().assets());
        let front = value(&character, kind.controller)
            .and_then(|controller| controller.field("use_model_front")?.as_bool());
        let mut pose = Pose::IDENTITY;
        if front == Some(false) {
            pose.rotation = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        }
        // A sprite with no image yet has no feet.
        if kind.is_3d || bounds.is_some() {
            pose.translation.y = feet - bounds.map_or(0.0, |bounds| bounds.min.y);
        }
        let space = Affine3A::from_rotation_translation(pose.rotation, pose.translation);
        let seated = bounds.and_then(|bounds| Bounds::around(bounds.corners(space)));
        let character = character.id().clone();
        self.set_pose(document, id, pose)?;
        self.fit_collider(document, &character, kind, seated)
    }
}

/// How a file would show a character that nothing shows yet.
pub struct MissingFigure {
    /// The key of the component that takes the file.
    pub component: &'static str,
    /// That one's field.
    pub field: &'static str,
    /// The key of the character's own shape, if it has a capsule that stands in.
    pub stand_in: Option<&'static str>,
}

impl MissingFigure {
    /// `None` unless the entity is such a character, and the file is of the kind that shows it.
    pub fn of(character: &Node<'_>, file: &AssetPath) -> Option<Self> {
        let kind = Kind::of(character).filter(|kind| kind.file.0 == file.kind())?;
        let is_capsule = |drawn: Value| Some(drawn.field("shape")?.variant()?.0 == "Capsule");
        let stands_in = value(character, kind.shape).and_then(is_capsule) == Some(true);
        (!kind.is_shown(character)).then_some(Self {
            component: kind.figure,
            field: kind.file.1,
            stand_in: stands_in.then_some(kind.shape),
        })
    }
}

/// The `CollisionSettings` that keep crates from setting an entity off, if the component `key` has just
/// made it a trigger that is for characters, and it has no mask yet.
pub fn mask_for_characters(node: &Node<'_>, key: &str) -> Option<Json> {
    let is_completed = |parts: &&[&str]| {
        parts.iter().all(|part| has(node, part))
            && (parts.contains(&key) || TRIGGERS.contains(&key))
    };
    let settings = value(node, "dunlin.CollisionSettings");
    let has_mask = settings.is_some_and(|it| it.field("mask").and_then(Value::items) != Some(&[]));
    (TRIGGERS.iter().any(|trigger| has(node, trigger))
        && FOR_CHARACTERS.iter().any(is_completed)
        && !has_mask)
        .then(|| json!({"mask": [CHARACTER_LAYER]}))
}
