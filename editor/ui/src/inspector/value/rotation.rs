//! A quaternion as three angles in degrees: yaw about Y, then pitch about X, then roll about Z.

use dunlin_data::Value;
use egui::Ui;
use glam::{DQuat, EulerRot};

use super::{Change, Node, Outcome};
use crate::widgets::VectorField;

/// Many sets of angles make the same rotation. The set that was typed is kept for as long as the
/// rotation is the one that it made, so that 120 does not turn into 60, 180 and 180.
#[derive(Clone)]
struct Typed {
    rotation: Value,
    degrees: [f32; 3],
}

fn degrees_of(rotation: &Value) -> Option<[f32; 3]> {
    let quat = DQuat::from_array(rotation.as_floats::<4>()?.map(f64::from));
    let quat = if quat.length().is_normal() {
        quat.normalize()
    } else {
        DQuat::IDENTITY
    };
    let (y, x, z) = quat.to_euler(EulerRot::YXZ);
    Some([x, y, z].map(|angle| ((angle.to_degrees() * 1000.0).round() / 1000.0 + 0.0) as f32))
}

fn rotation_of(degrees: [f32; 3]) -> Value {
    let radians = |angle: f32| {
        if angle.is_finite() {
            f64::from(angle).to_radians()
        } else {
            0.0
        }
    };
    let [x, y, z] = degrees.map(radians);
    let exact = |part: f64| if part.abs() < 1e-12 { 0.0 } else { part as f32 };
    Value::floats(
        DQuat::from_euler(EulerRot::YXZ, y, x, z)
            .to_array()
            .map(exact),
    )
}

fn replaced(degrees: [f32; 3], axis: usize, angle: f32) -> [f32; 3] {
    std::array::from_fn(|index| if index == axis { angle } else { degrees[index] })
}

/// `rotation` with one of its angles changed.
pub(super) fn with_angle(rotation: &Value, axis: usize, angle: f32) -> Option<Value> {
    Some(rotation_of(replaced(degrees_of(rotation)?, axis, angle)))
}

pub(super) fn inline(ui: &mut Ui, node: &Node<'_>) -> Outcome {
    let id = ui.id().with("angles");
    let typed = ui
        .data(|data| data.get_temp::<Typed>(id))
        .filter(|typed| typed.rotation == *node.value());
    let degrees = typed
        .map(|typed| typed.degrees)
        .or_else(|| degrees_of(node.value()))?;
    let mixed =
        [0, 1, 2].map(|axis| node.differ(|value| degrees_of(value).map(|angles| angles[axis])));

    let field = VectorField::new(&node.label, &degrees).mixed(&mixed);
    let edit = field
        .each(|angle| angle.unit("°").speed(0.75))
        .show(ui)
        .edit?;
    Some(edit.map(|(axis, angle)| {
        let degrees = replaced(degrees, axis, angle);
        let rotation = rotation_of(degrees);
        let typed = Typed {
            rotation: rotation.clone(),
            degrees,
        };
        ui.data_mut(|data| data.insert_temp(id, typed));
        Change {
            path: node.path.clone(),
            value: rotation,
            angle: node.mixed().then_some((axis, angle)),
        }
    }))
}
