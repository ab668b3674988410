//! What each mirrored entity remembers.

use std::{
    borrow::Cow,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use bevy::prelude::*;
use dunlin_data::{AssetPath, EntityId, SmolStr, Value};

use super::cooked::Rows;

/// Marks an entity that comes from a scene.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Authored {
    pub(super) id: EntityId,
    pub(super) origin: Arc<Origin>,
    pub(super) given: Given,
}

/// What its scene has given an entity.
pub(super) enum Given {
    Held(Vec<Held>),
    /// What is in this row.
    Cooked(Arc<Rows>, usize),
}

/// What the entities of one mirror share.
pub(super) struct Origin {
    /// Greater for a mirror that spawned later.
    pub serial: u64,
    pub scene: AssetPath,
}

impl Origin {
    pub fn new(scene: AssetPath) -> Arc<Self> {
        static SPAWNED: AtomicU64 = AtomicU64::new(0);
        let serial = SPAWNED.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { serial, scene })
    }
}

/// A component as the mirror last inserted it.
#[derive(Clone)]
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
        let held = self.held();
        let transform = held.iter().find(|it| it.path == Transform::type_path())?;
        Some(transform.value.field("translation")?.as_floats()?.into())
    }

    pub(super) fn held(&self) -> Cow<'_, [Held]> {
        match &self.given {
            Given::Held(held) => held.into(),
            Given::Cooked(rows, row) => rows.held(*row).into(),
        }
    }

    /// Swaps in what a mirror has inserted.
    pub(super) fn hold(&mut self, held: Vec<Held>) -> Vec<Held> {
        match std::mem::replace(&mut self.given, Given::Held(held)) {
            Given::Held(old) => old,
            Given::Cooked(..) => Vec::new(),
        }
    }
}

impl std::fmt::Debug for Authored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Authored(\"{}\" of {})", self.id, self.scene())
    }
}

/// The stored entities that these refer to, or into.
pub(super) fn targets(held: &[Held]) -> impl Iterator<Item = EntityId> {
    held.iter()
        .flat_map(|held| &held.links)
        .map(|(id, _)| id.split().0)
}
