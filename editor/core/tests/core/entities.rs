//! Making, moving, copying and deleting entities.

mod limits;
mod pasting;

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, path, scene};

fn names(project: &Fixture, parent: Option<&str>) -> String {
    let view = project.session.view(&path(MAIN)).unwrap();
    let children = view.children(parent.map(|id| id.parse().unwrap()).as_ref());
    children
        .iter()
        .map(|id| view.node(id).unwrap().name())
        .collect()
}

#[test]
fn an_entity_is_made_whole_or_not_at_all() {
    let mut project = Fixture::new(&[]);
    project.ok("entity.create", json!({"id": "a", "name": "A"}));
    project.refused(
        "entity.create",
        json!({"id": "a", "name": "B"}),
        "duplicate_id",
    );
    project.refused(
        "entity.create",
        json!({"id": "a/b", "name": "B"}),
        "bad_arguments",
    );
    project.refused(
        "entity.create",
        json!({"id": "a b", "name": "B"}),
        "bad_arguments",
    );
    project.refused(
        "entity.create",
        json!({"name": "B", "parent": "z"}),
        "unknown_entity",
    );
    project.refused(
        "entity.create",
        json!({"name": "B", "components": {"Enemy": {}, "Socket": {}}}),
        "not_authorable",
    );
    assert_eq!(
        project.dump(),
        json!([{"id": "a", "name": "A", "parent": null, "components": {}}])
    );
    assert!(!project.saved().contains("Enemy"));
}

#[test]
fn setting_one_axis_on_several_entities_is_one_step() {
    let mut project = Fixture::with(
        r#""a": (components: {"Transform": (translation: (1, 2, 0))}), "b": (components: {"Transform": (translation: (5, 6, 0))}),"#,
    );
    let places = |project: &mut Fixture| {
        ["a", "b"].map(|id| project.get(id, "Transform")["translation"].take())
    };
    project.ok("field.set", json!({"entities": ["a", "b"], "component": "Transform", "field": "translation.y", "value": 9}));
    assert_eq!(
        places(&mut project),
        [json!([1.0, 9.0, 0.0]), json!([5.0, 9.0, 0.0])]
    );
    project.undo();
    assert_eq!(
        places(&mut project),
        [json!([1.0, 2.0, 0.0]), json!([5.0, 6.0, 0.0])]
    );
}

