//! Undo, and the changes that apply to whatever is selected.

use dunlin_core::{
    Session,
    commands::{
        DocumentRedo, DocumentUndo, EntityDelete, EntityDuplicate, EntityEnable, EntityGroup,
        EntityUngroup,
    },
    tiles,
};
use dunlin_data::{AssetPath, EntityId};
use egui::Key;

use super::{Action, Shortcut, needs, on_selection};
use crate::{
    Context,
    context::Subject,
    create, panels,
    theme::{Tone, icons},
};

/// The document that Redo, or Undo, acts on, and the title of the step.
fn next_step(cx: &Context, forward: bool) -> Option<(AssetPath, String)> {
    let path = cx.session.next_in_history(cx.edited_document(), forward)?;
    let document = cx.session.document(&path)?;
    let title = match forward {
        true => document.undone().next()?,
        false => document.done().next_back()?,
    };
    let title = title.to_lowercase();
    Some((path, title))
}

fn travel(cx: &mut Context, forward: bool) {
    let Some((document, title)) = next_step(cx, forward) else {
        return;
    };
    // A setting is seldom in sight.
    let is_unseen =
        document == Session::settings_document() && *cx.documents.subject() != Subject::Project;
    let (outcome, word) = match forward {
        true => (cx.run(DocumentRedo { document }), "Redone"),
        false => (cx.run(DocumentUndo { document }), "Undone"),
    };
    if is_unseen && outcome.is_some() {
        cx.toast(Tone::Info, format!("{word}: {title}"));
    }
}

pub(super) fn history() -> Vec<Action> {
    let last = |cx: &Context| Some(next_step(cx, false)?.1);
    let next = |cx: &Context| Some(next_step(cx, true)?.1);
    let undo = |cx: &mut Context| travel(cx, false);
    let redo = |cx: &mut Context| travel(cx, true);
    vec![
        Action::new("edit.undo", "Undo", undo)
            .icon(icons::ARROW_U_UP_LEFT)
            .shortcut(Shortcut::ctrl(Key::Z))
            .repeats()
            .menu("Edit", "history")
            .in_toolbar()
            .label(move |cx| Some(format!("Undo {}", last(cx)?)))
            .needs(move |cx| needs::that(last(cx).is_some(), "There is nothing to undo")),
        Action::new("edit.redo", "Redo", redo)
            .icon(icons::ARROW_U_UP_RIGHT)
            .shortcut(Shortcut::ctrl(Key::Z).shift())
            .shortcut(Shortcut::ctrl(Key::Y))
            .repeats()
            .menu("Edit", "history")
            .in_toolbar()
            .label(move |cx| Some(format!("Redo {}", next(cx)?)))
            .needs(move |cx| needs::that(next(cx).is_some(), "There is nothing to redo")),
    ]
}

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("edit.duplicate", "Duplicate", on_selection(duplicate))
            .icon(icons::COPY_SIMPLE)
            .shortcut(Shortcut::ctrl(Key::D))
            .menu("Edit", "entity")
            .needs(needs::selection),
        Action::new("edit.rename", "Rename", panels::rename_entity)
            .icon(icons::PENCIL_SIMPLE)
            .shortcut(Shortcut::key(Key::F2))
            .menu("Edit", "entity")
            .needs(needs::selection),
        Action::new("edit.delete", "Delete", delete_selected)
            .icon(icons::TRASH)
            .shortcut(Shortcut::key(Key::Delete))
            .shortcut(Shortcut::ctrl(Key::Backspace))
            .menu("Edit", "entity")
            .needs(needs::selection)
            .needs(|cx| {
                let in_view = *cx.documents.subject() == Subject::Entities;
                needs::that(in_view, "Select an entity first")
            }),
        Action::new("edit.group", "Group", on_selection(group))
            .icon(icons::SELECTION_PLUS)
            .shortcut(Shortcut::ctrl(Key::G))
            .menu("Edit", "arrange")
            .needs(needs::selection),
        Action::new("edit.ungroup", "Ungroup", on_selection(ungroup))
            .icon(icons::SELECTION_SLASH)
            .shortcut(Shortcut::ctrl(Key::G).shift())
            .menu("Edit", "arrange")
            .needs(needs::selection)
            .needs(|cx| needs::that(has_children(cx), "Select an entity that has children")),
        Action::new("edit.switch", "Switch on or off", on_selection(switch))
            .icon(icons::POWER)
            .shortcut(Shortcut::key(Key::A).alt().shift())
            .menu("Edit", "arrange")
            .label(|cx| {
                Some(
                    if is_on(cx)? {
                        "Switch off"
                    } else {
                        "Switch on"
                    }
                    .to_owned(),
                )
            })
            .needs(needs::selection),
        Action::new("edit.select_all", "Select all", select_all)
            .icon(icons::SELECTION_ALL)
            .shortcut(Shortcut::ctrl(Key::A))
            .menu("Edit", "select")
            .needs(needs::scene),
        Action::new("edit.select_none", "Select none", |cx| {
            cx.documents.select().clear()
        })
        .shortcut(Shortcut::ctrl(Key::A).shift())
        .menu("Edit", "select")
        .needs(needs::selection),
        Action::new("edit.hide", "Hide or show in the editor", |cx| {
            mark(cx, true)
        })
        .icon(icons::EYE_SLASH)
        .shortcut(Shortcut::key(Key::H))
        .menu("View", "editor")
        .needs(needs::selection),
        Action::new("edit.lock", "Lock or unlock in the editor", |cx| {
            mark(cx, false)
        })
        .icon(icons::LOCK_SIMPLE)
        .shortcut(Shortcut::ctrl(Key::L))
        .menu("View", "editor")
        .needs(needs::selection),
        Action::new("edit.unmark", "Show and unlock everything", unmark)
            .icon(icons::EYE)
            .shortcut(Shortcut::key(Key::H).alt())
            .menu("View", "editor")
            .needs(|cx| {
                let state = cx.documents.state();
                let any = state.is_some_and(|it| !it.hidden.is_empty() || !it.locked.is_empty());
                needs::that(any, "Nothing is hidden or locked")
            }),
    ]
}

