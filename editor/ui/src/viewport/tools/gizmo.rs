//! The handles that move, rotate and scale, and what a drag of each means.

use egui::{Align2, Color32, Mesh, Stroke, vec2};
use glam::{Mat3, Quat, Vec3};

use super::{
    motion::{Motion, Target},
    shape::Picked,
};
use crate::viewport::{
    Constraint, Drag, Handle, HandleShape, Sketch, Stage, colors, geometry::round_to,
};

const LENGTH: f32 = 88.0;
const PATCH: f32 = 40.0;
const RING: f32 = 72.0;
const NAMES: [&str; 3] = ["X", "Y", "Z"];
/// The pivot of a larger selection is that of its newest entities, so that a frame's work has a limit.
const MOST_AVERAGED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Move,
    Rotate,
    Scale,
}

/// Where the handles are, and which ways they point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gizmo {
    mode: Mode,
    pub(super) pivot: Vec3,
    axes: [Vec3; 3],
}

impl Gizmo {
    /// The gizmo of the selection. Scaling is always along the entity's own axes, since no other is exact.
    pub(super) fn of_selection(stage: &Stage<'_>, mode: Mode) -> Option<Self> {
        if let Some(picked) = Picked::now(stage.cx) {
            let axes = if stage.cx.switches().local {
                picked.placed.axes()
            } else {
                Vec3::AXES
            };
            return picked.middle().map(|pivot| Self { mode, pivot, axes });
        }
        let (view, selection) = (stage.view()?, stage.cx.documents.selection());
        let is_root = |id: &&_| !view.ancestors(id).any(|above| selection.contains(&above));
        let newest = selection.iter().rev().take(MOST_AVERAGED);
        let free = newest.filter(is_root).filter(|id| stage.can_move(id));
        let targets: Vec<_> = free.filter_map(|id| Target::find(view, id).ok()).collect();
        let own = targets.first()?.axes().map(|axis| axis.as_vec3());
        let sum: glam::DVec3 = targets.iter().map(Target::position).sum();
        let pivot = (sum / targets.len() as f64).as_vec3();
        // In 2D a move must leave z alone, however the entity is tilted.
        let tilted = stage.lens.is_flat() && own[2].z.abs() < 0.999;
        let local = mode == Mode::Scale || stage.cx.switches().local && !tilted;
        let axes = if local { own } else { Vec3::AXES };
        pivot.is_finite().then_some(Self { mode, pivot, axes })
    }

    /// For dragging the entities themselves.
    pub(super) fn for_moving(self) -> Self {
        Self {
            mode: Mode::Move,
            axes: Vec3::AXES,
            ..self
        }
    }

    pub(super) fn handles(&self, stage: &Stage<'_>) -> Vec<Handle> {
        let flat = stage.lens.is_flat();
        let verb = ["Move", "Rotate", "Scale"][self.mode as usize];
        let handle = |name: &str, color: Color32| {
            let title = format!("{verb} {name}");
            Handle::new(&title, &title, self.pivot).color(color)
        };
        let mut handles = Vec::new();
        for (at, name) in NAMES.into_iter().enumerate() {
            let (next, last) = ((at + 1) % 3, (at + 2) % 3);
            let [axis, u, v] = [at, next, last].map(|at| self.axes[at]);
            let (color, normal) = (colors().axes[at], u.cross(v).normalize_or(axis));
            let (in_plane, across_plane) = (!flat || at < 2, !flat || at == 2);
            if self.mode == Mode::Rotate {
                let about = if flat {
                    Vec3::Z
                } else {
                    normal * normal.dot(axis).signum()
                };
                let ring = handle(name, color).shape(HandleShape::Ring(about), RING);
                handles.extend(across_plane.then(|| ring.constraint(Constraint::Turn(about))));
                continue;
            }
            let tip = match self.mode {
                Mode::Scale => HandleShape::Hammer([axis, u, v]),
                _ => HandleShape::Arrow(axis),
            };
            // "Scale X" is the name of the inspector's field.
            let along = if self.mode == Mode::Scale {
                "along "
            } else {
                ""
            };
            let shaft = handle(&format!("{along}{name}"), color).shape(tip, LENGTH);
            handles.extend(in_plane.then(|| shaft.constraint(Constraint::Axis(axis))));
            let both = [NAMES[next.min(last)], NAMES[next.max(last)]].concat();
            let patch = handle(&both, color).shape(HandleShape::Patch(u, v), PATCH);
            handles.extend(across_plane.then(|| patch.constraint(Constraint::Plane(normal))));
        }
        let (white, toward) = (colors().text, -stage.lens.sight(self.pivot));
        handles.extend(match self.mode {
            Mode::Rotate if !flat => Some(
                handle("in view", white.gamma_multiply(0.7))
                    .shape(HandleShape::Ring(toward), RING + 16.0)
                    .constraint(Constraint::Turn(toward)),
            ),
            Mode::Scale => Some(handle("evenly", white).shape(HandleShape::Square, 5.5)),
            _ => None,
        });
        handles
    }

    /// Which of the gizmo's axes a constraint leaves free.
    fn free_axes(&self, constraint: Constraint) -> [bool; 3] {
        self.axes.map(|axis| match constraint {
            Constraint::Axis(along) => axis == along,
            Constraint::Plane(normal) => axis.dot(normal).abs() < 1e-3,
            _ => true,
        })
    }

