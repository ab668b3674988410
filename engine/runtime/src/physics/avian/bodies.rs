//! avian's bodies, from the authored ones.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use dunlin_data::Value;

use super::{
    super::{Body, Character, api::prelude::*, spin},
    Derived,
    placement::Placement,
};
use crate::{
    AppMode,
    controllers::CharacterState,
    memory::InnerState,
    physics::{
        BodyKind,
        form::{finite, size},
        frames_vary,
    },
    reflect::Plain,
    rooms::Teleported,
};

/// The authored body as it was last applied.
#[derive(Component)]
pub(super) struct Applied(Body);

type Settings = (
    Applied,
    Placement,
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
        let eased = kind.is_dynamic() && *mode != AppMode::Editing && frames_vary(clock.as_deref());
        let is_new_kind = old.is_none_or(|old| old.0.kind != body.kind);
        let mut entity = commands.entity(entity);
        if present.is_none() {
            entity.try_insert(fresh(kind));
        } else if is_new_kind {
            // Inserting a body drops its contacts, so one of the right kind stays.
            entity
                .try_insert_if(kind, || present != Some(&kind))
                .try_insert(Placement::default())
                .try_remove::<(TranslationInterpolation, RotationInterpolation)>();
        }
        if is_new_kind {
            entity.try_insert(sleep_threshold(kind));
        }
        // A platform that becomes dynamic falls with the speed that it had.
        let restarts = is_new_kind && !kind.is_dynamic();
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
                restarts || old.is_none_or(|old| old.0.velocity != body.velocity)
            })
            .try_insert_if(spin(body), || {
                restarts || old.is_none_or(|old| old.0.angular_velocity != body.angular_velocity)
            })
            .try_insert_if((TranslationInterpolation, RotationInterpolation), || eased)
            .try_insert_if(SleepingDisabled, || is_character);
    }
}

/// A body that takes its place from the transform. With any other position, avian would move the transform there.
pub(super) fn fresh(kind: RigidBody) -> impl Bundle {
    let pose = (Position::PLACEHOLDER, Rotation::PLACEHOLDER);
    (kind, pose, Placement::default())
}

/// What a static body becomes when its transform moves.
pub(super) fn kinematic() -> impl Bundle {
    (RigidBody::Kinematic, sleep_threshold(RigidBody::Kinematic))
}

/// A slow lift would be taken for one at rest, and stopped.
fn sleep_threshold(kind: RigidBody) -> SleepThreshold {
    let still = SleepThreshold {
        linear: 1e-6,
        angular: 1e-6,
    };
    if kind.is_dynamic() { default() } else { still }
}

/// A player who fell into a pit does not respawn falling.
pub(super) fn halt(
    moved: On<Teleported>,
    mut bodies: Query<(&RigidBody, &mut LinearVelocity, &mut AngularVelocity)>,
    mut characters: Query<&mut CharacterState>,
) {
    if let Ok(mut state) = characters.get_mut(moved.entity) {
        state.arrive();
    }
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