fn duplicate(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    let copies = cx.session.transaction("Duplicate", |session| {
        let copies = session
            .run(EntityDuplicate {
                document: document.clone(),
                entities,
            })?
            .ids;
        create::tell_apart(session, &document, &copies).map(|()| copies)
    });
    if let Some(copies) = cx.report(copies) {
        cx.documents.select().set(copies);
    }
}

/// Deletes the selected vertices of a shape if there are any, and else the selected entities.
fn delete_selected(cx: &mut Context) {
    if !crate::viewport::delete_picked(cx) {
        on_selection(delete)(cx);
    }
}

pub(super) fn delete(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    let inner = entities.iter().find(|id| id.is_inner()).cloned();
    let deleted = cx.run(EntityDelete { document, entities }).is_some();
    if deleted && inner.and_then(|id| cx.view()?.canonical(&id)).is_some() {
        let text =
            "What belongs to a prefab is switched off, not deleted. Open the prefab to delete it.";
        cx.toast(Tone::Info, text);
    }
}

fn group(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    if let Some(group) = cx.run(EntityGroup {
        document,
        entities,
        name: None,
    }) {
        cx.documents.select().set([group.id]);
    }
}

fn ungroup(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    if let Some(freed) = cx.run(EntityUngroup { document, entities }) {
        cx.documents.select().set(freed.ids);
    }
}

fn has_children(cx: &Context) -> bool {
    let mut selected = cx.documents.selection().iter();
    cx.view()
        .is_some_and(|view| selected.any(|id| tiles::stored_children(view, id).next().is_some()))
}

fn is_on(cx: &Context) -> Option<bool> {
    Some(
        cx.view()?
            .node(cx.documents.selection().primary()?)?
            .enabled(),
    )
}

fn switch(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    let enabled = is_on(cx) == Some(false);
    cx.run(EntityEnable {
        document,
        entities,
        enabled,
    });
}

fn select_all(cx: &mut Context) {
    let all: Vec<_> = cx.view().into_iter().flat_map(tiles::listed).collect();
    cx.documents.select().set(all);
}

/// Hides or locks the selection, or undoes that if all of it is so already.
fn mark(cx: &mut Context, hide: bool) {
    let selected = cx.documents.selection().to_vec();
    let Some(state) = cx.documents.state_mut() else {
        return;
    };
    let marked = if hide {
        &mut state.hidden
    } else {
        &mut state.locked
    };
    if selected.iter().all(|id| marked.contains(id)) {
        for id in &selected {
            marked.remove(id);
        }
    } else {
        marked.extend(selected);
    }
}

fn unmark(cx: &mut Context) {
    if let Some(state) = cx.documents.state_mut() {
        state.hidden.clear();
        state.locked.clear();
    }
}
