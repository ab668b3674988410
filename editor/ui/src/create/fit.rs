//! A new collider's shape, taken from what its entity draws.

use std::path::Path;

use dunlin_core::{shapes::value, spatial::Bounds};
use dunlin_data::{Value, resolve::Node};
use glam::Vec2;
use serde_json::{Value as Json, json};

/// The fields of `component` if it is a collider, and the entity draws something that it can fit.
pub(super) fn collider(node: &Node<'_>, component: &str, assets: &Path) -> Option<Json> {
    let whole = |shape| json!({ "shape": shape });
    match component {
        "dunlin.Collider2d" => shape_2d(node).map(whole).or_else(|| sprite(node, assets)),
        "dunlin.Collider3d" => shape_3d(node).or_else(|| model(node)).map(whole),
        _ => None,
    }
}

fn number(fields: &Value, name: &str) -> Option<f32> {
    fields.field(name)?.as_f32()
}

fn pair(value: &Value) -> Option<Vec2> {
    value.as_floats().map(Vec2::from)
}

/// A shape gives the length of its straight part, and a collider its whole height.
fn capsule(fields: &Value) -> Option<Json> {
    let (radius, length) = (number(fields, "radius")?, number(fields, "length")?);
    Some(json!({"Capsule": {"radius": radius, "height": length + 2.0 * radius}}))
}

fn shape_2d(node: &Node<'_>) -> Option<Json> {
    let drawn = value(node, "dunlin.Shape2d")?;
    let (name, fields) = drawn.field("shape")?.variant()?;
    let fields = fields?;
    Some(match name.as_str() {
        "Capsule" => capsule(fields)?,
        "Rectangle" | "Ellipse" => json!({"Rectangle": {"size": pair(fields.field("size")?)?}}),
        _ => json!({"Circle": {"radius": number(fields, "radius")?}}),
    })
}

fn sprite(node: &Node<'_>, assets: &Path) -> Option<Json> {
    let bounds = Bounds::of_sprite(node, assets)?;
    let mut fields = json!({"shape": {"Rectangle": {"size": bounds.size().truncate()}}});
    let centre = bounds.centre().truncate();
    if centre != Vec2::ZERO {
        fields["offset"] = json!(centre);
    }
    Some(fields)
}

fn shape_3d(node: &Node<'_>) -> Option<Json> {
    let drawn = value(node, "dunlin.Shape3d")?;
    let (name, fields) = drawn.field("shape")?.variant()?;
    let fields = fields?;
    Some(match name.as_str() {
        "Capsule" => capsule(fields)?,
        "Cuboid" => json!({"Cuboid": {"size": fields.field("size")?.as_floats::<3>()?}}),
        "Sphere" => json!({"Sphere": {"radius": number(fields, "radius")?}}),
        "Cylinder" => {
            let (radius, height) = (number(fields, "radius")?, number(fields, "height")?);
            json!({"Cylinder": {"radius": radius, "height": height}})
        }
        "Cone" => json!("ConvexHull"),
        _ => from_mesh(node),
    })
}

fn model(node: &Node<'_>) -> Option<Json> {
    value(node, "dunlin.Model").map(|_| from_mesh(node))
}

/// A mesh is hollow, so it does not suit a body.
fn from_mesh(node: &Node<'_>) -> Json {
    json!(value(node, "dunlin.RigidBody3d").map_or("Mesh", |_| "ConvexHull"))
}
