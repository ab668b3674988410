//! A level of shapes and a world of rooms, with no code, in an exported game.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{Project, component};

/// A solid whose top, which is edge 2, lies at `top`.
fn slab(top: f32, edges: Json) -> Json {
    json!({
        "Transform": {"translation": [0, top, 0]},
        "WorldShape": {"outline": [[-50, -20], [900, -20], [900, 0], [-50, 0]]},
        "WorldShapeSolid": {"edges": edges},
    })
}

fn block(y: f32, velocity: [f32; 2]) -> Json {
    json!({
        "Transform": {"translation": [0, y, 0]},
        "RigidBody2d": {"velocity": velocity},
        "Collider2d": {"shape": {"Rectangle": {"size": [20, 20]}}},
    })
}

#[test]
fn an_exported_game_has_ground_one_way_edges_ice_and_triggers() {
    let project = Project::new("game", &[]);
    project.write("ice.prop.ron", r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base", values: (friction: 0.02))"#);
    project.add(
        crate::support::MAIN,
        &[
            ("ground", slab(0.0, json!([]))),
            ("dragger", block(10.0, [200.0, 0.0])),
            ("rink", slab(200.0, json!([{"index": 2, "surface": "ice"}]))),
            ("slider", block(210.0, [200.0, 0.0])),
            ("ledge", slab(500.0, json!([{"index": 2, "one_way": true}]))),
            ("jumper", block(410.0, [0.0, 600.0])),
            (
                "zone",
                json!({"Transform": {"translation": [0, 560, 0]}, "WorldShapeTrigger": {}}),
            ),
        ],
    );
    let game = project.export().path();
    let dump = project.dump_of(&mut project.command(game), 120);
    let at = |id, axis: usize| {
        component(&dump, id, "Transform")["translation"][axis]
            .as_f64()
            .unwrap()
    };
    for (id, rest) in [("dragger", 10.0), ("slider", 210.0), ("jumper", 510.0)] {
        assert!((at(id, 1) - rest).abs() < 0.5, "{id} is at {}", at(id, 1));
    }
    assert!(at("slider", 0) > 3.0 * at("dragger", 0) && at("dragger", 0) > 20.0);
    assert_eq!(
        *component(&dump, "zone", "WorldShapeTrigger"),
        json!({"occupied": true, "entries": 1})
    );
}

#[test]
fn a_character_runs_through_the_hundred_rooms_of_an_exported_world_and_back() {
    const WORLD: &str = "land.world.ron";
    let project = Project::new("game", &["--template", "empty"]);
    project.replace("dunlin.ron", crate::support::MAIN, WORLD);
    let floor = r#"Scene(format: 1, entities: {"floor": (components: {
        "WorldShape": (outline: [(0, -20), (200, -20), (200, 0), (0, 0)]), "WorldShapeSolid": ()})})"#;
    let mut requests = vec![("document.create", json!({"document": WORLD}))];
    for room in 0..100 {
        let scene = format!("rooms/{room}.scene.ron");
        project.write(&scene, floor);
        requests.push((
            "room.create",
            json!({"document": WORLD, "scene": scene, "position": [room * 200, 0], "size": [200, 200]}),
        ));
    }
    project.exec(&requests);
    let at = |x, name: &str, value| json!({"Transform": {"translation": [x, 32, 0]}, name: value});
    let sprinter = json!({"speed": 3000, "acceleration": 100_000});
    project.add(
        WORLD,
        &[
            ("hero", at(100, "CharacterController2d", sprinter)),
            ("west", at(-64, "WorldShapeSolid", json!({}))),
            ("goal", at(19_900, "WorldShapeTrigger", json!({}))),
            ("east", at(20_064, "WorldShapeSolid", json!({}))),
        ],
    );
    fs::write(project.beside("run.txt"), "420 right\n420 left\n").unwrap();
    let game = project.export().path();
    let run = |flags: &[&str], frames| project.dump_of(project.command(&game).args(flags), frames);
    let place = |dump: &[Json]| {
        let at = &component(dump, "hero", "Transform")["translation"];
        [0, 1].map(|axis| at[axis].as_f64().unwrap().round())
    };

    let back = run(&["--replay", "run.txt"], 840);
    assert_eq!(place(&back), [16.0, 32.0]);
    // Against the east wall it stands 4 px clear of the goal, so it enters that on its way back too.
    assert_eq!(component(&back, "goal", "WorldShapeTrigger")["entries"], 2);
    // The world's own entities, and the floors within the focus's distance and margin.
    assert!(back.len() <= 104 + 6, "{} entities", back.len());
    assert_eq!(
        place(&run(&["--spawn", "rooms/50.scene.ron"], 40)),
        [10_100.0, 32.0]
    );
}
