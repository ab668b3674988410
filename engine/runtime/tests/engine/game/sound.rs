use std::num::NonZero;

use bevy::prelude::*;
use dunlin_engine::{
    AppMode,
    animation::Previewed,
    sound::{Loudness, SoundSource, VolumeControl, Volumes},
};
use rodio::{SpatialPlayer, source::SineWave};

use super::{Play, on, part};
use crate::support::MAIN;

/// Half a second of silence.
fn wav() -> Vec<u8> {
    let numbers =
        |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let format = numbers(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]);
    [
        b"RIFF",
        &numbers(&[8036])[..],
        b"WAVEfmt ",
        &format,
        b"data",
        &numbers(&[8000]),
        &[0; 8000],
    ]
    .concat()
}

fn start(scenes: &[(&str, &[String])]) -> Play {
    let play = Play::with(scenes);
    for file in ["a.wav", "b.wav"] {
        play.game.write(file, wav());
    }
    play.start()
}

/// Whatever sounds, by its file, with its loudness in tenths.
fn heard(play: &mut Play) -> Vec<(String, u32, Entity)> {
    let world = play.world();
    let mut all = world.query::<(&AudioPlayer, &Loudness, Entity)>();
    let sound = |(file, loudness, entity): (&AudioPlayer, &Loudness, Entity)| {
        (
            file.0.path().unwrap().to_string(),
            (**loudness * 10.0).round() as u32,
            entity,
        )
    };
    let mut heard: Vec<_> = all.iter(world).map(sound).collect();
    heard.sort();
    heard
}

fn tenths(play: &mut Play) -> Vec<u32> {
    heard(play)
        .into_iter()
        .map(|(_, tenths, _)| tenths)
        .collect()
}

#[test]
fn a_loop_fades_in_and_out_at_the_volume_of_its_group_which_outlasts_the_run() {
    let hum = part(
        "hum",
        r#""SoundSource": (path: "a.wav", looping: true, playing: false, group: "machines", fade_in: 1, fade_out: 0.5)"#,
        &[],
    );
    let scenes: &[(&str, &[String])] = &[(
        MAIN,
        &[
            hum,
            on("down", "VolumeControl", r#"group: "machines""#, "quieter"),
        ],
    )];
    let mut play = start(scenes);
    play.get_mut::<SoundSource>("hum").playing = true;
    for (lines, expected) in [("30", 5), ("60", 10), ("1 down, 1, 1 down, 1", 8)] {
        play.run(lines);
        assert_eq!(tenths(&mut play), [expected]);
    }
    play.world()
        .resource_mut::<Volumes>()
        .set(Volumes::MASTER, 0.5);
    play.get_mut::<SoundSource>("hum").playing = false;
    play.run("15");
    assert_eq!(tenths(&mut play), [2]);
    play.run("17");
    assert!(tenths(&mut play).is_empty());
    assert_eq!(play.again(scenes).get::<VolumeControl>("down").percent, 80);
}

#[test]
fn music_carries_across_scenes_and_gives_way_to_other_music() {
    let scene = |music: &str, next: &str| {
        [
            part("band", music, &[]),
            on(
                "accept",
                "ChangeScene",
                &format!(r#"scene: "{next}.scene.ron""#),
                "trigger",
            ),
        ]
    };
    let (first, second) = (
        r#""Music": (path: "a.wav", fade: 0)"#,
        r#""Music": (path: "b.wav")"#,
    );
    let mut play = start(&[
        (MAIN, &scene(first, "none")),
        ("none.scene.ron", &scene("", "same")),
        ("same.scene.ron", &scene(first, "other")),
        ("other.scene.ron", &scene(second, "main")),
    ]);
    let playing = heard(&mut play);
    assert!(
        matches!(&playing[..], [(file, 10, _)] if file == "a.wav"),
        "{playing:?}"
    );
    for _ in 0..2 {
        play.tap("accept");
        assert_eq!(heard(&mut play), playing);
    }
    play.run("1 accept, 18");
    assert_eq!(tenths(&mut play), [7, 3]);
    play.run("60");
    assert!(matches!(&heard(&mut play)[..], [(file, 10, _)] if file == "b.wav"));
    assert_eq!(play.game.all::<SoundSource>().len(), 1);
}

#[test]
fn a_sound_outlives_the_entity_that_played_it_and_then_goes() {
    let wires = [
        "PlaySound.trigger < jump InputAction.pressed",
        "Despawner.trigger < jump InputAction.pressed",
    ];
    let coin = |id, file| {
        part(
            id,
            &format!(r#""PlaySound": (path: "{file}"), "Despawner": ()"#),
            &wires,
        )
    };
    let mut play = start(&[(
        MAIN,
        &[
            on("jump", "Not", "", "input"),
            coin("coin", "a.wav"),
            coin("mute", "missing.wav"),
        ],
    )]);
    play.tap("jump");
    assert!(!play.has("coin") && tenths(&mut play) == [10]);
    play.run("25");
    assert!(play.game.all::<SoundSource>().is_empty());
}

#[test]
fn while_editing_only_a_previewed_source_sounds() {
    let mut play = Play::with(&[(
        MAIN,
        &[part("hum", r#""SoundSource": (path: "a.wav")"#, &[])],
    )]);
    play.game.write("a.wav", wav());
    play.world().insert_resource(AppMode::Editing);
    let mut play = play.start();
    assert!(tenths(&mut play).is_empty());
    let hum = play.all("hum")[0];
    play.world().entity_mut(hum).insert(Previewed);
    play.run("5");
    assert_eq!(tenths(&mut play), [10]);
    play.run("30");
    assert!(!play.get::<SoundSource>("hum").playing);
}

#[test]
fn a_spatial_sound_is_louder_on_its_own_side_and_fades_beyond_its_range() {
    let hum = r#""SoundSource": (path: "a.wav", looping: true, spatial: true, range: 300)"#;
    let eye = r#""Camera2d": (), "Transform": (translation: (x: 1000))"#;
    let mut play = start(&[(MAIN, &[part("hum", hum, &[]), part("eye", eye, &[])])]);
    // A mixer that the test reads stands in for the sound card.
    let (mixer, mut heard) =
        rodio::mixer::mixer(NonZero::new(2).unwrap(), NonZero::new(48_000).unwrap());
    let player = SpatialPlayer::connect_new(&mixer, [0.0; 3], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    player.append(SineWave::new(440.0));
    player.pause();
    let hum = play.all("hum")[0];
    play.world()
        .entity_mut(hum)
        .insert(SpatialAudioSink::new(player));
    for (x, expected) in [(1200.0, [50, 100]), (800.0, [100, 50]), (1600.0, [12, 25])] {
        play.get_mut::<Transform>("hum").translation.x = x;
        play.run("2");
        let samples: Vec<f32> = heard.by_ref().skip(9600).take(9600).collect();
        for (side, expected) in expected.into_iter().enumerate() {
            let peak = samples
                .iter()
                .skip(side)
                .step_by(2)
                .fold(0.0, |peak, sample| sample.max(peak));
            assert!(
                ((peak * 100.0) as i32 - expected).abs() <= 2,
                "at {x}, side {side}: {peak}"
            );
        }
    }
}
