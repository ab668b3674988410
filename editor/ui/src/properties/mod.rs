//! The Properties panel: the tree of properties, and all that can be done to one.

mod operations;
mod tree;
mod usages;

use dunlin_core::commands::PropertyRename;
use dunlin_data::{Guid, PropertyKind, PropertyNode, PropertyTree};
use egui::{DragAndDrop, Frame, Key, Margin, Modifiers, ScrollArea, Ui};
pub(crate) use operations::{
    ask_name, choices, inherit, may_adopt, menu, missing_parent, repair, reparent, stored_parent,
};

use self::{
    operations::Renaming,
    tree::{Line, Tree},
};
use crate::{
    Context,
    context::{DraggedProperty, Subject},
    panels::{Panel, Side, ids, scrolling},
    theme::{icons, palette, size, space},
    widgets::{
        Button, DropPlace, ListRow, Picker, RowIcon, RowResponse, SearchField, caption, drag_label,
        empty_state, toolbar,
    },
};

/// The panel that shows how properties inherit from each other.
#[derive(Default)]
pub struct PropertiesPanel {
    tree: Tree,
    /// The property that was selected when the rows were last drawn.
    followed: Option<Guid>,
}

fn selected(cx: &Context) -> Option<&PropertyNode> {
    match cx.documents.subject() {
        Subject::Property(guid) => cx.session.library().properties().get(*guid),
        Subject::Entities | Subject::Project => None,
    }
}

fn select(cx: &mut Context, guid: Guid) {
    cx.documents.inspect(Subject::Property(guid));
    cx.egui.request_repaint();
}

impl Panel for PropertiesPanel {
    fn id(&self) -> &str {
        ids::PROPERTIES
    }

    fn title(&self) -> &str {
        "Properties"
    }

    fn icon(&self) -> &'static str {
        icons::SWATCHES
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn setup(&mut self, cx: &mut Context) {
        operations::register(cx);
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.y = 0.0;
        toolbar(ui, |ui| self.tools(ui, cx));
        let properties = cx.session.library().properties().clone();
        if cx.has_keys(ids::PROPERTIES) {
            self.steer(ui, cx, &properties);
        }
        let current = selected(cx).map(|node| node.guid);
        let turned = std::mem::replace(&mut self.followed, current) != current;
        if let Some(guid) = current.filter(|_| turned) {
            self.tree.unfold_to(&properties, guid);
        }
        let lines = self.tree.lines(cx.session.library());
        if lines.is_empty() {
            return empty_state(
                ui,
                icons::MAGNIFYING_GLASS,
                "No property matches",
                "Try fewer letters.",
            );
        }
        let reveal = current
            .filter(|_| turned)
            .and_then(|guid| Tree::position(&lines, &properties, guid));
        Frame::new()
            .inner_margin(Margin::symmetric(space::XS as i8, 0))
            .show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show_rows(
                    ui,
                    size::ROW,
                    lines.len(),
                    |ui, rows| {
                        scrolling::keep_in_sight(ui, &rows, reveal, size::ROW);
                        scrolling::follow_drag(ui);
                        for line in lines.get(rows).unwrap_or_default() {
                            self.row(ui, cx, &properties, line);
                        }
                    },
                );
            });
    }
}

impl PropertiesPanel {
    fn tools(&mut self, ui: &mut Ui, cx: &mut Context) {
        let new = ui.add(
            Button::quiet("New property")
                .icon(icons::PLUS)
                .tooltip("Inherit from a component type or another property"),
        );
        let properties = cx.session.library().properties().clone();
        let parents = || {
            choices(&properties, &|node| node.component.is_some(), |node| {
                node.guid
            })
        };
        if let Some(parent) = Picker::new("Inherit from")
            .popup(&new, parents)
            .and_then(|guid| properties.get(guid))
        {
            inherit(cx, parent);
        }
        ui.add(SearchField::new("Filter properties", &mut self.tree.query));
    }

