//! The editor's own camera, which is no part of any document.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Pos2, Rect};
use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Lens, Projection};
use crate::viewport::Bounds;

/// A view along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Right,
    Left,
    Top,
    Bottom,
    Front,
    Back,
}

impl Side {
    /// In the order of the axes, the positive end of each first.
    pub(crate) const ALL: [Self; 6] = [
        Self::Right,
        Self::Left,
        Self::Top,
        Self::Bottom,
        Self::Front,
        Self::Back,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["Right", "Left", "Top", "Bottom", "Front", "Back"][self as usize]
    }

    pub(crate) fn axis(self) -> usize {
        self as usize / 2
    }

    pub(crate) fn is_positive(self) -> bool {
        (self as usize).is_multiple_of(2)
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// From the scene towards the camera.
    pub(crate) fn direction(self) -> Vec3 {
        Vec3::AXES[self.axis()] * if self.is_positive() { 1.0 } else { -1.0 }
    }

    fn angles(self) -> (f32, f32) {
        match self {
            Self::Right => (FRAC_PI_2, 0.0),
            Self::Left => (-FRAC_PI_2, 0.0),
            Self::Top => (0.0, -FRAC_PI_2),
            Self::Bottom => (0.0, FRAC_PI_2),
            Self::Front => (0.0, 0.0),
            Self::Back => (PI, 0.0),
        }
    }
}

/// One document's views in 2D and in 3D. Each keeps its place while the other is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Camera {
    pub(crate) flat: bool,
    center: Vec2,
    /// World units to a point of the screen, in 2D.
    scale: f32,
    focus: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    orthographic: bool,
    /// An axis view is orthographic until the user orbits out of it.
    side: Option<Side>,
}

impl Camera {
    /// What a document's state remembers it as.
    pub(crate) const KEY: &str = "camera";

    pub(crate) fn new(flat: bool) -> Self {
        Self {
            flat,
            center: Vec2::ZERO,
            scale: 1.0,
            focus: Vec3::ZERO,
            yaw: 0.6,
            pitch: -0.5,
            distance: 10.0,
            orthographic: false,
            side: None,
        }
    }

    /// Whether numbers that were read from a file make a picture.
    pub(crate) fn is_usable(&self) -> bool {
        self.scale > 0.0 && self.distance > 0.0 && self.eye().is_finite() && self.center.is_finite()
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn eye(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.orthographic || self.side.is_some()
    }

    pub(crate) fn side(&self) -> Option<Side> {
        self.side
    }

    /// How many times larger than in the game things are shown in 2D.
    pub(crate) fn magnification(&self) -> f32 {
        self.scale.recip()
    }

    pub(crate) fn lens(&self, rect: Rect) -> Lens {
        if self.flat {
            return Lens {
                rect,
                projection: Projection::Flat,
                eye: self.center.extend(0.0),
                rotation: Quat::IDENTITY,
                distance: 0.0,
                height: rect.height() * self.scale,
            };
        }
        Lens {
            rect,
            projection: if self.is_orthographic() {
                Projection::Orthographic
            } else {
                Projection::Perspective
            },
            eye: self.eye(),
            rotation: self.rotation(),
            distance: self.distance,
            height: 2.0 * self.distance * (Lens::FIELD_OF_VIEW / 2.0).tan(),
        }
    }

    fn shift(&mut self, by: Vec3) {
        if !by.is_finite() {
            return;
        }
        if self.flat {
            self.center += by.truncate();
        } else {
            self.focus += by;
        }
    }

    /// Moves the picture by `delta` points.
    pub(crate) fn pan(&mut self, rect: Rect, delta: egui::Vec2) {
        let lens = self.lens(rect);
        let across = Vec3::new(-delta.x, delta.y, 0.0) * (lens.height / rect.height());
        self.shift(lens.rotation * across);
    }

    /// Makes things `factor` times larger, while what is at `about` stays there.
    pub(crate) fn zoom(&mut self, rect: Rect, about: Pos2, factor: f32) {
        let before = self.lens(rect).unproject(about);
        if self.flat {
            self.scale = (self.scale / factor).clamp(1.0 / 256.0, 1024.0);
            // Steps in and out again come back to exactly the game's size.
            if (self.scale - 1.0).abs() < 1e-3 {
                self.scale = 1.0;
            }
        } else {
            self.distance = (self.distance / factor).clamp(0.01, 100_000.0);
        }
        self.shift(before - self.lens(rect).unproject(about));
    }

    /// Shows 2D things at the size that they have in the game.
    pub(crate) fn actual_size(&mut self) {
        self.scale = 1.0;
        self.center = self.center.round();
    }

    /// Turns about the focus, for a drag of `delta` points.
    pub(crate) fn orbit(&mut self, delta: egui::Vec2) {
        const RADIANS_A_POINT: f32 = 0.006;
        if delta != egui::Vec2::ZERO {
            self.side = None;
            self.yaw -= delta.x * RADIANS_A_POINT;
            self.pitch = (self.pitch - delta.y * RADIANS_A_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Turns on the spot, for a drag of `delta` points.
    pub(crate) fn look(&mut self, delta: egui::Vec2) {
        let eye = self.eye();
        self.orbit(delta * 0.6);
        self.shift(eye - self.eye());
    }

    /// Moves along the camera's own axes, in units of the distance to the focus.
    pub(crate) fn fly(&mut self, by: Vec3) {
        self.shift(self.rotation() * by * self.distance.max(1.0));
    }

    pub(crate) fn look_from(&mut self, side: Side) {
        self.flat = false;
        self.side = Some(side);
        (self.yaw, self.pitch) = side.angles();
    }

    pub(crate) fn toggle_orthographic(&mut self) {
        self.orthographic = !self.is_orthographic();
        self.side = self.side.filter(|_| self.orthographic);
    }

    /// Brings `bounds` to the middle, filling most of the picture. A mere point keeps the zoom.
    pub(crate) fn frame(&mut self, rect: Rect, bounds: Bounds) {
        if !bounds.is_finite() {
            return;
        }
        let size = bounds.size();
        let factor = if self.flat {
            self.center = bounds.center().truncate();
            self.scale / (1.3 * (size.x / rect.width()).max(size.y / rect.height()))
        } else {
            self.focus = bounds.center();
            let slopes = (Lens::FIELD_OF_VIEW / 2.0).tan() * Vec2::new(rect.aspect_ratio(), 1.0);
            let needed = bounds.corners().map(|corner| {
                let seen = self.rotation().inverse() * (corner - self.focus);
                seen.z + 1.4 * (seen.truncate().abs() / slopes).max_element()
            });
            self.distance / needed.into_iter().fold(0.0, f32::max)
        };
        if factor.is_finite() {
            self.zoom(rect, rect.center(), factor);
        }
    }
}
