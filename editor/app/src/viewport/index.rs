//! Where everything in the world is, kept up to date so that a query costs only what it finds.

use avian3d::parry::{
    bounding_volume::Aabb as Leaf,
    partitioning::{Bvh, BvhBuildStrategy},
};
use bevy::{
    camera::{primitives::Aabb, visibility::VisibilitySystems},
    ecs::entity::{EntityHashMap, EntityHashSet},
    math::Affine3A,
    platform::collections::HashMap,
    prelude::*,
};
use dunlin_engine::{
    Authored,
    components::SoundSource,
    physics::{Collider2d, Collider3d, RigidBody2d, RigidBody3d},
    rooms::SpawnPoint,
    shapes::WorldShape,
    tiles::TileChunk,
};
use dunlin_ui::viewport::{Bounds, MarkerKind};

use super::studio::InStudio;

/// The components whose coming and going changes how an entity is picked.
type Telling = (
    (
        Aabb,
        Children,
        GlobalTransform,
        Mesh2d,
        Mesh3d,
        Sprite,
        Text2d,
    ),
    (
        Camera2d,
        Camera3d,
        DirectionalLight,
        Node,
        PointLight,
        SoundSource,
        SpotLight,
    ),
);

/// The components that the viewport draws lines for.
type Scenery = (
    Collider2d,
    Collider3d,
    RigidBody2d,
    RigidBody3d,
    SpawnPoint,
    WorldShape,
);

/// The tree arranges boxes by their volume, so sprites and points are given some.
const PADDING: f32 = 0.01;

#[derive(Resource, Default)]
pub(super) struct Index {
    /// What is drawn in 2D, what is drawn in 3D, what has an icon, and what is empty.
    /// Then the first two again, with only the scenery.
    shelves: [Shelf; 6],
    stale: EntityHashSet,
    /// The entities that may have become scenery, or stopped being that, along with their parts.
    recast: Vec<Entity>,
    /// The answers of [`bounds_under`] since anything last moved.
    subtrees: EntityHashMap<Option<Bounds>>,
}

/// A tree of boxes.
#[derive(Default)]
pub(super) struct Shelf {
    tree: Bvh,
    entries: HashMap<u32, (Entity, Bounds)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Index>()
        .add_observer(|added: On<Add, Telling>, mut index: ResMut<Index>| {
            index.stale.insert(added.entity);
        })
        .add_observer(|removed: On<Remove, Telling>, mut index: ResMut<Index>| {
            index.stale.insert(removed.entity);
        })
        .add_observer(|added: On<Add, Scenery>, mut index: ResMut<Index>| {
            index.recast.push(added.entity);
        })
        .add_observer(|removed: On<Remove, Scenery>, mut index: ResMut<Index>| {
            index.recast.push(removed.entity);
        })
        .add_systems(
            PostUpdate,
            (note_moves, refile)
                .chain()
                .after(VisibilitySystems::CheckVisibility),
        );
}

impl Index {
    pub(super) fn drawn(&self, flat: bool) -> &Shelf {
        &self.shelves[usize::from(!flat)]
    }

    /// The entities with an icon, and then the empty ones.
    pub(super) fn marked(&self) -> &[Shelf] {
        &self.shelves[2..4]
    }

    pub(super) fn scenery(&self, flat: bool) -> &Shelf {
        &self.shelves[4 + usize::from(!flat)]
    }
}

