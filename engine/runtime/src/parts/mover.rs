//! Moving along a path.

use bevy::prelude::*;
use dunlin_data::Value;

use super::{Part, mover_steps, settle};
use crate::{
    Authored,
    attributes::{Dimension, FactoryKey, FieldHandle, InputField, OutputField, ValueRange},
    memory::InnerState,
    reflect::Plain,
};

/// Moves the entity along a path that starts where it stands: a door, a lift or a patrol.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Mover").category("Logic"))]
#[require(Transform)]
pub struct Mover {
    /// The points that it goes to, in its own space.
    #[reflect(@Dimension::Length, @FieldHandle::Path)]
    pub path: Vec<Vec3>,
    /// What it does at the end of the path, and when it is switched off.
    pub mode: MoverMode,
    /// How fast it goes.
    #[reflect(@InputField, @Dimension::Speed, @ValueRange::at_least(0))]
    pub speed: f32,
    /// Whether it goes.
    #[reflect(@InputField)]
    pub active: bool,
    /// How far along the path it is, from 0 to 1.
    #[reflect(@OutputField)]
    pub progress: f32,
    /// On while it is at the end of the path.
    #[reflect(@OutputField)]
    pub arrived: bool,
}

/// How a [`Mover`] uses its path.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default)]
#[non_exhaustive]
pub enum MoverMode {
    /// Goes to the end while it is active, and back to the start while it is not, as a door does.
    #[default]
    Return,
    /// Goes to the end and stays there.
    Once,
    /// Goes to and fro.
    PingPong,
    /// Goes on from the last point to the start, and round again.
    Loop,
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            path: vec![Vec3::Y],
            mode: MoverMode::Return,
            speed: 1.0,
            active: true,
            progress: 0.0,
            arrived: false,
        }
    }
}

/// How far a mover has come. It outlasts a change to the [`Mover`], so that tuning one does not send it back.
#[derive(Component, Clone, Copy, Default)]
pub(super) struct Journey {
    pub distance: f32,
    backwards: bool,
    /// Where the path starts.
    start: Vec3,
    /// Where the entity was last put.
    put: Option<Vec3>,
    /// Where physics has it, from the start and before its own rotation, unless that is where it is drawn.
    pub simulated: Option<Vec3>,
    /// The last speed that was not zero.
    pub pace: f32,
}

impl Journey {
    /// Puts the entity at `way` from the start of the path.
    pub fn put(&mut self, transform: &mut Mut<Transform>, way: Vec3, authored: Option<&Authored>) {
        self.follow(transform.translation, authored);
        let put = self.start + way;
        self.put = Some(put);
        if transform.translation != put {
            transform.translation = put;
        }
    }

    /// Goes on for some time along a path of this length. Returns whether it is at the end, or has turned there.
    pub fn advance(&mut self, mover: &Mover, length: f32, seconds: f32) -> Option<bool> {
        let stride = mover.speed.max(0.0) * seconds;
        if !(length > 0.0 && length.is_finite() && stride.is_finite()) {
            return None;
        }
        let reached = match (mover.mode, mover.active) {
            (MoverMode::Return, false) => self.distance - stride,
            (_, false) => self.distance,
            (MoverMode::Loop, true) => (self.distance + stride) % length,
            (MoverMode::PingPong, true) if stride > 0.0 => return Some(self.swing(length, stride)),
            (_, true) => self.distance + stride,
        };
        self.distance = reached.clamp(0.0, length);
        self.backwards = reached >= length || (self.backwards && reached > 0.0);
        Some(self.distance >= length)
    }

    /// What is left of a stride at a turn counts for the way back, or each turn would lose part of a frame.
    fn swing(&mut self, length: f32, stride: f32) -> bool {
        let ahead = self.distance.min(length);
        let to_end = if self.backwards {
            length + ahead
        } else {
            length - ahead
        };
        let past_end = (stride - to_end).rem_euclid(2.0 * length);
        if stride < to_end && !self.backwards {
            self.distance = ahead + stride;
        } else if stride < ahead && self.backwards {
            self.distance = ahead - stride;
        } else {
            (self.distance, self.backwards) =
                ((length - past_end).abs().min(length), past_end < length);
        }
        stride >= to_end
    }

    /// Follows whatever else has moved the entity to `now`. An edit to its scene puts it at the start of
    /// the path, and anything else takes the path along.
    fn follow(&mut self, now: Vec3, authored: Option<&Authored>) {
        // Physics rounds a body's place on its way through world space.
        let is_here = |place: Vec3| place.abs_diff_eq(now, 1e-3 + 1e-5 * now.length());
        match self.put {
            None => self.start = now,
            Some(put) if is_here(put) => {}
            Some(put) => {
                let home = authored.and_then(Authored::translation);
                self.start = (home.filter(|home| is_here(*home))).unwrap_or(self.start + now - put);
            }
        }
    }
}

