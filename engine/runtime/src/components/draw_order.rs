//! The order of 2D things that have the same z, which Bevy leaves to chance.
//!
//! Tile layers come first. Among them, and among the rest, the later in the hierarchy is drawn on top.

use std::{
    any::TypeId,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::{
    camera::visibility::VisibleEntities,
    core_pipeline::core_2d::Transparent2d,
    ecs::entity::{EntityHashMap, EntityHashSet},
    math::FloatOrd,
    prelude::*,
    render::{
        Extract, MainWorld, Render, RenderApp, RenderSystems,
        render_phase::{ViewSortedRenderPhases, sort_phase_system},
    },
    sprite_render::{RenderMaterial2dInstances, RenderMesh2dInstances},
};

/// How far from its last place a child is looked for, before all its siblings are counted again.
const SEARCH_RADIUS: usize = 32;

/// Draws a mesh behind everything else of its z. Among its siblings it comes first, in the order of this key.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Underlay(pub [i32; 3]);

/// Draws an entity that has no parent as if it were the last child of this one.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub struct DrawnAsChildOf(pub Entity);

/// Orders the entities that have no parent. An entity's number cannot, since numbers are used again.
#[derive(Component)]
struct SpawnOrder(u64);

pub(super) fn plugin(app: &mut App) {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let next = || SpawnOrder(NEXT.fetch_add(1, Ordering::Relaxed));
    if (app.try_register_required_components_with::<Transform, SpawnOrder>(next)).is_err() {
        warn!("add DunlinPlugin before spawning, or entities without a parent have no draw order");
    }
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        // Bevy's own sort, by z alone, is stable.
        let sort = sort_items
            .in_set(RenderSystems::PhaseSort)
            .before(sort_phase_system::<Transparent2d>);
        renderer
            .init_resource::<Ranks>()
            .add_systems(ExtractSchedule, rank_visible)
            .add_systems(Render, sort);
    }
}

/// Puts entities in the order of drawing, at the cost of those entities and their ancestors.
#[derive(Resource, Default)]
pub struct DrawOrder {
    /// By entity index, where each entity was last seen among its siblings.
    places: Vec<u32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SiblingKey {
    Underlay(Underlay),
    Child(usize),
    Parentless(Option<u64>, u32),
}

impl DrawOrder {
    /// These entities as they would be drawn if all had the same z, the one on top last.
    pub fn back_to_front(&mut self, world: &World, entities: &EntityHashSet) -> Vec<Entity> {
        // The part of the hierarchy that leads to them.
        let (mut roots, mut families) = (Vec::new(), EntityHashMap::<Vec<Entity>>::new());
        for &(mut entity) in entities {
            loop {
                let Some(parent) = parent_of(world, entity) else {
                    roots.push(entity);
                    break;
                };
                let family = families.entry(parent).or_default();
                family.push(entity);
                if family.len() > 1 || entities.contains(&parent) {
                    break;
                }
                entity = parent;
            }
        }

        let (mut underlays, mut others) = (Vec::new(), Vec::with_capacity(entities.len()));
        self.sort_siblings(world, &[], &mut roots);
        let mut open: Vec<Entity> = roots.into_iter().rev().collect();
        while let Some(entity) = open.pop() {
            if world.get::<Underlay>(entity).is_some() {
                underlays.extend(entities.get(&entity));
            } else {
                others.extend(entities.get(&entity));
            }
            if let Some(mut family) = families.remove(&entity) {
                let children = world.get::<Children>(entity);
                self.sort_siblings(world, children.map_or(&[], |all| all), &mut family);
                open.extend(family.into_iter().rev());
            }
        }
        underlays.append(&mut others);
        underlays
    }

    fn sort_siblings(&mut self, world: &World, all: &[Entity], some: &mut [Entity]) {
        some.sort_by_cached_key(|entity| {
            if let Some(underlay) = world.get::<Underlay>(*entity) {
                return SiblingKey::Underlay(*underlay);
            }
            if world.get::<ChildOf>(*entity).is_some() {
                return SiblingKey::Child(self.place(all, *entity));
            }
            let order = world.get::<SpawnOrder>(*entity).map(|order| order.0);
            SiblingKey::Parentless(order, entity.index_u32())
        });
    }

