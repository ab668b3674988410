//! Handles on the screen: what is drawn is also what is hit.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec3;

use super::{Handle, HandleShape};
use crate::viewport::{Lens, sketch::circle};

/// Shafts leave the middle clear, so that what lies there can still be clicked.
const GAP: f32 = 14.0;
const CONE: (f32, f32) = (18.0, 5.5);
const CUBE: f32 = 5.0;
const WIDTH: f32 = 2.5;

/// A handle, flattened.
#[derive(Default)]
pub(super) struct Figure {
    lines: Vec<Vec<Pos2>>,
    /// Convex faces, each with how brightly it is lit.
    faces: Vec<(Vec<Pos2>, f32)>,
    translucent: bool,
}

impl Figure {
    /// `None` for a handle that is out of sight, or seen so nearly end on that it could not be steered.
    pub(super) fn of(handle: &Handle, lens: &Lens, held: bool) -> Option<Self> {
        let (at, size) = (handle.at, handle.size);
        let center = lens.project(at)?;
        if !lens.rect.expand(size * 2.0).contains(center) {
            return None;
        }
        let (unit, sight) = (lens.point_size(at), lens.sight(at));
        let place = |offset: Vec3| lens.project(at + offset * unit).unwrap_or(center);
        let shaft = |along: Vec3, end: f32| {
            (sight.dot(along).abs() < 0.985).then(|| vec![place(along * GAP), place(along * end)])
        };
        let mut figure = Self::default();
        let mut polygon = |corners: u8, turn: f32, radius: f32| {
            let corner = |at| {
                let angle = std::f32::consts::TAU * (f32::from(at) + turn) / f32::from(corners);
                center + egui::Vec2::angled(angle) * radius
            };
            figure.faces.push(((0..corners).map(corner).collect(), 1.0));
        };
        match handle.shape {
            HandleShape::Dot => polygon(20, 0.0, size),
            HandleShape::Square => polygon(4, 0.5, size * std::f32::consts::SQRT_2),
            HandleShape::Diamond => polygon(4, 0.0, size),
            HandleShape::Arrow(along) => {
                figure.lines.push(shaft(along, size - CONE.0)?);
                let base = circle(along * (size - CONE.0), along, CONE.1).step_by(4);
                let cone = base.chain([along * size]).map(place).collect();
                figure.faces.push((hull(cone), 1.0));
            }
            HandleShape::Hammer(axes) => {
                let middle = axes[0] * (size - CUBE);
                figure.lines.push(shaft(axes[0], size - CUBE)?);
                for face in 0..3 {
                    let [normal, u, v] = [0, 1, 2].map(|at| axes[(face + at) % 3] * CUBE);
                    let facing = sight.dot(axes[face]);
                    let front = middle - normal * facing.signum();
                    let corners = [u + v, u - v, -u - v, v - u].map(|at| place(front + at));
                    if facing.abs() > 0.05 {
                        figure
                            .faces
                            .push((hull(corners.into()), 0.6 + 0.4 * facing.abs()));
                    }
                }
            }
            HandleShape::Patch(u, v) => {
                if sight.dot(u.cross(v).normalize_or_zero()).abs() < 0.15 {
                    return None;
                }
                let (near, far) = (size * 0.58, size);
                let corners = [(near, near), (far, near), (far, far), (near, far)];
                let corners = corners.map(|(a, b)| place(u * a + v * b));
                figure.faces.push((hull(corners.into()), 1.0));
                figure.translucent = true;
            }
            HandleShape::Ring(axis) => {
                let whole = held || sight.dot(axis).abs() > 0.97;
                let points: Vec<Vec3> = circle(Vec3::ZERO, axis, size).collect();
                let runs = points.split(|point| !whole && point.dot(sight) > size * 0.12);
                let runs = runs.filter(|run| run.len() > 1);
                figure.lines = runs
                    .map(|run| run.iter().copied().map(place).collect())
                    .collect();
            }
        }
        Some(figure)
    }

    /// How far `pointer` is from it, which is below zero inside a face so that the nearest middle wins.
    pub(super) fn distance(&self, pointer: Pos2) -> f32 {
        let to_lines = self.lines.iter().flat_map(|line| line.windows(2));
        let to_lines = to_lines.map(|pair| to_segment(pointer, pair[0], pair[1]));
        let to_faces = self.faces.iter().map(|(corners, _)| {
            let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
            if corners.len() > 2 && edges().all(|(a, b)| turn(*a, *b, pointer) >= 0.0) {
                -1.0 / (1.0 + pointer.distance(middle(corners)))
            } else {
                let distances = edges().map(|(a, b)| to_segment(pointer, *a, *b));
                distances.fold(f32::INFINITY, f32::min)
            }
        });
        to_lines.chain(to_faces).fold(f32::INFINITY, f32::min)
    }

    /// A point on it that is well clear of its neighbours.
    pub(super) fn grab_point(&self) -> Option<Pos2> {
        let longest = self.lines.iter().max_by_key(|line| line.len());
        let face = self.faces.first().map(|(corners, _)| middle(corners));
        face.or_else(|| longest.and_then(|line| line.get(line.len() * 3 / 8).copied()))
    }

    pub(super) fn paint(&self, painter: &Painter, color: Color32, hot: bool) {
        let color = if hot {
            color.lerp_to_gamma(Color32::WHITE, 0.55)
        } else {
            color
        };
        let width = WIDTH + f32::from(hot);
        // A dark rim keeps a handle readable over art of its own colour.
        let rim = Color32::from_black_alpha(90);
        for (corners, _) in self.faces.iter().filter(|_| !self.translucent) {
            painter.add(Shape::closed_line(corners.clone(), Stroke::new(2.0, rim)));
        }
        for stroke in [Stroke::new(width + 2.0, rim), Stroke::new(width, color)] {
            painter.extend(
                self.lines
                    .iter()
                    .map(|line| Shape::line(line.clone(), stroke)),
            );
        }
        for (corners, light) in &self.faces {
            let (fill, edge) = if self.translucent {
                let alpha = if hot { 0.8 } else { 0.4 };
                (color.gamma_multiply(alpha), Stroke::new(1.2, color))
            } else {
                (Color32::BLACK.lerp_to_gamma(color, *light), Stroke::NONE)
            };
            painter.add(Shape::convex_polygon(corners.clone(), fill, edge));
        }
    }
}

fn middle(corners: &[Pos2]) -> Pos2 {
    let sum = corners
        .iter()
        .fold(vec2(0.0, 0.0), |sum, at| sum + at.to_vec2());
    (sum / corners.len() as f32).to_pos2()
}

/// Positive when the way from `a` through `b` to `c` bends clockwise on the screen.
fn turn(a: Pos2, b: Pos2, c: Pos2) -> f32 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

fn to_segment(point: Pos2, a: Pos2, b: Pos2) -> f32 {
    let along = ((point - a).dot(b - a) / (b - a).length_sq().max(1e-6)).clamp(0.0, 1.0);
    point.distance(a + (b - a) * along)
}

/// The convex outline of `points`, clockwise, which is the way that egui smooths edges outwards.
fn hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Pos2>| {
        let mut chain: Vec<Pos2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.05) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}
