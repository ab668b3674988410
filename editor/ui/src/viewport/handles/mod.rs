//! The one layer of draggable controls.
//!
//! Tools and overlays offer [`Handle`]s afresh in each frame. The layer highlights the nearest one under
//! the pointer, lets the pressed one own the pointer until release, and turns the pointer's way across
//! the screen into a [`Drag`] through the world.

mod figure;
mod grip;
mod layer;

use std::hash::Hash;

use egui::{Color32, Id};
use glam::Vec3;

pub(super) use grip::Grip;
pub(super) use layer::Layer;

use super::sketch::colors;

/// What a handle looks like. Sizes are in points of the screen, however far away it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HandleShape {
    /// A round dot.
    Dot,
    /// A small square.
    Square,
    /// A square on its corner.
    Diamond,
    /// A shaft along this direction that ends in a cone.
    Arrow(Vec3),
    /// A shaft along this direction that ends in a cube, whose other edges follow the next two.
    Hammer([Vec3; 3]),
    /// A patch between two directions.
    Patch(Vec3, Vec3),
    /// A ring about this direction, of which the far side is left out.
    Ring(Vec3),
}

/// How a handle may move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constraint {
    /// Across the view.
    Free,
    /// Along this direction.
    Axis(Vec3),
    /// In the plane with this normal.
    Plane(Vec3),
    /// Around this direction.
    Turn(Vec3),
}

/// A draggable control.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Handle {
    /// Tells it from its owner's other handles, and is the same in every frame.
    pub id: Id,
    /// Its accessible name, and what a drag of it is called in the history.
    pub title: String,
    /// Where it is, in the world.
    pub at: Vec3,
    /// What it looks like.
    pub shape: HandleShape,
    /// How large it is, in points: a length or a radius.
    pub size: f32,
    /// How it may move. Directions have a length of one.
    pub constraint: Constraint,
    /// Its colour when it is not under the pointer.
    pub color: Color32,
}

impl Handle {
    /// A dot that moves across the view. `key` makes its id.
    pub fn new(key: impl Hash + std::fmt::Debug, title: impl Into<String>, at: Vec3) -> Self {
        Self {
            id: Id::new(key),
            title: title.into(),
            at,
            shape: HandleShape::Dot,
            size: 5.0,
            constraint: Constraint::Free,
            color: colors().accent_text,
        }
    }

    /// Gives it another shape and size.
    pub fn shape(self, shape: HandleShape, size: f32) -> Self {
        Self {
            shape,
            size,
            ..self
        }
    }

    /// Limits how it moves.
    pub fn constraint(self, constraint: Constraint) -> Self {
        Self { constraint, ..self }
    }

    /// Gives it another colour.
    pub fn color(self, color: Color32) -> Self {
        Self { color, ..self }
    }
}

/// How far a drag has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The handle was pressed, and an undo step is open.
    Begin,
    /// The pointer or a modifier key changed.
    Move,
    /// The handle was released, and the step is about to be committed.
    End,
    /// The drag was abandoned, and the step has been rolled back.
    Cancel,
}

/// A drag, measured from where it began, so a handle that is grabbed off its centre does not jump.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drag {
    /// The handle as it was when it was pressed.
    pub handle: Handle,
    /// How far the drag has got.
    pub phase: Phase,
    /// Where the handle was grabbed, in the world.
    pub grab: Vec3,
    /// How far the pointer has gone through the world, within the handle's constraint.
    pub offset: Vec3,
    /// How far it has gone across the screen, in points.
    pub travel: egui::Vec2,
    /// How far it has gone around a [`Constraint::Turn`], in radians. Whole turns add up.
    pub angle: f32,
}

impl Drag {
    /// Where the handle belongs now.
    pub fn point(&self) -> Vec3 {
        self.handle.at + self.offset
    }
}
