//! Keeping each body and its transform together.
//!
//! avian teleports a body whose transform has moved, and expects no mirror or shear. Here a transform that
//! moves smoothly gives its body a velocity, and physics writes to a transform only what it has moved itself.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::Affine3A,
    prelude::*,
    time::TimeUpdateStrategy,
};

use super::{
    super::{AXES, UNIT, api::prelude::*, narrow, narrow_spin, widen, widen_spin},
    bodies,
    pose::{Pose, orthonormal},
    steering::{Movement, Sample, Track, Velocity},
    unusable::Unusable,
};
use crate::{
    parts::Mover,
    physics::{form::finite, frames_vary},
};

/// How a derived body and its transform stood after the last step.
#[derive(Component, Default)]
pub(super) struct Placement {
    /// Where avian has it, once it has taken part in a step.
    simulated: Option<(Position, Rotation)>,
    local: Transform,
    parent: Option<Entity>,
    /// The entity's own axes, with any mirror, in the space of the body.
    axes: Mat3,
    /// The pose of the body that the global transforms of its colliders go with.
    pub frame: Pose,
    track: Track,
    /// Whether the transform has been teleported since the last step.
    teleported: bool,
    /// Where following the transform takes it in this step.
    goal: Pose,
    /// The velocity that is its own, and that with what following adds.
    own: Velocity,
    total: Velocity,
    /// Whether physics decides its translation and its rotation.
    writes: [bool; 2],
    /// Whether those are eased between steps, on a kinematic body.
    eased: [bool; 2],
}

#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    movers: Query<'w, 's, (&'static Mover, &'static GlobalTransform)>,
    frame: Res<'w, Time<Virtual>>,
}

impl Surroundings<'_, '_> {
    fn upwards(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        (std::iter::once(entity)).chain(self.parents.iter_ancestors(entity))
    }

    /// Notes where a body's transform is. A `Mover` teleports nothing, however fast it is.
    fn observe(&self, entity: Entity, track: &mut Track, drawn: Pose, seconds: f32) -> Movement {
        let sample = Sample {
            seconds,
            now: self.frame.elapsed_secs_f64(),
            frame: self.frame.delta_secs(),
        };
        track.observe(drawn, sample, || {
            let speeds = (self.movers.iter_many(self.upwards(entity)))
                .map(|(mover, place)| mover.speed * place.scale().abs().max_element().max(1.0));
            1.5 * speeds.sum::<f32>()
        })
    }
}

