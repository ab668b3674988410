use std::fs;

use bevy::{input::gamepad::GamepadInput, prelude::*};
use dunlin_engine::input::{Actions, Control, InputAction, Rebind, Recorder, Replay};

use super::{Play, on};
use crate::support::MAIN;

fn pad(play: &mut Play, change: impl FnOnce(&mut Gamepad)) {
    let world = play.world();
    let found = world
        .query_filtered::<Entity, With<Gamepad>>()
        .iter(world)
        .next();
    let entity = found.unwrap_or_else(|| world.spawn(Gamepad::default()).id());
    change(&mut world.get_mut(entity).unwrap());
    play.game.app.update();
}

fn tilt(play: &mut Play, x: f32) {
    pad(play, |pad| {
        pad.analog_mut()
            .set(GamepadInput::Axis(GamepadAxis::LeftStickX), x);
    });
}

#[test]
fn keys_buttons_and_sticks_press_actions() {
    let mut play = Play::new(&[(MAIN, &[on("jump", "Not", "", "input")])]);
    let mut seen = Vec::new();
    for down in [true, true, false] {
        play.key(KeyCode::Space, down);
        let action = play.get::<InputAction>("jump");
        seen.push((action.pressed, action.just_pressed));
    }
    assert_eq!(seen, [(true, true), (true, false), (false, false)]);
    assert!(play.resource::<Actions>().just_released("jump"));

    for (x, axis) in [(0.1, 0.0), (-0.575, -0.5), (1.0, 1.0)] {
        tilt(&mut play, x);
        assert_eq!(play.resource::<Actions>().axis("left", "right"), axis);
    }
    pad(&mut play, |pad| {
        pad.digital_mut().press(GamepadButton::South)
    });
    assert!(play.get::<InputAction>("jump").just_pressed);
}

#[test]
fn every_control_is_known_to_bevy() {
    let mut actions = Actions::new(&default());
    for control in Control::all() {
        actions.rebind("jump", vec![control.clone()]);
        assert!(
            !format!("{actions:?}").contains("sources: []"),
            "{}",
            control.name()
        );
    }
}

#[test]
fn a_rebound_action_keeps_its_gamepad_button_and_outlasts_the_run() {
    let scenes: &[(&str, &[String])] = &[(
        MAIN,
        &[on("accept", "Rebind", r#"action: "jump""#, "listen")],
    )];
    let mut play = Play::new(scenes);
    (0..3).for_each(|_| play.key(KeyCode::Enter, true));
    assert!(
        play.get::<Rebind>("accept").waiting,
        "the key that began it is not taken"
    );
    play.key(KeyCode::KeyE, true);
    play.key(KeyCode::Enter, false);
    assert!(
        !play.resource::<Actions>().pressed("interact"),
        "choosing a key does nothing else"
    );
    play.key(KeyCode::KeyE, false);

    let mut play = play.again(scenes);
    assert_eq!(play.get::<Rebind>("accept").label, "E / Pad south");
    play.key(KeyCode::Space, true);
    play.key(KeyCode::Space, false);
    assert!(!play.resource::<Actions>().just_released("jump"));
    play.world().resource_mut::<Actions>().reset("jump");
    play.run("1");
    assert_eq!(
        play.again(scenes).get::<Rebind>("accept").label,
        "Space / Pad south"
    );
}

#[test]
fn what_is_recorded_replays_as_it_was() {
    let mut play = Play::new(&[(MAIN, &[on("jump", "Counter", "", "up")])]);
    let file = play.saves.path().join("run.txt");
    play.world()
        .insert_resource(Recorder::create(&file).unwrap());
    (0..12).for_each(|_| play.key(KeyCode::KeyA, true));
    play.key(KeyCode::KeyA, false);
    tilt(&mut play, 0.575);
    play.key(KeyCode::Space, true);
    let text = fs::read_to_string(&file).unwrap();
    assert!(
        text.ends_with("\n12 left\n1\n1 right=0.5\n1 accept jump right=0.5\n"),
        "{text}"
    );

    play.world()
        .insert_resource(Recorder::create(&file).unwrap());
    play.run(&text.replace(',', ""));
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn a_wrong_recording_is_reported_at_its_line() {
    for (line, cause) in [
        (
            "3 jmup",
            r#"no action is called "jmup"; did you mean "jump"?"#,
        ),
        (
            "right 3",
            r#"a line starts with a number of frames, not "right""#,
        ),
        ("3 left=2", r#"left takes a number from 0 to 1, not "2""#),
    ] {
        let text = format!("\u{feff}# Mine\r\n\r\n{line}");
        let problem = Replay::read(text.as_bytes(), &Actions::new(&default())).unwrap_err();
        assert_eq!(problem.to_string(), format!("3:1: {cause}"));
    }
}
