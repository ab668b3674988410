//! A press counts once, and in one place.

use bevy::{input::keyboard::Key, prelude::*};
use dunlin_engine::{
    flow::Flow,
    input::{Actions, Rebind},
    memory::Memory,
};

use super::{Play, button, on, part, placed, under};
use crate::support::MAIN;

const LEVEL: &str = "level.scene.ron";

fn level() -> Vec<String> {
    let floor = r#""Collider2d": (shape: Rectangle(size: (9000, 20))), "Transform": (translation: (y: -42))"#;
    vec![
        part("floor", floor, &[]),
        part("hero", r#""CharacterController2d": ()"#, &[]),
    ]
}

/// Whether the hero leaves the ground while these lines are replayed.
fn jumps(play: &mut Play, lines: &str) -> bool {
    play.run(lines);
    play.get::<Transform>("hero").translation.y > 20.0
}

#[test]
fn a_held_key_restarts_once() {
    let restart = |action: &str| {
        let components = format!(
            r#""InputAction": (action: "{action}"), "Restart": (), "SetFlag": (flag: "restarts", operation: Add)"#
        );
        let wires = ["Restart", "SetFlag"]
            .map(|part| format!("{part}.trigger < {action} InputAction.pressed"));
        part(action, &components, &wires.each_ref().map(String::as_str))
    };
    let mut play = Play::new(&[(
        MAIN,
        &[level(), vec![restart("interact"), restart("right")]].concat(),
    )]);
    let restarts = |play: &Play| play.resource::<Memory>().flag("restarts");
    play.run("10 interact, 5, 10 interact, 5");
    assert_eq!(restarts(&play), 2);
    (0..10).for_each(|_| play.key(KeyCode::KeyE, true));
    assert_eq!(restarts(&play), 3);
    // A direction is no new press either, and yet the hero runs on.
    play.run("40 right");
    assert_eq!(restarts(&play), 4);
    assert!(play.get::<Transform>("hero").translation.x > 100.0);
}

#[test]
fn the_press_that_leaves_a_title_or_a_pause_menu_is_no_jump() {
    let start = format!(r#""Button": (), "ChangeScene": (scene: "{LEVEL}")"#);
    let title = [
        part(
            "start",
            &start,
            &["ChangeScene.trigger < start ButtonControl.pressed"],
        ),
        on(
            "pause",
            "ChangeScene",
            &format!(r#"scene: "{LEVEL}""#),
            "trigger",
        ),
    ];
    let menu = vec![
        on("pause", "Pause", "", "toggle"),
        on("accept", "Counter", "", "up"),
        part(
            "resume",
            r#""Button": (), "Pause": (), "VisibilitySwitch": (visible: false)"#,
            &[
                "Pause.resume < resume ButtonControl.pressed",
                "VisibilitySwitch.visible < pause Pause.paused",
            ],
        ),
    ];
    let mut play = Play::new(&[(MAIN, &title), (LEVEL, &[level(), menu].concat())]);
    assert!(!jumps(&mut play, "15 accept jump"));
    assert!(!jumps(&mut play, "5, 1 pause, 5, 15 accept jump"));
    assert!(!play.resource::<Flow>().is_paused() && play.count("accept") == 0);
    assert!(!jumps(
        &mut play,
        "5, 1 pause, 5, 5 jump, 1 jump pause, 15 jump"
    ));
    assert!(!jumps(&mut play, "5, 1 pause, 5, 2 jump, 2, 1 pause, 15"));
    assert!(jumps(&mut play, "1, 15 jump"));

    play.world().resource_mut::<Flow>().change_scene(MAIN, "");
    assert!(!jumps(&mut play, "5, 15 pause jump"));
    assert!(
        !play.resource::<Flow>().is_paused(),
        "the key that left the title does not pause"
    );
}

#[test]
fn an_opened_menu_takes_the_arrows_and_a_click_and_a_hud_leaves_the_arrows() {
    let ui = vec![
        part("eye", r#""Camera2d": ()"#, &[]),
        part("menu", &placed([0, 0, 400, 100]), &[]),
        under("menu", &button("a", &placed([0, 0, 100, 50]))),
        under("menu", &button("b", &placed([200, 0, 100, 50]))),
        on("interact", "Counter", "", "up"),
    ];
    let mut play = Play::new(&[(MAIN, &[level(), ui].concat())]);
    let runs = |play: &mut Play| {
        let before = play.get::<Transform>("hero").translation.x;
        play.run("10 right, 20");
        play.get::<Transform>("hero").translation.x > before + 1.0
    };
    assert!(runs(&mut play));
    for shown in [Visibility::Hidden, Visibility::Inherited] {
        *play.get_mut("menu") = shown;
        play.run("3");
    }
    assert!(!runs(&mut play));

    let fire = vec!["MouseLeft".parse().unwrap()];
    play.world()
        .resource_mut::<Actions>()
        .rebind("interact", fire);
    play.click([50.0, 25.0]);
    assert_eq!((play.count("a"), play.count("interact")), (1, 0));
    play.click([600.0, 600.0]);
    assert_eq!((play.count("a"), play.count("interact")), (1, 1));
}

fn type_key(play: &mut Play, key: KeyCode, meaning: Key) {
    for down in [true, false] {
        play.send_key(key, meaning.clone(), down);
        play.frames(2);
    }
}

#[test]
fn rebinding_is_cancelled_names_keys_by_the_layout_and_says_what_is_taken() {
    let main = [
        on("accept", "Rebind", r#"action: "jump""#, "listen"),
        on("pause", "Counter", "", "up"),
    ];
    let mut play = Play::new(&[(MAIN, &main)]);
    let bind = |play: &mut Play, key, meaning| {
        type_key(play, KeyCode::Enter, Key::Enter);
        assert!(play.get::<Rebind>("accept").waiting);
        type_key(play, key, meaning);
        let part = play.get::<Rebind>("accept");
        assert!(!part.waiting);
        (
            part.label.clone(),
            part.path::<String>("taken_by").cloned().unwrap_or_default(),
        )
    };
    let typed = |text: &str| Key::Character(text.into());
    for (key, meaning, label, taken_by) in [
        (KeyCode::Escape, Key::Escape, "Space", ""),
        (KeyCode::CapsLock, Key::Escape, "Space", ""),
        (KeyCode::Minus, typed("ß"), "ß", ""),
        (KeyCode::BracketLeft, Key::Dead(Some('^')), "^", ""),
        (KeyCode::Numpad1, typed("1"), "Numpad 1", ""),
        (KeyCode::KeyW, typed("z"), "Z", "up"),
    ] {
        assert_eq!(
            bind(&mut play, key, meaning),
            (format!("{label} / Pad south"), taken_by.into())
        );
    }
    assert_eq!(
        play.count("pause"),
        0,
        "the Escape that cancels does not pause"
    );

    let mut play = play.again(&[(MAIN, &main)]);
    assert_eq!(play.get::<Rebind>("accept").label, "Z / Pad south");
    type_key(&mut play, KeyCode::Enter, Key::Enter);
    play.world().resource_mut::<Flow>().restart();
    play.frames(3);
    assert_eq!(play.resource::<Actions>().listening(), None);
}

#[test]
fn a_stick_that_does_not_come_quite_to_rest_locks_nothing_after_a_rebinding() {
    let mut play = Play::new(&[(MAIN, &[on("interact", "Counter", "", "up")])]);
    let pad = play.world().spawn(Gamepad::default()).id();
    play.world().resource_mut::<Actions>().listen("jump");
    for tilt in [0.0, 1.0, 0.2] {
        let mut pad = play.world().get_mut::<Gamepad>(pad).unwrap();
        pad.analog_mut().set(GamepadAxis::RightStickX, tilt);
        play.frames(2);
    }
    play.key(KeyCode::KeyE, true);
    assert_eq!(play.count("interact"), 1);
}
