//! Every listener hears a clip end, and the next clip finds nothing left of it.

use bevy::{mesh::morph::MorphWeights, prelude::*};
use dunlin_engine::animation::{ClipFinished, ModelAnimation, SpriteAnimation};

use super::{Play, part};
use crate::support::MAIN;

/// Over half a second, "wave" holds the arm at x = 10 and its morph weight at 1, and "idle" has keys only for the
/// arm's scale. At rest the arm is at x = 2.
pub const MODEL: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Body", "children": [1]}, {"name": "Arm", "translation": [2, 0, 0], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 3}, "targets": [{"POSITION": 3}]}], "weights": [0.25]}],
    "animations": [
        {"name": "idle", "channels": [{"sampler": 0, "target": {"node": 1, "path": "scale"}}], "samplers": [{"input": 0, "output": 2}]},
        {"name": "wave", "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}, {"sampler": 1, "target": {"node": 1, "path": "weights"}}],
            "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 4}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [0.5]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 2, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 3, "type": "VEC3", "min": [3, 0, 0], "max": [10, 3, 3]},
        {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "count": 2, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 64}], "buffers": [{"byteLength": 64, "uri": "arm.bin"}]
}"#;

pub fn with_model(main: &[String]) -> Play {
    let play = Play::with(&[(MAIN, main)]);
    let numbers = [
        0., 0.5, 10., 0., 0., 10., 0., 0., 3., 3., 3., 3., 3., 3., 1., 1_f32,
    ];
    play.game
        .write("arm.bin", numbers.map(f32::to_le_bytes).concat());
    play.game.write("arm.gltf", MODEL);
    play
}

pub const SPRITE: &str =
    r#""SpriteAnimation": (clips: {"wave": (cells: [0, 1], rate: 4, looping: false)})"#;
pub const WAVING: &str =
    r#""Model": (path: "arm.gltf"), "ModelAnimation": (clip: "wave", once: ["wave"])"#;

/// An animation whose end plays it again. The counters `ID-0` and `ID-2` are wired before and after that,
/// and `ID-3` with a delay.
pub fn repeating(id: &str, components: &str) -> [String; 5] {
    let kind = if components.contains("Model") {
        "Model"
    } else {
        "Sprite"
    };
    let listener = |n: u8, components: &str, input: &str| {
        part(
            &format!("{id}-{n}"),
            components,
            &[&format!("{input} < {id} {kind}Animation.finished")],
        )
    };
    let counter = |n| listener(n, r#""Counter": ()"#, "Counter.up");
    [
        part(id, components, &[]),
        counter(0),
        listener(
            1,
            &format!(r#""PlayClip": (target: "{id}", clip: "wave")"#),
            "PlayClip.trigger",
        ),
        counter(2),
        counter(3).replace(r#"finished")"#, r#"finished", delayed: true)"#),
    ]
}

#[test]
fn every_listener_hears_each_end_of_a_clip_that_is_played_again() {
    let by_code = repeating("code", SPRITE)
        .into_iter()
        .filter(|it| !it.contains("PlayClip"));
    let main = [repeating("sprite", SPRITE), repeating("model", WAVING)].concat();
    let mut play = with_model(&[main, by_code.collect()].concat()).start();
    let coded = play.all("code")[0];
    play.world().entity_mut(coded).observe(
        |end: On<ClipFinished>, mut all: Query<&mut SpriteAnimation>| {
            all.get_mut(end.entity).unwrap().play("wave");
        },
    );
    play.run("130");
    for id in ["sprite", "model", "code"] {
        assert_eq!(
            [0, 2, 3].map(|n| play.count(&format!("{id}-{n}"))),
            [4; 3],
            "{id}"
        );
    }
}

#[test]
fn what_the_next_clip_has_no_keys_for_fades_back_to_rest() {
    let mut play = with_model(&[part("hero", WAVING, &[]), part("sprite", SPRITE, &[])]).start();
    let world = play.world();
    let arm = world
        .query_filtered::<Entity, With<MorphWeights>>()
        .single(world)
        .unwrap();
    let pose = |play: &mut Play, clip: &str, frames: usize| {
        clip.clone_into(&mut play.get_mut::<ModelAnimation>("hero").clip);
        play.frames(frames);
        let (place, morphs) = play
            .world()
            .entity(arm)
            .components::<(&Transform, &MorphWeights)>();
        [place.translation.x, place.scale.x, morphs.weights()[0]]
            .map(|it| (it * 100.0).round() / 100.0)
    };
    assert_eq!(pose(&mut play, "wave", 40), [10.0, 1.0, 1.0]);
    assert_eq!(pose(&mut play, "idle", 6)[..2], [6.0, 2.0]);
    assert_eq!(pose(&mut play, "idle", 10), [2.0, 3.0, 0.25]);
    play.world()
        .get_mut::<Transform>(arm)
        .unwrap()
        .translation
        .x = 4.0;
    assert_eq!(
        pose(&mut play, "idle", 3)[0],
        4.0,
        "the game may move what has no keys"
    );
    // Changes that come faster than the fade.
    for clip in ["wave", "idle", "wave"] {
        pose(&mut play, clip, 4);
    }
    play.get_mut::<ModelAnimation>("hero").fade = 0.0;
    assert_eq!(pose(&mut play, "idle", 15), [2.0, 3.0, 0.25]);
    assert_eq!(pose(&mut play, "wave", 1), [10.0, 1.0, 1.0]);
    let hero = play.all("hero")[0];
    play.world().entity_mut(hero).remove::<ModelAnimation>();
    play.frames(2);
    assert_eq!(
        play.world().get::<Transform>(arm).unwrap().translation.x,
        2.0
    );

    assert!(play.get::<SpriteAnimation>("sprite").finished);
    play.get_mut::<SpriteAnimation>("sprite").clip = "none such".into();
    play.frames(1);
    assert!(!play.get::<SpriteAnimation>("sprite").finished);
}
