//! How a character runs and jumps, in either dimension. Up is y.

use bevy::prelude::*;

use super::CharacterInput;

/// How long a character ignores one-way edges after dropping from one.
const DROP_TIME: f32 = 0.2;
/// The least grip, so that a character can get off even perfect ice.
const LEAST_GRIP: f32 = 0.04;
/// The depth in a one-way edge, in metres, from which the solver no longer pushes a character out.
const SUNK: f32 = 0.06;

/// The y of a normal below which a surface is a wall, and holds nothing up.
pub(crate) const WALL: f32 = 0.05;

/// A controller's settings.
pub(crate) struct Gait {
    pub metre: f32,
    pub speed: f32,
    pub acceleration: f32,
    pub air_acceleration: f32,
    /// The least y that the normal of ground has.
    pub level: f32,
    pub step_height: f32,
    pub jump_height: f32,
    pub jump_cut: f32,
    pub coyote_time: f32,
    pub jump_buffer: f32,
    pub max_fall_speed: f32,
}

impl Gait {
    /// The gap that counts as touching.
    pub fn skin(&self) -> f32 {
        self.metre * 0.01
    }

    /// The gap that can open in one step as the ground falls away, and that a character closes again.
    fn slack(&self, seconds: f32) -> f32 {
        (self.speed * seconds * 1.5).min(self.metre * 0.5) + self.skin()
    }

    /// How far around it a character feels. One that is on the ground also feels for the next step down.
    pub fn reach(&self, seconds: f32, grounded: bool) -> f32 {
        let step = if grounded { self.step_height } else { 0.0 };
        self.slack(seconds).max(step + self.skin())
    }
}

/// Something that a character touches, or nearly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub collider: Entity,
    /// Towards the character.
    pub normal: Vec3,
    pub gap: f32,
    pub velocity: Vec3,
    /// How fast it turns about y.
    pub spin: f32,
    /// 1 for a plain surface, and 0 for perfect ice.
    pub grip: f32,
    pub one_way: bool,
    /// Whether it is the steep front of something low enough to walk onto.
    pub is_step: bool,
    /// Whether the character cannot push it aside.
    pub fixed: bool,
}

impl Touch {
    /// A `level` velocity over what has the velocity `base`, without the part that would run into this.
    ///
    /// It stops a hair short, because a box that is flush with a wall catches on the seams in it.
    pub fn stop(&self, gait: &Gait, level: Vec3, base: Vec3, seconds: f32) -> Vec3 {
        let hair = gait.skin() / 20.0;
        let away = self.normal.with_y(0.0).normalize_or_zero();
        let allowed = (self.velocity - base).dot(away) - (self.gap - hair).max(-hair) / seconds;
        level + away * (allowed - level.dot(away)).max(0.0)
    }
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
    ground: Option<Touch>,
    /// The velocity of what it stands on or last stood on, which it keeps in the air.
    carried: Vec3,
    /// The velocity that the last step asked for, and what the solver made of that.
    asked: Vec3,
    solved: Vec3,
    /// The time left in which it may jump, in which a press counts, and in which it drops.
    coyote: f32,
    buffer: f32,
    dropping: f32,
    was_dropping: bool,
    /// Whether the button was down in the last step, and in the last frame.
    jump_held: bool,
    jump_seen: bool,
    /// Whether it has gone down since the last step. A fast frame's press may be over before the next.
    jump_pressed: bool,
    jumping: bool,
}

pub(super) fn note_presses(mut characters: Query<(&CharacterInput, &mut CharacterState)>) {
    for (input, mut state) in &mut characters {
        if input.jump != state.jump_seen {
            state.jump_seen = input.jump;
            state.jump_pressed |= input.jump;
        }
    }
}

