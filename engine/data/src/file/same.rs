//! When two spellings mean one value.

use std::collections::BTreeMap;

use crate::{Value, text::print};

/// Whether the text of `old` can stand for `new`: `1` for `1.0`, `0.1` for the single nearest to it,
/// `x` for `Some(x)`, a struct with its name for one without, and fields or keys in any order.
pub(crate) fn stands_for(old: &Value, new: &Value) -> bool {
    equal(old, new, true)
}

/// Whether two values mean the same, whichever of them has which spelling.
pub fn same(a: &Value, b: &Value) -> bool {
    equal(a, b, false)
}

/// What is inside `Some`, where leaving the `Some` out is not ambiguous.
pub(crate) fn bare(value: &Value) -> &Value {
    match value {
        Value::Option(Some(inner)) if !matches!(**inner, Value::Option(_)) => inner,
        _ => value,
    }
}

fn equal(old: &Value, new: &Value, one_way: bool) -> bool {
    let equal = |old, new| equal(old, new, one_way);
    match (old, new) {
        _ if old == new => true,
        (Value::Option(Some(old)), Value::Option(Some(new))) => equal(old, new),
        (Value::Option(_), Value::Option(_)) => false,
        (_, Value::Option(Some(new))) => !matches!(**new, Value::Option(_)) && equal(old, new),
        (Value::Option(Some(_)), _) => !one_way && equal(new, old),
        (_, Value::F32(new)) => old
            .as_f32()
            .is_some_and(|old| floats(old.into(), (*new).into())),
        (Value::Int(old), Value::F64(new)) => *new as i128 == *old && floats(*old as f64, *new),
        (Value::F64(old), Value::F64(new)) => floats(*old, *new),
        (Value::Named(old), Value::Named(new)) => old.0 == new.0 && equal(&old.1, &new.1),
        (Value::Named(old), Value::Struct(_)) => equal(&old.1, new),
        (Value::F32(_), _)
        | (Value::F64(_), Value::Int(_))
        | (Value::Struct(_), Value::Named(_)) => !one_way && equal(new, old),
        _ => {
            let (Some((old_shape, old)), Some((new_shape, new))) =
                (print::entries(old), print::entries(new))
            else {
                return false;
            };
            if old_shape != new_shape || old.len() != new.len() {
                return false;
            }
            if old.iter().zip(&new).all(|(old, new)| old.0 == new.0) {
                return old.iter().zip(&new).all(|(old, new)| equal(old.1, new.1));
            }
            let old: BTreeMap<_, _> = old.into_iter().collect();
            let matched = |(key, new): &print::Entry<'_>| {
                let old = old.get(key);
                old.is_some_and(|old| self::equal(old, new, one_way))
            };
            new.iter().all(matched)
        }
    }
}

fn floats(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}
