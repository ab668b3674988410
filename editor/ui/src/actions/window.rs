//! The window itself: its palette, settings, tabs, scale and layout.

use egui::Key;

use super::{Action, Shortcut, needs};
use crate::{
    Context,
    context::Request,
    dialogs::{preferences, project_settings},
    preferences::Preferences,
    shell::palette,
    theme::icons,
};

pub(super) fn actions() -> Vec<Action> {
    let several =
        |cx: &Context| needs::that(cx.documents.tabs().len() > 1, "No other document is open");
    vec![
        Action::new(
            "window.palette",
            "Search commands, entities and assets",
            palette::open,
        )
        .icon(icons::MAGNIFYING_GLASS)
        .shortcut(Shortcut::ctrl(Key::P))
        .shortcut(Shortcut::ctrl(Key::P).shift())
        .menu("Window", "search"),
        Action::new("window.next_tab", "Next document", |cx| turn(cx, true))
            .shortcut(Shortcut::ctrl(Key::PageDown))
            .shortcut(Shortcut::ctrl(Key::Tab))
            .menu("Window", "tabs")
            .needs(several),
        Action::new("window.previous_tab", "Previous document", |cx| {
            turn(cx, false)
        })
        .shortcut(Shortcut::ctrl(Key::PageUp))
        .shortcut(Shortcut::ctrl(Key::Tab).shift())
        .menu("Window", "tabs")
        .needs(several),
        Action::new("window.larger", "Larger interface", |cx| rescale(cx, true))
            .shortcut(Shortcut::ctrl(Key::Equals))
            .shortcut(Shortcut::ctrl(Key::Plus))
            .menu("Window", "layout"),
        Action::new("window.smaller", "Smaller interface", |cx| {
            rescale(cx, false)
        })
        .shortcut(Shortcut::ctrl(Key::Minus))
        .menu("Window", "layout"),
        Action::new("window.reset_layout", "Reset layout", |cx| {
            cx.request(Request::ResetLayout)
        })
        .icon(icons::LAYOUT)
        .menu("Window", "layout"),
        Action::new("window.preferences", "Preferences…", preferences::open)
            .icon(icons::GEAR_SIX)
            .shortcut(Shortcut::ctrl(Key::Comma))
            .menu("Edit", "settings"),
        Action::new(
            "project.settings",
            "Project settings…",
            project_settings::open,
        )
        .icon(icons::SLIDERS)
        .menu("Game", "settings"),
    ]
}

fn turn(cx: &mut Context, forward: bool) {
    let tabs: Vec<_> = cx.documents.tabs().cloned().collect();
    let now = tabs
        .iter()
        .position(|tab| Some(tab) == cx.edited_document());
    let step = if forward {
        1
    } else {
        tabs.len().saturating_sub(1)
    };
    if let Some(next) = tabs.iter().cycle().nth(now.unwrap_or(0) + step) {
        cx.open(next);
    }
}

fn rescale(cx: &mut Context, larger: bool) {
    let (scale, mut steps) = (&mut cx.preferences.scale, Preferences::SCALES.into_iter());
    let next = match larger {
        true => steps.find(|step| step > scale),
        false => steps.rfind(|step| step < scale),
    };
    *scale = next.unwrap_or(*scale);
}
