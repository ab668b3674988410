//! Telling each character what it touches, and moving it as its controller says.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{
    super::{AXES, Body, Character, Judge, UNIT, api::prelude::*, narrow, turn, widen},
    Traveller,
};
use crate::{
    controllers::{CharacterInput, CharacterState, Moment, Touch},
    physics::{
        DropThrough,
        form::finite,
        surface::{Finish, Verdict},
    },
};

/// Anything that is put further than this in a second has been teleported, and takes nobody along.
const FASTEST_CARRIER: f32 = 30.0 * UNIT;
/// A lift that rises faster than this can get too far ahead of its passenger in one step.
const FAST_LIFT: f32 = 1.5 * UNIT;

/// The bodies that characters touch.
#[derive(SystemParam)]
pub(super) struct Carriers<'w, 's> {
    bodies: Query<
        'w,
        's,
        (
            &'static Position,
            &'static LinearVelocity,
            &'static GlobalTransform,
        ),
        Without<Character>,
    >,
    before: Local<'s, EntityHashMap<Vec3>>,
    now: Local<'s, EntityHashMap<Vec3>>,
}

impl Carriers<'_, '_> {
    /// A lift that is moved by its transform has no velocity, so its way since the last step stands in.
    fn velocity(&self, body: Entity, seconds: f32) -> Vec3 {
        let Ok((at, own, _)) = self.bodies.get(body) else {
            return Vec3::ZERO;
        };
        let (at, own) = (widen(at.0), widen(own.0));
        let seen = self
            .before
            .get(&body)
            .map(|before| (at - *before) / seconds);
        seen.filter(|seen| own == Vec3::ZERO && seen.length() < FASTEST_CARRIER)
            .unwrap_or(own)
    }

    /// Notes where a body is, which gives its velocity in the next step.
    fn follow(&mut self, body: Entity) {
        if let Ok((at, ..)) = self.bodies.get(body) {
            self.now.insert(body, widen(at.0));
        }
    }

    /// How deep a character of this `velocity` can be in a one-way edge of a fast lift, having come from above.
    ///
    /// Such a lift jumps to its next place, and the solver takes what is then deep in it to come from below.
    fn leeway(&self, body: Entity, normal: Vec3, velocity: Vec3, seconds: f32) -> f32 {
        let Ok((at, _, place)) = self.bodies.get(body) else {
            return 0.0;
        };
        // Its transform is a step ahead, which tells the speed of a lift that was not yet in reach.
        let coming = Some((place.translation() * AXES - widen(at.0)) / seconds)
            .filter(|coming| coming.length() < FASTEST_CARRIER)
            .unwrap_or_default();
        let rise = coming
            .dot(normal)
            .max(self.velocity(body, seconds).dot(normal));
        if rise > FAST_LIFT {
            // One step's rise, twice where it turns round, and one to spare.
            (3.0 * rise - velocity.dot(normal).min(0.0)) * seconds
        } else {
            0.0
        }
    }
}

pub(super) fn drive(
    mut characters: Query<
        (
            (
                Entity,
                &Character,
                &Body,
                &CharacterInput,
                &mut CharacterState,
                Has<DropThrough>,
            ),
            (
                &Collider,
                &Position,
                &Rotation,
                &CollisionLayers,
                &mut LinearVelocity,
                &mut GravityScale,
            ),
        ),
        Without<RigidBodyDisabled>,
    >,
    obstacles: Query<(&ColliderOf, &CollisionLayers, Option<&Friction>)>,
    mut carriers: Carriers,
    (space, judge): (MoveAndSlide, Judge),
    (gravity, time): (Res<Gravity>, Res<Time>),
    mut commands: Commands,
) {
    *carriers.before = std::mem::take(&mut *carriers.now);
    for (
        (entity, character, body, input, mut state, dropping),
        (collider, at, rotation, layers, mut velocity, mut pull),
    ) in &mut characters
    {
        let gait = character.gait(UNIT);
        let mut touches = Vec::new();
        let reach = gait.reach(time.delta_secs());
        let own = Traveller {
            collider,
            position: *at,
            rotation: *rotation,
            velocity: *velocity,
            dropping,
        };
        let falling = Traveller {
            dropping: true,
            ..own
        };
        space.intersections(
            own.collider,
            own.position.0,
            turn(&own.rotation),
            reach,
            &SpatialQueryFilter::from_mask(layers.filters),
            |other, point, normal| {
                let Ok((of, others, friction)) = obstacles.get(other) else {
                    return true;
                };
                let leeway = carriers.leeway(
                    of.body,
                    widen(*normal),
                    widen(own.velocity.0),
                    time.delta_secs(),
                );
                if of.body != entity
                    && layers.interacts_with(*others)
                    && let Verdict::Block(finish) =
                        judge.contact(other, point, *normal, &own, leeway)
                {
                    carriers.follow(of.body);
                    let plain = friction.map(|friction| friction.dynamic_coefficient);
                    touches.push(Touch {
                        normal: widen(*normal),
                        gap: -point.penetration,
                        velocity: carriers.velocity(of.body, time.delta_secs()),
                        grip: finish
                            .map(|finish| finish.friction)
                            .or(plain)
                            .map_or(1.0, |friction| friction / Finish::PLAIN.friction),
                        one_way: judge.contact(other, point, *normal, &falling, leeway)
                            == Verdict::Pass,
                    });
                }
                true
            },
        );
        let gravity_scale = finite(body.gravity_scale);
        let moment = Moment {
            seconds: time.delta_secs(),
            gravity: -gravity.0.y * gravity_scale,
            velocity: widen(own.velocity.0),
            wish: Character::wish(input),
            jump: input.jump,
            duck: Character::ducks(input),
            touches: &touches,
        };
        velocity.0 = narrow(state.step(&gait, &moment)).map(finite);
        // On the ground, gravity would only make it creep down slopes.
        pull.set_if_neq(GravityScale(if state.is_grounded() {
            0.0
        } else {
            gravity_scale
        }));
        if let Some(drops) = state.drop_change().filter(|drops| *drops != own.dropping) {
            let mut entity = commands.entity(entity);
            if drops {
                entity.try_insert(DropThrough)
            } else {
                entity.try_remove::<DropThrough>()
            };
        }
    }
}
