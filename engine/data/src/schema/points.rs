//! A quick way to read lists of points, which are long and are read in every frame of a drag.

use std::sync::Arc;

use super::{Field, Type, leaf};
use crate::Value;

/// The resolved value of a list of `item`, if those are `Vec2`s with no range and all are plainly spelt.
pub(super) fn read(item: &Type, stored: &Value, field: Option<&Field>) -> Option<Value> {
    let (Type::Vector(axis, 2), Value::List(points)) = (item, stored) else {
        return None;
    };
    let is_free = field.is_none_or(|field| field.min.is_none() && field.max.is_none());
    (**axis == Type::F32 && is_free).then_some(())?;
    let is_resolved = |point: &Value| matches!(pair(point), Some([Value::F32(x), Value::F32(y)]) if !x.is_nan() && !y.is_nan());
    if points.iter().all(is_resolved) {
        return Some(stored.clone());
    }
    let number = |number| leaf::read(&Type::F32, number)?.ok();
    let resolved = points.iter().map(|point| {
        let [x, y] = pair(point)?;
        Some(Value::Tuple(Arc::new([number(x)?, number(y)?])))
    });
    resolved.collect::<Option<_>>().map(Value::List)
}

fn pair(point: &Value) -> Option<&[Value; 2]> {
    match point {
        Value::Tuple(axes) => <&[Value; 2]>::try_from(&**axes).ok(),
        _ => None,
    }
}
