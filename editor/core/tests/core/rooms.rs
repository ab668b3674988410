//! Worlds and their rooms.

use serde_json::json;

use crate::support::Fixture;

const WORLD: &str = "map.world.ron";

fn world() -> Fixture {
    let mut project = Fixture::new(&[]);
    project.ok("document.create", json!({"document": WORLD}));
    for (scene, x) in [
        ("main.scene.ron", 0),
        ("rooms/b.scene.ron", 100),
        ("rooms/c.scene.ron", 150),
    ] {
        project.ok(
            "room.create",
            json!({"document": WORLD, "scene": scene, "position": [x, 0], "size": [100, 50]}),
        );
    }
    project
}

#[test]
fn rooms_that_share_an_area_overlap_and_those_that_touch_do_not() {
    let mut project = world();
    project.ok(
        "room.create",
        json!({"document": WORLD, "scene": "hud.scene.ron", "always_loaded": true}),
    );
    project.saved();
    project.ok(
        "asset.move",
        json!({"from": "rooms/b.scene.ron", "to": "b.scene.ron"}),
    );
    project.reopen();
    let rooms = project.ok("room.list", json!({"document": WORLD}))["rooms"].take();
    assert_eq!(
        (&rooms[1]["scene"], &rooms[1]["min"], &rooms[1]["max"]),
        (
            &json!("b.scene.ron"),
            &json!([100.0, 0.0]),
            &json!([200.0, 50.0])
        )
    );
    assert_eq!(
        [0, 1, 3].map(|at| &rooms[at]["overlaps"]),
        [&json!([]), &json!([rooms[2]["id"]]), &json!([])]
    );
    assert_eq!(project.codes(), [""; 0]);
    project.refused(
        "room.create",
        json!({"document": WORLD, "scene": WORLD}),
        "bad_arguments",
    );
    project.refused(
        "room.create",
        json!({"document": WORLD, "scene": "flat.scene.ron", "size": [10, 0]}),
        "out_of_range",
    );
}

#[test]
fn an_entity_moves_between_rooms_in_one_step_and_keeps_its_place_on_the_map() {
    let mut project = world();
    project.ok("entity.create", json!({"id": "crate", "name": "Crate", "components": {"Transform": {"translation": [120, 5, 0]}}}));
    project.ok(
        "room.transfer",
        json!({"world": WORLD, "entities": ["crate"], "to": "rooms/b.scene.ron"}),
    );
    let there = json!({"document": "rooms/b.scene.ron", "entity": "crate"});
    assert_eq!(
        project.ok("entity.get", there.clone())["components"]["Transform"]["translation"],
        json!([20.0, 5.0, 0.0])
    );
    assert_eq!(project.ids(), [""; 0]);
    project.undo();
    project.refused("entity.get", there, "unknown_entity");
    assert_eq!(project.ids(), ["crate"]);
    let nowhere = json!({"world": WORLD, "entities": ["crate"], "to": "main.scene.ron"});
    project.refused("room.transfer", nowhere, "bad_arguments");
}
