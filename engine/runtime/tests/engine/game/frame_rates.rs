//! Input, signals, clips and the camera come to the same at 30, 60 and 144 frames a second.

use std::time::Duration;

use bevy::{input::keyboard::Key, prelude::*, time::TimeUpdateStrategy};
use dunlin_engine::{flow::Flow, input::Actions};

use super::{
    Play,
    clips::{SPRITE, WAVING, repeating, with_model},
    on, part,
};
use crate::support::MAIN;

const RATES: [usize; 3] = [30, 60, 144];

fn restart_at(play: &mut Play, rate: usize) {
    let frame = Duration::from_secs_f64(1.0 / rate as f64);
    play.world()
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    play.world().resource_mut::<Flow>().restart();
}

#[test]
fn clips_timers_and_the_camera_keep_time() {
    let quick = SPRITE.replace("rate: 4", "rate: 80");
    let rest = [
        part(
            "timer",
            r#""Timer": (mode: Repeat, duration: 0.02, input: true)"#,
            &[],
        ),
        part(
            "not",
            r#""Not": (input: true)"#,
            &["Not.input < timer Timer.output"],
        ),
        part(
            "ticks",
            r#""Counter": ()"#,
            &["Counter.up < timer Timer.output"],
        ),
        part("gaps", r#""Counter": ()"#, &["Counter.up < not Not.output"]),
        part(
            "dot",
            r#""Mover": (path: [(9000, 0, 0)], speed: 600, active: true)"#,
            &[],
        ),
        part(
            "eye",
            r#""Camera2d": (), "FollowCamera": (target: "dot", dead_zone: (100, 100))"#,
            &[],
        ),
    ];
    let main = [
        repeating("sprite", SPRITE),
        repeating("model", WAVING),
        repeating("quick", &quick),
    ]
    .concat();
    let mut play = with_model(&[&main[..], &rest].concat()).start();
    for rate in RATES {
        restart_at(&mut play, rate);
        play.frames(rate * 16 / 3);
        assert_eq!(
            ["sprite-2", "model-2"].map(|id| play.count(id)),
            [10; 2],
            "{rate}"
        );
        for (id, count) in [("ticks", 266), ("gaps", 266)] {
            assert!(
                (play.count(id) - count).abs() <= 1,
                "{id} at {rate}: {}",
                play.count(id)
            );
        }
        // A clip that is shorter than a frame ends in each.
        assert!(
            (play.count("quick-2") - 213.min(rate as i32 * 16 / 3)).abs() <= 2,
            "{rate}: {}",
            play.count("quick-2")
        );
        let [dot, eye] = ["dot", "eye"].map(|id| play.get::<Transform>(id).translation.x);
        assert!((dot - eye - 140.0).abs() < 0.5, "{rate}: {}", dot - eye);
    }
}

#[test]
fn each_tap_reaches_one_frame_and_one_fixed_step() {
    #[derive(Resource, Default)]
    struct Steps([i32; 2]);
    let mut play = Play::new(&[(MAIN, &[on("jump", "Counter", "", "up")])]);
    play.game.app.add_systems(
        FixedUpdate,
        |actions: Res<Actions>, mut steps: ResMut<Steps>| {
            steps.0[0] += i32::from(actions.just_pressed("jump"));
            steps.0[1] += i32::from(actions.just_released("jump"));
        },
    );
    for rate in RATES {
        play.world().insert_resource(Steps::default());
        restart_at(&mut play, rate);
        play.frames(2);
        for _ in 0..10 {
            // Two taps, each within one frame, in two frames that follow one another.
            for _ in 0..2 {
                [true, false]
                    .into_iter()
                    .for_each(|down| play.send_key(KeyCode::Space, Key::Space, down));
                play.frames(1);
            }
            play.frames(15);
        }
        assert_eq!(
            (play.count("jump"), play.resource::<Steps>().0),
            (20, [20; 2]),
            "{rate}"
        );
    }
}
