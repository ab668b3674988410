//! Prefabs, instances and variants.

mod restructuring;

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const GOBLIN: &str = "goblin.scene.ron";
const CHIEF: &str = "chief.scene.ron";

/// A level with an instance `g` of a goblin, and an instance `c` of its variant.
fn level() -> Fixture {
    let goblin = r#""root": (name: "Goblin", components: {"Transform": (), "Enemy": (hp: 5)}),
        "arm": (name: "Arm", parent: "root", components: {"Enemy": (speed: 2), "Link": (near: "root", far: "leg")}),
        "leg": (name: "Leg", parent: "root"),"#;
    let chief = r#""base": (prefab: "goblin.scene.ron", overrides: {"arm": (components: {"Enemy": (hp: 50)})}),
        "axe": (name: "Axe", parent: "base/arm", components: {"Link": (near: "base/leg")}),"#;
    let main = r#""g": (prefab: "goblin.scene.ron"), "c": (prefab: "chief.scene.ron"), "watch": (components: {"Link": (near: "c/axe", far: "c/arm")}),"#;
    Fixture::new(&[
        (GOBLIN, &scene(goblin)),
        (CHIEF, &scene(chief)),
        (MAIN, &scene(main)),
    ])
}

/// The dump with each id replaced by the names that lead to it, so that two scenes can be compared whatever their ids.
fn by_name(project: &mut Fixture) -> Vec<String> {
    with_names(&project.dump())
}

