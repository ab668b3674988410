//! avian's bodies, from the authored ones.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use dunlin_data::Value;

use super::{
    super::{Body, Character, api::prelude::*, spin},
    Derived, frames_vary,
};
use crate::{
    AppMode,
    components::underive,
    memory::InnerState,
    physics::{
        BodyKind,
        form::{finite, size},
    },
    reflect::Plain,
    rooms::Teleported,
};

/// The authored body as it was last applied.
#[derive(Component)]
pub(super) struct Applied(Body);

type Settings = (
    Applied,
    Mass,
    GravityScale,
    LinearDamping,
    AngularDamping,
    LockedAxes,
    SleepingDisabled,
    TranslationInterpolation,
    RotationInterpolation,
);

pub(super) fn derive(
    bodies: Query<
        (
            Entity,
            &Body,
            Option<&Applied>,
            Option<&RigidBody>,
            Has<Character>,
        ),
        Or<(Changed<Body>, Added<Character>)>,
    >,
    bare: Query<Has<Collider>, (With<Applied>, Without<Body>)>,
    mut removed: RemovedComponents<Body>,
    (mode, clock): (Res<AppMode>, Option<Res<TimeUpdateStrategy>>),
    mut commands: Commands,
) {
    for (entity, collides) in removed
        .read()
        .filter_map(|entity| Some((entity, bare.get(entity).ok()?)))
    {
        let mut entity = commands.entity(entity);
        entity
            .try_remove::<(Derived, RigidBody, LinearVelocity, AngularVelocity)>()
            .try_remove::<Settings>();
        if !collides {
            entity.try_remove::<(Position, Rotation)>();
        }
    }
    for (entity, body, old, present, is_character) in &bodies {
        let kind = match body.kind {
            BodyKind::Dynamic => RigidBody::Dynamic,
            BodyKind::Kinematic => RigidBody::Kinematic,
            BodyKind::Static => RigidBody::Static,
        };
        let eased =
            kind != RigidBody::Static && *mode != AppMode::Editing && frames_vary(clock.as_deref());
        if !eased {
            underive::<(TranslationInterpolation, RotationInterpolation)>(
                [entity].into_iter(),
                &mut commands,
            );
        }
        let mut entity = commands.entity(entity);
        // Inserting a body drops its contacts, so one of the right kind stays.
        match present {
            None => entity.try_insert(fresh(kind)),
            Some(present) => entity.try_insert_if(kind, || *present != kind),
        };
        entity
            .try_insert((
                Derived::Body,
                Applied(body.clone()),
                Mass(size(body.mass)),
                GravityScale(finite(body.gravity_scale)),
                LinearDamping(finite(body.linear_damping).max(0.0)),
                AngularDamping(finite(body.angular_damping).max(0.0)),
                if body.lock_rotation {
                    LockedAxes::ROTATION_LOCKED
                } else {
                    LockedAxes::new()
                },
            ))
            .try_insert_if(LinearVelocity(body.velocity.map(finite)), || {
                old.is_none_or(|old| old.0.velocity != body.velocity)
            })
            .try_insert_if(spin(body), || {
                old.is_none_or(|old| old.0.angular_velocity != body.angular_velocity)
            })
            .try_insert_if((TranslationInterpolation, RotationInterpolation), || eased)
            .try_insert_if(SleepingDisabled, || is_character);
    }
}

/// A body that takes its place from the transform. With any other position, avian would move the transform there.
pub(super) fn fresh(kind: RigidBody) -> impl Bundle {
    (kind, Position::PLACEHOLDER, Rotation::PLACEHOLDER)
}

/// A player who fell into a pit does not respawn falling.
pub(super) fn halt(
    moved: On<Teleported>,
    mut bodies: Query<(&RigidBody, &mut LinearVelocity, &mut AngularVelocity)>,
) {
    if let Ok((RigidBody::Dynamic, mut linear, mut angular)) = bodies.get_mut(moved.entity) {
        (*linear, *angular) = default();
    }
}

/// A remembered body starts with the velocities that it had.
impl InnerState for Body {
    fn save(world: &World, entity: Entity) -> Option<Value> {
        let body = world.get::<Self>(entity)?;
        let linear = world.get::<LinearVelocity>(entity)?.0;
        let angular = world.get::<AngularVelocity>(entity)?.0;
        (body.kind == BodyKind::Dynamic
            && (linear, angular) != (body.velocity, body.angular_velocity))
            .then(|| Value::tuple([linear.to_value(), angular.to_value()]))
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let [linear, angular] = state?.items()? else {
            return None;
        };
        let velocities = (Plain::from_value(linear)?, Plain::from_value(angular)?);
        let body = world.get_mut::<Self>(entity)?.into_inner();
        (body.velocity, body.angular_velocity) = velocities;
        Some(())
    }
}
