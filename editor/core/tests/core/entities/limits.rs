//! The stated limits, by each way in which a document could pass one.

use serde_json::json;

use crate::support::{Fixture, MAIN, scene};

/// Entities from `{name}0` down to `{name}{levels - 1}`, each under the one before.
fn chain(name: &str, levels: usize) -> String {
    let under = (1..levels).map(|at| format!("\"{name}{at}\": (parent: \"{name}{}\"),\n", at - 1));
    format!("\"{name}0\": (),\n{}", under.collect::<String>())
}

fn project_of(files: &[(String, String)]) -> Fixture {
    Fixture::new(&Vec::from_iter(
        files.iter().map(|(name, text)| (&**name, &**text)),
    ))
}

/// `p0` holds `p1` at its deepest level, and so on.
fn nested(prefabs: usize, levels: usize) -> Vec<(String, String)> {
    let file = |at: usize| {
        let inner = format!(
            r#""in": (parent: "e{}", prefab: "p{}.scene.ron"),"#,
            levels - 1,
            at + 1
        );
        let inner = if at + 1 < prefabs { &inner } else { "" };
        (
            format!("p{at}.scene.ron"),
            scene(&(chain("e", levels) + inner)),
        )
    };
    (0..prefabs).map(file).collect()
}

#[test]
fn depth_is_counted_through_prefabs() {
    let mut project = project_of(&nested(5, 1000));
    assert!(project.codes().contains(&"too_deep"));
    project.refused(
        "document.dump",
        json!({"document": "p0.scene.ron"}),
        "too_deep",
    );
    for prefab in ["p0.scene.ron", "p3.scene.ron"] {
        project.refused("prefab.instantiate", json!({"prefab": prefab}), "too_deep");
    }
    assert_eq!(project_of(&nested(2, 512)).codes(), [""; 0]);
    assert_eq!(project_of(&nested(2, 513)).codes(), ["too_deep"]);
}

#[test]
fn no_command_makes_a_hierarchy_too_deep() {
    let main = chain("a", 600)
        + &chain("b", 1000)
        + r#""leaf": (parent: "a599", prefab: "leaf.scene.ron"), "tall": (prefab: "tall.scene.ron"),"#;
    let mut project = Fixture::new(&[
        (MAIN, &scene(&main)),
        ("tall.scene.ron", &scene(&chain("t", 1000))),
        ("leaf.scene.ron", &scene(&chain("l", 1))),
    ]);
    let text = project.ok("entity.copy", json!({"entities": ["a0"]}))["text"].take();
    for (command, args) in [
        ("entity.paste", json!({"text": text, "parent": "a599"})),
        ("entity.paste", json!({"text": scene(&chain("c", 2000))})),
        (
            "entity.reparent",
            json!({"entities": ["b0"], "parent": "a30"}),
        ),
        (
            "entity.reparent",
            json!({"entities": ["a0"], "parent": "tall/t599"}),
        ),
        (
            "entity.reparent",
            json!({"entities": ["tall"], "parent": "a30"}),
        ),
        (
            "prefab.instantiate",
            json!({"prefab": "tall.scene.ron", "parent": "a30"}),
        ),
        (
            "prefab.replace",
            json!({"entities": ["leaf"], "prefab": "tall.scene.ron"}),
        ),
    ] {
        project.refused(command, args, "too_deep");
    }
    project.ok(
        "entity.reparent",
        json!({"entities": ["b0"], "parent": "a23"}),
    );
    project.ok(
        "entity.create",
        json!({"id": "last", "name": "", "parent": "b999"}),
    );
    project.refused(
        "entity.create",
        json!({"name": "", "parent": "last"}),
        "too_deep",
    );
    project.refused("entity.group", json!({"entities": ["a0"]}), "too_deep");
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn no_command_nests_prefabs_too_deeply() {
    let mut files = nested(64, 1);
    files.push((MAIN.into(), scene(r#""top": (prefab: "p0.scene.ron"),"#)));
    let mut project = project_of(&files);
    assert_eq!(project.codes(), [""; 0]);
    let paste = json!({"document": "p63.scene.ron", "text": scene(r#""x": (prefab: "leaf.scene.ron"),"#), "parent": "e0"});
    project.write("leaf.scene.ron", &scene(&chain("l", 1)));
    project.refused("entity.paste", paste, "too_deep");
    let make = json!({"entities": ["top"], "file": "more.scene.ron"});
    project.refused("prefab.create", make, "too_deep");
}

#[test]
fn no_command_expands_a_scene_past_the_limit() {
    let holding = |count: usize, prefab: &str| {
        let each = (0..count)
            .map(|at| format!(r#""i{at}": (parent: "root", prefab: "{prefab}.scene.ron"),"#));
        scene(&format!(r#""root": (), {}"#, each.collect::<String>()))
    };
    let mut project = Fixture::new(&[
        ("a.scene.ron", &holding(0, "")),
        ("b.scene.ron", &holding(199, "a")),
        ("c.scene.ron", &holding(200, "b")),
        (MAIN, &holding(249, "c")),
    ]);
    project.refused("entity.duplicate", json!({"entities": ["i0"]}), "too_large");
    let text = scene(r#""more": (prefab: "c.scene.ron"),"#);
    project.refused("entity.paste", json!({"text": text}), "too_large");
}

#[test]
fn no_command_stores_a_value_that_is_nested_too_deeply() {
    let deep = format!("{}{}", "[".repeat(135), "]".repeat(135));
    let text = scene(&format!(r#""e": (components: {{"Unknown": {deep}}}),"#));
    Fixture::new(&[]).refused("entity.paste", json!({"text": text}), "too_deep");
}

#[test]
fn no_command_gives_a_property_too_many_ancestors() {
    let file = |at: usize| {
        let parent = if at == 1 {
            "Enemy".into()
        } else {
            format!("p{}", at - 1)
        };
        let text = format!(r#"Property(name: "p{at}", manual: true, parent_name: "{parent}")"#);
        (format!("p{at}.prop.ron"), text)
    };
    let mut project = project_of(&Vec::from_iter((1..=1024).map(file)));
    let create = |name: &str, parent: &str| json!({"file": format!("{name}.prop.ron"), "name": name, "parent": parent});
    project.refused("property.create", create("past", "p1024"), "too_deep");
    project.ok("property.create", create("upper", "Enemy"));
    project.ok("property.create", create("lower", "upper"));
    project.refused(
        "property.reparent",
        json!({"property": "upper", "parent": "p1023"}),
        "too_deep",
    );
}
