//! How a character runs and jumps, in either dimension. Up is y.

use bevy::prelude::*;

/// How long a character ignores one-way edges after dropping from one.
const DROP_TIME: f32 = 0.2;
/// The least grip, so that a character can get off even perfect ice.
const LEAST_GRIP: f32 = 0.04;
/// The depth in a one-way edge, in metres, from which the solver no longer pushes a character out.
const SUNK: f32 = 0.06;

/// A controller's settings.
pub(crate) struct Gait {
    pub metre: f32,
    pub speed: f32,
    pub acceleration: f32,
    pub air_acceleration: f32,
    /// The least y that the normal of ground has.
    pub level: f32,
    pub jump_height: f32,
    pub jump_cut: f32,
    pub coyote_time: f32,
    pub jump_buffer: f32,
    pub max_fall_speed: f32,
}

impl Gait {
    /// The gap that counts as touching.
    fn skin(&self) -> f32 {
        self.metre * 0.01
    }

    /// The gap that can open in one step as the ground falls away, and that a character closes again.
    pub fn reach(&self, seconds: f32) -> f32 {
        (self.speed * seconds * 1.5).min(self.metre * 0.5) + self.skin()
    }
}

/// Something that a character touches, or nearly.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// Towards the character.
    pub normal: Vec3,
    pub gap: f32,
    pub velocity: Vec3,
    /// 1 for a plain surface, and 0 for perfect ice.
    pub grip: f32,
    pub one_way: bool,
}

/// What a character knows before one step of physics.
pub(crate) struct Moment<'a> {
    pub seconds: f32,
    pub gravity: f32,
    pub velocity: Vec3,
    /// The level direction to run in, no longer than one.
    pub wish: Vec3,
    pub jump: bool,
    pub duck: bool,
    pub touches: &'a [Touch],
}

/// What a character is doing, for animation and the like.
#[derive(Component, Clone, Debug, Default)]
pub struct CharacterState {
    /// The normal and the velocity of what it stands on.
    ground: Option<(Vec3, Vec3)>,
    /// The velocity that the last step asked for.
    asked: Vec3,
    /// The time left in which it may jump, in which a press counts, and in which it drops.
    coyote: f32,
    buffer: f32,
    dropping: f32,
    was_dropping: bool,
    jump_held: bool,
    jumping: bool,
}

