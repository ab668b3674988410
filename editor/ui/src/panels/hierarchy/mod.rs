//! The tree of the active scene's entities.

mod dropping;
mod filter;
mod outline;
mod row;
mod selecting;

use std::collections::HashMap;

use dunlin_data::EntityId;
use egui::{Frame, Key, Popup, ScrollArea, Sense, Ui};

use self::{outline::Outline, row::Look};
use super::{Panel, Side, ids, scrolling};
use crate::{
    Context,
    actions::{Action, Shortcut, entity_menu},
    shell,
    theme::{icons, size, space},
    widgets::{IconButton, SearchField, empty_state, toolbar},
};

/// What the panel keeps for each document.
#[derive(Default)]
struct Tree {
    outline: Outline,
    query: String,
    /// Of the rows that have been drawn since the last change.
    looks: HashMap<EntityId, Look>,
    /// The row that a Shift click selects from.
    anchor: Option<EntityId>,
    /// The row that the arrow keys move from.
    cursor: Option<EntityId>,
    renaming: Option<EntityId>,
    /// The revision of the selection that has been scrolled to.
    revealed: u64,
    scroll_to: Option<usize>,
    /// The folded row that a drag rests on, and since when.
    resting: Option<(EntityId, f64)>,
}

/// Left in the stash by the action that wants the filter box.
struct WantsFilter;

pub(super) struct Hierarchy;

/// Puts a text field in the row of the selected entity.
pub(crate) fn rename_entity(cx: &mut Context) {
    let selected = cx.documents.selection().primary().cloned();
    if let Some(state) = cx.documents.state_mut() {
        let tree = state.stash.entry::<Tree>();
        (tree.renaming, tree.revealed) = (selected, 0);
    }
    cx.show_panel(ids::HIERARCHY);
}

impl Panel for Hierarchy {
    fn id(&self) -> &str {
        ids::HIERARCHY
    }

    fn title(&self) -> &str {
        "Hierarchy"
    }

