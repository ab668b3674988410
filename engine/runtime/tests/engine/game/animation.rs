use std::io::Cursor;

use bevy::prelude::*;
use dunlin_engine::{
    animation::{ClipFinished, ModelAnimation, Previewed, SpriteAnimation},
    parts::Counter,
    prelude::*,
};

use super::{Play, on, part, under};
use crate::support::MAIN;

/// A sheet of three cells by two, each 8 by 4 with a gap of 2 and a margin of 1.
fn sprite(mode: AppMode) -> Play {
    let components = r#""Sprite": (image: "sheet.png"), "Counter": (), "SpriteAnimation": (cell_size: (8, 4), margin: 1, spacing: 2, clip: "run",
        clips: {"run": (cells: [1, 2], rate: 10), "hit": (cells: [3, 5], rate: 20, looping: false)})"#;
    let hero = part(
        "hero",
        components,
        &["Counter.up < hero SpriteAnimation.finished"],
    );
    let mut play = Play::with(&[(
        MAIN,
        &[
            hero,
            under("hero", &on("jump", "PlayClip", r#"clip: "hit""#, "trigger")),
        ],
    )]);
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::new(30, 12)
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    play.game.write("sheet.png", png.into_inner());
    play.world().insert_resource(mode);
    play.start()
}

fn cells(play: &mut Play, frames: usize) -> String {
    let next = |_| {
        play.run("1");
        play.get::<SpriteAnimation>("hero").cell.to_string()
    };
    (0..frames).map(next).collect()
}

#[test]
fn a_sprite_loops_and_a_signal_plays_a_clip_to_its_end() {
    let mut play = sprite(AppMode::Playing);
    play.get_mut::<SpriteAnimation>("hero").play("run");
    assert_eq!(cells(&mut play, 14), "11111122222211");
    assert_eq!(
        play.get::<Sprite>("hero").rect,
        Some(Rect::new(11.0, 1.0, 19.0, 5.0))
    );

    #[derive(Resource, Default)]
    struct Ended(Vec<String>);
    play.game.app.init_resource::<Ended>();
    play.game
        .app
        .add_observer(|end: On<ClipFinished>, mut ended: ResMut<Ended>| {
            ended.0.push(end.clip.clone())
        });
    play.tap("jump");
    play.tap("jump");
    assert_eq!(
        play.get::<Sprite>("hero").rect,
        Some(Rect::new(21.0, 7.0, 29.0, 11.0))
    );
    assert_eq!(play.get::<Counter>("hero").count, 2);
    assert_eq!(play.resource::<Ended>().0, ["hit", "hit"]);

    for (clip, speed) in [("none such", 1.0), ("run", f32::NAN), ("run", f32::MAX)] {
        let mut animation = play.get_mut::<SpriteAnimation>("hero");
        (animation.clip, animation.speed, animation.margin) = (clip.into(), speed, u32::MAX);
        play.run("2");
        assert_eq!(play.get::<Sprite>("hero").rect, None);
    }
}

#[test]
fn while_editing_a_sprite_moves_only_when_it_is_previewed() {
    let mut play = sprite(AppMode::Editing);
    assert_eq!(cells(&mut play, 8), "11111111");
    let hero = play.all("hero")[0];
    play.world().entity_mut(hero).insert(Previewed);
    assert_eq!(cells(&mut play, 8), "11111222");
    play.world().entity_mut(hero).remove::<SpriteAnimation>();
    play.run("1");
    assert_eq!(play.get::<Sprite>("hero").rect, None);
}

/// One node. Over a second, the clip "near" holds it at x = 0 and "far" at x = 10.
const MODEL: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Bone"}],
    "animations": [
        {"name": "near", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 0, "output": 1}]},
        {"name": "far", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 0, "output": 2}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 56}], "buffers": [{"byteLength": 56, "uri": "bone.bin"}]
}"#;

#[test]
fn a_model_fades_from_one_clip_to_another_which_finishes() {
    let hero = part(
        "hero",
        r#""Model": (path: "bone.gltf"), "ModelAnimation": (clip: "near", once: ["far"], fade: 0.5)"#,
        &[],
    );
    let play = Play::with(&[(
        MAIN,
        &[
            hero,
            on(
                "jump",
                "PlayClip",
                r#"clip: "far", target: "hero""#,
                "trigger",
            ),
        ],
    )]);
    let numbers = [0, 1, 0, 0, 0, 0, 0, 0, 10, 0, 0, 10, 0, 0_u8];
    play.game.write(
        "bone.bin",
        numbers
            .map(|number| f32::from(number).to_le_bytes())
            .concat(),
    );
    play.game.write("bone.gltf", MODEL);
    let mut play = play.start();
    let bone = |play: &mut Play| {
        let world = play.world();
        world
            .query_filtered::<&Transform, With<AnimationPlayer>>()
            .single(world)
            .unwrap()
            .translation
            .x
    };
    play.run("90");
    assert_eq!(
        (bone(&mut play), play.get::<ModelAnimation>("hero").finished),
        (0.0, false)
    );
    play.run("1 jump, 15");
    let halfway = bone(&mut play);
    assert!((4.0..6.0).contains(&halfway), "{halfway}");
    play.run("50");
    assert_eq!(
        (bone(&mut play), play.get::<ModelAnimation>("hero").finished),
        (10.0, true)
    );
}

#[test]
fn the_columns_say_where_a_row_ends_in_a_sheet_that_has_grown() {
    let mut play = sprite(AppMode::Playing);
    let mut animation = play.get_mut::<SpriteAnimation>("hero");
    animation.columns = 1;
    animation.play("run");
    assert_eq!(cells(&mut play, 2), "11");
    let second_row = Rect::new(1.0, 7.0, 9.0, 11.0);
    assert_eq!(play.get::<Sprite>("hero").rect, Some(second_row));
}
