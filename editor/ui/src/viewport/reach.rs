//! The outlines of what cameras see and lights reach.

use dunlin_data::{EntityId, Value, resolve::Node};
use egui::Stroke;
use glam::{Affine3A, Vec2, Vec3};

use super::{Bounds, Sketch, Stage, dimension::component};

fn number(value: &Value, field: &str) -> Option<f32> {
    value.field(field)?.as_f32()
}

/// Outlines what an entity sees or lights, if it is a camera or a light.
pub(super) fn outline(stage: &Stage<'_>, sketch: &Sketch<'_>, id: &EntityId, stroke: Stroke) {
    let Some(node) = stage.view().and_then(|view| view.node(id)) else {
        return;
    };
    let names: Vec<_> = node
        .components()
        .iter()
        .filter_map(|slot| crate::kinds::builtin_name(slot.component()))
        .collect();
    for name in names {
        let draw = match (name, stage.lens.is_flat()) {
            ("Camera2d", true) | ("Camera3d", false) => camera,
            ("PointLight", false) => point_light,
            ("SpotLight", false) => spot_light,
            ("DirectionalLight", false) => sunlight,
            _ => continue,
        };
        draw(stage, sketch, &node, stage.world_from_local(id), stroke);
    }
}

fn camera(
    stage: &Stage<'_>,
    sketch: &Sketch<'_>,
    node: &Node<'_>,
    place: Affine3A,
    stroke: Stroke,
) -> Option<()> {
    let window = &stage.cx.session.project().settings().window;
    let window = Vec2::new(window.width as f32, window.height.max(1) as f32);
    let projection = component(node, "Projection")?;
    if let Some(frame) = flat_frame(&projection, window) {
        sketch.outline(&place, &frame, stroke);
        return Some(());
    }
    let settings = projection.variant()?.1.map(inner)?;
    let eye = Vec3::from(place.translation);
    let depth = (stage.lens.point_size(eye).abs() * 60.0).min(1.0) / place.matrix3.z_axis.length();
    let half = (number(settings, "fov")? / 2.0).tan() * Vec2::new(window.x / window.y, 1.0);
    let point =
        |x: f32, y: f32| place.transform_point3(Vec3::new(x * half.x, y * half.y, -1.0) * depth);
    let corners = [
        (-1.0, 1.0),
        (1.0, 1.0),
        (1.0, -1.0),
        (-1.0, -1.0),
        (-1.0, 1.0),
    ]
    .map(|(x, y)| point(x, y));
    sketch.path(corners, stroke);
    for corner in &corners[..4] {
        sketch.line(eye, *corner, stroke);
    }
    // A peak shows which way is up.
    sketch.path(
        [point(-0.3, 1.0), point(0.0, 1.45), point(0.3, 1.0)],
        stroke,
    );
    Some(())
}

/// What an orthographic camera sees in the game's window, in its own space.
pub(super) fn flat_frame(projection: &Value, window: Vec2) -> Option<Bounds> {
    let (_, body) = projection
        .variant()
        .filter(|(kind, _)| *kind != "Perspective")?;
    let settings = body.map(inner)?;
    let size = seen_size(settings, window) * number(settings, "scale").unwrap_or(1.0);
    let origin = settings.field("viewport_origin").and_then(Value::as_floats);
    let center = (0.5 - origin.map_or(Vec2::splat(0.5), Vec2::from)) * size;
    Some(Bounds::around(center.extend(0.0), size.extend(0.0) / 2.0))
}

/// The struct that a variant wraps, or its own fields.
fn inner(body: &Value) -> &Value {
    body.items().and_then(<[Value]>::first).unwrap_or(body)
}

/// How much of the world an orthographic camera of scale one sees in the game's window.
fn seen_size(projection: &Value, window: Vec2) -> Vec2 {
    let fitted = || {
        let (mode, fields) = projection.field("scaling_mode")?.variant()?;
        let get = |name: &str| number(fields?, name);
        let pair = |x: &str, y: &str| Some(Vec2::new(get(x)?, get(y)?));
        Some(match mode.as_str() {
            "Fixed" => pair("width", "height")?,
            "FixedVertical" => window * get("viewport_height")? / window.y,
            "FixedHorizontal" => window * get("viewport_width")? / window.x,
            "AutoMin" => window * (pair("min_width", "min_height")? / window).max_element(),
            "AutoMax" => window * (pair("max_width", "max_height")? / window).min_element(),
            _ => window,
        })
    };
    fitted().unwrap_or(window)
}

fn point_light(
    _: &Stage<'_>,
    sketch: &Sketch<'_>,
    node: &Node<'_>,
    place: Affine3A,
    stroke: Stroke,
) -> Option<()> {
    let range = number(&component(node, "PointLight")?, "range")?;
    for normal in Vec3::AXES {
        sketch.circle(
            place.translation.into(),
            normal,
            range,
            (stroke.width, stroke.color.gamma_multiply(0.6)),
        );
    }
    Some(())
}

fn spot_light(
    _: &Stage<'_>,
    sketch: &Sketch<'_>,
    node: &Node<'_>,
    place: Affine3A,
    stroke: Stroke,
) -> Option<()> {
    let light = component(node, "SpotLight")?;
    let (range, (sine, cosine)) = (
        number(&light, "range")?,
        number(&light, "outer_angle")?.sin_cos(),
    );
    let (apex, forward) = (
        Vec3::from(place.translation),
        place.transform_vector3(Vec3::NEG_Z).try_normalize()?,
    );
    let rim = super::sketch::circle(apex + forward * range * cosine, forward, range * sine);
    let rim: Vec<Vec3> = rim.collect();
    for point in rim.iter().step_by(rim.len() / 4).take(4) {
        sketch.line(apex, *point, stroke);
    }
    sketch.path(rim, stroke);
    Some(())
}

fn sunlight(
    stage: &Stage<'_>,
    sketch: &Sketch<'_>,
    _: &Node<'_>,
    place: Affine3A,
    stroke: Stroke,
) -> Option<()> {
    let (center, forward) = (
        Vec3::from(place.translation),
        place.transform_vector3(Vec3::NEG_Z).try_normalize()?,
    );
    let unit = stage.lens.point_size(center);
    let rim: Vec<Vec3> = super::sketch::circle(center, forward, unit * 22.0).collect();
    for point in rim.iter().step_by(rim.len() / 6).take(6) {
        sketch.line(*point, *point + forward * unit * 90.0, stroke);
    }
    sketch.path(rim, stroke);
    Some(())
}
