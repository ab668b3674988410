//! What drags and keys do to a field.

use std::f32::consts::TAU;

use dunlin_core::{Result, commands::FieldSet};
use dunlin_data::{Diagnostic, FieldPath, schema::FieldHandle};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value as Json, json};

use super::{
    super::{
        motion::tidy,
        near::{self, Near},
    },
    find::{Data, Spot},
    knobs::Knob,
};
use crate::viewport::{
    Drag, Stage,
    geometry::{decade, round_to},
};

impl Spot {
    /// A number within the field's limits, in its shortest spelling.
    fn number(&self, number: f32) -> Json {
        let number = number.max(self.limits.0).min(self.limits.1) + 0.0;
        if self.whole {
            json!(number.round() as i64)
        } else {
            json!(number.to_string().parse::<f64>().unwrap_or_default())
        }
    }

    fn vector(&self, vector: Vec3) -> Json {
        vector
            .to_array()
            .into_iter()
            .take(self.axes)
            .map(|axis| self.number(axis))
            .collect()
    }

    fn command(&self, field: FieldPath, value: Json) -> FieldSet {
        FieldSet {
            document: self.document.clone(),
            entities: vec![self.entity.clone()],
            component: self.component.to_string(),
            field,
            value,
        }
    }

    /// Sets the axes that differ, so that the others go on being inherited.
    fn set_axes(&self, path: &FieldPath, old: Vec3, new: Vec3) -> Vec<FieldSet> {
        let changed = ["x", "y", "z"]
            .into_iter()
            .enumerate()
            .take(self.axes)
            .filter(|(at, _)| old[*at] != new[*at]);
        changed
            .map(|(at, axis)| self.command(path.field(axis), self.number(new[at])))
            .collect()
    }

    fn set_number(&self, old: f32, new: f32) -> Vec<FieldSet> {
        Vec::from_iter((old != new).then(|| self.command(self.path.clone(), self.number(new))))
    }

    fn set_points(&self, points: &[Vec3]) -> FieldSet {
        self.command(
            self.path.clone(),
            points.iter().map(|point| self.vector(*point)).collect(),
        )
    }

    fn points(&self) -> Vec<Vec3> {
        if let Data::Points(points) = &self.data {
            points.clone()
        } else {
            Vec::new()
        }
    }

    fn words(&self, vector: Vec3, between: &str) -> String {
        let axes =
            vector.to_array().into_iter().take(self.axes).map(|axis| {
                round_to(axis.max(self.limits.0).min(self.limits.1), 0.001).to_string()
            });
        axes.collect::<Vec<_>>().join(between)
    }

    /// Rounds a length along `way`: to the grid's step while snapping, and else to a round number below a pixel.
    fn round(&self, stage: &Stage<'_>, way: Vec3, length: f32) -> f32 {
        round_to(
            length,
            if stage.snaps() {
                stage.grid_step()
            } else {
                decade(self.point_size(stage, way))
            },
        )
    }
}

/// The commands that give a field what a drag asks for, from what it was, and that in words.
pub(super) fn dragged(
    stage: &Stage<'_>,
    spot: &Spot,
    knob: Knob,
    drag: &Drag,
) -> (Vec<FieldSet>, String) {
    let inverse = spot.space.inverse();
    let offset = inverse.transform_vector3(drag.offset);
    match (knob, &spot.data) {
        (Knob::Side(way), &Data::Number(old)) => {
            let growth = offset.dot(way)
                * if spot.kind == FieldHandle::Height {
                    2.0
                } else {
                    1.0
                };
            let new = spot.round(stage, way, old.abs() + growth).max(0.0);
            (
                spot.set_number(old, new),
                spot.number(new).as_f64().unwrap_or_default().to_string(),
            )
        }
        (Knob::Side(way), &Data::Vector(old)) => resized(stage, spot, way, old, offset),
        (Knob::Side(way), &Data::Rect(min, max)) => {
            let moved = |corner: Vec3| {
                Vec3::from(std::array::from_fn(|at| {
                    spot.round(stage, Vec3::AXES[at], corner[at] + offset[at])
                }))
            };
            let low = Vec3::select(way.cmplt(Vec3::ZERO), moved(min).min(max), min);
            let high = Vec3::select(way.cmpgt(Vec3::ZERO), moved(max).max(min), max);
            let commands = [
                spot.set_axes(&spot.path.field("min"), min, low),
                spot.set_axes(&spot.path.field("max"), max, high),
            ];
            (commands.concat(), spot.words(high - low, " × "))
        }
        (Knob::Point(_), &Data::Vector(old)) => {
            let new = moved(stage, spot, old, drag.offset);
            (spot.set_axes(&spot.path, old, new), spot.words(new, ", "))
        }
        (Knob::Point(Some(index)) | Knob::Insert(index, _), Data::Points(old)) => {
            let mut points = old.clone();
            if let Knob::Insert(_, at) = knob {
                points.insert(
                    index.min(old.len()),
                    at.map(|axis| round_to(axis, decade(spot.point_size(stage, Vec3::X)))),
                );
            }
            let Some(point) = points.get_mut(index) else {
                return Default::default();
            };
            *point = moved(stage, spot, *point, drag.offset);
            let words = spot.words(*point, ", ");
            (
                Vec::from_iter((points != *old).then(|| spot.set_points(&points))),
                words,
            )
        }
        (Knob::Arm, data) => turned(stage, spot, data, inverse.transform_point3(drag.point())),
        _ => Default::default(),
    }
}

