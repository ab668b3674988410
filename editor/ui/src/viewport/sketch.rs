//! Drawing over the scene, in world space.

use std::{f32::consts::TAU, sync::Arc};

use egui::{Align2, Color32, Galley, Painter, Pos2, Rect, Shape, Stroke, Theme, Vec2, vec2};
use glam::{Affine3A, Vec3};

use super::{
    Bounds, Handle, Lens,
    signs::{Rank, Sign},
};
use crate::theme::{Palette, font, size};

const PLATE_MARGIN: Vec2 = vec2(6.0, 3.0);
/// From a point to the bottom of its label.
const ABOVE: Vec2 = vec2(0.0, -12.0);

/// The colours of what is drawn over a scene. A scene's background does not follow the theme, so neither do they.
pub fn colors() -> &'static Palette {
    Palette::of(Theme::Dark)
}

/// Takes the lines, labels and handles of one frame. Widths are in points, and all else is in the world.
pub struct Sketch<'a> {
    pub(super) painter: &'a Painter,
    pub(super) lens: &'a Lens,
    pub(super) handles: Vec<Handle>,
    pub(super) signs: Vec<Sign>,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(painter: &'a Painter, lens: &'a Lens) -> Self {
        Self {
            painter,
            lens,
            handles: Vec::new(),
            signs: Vec::new(),
        }
    }

    /// The painter beneath, for drawing in the screen's own space.
    pub fn painter(&self) -> &Painter {
        self.painter
    }

    /// Offers a handle, which is drawn above every line.
    pub fn handle(&mut self, handle: Handle) {
        self.handles.push(handle);
    }

    /// Draws a straight line.
    pub fn line(&self, from: Vec3, to: Vec3, stroke: impl Into<Stroke>) {
        self.path([from, to], stroke);
    }

    /// Draws a line through `points`.
    pub fn path(&self, points: impl IntoIterator<Item = Vec3>, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        let mut run: Vec<Pos2> = Vec::new();
        let mut previous = None;
        for point in points {
            let seen = previous.and_then(|previous| self.lens.project_line(previous, point));
            previous = Some(point);
            let Some([from, to]) = seen else { continue };
            if run.last() != Some(&from) {
                self.stroke(std::mem::replace(&mut run, vec![from]), stroke);
            }
            if from.distance(to) > 0.01 {
                run.push(to);
            }
        }
        self.stroke(run, stroke);
    }

    fn stroke(&self, mut run: Vec<Pos2>, stroke: Stroke) {
        match run[..] {
            [first, _, _, .., last] if first.distance(last) < 0.1 => {
                run.pop();
                self.painter.add(Shape::closed_line(run, stroke));
            }
            [_, _, ..] => drop(self.painter.add(Shape::line(run, stroke))),
            _ => {}
        }
    }

    /// Draws a circle that faces along `normal`.
    pub fn circle(&self, center: Vec3, normal: Vec3, radius: f32, stroke: impl Into<Stroke>) {
        self.path(circle(center, normal, radius), stroke);
    }

    /// Outlines a box: as a rectangle in 2D, and by its edges in 3D.
    pub fn outline(&self, world_from_local: &Affine3A, bounds: &Bounds, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        let corners = bounds
            .corners()
            .map(|at| world_from_local.transform_point3(at));
        self.path([0, 1, 3, 2, 0].map(|at| corners[at]), stroke);
        if !self.lens.is_flat() && bounds.size().z > 0.0 {
            self.path([4, 5, 7, 6, 4].map(|at| corners[at]), stroke);
            for at in 0..4 {
                self.line(corners[at], corners[at + 4], stroke);
            }
        }
    }

    /// Writes `text` on a plate, a little above `at`.
    pub fn label(&self, at: Vec3, text: &str, color: Color32) {
        if let Some(at) = self.lens.project(at) {
            self.plate(at + ABOVE, Align2::CENTER_BOTTOM, text, color);
        }
    }

    /// As [`Self::label`], for a name that is left out where others crowd it.
    pub(super) fn sign(&mut self, rank: Rank, at: Vec3, text: &str, color: Color32) {
        self.signs.extend(self.lens.project(at).map(|at| Sign {
            rank,
            at: at + ABOVE,
            anchor: Align2::CENTER_BOTTOM,
            text: text.to_owned(),
            color,
        }));
    }

    /// Writes `text` on a plate at a point of the screen, moved if need be to stay in view.
    pub fn plate(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        let (plate, galley) = self.lay_out(at, anchor, text, color);
        self.painter
            .rect_filled(plate, size::RADIUS, colors().backdrop.gamma_multiply(0.85));
        self.painter.galley(plate.min + PLATE_MARGIN, galley, color);
    }

    /// Where [`Self::plate`] puts its plate, and the text on that.
    pub(super) fn lay_out(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        color: Color32,
    ) -> (Rect, Arc<Galley>) {
        let galley = self
            .painter
            .layout_no_wrap(text.to_owned(), font::body(), color);
        let wanted = anchor.anchor_size(at, galley.size() + PLATE_MARGIN * 2.0);
        let corner = (wanted.min.min(self.lens.rect.max - wanted.size())).max(self.lens.rect.min);
        (wanted.translate(corner - wanted.min), galley)
    }
}

/// Points around a circle, with the first repeated at the end.
pub(crate) fn circle(center: Vec3, normal: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    const STEPS: u8 = 72;
    let (u, v) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    (0..=STEPS).map(move |step| {
        let (sine, cosine) = (TAU * f32::from(step % STEPS) / f32::from(STEPS)).sin_cos();
        center + (u * cosine + v * sine) * radius
    })
}