impl Shelf {
    /// The entities whose box `near` accepts, with that box.
    pub(super) fn find<'a>(
        &'a self,
        near: &'a dyn Fn(&Bounds) -> bool,
    ) -> impl Iterator<Item = (Entity, Bounds)> + 'a {
        let leaves = self.tree.leaves(move |node| {
            near(&Bounds {
                min: node.mins(),
                max: node.maxs(),
            })
        });
        let found = leaves.filter_map(|key| self.entries.get(&key).copied());
        found.filter(move |(_, unpadded)| near(unpadded))
    }

    pub(super) fn extent(&self) -> Option<Bounds> {
        self.entries
            .values()
            .map(|(_, bounds)| *bounds)
            .reduce(Bounds::union)
    }

    fn update(&mut self, stale: &[Entity], fresh: Vec<(Entity, Bounds)>) {
        // Building a tree whole is faster than many changes to it, and gives a better one.
        let rebuild = fresh.len() > 64.max(self.entries.len() / 4);
        let leaf = |bounds: &Bounds| Leaf::new(bounds.min - PADDING, bounds.max + PADDING);
        for entity in stale {
            let key = entity.index_u32();
            if self
                .entries
                .get(&key)
                .is_some_and(|(filed, _)| filed == entity)
            {
                self.entries.remove(&key);
                if !rebuild {
                    self.tree.remove(key);
                }
            }
        }
        for (entity, bounds) in fresh {
            self.entries.insert(entity.index_u32(), (entity, bounds));
            if !rebuild {
                self.tree.insert(leaf(&bounds), entity.index_u32());
            }
        }
        if rebuild {
            let leaves = self
                .entries
                .iter()
                .map(|(key, (_, bounds))| (*key as usize, leaf(bounds)));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        }
    }
}

fn note_moves(
    mut index: ResMut<Index>,
    moved: Query<Entity, Or<(Changed<GlobalTransform>, Changed<Aabb>)>>,
) {
    index.stale.extend(&moved);
}

fn refile(world: &mut World) {
    world.resource_scope(|world, mut index: Mut<Index>| {
        let mut parts = std::mem::take(&mut index.recast);
        while let Some(part) = parts.pop() {
            index.stale.insert(part);
            let children = world.get::<Children>(part).into_iter().flatten();
            parts.extend(children.filter(|child| world.get::<Authored>(**child).is_none()));
        }
        // Taken and not drained, which would cost its whole capacity in every later frame.
        let stale = Vec::from_iter(std::mem::take(&mut index.stale));
        let mut fresh: [Vec<(Entity, Bounds)>; 6] = default();
        let of_scene = |entity: &EntityRef<'_>| {
            !entity.contains::<InStudio>()
                && owner(world, entity.id()).is_some()
                && !super::backdrop::holds(world, entity.id())
        };
        let mut touched = false;
        for entity in &stale {
            let found = world.get_entity(*entity).ok();
            touched |= found.as_ref().is_none_or(of_scene);
            if let Some((shelf, bounds)) = found
                .filter(of_scene)
                .and_then(|entity| classify(world, entity))
            {
                fresh[shelf].push((*entity, bounds));
                if shelf < 2 && is_scenery(world, *entity) {
                    fresh[shelf + 4].push((*entity, bounds));
                }
            }
        }
        for (shelf, fresh) in index.shelves.iter_mut().zip(fresh) {
            shelf.update(&stale, fresh);
        }
        if touched {
            index.subtrees.clear();
        }
    });
}

/// Whether the entity of the document that an entity is, or is a part of, has any of [`Scenery`].
fn is_scenery(world: &World, entity: Entity) -> bool {
    let mut upwards = std::iter::successors(world.get_entity(entity).ok(), |entity| {
        world.get_entity(entity.get::<ChildOf>()?.parent()).ok()
    });
    let owner = upwards.find(EntityRef::contains::<Authored>);
    owner.is_some_and(|owner| {
        owner.contains::<Collider2d>()
            || owner.contains::<Collider3d>()
            || owner.contains::<RigidBody2d>()
            || owner.contains::<RigidBody3d>()
            || owner.contains::<SpawnPoint>()
            || owner.contains::<WorldShape>()
    })
}

