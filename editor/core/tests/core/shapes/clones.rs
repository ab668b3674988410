//! What is done to a source, and what its clones and instances keep.

use dunlin_core::spatial::world_from_local;
use serde_json::{Value as Json, json};

use super::{SQUARE, clone_of, read, shape, solid, special};
use crate::support::{Fixture, MAIN, path, scene};

const OTHER: &str = "other.scene.ron";
const TOP: &str = "one-way [10, 10]-[0, 10]";
const LEFT: &str = "ice [0, 10]-[0, 0]";

/// The solid `a`, its clone `b`, and that one's clone `c`.
fn chain(others: &str) -> Fixture {
    let clone = |id, source, rest| {
        let parts = format!(r#""WorldShapeClone": (source: "{source}"), "WorldShapeSolid": ()"#);
        format!(r#""{id}": (components: {{{parts}, {rest}}}),"#)
    };
    let turned =
        r#""Transform": (translation: (50, 0, 0), rotation: (0, 0, 1, 0), scale: (2, 3, 1))"#;
    solid(&[&clone("b", "a", turned), &clone("c", "b", ""), others].concat())
}

/// Where an entity's vertices are in the world.
fn in_world(fixture: &mut Fixture, entity: &str) -> Vec<[i64; 2]> {
    let outline = read(fixture, entity).polygon.outline;
    let view = fixture.session.scene(&path(MAIN)).unwrap();
    let space = world_from_local(view, Some(&entity.parse().unwrap()));
    let points = outline
        .iter()
        .map(|it| space.transform_point3(it.extend(0.0).as_dvec3()));
    points
        .map(|it| it.truncate().round().as_i64vec2().into())
        .collect()
}

fn outline(fixture: &mut Fixture, document: &str, entity: &Json) -> Json {
    let field = json!({"document": document, "entity": entity, "component": "WorldShape", "field": "outline"});
    fixture.ok("field.get", field)["value"].take()
}

fn square() -> Json {
    json!([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]])
}

fn stretch(fixture: &mut Fixture, entity: &str) {
    let corner = json!({"entity": entity, "vertices": [{"index": 1}], "points": [[20, 0]]});
    fixture.ok("shape.move_vertices", corner);
}

#[test]
fn nothing_but_a_change_of_its_outline_moves_a_clone_or_takes_it_away() {
    let a = || json!({"entities": ["a"]});
    let prefab = json!({"entities": ["a"], "file": "made.scene.ron"});
    for (command, arguments) in [
        ("shape.move_pivot", json!({"entity": "a", "to": [3, 4]})),
        ("shape.center_pivot", a()),
        ("entity.delete", a()),
        (
            "entity.enable",
            json!({"entities": ["a"], "enabled": false}),
        ),
        ("prefab.create", prefab),
        ("shape.union", json!({"entity": "rock", "others": ["a"]})),
        ("shape.subtract", json!({"entity": "rock", "others": ["a"]})),
    ] {
        let mut fixture = chain(&shape("rock", "[(5, 5), (30, 5), (5, 30)]", ""));
        let (before, text) = (
            ["b", "c"].map(|id| in_world(&mut fixture, id)),
            fixture.saved(),
        );
        fixture.ok(command, arguments);
        for _ in 0..2 {
            assert_eq!(
                ["b", "c"].map(|id| in_world(&mut fixture, id)),
                before,
                "{command}"
            );
            assert_eq!(special(&mut fixture, "c").len(), 2, "{command}");
            assert_eq!(fixture.codes(), [""; 0], "{command}");
            fixture.undo();
            assert_eq!(fixture.saved(), text, "{command}");
            fixture.redo();
        }
    }
}

#[test]
fn a_source_that_loses_its_shape_or_its_prefab_leaves_its_clone_the_outline() {
    let part =
        format!(r#""s": (parent: "root", components: {{"WorldShape": (outline: {SQUARE})}}),"#);
    let files = [
        ("p.scene.ron", scene(&format!(r#""root": (), {part}"#))),
        (OTHER, scene(r#""root": (),"#)),
        (
            MAIN,
            scene(&format!(
                r#""i": (prefab: "p.scene.ron"), {}"#,
                clone_of("c", "i/s")
            )),
        ),
    ];
    for (command, arguments) in [
        (
            "component.remove",
            json!({"entities": ["i/s"], "component": "WorldShape"}),
        ),
        ("entity.delete", json!({"entities": ["i"]})),
        (
            "prefab.replace",
            json!({"entities": ["i"], "prefab": OTHER}),
        ),
        ("prefab.unpack", json!({"entities": ["i"]})),
        (
            "entity.delete",
            json!({"document": "p.scene.ron", "entities": ["s"]}),
        ),
    ] {
        let mut fixture = Fixture::new(&files.each_ref().map(|(name, text)| (*name, &**text)));
        fixture.ok(command, arguments);
        assert_eq!(
            outline(&mut fixture, MAIN, &json!("c")),
            square(),
            "{command}"
        );
        assert_eq!(fixture.codes(), [""; 0], "{command}");
    }
}

#[test]
fn a_clone_follows_again_when_its_source_is_pasted_back_and_past_a_deleted_clone() {
    let mut fixture = chain("");
    let text = fixture.ok("entity.copy", json!({"entities": ["a"]}))["text"].take();
    fixture.ok("entity.delete", json!({"entities": ["a"]}));
    fixture.ok("entity.paste", json!({ "text": text }));
    fixture.ok("entity.delete", json!({"entities": ["b"]}));
    stretch(&mut fixture, "a");
    let plain = json!({"entity": "a", "edges": [{"index": 3}], "surface": ""});
    fixture.ok("shape.set_edges", plain);
    assert_eq!(in_world(&mut fixture, "c"), in_world(&mut fixture, "a"));
    assert_eq!(special(&mut fixture, "c"), [TOP]);
}

#[test]
fn a_clone_keeps_its_outline_in_another_scene_and_follows_in_its_own() {
    for stranger in [String::new(), shape("a", "[(0, 0), (1, 0), (0, 1)]", "")] {
        let mut fixture = chain("");
        fixture.write(OTHER, &scene(&stranger));
        let text = fixture.ok("entity.copy", json!({"entities": ["b"]}))["text"].take();
        let far =
            fixture.ok("entity.paste", json!({"document": OTHER, "text": text}))["ids"][0].take();
        assert_eq!(outline(&mut fixture, OTHER, &far), square());
        let listed = fixture.ok("entity.get", json!({"document": OTHER, "entity": far}));
        assert_eq!(
            listed["components"]["WorldShapeSolid"]["edges"][0]["index"],
            2
        );
        assert_eq!(fixture.codes(), [""; 0]);

        fixture.ok(
            "shape.split_edge",
            json!({"entity": "a", "edge": {"index": 0}}),
        );
        let near = fixture.ok("entity.paste", json!({ "text": text }))["ids"][0].take();
        assert_eq!(
            read(&mut fixture, near.as_str().unwrap()),
            read(&mut fixture, "a")
        );
    }
    let mut fixture = chain("");
    fixture.ok("prefab.create", json!({"entities": ["b"], "file": OTHER}));
    assert_eq!(outline(&mut fixture, OTHER, &json!("b")), square());
    stretch(&mut fixture, "a");
    assert_eq!(
        read(&mut fixture, "b").polygon,
        read(&mut fixture, "a").polygon
    );
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_clones_fields_show_and_edit_the_vertices_of_its_source() {
    let mut fixture = chain("");
    assert_eq!(outline(&mut fixture, MAIN, &json!("c")), square());
    fixture.set("c", "WorldShape", "outline[1].x", json!(20));
    assert_eq!(
        fixture.get("a", "WorldShape")["outline"][1],
        json!([20.0, 0.0])
    );
    assert_eq!(fixture.saved().matches("outline").count(), 1);
}

#[test]
fn a_clones_own_edge_data_follows_its_source() {
    let mut fixture = chain("");
    let edge = |index: usize| json!({ "index": index });
    let own = json!({"entity": "b", "edges": [edge(3)], "surface": ""});
    fixture.ok("shape.set_edges", own);
    let outline = json!([[0, 0], [5, -1], [10, 0], [10, 10], [0, 10]]);
    for (command, arguments) in [
        ("shape.split_edge", json!({"entity": "a", "edge": edge(0)})),
        ("shape.split_edge", json!({"entity": "c", "edge": edge(1)})),
        (
            "shape.delete_vertices",
            json!({"entity": "a", "vertices": [edge(0)]}),
        ),
        (
            "shape.cut",
            json!({"entity": "a", "points": [[4, 2], [4, -2], [6, -2], [6, 2]]}),
        ),
        (
            "field.set",
            json!({"entities": ["a"], "component": "WorldShape", "field": "outline", "value": outline}),
        ),
    ] {
        fixture.ok(command, arguments);
        assert_eq!(special(&mut fixture, "b"), [TOP], "{command}");
        fixture.undo();
    }
    let plain = json!({"entity": "b", "edges": [edge(2)], "one_way": false});
    fixture.ok("shape.set_edges", plain);
    assert_eq!(special(&mut fixture, "b"), [""; 0]);
    assert_eq!(special(&mut fixture, "a"), [LEFT, TOP]);
}

#[test]
fn an_instance_in_a_closed_scene_overrides_only_the_edges_that_were_changed_in_it() {
    let prefab = scene(&shape("a", SQUARE, r#""WorldShapeSolid": ()"#));
    let level = scene(r#""i": (prefab: "other.scene.ron"),"#);
    let mut fixture = Fixture::new(&[super::ICE, (OTHER, &prefab), (MAIN, &level)]);
    let own = json!({"entity": "i", "edges": [{"index": 2}], "one_way": true});
    fixture.ok("shape.set_edges", own);
    fixture.saved();
    fixture.reopen();
    let split = json!({"document": OTHER, "entity": "a", "edge": {"index": 0}});
    fixture.ok("shape.split_edge", split);
    let ice = json!({"document": OTHER, "entity": "a", "edges": [{"index": 4}], "surface": "ice"});
    fixture.ok("shape.set_edges", ice);
    assert_eq!(special(&mut fixture, "i"), [LEFT, TOP]);
    assert!(!fixture.saved().contains("outline"));
}

#[test]
fn edge_data_follows_an_outline_that_is_reverted_or_applied() {
    let edges = r#""WorldShapeSolid": (edges: [(index: 2, one_way: true)])"#;
    let prefab = scene(&shape("a", SQUARE, edges));
    let level = scene(r#""i": (prefab: "other.scene.ron"), "j": (prefab: "other.scene.ron"),"#);
    for command in ["field.revert", "field.apply"] {
        let mut fixture = Fixture::new(&[(OTHER, &prefab), (MAIN, &level)]);
        fixture.ok(
            "shape.split_edge",
            json!({"entity": "i", "edge": {"index": 0}}),
        );
        fixture.ok(
            command,
            json!({"entities": ["i"], "component": "WorldShape", "field": "outline"}),
        );
        for instance in ["i", "j"] {
            assert_eq!(special(&mut fixture, instance), [TOP], "{command}");
        }
    }
}
