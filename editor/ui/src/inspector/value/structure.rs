//! Structs and tuples: a row for each member.

use dunlin_data::{
    Step, Value,
    schema::{Field, Role, Type},
};
use egui::Ui;

use super::{Node, Outcome, Walk};
use crate::widgets::caption;

fn member(value: &Value, index: usize) -> Option<&Value> {
    match value {
        Value::Struct(fields) => fields.get(index).map(|(_, value)| value),
        other => other.items()?.get(index),
    }
}

/// The one field of a tuple struct, under the label of the struct.
pub(super) fn unwrapped<'a>(node: &Node<'a>, field: &'a Field) -> Option<Node<'a>> {
    let mut inner = node.part(Some(Step::Field(field.name.clone())), &field.ty, |value| {
        member(value, 0)
    })?;
    let limited = field.min.or(field.max).or(field.step).is_some();
    if limited || field.multiline {
        inner.field = Some(field);
    }
    if inner.doc.is_empty() {
        inner.doc = &field.doc;
    }
    inner.dimension = field.dimension.or(node.dimension);
    inner.read_only |= field.read_only;
    Some(inner)
}

pub(super) fn fields(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    fields: &[Field],
) -> Outcome {
    let whole = walk.schema.def(node.ty).is_some_and(|def| def.color);
    let mut outcome = None;
    let mut shown: Vec<_> = fields
        .iter()
        .enumerate()
        .filter(|(_, field)| !field.hidden)
        .collect();
    shown.sort_by_key(|(_, field)| node.role_of(field));
    let mut group = shown.last().map(|(_, field)| node.role_of(field));
    // Fields that all have one role need no heading.
    if shown.first().map(|(_, field)| node.role_of(field)) != group {
        group = Some(Role::Parameter);
    }
    for (index, field) in shown {
        let role = node.role_of(field);
        if group.replace(role) != Some(role) && node.path.is_empty() {
            caption(
                ui,
                if role == Role::Input {
                    "Inputs"
                } else {
                    "Outputs"
                },
            );
        }
        let step = Step::Field(field.name.clone());
        let mut child = node
            .part(Some(step), &field.ty, |value| member(value, index))?
            .described_by(field);
        child.sparse &= !whole;
        outcome = outcome.or(walk.row(ui, &child));
    }
    outcome
}

pub(super) fn places(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    places: &[Type],
) -> Outcome {
    let mut outcome = None;
    for (index, ty) in places.iter().enumerate() {
        let step = Step::Field(index.to_string().into());
        let mut child = node.part(Some(step), ty, |value| member(value, index))?;
        child.label = format!("{} {index}", node.label);
        outcome = outcome.or(walk.row(ui, &child));
    }
    outcome
}
