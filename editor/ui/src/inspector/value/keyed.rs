//! Sets and maps: a row for each key, and a last row in which a new key is made.

use dunlin_data::{FieldPath, Value, schema::Type};
use egui::{Align, Layout, Ui};

use super::{Node, Outcome, Walk, list};
use crate::{
    theme::{icons, palette},
    widgets::{Edit, Mark, PropertyRow},
};

/// Each key, with its value if it is in a map.
type Entries = Vec<(Value, Option<Value>)>;

/// How many entries there are, if everything being edited holds the same.
pub(super) fn length(node: &Node<'_>) -> Option<usize> {
    let length = match node.value() {
        Value::Map(entries) => entries.len(),
        set => set.items()?.len(),
    };
    (!node.mixed()).then_some(length)
}

pub(super) fn inline(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    value_type: Option<&Type>,
) -> Outcome {
    list::count(ui, length(node));
    length(node)?;
    let from_the_right = Layout::right_to_left(Align::Min);
    let key = ui
        .with_layout(from_the_right, |ui| walk.host.pick_key(ui, &node.path))
        .inner?;
    add(walk, node, key, value_type)
}

fn add(walk: &mut Walk<'_>, node: &Node<'_>, key: Value, value_type: Option<&Type>) -> Outcome {
    if !is_free(walk, node, &key) {
        return None;
    }
    let value = value_type.map(|ty| walk.start(node, ty));
    node.set(rebuilt(node, |entries| entries.push((key, value))))
}

fn entry(value: &Value, index: usize) -> Option<(&Value, Option<&Value>)> {
    match value {
        Value::Map(entries) => entries.get(index).map(|(key, value)| (key, Some(value))),
        set => Some((set.items()?.get(index)?, None)),
    }
}

/// The set or map of `node` after `change`, in key order.
fn rebuilt(node: &Node<'_>, change: impl FnOnce(&mut Entries)) -> Value {
    let entries = (0..).map_while(|index| entry(node.value(), index));
    let mut entries: Entries = entries
        .map(|(key, value)| (key.clone(), value.cloned()))
        .collect();
    change(&mut entries);
    entries.sort();
    match node.ty {
        Type::Map(..) => Value::map(
            entries
                .into_iter()
                .filter_map(|(key, value)| Some((key, value?))),
        ),
        _ => Value::list(entries.into_iter().map(|(key, _)| key)),
    }
}

/// A key or a value as the root of its own edits, since the collection is replaced whole.
fn detached<'a>(node: &Node<'a>, ty: &'a Type, value: &'a Value, label: String) -> Node<'a> {
    Node {
        ty,
        values: vec![value],
        path: FieldPath::default(),
        id: node.id.with(&label),
        label,
        sparse: false,
        ..*node
    }
}

pub(super) fn children(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    key_type: &Type,
    value_type: Option<&Type>,
) -> Outcome {
    let mut outcome = None;
    for index in list::page(ui, node, length(node)?) {
        let (key, value) = entry(node.value(), index)?;
        let label = format!("{} key {index}", node.label);
        let remove = format!("Remove {label}");
        let mark = Mark::Note {
            icon: icons::X,
            color: palette(ui).text_faint,
            text: &remove,
        };
        let number = index.to_string();
        let row = PropertyRow::new(if value.is_some() { "Key" } else { &number });
        let row = row.mark(if node.locked() { Mark::None } else { mark });
        let (renamed, removed) = key_row(walk, ui, &detached(node, key_type, key, label), row);
        if removed {
            outcome = node.set(rebuilt(node, |entries| drop(entries.remove(index))));
        } else if let Some(new) = renamed.filter(|new| new != key && is_free(walk, node, new)) {
            outcome = node.set(rebuilt(node, |entries| entries[index].0 = new));
        }

        if let Some((ty, value)) = value_type.zip(value) {
            let child = detached(
                &node.indented(),
                ty,
                value,
                format!("{} value {index}", node.label),
            );
            let edit = walk.row_with(ui, &child, PropertyRow::new("Value")).0;
            let whole = |change: super::Change| {
                rebuilt(node, |entries| {
                    entries[index].1 = Some(change.applied(walk.schema, ty, value))
                })
            };
            outcome = outcome.or(node.edit(edit.map(|edit| edit.map(whole))));
        }
    }
    if node.locked() {
        outcome
    } else {
        outcome.or(new_key(walk, ui, node, key_type, value_type))
    }
}

/// Draws a key, and returns its new value and whether its mark was clicked.
///
/// Keys are sorted, so a key that changed during a drag would change rows under the pointer. It is
/// kept here until the drag ends.
fn key_row(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    key: &Node<'_>,
    row: PropertyRow<'_>,
) -> (Option<Value>, bool) {
    let id = ui.id().with((key.id, "dragged"));
    let dragged = ui.data(|data| data.get_temp::<Value>(id));
    let shown = dragged.as_ref().unwrap_or(key.value());
    let (edit, row) = walk.row_with(
        ui,
        &Node {
            values: vec![shown],
            ..key.clone()
        },
        row,
    );
    let new = match edit.map(|edit| edit.map(|change| change.applied(walk.schema, key.ty, shown))) {
        None => None,
        Some(Edit::Changing(value)) => {
            ui.data_mut(|data| data.insert_temp(id, value));
            None
        }
        Some(ended) => {
            ui.data_mut(|data| data.remove::<Value>(id));
            ended.value()
        }
    };
    (new, row.mark_clicked)
}

fn new_key(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    key_type: &Type,
    value_type: Option<&Type>,
) -> Outcome {
    let id = ui.id().with((node.id, "new key"));
    let kept = ui.data(|data| data.get_temp::<Value>(id));
    let key = kept
        .filter(|key| walk.schema.check(key_type, key).is_empty())
        .unwrap_or_else(|| walk.start(node, key_type));
    let verb = format!("Add to {}", node.label);
    let mark = Mark::Note {
        icon: icons::PLUS,
        color: palette(ui).accent_text,
        text: &verb,
    };
    let row = PropertyRow::new(if value_type.is_some() {
        "New key"
    } else {
        "New item"
    })
    .mark(mark);
    let draft = detached(node, key_type, &key, format!("New key of {}", node.label));
    let (typed, added) = key_row(walk, ui, &draft, row);
    let entered = typed.is_some() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let key = typed.unwrap_or(key);
    if added || entered && matches!(key, Value::Str(_)) {
        ui.data_mut(|data| data.remove::<Value>(id));
        return add(walk, node, key, value_type);
    }
    ui.data_mut(|data| data.insert_temp(id, key));
    None
}

fn is_free(walk: &mut Walk<'_>, node: &Node<'_>, key: &Value) -> bool {
    let taken = (0..)
        .map_while(|index| entry(node.value(), index))
        .any(|(old, _)| old == key);
    if taken {
        let key = dunlin_data::wording::shortened(&key.to_string());
        walk.host
            .refuse(format!("{} already has {key}", node.label));
    }
    !taken
}
