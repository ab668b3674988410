//! The entity that a scene is spawned under, or that a prefab's root becomes.

use bevy::{ecs::component::ComponentId, prelude::*};

use crate::schema::Binding;

pub(crate) struct Root {
    pub(super) entity: Entity,
    /// Set if it is itself the scene's one top entity: the components that it came with, which stay.
    own: Option<Vec<ComponentId>>,
}

impl Root {
    /// The scene's top entities become its children.
    pub fn above(entity: Entity) -> Self {
        Self { entity, own: None }
    }

    /// It becomes a prefab's root, and keeps the components that it has.
    pub fn adopting(entity: EntityRef) -> Self {
        Self {
            entity: entity.id(),
            own: Some(entity.archetype().components().to_vec()),
        }
    }

    /// The entity, if it becomes a prefab's root.
    pub(super) fn adopted(&self) -> Option<Entity> {
        self.own.as_ref().map(|_| self.entity)
    }

    /// Whether `entity` is this one, and the game gave it this component when it spawned a prefab.
    pub(super) fn keeps(&self, world: &World, entity: Entity, binding: &Binding) -> bool {
        let own = self.own.as_ref().filter(|_| entity == self.entity);
        own.is_some_and(|own| {
            (world.components().get_id(binding.id)).is_some_and(|id| own.contains(&id))
        })
    }
}
