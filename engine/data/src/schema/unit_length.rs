//! Directions and rotations, whose numbers must make a vector of length 1.

use super::Type;
use crate::Value;

/// Bevy's types that promise it.
const PATHS: [&str; 5] = [
    "bevy_math::direction::Dir2",
    "bevy_math::direction::Dir3",
    "bevy_math::direction::Dir3A",
    "bevy_math::direction::Dir4",
    "bevy_math::rotation2d::Rot2",
];

pub(super) fn is_named(ty: &Type) -> bool {
    matches!(ty, Type::Named(path) if PATHS.contains(&path.as_str()))
}

/// The resolved `value`, brought to length 1 if its type needs that. `None` if it points nowhere.
pub(super) fn normalized(ty: &Type, value: Value) -> Option<Value> {
    let slack = match ty {
        // A quarter turn that is typed with 0.707 stays as it is.
        Type::Quat => 2e-3,
        // What glam takes for normalised.
        _ if is_named(ty) => 1e-4,
        _ => return Some(value),
    };
    match squared_length(&value) {
        squared if (squared - 1.0).abs() <= slack => Some(value),
        squared if squared > 0.0 && squared.is_finite() => {
            let length = squared.sqrt();
            Some(with_numbers(&value, &mut |number| number / length))
        }
        _ => None,
    }
}

/// A value of the same shape, with what `change` makes of each number in turn.
pub(super) fn with_numbers(value: &Value, change: &mut impl FnMut(f64) -> f64) -> Value {
    match value {
        Value::F32(number) => Value::F32(change(f64::from(*number)) as f32),
        Value::Tuple(items) => Value::tuple(items.iter().map(|item| with_numbers(item, change))),
        Value::Struct(fields) => Value::structure(
            (fields.iter()).map(|(name, item)| (name.clone(), with_numbers(item, change))),
        ),
        other => other.clone(),
    }
}

fn squared_length(value: &Value) -> f64 {
    match value {
        Value::F32(number) => f64::from(*number).powi(2),
        Value::Tuple(items) => items.iter().map(squared_length).sum(),
        Value::Struct(fields) => fields.iter().map(|(_, item)| squared_length(item)).sum(),
        _ => 0.0,
    }
}
