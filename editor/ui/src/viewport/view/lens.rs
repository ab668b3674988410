//! Between the world and the screen.

use egui::{Pos2, Rect};
use glam::{Quat, Vec3};

use crate::viewport::{Ray, Volume};

/// How depth is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// The 2D view, down the z axis.
    Flat,
    /// In 3D, with far things smaller.
    Perspective,
    /// In 3D, with far things no smaller.
    Orthographic,
}

/// The editor's camera in one frame, over one rectangle of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// Where the picture is, in points.
    pub rect: Rect,
    /// How depth is shown.
    pub projection: Projection,
    /// Where the camera is.
    pub eye: Vec3,
    /// Which way it faces: along its own negative z.
    pub rotation: Quat,
    /// How far ahead the point is that it turns about.
    pub distance: f32,
    /// How much of the world the picture's height spans at that distance.
    pub height: f32,
}

impl Lens {
    /// The angle that the picture's height spans in perspective.
    pub const FIELD_OF_VIEW: f32 = 50.0 * std::f32::consts::PI / 180.0;

    /// Whether this is the 2D view.
    pub fn is_flat(&self) -> bool {
        self.projection == Projection::Flat
    }

    /// Which way the camera faces.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The point that the camera turns about.
    pub fn focus(&self) -> Vec3 {
        self.eye + self.forward() * self.distance
    }

    /// The nearest and the farthest depth that is drawn.
    pub fn depth_range(&self) -> (f32, f32) {
        match self.projection {
            // Twice what a game's 2D camera sees, wherever in that range the camera is.
            Projection::Flat => (-2000.0, 2000.0),
            Projection::Perspective => (self.distance * 0.005, (self.distance * 500.0).max(4000.0)),
            Projection::Orthographic => {
                let reach = (self.distance * 20.0).max(500.0);
                (-reach, reach)
            }
        }
    }

    /// How far ahead of the camera `point` is.
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward())
    }

    /// The length in the world that one point of the screen covers at `point`.
    pub fn point_size(&self, point: Vec3) -> f32 {
        let at_focus = self.height / self.rect.height();
        match self.projection {
            Projection::Perspective => at_focus * self.depth(point) / self.distance,
            _ => at_focus,
        }
    }

    /// The direction in which `point` is seen.
    pub fn sight(&self, point: Vec3) -> Vec3 {
        match self.projection {
            Projection::Perspective => (point - self.eye).normalize_or(self.forward()),
            _ => self.forward(),
        }
    }

    /// The normal of the plane that the grid lies in, and that things are placed on.
    pub fn ground(&self) -> Vec3 {
        let facing = |axis: &Vec3| self.forward().dot(*axis).abs() > 0.9999;
        let head_on = [Vec3::X, Vec3::Z].into_iter().find(facing);
        head_on
            .filter(|_| self.projection != Projection::Perspective)
            .unwrap_or(Vec3::Y)
    }

    /// Where `point` is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.rotation.inverse() * (point - self.eye) / self.point_size(point);
        let at = self.rect.center() + egui::vec2(seen.x, -seen.y);
        (self.clearance(point) >= 0.0 && at.is_finite()).then_some(at)
    }

    /// How far `point` is beyond the place where perspective breaks down.
    fn clearance(&self, point: Vec3) -> f32 {
        match self.projection {
            Projection::Perspective => self.depth(point) - self.depth_range().0 / 2.0,
            _ => 1.0,
        }
    }

    /// The part of a line that is in view, on the screen.
    pub fn project_line(&self, mut from: Vec3, mut to: Vec3) -> Option<[Pos2; 2]> {
        let volume = self.volume(self.rect.expand(16.0));
        let sides = volume.planes.len() - usize::from(self.is_flat());
        for plane in &volume.planes[..sides] {
            let (a, b) = (plane.dot(from.extend(1.0)), plane.dot(to.extend(1.0)));
            match (a >= 0.0, b >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => to = from.lerp(to, a / (a - b)),
                (false, true) => from = from.lerp(to, a / (a - b)),
            }
        }
        Some([self.project(from)?, self.project(to)?])
    }

    /// The ray through a point of the screen, from the nearest depth that is drawn.
    pub fn ray(&self, at: Pos2) -> Ray {
        let offset = (at - self.rect.center()) * (self.height / self.rect.height());
        let across = self.rotation * Vec3::new(offset.x, -offset.y, 0.0);
        let near = self.depth_range().0;
        if self.projection == Projection::Perspective {
            let through = self.forward() + across / self.distance;
            Ray {
                origin: self.eye + through * near,
                direction: through.normalize(),
            }
        } else {
            Ray {
                origin: self.eye + across + self.forward() * near,
                direction: self.forward(),
            }
        }
    }

    /// The point at the depth of the focus that is seen at `at`.
    pub fn unproject(&self, at: Pos2) -> Vec3 {
        let offset = (at - self.rect.center()) * (self.height / self.rect.height());
        self.focus() + self.rotation * Vec3::new(offset.x, -offset.y, 0.0)
    }

    /// What is seen through `rect`.
    pub fn volume(&self, rect: Rect) -> Volume {
        let (right, up) = (self.rotation * Vec3::X, self.rotation * Vec3::Y);
        let plane = |normal: Vec3, point: Vec3| normal.extend(-normal.dot(point));
        let side =
            |at: Pos2, along: Vec3| plane(self.ray(at).direction.cross(along), self.unproject(at));
        let near = self.eye + self.forward() * self.depth_range().0;
        Volume {
            planes: [
                side(rect.left_center(), up),
                side(rect.right_center(), -up),
                side(rect.center_top(), right),
                side(rect.center_bottom(), -right),
                plane(self.forward(), near),
            ],
        }
    }
}
