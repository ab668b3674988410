//! What each mirrored entity remembers.

use std::sync::Arc;

use bevy::prelude::*;
use dunlin_data::{AssetPath, EntityId, SmolStr, Value};

/// Marks an entity that comes from a scene.
#[derive(Component, Debug)]
#[require(Transform, Visibility)]
pub struct Authored {
    pub(super) id: EntityId,
    pub(super) origin: Arc<Origin>,
    pub(super) held: Vec<Held>,
}

/// What the entities of one mirror share.
#[derive(Debug)]
pub(super) struct Origin {
    /// Greater for a mirror that spawned later.
    pub serial: u64,
    pub scene: AssetPath,
}

/// A component as the mirror last inserted it.
#[derive(Debug)]
pub(super) struct Held {
    /// The path of its type.
    pub path: SmolStr,
    /// Whether it is stored or inherited, and not only required.
    pub listed: bool,
    pub value: Value,
    /// Each id that it refers to, and what that led to.
    pub links: Vec<(EntityId, Option<Entity>)>,
}

impl Authored {
    /// Its id in its scene. That of an entity inside an instance is `instance/inner`.
    pub fn id(&self) -> &EntityId {
        &self.id
    }

    /// The file of the scene that was spawned.
    pub fn scene(&self) -> &AssetPath {
        &self.origin.scene
    }

    /// Greater for an entity whose scene was spawned later.
    pub(crate) fn serial(&self) -> u64 {
        self.origin.serial
    }

    /// Where its scene puts it within its parent.
    pub(crate) fn translation(&self) -> Option<Vec3> {
        let transform = self
            .held
            .iter()
            .find(|it| it.path == Transform::type_path())?;
        Some(transform.value.field("translation")?.as_floats()?.into())
    }

    /// The stored entities that it refers to, or into.
    pub(super) fn targets(&self) -> impl Iterator<Item = EntityId> {
        targets(&self.held)
    }
}

pub(super) fn targets(held: &[Held]) -> impl Iterator<Item = EntityId> {
    held.iter()
        .flat_map(|held| &held.links)
        .map(|(id, _)| id.split().0)
}