impl Mover {
    /// The corners of its way from where that starts, in the space of its parent, and its length.
    pub(super) fn route(&self, place: &Transform) -> (Vec<Vec3>, f32) {
        let closing = (self.mode == MoverMode::Loop).then_some(&Vec3::ZERO);
        let points: Vec<Vec3> = [&Vec3::ZERO]
            .into_iter()
            .chain(&self.path)
            .chain(closing)
            .map(|point| place.rotation * (place.scale * *point))
            .collect();
        let length = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        (points, length)
    }
}

/// Where its scene puts an entity.
fn home(world: &World, entity: Entity) -> Vec3 {
    let authored = world.get::<Authored>(entity);
    authored.and_then(Authored::translation).unwrap_or_default()
}

/// The way is measured from where the scene puts the entity, so a door that the designer moves stays open.
impl InnerState for Mover {
    const ALWAYS_KEPT: bool = true;

    fn save(world: &World, entity: Entity) -> Option<Value> {
        let journey = world.get::<Journey>(entity)?;
        let moved = journey.start - home(world, entity);
        (journey.distance > 0.0 || moved != Vec3::ZERO).then(|| {
            Value::structure([
                ("distance", journey.distance.to_value()),
                ("backwards", journey.backwards.to_value()),
                ("moved", moved.to_value()),
            ])
        })
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let (mover, place) = (world.get::<Self>(entity)?, world.get::<Transform>(entity)?);
        let (points, length) = mover.route(place);
        let (home, saved) = (home(world, entity), |name| state?.field(name));
        // It is anything but zero only if the entity keeps its transform.
        let offset = place.translation - home;
        // A save may have only the fields, which tell the distance too.
        let distance = match saved("distance") {
            Some(distance) => distance.as_f32()?,
            None if mover.progress > 0.0 => mover.progress * length,
            None => nearest(&points, offset),
        };
        let distance = distance.min(length).max(0.0);
        let way = along(&points, distance);
        let start = match saved("moved").and_then(Vec3::from_value) {
            _ if offset == Vec3::ZERO => home,
            Some(moved) => home + moved,
            None => place.translation - way,
        };
        let put = Some(start + way).filter(|put| put.is_finite());
        world.get_mut::<Transform>(entity)?.translation = put?;
        world.entity_mut(entity).insert(Journey {
            distance,
            backwards: saved("backwards").and_then(Value::as_bool) == Some(true),
            start,
            put,
            ..default()
        });
        Some(())
    }
}

impl Part for Mover {
    const MODULE: &'static str = "Movers";

    fn step(entity: &mut EntityWorldMut, seconds: f32) {
        let (Some(mover), Some(&place)) = (entity.get::<Self>(), entity.get::<Transform>()) else {
            return;
        };
        let earlier = entity.get::<Journey>().copied();
        let mut journey = earlier.unwrap_or_default();
        let seconds = match earlier {
            _ if mover_steps::is_held(entity.world()) => 0.0,
            // Most of a long first frame passed before the entity was there.
            None => seconds.min(1.0 / 60.0),
            Some(_) => seconds,
        };
        let (points, length) = mover.route(&place);
        let before = along(&points, journey.distance);
        let Some(arrived) = journey.advance(mover, length, seconds) else {
            return;
        };
        let way = along(&points, journey.distance);
        if earlier.is_some() && way != before {
            journey
                .simulated
                .get_or_insert(place.rotation.inverse() * before);
        }
        if let Ok((mut transform, authored)) =
            entity.get_components_mut::<(&mut Transform, Option<&Authored>)>()
        {
            journey.put(&mut transform, way, authored);
        }
        entity.insert(journey);
        settle(entity, |mover: &mut Self| {
            (mover.progress, mover.arrived) = (journey.distance / length, arrived)
        });
    }
}

pub(super) fn along(points: &[Vec3], mut distance: f32) -> Vec3 {
    for leg in points.windows(2) {
        let length = leg[0].distance(leg[1]);
        if distance < length {
            return leg[0].lerp(leg[1], distance / length);
        }
        distance -= length;
    }
    points.last().copied().unwrap_or_default()
}

/// The distance along `points` at which they come nearest to `point`.
fn nearest(points: &[Vec3], point: Vec3) -> f32 {
    let mut before = 0.0;
    let legs = points.windows(2).map(|leg| {
        let (direction, length) = (leg[1] - leg[0]).normalize_and_length();
        let part = (point - leg[0]).dot(direction).max(0.0).min(length);
        let found = (point.distance(leg[0] + direction * part), before + part);
        before += length;
        found
    });
    let best = legs.min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(0.0, |(_, distance)| distance)
}
