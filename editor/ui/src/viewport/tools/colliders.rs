//! The outlines of simple colliders.

use std::f32::consts::{FRAC_PI_2, PI};

use dunlin_core::shapes::value;
use dunlin_data::{Value, resolve::Node};
use glam::{Vec2, Vec3};

/// Lines in an entity's own space.
pub(super) type Lines = Vec<Vec<Vec3>>;

pub(super) const FLAT: &str = "dunlin.Collider2d";
pub(super) const SPATIAL: &str = "dunlin.Collider3d";

/// The lines of an entity's 2D or 3D collider, if it has one. One that is made from a mesh has none.
pub(super) fn lines(node: &Node<'_>, flat: bool) -> Option<Lines> {
    let collider = value(node, if flat { FLAT } else { SPATIAL })?;
    let offset = vector(collider.field("offset")?)?;
    let (name, fields) = collider.field("shape")?.variant()?;
    let field = |name: &str| fields?.field(name);
    let [radius, height] = ["radius", "height"].map(|name| {
        field(name)
            .and_then(Value::as_f32)
            .unwrap_or_default()
            .abs()
    });
    let straight = (height / 2.0 - radius).max(0.0);
    let lines = match (name.as_str(), flat) {
        ("Rectangle" | "Cuboid", _) => cuboid(vector(field("size")?)? / 2.0, flat),
        ("Circle" | "Capsule", true) => vec![capsule(Vec3::X, radius, straight)],
        ("Sphere", _) => vec![
            capsule(Vec3::X, radius, 0.0),
            capsule(Vec3::Z, radius, 0.0),
            level(radius, 0.0),
        ],
        ("Capsule", _) => vec![
            capsule(Vec3::X, radius, straight),
            capsule(Vec3::Z, radius, straight),
            level(radius, straight),
            level(radius, -straight),
        ],
        ("Cylinder", _) => {
            let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|out| {
                vec![
                    (out * radius).with_y(-height / 2.0),
                    (out * radius).with_y(height / 2.0),
                ]
            });
            sides
                .into_iter()
                .chain([level(radius, height / 2.0), level(radius, -height / 2.0)])
                .collect()
        }
        _ => Vec::new(),
    };
    Some(
        lines
            .into_iter()
            .map(|line| line.into_iter().map(|point| point + offset).collect())
            .collect(),
    )
}

/// A resolved `Vec2` or `Vec3`.
pub(super) fn vector(value: &Value) -> Option<Vec3> {
    let axes = value.items().filter(|axes| matches!(axes.len(), 2 | 3))?;
    let axis = |at: usize| axes.get(at).map_or(Some(0.0), Value::as_f32);
    Some(Vec3::new(axis(0)?, axis(1)?, axis(2)?))
}

fn cuboid(half: Vec3, flat: bool) -> Lines {
    let corners = [
        (-1.0, -1.0),
        (1.0, -1.0),
        (1.0, 1.0),
        (-1.0, 1.0),
        (-1.0, -1.0),
    ];
    let face = |z: f32| {
        corners
            .iter()
            .map(|&(x, y)| Vec3::new(x, y, z) * half)
            .collect::<Vec<_>>()
    };
    if flat {
        return vec![face(0.0)];
    }
    let links = face(1.0)
        .into_iter()
        .zip(face(-1.0))
        .skip(1)
        .map(|ends| Vec::from(<[Vec3; 2]>::from(ends)));
    links.chain([face(1.0), face(-1.0)]).collect()
}

fn half_circle(start: f32) -> impl Iterator<Item = Vec2> {
    (0..=20_u8).map(move |step| Vec2::from_angle(start + PI * f32::from(step) / 20.0))
}

/// The upright outline of a capsule whose straight part reaches `straight` up and down.
fn capsule(across: Vec3, radius: f32, straight: f32) -> Vec<Vec3> {
    let cap = |start, rise: f32| {
        half_circle(start).map(move |at| (across * at.x + Vec3::Y * at.y) * radius + Vec3::Y * rise)
    };
    cap(0.0, straight)
        .chain(cap(PI, -straight))
        .chain(cap(0.0, straight).take(1))
        .collect()
}

fn level(radius: f32, y: f32) -> Vec<Vec3> {
    let around = half_circle(FRAC_PI_2).chain(half_circle(-FRAC_PI_2));
    around
        .map(|at| Vec3::new(at.x * radius, y, at.y * radius))
        .collect()
}