impl CharacterState {
    /// Whether it stands on ground that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The direction in which that ground faces.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground.map(|(normal, _)| normal)
    }

    /// Whether it is rising in a jump whose button is still down.
    pub fn is_jumping(&self) -> bool {
        self.jumping
    }

    /// Whether it is in the air and on its way up, for whatever cause.
    pub fn is_rising(&self) -> bool {
        !self.is_grounded() && self.asked.y > 0.0
    }

    /// Whether it drops through one-way edges, if that has changed since this was last asked.
    pub(crate) fn drop_change(&mut self) -> Option<bool> {
        let drops = self.dropping > 0.0;
        (std::mem::replace(&mut self.was_dropping, drops) != drops).then_some(drops)
    }

    /// Moves on by one step, and returns the velocity for it.
    pub(crate) fn step(&mut self, gait: &Gait, now: &Moment) -> Vec3 {
        let ground = self.find_ground(gait, now);
        let mut velocity = match ground {
            Some(ground) => self.run(gait, now, &ground),
            None => self.fly(gait, now),
        };
        self.ground = ground.map(|ground| (ground.normal, ground.velocity));

        let pressed = now.jump && !self.jump_held;
        self.jump_held = now.jump;
        self.buffer = if pressed {
            gait.jump_buffer.max(1e-6)
        } else {
            self.buffer - now.seconds
        };
        self.coyote = if ground.is_some() {
            gait.coyote_time.max(1e-6)
        } else {
            self.coyote - now.seconds
        };
        self.dropping -= now.seconds;
        if self.buffer > 0.0 && self.coyote > 0.0 {
            if now.duck && ground.is_some_and(|ground| ground.one_way) {
                self.dropping = DROP_TIME;
            } else {
                let lift = ground.map_or(0.0, |ground| ground.velocity.y.max(0.0));
                velocity.y = (2.0 * now.gravity.max(0.0) * gait.jump_height).sqrt() + lift;
                self.jumping = true;
            }
            (self.buffer, self.coyote, self.ground) = (0.0, 0.0, None);
        }
        if self.jumping && !now.jump && velocity.y > 0.0 {
            velocity.y *= gait.jump_cut;
        }
        self.jumping &= now.jump && velocity.y > 0.0 && self.ground.is_none();
        self.asked = velocity;
        velocity
    }

    /// Whether something other than the character has thrown it upwards since the last step.
    fn is_thrown(&self, gait: &Gait, now: &Moment) -> bool {
        now.velocity.y - self.asked.y > gait.metre * 0.5
    }

    fn find_ground(&self, gait: &Gait, now: &Moment) -> Option<Touch> {
        let parting = |touch: &Touch| (now.velocity - touch.velocity).dot(touch.normal);
        let holds = |touch: &&Touch| {
            let leaves = parting(touch) > gait.metre * 0.5;
            // One that runs over a crest stays on the ground; one that bounces does not.
            let stays = if self.is_grounded() {
                !(leaves && self.is_thrown(gait, now))
            } else {
                !leaves && touch.gap <= gait.skin()
            };
            touch.normal.y >= gait.level && stays && !(touch.one_way && self.dropping > 0.0)
        };
        let next_gap = |touch: &&Touch| touch.gap + parting(touch) * now.seconds;
        now.touches
            .iter()
            .filter(holds)
            .min_by(|a, b| next_gap(a).total_cmp(&next_gap(b)))
            .copied()
    }

    fn run(&self, gait: &Gait, now: &Moment, ground: &Touch) -> Vec3 {
        // It keeps its speed over what it stood on, so a lift that turns round takes it along.
        let carried = self
            .ground
            .map_or(ground.velocity, |(_, velocity)| velocity);
        let change = gait.acceleration * ground.grip.clamp(LEAST_GRIP, 1.0);
        let level = steer(gait, now, now.velocity - carried, change);
        let along = level.with_y(-ground.normal.dot(level) / ground.normal.y);
        let closing = if ground.one_way && ground.gap <= -SUNK * gait.metre {
            -ground.gap / now.seconds
        } else if self.is_grounded() {
            -ground.gap.max(0.0) / now.seconds
        } else {
            // A landing is left to the solver, which may make it a bounce.
            (now.velocity - ground.velocity).dot(ground.normal).min(0.0)
        };
        ground.velocity + along + Vec3::Y * closing / ground.normal.y
    }

    fn fly(&self, gait: &Gait, now: &Moment) -> Vec3 {
        // Following the rim of a ledge has bent its way down, which is no reason to plunge.
        let least = if self.is_grounded() && now.velocity.y >= self.asked.y - gait.metre * 0.5 {
            0.0
        } else {
            -gait.max_fall_speed
        };
        steer(gait, now, now.velocity, gait.air_acceleration).with_y(now.velocity.y.max(least))
    }
}

/// The level velocity after steering for one step. Running into a steep slope would climb it, so that is left out.
fn steer(gait: &Gait, now: &Moment, velocity: Vec3, acceleration: f32) -> Vec3 {
    let steered = velocity
        .with_y(0.0)
        .move_towards(now.wish * gait.speed, acceleration * now.seconds);
    let steep = now
        .touches
        .iter()
        .filter(|touch| (0.05..gait.level).contains(&touch.normal.y));
    steep.fold(steered, |level, slope| {
        let away = slope.normal.with_y(0.0).normalize_or_zero();
        let allowed = -slope.gap.max(0.0) / now.seconds - now.velocity.y.max(0.0) * slope.normal.y;
        level + away * (allowed - level.dot(away)).max(0.0)
    })
}