/// Notes what the last frame has moved, before any step can move more.
pub(super) fn follow_frame(
    moved: Query<(Entity, &RigidBody), (With<Placement>, Changed<GlobalTransform>)>,
    mut placements: Query<(&mut Placement, Has<TranslationInterpolation>)>,
    (around, transforms): (Surroundings, TransformHelper),
    mut last_frame: Local<f32>,
) {
    let seconds = std::mem::replace(&mut *last_frame, around.frame.delta_secs());
    for (entity, kind) in &moved {
        // What physics moves, or carries under such a body, moves by steps.
        let moves_by_steps = || {
            (placements.iter_many(around.upwards(entity)))
                .any(|(placement, eased)| eased || placement.writes != [false; 2])
        };
        if kind.is_dynamic() || moves_by_steps() {
            continue;
        }
        let (Ok((mut placement, _)), Ok(global)) = (
            placements.get_mut(entity),
            transforms.compute_global_transform(entity),
        ) else {
            continue;
        };
        if placement.simulated.is_some() {
            match around.observe(entity, &mut placement.track, Pose::of(&global), seconds) {
                Movement::None => {}
                Movement::Smooth => placement.track.trail(seconds),
                Movement::Teleport => placement.teleported = true,
            }
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed {
    entity: Entity,
    kind: &'static RigidBody,
    placement: &'static mut Placement,
    local: &'static Transform,
    global: &'static GlobalTransform,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    linear: &'static mut LinearVelocity,
    angular: &'static mut AngularVelocity,
    centre: &'static ComputedCenterOfMass,
    sleeping: Has<Sleeping>,
    unusable: Has<Unusable>,
}

/// The length of a step, in the game's time and in avian's, and what the frame has left after it.
#[derive(Clone, Copy)]
struct Step {
    seconds: f32,
    simulated: f32,
    left: f32,
}

/// Brings each body to its transform, at once or by a velocity.
pub(super) fn read_transforms(
    mut bodies: Query<
        Placed,
        Or<(
            Changed<Placement>,
            Changed<Transform>,
            Changed<GlobalTransform>,
            Changed<Position>,
            Changed<Rotation>,
            Changed<LinearVelocity>,
            Changed<AngularVelocity>,
        )>,
    >,
    around: Surroundings,
    (fixed, physics): (Res<Time<Fixed>>, Res<Time<Physics>>),
    clock: Option<Res<TimeUpdateStrategy>>,
    mut commands: Commands,
) {
    let pace = if physics.is_paused() {
        0.0
    } else {
        physics.relative_speed()
    };
    let step = Step {
        seconds: fixed.delta_secs(),
        simulated: fixed.delta_secs() * pace,
        left: fixed.overstep().as_secs_f32(),
    };
    for mut body in &mut bodies {
        let parent = around.parents.get(body.entity).ok().map(ChildOf::parent);
        if body.unusable {
            (body.placement.simulated, body.placement.writes) = (None, [false; 2]);
        } else {
            let above = parent.and_then(|parent| around.globals.get(parent).ok());
            let above = above.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
            let axes = orthonormal(above.matrix3.into())
                * Mat3::from_quat(body.local.rotation.normalize());
            if body.kind.is_dynamic() {
                body.place_dynamic(axes, parent, &around, step);
            } else {
                body.place_steered(axes, &around, step, &mut commands);
                if frames_vary(clock.as_deref()) {
                    body.ease(around.movers.contains(body.entity), &mut commands);
                }
            }
            body.placement.simulated = Some((*body.position, *body.rotation));
        }
        (body.placement.local, body.placement.parent) = (*body.local, parent);
    }
}

impl PlacedItem<'_, '_> {
    /// Whether game code has written avian's position, and its rotation.
    fn overridden(&self) -> [bool; 2] {
        (self.placement.simulated).map_or([false; 2], |(position, rotation)| {
            [position != *self.position, rotation != *self.rotation]
        })
    }

    /// A dynamic body goes where its own transform is put. A parent takes it along only in a teleport, or
    /// what rides a platform and is its child would be carried twice.
    fn place_dynamic(
        &mut self,
        axes: Mat3,
        parent: Option<Entity>,
        around: &Surroundings,
        step: Step,
    ) {
        let overridden = self.overridden();
        let placement = &mut *self.placement;
        let turn = axes * placement.axes.transpose();
        let mut frame = Pose {
            translation: self.global.translation() * AXES,
            rotation: Quat::from_mat3(&turn).normalize(),
        };
        let mut put = [
            (self.local.translation - placement.local.translation) * AXES != Vec3::ZERO,
            self.local.rotation != placement.local.rotation,
        ];
        let seconds = step.seconds.max(around.frame.delta_secs());
        if placement.simulated.is_none()
            || placement.parent != parent
            || turn.determinant() < 0.0
            || put == [false; 2]
                && around.observe(self.entity, &mut placement.track, frame, seconds)
                    == Movement::Teleport
        {
            put = [true; 2];
        }
        if put[0] && !overridden[0] {
            self.position.set_if_neq(frame.position());
        }
        if put[1] {
            frame.rotation = Pose::of(self.global).rotation;
            placement.axes = Mat3::from_quat(frame.rotation.inverse()) * axes;
            if !overridden[1] {
                self.rotation.set_if_neq(frame.rotation());
            }
        }
        // The parent has moved away from under it, so its transform is to be written even if it sleeps.
        if frame.translation.distance(widen(self.position.0)) > 1e-3 * UNIT {
            self.position.set_changed();
        }
        (placement.frame, placement.writes) = (frame, [true; 2]);
    }

    /// Any other body follows its transform, and is kinematic from the first time that that moves smoothly.
    fn place_steered(
        &mut self,
        axes: Mat3,
        around: &Surroundings,
        step: Step,
        commands: &mut Commands,
    ) {
        let (overridden, drawn) = (self.overridden(), Pose::of(self.global));
        let placement = &mut *self.placement;
        placement.frame = drawn;
        placement.axes = Mat3::from_quat(drawn.rotation.inverse()) * axes;
        let movement = around.observe(self.entity, &mut placement.track, drawn, step.seconds);
        if placement.simulated.is_none() {
            (placement.track, placement.teleported) = (Track::at(drawn), true);
        }
        let teleported = std::mem::take(&mut placement.teleported);
        if overridden != [false; 2] {
            placement.goal = Pose::new(&self.position, &self.rotation);
            placement.track = Track::at(placement.goal);
        } else if teleported || movement == Movement::Teleport {
            placement.goal = placement.track.drawn;
            self.position.set_if_neq(placement.goal.position());
            self.rotation.set_if_neq(placement.goal.rotation());
        }
        placement.writes = overridden;

        let (pose, centre) = (placement.goal, widen(self.centre.0));
        let present = Velocity {
            linear: widen(self.linear.0),
            angular: widen_spin(*self.angular),
        };
        let follows = pose != placement.track.drawn && step.simulated > 0.0;
        if !self.kind.is_static() {
            placement.own = present.changed_or(placement.total, placement.own);
        } else if follows {
            commands.entity(self.entity).try_insert(bodies::kinematic());
        } else {
            return;
        }
        let mut added = Velocity::default();
        if follows {
            placement.goal = placement.track.advance(&pose, step.seconds, step.left);
            added = Velocity::between(&pose, &placement.goal, centre, step.simulated);
        }
        let own = placement.own;
        placement.total = Velocity {
            linear: (own.linear + added.linear).map(finite) * AXES,
            angular: widen_spin(narrow_spin((own.angular + added.angular).map(finite))),
        };
        (self.linear).set_if_neq(LinearVelocity(narrow(placement.total.linear)));
        (self.angular).set_if_neq(narrow_spin(placement.total.angular));
        let spins = own.angular != Vec3::ZERO;
        placement.writes[0] |= own.linear != Vec3::ZERO || spins && centre.length() > 1e-4 * UNIT;
        placement.writes[1] |= spins;
        if self.sleeping && placement.total != Velocity::default() {
            commands.entity(self.entity).try_remove::<Sleeping>();
        }
    }

    /// Eases only what physics moves. Easing would undo what anything else does to the transform.
    fn ease(&mut self, has_mover: bool, commands: &mut Commands) {
        let [slides, turns] = self.placement.writes;
        let wanted = [slides && !has_mover, turns].map(|moves| moves && !self.kind.is_static());
        if std::mem::replace(&mut self.placement.eased, wanted) != wanted {
            (commands.entity(self.entity))
                .try_remove::<(TranslationInterpolation, RotationInterpolation)>()
                .try_insert_if(TranslationInterpolation, || wanted[0])
                .try_insert_if(RotationInterpolation, || wanted[1]);
        }
    }
}

type Moved = Or<(Changed<Position>, Changed<Rotation>)>;

/// Takes back avian's own reading of the transforms.
pub(super) fn keep_poses(mut bodies: Query<(&Placement, &mut Position, &mut Rotation), Moved>) {
    for (placement, mut position, mut rotation) in &mut bodies {
        if let Some(simulated) = placement.simulated {
            position.set_if_neq(simulated.0);
            rotation.set_if_neq(simulated.1);
        }
    }
}

impl Placement {
    /// For a body that is made after the transforms have been read for this step.
    pub fn within_step(local: Transform) -> Self {
        Self { local, ..default() }
    }

    /// Ends the step of a body that avian has left at `reached`, and returns where it really is.
    fn finish(&mut self, reached: Pose, is_dynamic: bool) -> Pose {
        if is_dynamic {
            self.track.drawn = reached;
            return reached;
        }
        // What it has done beyond following is its own movement, which the transform is to make too.
        let drawn = &mut self.track.drawn;
        if self.writes[0] {
            drawn.translation = reached.translation + (drawn.translation - self.goal.translation);
            self.goal.translation = reached.translation;
        }
        if self.writes[1] {
            drawn.rotation = if drawn.rotation == self.goal.rotation {
                reached.rotation
            } else {
                (reached.rotation * self.goal.rotation.inverse() * drawn.rotation).normalize()
            };
            self.goal.rotation = reached.rotation;
        }
        self.goal
    }

    /// The transform that draws the entity where physics has taken it.
    fn transform(&self, world_from_parent: Affine3A) -> Transform {
        let (mut local, drawn) = (self.local, self.track.drawn);
        if self.writes[0] {
            let depth = world_from_parent.transform_point3(local.translation) * (1.0 - AXES);
            let moved = (world_from_parent.inverse()).transform_point3(drawn.translation + depth);
            local.translation = Vec3::select(AXES.cmpeq(Vec3::ONE), moved, local.translation);
        }
        if self.writes[1] {
            let above = orthonormal(world_from_parent.matrix3.into());
            let axes = above.transpose() * Mat3::from_quat(drawn.rotation) * self.axes;
            let turn = Quat::from_mat3(&axes).normalize();
            local.rotation = turn * turn.dot(local.rotation).signum();
        }
        if local.is_finite() { local } else { self.local }
    }
}

/// Writes what physics has moved to the transforms, in place of what avian has written.
pub(super) fn write_transforms(
    mut bodies: Query<
        (
            Entity,
            &RigidBody,
            &mut Placement,
            &mut Position,
            &mut Rotation,
        ),
        Moved,
    >,
    mut transforms: Query<&mut Transform>,
    parents: Query<&ChildOf>,
) {
    let mut due = Vec::new();
    for (entity, kind, mut placement, mut position, mut rotation) in &mut bodies {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.set_if_neq(placement.local);
        }
        if placement.simulated.is_none() {
            continue;
        }
        let reached = Pose::new(&position, &rotation);
        let pose = placement.finish(reached, kind.is_dynamic());
        if pose != reached {
            position.set_if_neq(pose.position());
            rotation.set_if_neq(pose.rotation());
        }
        placement.simulated = Some((*position, *rotation));
        if placement.writes != [false; 2] {
            due.push((parents.iter_ancestors(entity).count(), entity, placement));
        }
    }
    // A body under another needs that one's new transform.
    due.sort_by_key(|(depth, ..)| *depth);
    for (_, entity, mut placement) in due {
        let above = transforms.iter_many(parents.iter_ancestors(entity));
        let above = above.fold(Affine3A::IDENTITY, |inner, outer| {
            outer.compute_affine() * inner
        });
        placement.local = placement.transform(above);
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.set_if_neq(placement.local);
        }
    }
}
