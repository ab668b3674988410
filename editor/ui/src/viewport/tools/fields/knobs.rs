//! The handles and the lines that show a field.

use dunlin_data::schema::FieldHandle;
use egui::{Color32, Stroke};
use glam::Vec3;

use super::{
    super::{colliders, scenery::arrow},
    find::{Data, Spot},
};
use crate::viewport::{
    Bounds, Constraint, Handle, HandleShape, Sketch, Stage, colors, sketch::circle,
};

/// A handle for a size stays this many points from the middle, so that a size of zero can be dragged.
const LEAST: f32 = 16.0;
/// How many points from the middle the knobs of an angle and a direction are. The move tool's arrows end before that.
const ANGLE_ARM: f32 = 108.0;
const DIRECTION_ARM: f32 = 132.0;
/// The components whose form is drawn elsewhere.
const DRAWN: [&str; 4] = [
    colliders::FLAT,
    colliders::SPATIAL,
    "bevy.PointLight",
    "bevy.SpotLight",
];

/// What one handle of a field takes hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Knob {
    /// The side or the corner that lies this way in the field's space.
    Side(Vec3),
    /// The field itself, or the point of a list with this index.
    Point(Option<usize>),
    /// A new point, with its index and its place in the field's space.
    Insert(usize, Vec3),
    /// The end of an arm that turns.
    Arm,
}

fn color(spot: &Spot) -> Color32 {
    if DRAWN[..2].contains(&spot.component.as_str()) {
        colors().success
    } else {
        colors().warning
    }
}

impl Spot {
    pub fn world(&self, point: Vec3) -> Vec3 {
        self.space.transform_point3(point)
    }

    /// The length of the field's space, in a direction of it, that one point of the screen covers.
    pub fn point_size(&self, stage: &Stage<'_>, direction: Vec3) -> f32 {
        stage.lens.point_size(self.world(Vec3::ZERO)).abs()
            / self
                .space
                .transform_vector3(direction.normalize_or(Vec3::X))
                .length()
    }

    /// The normal of the world's plane that holds two directions of the field's space.
    fn normal(&self, u: Vec3, v: Vec3) -> Vec3 {
        self.space
            .transform_vector3(u)
            .cross(self.space.transform_vector3(v))
            .normalize_or(Vec3::Z)
    }

    /// The lines between its points, each with the index of the point that it leads to.
    pub fn links(&self) -> Vec<(usize, [Vec3; 2])> {
        let Data::Points(points) = &self.data else {
            return Vec::new();
        };
        let mut links: Vec<_> = points
            .windows(2)
            .enumerate()
            .map(|(at, pair)| (at + 1, [pair[0], pair[1]]))
            .collect();
        match points[..] {
            [first, _, .., last] if self.kind == FieldHandle::Polygon => {
                links.push((points.len(), [last, first]))
            }
            // A mover's way starts where it stands.
            [first, ..] if self.component == "dunlin.Mover" => links.push((0, [Vec3::ZERO, first])),
            _ => {}
        }
        links
    }

    /// The direction in its own space that an angle or a direction points in.
    fn pointing(&self, flat: bool) -> Vec3 {
        match self.data {
            Data::Number(angle) if flat => Vec3::new(angle.cos(), angle.sin(), 0.0),
            Data::Number(angle) => Vec3::new(angle.cos(), 0.0, -angle.sin()),
            Data::Vector(direction) => direction.normalize_or(Vec3::X),
            _ => Vec3::X,
        }
    }

    fn arm(&self, stage: &Stage<'_>) -> Vec3 {
        let direction = self.pointing(stage.lens.is_flat());
        direction
            * self.point_size(stage, direction)
            * if self.kind == FieldHandle::Angle {
                ANGLE_ARM
            } else {
                DIRECTION_ARM
            }
    }

    /// The middle and half the size of what a size covers.
    fn extent(&self) -> (Vec3, Vec3) {
        match self.data {
            Data::Number(height) if self.kind == FieldHandle::Height => {
                (Vec3::ZERO, Vec3::Y * height.abs() / 2.0)
            }
            Data::Number(radius) => (Vec3::ZERO, Vec3::splat(radius.abs())),
            Data::Vector(size) => (Vec3::ZERO, size.abs() / 2.0),
            Data::Rect(min, max) => (min.midpoint(max), (max - min).abs() / 2.0),
            Data::Points(_) => Default::default(),
        }
    }
}

