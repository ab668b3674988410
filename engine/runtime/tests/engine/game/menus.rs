use std::fs;

use bevy::prelude::*;
use dunlin_engine::{
    input::Recorder,
    parts::Counter,
    ui::{ButtonControl, ScreenOf, scene_parent},
};

use super::{Play, part, under};
use crate::support::{Bench, MAIN};

fn menu() -> Play {
    let button = |id: &str, values: &str| {
        let components = format!(r#""Button": (), "Counter": (), {values}"#);
        under(
            "list",
            &part(
                id,
                &components,
                &[&format!("Counter.up < {id} ButtonControl.pressed")],
            ),
        )
    };
    let label =
        r#""Text": (), "TextValue": (template: "{value} times in {number} s", number: 1.26)"#;
    Play::new(&[(
        MAIN,
        &[
            part("group", "", &[]),
            under("group", &part("list", r#""Node": ()"#, &[])),
            button("a", ""),
            button("b", r#""ButtonControl": (enabled: false)"#),
            button("c", r#""Node": (display: None)"#),
            button("d", r#""ButtonControl": (focusable: false)"#),
            button("e", ""),
            part("label", label, &["TextValue.value < e Counter.count"]),
        ],
    )])
}

fn counts(play: &Play) -> [i32; 5] {
    ["a", "b", "c", "d", "e"].map(|id| play.get::<Counter>(id).count)
}

#[test]
fn the_focus_goes_round_the_usable_buttons_and_a_press_reaches_a_text() {
    let mut play = menu();
    assert!(
        play.get::<ButtonControl>("a").focused && play.get::<Outline>("a").color == Color::WHITE
    );
    play.run("1 down, 5 accept, 1, 1 accept, 1 right, 1 accept, 1 up, 1 accept, 1");
    assert_eq!(counts(&play), [1, 0, 0, 0, 3]);
    assert_eq!(play.get::<Text>("label").0, "3 times in 1.3 s");

    *play.get_mut("group") = Visibility::Hidden;
    play.run("2, 1 accept, 1 @a");
    assert_eq!(counts(&play), [1, 0, 0, 0, 3]);
}

#[test]
fn a_button_shrinks_while_it_is_down() {
    let mut play = menu();
    let sunk =
        |play: &Play| ["a", "d", "e"].map(|id| play.get::<UiTransform>(id).scale != Vec2::ONE);
    play.run("5 accept");
    assert_eq!(sunk(&play), [true, false, false]);
    // The focus moves on, and the next button has not been pressed.
    play.run("2 accept down");
    assert_eq!(sunk(&play), [false; 3]);
    for (pointer, down) in [(Interaction::Pressed, true), (Interaction::Hovered, false)] {
        *play.get_mut("d") = pointer;
        (0..3).for_each(|_| play.game.app.update());
        assert_eq!(sunk(&play), [false, down, false]);
    }
}

#[test]
fn a_click_presses_once_and_is_recorded() {
    let mut play = menu();
    let file = play.saves.path().join("run.txt");
    play.world()
        .insert_resource(Recorder::create(&file).unwrap());
    for id in ["b", "d"] {
        *play.get_mut(id) = Interaction::Pressed;
        (0..3).for_each(|_| play.game.app.update());
    }
    let text = fs::read_to_string(file).unwrap();
    assert!(text.ends_with("\n3\n1 @d\n2\n"), "{text}");
    play.run("4 @d, 1 @b");
    assert_eq!(counts(&play), [0, 0, 0, 2, 0]);
}

#[test]
fn a_top_node_has_a_screen_through_every_edit_and_dumps_under_its_parent() {
    let mut bench = Bench::new(
        r#""group": (), "box": (parent: "group", components: {"Node": ()})"#,
        &[],
    );
    for (entity, text, screens) in [
        ("other", r#"(components: {"Text": ()})"#, 2),
        ("group", r#"(components: {"Node": ()})"#, 2),
        ("other", r#"(parent: "box", components: {"Text": ()})"#, 1),
        ("box", r#"(parent: "group")"#, 2),
        ("other", "", 1),
        ("group", "()", 0),
    ] {
        bench.put(entity, text);
        (0..2).for_each(|_| bench.app.update());
        bench.sync();
        let world = bench.app.world_mut();
        let mut all = world.query_filtered::<Has<ChildOf>, With<ScreenOf>>();
        assert_eq!(
            Vec::from_iter(all.iter(world)),
            vec![false; screens],
            "{entity}: {text}"
        );
        assert_eq!(
            scene_parent(bench.app.world(), bench.entity("box").id()),
            Some(bench.entity("group").id())
        );
    }
    bench.put("box", r#"(components: {"Node": ()})"#);
    bench.app.update();
    let world = bench.app.world_mut();
    world.despawn(bench.root);
    assert_eq!(world.query::<&Node>().iter(world).count(), 0);
}
