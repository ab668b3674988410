//! Selecting rows, by pointer and by keyboard.

use dunlin_data::EntityId;
use egui::{DragAndDrop, Event, Key, Modifiers, PointerButton, Response, Ui};

use super::Tree;
use crate::{Context, context::DraggedEntities};

impl Tree {
    pub(super) fn pointer(&mut self, ui: &Ui, cx: &mut Context, id: &EntityId, row: &Response) {
        let is_selected = cx.documents.selection().contains(id);
        let held = ui.input(|input| input.modifiers);
        if row.clicked() && cx.eyedropper.offer(id) {
            return ui.ctx().request_repaint();
        }
        if row.double_clicked() && is_selected && held.is_none() {
            cx.act("view.frame");
        } else if row.clicked() {
            self.select(cx, id, held);
        } else if row.secondary_clicked() && !is_selected {
            self.select(cx, id, Modifiers::NONE);
        }
        // A drag leaves the selection alone, so that the inspector's fields stay there to drop on.
        if row.drag_started_by(PointerButton::Primary)
            && let Some(document) = cx.documents.active().cloned()
        {
            let mut entities = match is_selected {
                true => cx.documents.selection().to_vec(),
                false => vec![id.clone()],
            };
            entities.sort_by_cached_key(|id| self.outline.index_of(id));
            DragAndDrop::set_payload(ui.ctx(), DraggedEntities { document, entities });
        }
    }

    fn select(&mut self, cx: &mut Context, id: &EntityId, held: Modifiers) {
        let selection = cx.documents.select();
        let from = self
            .anchor
            .as_ref()
            .and_then(|anchor| self.outline.index_of(anchor));
        if let Some((from, to)) = from.zip(self.outline.index_of(id)).filter(|_| held.shift) {
            let rows = &self.outline.rows()[from.min(to)..=from.max(to)];
            let mut range: Vec<_> = rows.iter().map(|row| row.id.clone()).collect();
            if to < from {
                range.reverse();
            }
            if !held.command {
                selection.clear();
            }
            selection.extend(range);
        } else {
            match held.command {
                true => selection.toggle(id.clone()),
                false => selection.set([id.clone()]),
            }
            self.anchor = Some(id.clone());
        }
        self.cursor = Some(id.clone());
        self.revealed = selection.revision();
        cx.egui.request_repaint();
    }

    pub(super) fn keys(&mut self, ui: &Ui, cx: &mut Context, page: usize) {
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } = event
            {
                self.key(cx, key, modifiers, page);
            }
        }
    }

    fn key(&mut self, cx: &mut Context, key: Key, held: Modifiers, page: usize) -> Option<()> {
        let last = self.outline.rows().len().checked_sub(1)?;
        let cursor = self.cursor.clone();
        let now = cursor.as_ref().and_then(|id| self.outline.index_of(id));
        let down = |rows: usize| now.map_or(0, |now| (now + rows).min(last));
        let up = |rows: usize| now.map_or(last, |now| now.saturating_sub(rows));
        let to = match key {
            Key::ArrowDown => down(1),
            Key::ArrowUp => up(1),
            Key::PageDown => down(page),
            Key::PageUp => up(page),
            Key::Home => 0,
            Key::End => last,
            Key::ArrowRight | Key::ArrowLeft if !self.outline.is_filtered() => {
                let (id, open) = (cursor?, key == Key::ArrowRight);
                let folds = self.look(cx, &id)?.has_children;
                if folds && (self.outline.is_open(&id) != open || held.alt) {
                    self.outline.fold(cx.view()?, &id, open, held.alt);
                    return None;
                }
                match open {
                    true => down(usize::from(folds)),
                    false => self.outline.index_of(&cx.view()?.parent(&id)?)?,
                }
            }
            Key::Escape if cx.eyedropper.owner().is_none() => {
                cx.documents.select().clear();
                return None;
            }
            _ => return None,
        };
        let id = self.outline.rows().get(to)?.id.clone();
        let held = if held.shift {
            Modifiers::SHIFT
        } else {
            Modifiers::NONE
        };
        self.select(cx, &id, held);
        self.scroll_to = Some(to);
        None
    }
}
