//! Takes values apart by key, so that each part can be merged alone, and puts them together again.

use smol_str::format_smolstr;

use super::{Sides, conflict::field};
use crate::{Value, file::stored::key_text};

const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub(super) type Parts = Vec<(Value, Value)>;

/// How the parts go together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Whole {
    Struct,
    Map,
    /// A tuple or a vector. A patch that sets only some of its places is a struct.
    Places {
        axes: bool,
        length: usize,
    },
}

fn place(axes: bool, at: usize) -> Value {
    match AXES.get(at) {
        Some(axis) if axes => field(axis),
        _ => Value::Ident(format_smolstr!("_{at}")),
    }
}

/// Quaternions and colours, of which half of one and half of another is nobody's value.
fn is_indivisible(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => items.len() == 4 && items.iter().all(|n| n.as_f64().is_some()),
        Value::Struct(fields) => {
            let has = |name| value.field(name).is_some();
            let numbers = fields.iter().all(|(_, n)| n.as_f64().is_some());
            let color = has("alpha") || (has("red") && has("green"));
            (numbers && fields.len() > 2 && (color || has("w"))) || (has("path") && has("label"))
        }
        _ => false,
    }
}

impl Whole {
    /// What the values have in common, if they can be merged by part.
    pub(super) fn of(sides: Sides<Option<&Value>>) -> Option<Self> {
        let present = || sides.all().into_iter().flatten();
        if present().any(is_indivisible) {
            return None;
        }
        if present().all(|value| matches!(value, Value::Map(_))) {
            return Some(Self::Map);
        }
        let mut lengths = Vec::new();
        for value in present() {
            match value {
                Value::Tuple(items) if !items.is_empty() => lengths.push(items.len()),
                Value::Tuple(_) | Value::Struct(_) => {}
                _ => return None,
            }
        }
        let Some(&length) = lengths.first() else {
            return Some(Self::Struct);
        };
        let fits = |axes| {
            let known = |name: &str| (0..length).any(|at| place(axes, at) == field(name));
            let mut fields = present().filter_map(Value::fields).flatten();
            fields.all(|(name, _)| known(name))
        };
        let axes = [false, true].into_iter().find(|axes| fits(*axes))?;
        (lengths.iter().all(|other| *other == length)).then_some(Self::Places { axes, length })
    }

    pub(super) fn split(self, value: Option<&Value>) -> Parts {
        match (value, self) {
            (Some(Value::Map(pairs)), _) => pairs.to_vec(),
            (Some(Value::Struct(fields)), _) => {
                let fields = fields.iter();
                (fields.map(|(name, value)| (field(name), value.clone()))).collect()
            }
            (Some(Value::Tuple(items)), Self::Places { axes, .. }) => {
                let places = (0..).map(|at| place(axes, at));
                places.zip(items.iter().cloned()).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn join(self, mut parts: Parts) -> Value {
        match self {
            Self::Map => Value::map(parts),
            Self::Places { axes, length } if parts.len() == length => {
                parts
                    .sort_by_cached_key(|(key, _)| (0..length).find(|at| place(axes, *at) == *key));
                Value::tuple(parts.into_iter().map(|(_, value)| value))
            }
            _ => Value::structure(parts.into_iter().map(|(k, v)| (key_text(&k), v))),
        }
    }
}
