//! Rooms streaming around a focus.

use bevy::prelude::*;
use dunlin_engine::{
    physics::avian2d::collider_tree::ColliderTrees,
    prelude::*,
    rooms::{GoTo, Room, RoomFocus, RoomLoaded, RoomState, RoomUnloaded},
};

use crate::{
    physics::{near, slab, thing},
    support::{Game, scene},
};

#[derive(Resource, Default)]
struct Heard {
    loaded: usize,
    unloaded: usize,
}

/// A row of rooms, each 100 wide with this many entities, and a focus in the scene that is always loaded.
fn world(rooms: usize, entities: usize) -> Game {
    let place = |x: usize| format!(r#""Transform": (translation: (x: {x}))"#);
    let room = |n: usize| {
        format!(
            r#""r{n}": (components: {{{}, "Room": (scene: "{n}.scene.ron", bounds: (max: (100, 100)))}}),"#,
            place(n * 100)
        )
    };
    let rest = format!(
        r#""hud": (components: {{"Room": (scene: "hud.scene.ron", always_loaded: true)}}), "far": (name: "Far", components: {{{}, "SpawnPoint": ()}})"#,
        place(650)
    );
    let mut game = Game::new(&[
        (
            "map.world.ron",
            &scene(&((0..rooms).map(room).collect::<String>() + &rest)),
        ),
        (
            "hud.scene.ron",
            &scene(
                r#""hero": (components: {"RoomFocus": (distance: 60, margin: 30), "Transform": (translation: (20, 50, 0))})"#,
            ),
        ),
    ]);
    let content = scene(
        &(0..entities)
            .map(|n| {
                let part = if n < 2 { "WorldShapeSolid" } else { "Not" };
                format!(r#""e{n}": (components: {{"{part}": ()}}),"#)
            })
            .collect::<String>(),
    );
    (0..rooms).for_each(|n| game.write(&format!("{n}.scene.ron"), &content));
    game.app.init_resource::<Heard>();
    game.app
        .add_observer(|_: On<RoomLoaded>, mut heard: ResMut<Heard>| heard.loaded += 1);
    game.app
        .add_observer(|_: On<RoomUnloaded>, mut heard: ResMut<Heard>| heard.unloaded += 1);
    game.start("map.world.ron");
    game.until(|game| game.app.world().resource::<Heard>().loaded == 2);
    game
}

fn hero(game: &mut Game) -> Mut<'_, Transform> {
    let world = game.app.world_mut();
    world
        .query_filtered::<&mut Transform, With<RoomFocus>>()
        .single_mut(world)
        .expect("one focus")
}

fn state(game: &Game, room: usize) -> RoomState {
    let world = game.app.world();
    let mut rooms = world.try_query::<(&Room, &RoomState)>().expect("rooms");
    *rooms
        .iter(world)
        .find(|(placed, _)| placed.scene == format!("{room}.scene.ron"))
        .expect("the room")
        .1
}

#[test]
fn a_focus_crosses_a_hundred_rooms_and_returns_with_nothing_left_behind() {
    let mut game = world(100, 10);
    let census = |game: &Game| {
        let world = game.app.world();
        (
            game.all::<Transform>().len(),
            world.resource::<Assets<DunlinScene>>().len(),
            world.resource::<Assets<Mesh>>().len(),
            world.resource::<ColliderTrees>().static_tree.proxies.len(),
        )
    };
    let start = census(&game);
    for (speed, goal) in [(1200.0, 9_950.0), (-1200.0, 20.0)] {
        while (goal - hero(&mut game).translation.x) * speed > 1.0 {
            game.app.update();
            let (stride, x) = (
                game.app.world().resource::<Time>().delta_secs() * speed,
                hero(&mut game).translation.x,
            );
            assert!(
                stride == 0.0 || state(&game, (x / 100.0) as usize) == RoomState::Loaded,
                "moving at {x}"
            );
            hero(&mut game).translation.x += stride;
            assert!(census(&game).0 <= start.0 + 33);
        }
    }
    hero(&mut game).translation.x = 5.0;
    game.until(|game| census(game) == start);
    let heard = game.app.world().resource::<Heard>();
    assert_eq!(
        (heard.loaded - heard.unloaded, heard.loaded > 190),
        (2, true)
    );
}

#[test]
fn a_border_does_not_flicker_and_a_large_room_takes_several_frames() {
    let mut game = world(3, 1000);
    let before = game.all::<Authored>().len();
    hero(&mut game).translation.x = 41.0;
    let mut counts = Vec::new();
    for x in [39.0, 41.0].into_iter().cycle().take(20) {
        game.app.update();
        hero(&mut game).translation.x = x;
        counts.push(game.all::<Authored>().len() - before);
        assert!(game.app.world().resource::<Time>().delta_secs() > 0.0);
    }
    assert!(
        counts.windows(2).all(|pair| pair[1] - pair[0] <= 256) && counts.last() == Some(&1000),
        "{counts:?}"
    );
    assert_eq!(game.app.world().resource::<Heard>().unloaded, 0);
}

#[test]
fn going_to_a_spawn_point_holds_time_until_its_room_is_there() {
    let mut game = world(8, 1);
    game.write("7.scene.ron", "damaged");
    for (place, room, x, outcome) in [
        ("Far", 6, 650.0, RoomState::Loaded),
        ("3.scene.ron", 3, 350.0, RoomState::Loaded),
        ("7.scene.ron", 7, 750.0, RoomState::Failed),
    ] {
        game.app.insert_resource(GoTo(place.into()));
        game.app.update();
        assert_eq!(
            (
                hero(&mut game).translation.x,
                game.app.world().resource::<Time>().delta_secs()
            ),
            (x, 0.0)
        );
        game.until(|game| game.app.world().resource::<Time>().delta_secs() > 0.0);
        assert_eq!(state(&game, room), outcome);
    }
}

/// Two rooms with a floor, 5000 apart, and no focus. `extra` is more of the second room.
fn two_rooms(lasting: &str, extra: &str) -> Game {
    let room = |n, x| {
        let room = format!(r#""Room": (scene: "{n}.scene.ron")"#);
        thing(&format!("r{n}"), [x, 0.0], &room)
    };
    let hud = r#""Room": (scene: "hud.scene.ron", always_loaded: true)"#;
    let map = [room(0, 0.0), room(1, 5000.0), thing("hud", [0.0; 2], hud)];
    let floor = slab("floor", [0.0, 1280.0, 0.0], "");
    Game::new(&[
        ("map.world.ron", &scene(&map.join(","))),
        ("hud.scene.ron", &scene(lasting)),
        ("0.scene.ron", &scene(&floor)),
        ("1.scene.ron", &scene(&format!("{floor}, {extra}"))),
    ])
}

fn start_in_second_room(game: &mut Game) -> Vec3 {
    game.app.insert_resource(GoTo("1.scene.ron".into()));
    game.start("map.world.ron");
    game.until(|game| {
        game.all::<CharacterState>()
            .iter()
            .any(|it| it.is_grounded())
    });
    hero(game).translation
}

#[test]
fn a_character_starts_on_the_spawn_point_that_a_room_brings() {
    let mut game = two_rooms(
        &thing("hero", [100.0, 32.0], r#""CharacterController2d": ()"#),
        r#""door": (name: "Door", components: {"SpawnPoint": (), "Transform": (translation: (70, 32, 0))})"#,
    );
    let at = start_in_second_room(&mut game);
    assert!(at.abs_diff_eq(Vec3::new(5070.0, 32.0, 0.0), 1.0), "{at}");
    assert_eq!(state(&game, 0), RoomState::Unloaded);
}

#[test]
fn a_character_that_is_part_of_a_room_is_played_and_outlasts_leaving_it() {
    let character = thing("hero", [100.0, 32.0], r#""CharacterController2d": ()"#);
    let mut game = two_rooms("", &character);
    let at = start_in_second_room(&mut game);
    assert!(at.abs_diff_eq(Vec3::new(100.0, 32.0, 0.0), 1.0), "{at}");
    game.app.insert_resource(GoTo("0.scene.ron".into()));
    game.until(|game| state(game, 0) == RoomState::Loaded);
    near(hero(&mut game).translation.x, 640.0 - 5000.0, 0.01);
    assert_eq!(state(&game, 1), RoomState::Loaded);
}

#[test]
fn a_room_within_itself_is_left_out() {
    let holding = |inner: &str| {
        let room = format!(r#""Room": (scene: "{inner}", always_loaded: true)"#);
        scene(&thing("room", [0.0; 2], &room))
    };
    let mut game = Game::new(&[
        ("0.scene.ron", &holding("1.scene.ron")),
        ("1.scene.ron", &holding("0.scene.ron")),
    ]);
    game.start("0.scene.ron");
    (0..10).for_each(|_| game.app.update());
    assert_eq!(game.all::<Room>().len(), 2);
    assert_eq!(
        [0, 1].map(|room| state(&game, room)),
        [RoomState::Failed, RoomState::Loaded]
    );
}