pub(super) fn guide(stage: &Stage<'_>, sketch: &Sketch<'_>, spot: &Spot) {
    if DRAWN.contains(&spot.component.as_str()) {
        return;
    }
    let (stroke, faint) = (
        Stroke::new(1.5, color(spot)),
        Stroke::new(1.0, color(spot).gamma_multiply(0.45)),
    );
    let (origin, (middle, half), flat) =
        (spot.world(Vec3::ZERO), spot.extent(), stage.lens.is_flat());
    match (spot.kind, &spot.data) {
        (FieldHandle::Radius | FieldHandle::Range, _) => {
            let normals: &[Vec3] = if flat {
                &[Vec3::Z]
            } else if spot.has_height {
                &[Vec3::Y]
            } else {
                &Vec3::AXES
            };
            for normal in normals {
                sketch.path(
                    circle(Vec3::ZERO, *normal, half.x).map(|point| spot.world(point)),
                    stroke,
                );
            }
        }
        (FieldHandle::Reach, _) => sketch.line(origin, spot.world(Vec3::NEG_Z * half), stroke),
        (FieldHandle::Height, _) => sketch.line(spot.world(-half), spot.world(half), stroke),
        (FieldHandle::Box, _) => sketch.outline(&spot.space, &Bounds::around(middle, half), stroke),
        (FieldHandle::Direction, _) => arrow(
            stage,
            sketch,
            origin,
            spot.world(spot.arm(stage) * 0.94),
            stroke,
        ),
        (FieldHandle::Angle, Data::Number(angle)) => {
            let reach = spot.arm(stage).length() * 0.45;
            let swept = |step: u8| {
                Spot {
                    data: Data::Number(angle % std::f32::consts::TAU * f32::from(step) / 32.0),
                    ..spot.clone()
                }
                .pointing(flat)
            };
            sketch.path(
                [origin]
                    .into_iter()
                    .chain((0..=32).map(|step| spot.world(swept(step) * reach))),
                faint,
            );
            sketch.line(origin, spot.world(spot.arm(stage)), stroke);
        }
        (_, Data::Vector(point)) => sketch.line(origin, spot.world(*point), faint),
        _ => spot
            .links()
            .into_iter()
            .for_each(|(_, ends)| sketch.path(ends.map(|end| spot.world(end)), stroke)),
    }
}

