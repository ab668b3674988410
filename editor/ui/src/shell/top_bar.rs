//! The bar across the top: menus, the toolbar, and the controls of the game.

use egui::{Align, Layout, Sense, Stroke, Ui, UiBuilder, vec2};

use super::menus;
use crate::{
    Context, game,
    theme::{icons, palette, size, space},
    widgets::Button,
};

pub(super) const HEIGHT: f32 = 36.0;

/// With less room than this, buttons lose their words.
const ROOM_FOR_WORDS: f32 = 420.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Context) {
    let rect = ui.max_rect().shrink2(vec2(space::XS, 0.0));
    let mut strip = |layout, rect| {
        let mut strip = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        strip.spacing_mut().item_spacing.x = 2.0;
        strip
    };
    let mut left = strip(Layout::left_to_right(Align::Center), rect);
    menus::bar(&mut left, cx);
    let menus_end = left.min_rect().right();

    let mut right = strip(
        Layout::right_to_left(Align::Center),
        rect.with_min_x(menus_end),
    );
    let roomy = rect.right() - menus_end > ROOM_FOR_WORDS;
    labelled(&mut right, cx, "window.palette", "Search", roomy);
    divider(&mut right);
    labelled(&mut right, cx, game::EXPORT, "Export", roomy);
    cx.action_button(&mut right, game::BUILD);
    divider(&mut right);
    cx.action_button(&mut right, game::STOP);
    cx.action_button(&mut right, game::PLAY_SCENE);
    play(&mut right, cx);
    if cx.is_playing() {
        cx.action_button(&mut right, game::STEP);
        cx.action_button(&mut right, game::PAUSE);
    }

    // Whatever does not fit here is still in the menus and the palette.
    let end = right.min_rect().left() - space::S;
    let buttons = cx.actions.iter().filter(|action| action.in_toolbar);
    let buttons: Vec<String> = buttons.map(|action| action.id.clone()).collect();
    for (index, id) in buttons.iter().enumerate() {
        if left.cursor().left() + size::ROW + space::M > end {
            break;
        }
        if index == 0 {
            divider(&mut left);
        }
        cx.action_button(&mut left, id);
    }
}

fn play(ui: &mut Ui, cx: &mut Context) {
    let Some(action) = cx.actions.get(game::PLAY) else {
        return;
    };
    let (keys, refusal) = (action.keys_label(cx), action.refusal(cx));
    let button = Button::primary("Play")
        .icon(icons::PLAY)
        .tooltip("Run the game from its start scene, with unsaved edits")
        .shortcut(keys.as_deref())
        .disabled_because(refusal.as_deref());
    if ui.add(button).clicked() {
        cx.act(game::PLAY);
    }
}

fn labelled(ui: &mut Ui, cx: &mut Context, id: &str, words: &str, roomy: bool) {
    let Some(action) = cx.actions.get(id).filter(|_| roomy) else {
        cx.action_button(ui, id);
        return;
    };
    let (keys, refusal) = (action.keys_label(cx), action.refusal(cx));
    let button = Button::quiet(words)
        .icon(action.icon.unwrap_or_default())
        .tooltip(&action.title)
        .shortcut(keys.as_deref())
        .disabled_because(refusal.as_deref());
    if ui.add(button).clicked() {
        cx.act(id);
    }
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(space::M, space::L), Sense::hover());
    let line = Stroke::new(1.0, palette(ui).border);
    ui.painter().vline(rect.center().x, rect.y_range(), line);
}
