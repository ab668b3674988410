//! Turning key presses into actions.

use egui::{Event, Key, Popup};

use crate::{
    Context,
    actions::{Clipboard, Shortcut},
};

/// Takes the presses that are shortcuts out of this frame's input, and returns their actions.
pub(super) fn take_pressed(cx: &mut Context, in_dialog: bool) -> Vec<String> {
    let ctx = cx.egui.clone();
    // No key may undo, delete or save what a drag is in the middle of changing.
    let dragging = ctx.input(|input| input.pointer.any_down()) || cx.session.in_gesture();
    let blocked = in_dialog || dragging || Popup::is_any_open(&ctx);
    let (focused, typing) = (
        ctx.memory(|memory| memory.focused()),
        ctx.text_edit_focused(),
    );
    cx.keys_are_free = !blocked && focused.is_none();
    cx.stash.entry::<Clipboard>().pasted = None;
    if blocked {
        return Vec::new();
    }

    let mut pressed: Vec<String> = Vec::new();
    let mut after_key = false;
    let mut events = ctx.input_mut(|input| std::mem::take(&mut input.events));
    events.retain(|event| {
        let Some((keys, repeated)) = press(event) else {
            return true;
        };
        if typing && keys.edits_text() {
            return true;
        }
        if let Event::Paste(text) = event {
            cx.stash.entry::<Clipboard>().pasted = Some(text.clone());
        }
        let bound = || cx.actions.iter().filter(|it| it.keys(cx).contains(&keys));
        let action = bound()
            .find(|action| action.panel.is_some() && action.panel == cx.focused_panel)
            .or_else(|| bound().find(|action| action.panel.is_none()));
        let Some(action) = action else { return true };
        // Some windows send the keys of Copy, Cut and Paste, and then the event as well.
        let is_key = matches!(event, Event::Key { .. });
        let echoed = std::mem::replace(&mut after_key, is_key) && !is_key;
        if !echoed && (!repeated || action.repeats) {
            pressed.push(action.id.clone());
        }
        false
    });
    ctx.input_mut(|input| input.events = events);
    if let Some(field) = focused.filter(|_| typing && !pressed.is_empty()) {
        ctx.memory_mut(|memory| memory.surrender_focus(field));
    }
    pressed
}

/// The keys that an event stands for, and whether they are only being held.
pub(crate) fn press(event: &Event) -> Option<(Shortcut, bool)> {
    match event {
        Event::Key {
            key,
            pressed: true,
            repeat,
            modifiers,
            ..
        } => Some((Shortcut::pressed(*key, *modifiers)?, *repeat)),
        Event::Copy => Some((Shortcut::ctrl(Key::C), false)),
        Event::Cut => Some((Shortcut::ctrl(Key::X), false)),
        Event::Paste(_) => Some((Shortcut::ctrl(Key::V), false)),
        _ => None,
    }
}
