//! The forms of shapes and of simple 2D colliders.

use avian2d::prelude::*;
use bevy::prelude::*;
use dunlin_geometry::Polygon;

use crate::{
    physics::{
        Collider2d, ColliderShape2d,
        form::{Form, REACH, finite, size},
    },
    shapes::{ShapeGeometry, WorldShape, WorldShapeSolid, WorldShapeTrigger},
};

/// Marks an entity whose collider is its shape's.
#[derive(Component)]
pub(super) struct FromShape;

pub(super) fn derive(
    changed: Query<
        Entity,
        Or<(
            Changed<WorldShape>,
            Changed<ShapeGeometry>,
            Changed<Collider2d>,
            Added<WorldShapeSolid>,
            Added<WorldShapeTrigger>,
        )>,
    >,
    mut removed: (
        RemovedComponents<ShapeGeometry>,
        RemovedComponents<Collider2d>,
        RemovedComponents<WorldShapeSolid>,
        RemovedComponents<WorldShapeTrigger>,
    ),
    shapes: Query<(
        &WorldShape,
        Ref<ShapeGeometry>,
        Has<WorldShapeSolid>,
        Has<WorldShapeTrigger>,
    )>,
    entities: Query<(Option<Ref<Collider2d>>, Has<FromShape>)>,
    mut commands: Commands,
) {
    let gone = removed
        .0
        .read()
        .chain(removed.1.read())
        .chain(removed.2.read())
        .chain(removed.3.read());
    for entity in changed.iter().chain(gone) {
        let Ok((simple, from_shape)) = entities.get(entity) else {
            continue;
        };
        let shape = shapes
            .get(entity)
            .ok()
            .filter(|(shape, _, solid, trigger)| shape.has_collider || *solid || *trigger);
        let mut target = commands.entity(entity);
        match (shape, simple) {
            (Some((_, geometry, ..)), _) if from_shape && !geometry.is_changed() => &mut target,
            (Some((_, geometry, ..)), _) => {
                let geometry = (*geometry).clone();
                let form = Form::new(entity, move |fit| {
                    polygon(geometry.polygon(), Mat2::from_mat3(fit))
                });
                // avian reads this once, when the collider is inserted.
                target
                    .try_insert((FromShape, form))
                    .queue_silenced(ask_for_contacts)
            }
            (None, Some(simple)) if !from_shape && !simple.is_changed() => &mut target,
            (None, Some(simple)) => {
                let simple = (*simple).clone();
                target
                    .try_remove::<FromShape>()
                    .try_insert(Form::new(entity, move |fit| {
                        Some(primitive(&simple, Mat2::from_mat3(fit)))
                    }))
            }
            (None, None) => target.try_remove::<(FromShape, Form<Collider>)>(),
        };
    }
}

fn ask_for_contacts(mut entity: EntityWorldMut) {
    let asked = entity
        .get::<ActiveCollisionHooks>()
        .copied()
        .unwrap_or_default();
    entity.insert(asked | ActiveCollisionHooks::MODIFY_CONTACTS);
}

fn polygon(polygon: &Polygon, fit: Mat2) -> Option<Collider> {
    let parts = polygon.map(|point| fit * point).convex_parts().into_iter();
    let parts = parts.filter(|part| part.iter().all(|point| point.abs().max_element() <= REACH));
    let mut parts: Vec<Collider> = parts.filter_map(Collider::convex_polyline).collect();
    if parts.len() <= 1 {
        return parts.pop();
    }
    Some(Collider::compound(
        parts
            .into_iter()
            .map(|part| (Vec2::ZERO, Rotation::IDENTITY, part))
            .collect(),
    ))
}

fn primitive(collider: &Collider2d, fit: Mat2) -> Collider {
    let centred = match collider.shape {
        ColliderShape2d::Rectangle { size: sides } => {
            Collider::rectangle(size(sides.x), size(sides.y))
        }
        ColliderShape2d::Circle { radius } => Collider::circle(size(radius)),
        ColliderShape2d::Capsule { radius, height } => match size(height) - 2.0 * size(radius) {
            straight if straight > 0.0 => Collider::capsule(size(radius), straight),
            _ => Collider::circle(size(radius)),
        },
    };
    match fit * collider.offset.map(finite) {
        Vec2::ZERO => centred,
        offset => Collider::compound(vec![(offset, Rotation::IDENTITY, centred)]),
    }
}
