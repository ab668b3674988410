//! Dropping entities, assets and properties on the tree.

use dunlin_core::commands::{EntityReparent, PropertyAssign};
use dunlin_data::{EntityId, resolve::View};
use egui::{CursorIcon, DragAndDrop, Rect, Ui};

use super::{Tree, row::Look};
use crate::{
    Context,
    context::{DraggedAssets, DraggedEntities, DraggedProperty},
    create, kinds,
    panels::ids,
    theme::icons,
    widgets::{DropPlace, RowResponse, drag_label, paint},
    words::{count, entity_name},
};

/// How long a drag rests on a folded row before that opens.
const SECONDS_TO_UNFOLD: f64 = 0.7;

/// Where in the tree something would go.
struct Target {
    parent: Option<EntityId>,
    before: Option<EntityId>,
}

/// Shows at the pointer which entities are being dragged.
pub(super) fn label(ui: &Ui, cx: &Context) {
    let Some(dragged) = DragAndDrop::payload::<DraggedEntities>(ui.ctx()) else {
        return;
    };
    let only = dragged
        .entities
        .first()
        .filter(|_| dragged.entities.len() == 1);
    match only.and_then(|id| cx.view()?.node(id)) {
        Some(node) => drag_label(ui.ctx(), kinds::of_entity(&node), &entity_name(&node)),
        None => drag_label(
            ui.ctx(),
            icons::STACK,
            &count(dragged.entities.len(), "entity"),
        ),
    }
}

impl Tree {
    pub(super) fn drop_on(
        &mut self,
        ui: &Ui,
        cx: &mut Context,
        id: &EntityId,
        look: &Look,
        row: &RowResponse,
    ) -> Option<()> {
        let place = row
            .drop_place()
            .filter(|_| DragAndDrop::has_any_payload(ui.ctx()))?;
        if let Some(property) = DragAndDrop::payload::<DraggedProperty>(ui.ctx()) {
            row.paint_drop(ui, DropPlace::Inside);
            let selection = cx.documents.selection();
            let entities = if selection.contains(id) {
                selection.to_vec()
            } else {
                vec![id.clone()]
            };
            let (document, property) = (cx.documents.active()?.clone(), property.0.to_string());
            if released(ui) {
                cx.run(PropertyAssign {
                    document,
                    entities,
                    property,
                });
            }
            return None;
        }
        let place = if self.outline.is_filtered() {
            DropPlace::Inside
        } else {
            place
        };
        let is_open = look.has_children && self.outline.is_open(id);
        if place == DropPlace::Inside && look.has_children && !is_open {
            self.rest_on(ui, cx.view()?, id);
        }
        let target = self.target(cx.view()?, id, place, is_open);
        if offer(ui, cx, &target)? {
            row.paint_drop(ui, place);
        }
        None
    }

    pub(super) fn drop_at_the_end(&mut self, ui: &Ui, cx: &mut Context, area: Rect) {
        let parent = cx.view().and_then(create::usual_parent);
        if offer(
            ui,
            cx,
            &Target {
                parent,
                before: None,
            },
        ) == Some(true)
        {
            paint::drop_target(ui, area.shrink(1.0));
        }
    }

    fn rest_on(&mut self, ui: &Ui, view: View<'_>, id: &EntityId) {
        let now = ui.input(|input| input.time);
        match &self.resting {
            Some((row, since)) if row == id && now - since < 2.0 * SECONDS_TO_UNFOLD => {
                if now - since > SECONDS_TO_UNFOLD {
                    self.outline.fold(view, id, true, false);
                }
            }
            _ => self.resting = Some((id.clone(), now)),
        }
        ui.ctx().request_repaint_after_secs(0.1);
    }

