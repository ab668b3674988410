//! Clips that follow what a character does.

use bevy::prelude::*;
use dunlin_engine::animation::{CharacterAnimation, SpriteAnimation};

use super::{Play, part, under};
use crate::support::MAIN;

/// A character on a floor, drawn by a child that has these clips besides "idle".
fn standing(clips: &str) -> Play {
    let floor = r#""Collider2d": (shape: Rectangle(size: (4000, 64))), "Transform": (translation: (y: -64))"#;
    let figure =
        format!(r#""CharacterAnimation": (), "SpriteAnimation": (clips: {{"idle": (), {clips}}})"#);
    let entities = [
        part("floor", floor, &[]),
        part("hero", r#""CharacterController2d": ()"#, &[]),
        under("hero", &part("figure", &figure, &[])),
    ];
    Play::new(&[(MAIN, &entities)])
}

fn clip_after(play: &mut Play, input: &str) -> String {
    play.run(input);
    play.get::<SpriteAnimation>("figure").clip.clone()
}

#[test]
fn the_clip_the_facing_and_the_signals_follow_the_character() {
    let mut play = standing(r#""run": (), "jump": (), "fall": ()"#);
    // The clip, then mirrored, grounded, running and jumping.
    for (input, clip, signals) in [
        ("5", "idle", [false, true, false, false]),
        ("5 left", "run", [true, true, true, false]),
        ("5 up", "idle", [true, true, false, false]),
        ("8 jump right", "jump", [false, false, false, true]),
        ("22 jump", "fall", [false, false, false, false]),
        ("40", "idle", [false, true, false, false]),
    ] {
        assert_eq!(clip_after(&mut play, input), clip, "{input}");
        let part = play.get::<CharacterAnimation>("figure");
        let flipped = play.get::<Sprite>("figure").flip_x;
        let found = [flipped, part.grounded, part.running, part.jumping];
        assert_eq!(found, signals, "{input}");
    }
}

#[test]
fn a_missing_clip_has_a_stand_in_and_one_that_plays_once_is_not_cut_short() {
    let mut play = standing(r#""jump": (), "peck": (cells: [0, 1], looping: false)"#);
    assert_eq!(clip_after(&mut play, "5 right"), "idle");
    assert_eq!(clip_after(&mut play, "30 jump"), "jump");
    play.run("40");
    play.get_mut::<SpriteAnimation>("figure").play("peck");
    assert_eq!(clip_after(&mut play, "6 right"), "peck");
    assert_eq!(clip_after(&mut play, "20 right"), "idle");
}
