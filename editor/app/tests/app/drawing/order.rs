//! 2D things that have the same z.

use bevy::{ecs::entity::EntityHashSet, log::LogPlugin, prelude::*};
use dunlin_engine::{DunlinPlugin, components::DrawOrder, headless};
use serde_json::json;

use super::{BLUE, CELL, GREEN, PLAIN_CAMERA, RED, cell, middle, picture, played, project, scene};
use crate::{
    support::{MAIN, Project, rectangle},
    window::harness::Window,
};

/// The components of each kind of thing, which covers the middle of a cell with this colour.
fn kinds(color: &str) -> [String; 3] {
    [
        format!(r#""Sprite": (color: "{color}", custom_size: (40.0, 40.0))"#),
        format!(r#""Shape2d": (color: "{color}", shape: Circle(radius: 20.0))"#),
        format!(r#""Text2d": ("I"), "TextColor": ("{color}"), "TextFont": (font_size: Px(56.0))"#),
    ]
}

/// An entity with a tile layer, which does so too. `row` is that of its one chunk.
fn layer(id: &str, place: &str, color: &str, row: i32) -> String {
    let y = 20 + row * 32 * 40;
    format!(
        r#""{id}": ({place}, components: {{"TileLayer": (tint: "{color}"), "TileSet": (image: "tile.png", tile_size: (40, 40)),
            "Transform": (translation: (-20.0, {y}.0, 0.0))}}),
        "{id}-chunk": (parent: "{id}", components: {{"TileChunk": (at: (0, {row}), rows: {{0: "0"}})}}),"#
    )
}