pub(super) fn of(stage: &Stage<'_>, spot: &Spot) -> Vec<(Knob, Handle)> {
    let (name, flat) = (&spot.name, stage.lens.is_flat());
    let handle = |title: String, at: Vec3| {
        let key = (&spot.entity, &spot.component, spot.path.to_string(), &title);
        Handle::new(key, &title, spot.world(at)).color(color(spot))
    };
    let point = |title: String, at: Vec3| {
        handle(title, at).constraint(freedom(stage, spot, spot.world(at)))
    };
    match (spot.kind, &spot.data) {
        // At the entity's own position it would take the drags that are meant for the entity.
        (FieldHandle::Center, Data::Vector(at))
            if at.length() < LEAST * spot.point_size(stage, *at) =>
        {
            Vec::new()
        }
        (FieldHandle::Point | FieldHandle::Center, Data::Vector(at)) => vec![(
            Knob::Point(None),
            point(format!("Move {name}"), *at).shape(HandleShape::Diamond, 7.0),
        )],
        (FieldHandle::Angle | FieldHandle::Direction, _) => {
            let constraint = match spot.kind {
                FieldHandle::Angle if !flat => Constraint::Plane(spot.normal(Vec3::Z, Vec3::X)),
                _ if flat || spot.axes == 3 => Constraint::Free,
                _ => Constraint::Plane(spot.normal(Vec3::X, Vec3::Y)),
            };
            vec![(
                Knob::Arm,
                handle(format!("Turn {name}"), spot.arm(stage)).constraint(constraint),
            )]
        }
        (_, Data::Points(points)) => {
            let moved = points.iter().enumerate().map(|(index, at)| {
                (
                    Knob::Point(Some(index)),
                    point(format!("Move {name} point {index}"), *at),
                )
            });
            let long = spot.links().into_iter().filter(|(_, [from, to])| {
                from.distance(*to) > 2.0 * LEAST * spot.point_size(stage, *to - *from)
            });
            let gaps = long.map(|(index, [from, to])| (index, from.midpoint(to)));
            let is_open = spot.kind == FieldHandle::Path || points.len() < 3;
            let added = gaps
                .chain(is_open.then(|| (points.len(), beyond(stage, spot, points))))
                .map(|(index, at)| {
                    let ghost = point(format!("Add {name} point {index}"), at)
                        .shape(HandleShape::Diamond, 5.0);
                    (Knob::Insert(index, at), ghost.color(colors().text))
                });
            added.chain(moved).collect()
        }
        _ => {
            let (middle, half) = spot.extent();
            let side = |way: Vec3| {
                let least = Vec3::from(Vec3::AXES.map(|axis| LEAST * spot.point_size(stage, axis)));
                let axis = spot.space.transform_vector3(way).normalize_or_zero();
                let signs = ["X", "Y", "Z"]
                    .into_iter()
                    .zip(way.to_array())
                    .filter(|(_, sign)| *sign != 0.0);
                let words: String = signs
                    .map(|(axis, sign)| format!(" {}{axis}", if sign > 0.0 { '+' } else { '-' }))
                    .collect();
                let (shape, size) = if spot.kind == FieldHandle::Box {
                    (HandleShape::Square, 4.0)
                } else {
                    (HandleShape::Dot, 4.5)
                };
                let handle = handle(format!("Set {name}{words}"), middle + way * half.max(least))
                    .shape(shape, size);
                let constraint = if way.length_squared() > 1.0 {
                    Constraint::Free
                } else {
                    Constraint::Axis(axis)
                };
                // One that is seen end on could not be steered.
                (stage.lens.sight(handle.at).dot(axis).abs() < 0.985)
                    .then(|| (Knob::Side(way), handle.constraint(constraint)))
            };
            sides(spot, flat).into_iter().filter_map(side).collect()
        }
    }
}

/// The ways in which a size has handles.
fn sides(spot: &Spot, flat: bool) -> Vec<Vec3> {
    let mut ways = match spot.kind {
        FieldHandle::Reach => return vec![Vec3::NEG_Z],
        FieldHandle::Height => vec![Vec3::Y],
        FieldHandle::Box if flat => vec![Vec3::X, Vec3::Y, Vec3::X + Vec3::Y, Vec3::X - Vec3::Y],
        FieldHandle::Box => Vec3::AXES[..spot.axes.min(3)].to_vec(),
        _ if spot.has_height => vec![Vec3::X, Vec3::Z],
        _ => Vec3::AXES.to_vec(),
    };
    ways.extend(ways.clone().into_iter().map(|way| -way));
    ways
}

/// How a point may move: in 3D level with the ground, or up and down with Shift.
fn freedom(stage: &Stage<'_>, spot: &Spot, at: Vec3) -> Constraint {
    let lens = &stage.lens;
    let plane = if spot.axes == 2 {
        spot.normal(Vec3::X, Vec3::Y)
    } else {
        lens.ground()
    };
    if !lens.is_flat() && spot.axes == 3 && stage.modifiers.shift {
        Constraint::Axis(Vec3::Y)
    } else if lens.is_flat() || lens.sight(at).dot(plane).abs() < 0.1 {
        Constraint::Free
    } else {
        Constraint::Plane(plane)
    }
}

/// Where the next point of a path is offered: a little past its end.
fn beyond(stage: &Stage<'_>, spot: &Spot, points: &[Vec3]) -> Vec3 {
    // The first is offered where the transform tools have no handle.
    let aside = if stage.lens.is_flat() || spot.axes == 2 {
        Vec3::new(1.0, -1.0, 0.0)
    } else {
        Vec3::new(-1.0, 0.0, 1.0)
    }
    .normalize();
    let (last, way) = match points {
        [.., before, last] if spot.kind == FieldHandle::Path => {
            (*last, (*last - *before).normalize_or(aside))
        }
        [.., before, last] => (
            *last,
            (*last - *before)
                .normalize_or(aside)
                .any_orthonormal_vector()
                .with_z(0.0)
                .normalize_or(aside),
        ),
        _ => (points.last().copied().unwrap_or_default(), aside),
    };
    last + way * 2.0 * LEAST * spot.point_size(stage, way)
}