#[test]
fn a_duplicate_refers_to_its_own_parent_and_to_the_same_outsider() {
    let mut project = Fixture::with(
        r#""p": (name: "P"), "out": (name: "O"), "z": (name: "Z"), "c": (name: "C", parent: "p", components: {"Link": (near: "p", far: Some("out"), all: ["c"]), "Gone": (1)}),"#,
    );
    let ids = project.ok("entity.duplicate", json!({"entities": ["c", "p", "p"]}))["ids"].take();
    assert_eq!(ids.as_array().unwrap().len(), 1);
    let dump = project.dump();
    let child = dump
        .as_array()
        .unwrap()
        .iter()
        .find(|entity| entity["parent"] == ids[0])
        .unwrap();
    assert_eq!(
        child["components"]["Link"],
        json!({"near": ids[0], "far": "out", "all": [child["id"]]})
    );
    assert_eq!(names(&project, None), "OPPZ");
    assert_eq!(project.saved().matches(r#""Gone": (1)"#).count(), 2);
}

#[test]
fn deleting_takes_the_children_and_undo_heals_references() {
    let mut project = Fixture::with(
        r#""p": (), "c": (parent: "p"), "g": (parent: "c"), "l": (components: {"Link": (near: "g")}),"#,
    );
    project.ok("entity.delete", json!({"entities": ["c", "p"]}));
    assert_eq!(
        (project.ids(), project.codes()),
        (vec!["l".to_owned()], vec!["missing_entity"])
    );
    project.undo();
    assert_eq!((project.ids().len(), project.codes().len()), (4, 0));
}

#[test]
fn siblings_can_be_put_in_any_order() {
    let mut project = Fixture::with(r#""a": (name: "a"), "b": (name: "b"), "c": (name: "c"),"#);
    let cases = [
        (json!(["c"]), json!("b"), "acb"),
        (json!(["a"]), json!(null), "cba"),
        (json!(["b", "a"]), json!("c"), "bac"),
        (json!(["a", "b"]), json!("a"), "abc"),
    ];
    for (entities, before, expected) in cases {
        project.ok(
            "entity.reparent",
            json!({"entities": entities, "parent": null, "before": before}),
        );
        assert_eq!(names(&project, None), expected);
    }
}

fn world(project: &Fixture, id: &str) -> glam::DAffine3 {
    dunlin_core::spatial::world_from_local(
        project.session.view(&path(MAIN)).unwrap(),
        Some(&id.parse().unwrap()),
    )
}

#[test]
fn reparenting_keeps_the_world_transform() {
    let turned = "rotation: (0, 0, 0.70710678, 0.70710678)";
    let parents = [
        "translation: (1, 2, 3)",
        turned,
        "scale: (2, 2, 2), rotation: (0.5, 0.5, 0.5, 0.5)",
        "scale: (-1, 1, 1)",
        "scale: (2, -3, 4)",
    ];
    for parent in parents {
        for child in [
            "translation: (5, 0, 0)",
            turned,
            "scale: (1, -2, 0), translation: (y: 7)",
        ] {
            let mut project = Fixture::with(&format!(
                r#""p": (components: {{"Transform": ({parent})}}), "c": (components: {{"Transform": ({child})}}),"#
            ));
            let (local, before) = (project.get("c", "Transform"), world(&project, "c"));
            assert_eq!(
                project.ok("entity.reparent", json!({"entities": ["c"], "parent": "p"})),
                json!({"warnings": []})
            );
            assert!(
                world(&project, "c").abs_diff_eq(before, 1e-5),
                "{parent} over {child}"
            );
            project.ok(
                "entity.reparent",
                json!({"entities": ["c"], "parent": null}),
            );
            assert!(
                world(&project, "c").abs_diff_eq(before, 1e-5),
                "{parent} over {child}"
            );
            assert_eq!(
                project.get("c", "Transform")["translation"],
                local["translation"]
            );
        }
    }
}

#[test]
fn reparenting_warns_of_shear_and_refuses_the_impossible() {
    let mut project = Fixture::with(
        r#""wide": (components: {"Transform": (scale: (3, 1, 1))}), "flat": (components: {"Transform": (scale: (y: 0))}),
           "c": (components: {"Transform": (rotation: (0, 0, 0.38268343, 0.92387953))}), "bare": (), "under": (parent: "c"),"#,
    );
    project.refused(
        "entity.reparent",
        json!({"entities": ["c"], "parent": "flat"}),
        "zero_scale",
    );
    project.refused(
        "entity.reparent",
        json!({"entities": ["c"], "parent": "under"}),
        "parent_cycle",
    );
    project.refused(
        "entity.reparent",
        json!({"entities": ["c"], "parent": "c"}),
        "parent_cycle",
    );
    project.refused(
        "entity.reparent",
        json!({"entities": ["c"]}),
        "bad_arguments",
    );
    let result = project.ok(
        "entity.reparent",
        json!({"entities": ["c", "bare"], "parent": "wide"}),
    );
    assert!(
        matches!(result["warnings"].as_array().unwrap().as_slice(), [only] if only.as_str().unwrap().contains("shear")),
        "{result}"
    );
}

#[test]
fn an_entity_that_stores_no_transform_still_has_a_place() {
    let mut project = Fixture::with(r#""a": (), "b": (), "c": (),"#);
    project.set("a", "Transform", "translation.y", json!(4));
    project.ok("entity.reparent", json!({"entities": ["c"], "parent": "b"}));
    assert_eq!(project.get("c", "Transform"), Json::Null);
    project.ok("entity.reparent", json!({"entities": ["b"], "parent": "a"}));
    assert_eq!(
        project.get("b", "Transform")["translation"],
        json!([0.0, -4.0, 0.0])
    );
}

#[test]
fn grouping_and_ungrouping_move_nothing() {
    let mut project = Fixture::with(
        r#""a": (components: {"Transform": (translation: (2, 0, 0))}), "b": (components: {"Transform": (translation: (4, 2, 0))}),"#,
    );
    let before = project.dump();
    let group = project.ok("entity.group", json!({"entities": ["a", "b"]}))["id"].take();
    assert_eq!(
        project.get(group.as_str().unwrap(), "Transform")["translation"],
        json!([3.0, 1.0, 0.0])
    );
    assert_eq!(
        project.get("a", "Transform")["translation"],
        json!([-1.0, -1.0, 0.0])
    );
    assert_eq!(
        project.ok("entity.ungroup", json!({"entities": [group]})),
        json!({"ids": ["a", "b"]})
    );
    assert_eq!(project.dump(), before);
}

#[test]
fn the_clipboard_crosses_projects_and_survives_a_cut() {
    let mut source = Fixture::with(
        r#""top": (components: {"Transform": (translation: (x: 10))}), "far": (components: {"Link": (near: "p")}),
           "p": (parent: "top", components: {"Transform": (translation: (x: 1))}), "c": (parent: "p", components: {"Link": (near: "p", far: "far")}),"#,
    );
    let before = source.dump();
    let text = source.ok("entity.copy", json!({"entities": ["p"]}))["text"].take();
    source.ok("entity.delete", json!({"entities": ["p"]}));
    source.ok("entity.paste", json!({"text": text, "parent": "top"}));
    assert_eq!(source.dump(), before);

    let mut target = Fixture::with(r#""p": (name: "taken"),"#);
    let root = target.ok("entity.paste", json!({"text": text}))["ids"][0].take();
    assert_eq!(
        target.get(root.as_str().unwrap(), "Transform")["translation"],
        json!([11.0, 0.0, 0.0])
    );
    let dump = target.dump();
    let child = dump
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["parent"] == root);
    assert_eq!(
        child.unwrap()["components"]["Link"],
        json!({"near": root, "far": null, "all": []})
    );
    assert!(
        target
            .refused("entity.paste", json!({"text": "hello"}), "type_mismatch")
            .contains("not a scene")
    );
}

#[test]
fn an_entity_with_a_bad_parent_is_still_listed() {
    let mut project = Fixture::with(
        "\"a\": (parent: \"towre\"),\n\"tower\": (),\n\"x\": (parent: \"y\"),\n\"y\": (parent: \"x\"),\n\"self\": (parent: \"self\"),",
    );
    assert_eq!(project.ids(), ["a", "self", "tower", "x", "y"]);
    assert_eq!(
        project.codes(),
        ["missing_parent", "parent_cycle", "parent_cycle"]
    );
    assert!(
        project.session.check()[0]
            .message
            .contains(r#"did you mean "tower"?"#)
    );
    project.ok("entity.create", json!({"id": "towre", "name": ""}));
    project.ok(
        "entity.reparent",
        json!({"entities": ["y", "self"], "parent": null}),
    );
    assert_eq!(
        (project.codes().len(), project.dump()[0]["parent"].take()),
        (0, json!("towre"))
    );
}

#[test]
fn a_hierarchy_past_the_limit_is_reported_and_overflows_nothing() {
    let chain: String = (1..20_000)
        .map(|n| format!("\"e{n}\": (parent: \"e{}\"),\n", n - 1))
        .collect();
    let mut project = Fixture::new(&[(MAIN, &scene(&format!("\"e0\": (),\n{chain}")))]);
    assert_eq!(project.ids().len(), 20_000);
    assert_eq!(project.codes().first(), Some(&"too_deep"));
}
