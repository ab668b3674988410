//! A level of shapes, with no code, in an exported game.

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