    /// A child is nearly always where it was, a few places from there, or newly added at the end.
    fn place(&mut self, siblings: &[Entity], child: Entity) -> usize {
        let slot = child.index_u32() as usize;
        let last = self.places.get(slot).map_or(0, |place| *place as usize);
        let is_at = |place: &usize| siblings.get(*place) == Some(&child);
        let around = |place: usize| place.saturating_sub(SEARCH_RADIUS)..place + SEARCH_RADIUS;
        let mut likely = (last..=last)
            .chain(around(last))
            .chain(around(siblings.len()));
        if let Some(place) = likely.find(is_at) {
            self.remember(child, place);
            return place;
        }
        for (place, sibling) in siblings.iter().enumerate() {
            self.remember(*sibling, place);
        }
        self.places.get(slot).map_or(0, |place| *place as usize)
    }

    fn remember(&mut self, child: Entity, place: usize) {
        let slot = child.index_u32() as usize;
        if self.places.len() <= slot {
            self.places.resize(slot + 1, 0);
        }
        self.places[slot] = place as u32;
    }
}

fn parent_of(world: &World, entity: Entity) -> Option<Entity> {
    let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
    parent.or_else(|| Some(world.get::<DrawnAsChildOf>(entity)?.0))
}

/// The place of each visible 2D entity in the order of drawing.
#[derive(Resource, Default)]
struct Ranks(EntityHashMap<u32>);

/// Keeps the ranks of the last frame, unless the hierarchy has changed or something has come into view.
fn rank_visible(
    world: Res<MainWorld>,
    cameras: Extract<Query<(&Camera, &VisibleEntities), With<Camera2d>>>,
    rearranged: Extract<Query<(), Or<(Changed<Children>, Changed<DrawnAsChildOf>)>>>,
    mut detached: Extract<RemovedComponents<ChildOf>>,
    mut ranks: ResMut<Ranks>,
    mut order: Local<DrawOrder>,
) {
    // Text counts as a sprite.
    let classes = [TypeId::of::<Sprite>(), TypeId::of::<Mesh2d>()];
    let visible = || {
        let active = cameras.iter().filter(|(camera, _)| camera.is_active);
        active.flat_map(move |(_, seen)| classes.map(|class| seen.get(class)).into_iter().flatten())
    };
    let is_stale = detached.read().count() > 0
        || !rearranged.is_empty()
        || visible().any(|entity| !ranks.0.contains_key(entity));
    if is_stale {
        let sorted = order.back_to_front(&world, &visible().copied().collect());
        ranks.0 = sorted.into_iter().zip(0..).collect();
    }
}

fn sort_items(
    mut phases: If<ResMut<ViewSortedRenderPhases<Transparent2d>>>,
    meshes: If<Res<RenderMesh2dInstances>>,
    materials: If<Res<RenderMaterial2dInstances<ColorMaterial>>>,
    ranks: Res<Ranks>,
) {
    const MESH: usize = usize::MAX;
    for phase in phases.values_mut() {
        // Bevy 0.19 keeps the z that a mesh had when it came into view.
        for item in phase.items.values_mut() {
            if item.extracted_index == MESH
                && materials.contains_key(&item.entity.1)
                && let Some(mesh) = meshes.get(&item.entity.1)
            {
                item.sort_key = FloatOrd(mesh.transforms.world_from_local.translation.z);
            }
        }
        phase.items.sort_by_cached_key(|_, item| {
            // On one entity the mesh is at the back, then come the sprite and the parts of the text.
            let part = (item.extracted_index != MESH).then_some(item.extracted_index);
            let rank = ranks.0.get(&item.entity.1.id()).copied();
            (item.sort_key, rank, part)
        });
    }
}
