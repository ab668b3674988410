//! Finding the bodies that are in each trigger, or have passed through it in the last step.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{
    super::{
        UNIT,
        api::{
            collision::collider::contact_query, dynamics::solver::solver_body::SolverBody,
            prelude::*,
        },
        narrow, shell,
    },
    Derived,
    pose::Pose,
};
use crate::physics::{form::Form, trigger::Reporter};

/// How far a body must be from a trigger to have left it, so that one at rest on its edge does not flicker.
const MARGIN: f32 = 0.005 * UNIT;
/// How far into a trigger a passing body must come. Less may be rounding, as it slides along the outside.
const GRAZE: f32 = 0.001 * UNIT;
/// The greatest turn that is taken for a straight move, in radians.
const STRAIGHT: f32 = 0.05;

/// Where the bodies that are awake were before the step, and after any teleport.
#[derive(Resource, Default)]
pub(super) struct Starts(EntityHashMap<Pose>);

pub(super) fn note_starts(
    bodies: Query<(Entity, &Position, &Rotation), With<SolverBody>>,
    sensors: Query<(), With<Sensor>>,
    mut starts: ResMut<Starts>,
) {
    starts.0.clear();
    if !sensors.is_empty() {
        let poses = (bodies.iter()).map(|(body, at, turn)| (body, Pose::new(at, turn)));
        starts.0.extend(poses);
    }
}

/// The way of a collider in the last step.
struct Sweep<'a> {
    collider: &'a Collider,
    on_body: &'a ColliderTransform,
    /// The poses of its body.
    start: Pose,
    end: Pose,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Meeting {
    Passed,
    Inside,
}

impl Sweep<'_> {
    fn at(&self, share: f32) -> Pose {
        self.start.lerp(&self.end, share).of_collider(self.on_body)
    }

    /// Into how many straight moves it is divided.
    fn legs(&self) -> u8 {
        (self.start.turn_to(&self.end).length() / STRAIGHT).clamp(0.0, 31.0) as u8 + 1
    }

    fn bounds_at(&self, share: f32) -> ColliderAabb {
        let pose = self.at(share);
        self.collider.aabb(pose.position().0, pose.rotation())
    }

    fn bounds(&self) -> ColliderAabb {
        let legs = self.legs();
        let all = (1..=legs).map(|leg| self.bounds_at(f32::from(leg) / f32::from(legs)));
        all.fold(self.bounds_at(0.0), ColliderAabb::merged)
    }

    /// Whether it is in a trigger, or no further than `margin` from it, at a share of the step.
    fn is_within(&self, other: &Self, share: f32, margin: f32) -> bool {
        let (a, b) = (self.at(share), other.at(share));
        let (first, second) = (self.collider, other.collider);
        let (at, turn, other_at, other_turn) =
            (a.position(), a.rotation(), b.position(), b.rotation());
        contact_query::intersection_test(first, at, turn, second, other_at, other_turn)
            .unwrap_or(false)
            || shell::holds(second, &other_at, &other_turn, a.translation, None)
            || margin > 0.0
                && contact_query::distance(first, at, turn, second, other_at, other_turn)
                    .is_ok_and(|distance| distance <= margin)
    }

    /// Whether the two overlap at some time between two shares of the step.
    fn crosses(&self, other: &Self, from: f32, to: f32) -> bool {
        let (a, b) = (self.at(from), other.at(from));
        let way =
            (self.at(to).translation - a.translation) - (other.at(to).translation - b.translation);
        let hit = || {
            let (moving, still) = (LinearVelocity(narrow(way)), LinearVelocity::ZERO);
            contact_query::time_of_impact(
                self.collider,
                a.position(),
                a.rotation(),
                moving,
                other.collider,
                b.position(),
                b.rotation(),
                still,
                1.0,
            )
        };
        let share = |hit: contact_query::TimeOfImpact| {
            from + (to - from) * (hit.time_of_impact + GRAZE / way.length()).min(1.0)
        };
        way.length() > GRAZE
            && (hit().ok().flatten()).is_some_and(|hit| self.is_within(other, share(hit), 0.0))
            || to < 1.0 && self.is_within(other, to, 0.0)
    }

    fn meets(&self, other: &Self, was_inside: bool) -> Option<Meeting> {
        if self.is_within(other, 1.0, if was_inside { MARGIN } else { 0.0 }) {
            return Some(Meeting::Inside);
        }
        let legs = self.legs().max(other.legs());
        let share = |leg| f32::from(leg) / f32::from(legs);
        (!was_inside && (0..legs).any(|leg| self.crosses(other, share(leg), share(leg + 1))))
            .then_some(Meeting::Passed)
    }
}

#[derive(SystemParam)]
pub(super) struct Space<'w, 's> {
    colliders: Query<
        'w,
        's,
        (
            &'static Collider,
            &'static ColliderOf,
            &'static ColliderTransform,
            &'static CollisionLayers,
        ),
        Without<ColliderDisabled>,
    >,
    sensors: Query<'w, 's, Option<&'static Form<Collider>>, With<Sensor>>,
    bodies: Query<
        'w,
        's,
        (
            &'static RigidBody,
            &'static Position,
            &'static Rotation,
            Option<&'static Derived>,
            Option<&'static super::super::Body>,
        ),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
    starts: Res<'w, Starts>,
    trees: SpatialQuery<'w, 's>,
}

