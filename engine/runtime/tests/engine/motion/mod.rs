//! How bodies, characters and triggers move, in both dimensions and at several frame rates.
//!
//! Lengths here are in metres, of 100 pixels in 2D. Each test lays its cases side by side in one world.

mod characters;
mod colliders;
mod platforms;
mod random_walk;
mod riders;
mod triggers;

use std::time::Duration;

use bevy::{
    prelude::*,
    time::{TimeSystems, TimeUpdateStrategy},
};
use dunlin_engine::{parts::Mover, prelude::*};
use serde_json::json;

use crate::support::{Game, MAIN, scene};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dim {
    Two,
    Three,
}

const DIMS: [Dim; 2] = [Dim::Two, Dim::Three];

impl Dim {
    fn unit(self) -> f32 {
        self.pick(100.0, 1.0)
    }

    fn pick<T>(self, flat: T, spatial: T) -> T {
        if self == Self::Two { flat } else { spatial }
    }

    /// From a character's feet to its middle.
    fn waist(self) -> f32 {
        self.pick(0.32, 0.9)
    }

    fn vector(self, vector: Vec3) -> String {
        let Vec3 { x, y, z } = vector * self.unit();
        self.pick(format!("({x}, {y})"), format!("({x}, {y}, {z})"))
    }