fn with_names(dump: &Json) -> Vec<String> {
    let entities = dump.as_array().unwrap();
    let named = |id: &Json| {
        let chain = std::iter::successors(entities.iter().find(|e| e["id"] == *id), |e| {
            entities.iter().find(|above| above["id"] == e["parent"])
        });
        chain
            .map(|entity| entity["name"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join("<")
    };
    let describe = |entity: &Json| {
        entities.iter().fold(entity.to_string(), |text, other| {
            text.replace(&other["id"].to_string(), &named(&other["id"]))
        })
    };
    let mut described: Vec<_> = entities.iter().map(describe).collect();
    described.sort();
    described
}

#[test]
fn references_resolve_for_each_instance() {
    let mut project = level();
    assert_eq!(
        project.ids(),
        [
            "c", "c/arm", "c/axe", "c/leg", "g", "g/arm", "g/leg", "watch"
        ]
    );
    assert_eq!(
        project.get("g/arm", "Link"),
        json!({"near": "g", "far": "g/leg", "all": []})
    );
    assert_eq!(project.get("c/axe", "Link")["near"], "c/leg");
    assert_eq!(
        project.ok("entity.get", json!({"entity": "c/axe"}))["parent"],
        "c/arm"
    );
    assert_eq!(
        project.ok("entity.get", json!({"entity": "c/base/arm"}))["id"],
        "c/arm"
    );
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn a_change_to_the_prefab_shows_at_once_and_adds_no_override() {
    let mut project = level();
    project.set("g", "Transform", "translation", json!([4, 0, 0]));
    let before = project.saved();
    project.set_in(GOBLIN, "root", "Transform", "scale", json!([2, 2, 2]));
    project.set_in(GOBLIN, "arm", "Enemy", "", json!({"speed": 9, "hp": 1}));
    assert_eq!(
        project.get("g", "Transform"),
        json!({"translation": [4.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [2.0, 2.0, 2.0]})
    );
    let arm = project.get("c/arm", "Enemy");
    assert_eq!((&arm["speed"], &arm["hp"]), (&json!(9.0), &json!(50)));
    assert_eq!(project.saved(), before);
}

#[test]
fn each_field_says_where_it_comes_from() {
    let mut project = level();
    project.set("c/arm", "Enemy", "aim", json!(0));
    let origin = |field| {
        let found = project.ok(
            "field.get",
            json!({"entity": "c/arm", "component": "Enemy", "field": field}),
        );
        format!(
            "{} {}",
            found["origin"].as_str().unwrap(),
            found["from"].as_str().unwrap_or_default()
        )
    };
    assert_eq!(
        ["icon", "speed", "hp", "aim"].map(origin),
        [
            "default ",
            "prefab goblin.scene.ron",
            "prefab chief.scene.ron",
            "here "
        ]
    );
}

#[test]
fn a_variants_edits_survive_a_move_and_are_orphaned_by_a_delete() {
    let mut project = level();
    project.ok(
        "entity.rename",
        json!({"document": GOBLIN, "entity": "arm", "name": "Claw"}),
    );
    project.ok(
        "entity.reparent",
        json!({"document": GOBLIN, "entities": ["arm"], "parent": "leg"}),
    );
    assert_eq!(
        (
            project.get("c/arm", "Enemy")["hp"].take(),
            project.ok("entity.get", json!({"entity": "c/axe"}))["parent"].take()
        ),
        (json!(50), json!("c/arm"))
    );

    project.ok(
        "entity.delete",
        json!({"document": GOBLIN, "entities": ["arm"]}),
    );
    assert_eq!(
        project.codes(),
        ["orphan_override", "orphan_child", "missing_entity"]
    );
    assert_eq!(
        project.ok("entity.get", json!({"entity": "c/axe"}))["parent"],
        "c"
    );
    project.ok(
        "entity.rename",
        json!({"document": CHIEF, "entity": "axe", "name": "Big axe"}),
    );
    project.saved();
    assert!(project.read(CHIEF).contains("hp: 50") && project.read(CHIEF).contains("base/arm"));
    project.ok("document.undo", json!({"document": GOBLIN}));
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn an_instance_outlives_its_prefabs_file() {
    let mut project = level();
    project.set("g/arm", "Enemy", "speed", json!(8));
    project.ok(
        "entity.create",
        json!({"id": "hat", "name": "Hat", "parent": "g/arm"}),
    );
    project.saved();
    let (before, goblin) = (project.dump(), project.read(GOBLIN));
    std::fs::remove_file(project.file(GOBLIN)).unwrap();
    project.reopen();
    assert_eq!(
        project.codes(),
        ["missing_prefab", "missing_prefab", "missing_entity"]
    );
    project.ok("entity.rename", json!({"entity": "watch", "name": "x"}));
    project.ok("entity.rename", json!({"entity": "watch", "name": ""}));
    project.saved();
    project.write(GOBLIN, &goblin);
    assert_eq!(project.dump(), before);
}

#[test]
fn an_instance_adds_removes_and_switches_off() {
    let mut project = level();
    project.ok(
        "component.remove",
        json!({"entities": ["g/arm"], "component": "Enemy"}),
    );
    project.ok(
        "component.add",
        json!({"entities": ["g/arm"], "component": "Health"}),
    );
    project.ok("entity.delete", json!({"entities": ["c/arm"]}));
    project.ok(
        "entity.create",
        json!({"id": "hat", "name": "Hat", "parent": "g/leg"}),
    );
    project.set("g", "Transform", "translation.y", json!(1));
    project.refused(
        "entity.reparent",
        json!({"entities": ["g/leg"], "parent": null}),
        "inside_instance",
    );
    project.saved();
    project.reopen();
    assert_eq!(
        project.ids(),
        ["c", "c/leg", "g", "g/arm", "g/leg", "hat", "watch"]
    );
    assert_eq!(
        (
            project.get("g/arm", "Enemy"),
            project.get("g/arm", "Health")
        ),
        (Json::Null, json!(100.0))
    );
    let listed = project.ok("prefab.overrides", json!({"entity": "g"}));
    let kinds: Vec<_> = listed["overrides"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| format!("{} {}", entry["kind"], entry["field"]).replace('"', ""))
        .collect();
    assert_eq!(
        kinds,
        [
            "field translation.y",
            "removed_component null",
            "added_component null",
            "added_child null"
        ]
    );
    project.ok(
        "component.add",
        json!({"entities": ["g/arm"], "component": "Enemy"}),
    );
    assert_eq!(project.get("g/arm", "Enemy")["speed"], 2.0);
    project.ok("prefab.revert", json!({"entities": ["g", "c/arm"]}));
    assert_eq!(
        (
            project.ids().len(),
            project.get("g/arm", "Health"),
            project.get("g", "Transform")["translation"][1].take()
        ),
        (9, Json::Null, json!(1.0))
    );
}

#[test]
fn applying_is_one_step_in_both_documents() {
    let mut project = level();
    let apply = |entity: &str, component: &str, field: &str| json!({"entities": [entity], "component": component, "field": field});
    project.refused(
        "field.apply",
        apply("g/arm", "Enemy", "speed"),
        "not_overridden",
    );
    project.refused(
        "field.apply",
        apply("watch", "Link", "near"),
        "not_an_instance",
    );
    project.set(
        "g/arm",
        "Link",
        "",
        json!({"near": "g/leg", "far": "watch"}),
    );
    project.refused(
        "field.apply",
        apply("g/arm", "Link", "far"),
        "outside_prefab",
    );
    project.ok("field.apply", apply("g/arm", "Link", "near"));
    assert_eq!(
        (
            project.get("c/arm", "Link")["near"].take(),
            project.saved().contains("g/leg")
        ),
        (json!("c/leg"), false)
    );

    project.ok(
        "entity.rename",
        json!({"document": GOBLIN, "entity": "leg", "name": "Peg"}),
    );
    assert!(
        project
            .refused("document.undo", json!({}), "later_edits")
            .contains(GOBLIN)
    );
    project.ok("document.undo", json!({"document": GOBLIN}));
    project.undo();
    assert_eq!(
        (
            project.get("c/arm", "Link")["near"].take(),
            project.get("g/arm", "Link")["near"].take()
        ),
        (json!("c"), json!("g/leg"))
    );

    project.set("c/arm", "Enemy", "hp", json!(7));
    project.ok(
        "field.apply",
        json!({"entities": ["c/arm"], "component": "Enemy", "field": "hp", "prefab": GOBLIN}),
    );
    assert_eq!(
        [
            project.get("c/arm", "Enemy")["hp"].take(),
            project.get("g/arm", "Enemy")["hp"].take()
        ],
        [7, 7]
    );
}

#[test]
fn unpacking_changes_no_value_and_undoes_exactly() {
    let mut project = level();
    project.ok("entity.rename", json!({"entity": "c", "name": "Chief"}));
    project.ok("entity.create", json!({"name": "Hat", "parent": "c/leg"}));
    let mut states = vec![project.saved()];
    project.set("c/arm", "Enemy", "speed", json!(3));
    states.push(project.saved());
    let before = by_name(&mut project);
    for _ in 0..2 {
        project.ok("prefab.unpack", json!({"entities": ["c"]}));
        assert_eq!(
            (by_name(&mut project), project.codes()),
            (before.clone(), vec![])
        );
        states.push(project.saved());
    }
    assert!(project.ids().iter().all(|id| !id.starts_with("c/")));
    for state in states.iter().rev().skip(1) {
        project.undo();
        assert_eq!(&project.saved(), state);
    }
    for state in &states[1..] {
        project.redo();
        assert_eq!(&project.saved(), state);
    }
}

#[test]
fn making_a_prefab_changes_no_value() {
    let mut project = level();
    project.ok("entity.create", json!({"id": "camp", "name": "Camp", "components": {"Transform": {"translation": [5, 0, 0]}, "Link": {"near": "g/arm", "far": "c/arm"}}}));
    project.ok(
        "entity.reparent",
        json!({"entities": ["c"], "parent": "camp"}),
    );
    let before = by_name(&mut project);
    project.ok(
        "prefab.create",
        json!({"entities": ["camp"], "file": "camp.scene.ron"}),
    );
    assert_eq!(
        (by_name(&mut project), project.codes()),
        (before.clone(), vec![])
    );
    assert_eq!(project.get("watch", "Link")["near"], "camp/c/axe");
    assert!(!project.read("camp.scene.ron").contains("g/arm"));
    project.undo();
    assert_eq!(by_name(&mut project), before);
}

#[test]
fn part_of_an_instance_can_be_duplicated() {
    let mut project = level();
    let copy = project.ok("entity.duplicate", json!({"entities": ["c/arm", "g"]}))["ids"].take();
    let (arm, goblin) = (copy[0].as_str().unwrap(), copy[1].as_str().unwrap());
    assert_eq!(project.get(arm, "Enemy"), project.get("c/arm", "Enemy"));
    assert_eq!(
        project.get(&format!("{goblin}/arm"), "Link")["near"],
        goblin
    );
    assert_eq!((project.ids().len(), project.codes().len()), (13, 0));
}

#[test]
fn a_variant_can_take_another_base() {
    let mut project = level();
    let root = project.ok(
        "prefab.variant",
        json!({"prefab": CHIEF, "file": "king.scene.ron"}),
    )["id"]
        .take();
    project.ok(
        "prefab.replace",
        json!({"entities": ["g"], "prefab": "king.scene.ron"}),
    );
    assert_eq!(project.get("g/arm", "Enemy")["hp"], 50);
    project.ok(
        "prefab.replace",
        json!({"document": "king.scene.ron", "entities": [root], "prefab": GOBLIN}),
    );
    assert_eq!(project.get("g/arm", "Enemy")["hp"], 10);
}

#[test]
fn a_cycle_is_refused_or_reported_with_its_path() {
    let root = scene(r#""root": (),"#);
    let mut project = Fixture::new(&[("a.scene.ron", &root), ("b.scene.ron", &root)]);
    let put = |inner: &str, outer: &str| json!({"document": format!("{outer}.scene.ron"), "prefab": format!("{inner}.scene.ron"), "parent": "root"});
    project.ok("prefab.instantiate", put("b", "a"));
    assert!(
        project
            .refused("prefab.instantiate", put("a", "b"), "prefab_cycle")
            .contains("b.scene.ron → a.scene.ron → b.scene.ron")
    );
    project.refused("prefab.instantiate", put("a", "a"), "prefab_cycle");
    project.refused(
        "document.save_as",
        json!({"document": "a.scene.ron", "to": "b.scene.ron"}),
        "prefab_cycle",
    );
    project.refused("prefab.instantiate", put("main", "a"), "not_a_prefab");

    project.saved();
    project.write("b.scene.ron", &scene(r#""root": (prefab: "a.scene.ron"),"#));
    project.reopen();
    assert_eq!(project.codes(), ["prefab_cycle", "prefab_cycle"]);
    assert!(
        project.session.check()[0]
            .message
            .contains("a.scene.ron → b.scene.ron → a.scene.ron")
    );
}

#[test]
fn prefabs_that_expand_past_the_limit_are_not_expanded() {
    let level = |n: usize| {
        let instances: String = (0..10)
            .map(|at| {
                format!(
                    r#""i{at}": (parent: "root", prefab: "p{}.scene.ron"),"#,
                    n + 1
                )
            })
            .collect();
        (
            format!("p{n}.scene.ron"),
            scene(&format!(
                r#""root": (), {}"#,
                if n < 30 { &instances } else { "" }
            )),
        )
    };
    let files: Vec<_> = (0..=30).map(level).collect();
    let mut project = Fixture::new(
        &files
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
            .collect::<Vec<_>>(),
    );
    project.refused(
        "document.dump",
        json!({"document": "p0.scene.ron"}),
        "too_large",
    );
    project.refused(
        "prefab.instantiate",
        json!({"prefab": "p0.scene.ron"}),
        "too_large",
    );
    assert!(project.codes().contains(&"too_large"));
}

#[test]
fn keeping_a_live_value_overrides_only_the_axes_that_differ() {
    let mut project = level();
    let schema = project.session.schema().clone();
    let transform = schema.require("Transform").unwrap();
    let moved = "(translation: (y: 3), scale: (x: 2))".parse().unwrap();
    let live = schema.apply(transform.ty(), &schema.default_of(transform), &moved);
    let (main, field) = (crate::support::path(MAIN), "translation".parse().unwrap());
    project
        .session
        .keep_value(&main, &"g".parse().unwrap(), transform, &field, &live)
        .unwrap();
    let listed = project.ok("prefab.overrides", json!({"entity": "g"}))["overrides"].take();
    assert_eq!(
        (&listed[0]["field"], &listed[1]),
        (&json!("translation.y"), &Json::Null)
    );
}
