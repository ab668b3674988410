//! The viewport's entries in the menus and the palette, and their shortcuts.

use egui::{Key, Vec2};

use super::{
    settings::Request,
    view::{Camera, Side},
};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    panels::ids,
    preferences::Switches,
    theme::icons,
};

fn asking(id: &str, title: &str, request: impl Fn() -> Request + 'static) -> Action {
    Action::new(id, title, move |cx| cx.ask_viewport(request())).needs(needs::scene)
}

fn on_camera(id: &str, title: &str, change: impl Fn(&mut Camera) + 'static) -> Action {
    Action::new(id, title, move |cx| cx.change_camera(&change)).needs(needs::scene)
}

fn switch(id: &str, title: &str, which: fn(&mut Switches) -> &mut bool) -> Action {
    let flip = move |cx: &mut Context| *which(&mut cx.preferences.viewport) ^= true;
    Action::new(id, title, flip).checked(move |cx| *which(&mut cx.switches()))
}

fn is_flat(cx: &Context) -> bool {
    cx.camera().is_some_and(|camera| camera.flat)
}

pub(super) fn side_id(side: Side) -> String {
    format!("view.{}", side.name().to_lowercase())
}

pub(super) fn register(cx: &mut Context) {
    let key = Shortcut::key;
    let mut actions = vec![
        on_camera("view.2d", "2D view", |camera| camera.flat = true)
            .checked(is_flat)
            .shortcut(key(Key::Num2))
            .menu("View", "camera"),
        on_camera("view.3d", "3D view", |camera| camera.flat = false)
            .checked(|cx| !is_flat(cx))
            .shortcut(key(Key::Num4))
            .menu("View", "camera"),
        asking("view.frame", "Frame selection", || Request::FrameSelection)
            .icon(icons::CROSSHAIR_SIMPLE)
            .shortcut(key(Key::F))
            .menu("View", "camera"),
        asking("view.frame_all", "Frame everything", || Request::FrameAll)
            .icon(icons::CORNERS_OUT)
            .shortcut(key(Key::F).shift())
            .menu("View", "camera"),
        on_camera("view.actual_size", "Actual size", Camera::actual_size)
            .needs(|cx| needs::that(is_flat(cx), "Only the 2D view has an actual size"))
            .shortcut(key(Key::Num0))
            .menu("View", "camera"),
        on_camera(
            "view.orthographic",
            "Orthographic",
            Camera::toggle_orthographic,
        )
        .needs(|cx| needs::that(!is_flat(cx), "The 2D view is always orthographic"))
        .checked(|cx| cx.camera().is_some_and(|camera| camera.is_orthographic()))
        .shortcut(key(Key::Num5))
        .menu("View", "camera"),
        switch("view.grid", "Show grid", |switches| &mut switches.grid)
            .icon(icons::GRID_FOUR)
            .shortcut(key(Key::G))
            .menu("View", "show"),
        switch("view.icons", "Show icons", |switches| &mut switches.icons).menu("View", "show"),
        switch("view.colliders", "Show colliders", |switches| {
            &mut switches.colliders
        })
        .menu("View", "show"),
        switch(
            "view.environment",
            "Show sky, fog and effects",
            |switches| &mut switches.environment,
        )
        .menu("View", "show"),
        switch("view.preview", "Show camera preview", |switches| {
            &mut switches.preview
        })
        .menu("View", "show"),
        switch("view.interface", "Show game UI", |switches| {
            &mut switches.interface
        })
        .menu("View", "show"),
        switch("view.animations", "Play selected animations", |switches| {
            &mut switches.animations
        })
        .menu("View", "show"),
        switch("handles.local", "Use the entity's own axes", |switches| {
            &mut switches.local
        })
        .icon(icons::CUBE)
        .shortcut(key(Key::T)),
        Action::new("handles.snap", "Snap", |cx| {
            cx.preferences.snapping.enabled ^= true
        })
        .checked(|cx| cx.preferences.snapping.enabled)
        .icon(icons::MAGNET)
        .shortcut(key(Key::Y)),
        asking("place.drop", "Drop to surface", || Request::DropToSurface)
            .needs(needs::selection)
            .icon(icons::ARROW_LINE_DOWN)
            .shortcut(key(Key::End))
            .in_panel(ids::VIEWPORT)
            .menu("Edit/Place", "arrange"),
        asking("place.align", "Align to view", || Request::AlignToView)
            .needs(needs::selection)
            .icon(icons::VIDEO_CAMERA)
            .shortcut(Shortcut::ctrl(Key::F).shift())
            .menu("Edit/Place", "arrange"),
    ];
    for (id, title, icon, key, to_front) in [
        (
            "place.front",
            "Bring to front",
            icons::STACK_PLUS,
            Key::CloseBracket,
            true,
        ),
        (
            "place.back",
            "Send to back",
            icons::STACK_MINUS,
            Key::OpenBracket,
            false,
        ),
    ] {
        let action = asking(id, title, move || Request::Restack { to_front })
            .needs(needs::selection)
            .needs(|cx| needs::that(is_flat(cx), "Only the 2D view has a front and a back"));
        actions.push(
            action
                .icon(icon)
                .shortcut(Shortcut::ctrl(key))
                .menu("Edit/Place", "arrange"),
        );
    }
    for side in Side::ALL {
        let near = key([Key::Num3, Key::Num7, Key::Num1][side.axis()]);
        let keys = if side.is_positive() { near } else { near.alt() };
        let title = format!("View from the {}", side.name().to_lowercase());
        let action = on_camera(&side_id(side), &title, move |camera| camera.look_from(side));
        actions.push(action.shortcut(keys).menu("View/Along an axis", "camera"));
    }
    let arrows = [
        ("left", Key::ArrowLeft, Vec2::LEFT),
        ("right", Key::ArrowRight, Vec2::RIGHT),
        ("up", Key::ArrowUp, Vec2::UP),
        ("down", Key::ArrowDown, Vec2::DOWN),
    ];
    for (name, arrow, direction) in arrows {
        for (far, words, keys, steps) in [
            ("", "", key(arrow), 1.0),
            ("_far", " ten steps", key(arrow).shift(), 10.0),
        ] {
            let (id, title) = (format!("place.{name}{far}"), format!("Nudge {name}{words}"));
            let action = asking(&id, &title, move || Request::Nudge(direction * steps));
            actions.push(
                action
                    .needs(needs::selection)
                    .shortcut(keys)
                    .in_panel(ids::VIEWPORT)
                    .repeats(),
            );
        }
    }
    for action in actions {
        cx.actions.add(action);
    }
}
