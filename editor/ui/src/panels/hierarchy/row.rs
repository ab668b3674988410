//! One entity's row.

use std::collections::BTreeSet;

use dunlin_core::{commands::EntityRename, tiles};
use dunlin_data::{Diagnostic, EntityId, resolve::View};
use egui::{Response, Ui};

use super::{Tree, outline::Row};
use crate::{
    Context, kinds,
    theme::{Tone, icons, palette},
    widgets::{Edit, ListRow, RowIcon, RowResponse},
    words::{entity_name, sentence},
};

/// Looks are kept for about this many rows.
const MOST_LOOKS: usize = 1000;

/// Only this many problems are searched for those under a folded row.
const MOST_PROBLEMS: usize = 200;

/// What a row shows, worked out when it first comes into sight.
#[derive(Clone)]
pub(super) struct Look {
    pub name: String,
    pub icon: &'static str,
    pub has_children: bool,
    from_prefab: bool,
    is_off: bool,
    is_active: bool,
    parent: String,
    problem: Option<Diagnostic>,
    /// The worst problem among the entities under it.
    problem_below: Option<Diagnostic>,
}

impl Look {
    fn of(cx: &Context, view: View<'_>, id: &EntityId) -> Option<Self> {
        let node = view.node(id)?;
        let from_prefab = id.is_inner() || node.prefab().is_some();
        let has_children = tiles::stored_children(view, id).next().is_some()
            || (from_prefab && !tiles::children(view, Some(id)).is_empty());
        let worst = |a: &&Diagnostic| a.severity;
        let is_below = |problem: &&Diagnostic| {
            let here = problem
                .file
                .as_ref()
                .is_some_and(|it| it.name() == view.path().as_str());
            let entity = problem.place.entity.as_ref().filter(|_| here);
            entity.is_some_and(|entity| view.ancestors(entity).any(|above| above == *id))
        };
        let searched = cx
            .problems
            .all()
            .take(if has_children { MOST_PROBLEMS } else { 0 });
        let parent = view.parent(id).and_then(|parent| view.node(&parent));
        Some(Self {
            name: entity_name(&node),
            icon: kinds::of_entity(&node),
            has_children,
            from_prefab,
            is_off: !node.enabled(),
            is_active: view.is_active(id),
            parent: parent
                .map(|parent| entity_name(&parent))
                .unwrap_or_default(),
            problem: cx
                .problems
                .of_entity(view.path(), id)
                .min_by_key(worst)
                .cloned(),
            problem_below: searched.filter(is_below).min_by_key(worst).cloned(),
        })
    }
}

#[derive(Clone, Copy)]
enum Mark {
    Problem,
    Hidden,
    Locked,
}

impl Tree {
    pub(super) fn look(&mut self, cx: &Context, id: &EntityId) -> Option<Look> {
        if self.looks.len() > MOST_LOOKS {
            self.looks.clear();
        }
        if !self.looks.contains_key(id) {
            self.looks.insert(id.clone(), Look::of(cx, cx.view()?, id)?);
        }
        self.looks.get(id).cloned()
    }

    pub(super) fn row(&mut self, ui: &mut Ui, cx: &mut Context, row: &Row) -> Option<Response> {
        let id = &row.id;
        let look = self.look(cx, id)?;
        let folds = look.has_children && !self.outline.is_filtered();
        let open = folds.then(|| self.outline.is_open(id));
        let below = look.problem_below.as_ref().filter(|_| open == Some(false));
        let problem = look.problem.as_ref().or(below);
        let (shown, mark) = self.draw(ui, cx, row, &look, open, problem)?;

        if let Some(rename) = &shown.rename {
            self.renaming = None;
            if let (Edit::Committed(name), Some(document)) =
                (rename, cx.documents.active().cloned())
            {
                let name = name.trim().to_owned();
                cx.run(EntityRename {
                    document,
                    entity: id.clone(),
                    name,
                });
            }
        }
        if shown.toggled {
            let deep = ui.input(|input| input.modifiers.alt || input.modifiers.shift);
            self.outline.fold(cx.view()?, id, open != Some(true), deep);
        }
        match mark {
            Some(Mark::Hidden) => toggle(&mut cx.documents.state_mut()?.hidden, id),
            Some(Mark::Locked) => toggle(&mut cx.documents.state_mut()?.locked, id),
            Some(Mark::Problem) => cx.reveal(&cx.documents.active()?.clone(), &problem?.place),
            None => {}
        }
        self.pointer(ui, cx, id, &shown.response);
        self.drop_on(ui, cx, id, &look, &shown);
        Some(shown.response)
    }

    fn draw(
        &self,
        ui: &mut Ui,
        cx: &Context,
        row: &Row,
        look: &Look,
        open: Option<bool>,
        problem: Option<&Diagnostic>,
    ) -> Option<(RowResponse, Option<Mark>)> {
        let (id, palette) = (&row.id, palette(ui));
        let (view, state) = (cx.view()?, cx.documents.state()?);
        let tint = look.from_prefab.then_some(palette.prefab);
        let detail = match (look.is_off, self.outline.is_filtered()) {
            (true, _) => "off",
            (false, true) => &look.parent,
            (false, false) => "",
        };
        let mut item = ListRow::new(id, &look.name)
            .icon(look.icon)
            .icon_color(tint)
            .color(tint)
            .detail(detail)
            .fold(open)
            .selected(state.selection().contains(id))
            .dimmed(!look.is_active || state.is_hidden(view, id))
            .renaming(self.renaming.as_ref() == Some(id))
            .draggable();
        if !self.outline.is_filtered() {
            item = item.depth(row.depth());
        }

        let (hidden, locked) = (state.hidden.contains(id), state.locked.contains(id));
        let eye = match hidden {
            true => (
                icons::EYE_SLASH,
                format!("Show {} in the editor", look.name),
            ),
            false => (icons::EYE, format!("Hide {} in the editor", look.name)),
        };
        let lock = match locked {
            true => (icons::LOCK_SIMPLE, format!("Unlock {}", look.name)),
            false => (icons::LOCK_SIMPLE_OPEN, format!("Lock {}", look.name)),
        };
        let message = problem.map(|problem| (Tone::of(problem), sentence(&problem.message)));
        let mut marks = Vec::new();
        if let Some((tone, message)) = &message {
            item = item.trailing(RowIcon::new(tone.icon(), message).color(palette.tone(*tone)));
            marks.push(Mark::Problem);
        }
        marks.extend([Mark::Hidden, Mark::Locked]);
        let shown = item
            .trailing(RowIcon::new(eye.0, &eye.1).only_on_hover(!hidden))
            .trailing(RowIcon::new(lock.0, &lock.1).only_on_hover(!locked))
            .show(ui);
        let mark = shown.trailing.and_then(|index| marks.get(index).copied());
        Some((shown, mark))
    }
}

fn toggle(set: &mut BTreeSet<EntityId>, id: &EntityId) {
    if !set.remove(id) {
        set.insert(id.clone());
    }
}