/// The shelf that an entity belongs on, and its box in the world.
fn classify(world: &World, entity: EntityRef<'_>) -> Option<(usize, Bounds)> {
    let (shelf, local) = match drawn_bounds(entity) {
        Some(bounds) => (usize::from(entity.contains::<Mesh3d>()), bounds),
        // Its place is on the game's screen, and not in the world.
        None if entity.contains::<Node>() => return None,
        None => {
            let is_marked = entity.contains::<Authored>() && !entity.contains::<TileChunk>();
            let kind = is_marked.then(|| marker_kind(entity))?;
            let mut children = entity.get::<Children>().into_iter().flatten();
            // A model is picked by its meshes, once it has some.
            if kind == MarkerKind::Empty
                && children.any(|child| world.get::<Authored>(*child).is_none())
            {
                return None;
            }
            (
                2 + usize::from(kind == MarkerKind::Empty),
                Bounds::around(Vec3::ZERO, Vec3::ZERO),
            )
        }
    };
    let bounds = local.transformed(&entity.get::<GlobalTransform>()?.affine());
    // The tree compares areas, which must not overflow.
    (bounds.is_finite() && bounds.min.abs().max(bounds.max.abs()).max_element() < 1e12)
        .then_some((shelf, bounds))
}

pub(super) fn marker_kind(entity: EntityRef<'_>) -> MarkerKind {
    let kinds = [
        (entity.contains::<Camera2d>(), MarkerKind::Camera2d),
        (entity.contains::<Camera3d>(), MarkerKind::Camera3d),
        (entity.contains::<PointLight>(), MarkerKind::PointLight),
        (entity.contains::<SpotLight>(), MarkerKind::SpotLight),
        (
            entity.contains::<DirectionalLight>(),
            MarkerKind::DirectionalLight,
        ),
        (entity.contains::<SoundSource>(), MarkerKind::Sound),
    ];
    kinds
        .into_iter()
        .find(|(has, _)| *has)
        .map_or(MarkerKind::Empty, |(_, kind)| kind)
}

/// The box of what an entity itself draws, in its own space.
pub(super) fn drawn_bounds(entity: EntityRef<'_>) -> Option<Bounds> {
    let draws = entity.contains::<Mesh3d>()
        || entity.contains::<Mesh2d>()
        || entity.contains::<Sprite>()
        || entity.contains::<Text2d>();
    let aabb = entity
        .get::<Aabb>()
        .filter(|aabb| draws && aabb.half_extents != Vec3A::ZERO)?;
    Some(Bounds::around(aabb.center.into(), aabb.half_extents.into()))
}

/// The entity of the document that an entity is, or is a part of.
pub(super) fn owner(world: &World, entity: Entity) -> Option<&Authored> {
    let mut upwards = std::iter::successors(Some(entity), |entity| {
        Some(world.get::<ChildOf>(*entity)?.parent())
    });
    upwards.find_map(|entity| world.get(entity))
}

/// An entity and everything under it.
pub(super) fn subtree(world: &World, root: Entity) -> impl Iterator<Item = Entity> {
    let mut open = vec![root];
    std::iter::from_fn(move || {
        let entity = open.pop()?;
        open.extend(world.get::<Children>(entity).into_iter().flatten());
        Some(entity)
    })
}

/// What an entity and everything under it draw, in the entity's own space.
pub(super) fn bounds_under(world: &mut World, root: Entity) -> Option<Bounds> {
    if let Some(known) = world.resource::<Index>().subtrees.get(&root) {
        return *known;
    }
    let bounds = measure(world, root);
    world.resource_mut::<Index>().subtrees.insert(root, bounds);
    bounds
}

pub(super) fn measure(world: &World, root: Entity) -> Option<Bounds> {
    let (mut open, mut found) = (vec![(root, Affine3A::IDENTITY)], None::<Bounds>);
    while let Some((entity, root_from_local)) = open.pop() {
        let Ok(entity) = world.get_entity(entity) else {
            continue;
        };
        if let Some(bounds) =
            drawn_bounds(entity).map(|bounds| bounds.transformed(&root_from_local))
        {
            found = Some(found.map_or(bounds, |found| found.union(bounds)));
        }
        for child in entity.get::<Children>().into_iter().flatten() {
            let local = world
                .get::<Transform>(*child)
                .map_or(Affine3A::IDENTITY, Transform::compute_affine);
            open.push((*child, root_from_local * local));
        }
    }
    found.filter(Bounds::is_finite)
}