impl Space<'_, '_> {
    fn sweep(&self, entity: Entity) -> Option<Sweep<'_>> {
        let (collider, of, on_body, _) = self.colliders.get(entity).ok()?;
        let (_, position, rotation, ..) = self.bodies.get(of.body).ok()?;
        let end = Pose::new(position, rotation);
        Some(Sweep {
            collider,
            on_body,
            start: self.starts.0.get(&of.body).copied().unwrap_or(end),
            end,
        })
    }

    /// The dynamic or kinematic body that the game has given a collider. A door that only a `Mover` moves has
    /// none, so it does not hold the plate that it slides through.
    fn body_of(&self, collider: Entity) -> Option<Entity> {
        let (_, &ColliderOf { body }, ..) = self.colliders.get(collider).ok()?;
        let mut upwards = std::iter::once(body).chain(self.parents.iter_ancestors(body));
        upwards.find_map(|entity| {
            let (kind, _, _, derived, authored) = self.bodies.get(entity).ok()?;
            let is_static = authored.map_or(kind.is_static(), |body| {
                body.kind == crate::physics::BodyKind::Static
            });
            (derived != Some(&Derived::Anchor)).then_some((!is_static).then_some(entity))
        })?
    }

    /// The trigger and the body, if the first collider is a trigger's and the second may enter it.
    fn roles(&self, sensor: Entity, visitor: Entity) -> Option<(Entity, Entity)> {
        let trigger = self.sensors.get(sensor).ok()??.owner;
        let [(.., accepted), (.., layers)] = self.colliders.get_many([sensor, visitor]).ok()?;
        let body = self.body_of(visitor)?;
        (accepted.interacts_with(*layers)
            && !self.sensors.contains(visitor)
            && self.body_of(sensor) != Some(body))
        .then_some((trigger, body))
    }

    /// The triggers' colliders and the others that may have met, where at least one is among `changed`.
    fn candidates(&self, changed: impl Iterator<Item = Entity>) -> BTreeSet<(Entity, Entity)> {
        let (sensors, others): (Vec<_>, Vec<_>) =
            changed.partition(|collider| self.sensors.contains(*collider));
        let (mut pairs, mut farthest) = (BTreeSet::new(), 0.0_f32);
        for sensor in sensors {
            let Some(sweep) = self.sweep(sensor) else {
                continue;
            };
            let bounds = sweep.bounds();
            farthest = farthest.max((bounds.size() - sweep.bounds_at(1.0).size()).max_element());
            let near = self.trees.aabb_intersections_with_aabb(bounds);
            pairs.extend(near.into_iter().map(|visitor| (sensor, visitor)));
        }
        for visitor in others {
            let Some(sweep) = self.body_of(visitor).and_then(|_| self.sweep(visitor)) else {
                continue;
            };
            // The trees have a trigger where it is now, which may be far from where the two met.
            let bounds = sweep.bounds().grow(narrow(Vec3::splat(farthest)));
            let near = self.trees.aabb_intersections_with_aabb(bounds).into_iter();
            let near = near.filter(|sensor| self.sensors.contains(*sensor));
            pairs.extend(near.map(|sensor| (sensor, visitor)));
        }
        pairs
    }
}

/// What the last step found.
#[derive(Default)]
pub(super) struct Occupancy {
    /// The bodies in each trigger that has any, in the order in which they entered.
    bodies: BTreeMap<Entity, Vec<Entity>>,
    /// The colliders by which they are in.
    pairs: Vec<(Entity, Entity)>,
}

pub(super) fn watch(
    changed: Query<
        Entity,
        (
            With<Collider>,
            Or<(
                Changed<Position>,
                Changed<Rotation>,
                Changed<Collider>,
                Changed<CollisionLayers>,
                Changed<ColliderOf>,
            )>,
        ),
    >,
    space: Space,
    mut reporter: Reporter,
    mut last: Local<Occupancy>,
) {
    let Occupancy { bodies, pairs } = std::mem::take(&mut *last);
    let mut met: BTreeMap<Entity, BTreeMap<Entity, Meeting>> =
        bodies.keys().map(|trigger| (*trigger, default())).collect();
    let mut candidates = BTreeSet::from_iter(pairs);
    if !space.sensors.is_empty() {
        candidates.append(&mut space.candidates(changed.iter()));
    }
    for (sensor, visitor) in candidates {
        let Some((trigger, body)) = space.roles(sensor, visitor) else {
            continue;
        };
        let was_inside = bodies.get(&trigger).is_some_and(|old| old.contains(&body));
        let sweeps = space.sweep(visitor).zip(space.sweep(sensor));
        if let Some(meeting) = sweeps.and_then(|(a, b)| a.meets(&b, was_inside)) {
            let known = (met.entry(trigger).or_default().entry(body)).or_insert(meeting);
            *known = meeting.max(*known);
            last.pairs.push((sensor, visitor));
        }
    }
    for (trigger, met) in met {
        let before = bodies.get(&trigger).map_or(&[][..], Vec::as_slice);
        let stayed = before.iter().filter(|body| met.contains_key(body));
        let entered = met.keys().filter(|body| !before.contains(body));
        let during: Vec<Entity> = stayed.chain(entered).copied().collect();
        let mut after = during.clone();
        after.retain(|body| met[body] == Meeting::Inside);
        reporter.report(trigger, before, &during);
        reporter.report(trigger, &during, &after);
        if !after.is_empty() {
            last.bodies.insert(trigger, after);
        }
    }
}