/// A box grows on both sides, unless it has a centre to move and Shift is up.
fn resized(
    stage: &Stage<'_>,
    spot: &Spot,
    way: Vec3,
    old: Vec3,
    offset: Vec3,
) -> (Vec<FieldSet>, String) {
    let center = spot.center.as_ref().filter(|_| !stage.modifiers.shift);
    let growth = offset * way * if center.is_some() { 1.0 } else { 2.0 };
    let grown = std::array::from_fn(|at| {
        spot.round(stage, Vec3::AXES[at], old[at].abs() + growth[at])
            .max(spot.limits.0.max(0.0))
            .min(spot.limits.1)
    });
    let new = Vec3::select(way.cmpne(Vec3::ZERO), grown.into(), old);
    let mut commands = spot.set_axes(&spot.path, old, new);
    if let Some(center) = center
        && let Data::Vector(middle) = center.data
    {
        let shift = (new.abs() - old.abs()) * way / 2.0;
        commands.extend(center.set_axes(
            &center.path,
            middle,
            shifted(middle, shift, new.max_element()),
        ));
    }
    (commands, spot.words(new, " × "))
}

/// `old + shift`, without the noise of arithmetic on numbers as large as `size`.
fn shifted(old: Vec3, shift: Vec3, size: f32) -> Vec3 {
    Vec3::from(std::array::from_fn(|at| {
        let size = f64::from(size.max(old[at].abs()).max(shift.length()));
        if shift[at].abs() > shift.length() * 1e-5 {
            tidy(f64::from(old[at]) + f64::from(shift[at]), size)
        } else {
            old[at]
        }
    }))
}

/// Where a point of the field's space is after a drag of `offset` through the world.
fn moved(stage: &Stage<'_>, spot: &Spot, old: Vec3, mut offset: Vec3) -> Vec3 {
    let start = spot.world(old);
    if stage.lens.is_flat() && stage.modifiers.shift {
        offset *= Vec3::AXES[offset.abs().max_position()];
    }
    let (origin, step) = (
        if stage.snaps() { start } else { Vec3::ZERO },
        stage.step_at(start),
    );
    let rounded = (origin + offset).map(|axis| round_to(axis, step)) - origin;
    // An axis that the handle cannot move along stays, on the grid or not.
    let free = offset.abs().cmpgt(Vec3::splat(offset.length() * 1e-4));
    let across = stage.lens.is_flat() && !stage.modifiers.shift && offset != Vec3::ZERO;
    let offset = Vec3::select(
        free | glam::BVec3::new(across, across, false),
        rounded,
        Vec3::ZERO,
    );
    let inverse = spot.space.inverse();
    shifted(
        old,
        inverse.transform_vector3(offset),
        inverse.transform_vector3(start).length(),
    )
}