    fn icon(&self) -> &'static str {
        icons::TREE_VIEW
    }

    fn side(&self) -> Side {
        Side::Left
    }

    fn setup(&mut self, cx: &mut Context) {
        let find = Action::new("edit.find", "Find in the scene", |cx| {
            cx.stash.insert(WantsFilter);
            cx.show_panel(ids::HIERARCHY);
        });
        let find = find.icon(icons::FUNNEL).shortcut(Shortcut::ctrl(Key::F));
        cx.actions.add(
            find.menu("Edit", "select")
                .needs(crate::actions::needs::scene),
        );
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.changes.is_empty() {
            return;
        }
        for document in cx.documents.tabs().cloned().collect::<Vec<_>>() {
            if let (Ok(view), Some(state)) =
                (cx.session.view(&document), cx.documents.state_of(&document))
            {
                let tree = state.stash.entry::<Tree>();
                tree.looks.clear();
                tree.outline.follow(view, &cx.changes);
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        if crate::live::hierarchy(ui, cx) {
            return;
        }
        let Some(document) = cx.view().map(|view| view.path().clone()) else {
            if cx.opening().is_some() {
                let hint = "Its entities show when it has been read.";
                return empty_state(ui, icons::HOURGLASS, "Opening the scene", hint);
            }
            let hint = "Open a scene to see its entities.";
            return empty_state(ui, icons::TREE_VIEW, "No scene is open", hint);
        };
        let state = cx.documents.state_of(&document);
        let mut tree = state
            .and_then(|state| state.stash.take::<Tree>())
            .unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        tree.toolbar(ui, cx);
        let list = ui.push_id(&document, |ui| tree.list(ui, cx)).inner;
        if let Some(state) = cx.documents.state_of(&document) {
            state.stash.insert(tree);
        }
        // The menu's actions may want the tree, so it is shown once that is back in its place.
        let opened = list.menu_asked.then_some(egui::SetOpenCommand::Bool(true));
        Popup::context_menu(&list.background)
            .open_memory(opened)
            .show(|ui| entity_menu(ui, cx));
    }
}

struct List {
    background: egui::Response,
    menu_asked: bool,
}

impl Tree {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context) {
        toolbar(ui, |ui| {
            let create = ui.add(IconButton::new(icons::PLUS, "Create an entity"));
            Popup::menu(&create).show(|ui| shell::menu(ui, cx, "Create"));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let fold = IconButton::new(icons::ARROWS_IN_LINE_VERTICAL, "Collapse all");
                if ui.add(fold).clicked()
                    && let Some(view) = cx.view()
                {
                    self.outline.fold_all(view);
                }
                let search = ui.add(SearchField::new(
                    "Filter by name or component",
                    &mut self.query,
                ));
                if cx.stash.take::<WantsFilter>().is_some() {
                    search.request_focus();
                }
                if search.changed() {
                    self.revealed = 0;
                }
            });
        });
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Context) -> List {
        let area = ui.available_rect_before_wrap();
        let background = ui.interact(area, ui.id().with("background"), Sense::CLICK);
        if let Some(view) = cx.view() {
            self.outline.prepare(view, &self.query);
        }
        self.follow_selection(cx);
        if cx.has_keys(ids::HIERARCHY) {
            self.keys(ui, cx, (area.height() / size::ROW) as usize);
        }
        let mut menu_asked = background.secondary_clicked();
        if background.clicked() || menu_asked {
            cx.documents.select().clear();
        }

        let count = self.outline.rows().len();
        let mut on_a_row = false;
        if count == 0 && self.outline.is_filtered() {
            let hint = "Try part of a name, or t:Sprite for a component.";
            empty_state(ui, icons::FUNNEL, "No entity matches", hint);
        } else if count == 0 {
            let hint = "Create one with +, or drag in a file from Assets.";
            empty_state(ui, icons::TREE_VIEW, "No entities yet", hint);
        } else {
            let margin = egui::Margin::symmetric(space::XS as i8, 0);
            Frame::new().inner_margin(margin).show(ui, |ui| {
                let rows = ScrollArea::vertical().auto_shrink(false).animated(false);
                // One more row than there are leaves room to drop on, and to click for nothing.
                rows.show_rows(ui, size::ROW, count + 1, |ui, range| {
                    scrolling::keep_in_sight(ui, &range, self.scroll_to.take(), size::ROW);
                    scrolling::follow_drag(ui);
                    let shown = self.outline.rows().iter().take(range.end).skip(range.start);
                    for row in shown.cloned().collect::<Vec<_>>() {
                        let response = self.row(ui, cx, &row);
                        on_a_row |= response.as_ref().is_some_and(|it| it.contains_pointer());
                        menu_asked |= response.is_some_and(|it| it.secondary_clicked());
                    }
                });
            });
        }
        if ui.rect_contains_pointer(area) {
            if !on_a_row {
                self.drop_at_the_end(ui, cx, area);
            }
            if !egui::DragAndDrop::has_any_payload(ui.ctx()) && count > 0 {
                cx.hint("Ctrl", "Add to the selection");
                cx.hint("Shift", "Select a range");
                cx.hint("Drag", "Reorder or reparent");
                cx.hint("Double-click", "Frame");
            }
        }
        dropping::label(ui, cx);
        List {
            background,
            menu_asked,
        }
    }

    /// Unfolds down to what was selected elsewhere, and scrolls to it.
    fn follow_selection(&mut self, cx: &Context) {
        let selection = cx.documents.selection();
        // A new entity gets its row in the frame after it is made, so wait for the session's changes.
        let (Some(view), true) = (cx.view(), self.revealed != selection.revision()) else {
            return;
        };
        self.cursor = selection.primary().cloned();
        self.anchor = self.cursor.clone();
        self.scroll_to = self
            .cursor
            .as_ref()
            .and_then(|id| self.outline.reveal(view, id));
        if self.scroll_to.is_none() && self.renaming.is_some() && self.outline.is_filtered() {
            self.query.clear();
            cx.egui.request_repaint();
        } else if self.scroll_to.is_some() || self.cursor.is_none() || self.outline.is_filtered() {
            self.revealed = selection.revision();
        }
        if self.renaming != self.cursor {
            self.renaming = None;
        }
    }
}
