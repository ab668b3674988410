//! A reference to an entity that may go.

use bevy::{ecs::entity::Entities, prelude::*};

/// A reference that reads as `None` once its target is despawned. The inspector edits it as an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Default, Clone)]
pub struct WeakEntity(Option<Entity>);

impl WeakEntity {
    /// The target, while it exists. A system takes `&Entities` as a parameter, and a world has `entities()`.
    pub fn get(self, entities: &Entities) -> Option<Entity> {
        self.0.filter(|entity| entities.contains_spawned(*entity))
    }
}

impl From<Entity> for WeakEntity {
    fn from(entity: Entity) -> Self {
        Self(Some(entity))
    }
}