/// An angle or a direction that points at `at`.
fn turned(stage: &Stage<'_>, spot: &Spot, data: &Data, at: Vec3) -> (Vec<FieldSet>, String) {
    let step = if stage.snaps() {
        stage.cx.preferences.snapping.degrees
    } else {
        0.5
    };
    let degrees = |direction: Vec2| round_to(direction.to_angle().to_degrees(), step);
    let in_plane = stage.lens.is_flat() || (spot.axes == 2 && spot.kind == FieldHandle::Direction);
    let heading = degrees(if in_plane {
        at.xy()
    } else {
        Vec2::new(at.x, -at.z)
    });
    match *data {
        Data::Number(old) => {
            // Of the angles that point this way, the one within the field's limits, or else nearest to them.
            let (low, high) = (spot.limits.0.max(old - TAU), spot.limits.1.min(old + TAU));
            let turns = ((low.midpoint(high) - heading.to_radians()) / TAU).round();
            let new = (heading + turns * 360.0)
                .to_radians()
                .max(spot.limits.0)
                .min(spot.limits.1);
            (
                spot.set_number(old, new),
                format!("{}°", round_to(new.to_degrees(), 0.01)),
            )
        }
        Data::Vector(old) => {
            let unit = |degrees: f32| {
                glam::DVec2::from_angle(f64::from(degrees).to_radians())
                    .map(|axis| if axis.abs() < 1e-9 { 0.0 } else { axis })
                    .as_vec2()
            };
            let length = |length: f32| if length > 0.0 { length } else { 1.0 };
            let (level, rise) = (unit(heading), degrees(Vec2::new(at.xz().length(), at.y)));
            let (new, words) = if in_plane {
                (
                    (level * length(old.xy().length())).extend(old.z),
                    format!("{heading}°"),
                )
            } else {
                let up = unit(rise);
                (
                    Vec3::new(level.x * up.x, up.y, -level.y * up.x) * length(old.length()),
                    format!("{heading}°   {rise}° up"),
                )
            };
            (spot.set_axes(&spot.path, old, new), words)
        }
        _ => Default::default(),
    }
}

/// What Shift does while a knob is dragged.
pub(super) fn shift_words(stage: &Stage<'_>, spot: &Spot, knob: Knob) -> Option<&'static str> {
    match (knob, &spot.data) {
        (Knob::Side(_), Data::Vector(_)) if spot.center.is_some() => Some("Grow on both sides"),
        (Knob::Point(_) | Knob::Insert(..), _) if stage.lens.is_flat() => Some("Keep to one axis"),
        _ => None,
    }
}

/// The command that takes a point out of a path or a polygon.
pub(super) fn without(spot: &Spot, index: usize) -> Result<FieldSet> {
    let mut points = spot.points();
    if index >= points.len() || (spot.kind == FieldHandle::Polygon && points.len() <= 3) {
        return Err(Diagnostic::error(
            "too_few_vertices",
            "a polygon needs at least three points",
        ));
    }
    points.remove(index);
    Ok(spot.set_points(&points))
}

/// Notes what the keys would do to a path or a polygon that the pointer is near.
pub(super) fn offer_keys(stage: &mut Stage<'_>, spot: &Spot) {
    let (Some(pointer), Data::Points(points)) = (near::idle_pointer(stage), &spot.data) else {
        return;
    };
    let seen = |point: Vec3| stage.lens.project(spot.world(point));
    let distances = points
        .iter()
        .enumerate()
        .filter_map(|(index, point)| Some((seen(*point)?.distance(pointer), index)));
    let point = distances
        .filter(|(distance, _)| *distance <= near::POINT_REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let links = spot.links().into_iter().filter_map(|(index, [from, to])| {
        let (a, b) = (seen(from)?, seen(to)?);
        let share = ((pointer - a).dot(b - a) / (b - a).length_sq()).clamp(0.0, 1.0);
        Some((
            a.lerp(b, share).distance(pointer),
            index,
            from.lerp(to, share),
        ))
    });
    let link = links
        .filter(|(distance, ..)| *distance <= near::LINE_REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let found = match (point, link) {
        (Some((_, index)), _) => {
            let lift = (
                "Shift+Drag",
                if stage.lens.is_flat() {
                    "Keep to one axis"
                } else {
                    "Move up and down"
                },
            );
            near::hints(
                stage,
                &[
                    ("Drag", "Move"),
                    lift,
                    ("shape.delete", "Delete, as a double-click does"),
                ],
            );
            Near::Field {
                split: None,
                delete: without(spot, index),
            }
        }
        (_, Some((_, index, at))) => {
            let mut points = points.clone();
            points.insert(
                index,
                at.map(|axis| round_to(axis, decade(spot.point_size(stage, Vec3::X)))),
            );
            near::hints(stage, &[("shape.split_edge", "Add a point here")]);
            Near::Field {
                split: Some(spot.set_points(&points)),
                delete: Err(Diagnostic::error(
                    "no_such_item",
                    "point at the point that you want to delete",
                )),
            }
        }
        _ => return,
    };
    stage.cx.stash.insert(found);
}
