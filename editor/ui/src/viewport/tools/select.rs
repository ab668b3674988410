//! Choosing entities by clicking and by dragging a box.

use dunlin_data::{EntityId, resolve::View};
use egui::{Pos2, Rect};
use indexmap::IndexSet;

use crate::viewport::{Hit, Stage};

/// How many entities deep repeated clicks reach.
const DEPTH: usize = 32;

/// What a first click on `entity` means: the whole instance, if it is part of one.
pub(crate) fn whole(entity: &EntityId) -> EntityId {
    entity.split().0
}

/// What repeated clicks at `at` select in turn: each entity from front to back, an instance before its part.
fn stack(stage: &mut Stage<'_>, at: Pos2) -> IndexSet<EntityId> {
    let hits = stage.pick(at, DEPTH).into_iter();
    hits.flat_map(|hit| [whole(&hit.entity), hit.entity])
        .collect()
}

/// Selects what is at `at`. A click `again` in the same place goes one deeper.
pub(super) fn click(stage: &mut Stage<'_>, at: Pos2, again: bool) {
    let stack = stack(stage, at);
    let adding = stage.modifiers.shift || stage.modifiers.command;
    let selection = stage.cx.documents.select();
    if adding {
        if let Some(front) = stack.first() {
            selection.toggle(front.clone());
        }
        return;
    }
    let current = selection
        .primary()
        .filter(|_| again && selection.len() == 1);
    let next = current.and_then(|id| stack.get_index(stack.get_index_of(id)? + 1));
    selection.set(next.or(stack.first()).cloned());
}

/// What a drag from `at` would take hold of, which it selects if need be.
///
/// A floor or a backdrop that is not selected is left alone, or no box could be started on it.
pub(super) fn grab(stage: &mut Stage<'_>, at: Pos2) -> Option<Hit> {
    let hits = stage.pick(at, DEPTH);
    let (view, selection) = (stage.view()?, stage.cx.documents.selection());
    let selected = |view: View<'_>, id: &EntityId| {
        selection.contains(id) || view.ancestors(id).any(|above| selection.contains(&above))
    };
    let chosen: Vec<bool> = hits.iter().map(|hit| selected(view, &hit.entity)).collect();
    // What repeated clicks have reached is dragged through what lies in front, unless it is a backdrop.
    let mut hits = hits.into_iter().zip(chosen);
    let (front, is_chosen) = hits.next()?;
    if is_chosen {
        return Some(front);
    }
    if let Some((behind, _)) =
        hits.find(|(hit, chosen)| *chosen && !is_backdrop(stage, &hit.entity))
    {
        return Some(behind);
    }
    if is_backdrop(stage, &front.entity) {
        return None;
    }
    stage.cx.documents.select().set([whole(&front.entity)]);
    Some(front)
}

fn is_backdrop(stage: &mut Stage<'_>, entity: &EntityId) -> bool {
    let lens = stage.lens;
    let corners = stage
        .world_bounds(entity)
        .corners()
        .map(|corner| lens.project(corner));
    let covered = corners.into_iter().try_fold(Rect::NOTHING, |rect, corner| {
        Some(rect.union(Rect::from_pos(corner?)))
    });
    covered.is_none_or(|rect| rect.intersect(lens.rect).area() > lens.rect.area() * 0.4)
}

/// Selects what lies wholly inside `rect`.
pub(super) fn enclose(stage: &mut Stage<'_>, rect: Rect) {
    let volume = stage.lens.volume(rect);
    let pieces = stage
        .backend
        .pieces(stage.lens.is_flat(), &|bounds| volume.touches(bounds));
    let inside = pieces.into_iter().filter(|piece| {
        let mut corners = piece.bounds.corners().into_iter();
        corners.all(|corner| volume.contains(piece.world_from_local.transform_point3(corner)))
    });
    let mut found: Vec<EntityId> = inside.map(|piece| piece.entity).collect();
    if stage.cx.switches().icons {
        let markers = stage
            .backend
            .markers(usize::MAX, &|bounds| volume.touches(bounds));
        // A group that came along by its mark would take all of its children with it.
        let is_group = |id: &EntityId| {
            stage
                .view()
                .is_some_and(|view| !view.children(Some(id)).is_empty())
        };
        let shown = markers
            .into_iter()
            .filter(|marker| marker.kind.shows_in(&stage.lens));
        found.extend(shown.map(|marker| marker.entity).filter(|id| !is_group(id)));
    }
    found.retain(|entity| stage.can_pick(entity));
    found.sort_unstable();
    let adding = stage.modifiers.shift || stage.modifiers.command;
    let selection = stage.cx.documents.select();
    if !adding {
        selection.clear();
    }
    selection.extend(found.iter().map(whole));
}