#[test]
fn the_later_in_the_hierarchy_is_on_top_in_play_and_in_an_export() {
    // In each case the green thing must cover the red one. Their ids sort the other way.
    let (red, green) = (kinds("#f00"), kinds("#0f0"));
    let first = r#"parent: "@", order: "A""#;
    let second = r#"parent: "@", order: "B""#;
    let thing = |id: &str, place: &str, components: &str| {
        format!(r#""{id}": ({place}, components: {{{components}}}),"#)
    };
    let mut cases = Vec::new();
    for below in &red {
        for above in &green {
            cases.push(thing("@z", first, below) + &thing("@a", second, above));
        }
        // A child covers its parent, and is covered by its parent's next sibling.
        cases.push(thing("@z", first, below) + &thing("@a", r#"parent: "@z""#, &green[0]));
        cases.push(
            thing("@z", first, "")
                + &thing("@y", r#"parent: "@z""#, below)
                + &thing("@a", second, &green[1]),
        );
        cases.push(
            thing("@z", first, below) + &format!(r#""@a": ({second}, prefab: "green.scene.ron"),"#),
        );
    }
    cases.extend([
        layer("@z", first, "#f00", 1) + &layer("@a", second, "#0f0", 0),
        thing("@z", first, &green[0]) + &layer("@a", second, "#f00", 0),
        thing(
            "@z",
            first,
            &format!(r#"{}, "Transform": (translation: (z: 0.001))"#, green[1]),
        ) + &thing("@a", second, &red[0]),
        // A shape that moves forwards while the game runs.
        thing(
            "@z",
            first,
            &format!(
                r#"{}, "Mover": (path: [(0.0, 0.0, 1.5)], speed: 6.0)"#,
                green[1]
            ),
        ) + &thing(
            "@a",
            second,
            &format!(r#"{}, "Transform": (translation: (z: 1.0))"#, red[0]),
        ),
    ]);

    let project = project(cases.len(), 1);
    project.paint("tile.png", 40, [255; 3]);
    let prefab = thing("z", r#"name: "Top""#, &red[0]) + &thing("a", r#"parent: "z""#, &green[1]);
    project.write("green.scene.ron", scene(&prefab));
    let mut entities = format!(r#""eye": (components: {{"Camera2d": (), {PLAIN_CAMERA}}}),"#);
    for (at, case) in cases.iter().enumerate() {
        let x = (2 * at as i32 + 1 - cases.len() as i32) * CELL as i32 / 2;
        let holder = format!(r#""@": (components: {{"Transform": (translation: (x: {x}.0))}}),"#);
        entities += &(holder + case).replace('@', &format!("case{at}"));
    }
    let in_play = played(&project, &entities);
    let game = project.export().path();
    for drawn in [in_play, picture(&project, &mut project.command(game))] {
        for (at, case) in cases.iter().enumerate() {
            assert_eq!(middle(&cell(&drawn, at, 0)), GREEN, "{case}");
        }
    }
}

#[test]
fn the_viewport_draws_and_picks_the_later_one_and_follows_a_reordering() {
    let square = |side: f32, color| rectangle([0.0; 3], [side; 2], color);
    let project = Project::with(&[
        ("Small", square(100.0, RED)),
        ("Large", square(200.0, BLUE)),
    ]);
    let mut window = Window::open(project.path());
    let area = window.see(BLUE, |_| true);
    let on_both = area.center() + egui::vec2(24.0, 24.0);
    assert_eq!(window.picture().at(on_both), BLUE);
    window.click_at(on_both);
    window.keys("Delete");
    window.see(RED, |_| true);
    window.keys("ctrl+z");
    window.see(BLUE, |_| true);
    window.keys("ctrl+s");

    let reorder =
        json!({ "document": MAIN, "entities": ["Large"], "parent": null, "before": "Small" });
    project.exec(&[("entity.reparent", reorder)]);
    window.see(RED, |small| area.contains_rect(small));
    window.screenshot("draw-order");
}

#[test]
fn any_entities_are_sorted_as_a_walk_of_the_hierarchy_meets_them_while_it_changes() {
    let (mut world, mut order) = (World::new(), DrawOrder::default());
    let mut random = fastrand::Rng::with_seed(7);
    let root = world.spawn_empty().id();
    let mut all = vec![root];
    for _ in 0..200 {
        for _ in 0..random.usize(..60) {
            // A few parents have most of the children.
            let parent = all[random.usize(..all.len().min(4))];
            let count = world.get::<Children>(parent).map_or(0, |all| all.len());
            let child = world.spawn_empty().id();
            (world.entity_mut(parent)).insert_child(random.usize(..=count), child);
            all.push(child);
        }
        for _ in 0..random.usize(..10).min(all.len().saturating_sub(4)) {
            world.despawn(all.swap_remove(random.usize(4..all.len())));
        }
        let some: EntityHashSet = (0..20).map(|_| all[random.usize(..all.len())]).collect();
        let (mut walked, mut open) = (Vec::new(), vec![root]);
        while let Some(entity) = open.pop() {
            walked.extend(some.get(&entity).copied());
            open.extend(world.get::<Children>(entity).into_iter().flatten().rev());
        }
        assert_eq!(order.back_to_front(&world, &some), walked);
    }
}

#[test]
fn entities_without_a_parent_are_in_the_order_of_spawning_though_their_numbers_are_used_again() {
    let mut app = App::new();
    let bevy = DefaultPlugins.build().disable::<LogPlugin>();
    app.add_plugins((headless(bevy), DunlinPlugin::default()));
    let world = app.world_mut();
    let mut random = fastrand::Rng::with_seed(7);
    let mut alive = Vec::new();
    for _ in 0..10 {
        alive.extend((0..500).map(|_| world.spawn(Sprite::default()).id()));
        for _ in 0..400 {
            world.despawn(alive.remove(random.usize(..alive.len())));
        }
    }
    assert!(!alive.is_sorted_by_key(|entity| entity.index_u32()));
    let all = alive.iter().copied().collect();
    assert_eq!(DrawOrder::default().back_to_front(world, &all), alive);
}

#[test]
fn rooms_are_drawn_in_the_order_of_their_world_in_the_game_and_the_viewport() {
    let project = project(2, 2);
    let mut world = format!(r#""eye": (components: {{"Camera2d": (), {PLAIN_CAMERA}}}),"#);
    for (name, order, color) in [("z", "A", "#f00"), ("a", "B", "#0f0")] {
        let sprite = format!(r#""Sprite": (color: "{color}", custom_size: (400.0, 400.0))"#);
        let content = scene(&format!(r#""e": (components: {{{sprite}}})"#));
        project.write(&format!("{name}.scene.ron"), content);
        world += &format!(
            r#""{name}": (order: "{order}", components: {{"Room": (scene: "{name}.scene.ron", always_loaded: true)}}),"#
        );
    }
    project.write("a.world.ron", scene(&world));
    project.replace("dunlin.ron", MAIN, "a.world.ron");
    let drawn = picture(&project, &mut project.dunlin("play", &["--"]));
    assert_eq!(middle(&drawn), GREEN);

    let mut window = Window::open(project.path());
    window.see(GREEN, |_| true);
    project.replace("assets/a.world.ron", r#"order: "A""#, r#"order: "C""#);
    window.see(RED, |_| true);
}
