//! Numbers and vectors, in their unit and within their range.

use dunlin_data::{
    Value,
    schema::{Int, Type, duration},
};
use egui::Ui;

use super::{Change, Node, Outcome, Walk};
use crate::widgets::{Checkbox, Edit, NumberField, Scalar, VectorField};

const AXES: [&str; 4] = ["x", "y", "z", "w"];
/// Over a wider range, a point of the slider would be too coarse to be of use.
const WIDEST_SLIDER: f64 = 10_000.0;

/// How the numbers of one field are shown as `T`, and stored again.
struct Gauge<T> {
    read: fn(&Value, f64) -> Option<T>,
    write: fn(T, f64) -> Value,
    /// The ends of the type, where `T` is wider.
    ends: (Option<T>, Option<T>),
}

const SINGLE: Gauge<f32> = Gauge {
    read: |value, _| value.as_f32(),
    write: |number, _| Value::F32(number),
    ends: (None, None),
};

const DOUBLE: Gauge<f64> = Gauge {
    read: |value, factor| {
        Some(if factor == 1.0 {
            value.as_f64()?
        } else {
            rounded(value.as_f64()? * factor, 14)
        })
    },
    write: |number, factor| Value::F64(number / factor),
    ends: (None, None),
};

/// Radians in single precision, shown without the error of converting them: 90, not 90.0000025.
const CONVERTED: Gauge<f64> = Gauge {
    read: |value, factor| Some(rounded(value.as_f64()? * factor, 6)),
    write: |number, factor| Value::F32((number / factor) as f32),
    ends: (None, None),
};

const WIDEST: Gauge<u128> = Gauge {
    read: |value, _| match *value {
        Value::BigInt(number) => Some(number),
        Value::Int(number) => number.try_into().ok(),
        _ => None,
    },
    write: |number, _| number.into(),
    ends: (None, None),
};

const SECONDS: Gauge<f64> = Gauge {
    read: |value, _| duration::to_seconds(value),
    write: |seconds, _| duration::from_seconds(seconds).unwrap_or(Value::F64(seconds)),
    ends: (Some(0.0), None),
};

fn whole(int: Int) -> Gauge<i128> {
    let (least, most) = int.bounds();
    Gauge {
        read: |value, _| {
            if let Value::Int(number) = value {
                Some(*number)
            } else {
                None
            }
        },
        write: |number, _| Value::Int(number),
        ends: (Some(least), most.try_into().ok()),
    }
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1)
        .parse()
        .unwrap_or(number)
}

pub(super) fn scalar(walk: &Walk<'_>, ui: &mut Ui, node: &Node<'_>) -> Outcome {
    show(walk, ui, node, node.ty)
}

pub(super) fn seconds(ui: &mut Ui, node: &Node<'_>) -> Outcome {
    SECONDS.show(ui, node, "s", 1.0)
}

pub(super) fn vector(walk: &Walk<'_>, ui: &mut Ui, node: &Node<'_>, axis: &Type) -> Outcome {
    if *axis != Type::Bool {
        return show(walk, ui, node, axis);
    }
    let mut outcome = None;
    for (index, (name, value)) in AXES.iter().zip(node.value().items()?).enumerate() {
        let label = name.to_uppercase();
        let checkbox = Checkbox::new(&label, value.as_bool()?).mixed(axis_differs(node, index));
        let edit = checkbox.with_text().show(ui).edit;
        outcome = outcome
            .or(edit
                .map(|edit| edit.map(|on| Change::new(node.path.field(*name), Value::Bool(on)))));
    }
    outcome
}

fn axis_differs(node: &Node<'_>, index: usize) -> bool {
    node.differ(|value| value.items().and_then(|axes| axes.get(index)))
}

fn show(walk: &Walk<'_>, ui: &mut Ui, node: &Node<'_>, number: &Type) -> Outcome {
    let (unit, factor) = node
        .dimension
        .map_or(("", 1.0), |dimension| dimension.shown(walk.flat));
    match number {
        // Whole radians are no whole number of degrees, so they are shown as they are.
        Type::Int(_) if factor != 1.0 => integer(ui, node, number, ""),
        Type::Int(_) => integer(ui, node, number, unit),
        Type::F32 if factor == 1.0 => SINGLE.show(ui, node, unit, factor),
        Type::F32 => CONVERTED.show(ui, node, unit, factor),
        _ => DOUBLE.show(ui, node, unit, factor),
    }
}

fn integer(ui: &mut Ui, node: &Node<'_>, number: &Type, unit: &str) -> Outcome {
    match number {
        Type::Int(int) if *int != Int::U128 => whole(*int).show(ui, node, unit, 1.0),
        _ => WIDEST.show(ui, node, unit, 1.0),
    }
}

impl<T: Scalar> Gauge<T> {
    fn show(&self, ui: &mut Ui, node: &Node<'_>, unit: &str, factor: f64) -> Outcome {
        let Some(axes) = node.value().items() else {
            let field = NumberField::new(&node.label, (self.read)(node.value(), factor)?);
            let edit = self
                .dress(field, node, unit, factor)
                .mixed(node.mixed())
                .show(ui)
                .edit;
            return node.edit(edit.map(|edit| edit.map(|number| (self.write)(number, factor))));
        };
        let numbers: Vec<T> = axes
            .iter()
            .map(|axis| (self.read)(axis, factor))
            .collect::<Option<_>>()?;
        let mixed: Vec<bool> = (0..numbers.len())
            .map(|index| axis_differs(node, index))
            .collect();
        let field = VectorField::new(&node.label, &numbers).mixed(&mixed);
        let edit: Edit<(usize, T)> = field
            .each(|axis| self.dress(axis, node, unit, factor))
            .show(ui)
            .edit?;
        Some(edit.map(|(index, number)| {
            Change::new(node.path.field(AXES[index]), (self.write)(number, factor))
        }))
    }

    fn dress<'a>(
        &self,
        field: NumberField<'a, T>,
        node: &Node<'_>,
        unit: &'a str,
        factor: f64,
    ) -> NumberField<'a, T> {
        let limit = |limit: Option<f64>| {
            limit
                .filter(|limit| limit.is_finite())
                .map(|limit| limit * factor)
        };
        let (min, max) = node
            .field
            .map_or((None, None), |field| (limit(field.min), limit(field.max)));
        let step = node
            .field
            .and_then(|field| field.step)
            .map(|step| rounded(step * factor, 6));
        let speed = match unit {
            "px" | "px/s" | "px/s²" | "°" | "°/s" => Some(0.75),
            "m" | "×" => Some(0.01),
            _ => None,
        };
        let field = field
            .unit(unit)
            .step(step)
            .speed(speed.filter(|_| step.is_none()));
        let low = min.map(|min| T::from_f64(if T::WHOLE { min.ceil() } else { min }));
        let high = max.map(|max| T::from_f64(if T::WHOLE { max.floor() } else { max }));
        let low = low
            .filter(|low| self.ends.0.is_none_or(|end| *low >= end))
            .or(self.ends.0);
        let high = high
            .filter(|high| self.ends.1.is_none_or(|end| *high <= end))
            .or(self.ends.1);
        let narrow = min
            .zip(max)
            .is_some_and(|(min, max)| max - min <= WIDEST_SLIDER);
        match low.zip(high) {
            Some((low, high)) if narrow => field.slider(low..=high),
            _ => field.limits(low, high),
        }
    }
}
