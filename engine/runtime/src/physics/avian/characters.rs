//! Telling each character what it touches, and moving it as its controller says.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    super::{Body, Character, UNIT, api::prelude::*, from_quat, narrow, to_quat, widen},
    Traveller, escape,
    footing::{self, Climb},
    probe::{Contact, Probe, Space},
};
use crate::{
    controllers::{CharacterInput, CharacterState, Gait, Moment},
    physics::{DropThrough, form::finite},
};

/// What a character does in one step that the solver cannot do for it.
#[derive(Default)]
struct Stride {
    /// How far it is put: onto a step, or out of the ground.
    shift: Vec3,
    /// How far it turns about y.
    yaw: f32,
    /// The part of its velocity that the shift has made good, and that the solver must not see.
    withheld: Vec3,
}

#[derive(Resource, Default)]
pub(super) struct Strides(Vec<(Entity, Stride)>);

pub(super) fn drive(
    mut characters: Query<
        (
            (Entity, &Character, &Body, &CharacterInput, Has<DropThrough>),
            (&Collider, &Position, &Rotation, &CollisionLayers),
            (&mut CharacterState, &mut LinearVelocity, &mut GravityScale),
        ),
        Without<RigidBodyDisabled>,
    >,
    space: Space,
    (gravity, time): (Res<Gravity>, Res<Time>),
    mut strides: ResMut<Strides>,
    // Each character of the last step, and where it was if something pressed it.
    mut seen: Local<EntityHashMap<Option<Vec3>>>,
    mut commands: Commands,
) {
    let (seconds, before) = (time.delta_secs(), std::mem::take(&mut *seen));
    for (
        (entity, character, body, input, dropping),
        (collider, &position, &rotation, &layers),
        (mut state, mut velocity, mut pull),
    ) in &mut characters
    {
        let probe = Probe {
            space: &space,
            entity,
            own: Traveller {
                collider,
                position,
                rotation,
                velocity: *velocity,
                dropping,
            },
            layers,
            ground: state.ground(),
            is_new: !before.contains_key(&entity),
            seconds,
        };
        let (least, most) = probe.bounds();
        let gait = character.gait(UNIT, most.y - least.y);
        let mut contacts = probe.surroundings(gait.reach(seconds, state.is_grounded()));
        let gravity_scale = finite(body.gravity_scale);

        let (mut stride, mut asked) = (Stride::default(), Vec3::ZERO);
        let pressed = escape::is_pressed(&probe, &contacts, before.get(&entity).copied().flatten());
        seen.insert(entity, pressed.then(|| widen(position.0)));
        if let Some(shift) = escape::way_out(&probe, &contacts, pressed) {
            stride.shift = shift;
            state.arrive();
        } else {
            let pull = -gravity.0.y * gravity_scale;
            (stride, asked) = walk(&probe, &gait, &mut contacts, (input, &mut state), pull);
        }
        stride.yaw += character.turn(input, to_quat(&rotation), seconds);
        velocity.0 = narrow(asked - stride.withheld).map(finite);
        strides.0.push((entity, stride));

        // On the ground, gravity would only make it creep down slopes.
        pull.set_if_neq(GravityScale(if state.is_grounded() {
            0.0
        } else {
            gravity_scale
        }));
        if let Some(drops) = state.drop_change().filter(|drops| *drops != dropping) {
            let mut entity = commands.entity(entity);
            if drops {
                entity.try_insert(DropThrough)
            } else {
                entity.try_remove::<DropThrough>()
            };
        }
    }
}

/// One step of running, jumping and climbing, and the velocity for it.
fn walk(
    probe: &Probe,
    gait: &Gait,
    contacts: &mut [Contact],
    (input, state): (&CharacterInput, &mut CharacterState),
    gravity: f32,
) -> (Stride, Vec3) {
    let rise = (state.is_grounded() && gait.step_height > 0.0)
        .then(|| footing::find_steps(probe, gait, contacts))
        .flatten();
    let mut touches = Vec::from_iter(contacts.iter().map(|contact| contact.touch));
    touches.extend(footing::perches(gait, contacts));
    touches.extend(footing::wedge(gait, contacts));
    let moment = Moment {
        seconds: probe.seconds,
        gravity,
        velocity: widen(probe.own.velocity.0),
        wish: Character::wish(input),
        jump: input.jump,
        duck: Character::ducks(input),
        touches: &touches,
    };
    let (mut stride, mut velocity) = (Stride::default(), state.step(gait, &moment));
    let Some(ground) = state.ground() else {
        return (stride, velocity);
    };
    stride.yaw = ground.spin * probe.seconds;
    let velocities = (velocity - ground.velocity, ground.velocity);
    match rise.and_then(|rise| footing::climb(probe, gait, contacts, velocities, rise)) {
        Some(Climb::Onto { shift, level }) => {
            (stride.shift, stride.withheld) = (shift, level);
            velocity = ground.velocity + level;
        }
        Some(Climb::Blocked { level }) => velocity = ground.velocity + level,
        None => {}
    }
    state.ask_instead(velocity);
    (stride, velocity)
}

pub(super) fn begin_strides(
    mut bodies: Query<(&mut Position, &mut Rotation)>,
    strides: Res<Strides>,
) {
    for (entity, stride) in &strides.0 {
        let Ok((mut position, mut rotation)) = bodies.get_mut(*entity) else {
            continue;
        };
        if stride.shift != Vec3::ZERO {
            position.0 += narrow(stride.shift).map(finite);
        }
        if stride.yaw != 0.0 {
            let turned = Quat::from_rotation_y(finite(stride.yaw)) * to_quat(&rotation);
            *rotation = from_quat(turned.normalize());
        }
    }
}

pub(super) fn end_strides(
    mut characters: Query<(&mut LinearVelocity, &mut CharacterState)>,
    mut strides: ResMut<Strides>,
) {
    for (entity, stride) in strides.0.drain(..) {
        if let Ok((mut velocity, mut state)) = characters.get_mut(entity) {
            velocity.0 += narrow(stride.withheld).map(finite);
            state.end_step(widen(velocity.0));
        }
    }
}