    fn target(&self, view: View<'_>, id: &EntityId, place: DropPlace, is_open: bool) -> Target {
        let (parent, from) = match place {
            DropPlace::Inside => {
                return Target {
                    parent: Some(id.clone()),
                    before: None,
                };
            }
            DropPlace::Before => (view.parent(id), 0),
            // Under an unfolded row is where its first child is.
            DropPlace::After if is_open => (Some(id.clone()), 1),
            DropPlace::After => (view.parent(id), 1),
        };
        // What comes from a prefab keeps its place, so the drop goes before the next stored sibling.
        let start = self
            .outline
            .index_of(id)
            .map_or(usize::MAX, |index| index + from);
        let rows = self.outline.rows().iter().skip(start);
        let mut stored = rows.filter_map(|row| Some((row, view.scene().get(&row.id)?)));
        let depth = parent
            .iter()
            .flat_map(|parent| view.ancestors(parent))
            .count()
            + usize::from(parent.is_some());
        let next = stored.find(|(row, _)| row.depth() <= depth);
        let before = next.filter(|(_, entity)| entity.parent == parent);
        Target {
            before: before.map(|(row, _)| row.id.clone()),
            parent,
        }
    }
}

fn released(ui: &Ui) -> bool {
    let released = ui.input(|input| input.pointer.primary_released());
    if released {
        DragAndDrop::clear_payload(ui.ctx());
    }
    released
}

/// Drops what is dragged if the button is released. Returns whether it could go there, or `None` if
/// it is nothing that the tree takes.
fn offer(ui: &Ui, cx: &mut Context, target: &Target) -> Option<bool> {
    if let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) {
        let assets: Vec<_> = dragged
            .0
            .iter()
            .filter(|it| create::can_place(it))
            .collect();
        if !assets.is_empty() && released(ui) {
            let began = cx.session.begin_gesture("Place assets");
            let place = |asset: &&_| create::place_in_view(cx, asset, target.parent.clone());
            let entities: Vec<_> = assets.iter().filter_map(place).collect();
            if target.before.is_some() {
                reparent(cx, entities.clone(), target, true);
            }
            cx.documents.select().set(entities);
            cx.focus(ids::HIERARCHY);
            let committed = if began {
                cx.session.commit_gesture()
            } else {
                Ok(())
            };
            cx.report(committed);
        }
        return Some(!assets.is_empty());
    }
    let dragged = DragAndDrop::payload::<DraggedEntities>(ui.ctx())?;
    if let Some(reason) = refusal(cx.view()?, &dragged, target) {
        ui.ctx().set_cursor_icon(CursorIcon::NotAllowed);
        cx.hint("Drop", reason);
        return Some(false);
    }
    cx.hint("Alt", "Keep the local transform");
    cx.hint("Esc", "Cancel");
    if released(ui) {
        let keep_world = !ui.input(|input| input.modifiers.alt);
        reparent(cx, dragged.entities.clone(), target, keep_world);
    }
    Some(true)
}

fn refusal(view: View<'_>, dragged: &DraggedEntities, target: &Target) -> Option<&'static str> {
    let mut line = target
        .parent
        .iter()
        .flat_map(|parent| view.ancestors(parent).chain([parent.clone()]));
    if dragged.document != *view.path() {
        Some("Cut and paste moves entities between scenes")
    } else if dragged.entities.iter().any(EntityId::is_inner) {
        Some("What belongs to a prefab moves only in the prefab")
    } else if line.any(|above| dragged.entities.contains(&above)) {
        Some("An entity cannot go under itself")
    } else {
        None
    }
}

fn reparent(
    cx: &mut Context,
    entities: Vec<EntityId>,
    target: &Target,
    keep_world: bool,
) -> Option<()> {
    let moved = cx.run(EntityReparent {
        document: cx.documents.active()?.clone(),
        entities: entities.clone(),
        parent: target.parent.clone(),
        before: target.before.clone(),
        keep_world: Some(keep_world),
    })?;
    cx.documents.select().set(entities);
    for warning in moved.warnings {
        cx.toasts.push(crate::theme::Tone::Warning, warning);
    }
    Some(())
}
