//! The polygon that each shape has, which for a clone is another's.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use dunlin_geometry::Polygon;

use super::{WorldShape, WorldShapeClone, WorldShapeSolid};
use crate::components::underive;

/// The polygon of a [`WorldShape`], in the entity's own space. A clone whose source has gone keeps the last that it had.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct ShapeGeometry {
    polygon: Arc<Polygon>,
    source: Option<Entity>,
}

impl ShapeGeometry {
    /// The outline and the holes.
    pub fn polygon(&self) -> &Polygon {
        &self.polygon
    }

    /// The entity whose `WorldShape` holds the vertices: this one, or the one at the end of a chain of clones.
    pub fn source(&self) -> Option<Entity> {
        self.source
    }
}

/// An entity's [`ShapeGeometry`] is new or has changed. It can be observed, or read as a message.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ShapeChanged {
    /// The shape.
    pub entity: Entity,
}

type Shapes<'w, 's> = Query<
    'w,
    's,
    (
        Ref<'static, WorldShape>,
        Option<Ref<'static, WorldShapeClone>>,
    ),
>;

pub(super) fn derive(
    changed: Query<Entity, Or<(Changed<WorldShape>, Changed<WorldShapeClone>)>>,
    clones: Query<Entity, With<WorldShapeClone>>,
    shapes: Shapes,
    present: Query<&ShapeGeometry>,
    (mut removed, mut uncloned): (
        RemovedComponents<WorldShape>,
        RemovedComponents<WorldShapeClone>,
    ),
    mut commands: Commands,
) {
    let removed: Vec<Entity> = removed.read().collect();
    underive::<ShapeGeometry>(
        removed
            .iter()
            .copied()
            .filter(|gone| !shapes.contains(*gone)),
        &mut commands,
    );
    let mut due: Vec<Entity> = changed.iter().chain(uncloned.read()).collect();
    if due.is_empty() && removed.is_empty() {
        return;
    }
    due.extend(clones.iter().filter(|clone| {
        let source = source_of(*clone, &shapes);
        let reshaped = source
            .and_then(|source| shapes.get(source).ok())
            .is_some_and(|(shape, _)| shape.is_changed());
        reshaped || present.get(*clone).is_ok_and(|old| old.source != source)
    }));
    due.sort_unstable();
    due.dedup();

    for entity in due.into_iter().filter(|entity| shapes.contains(*entity)) {
        let source = source_of(entity, &shapes);
        let shape = source.and_then(|source| shapes.get(source).ok());
        let polygon = shape.map_or_else(Polygon::default, |(shape, _)| {
            Polygon::new(shape.outline.clone(), shape.holes.clone())
        });
        if present
            .get(entity)
            .is_ok_and(|old| old.source == source && *old.polygon == polygon)
        {
            continue;
        }
        let polygon = Arc::new(polygon);
        if source.is_some_and(|source| source != entity) {
            commands
                .entity(entity)
                .queue_silenced(copy_vertices(polygon.clone()));
        }
        commands
            .entity(entity)
            .try_insert(ShapeGeometry { polygon, source });
        commands.write_message(ShapeChanged { entity });
        commands.trigger(ShapeChanged { entity });
    }
}

/// The last shape of a chain of clones, unless the chain comes round.
fn source_of(mut entity: Entity, shapes: &Shapes) -> Option<Entity> {
    let mut seen = EntityHashSet::new();
    while let (_, Some(clone)) = shapes.get(entity).ok()?
        && let Some(source) = clone.source.filter(|source| shapes.contains(*source))
    {
        entity = seen.insert(entity).then_some(source)?;
    }
    Some(entity)
}

/// Puts the source's vertices in a clone's own shape, which is what it has if the source goes.
fn copy_vertices(polygon: Arc<Polygon>) -> impl FnOnce(EntityWorldMut) {
    move |mut clone| {
        if let Some(mut shape) = clone.get_mut::<WorldShape>() {
            let shape = shape.bypass_change_detection();
            shape.outline.clone_from(&polygon.outline);
            shape.holes.clone_from(&polygon.holes);
        }
    }
}

/// Gives the clones of a shape that is about to go the edge data that they had through it.
pub(super) fn hand_on_edges(
    removed: On<Remove, WorldShape>,
    geometries: Query<&ShapeGeometry>,
    clones: Query<(Entity, &WorldShapeClone)>,
    mut solids: Query<&mut WorldShapeSolid>,
) {
    let source = geometries
        .get(removed.entity)
        .ok()
        .and_then(ShapeGeometry::source);
    let solid = source.and_then(|source| solids.get(source).ok());
    let Some(edges) = solid
        .map(|solid| solid.edges.clone())
        .filter(|it| !it.is_empty())
    else {
        return;
    };
    for (entity, _) in clones
        .iter()
        .filter(|(_, clone)| clone.source == Some(removed.entity))
    {
        if let Some(mut own) = solids
            .get_mut(entity)
            .ok()
            .filter(|own| own.edges.is_empty())
        {
            own.edges.clone_from(&edges);
        }
    }
}