    fn steer(&mut self, ui: &Ui, cx: &mut Context, properties: &PropertyTree) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let current = selected(cx).map(|node| (node.guid, node.parent));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        if step != 0 {
            let lines = self.tree.lines(cx.session.library());
            let guids: Vec<Guid> = lines
                .iter()
                .filter_map(|line| Some(line.node(properties)?.guid))
                .collect();
            let at = guids
                .iter()
                .position(|guid| Some(*guid) == current.map(|(guid, _)| guid));
            if let Some(next) = guids.get(at.map_or(0, |at| at.saturating_add_signed(step))) {
                select(cx, *next);
            }
        }
        let Some((guid, parent)) = current else {
            return;
        };
        if pressed(Key::ArrowRight) {
            self.tree.fold(guid, false);
        }
        if pressed(Key::ArrowLeft) {
            let folded = properties.children(guid).next().is_some() && self.tree.fold(guid, true);
            parent
                .filter(|_| !folded)
                .into_iter()
                .for_each(|parent| select(cx, parent));
        }
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context, properties: &PropertyTree, line: &Line) {
        let (
            Line::Property {
                index,
                depth,
                open,
                matches,
                problem,
            },
            Some(node),
        ) = (line, line.node(properties))
        else {
            caption(ui, "Other component types");
            return;
        };
        let palette = palette(ui);
        let (icon, color, detail) = match node.kind {
            PropertyKind::User => (icons::SWATCHES, Some(palette.property), ""),
            PropertyKind::Manual => (icons::LOCK_SIMPLE, Some(palette.property), "manual"),
            PropertyKind::Base => (operations::icon(cx, node), None, "base"),
        };
        let is_original = properties
            .get(node.guid)
            .is_some_and(|original| original.file == node.file);
        let renaming = is_original
            && cx
                .stash
                .get::<Renaming>()
                .is_some_and(|renaming| renaming.0 == node.guid);
        let mut row = ListRow::new((node.guid, (!is_original).then_some(index)), &node.name)
            .depth(*depth)
            .fold(*open)
            .icon(icon)
            .icon_color(color)
            .detail(detail)
            .dimmed(!matches)
            .selected(is_original && self.followed == Some(node.guid))
            .renaming(renaming)
            .draggable();
        if let Some(problem) = problem {
            row = row.trailing(RowIcon::new(icons::WARNING, problem).color(palette.error));
        }
        let row = row.show(ui);

        if row.toggled {
            self.tree.fold(node.guid, *open == Some(true));
        }
        if row.response.clicked() || row.response.secondary_clicked() || row.trailing.is_some() {
            select(cx, node.guid);
            cx.show_panel(ids::INSPECTOR);
        }
        if let Some(edit) = row.rename.clone() {
            cx.stash.take::<Renaming>();
            if let Some(name) = edit.value() {
                cx.run(PropertyRename {
                    property: node.guid.to_string(),
                    name,
                });
            }
        }
        row.response.context_menu(|ui| menu(ui, cx, node));
        drag_and_drop(ui, cx, properties, node, &row);
    }
}

fn drag_and_drop(
    ui: &Ui,
    cx: &mut Context,
    properties: &PropertyTree,
    node: &PropertyNode,
    row: &RowResponse,
) {
    row.response
        .dnd_set_drag_payload(DraggedProperty(node.guid));
    let dragged = DragAndDrop::payload::<DraggedProperty>(ui.ctx())
        .and_then(|dragged| properties.get(dragged.0));
    let Some(dragged) = dragged else {
        return;
    };
    if row.response.dragged() {
        drag_label(ui.ctx(), icons::SWATCHES, &node.name);
        cx.hint("Drop on an entity", "Assign");
        if node.kind == PropertyKind::User {
            cx.hint("Drop on a property", "Inherit from it");
        }
    }
    if row.response.contains_pointer()
        && dragged.parent != Some(node.guid)
        && may_adopt(properties, node, dragged)
    {
        row.paint_drop(ui, DropPlace::Inside);
        if row
            .response
            .dnd_release_payload::<DraggedProperty>()
            .is_some()
        {
            reparent(cx, dragged.guid, &node.guid.to_string());
        }
    }
}