    fn cuboid(self, width: f32, height: f32, depth: f32) -> String {
        let size = self.vector(Vec3::new(width, height, depth));
        self.pick(
            format!(r#""Collider2d": (shape: Rectangle(size: {size}))"#),
            format!(r#""Collider3d": (shape: Cuboid(size: {size}))"#),
        )
    }

    fn ball(self, radius: f32) -> String {
        let radius = radius * self.unit();
        self.pick(
            format!(r#""Collider2d": (shape: Circle(radius: {radius}))"#),
            format!(r#""Collider3d": (shape: Sphere(radius: {radius}))"#),
        )
    }

    fn body(self, fields: &str) -> String {
        format!(r#""RigidBody{}": ({fields})"#, self.pick("2d", "3d"))
    }

    /// A dynamic box of side 0.4.
    fn small_crate(self) -> String {
        format!("{}, {}", self.cuboid(0.4, 0.4, 0.4), self.body(""))
    }

    fn character(self) -> String {
        let name = self.pick("CharacterController2d", "CharacterController3d");
        format!(r#""{name}": (), "CharacterInput": (from_player: false)"#)
    }

    /// One that waits for [`Run::switch_on`].
    fn mover(self, [x, y]: [f32; 2], speed: f32, mode: &str) -> String {
        let [x, y, speed] = [x, y, speed].map(|length| length * self.unit());
        format!(r#""Mover": (path: [({x}, {y}, 0)], speed: {speed}, mode: {mode}, active: false)"#)
    }
}

/// How long the frames are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Clock {
    /// One step each, as in a replay.
    Lockstep,
    /// So many a second, with bodies eased between steps as in a window.
    Window(u32),
    /// From 4 to 90 ms, in a window.
    Uneven,
}

const CLOCKS: [Clock; 5] = [
    Clock::Lockstep,
    Clock::Window(30),
    Clock::Window(60),
    Clock::Window(144),
    Clock::Uneven,
];

/// What game code does to a transform in each frame, for some seconds.
#[derive(Component, Clone, Copy, Default)]
struct Animated {
    velocity: Vec3,
    spin: Vec3,
    seconds: f32,
}

fn animate(mut animated: Query<(&mut Transform, &mut Animated)>, time: Res<Time>) {
    for (mut transform, mut by) in &mut animated {
        let seconds = time.delta_secs().min(by.seconds);
        if seconds > 0.0 {
            by.seconds -= seconds;
            transform.translation += by.velocity * seconds;
            transform.rotate(Quat::from_scaled_axis(by.spin * seconds));
        }
    }
}

/// One case, which has a stretch of the world to itself.
#[derive(Clone, Debug)]
struct Lane {
    dim: Dim,
    number: usize,
    name: String,
}

impl Lane {
    fn id(&self, part: &str) -> String {
        format!("{part}_{}", self.number)
    }

    fn origin(&self) -> Vec3 {
        // The lanes lie on both sides of the origin, where positions are most exact.
        let side = if self.number.is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        Vec3::X * side * 24.0 * self.number.div_ceil(2) as f32
    }
}

#[derive(Default)]
struct Stage {
    entities: Vec<String>,
    files: Vec<(String, Vec<u8>)>,
    lanes: usize,
}

impl Stage {
    fn lane(&mut self, dim: Dim, name: impl std::fmt::Debug) -> Lane {
        self.lanes += 1;
        Lane {
            dim,
            number: self.lanes - 1,
            name: format!("{dim:?} {name:?}"),
        }
    }

    /// Adds an entity under `parent`, or with an empty one at the lane's origin.
    fn place(&mut self, lane: &Lane, [id, parent]: [&str; 2], mut at: Transform, components: &str) {
        let mut under = format!(r#"parent: "{}", "#, lane.id(parent));
        if parent.is_empty() {
            (at.translation, under) = (at.translation + lane.origin(), String::new());
        }
        let tuple = |numbers: &[f32]| format!("{numbers:?}").replace('[', "(").replace(']', ")");
        let transform = format!(
            "(translation: {}, rotation: {}, scale: {})",
            tuple(&(at.translation * lane.dim.unit()).to_array()),
            tuple(&at.rotation.to_array()),
            tuple(&at.scale.to_array()),
        );
        self.entities.push(format!(
            r#""{}": ({under}components: {{"Transform": {transform}, {components}}})"#,
            lane.id(id)
        ));
    }

    fn add(&mut self, lane: &Lane, id: &str, [x, y]: [f32; 2], components: &str) {
        self.place(lane, [id, ""], Transform::from_xyz(x, y, 0.0), components);
    }

    fn add_under(&mut self, lane: &Lane, ids: [&str; 2], [x, y]: [f32; 2], components: &str) {
        self.place(lane, ids, Transform::from_xyz(x, y, 0.0), components);
    }

    /// A box that stands still, from its left, bottom, right and top.
    fn block(&mut self, lane: &Lane, id: &str, [left, bottom, right, top]: [f32; 4]) {
        let centre = [left.midpoint(right), bottom.midpoint(top)];
        let size = lane.dim.cuboid(right - left, top - bottom, 6.0);
        self.add(lane, id, centre, &size);
    }

    fn hero(&mut self, lane: &Lane, [x, feet]: [f32; 2]) {
        let at = [x, feet + lane.dim.waist()];
        self.add(lane, "hero", at, &lane.dim.character());
    }

    /// The components of a solid with this anticlockwise outline: a shape, or a model that is 6 deep.
    fn solid(&mut self, dim: Dim, outline: &[[f32; 2]]) -> String {
        let points = Vec::from_iter(outline.iter().copied().map(Vec2::from));
        if dim == Dim::Two {
            let outline = Vec::from_iter(points.iter().map(|point| dim.vector(point.extend(0.0))));
            let outline = outline.join(", ");
            return format!(r#""WorldShape": (outline: [{outline}]), "WorldShapeSolid": ()"#);
        }
        let mut corners = Vec::new();
        for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
            let [a, b, c, d] = [a.extend(3.0), a.extend(-3.0), b.extend(-3.0), b.extend(3.0)];
            corners.extend([a, b, c, a, c, d]);
        }
        for part in dunlin_geometry::Polygon::new(points, Vec::new()).convex_parts() {
            for pair in part[1..].windows(2) {
                corners.extend([part[0], pair[0], pair[1]].map(|point| point.extend(3.0)));
                corners.extend([part[0], pair[1], pair[0]].map(|point| point.extend(-3.0)));
            }
        }
        self.model(&corners)
    }

    /// The components of a model of these triangles, with a collider of them.
    fn model(&mut self, corners: &[Vec3]) -> String {
        let name = format!("model{}", self.files.len());
        let bytes = Vec::from_iter(
            corners
                .iter()
                .flat_map(Vec3::to_array)
                .flat_map(f32::to_le_bytes),
        );
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap());
        let gltf = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "buffers": [{"uri": format!("{name}.bin"), "byteLength": bytes.len()}],
            "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3",
                "min": min.to_array(), "max": max.to_array(),
            }],
        });
        self.files
            .push((format!("{name}.gltf"), gltf.to_string().into()));
        self.files.push((format!("{name}.bin"), bytes));
        format!(r#""Model": (path: "{name}.gltf"), "Collider3d": (shape: Mesh)"#)
    }

    fn start(&self, clock: Clock) -> Run {
        let mut game = Game::new(&[(MAIN, &scene(&self.entities.join(",\n")))]);
        (self.files.iter()).for_each(|(file, bytes)| game.write(file, bytes));
        game.app.add_systems(Update, animate);
        if clock != Clock::Lockstep {
            let mut chance = fastrand::Rng::with_seed(7);
            // Only Bevy's clock is told the length of a frame. To all else, time is as in a window.
            let tick = move |mut strategy: ResMut<TimeUpdateStrategy>| {
                *strategy = TimeUpdateStrategy::ManualDuration(match clock {
                    Clock::Window(rate) => Duration::from_secs(1) / rate,
                    _ if chance.u8(..8) == 0 => Duration::from_millis(chance.u64(40..90)),
                    _ => Duration::from_millis(chance.u64(4..30)),
                });
            };
            let free = |mut strategy: ResMut<TimeUpdateStrategy>| *strategy = default();
            (game.app).add_systems(First, (tick.before(TimeSystems), free.after(TimeSystems)));
        }
        let root = game.start(MAIN);
        Run {
            game,
            root,
            clock,
            failures: Vec::new(),
        }
    }
}

fn rectangle([left, bottom, right, top]: [f32; 4]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A running stage. It fails its test when it is dropped, with every case that went wrong.
struct Run {
    game: Game,
    root: Entity,
    clock: Clock,
    failures: Vec<(usize, String)>,
}

impl Run {
    fn get<C: Component>(&self, lane: &Lane, id: &str) -> &C {
        self.game.get(self.root, &lane.id(id))
    }

    fn entity(&mut self, lane: &Lane, id: &str) -> EntityWorldMut<'_> {
        let entity = self.game.find(self.root, &lane.id(id)).unwrap().id();
        self.game.app.world_mut().entity_mut(entity)
    }

    /// Where an entity is drawn, from the lane's origin.
    fn at(&self, lane: &Lane, id: &str) -> Vec3 {
        self.get::<GlobalTransform>(lane, id).translation() / lane.dim.unit() - lane.origin()
    }

    fn feet(&self, lane: &Lane) -> Vec3 {
        self.at(lane, "hero") - Vec3::Y * lane.dim.waist()
    }

    /// Where an entity is drawn, in the space of another.
    fn on(&self, lane: &Lane, id: &str, ground: &str) -> Vec3 {
        let [own, ground] = [id, ground].map(|id| self.get::<GlobalTransform>(lane, id));
        own.reparented_to(ground).translation / lane.dim.unit()
    }

    fn is_grounded(&self, lane: &Lane) -> bool {
        self.get::<CharacterState>(lane, "hero").is_grounded()
    }

    fn steer(&mut self, lane: &Lane, movement: [f32; 2], jump: bool) {
        let mut hero = self.entity(lane, "hero");
        let mut input = hero.get_mut::<CharacterInput>().unwrap();
        (input.movement, input.jump) = (movement.into(), jump);
    }

    fn switch_on(&mut self, lane: &Lane, id: &str) {
        self.entity(lane, id).get_mut::<Mover>().unwrap().active = true;
    }

    fn put(&mut self, lane: &Lane, id: &str, [x, y]: [f32; 2]) {
        let at = (lane.origin() + Vec3::new(x, y, 0.0)) * lane.dim.unit();
        self.entity(lane, id)
            .get_mut::<Transform>()
            .unwrap()
            .translation = at;
    }

    fn now(&self) -> f32 {
        self.game.app.world().resource::<Time>().elapsed_secs()
    }

    /// Runs for some time, and calls `each` after every frame.
    fn watch(&mut self, seconds: f32, mut each: impl FnMut(&mut Self)) {
        let end = self.now() + seconds - 1e-3;
        while self.now() < end {
            self.game.app.update();
            each(self);
        }
    }

    fn wait(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Notes the first thing that goes wrong in a lane.
    fn check(&mut self, lane: &Lane, holds: bool, what: impl std::fmt::Debug) {
        if !holds
            && self
                .failures
                .iter()
                .all(|(failed, _)| *failed != lane.number)
        {
            let failure = format!("{} at {:.2} s: {what:?}", lane.name, self.now());
            self.failures.push((lane.number, failure));
        }
    }

    fn check_near(&mut self, lane: &Lane, found: Vec3, wanted: Vec3, slack: f32) {
        let holds = found.abs_diff_eq(wanted, slack);
        self.check(lane, holds, format_args!("{found} is not {wanted}"));
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let failures = Vec::from_iter(self.failures.iter().map(|(_, failure)| failure));
        let clock = self.clock;
        assert!(
            failures.is_empty() || std::thread::panicking(),
            "{clock:?}: {failures:#?}"
        );
    }
}