impl CharacterState {
    /// Whether it stands on ground that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The direction in which that ground faces.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground.map(|ground| ground.normal)
    }

    /// Whether it is rising in a jump whose button is still down.
    pub fn is_jumping(&self) -> bool {
        self.jumping
    }

    /// Whether it is in the air and on its way up, for whatever cause.
    pub fn is_rising(&self) -> bool {
        !self.is_grounded() && self.asked.y > 0.0
    }

    pub(crate) fn ground(&self) -> Option<Touch> {
        self.ground
    }

    /// It has been put somewhere else, and keeps nothing of how it moved.
    pub(crate) fn arrive(&mut self) {
        (self.ground, self.jumping) = (None, false);
        (self.carried, self.asked, self.solved) = default();
    }

    /// The step has another velocity than [`Self::step`] gave it.
    pub(crate) fn ask_instead(&mut self, velocity: Vec3) {
        self.asked = velocity;
    }

    pub(crate) fn end_step(&mut self, velocity: Vec3) {
        self.solved = velocity;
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
        self.ground = ground;
        self.carried = ground.map_or(self.carried, |ground| ground.velocity);

        let noted = std::mem::take(&mut self.jump_pressed);
        let (held, pressed) = (now.jump || noted, noted || now.jump && !self.jump_held);
        // A press that a step sees before any frame does is not to count again.
        (self.jump_held, self.jump_seen) = (now.jump, now.jump);
        let lift = self.carried.y.max(0.0);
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
                velocity.y = (2.0 * now.gravity.max(0.0) * gait.jump_height).sqrt() + lift;
                self.jumping = true;
            }
            (self.buffer, self.coyote, self.ground) = (0.0, 0.0, None);
        }
        if self.jumping && !held && velocity.y > lift {
            velocity.y = lift + (velocity.y - lift) * gait.jump_cut;
        }
        self.jumping &= held && velocity.y > 0.0 && self.ground.is_none();
        self.asked = velocity;
        velocity
    }

    /// Whether something other than the character has thrown it upwards since the last step.
    ///
    /// A bump that turns its own speed upwards has not.
    fn is_thrown(&self, gait: &Gait, now: &Moment) -> bool {
        let noticeable = gait.metre * 0.5;
        let (asked, solved) = (self.asked - self.carried, self.solved - self.carried);
        let has_bounced = asked.y < -noticeable;
        let is_faster = solved.length() > asked.length() + gait.metre * 0.1;
        now.velocity.y - self.solved.y > noticeable
            || solved.y - asked.y.max(0.0) > noticeable && (has_bounced || is_faster)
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
            let is_near = touch.gap <= gait.slack(now.seconds)
                || touch.gap <= (gait.step_height + gait.skin()) * touch.normal.y;
            touch.normal.y >= gait.level
                && is_near
                && stays
                && !(touch.one_way && self.dropping > 0.0)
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
        let carried = self.ground.map_or(ground.velocity, |old| old.velocity);
        let change = gait.acceleration * ground.grip.clamp(LEAST_GRIP, 1.0);
        let level = steer(gait, now, now.velocity - carried, ground.velocity, change);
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

    fn fly(&mut self, gait: &Gait, now: &Moment) -> Vec3 {
        // Following the rim of a ledge has bent its way down, which is no reason to plunge.
        let least = if self.is_grounded() && now.velocity.y >= self.asked.y - gait.metre * 0.5 {
            0.0
        } else {
            -gait.max_fall_speed
        };
        // A wall takes away the speed that a platform has given it.
        for wall in now.touches.iter().filter(|touch| touch.gap <= gait.skin()) {
            let away = wall.normal.with_y(0.0).normalize_or_zero();
            if wall.normal.y.abs() < gait.level {
                let into = self.carried.dot(away) - wall.velocity.dot(away).min(0.0);
                self.carried -= away * into.min(0.0);
            }
        }
        let own = now.velocity - self.carried;
        (self.carried + steer(gait, now, own, self.carried, gait.air_acceleration))
            .with_y(now.velocity.y.max(least))
    }
}

/// The level velocity over what has the velocity `base`, after steering for one step.
///
/// Running into a steep slope would climb it, so that is left out.
fn steer(gait: &Gait, now: &Moment, velocity: Vec3, base: Vec3, acceleration: f32) -> Vec3 {
    let steered = velocity
        .with_y(0.0)
        .move_towards(now.wish * gait.speed, acceleration * now.seconds);
    let touches = || now.touches.iter().filter(|touch| !touch.is_step);
    let steep = touches().filter(|touch| (WALL..gait.level).contains(&touch.normal.y));
    let level = steep.fold(steered, |level, slope| {
        // A slope falls back from what rises beside it.
        let rise = (now.velocity.y - slope.velocity.y).max(0.0) * now.seconds;
        let gap = slope.gap.max(0.0) + rise * slope.normal.y;
        Touch { gap, ..*slope }.stop(gait, level, base, now.seconds)
    });
    let walls = touches().filter(|touch| touch.fixed && touch.normal.y.abs() < 1e-3);
    walls.fold(level, |level, wall| {
        wall.stop(gait, level, base, now.seconds)
    })
}
