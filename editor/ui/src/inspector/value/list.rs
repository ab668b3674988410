//! Lists and arrays: a row for each item, which is dragged by its label to reorder.

use std::ops::Range;

use dunlin_data::{Step, Value, schema::Type};
use egui::{Align, CursorIcon, Id, Layout, Rect, Stroke, Ui};

use super::{Node, Outcome, Walk, leaf::remark};
use crate::{
    theme::{icons, palette, space},
    widgets::{IconButton, Mark, MenuItem, PropertyResponse, PropertyRow},
};

/// A longer list is shown a page at a time.
const PAGE: usize = 50;

/// The item being dragged, and the list that it is in.
struct Dragged(Id, usize);

enum Rearrangement {
    /// Moves an item to the gap before the given position.
    Move(usize, usize),
    Duplicate(usize),
    Remove(usize),
}

/// How many items there are, if everything being edited has as many.
pub(super) fn length(node: &Node<'_>) -> Option<usize> {
    let length = |value: &Value| value.items().map(<[_]>::len);
    length(node.value()).filter(|_| !node.differ(length))
}

pub(super) fn count(ui: &mut Ui, length: Option<usize>) {
    match length {
        None => remark(ui, "Not the same in all"),
        Some(0) => remark(ui, "Empty"),
        Some(1) => remark(ui, "1 item"),
        Some(length) => remark(ui, &format!("{length} items")),
    };
}

pub(super) fn inline(walk: &mut Walk<'_>, ui: &mut Ui, node: &Node<'_>, item: &Type) -> Outcome {
    count(ui, length(node));
    if matches!(node.ty, Type::Array(..)) {
        return None;
    }
    let label = format!("Add to {}", node.label);
    let reason = length(node)
        .is_none()
        .then_some("the selected lists differ in length");
    let add = IconButton::new(icons::PLUS, &label)
        .small()
        .disabled_because(reason);
    if !ui
        .with_layout(Layout::right_to_left(Align::Min), |ui| ui.add(add))
        .inner
        .clicked()
    {
        return None;
    }
    // Setting the place after the last appends, which leaves the other items of each list alone.
    let mut end = node.clone();
    end.path = node.path.child(Step::Index(length(node)?));
    end.set(walk.start(node, item))
}

/// Draws the row that turns the pages of a long list, and returns the items on show.
pub(super) fn page(ui: &mut Ui, node: &Node<'_>, length: usize) -> Range<usize> {
    if length <= PAGE {
        return 0..length;
    }
    let (id, last) = (ui.id().with((node.id, "page")), (length - 1) / PAGE);
    let page = ui
        .data(|data| data.get_temp(id))
        .unwrap_or(0_usize)
        .min(last);
    let range = page * PAGE..length.min((page + 1) * PAGE);
    PropertyRow::new("Page")
        .id_salt(id)
        .depth(node.depth)
        .show(ui, |ui| {
            let unit = format!("of {}", last + 1);
            let field = crate::widgets::NumberField::new("Page", page + 1)
                .slider(1..=last + 1)
                .unit(&unit);
            if let Some(page) = field.show(ui).value() {
                ui.data_mut(|data| data.insert_temp(id, page - 1));
            }
        });
    range
}

pub(super) fn children(walk: &mut Walk<'_>, ui: &mut Ui, node: &Node<'_>, item: &Type) -> Outcome {
    let length = length(node)?;
    // Rearranging replaces the whole list, which would make differing lists the same.
    let fixed = node.locked() || node.mixed();
    let (mut outcome, mut rearrangement) = (None, None);
    for index in page(ui, node, length) {
        let mut child = node
            .part(Some(Step::Index(index)), item, |value| {
                value.items()?.get(index)
            })?
            .inside_whole();
        child.label = format!("{} {index}", node.label);
        let (number, remove) = (index.to_string(), format!("Remove {}", child.label));
        let mut row = PropertyRow::new(&number);
        if !fixed {
            row = row.draggable().tooltip("Drag to reorder.");
        }
        if !fixed && matches!(node.ty, Type::List(_)) {
            row = row.mark(Mark::Note {
                icon: icons::X,
                color: palette(ui).text_faint,
                text: &remove,
            });
        }
        let (edited, row) = walk.row_with(ui, &child, row);
        outcome = outcome.or(edited);
        if !fixed {
            rearrangement = rearrangement.or(handle(ui, node, &row, index, length));
        }
    }
    outcome.or_else(|| node.set(rearrangement?.of(node.value().items()?)?))
}

/// What the user does to the row of one item.
fn handle(
    ui: &Ui,
    node: &Node<'_>,
    row: &PropertyResponse<()>,
    index: usize,
    length: usize,
) -> Option<Rearrangement> {
    let list = ui.id().with(node.id);
    row.label
        .clone()
        .on_hover_cursor(CursorIcon::Grab)
        .dnd_set_drag_payload(Dragged(list, index));
    let mut done = row.mark_clicked.then_some(Rearrangement::Remove(index));

    let dragged =
        egui::DragAndDrop::payload::<Dragged>(ui.ctx()).filter(|dragged| dragged.0 == list);
    let whole: Rect = row.rect.with_max_y(ui.cursor().top());
    if let Some(dragged) = dragged.filter(|_| ui.rect_contains_pointer(whole)) {
        let below = ui
            .ctx()
            .pointer_latest_pos()
            .is_some_and(|pointer| pointer.y > whole.center().y);
        let y = if below { whole.bottom() } else { whole.top() };
        let across = whole.x_range().shrink(space::L);
        ui.painter()
            .hline(across, y, Stroke::new(2.0, palette(ui).accent_text));
        if ui.input(|input| input.pointer.any_released()) {
            egui::DragAndDrop::clear_payload(ui.ctx());
            done = Some(Rearrangement::Move(dragged.1, index + usize::from(below)));
        }
    }

    row.label.context_menu(|ui| {
        let resizes = matches!(node.ty, Type::Array(..)).then_some("An array has a fixed length");
        let items = [
            (
                "Move up",
                icons::ARROW_UP,
                (index == 0).then_some("It is the first"),
                Rearrangement::Move(index, index.saturating_sub(1)),
            ),
            (
                "Move down",
                icons::ARROW_DOWN,
                (index + 1 == length).then_some("It is the last"),
                Rearrangement::Move(index, index + 2),
            ),
            (
                "Duplicate",
                icons::COPY,
                resizes,
                Rearrangement::Duplicate(index),
            ),
            (
                "Remove",
                icons::TRASH,
                resizes,
                Rearrangement::Remove(index),
            ),
        ];
        for (label, icon, reason, action) in items {
            if ui
                .add(MenuItem::new(label).icon(icon).disabled_because(reason))
                .clicked()
            {
                done = Some(action);
            }
        }
    });
    done
}

impl Rearrangement {
    fn of(self, items: &[Value]) -> Option<Value> {
        let mut items = items.to_vec();
        match self {
            Self::Move(from, gap) if gap < from => items.get_mut(gap..=from)?.rotate_right(1),
            Self::Move(from, gap) if gap > from + 1 => items.get_mut(from..gap)?.rotate_left(1),
            Self::Move(..) => return None,
            Self::Duplicate(index) => items.insert(index, items.get(index)?.clone()),
            Self::Remove(index) => drop((index < items.len()).then(|| items.remove(index))?),
        }
        Some(Value::list(items))
    }
}