    /// What `drag` asks for, snapped, and the words for it.
    pub(super) fn motion(&self, stage: &Stage<'_>, drag: &Drag) -> (Motion, String) {
        let (pivot, snapping) = (self.pivot, stage.cx.preferences.snapping);
        let step = |snapped: f32, fine: f32| if stage.snaps() { snapped } else { fine };
        let mut free = self.free_axes(drag.handle.constraint);
        free[2] &= !stage.lens.is_flat();
        match drag.handle.constraint {
            Constraint::Turn(axis) => {
                let degrees = round_to(drag.angle.to_degrees(), step(snapping.degrees, 0.1));
                (
                    Motion::Turn {
                        pivot,
                        axis,
                        degrees,
                    },
                    format!("{degrees}°"),
                )
            }
            _ if self.mode == Mode::Scale => {
                let arm = drag.grab - pivot;
                let factor = match drag.handle.constraint {
                    Constraint::Free => ((drag.travel.x - drag.travel.y) / LENGTH).exp2(),
                    _ => 1.0 + drag.offset.dot(arm) / arm.length_squared().max(f32::MIN_POSITIVE),
                };
                // A scale of zero could never be dragged back.
                let least = step(snapping.scale, 0.01);
                let factor = round_to(factor, least).abs().max(least).copysign(factor);
                let factors = Vec3::from(free.map(|free| if free { factor } else { 1.0 }));
                let axes = self.matrix();
                (
                    Motion::Stretch {
                        pivot,
                        axes,
                        factors,
                    },
                    format!("× {factor}"),
                )
            }
            _ => self.shift(stage, drag.offset, free),
        }
    }

    fn matrix(&self) -> Mat3 {
        Mat3::from_cols(self.axes[0], self.axes[1], self.axes[2])
    }

    fn shift(&self, stage: &Stage<'_>, offset: Vec3, mut free: [bool; 3]) -> (Motion, String) {
        let along = self.matrix().inverse() * offset;
        if stage.modifiers.shift {
            let longest = along.abs().max_position();
            free = std::array::from_fn(|at| free[at] && at == longest);
        }
        // Along the world's axes the pivot lands on the grid. Along others it goes whole steps.
        let on_grid = stage.snaps() && self.axes == Vec3::AXES;
        let start = if on_grid { self.pivot } else { Vec3::ZERO };
        let step = stage.step_at(self.pivot);
        let (mut moved, mut words) = (Vec3::ZERO, Vec::new());
        for at in (0..3).filter(|at| free[*at]) {
            moved[at] = round_to(start[at] + along[at], step) - start[at];
            words.push(format!("{} {}", NAMES[at], round_to(moved[at], 0.0001)));
        }
        (Motion::Move(self.matrix() * moved), words.join("   "))
    }

    /// Shows a drag that is under way: the line that it keeps to, the angle that it has swept, its size.
    pub(super) fn guide(&self, stage: &Stage<'_>, sketch: &mut Sketch<'_>, drag: &Drag) {
        let (motion, words) = self.motion(stage, drag);
        let (lens, mut handle) = (&stage.lens, drag.handle.clone());
        let unit = lens.point_size(self.pivot);
        if let Constraint::Axis(axis) = handle.constraint {
            let reach = axis * unit * 20_000.0;
            let stroke = Stroke::new(1.0, handle.color.gamma_multiply(0.7));
            sketch.line(self.pivot - reach, self.pivot + reach, stroke);
        }
        match motion {
            Motion::Move(offset) => {
                handle.at += offset;
                sketch.line(self.pivot, self.pivot + offset, (1.0, colors().text_weak));
            }
            Motion::Stretch { factors, .. } if handle.constraint != Constraint::Free => {
                let factor = factors[(factors - 1.0).abs().max_position()];
                handle.size = (handle.size * factor).clamp(20.0, 2000.0);
            }
            Motion::Stretch { .. } => {}
            Motion::Turn { axis, degrees, .. } => {
                let from = (drag.grab - self.pivot).normalize_or_zero() * handle.size * unit;
                let angle = (degrees % 360.0).to_radians();
                let rim = (0..=48_u8).map(|at| {
                    self.pivot + Quat::from_axis_angle(axis, angle * f32::from(at) / 48.0) * from
                });
                let outline: Vec<Vec3> = [self.pivot].into_iter().chain(rim).collect();
                let mut fan = Mesh::default();
                for at in outline.iter().filter_map(|point| lens.project(*point)) {
                    fan.colored_vertex(at, handle.color.gamma_multiply(0.25));
                }
                for at in 2..fan.vertices.len() as u32 {
                    fan.add_triangle(0, at - 1, at);
                }
                sketch.painter().add(fan);
                for end in [outline[1], outline[49]] {
                    sketch.line(self.pivot, end, (1.5, handle.color));
                }
            }
        }
        if handle.size > 0.0 {
            sketch.handle(handle);
        }
        if let Some(pointer) = stage.pointer {
            sketch.plate(
                pointer + vec2(18.0, 18.0),
                Align2::LEFT_TOP,
                &words,
                colors().text_strong,
            );
        }
    }
}
