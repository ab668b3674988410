//! The forms of shapes and of simple 2D colliders.

use avian2d::{
    parry::shape::{SharedShape, TypedShape},
    prelude::*,
};
use bevy::prelude::*;
use dunlin_geometry::Polygon;

use super::avian::hooks::ask_for_contacts;
use crate::{
    physics::{
        Collider2d, ColliderShape2d,
        form::{Form, REACH, finite, is_even, size, stretch},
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

                target
                    .try_insert((FromShape, form))
                    .queue_silenced(ask_for_contacts)
            }
            (None, Some(simple)) if !from_shape && !simple.is_changed() => &mut target,
            (None, Some(simple)) => {
                let simple = (*simple).clone();
                target
                    .try_remove::<FromShape>()
                    .try_insert(Form::new(entity, move |fit| primitive(&simple, fit)))
            }
            (None, None) => target.try_remove::<(FromShape, Form<Collider>)>(),
        };
    }
}

fn polygon(polygon: &Polygon, fit: Mat2) -> Option<Collider> {
    let parts = polygon.map(|point| fit * point).convex_parts().into_iter();
    let parts = parts.filter(|part| part.iter().all(|point| point.abs().max_element() <= REACH));
    let mut parts: Vec<Collider> = parts.filter_map(convex).collect();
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

fn primitive(collider: &Collider2d, fit: Mat3) -> Option<Collider> {
    let shaped = |by: Vec2| match collider.shape {
        ColliderShape2d::Rectangle { size: sides } => {
            Collider::rectangle(size(sides.x * by.x), size(sides.y * by.y))
        }
        ColliderShape2d::Circle { radius } => Collider::circle(size(radius * by.x)),
        ColliderShape2d::Capsule { radius, height } => {
            let (radius, height) = (size(radius * by.x), size(height * by.y));
            match height - 2.0 * radius {
                straight if straight > 0.0 => Collider::capsule(radius, straight),
                _ => Collider::circle(radius),
            }
        }
    };
    let is_square = matches!(collider.shape, ColliderShape2d::Rectangle { .. });
    let exact = stretch(fit).filter(|by| is_square || is_even(by.x, by.y));
    let fit = Mat2::from_mat3(fit);
    let centred = match exact {
        Some(by) => shaped(by.truncate()),
        None => distorted(&shaped(Vec2::ONE), fit)?,
    };
    Some(match (fit * collider.offset.map(finite)).map(finite) {
        Vec2::ZERO => centred,
        offset => Collider::compound(vec![(offset, Rotation::IDENTITY, centred)]),
    })
}

/// A polygon for a simple shape that `fit` squashes or shears into one of no simple kind.
fn distorted(collider: &Collider, fit: Mat2) -> Option<Collider> {
    const SIDES: u32 = 48;
    let outline = match collider.shape().as_typed_shape() {
        TypedShape::Cuboid(rectangle) => rectangle.to_polyline(),
        TypedShape::Ball(circle) => circle.to_polyline(SIDES),
        TypedShape::Capsule(capsule) => capsule.to_polyline(SIDES / 2),
        _ => return None,
    };
    let mut points = Vec::from_iter(outline.into_iter().map(|point| (fit * point).map(finite)));
    if fit.determinant() < 0.0 {
        points.reverse();
    }
    convex(points)
}

/// avian's own drops each corner that bends by less than a degree or two, and so cuts off a whole gentle hill.
fn convex(anticlockwise: Vec<Vec2>) -> Option<Collider> {
    SharedShape::convex_polyline_unmodified(anticlockwise).map(Collider::from)
}
