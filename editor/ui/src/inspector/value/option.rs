//! An option: a box that switches the value on, and then the value.

use dunlin_data::{Value, schema::Type};
use egui::Ui;

use super::{Kind, Node, Outcome, Walk, leaf::remark};
use crate::widgets::Checkbox;

/// What the option holds, if it does for everything being edited.
pub(super) fn held<'a>(node: &Node<'a>, inner: &'a Type) -> Option<Node<'a>> {
    let held = node.part(None, inner, |value| match value {
        Value::Option(Some(held)) => Some(held),
        _ => None,
    });
    held.map(Node::inside_whole)
}

/// A path sees through an option, so an edit of the whole of what it holds has to be wrapped.
fn wrapped(node: &Node<'_>, outcome: Outcome) -> Outcome {
    Some(outcome?.map(|mut change| {
        if change.path == node.path {
            change.value = Value::some(change.value);
        }
        change
    }))
}

pub(super) fn inline(walk: &mut Walk<'_>, ui: &mut Ui, node: &Node<'_>, inner: &Type) -> Outcome {
    // A reference can be empty by itself, so it needs no box.
    if matches!(Kind::of(walk.schema, inner), Kind::Reference) {
        let picked = walk.reference(ui, node, inner)?;
        return node.set(if picked == Value::NONE {
            picked
        } else {
            Value::some(picked)
        });
    }
    let is_some = |value: &Value| *value != Value::NONE;
    let label = format!("Use {}", node.label);
    let checkbox = Checkbox::new(&label, is_some(node.value())).mixed(node.differ(is_some));
    let switched = checkbox.show(ui).committed();
    let edited = match held(node, inner) {
        Some(held) => ui.push_id("held", |ui| walk.inline(ui, &held)).inner,
        None => {
            remark(
                ui,
                if node.mixed() {
                    "Some have none"
                } else {
                    "None"
                },
            );
            None
        }
    };
    match switched {
        Some(true) => {
            let present = node.values.iter().find(|value| is_some(value));
            node.set(present.map_or_else(
                || Value::some(walk.start(node, inner)),
                |value| (*value).clone(),
            ))
        }
        Some(false) => node.set(Value::NONE),
        None => wrapped(node, edited),
    }
}

pub(super) fn children(walk: &mut Walk<'_>, ui: &mut Ui, node: &Node<'_>, inner: &Type) -> Outcome {
    wrapped(node, walk.children(ui, &held(node, inner)?))
}

impl Walk<'_> {
    /// What a new value of `ty` inside `node` starts as, within the range of its field.
    pub(super) fn start(&self, node: &Node<'_>, ty: &Type) -> Value {
        let limits = node
            .field
            .map_or((None, None), |field| (field.min, field.max));
        let nearest = limits
            .0
            .filter(|min| *min > 0.0)
            .or(limits.1.filter(|max| *max < 0.0));
        match (ty, nearest) {
            (Type::F32, Some(number)) => Value::F32(number as f32),
            (Type::F64, Some(number)) => Value::F64(number),
            (Type::Int(_), Some(number)) => {
                Value::Int(number.abs().ceil().copysign(number) as i128)
            }
            (Type::Vector(axis, axes), Some(_)) => {
                Value::tuple((0..*axes).take(4).map(|_| self.start(node, axis)))
            }
            _ => self.schema.start(ty),
        }
    }
}
