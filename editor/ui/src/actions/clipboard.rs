//! Cut, copy and paste, as text on the system's clipboard.

use std::rc::Rc;

use dunlin_core::commands::{EntityCopy, EntityPaste};
use dunlin_data::{AssetPath, EntityId};
use egui::Key;

use super::{Action, Shortcut, edit, needs, on_selection};
use crate::{
    Context, create,
    theme::{Tone, icons},
};

/// The ways to learn what is on the clipboard.
#[derive(Default)]
pub(crate) struct Clipboard {
    /// The text that came with this frame's key press.
    pub pasted: Option<String>,
    pub read: Option<Rc<dyn Fn() -> Option<String>>>,
    /// The last copy made here, for a system whose clipboard cannot be read.
    own: Option<String>,
}

impl Clipboard {
    pub fn put(cx: &mut Context, text: String) {
        cx.egui.copy_text(text.clone());
        cx.stash.entry::<Self>().own = Some(text);
    }

    pub fn text(&mut self) -> Option<String> {
        let pasted = self.pasted.take();
        pasted
            .or_else(|| self.read.as_ref()?())
            .or_else(|| self.own.clone())
    }
}

pub(super) fn actions() -> Vec<Action> {
    let cut = |cx: &mut Context, document: AssetPath, entities: Vec<EntityId>| {
        if copy(cx, document.clone(), entities.clone()) {
            edit::delete(cx, document, entities);
        }
    };
    let copy = |cx: &mut Context, document, entities| {
        copy(cx, document, entities);
    };
    let paste_inside = |cx: &mut Context| paste(cx, cx.documents.selection().primary().cloned());
    vec![
        Action::new("edit.cut", "Cut", on_selection(cut))
            .icon(icons::SCISSORS)
            .shortcut(Shortcut::ctrl(Key::X))
            .menu("Edit", "clipboard")
            .needs(needs::selection),
        Action::new("edit.copy", "Copy", on_selection(copy))
            .icon(icons::COPY)
            .shortcut(Shortcut::ctrl(Key::C))
            .menu("Edit", "clipboard")
            .needs(needs::selection),
        Action::new("edit.paste", "Paste", |cx| paste(cx, beside_selection(cx)))
            .icon(icons::CLIPBOARD)
            .shortcut(Shortcut::ctrl(Key::V))
            .menu("Edit", "clipboard")
            .needs(needs::scene),
        Action::new("edit.paste_inside", "Paste as child", paste_inside)
            .shortcut(Shortcut::ctrl(Key::V).shift())
            .menu("Edit", "clipboard")
            .needs(needs::selection),
    ]
}

fn copy(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) -> bool {
    let Some(copied) = cx.run(EntityCopy { document, entities }) else {
        return false;
    };
    Clipboard::put(cx, copied.text);
    true
}

fn beside_selection(cx: &Context) -> Option<EntityId> {
    let view = cx.view()?;
    let selected = cx.documents.selection().primary();
    selected
        .and_then(|id| view.parent(id))
        .or_else(|| create::usual_parent(view))
}

fn paste(cx: &mut Context, parent: Option<EntityId>) {
    let text = cx.stash.entry::<Clipboard>().text();
    let text = text.filter(|text| text.contains("entities"));
    let (Some(document), Some(text)) = (cx.documents.active().cloned(), text) else {
        return cx.toast(Tone::Info, "The clipboard holds no entities");
    };
    let pasted = cx.session.transaction("Paste", |session| {
        let pasted = session.run(EntityPaste {
            document: document.clone(),
            text,
            parent,
        })?;
        create::tell_apart(session, &document, &pasted.ids).map(|()| pasted)
    });
    if let Some(pasted) = cx.report(pasted) {
        cx.documents.select().set(pasted.ids);
        cx.show_warnings(&pasted.warnings);
    }
}
