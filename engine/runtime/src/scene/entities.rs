//! The entities of one spawned scene, whether that came from a project or from an export.

use bevy::prelude::*;
use dunlin_data::{
    AssetPath,
    resolve::{Affected, Library},
};

use super::asset::Content;
use crate::mirror::{CookedSpawn, Mirror, Root};

/// Finds the entities of a spawned scene or prefab. Its root has this from [`SceneReady`](super::SceneReady) on.
#[derive(Component)]
pub struct SceneEntities {
    spawner: Spawner,
    pub(super) path: AssetPath,
}

enum Spawner {
    Mirror(Box<Mirror>),
    Cooked(CookedSpawn),
}

impl SceneEntities {
    /// The entity with this id. One inside an instance is `"instance/inner"`.
    pub fn get(&self, id: &str) -> Option<Entity> {
        match &self.spawner {
            Spawner::Mirror(mirror) => mirror.find(id),
            Spawner::Cooked(cooked) => cooked.find(id),
        }
    }

    /// Every id with its entity, in no particular order. The game may since have despawned some.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Entity)> {
        let (mirror, cooked) = match &self.spawner {
            Spawner::Mirror(mirror) => (Some(mirror.entities()), None),
            Spawner::Cooked(cooked) => (None, Some(cooked.entities())),
        };
        let all = (mirror.into_iter().flatten()).chain(cooked.into_iter().flatten());
        all.map(|(id, entity)| (id.as_str(), entity))
    }

    /// Spawns the entities empty, for [`Self::resume`] to fill.
    pub(super) fn reserve(
        world: &mut World,
        library: &Library,
        root: Root,
        path: AssetPath,
        content: Content,
    ) -> Option<Self> {
        let spawner = match content {
            Content::Stored(_) => {
                let mut mirror = Mirror::at(root);
                mirror.sync_some(world, library.view(&path)?, &Affected::All, 0);
                Spawner::Mirror(Box::new(mirror))
            }
            Content::Cooked(scene) => {
                Spawner::Cooked(CookedSpawn::new(world, library, root, path.clone(), scene))
            }
        };
        Some(Self { spawner, path })
    }

    /// Fills at most `budget` entities, and says whether that has finished the scene.
    pub(super) fn resume(&mut self, world: &mut World, library: &Library, budget: usize) -> bool {
        match &mut self.spawner {
            Spawner::Mirror(mirror) => {
                (library.view(&self.path)).is_none_or(|view| mirror.resume(world, view, budget))
            }
            Spawner::Cooked(cooked) => cooked.resume(world, library, budget),
        }
    }

    /// In place of [`Self::resume`]: fills one entity and those under it, and leaves the rest empty.
    pub(super) fn fill_only(&mut self, world: &mut World, library: &Library, id: &str) {
        match &mut self.spawner {
            Spawner::Mirror(mirror) => {
                if let Some((view, id)) = library.view(&self.path).zip(id.parse().ok()) {
                    mirror.fill_only(world, view, &id);
                }
            }
            Spawner::Cooked(cooked) => cooked.fill_only(world, library, id),
        }
    }

    pub(super) fn despawn(self, world: &mut World) {
        match self.spawner {
            Spawner::Mirror(mut mirror) => mirror.despawn(world),
            Spawner::Cooked(cooked) => cooked.despawn(world),
        }
    }

    /// What follows the edits to a project's scene.
    pub(super) fn mirror(&mut self) -> Option<&mut Mirror> {
        match &mut self.spawner {
            Spawner::Mirror(mirror) => Some(mirror),
            Spawner::Cooked(_) => None,
        }
    }
}
