//! The property hierarchy.

mod copies;

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const LOOT: &str = r#"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int, default: 5, max: 999), "drop at": (type: Vec2)})"#;
const RICH: &str = r#"Property(format: 1, name: "rich_loot", manual: true, parent_name: "loot", values: (gold: 50))"#;

fn project() -> Fixture {
    Fixture::new(&[
        ("loot.prop.ron", LOOT),
        ("rich.prop.ron", RICH),
        (MAIN, &scene(r#""e": (),"#)),
    ])
}

fn inherit(project: &mut Fixture, name: &str, parent: &str) -> Json {
    project.ok(
        "property.create",
        json!({"file": format!("{name}.prop.ron"), "name": name, "parent": parent}),
    )["guid"]
        .take()
}

fn set(project: &mut Fixture, property: &str, field: &str, value: Json) {
    project.ok(
        "property.set",
        json!({"property": property, "field": field, "value": value}),
    );
}

fn get(project: &mut Fixture, property: &str) -> Json {
    project.ok("property.get", json!({"property": property}))
}

#[test]
fn the_built_in_bases_have_their_guids() {
    let mut project = project();
    let surface = get(&mut project, "d99ebc8ef5769d70b1e46992309cc3e7d1aa2faa");
    assert_eq!(
        (&surface["name"], &surface["kind"], &surface["parent"]),
        (&json!("surface_base"), &json!("base"), &Json::Null)
    );
    assert_eq!(
        get(&mut project, "node_base")["values"],
        json!({"tags": []})
    );
    assert_eq!(
        get(&mut project, "Enemy")["guid"],
        dunlin_data::Guid::of_name("game::Enemy").to_string()
    );
    let (rich, loot) = (get(&mut project, "rich_loot"), get(&mut project, "loot"));
    assert_eq!(
        (&rich["kind"], &rich["parent"], &loot["kind"]),
        (&json!("manual"), &loot["guid"], &json!("base"))
    );
}

#[test]
fn an_override_stays_even_when_it_equals_what_it_inherits() {
    let mut project = project();
    inherit(&mut project, "parent", "Enemy");
    inherit(&mut project, "child", "parent");
    project.ok(
        "property.assign",
        json!({"entities": ["e"], "property": "child"}),
    );
    for (property, speed) in [("parent", 5), ("child", 5), ("parent", 8)] {
        set(&mut project, property, "speed", json!(speed));
    }
    project.saved();
    project.reopen();
    assert_eq!(project.get("e", "Enemy")["speed"], 5.0);
    project.ok(
        "property.revert",
        json!({"property": "child", "field": "speed"}),
    );
    assert_eq!(project.get("e", "Enemy")["speed"], 8.0);
    project.ok("document.undo", json!({"document": "child.prop.ron"}));
    assert_eq!(get(&mut project, "child")["values"]["speed"], 5.0);
    project.set("e", "Enemy", "speed", json!(1));
    project.ok(
        "property.rename",
        json!({"property": "child", "name": "renamed"}),
    );
    set(&mut project, "renamed", "", json!({"speed": 2, "hp": 3}));
    assert_eq!(
        (
            project.get("e", "Enemy")["speed"].take(),
            project.get("e", "Enemy")["hp"].take()
        ),
        (json!(1.0), json!(3))
    );
}

#[test]
fn a_declaring_property_is_a_component_type() {
    let mut project = project();
    project.write("ice.prop.ron", r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base", parameters: {"slip": (type: Bool, default: true)}, values: (friction: 0))"#);
    inherit(&mut project, "boss", "rich_loot");
    assert_eq!(
        get(&mut project, "ice")["values"],
        json!({"friction": 0.0, "restitution": 0.0, "slip": true})
    );
    project.ok(
        "component.add",
        json!({"entities": ["e"], "component": "ice"}),
    );
    project.ok(
        "property.assign",
        json!({"entities": ["e"], "property": "boss"}),
    );
    project.set("e", "loot", "drop at.y", json!(2));
    project.refused(
        "property.set",
        json!({"property": "boss", "field": "gold", "value": 1000}),
        "out_of_range",
    );
    project.saved();
    project.reopen();
    assert_eq!(
        (
            project.get("e", "loot"),
            project.get("e", "ice")["friction"].take()
        ),
        (json!({"gold": 50, "drop at": [0.0, 2.0]}), json!(0.0))
    );
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn only_user_properties_can_be_changed() {
    let mut project = project();
    for property in ["rich_loot", "loot", "surface_base", "Enemy"] {
        let message = project.refused(
            "property.set",
            json!({"property": property, "field": "gold", "value": 1}),
            "read_only",
        );
        assert!(message.contains("inherit"), "{message}");
        project.refused(
            "property.reparent",
            json!({"property": property, "parent": "node_base"}),
            "read_only",
        );
        project.refused(
            "property.rename",
            json!({"property": property, "name": "x"}),
            "read_only",
        );
    }
    project.refused(
        "property.create",
        json!({"file": "x.prop.ron", "name": "loot", "parent": "loot"}),
        "duplicate_name",
    );
    project.refused(
        "property.create",
        json!({"file": "loot.prop.ron", "name": "x", "parent": "loot"}),
        "already_exists",
    );
    assert!(
        project
            .refused(
                "property.get",
                json!({"property": "lot"}),
                "missing_property"
            )
            .contains(r#"did you mean "loot"?"#)
    );
}

#[test]
fn reparenting_keeps_values_that_the_new_parent_lacks() {
    let mut project = project();
    inherit(&mut project, "a", "loot");
    inherit(&mut project, "b", "a");
    set(&mut project, "a", "gold", json!(7));
    assert!(
        project
            .refused(
                "property.reparent",
                json!({"property": "a", "parent": "b"}),
                "property_cycle"
            )
            .contains("a → b → a")
    );
    let result = project.ok(
        "property.reparent",
        json!({"property": "a", "parent": "Enemy"}),
    );
    assert!(
        result["warnings"][0].as_str().unwrap().contains("gold"),
        "{result}"
    );
    assert_eq!(
        (
            project.codes(),
            get(&mut project, "b")["values"]["hp"].take()
        ),
        (vec!["unknown_field"], json!(10))
    );
    project.ok(
        "property.reparent",
        json!({"property": "a", "parent": "rich_loot"}),
    );
    assert_eq!(
        (
            project.codes().len(),
            get(&mut project, "b")["values"]["gold"].take()
        ),
        (0, json!(7))
    );
}

#[test]
fn a_renamed_manual_property_is_repaired_in_one_step() {
    let mut project = project();
    inherit(&mut project, "boss", "loot");
    set(&mut project, "boss", "gold", json!(500));
    project.ok(
        "property.assign",
        json!({"entities": ["e"], "property": "boss"}),
    );
    project.saved();
    project.write("loot.prop.ron", &LOOT.replace("\"loot\"", "\"treasure\""));
    project.reopen();
    assert_eq!(
        project.codes(),
        ["missing_parent", "unknown_component", "missing_parent"]
    );
    assert_eq!(get(&mut project, "boss")["values"], json!({"gold": 500}));
    project.ok(
        "property.repair",
        json!({"missing": "loot", "property": "treasure"}),
    );
    assert_eq!(
        (
            project.codes().len(),
            project.get("e", "treasure")["gold"].take()
        ),
        (0, json!(500))
    );
    project.undo();
    assert_eq!(project.codes().len(), 3);
}

#[test]
fn files_that_do_not_fit_together_are_named() {
    let user = |name: &str, guid: char, parent: char| {
        format!(
            r#"Property(format: 1, name: "{name}", guid: "{}", parent: "{}")"#,
            guid.to_string().repeat(40),
            parent.to_string().repeat(40)
        )
    };
    let manual = |name: &str, parent: &str| {
        format!(r#"Property(format: 1, name: "{name}", manual: true, parent_name: "{parent}")"#)
    };
    let cases = [
        (user("a", 'a', 'b'), user("b", 'b', 'a'), "property_cycle"),
        (manual("a", "b"), manual("b", "a"), "property_cycle"),
        (
            manual("a", "node_base"),
            user("b", 'a', 'c').replace(
                &"a".repeat(40),
                &dunlin_data::Guid::of_name("a").to_string(),
            ),
            "duplicate_guid",
        ),
        (
            manual("a", "node_base"),
            manual("a", "node_base"),
            "duplicate_name",
        ),
        (user("a", 'a', 'c'), manual("b", "a"), "bad_parent"),
    ];
    for (first, second, code) in cases {
        let found = Fixture::new(&[("1.prop.ron", &first), ("2.prop.ron", &second)])
            .session
            .check();
        let text = found
            .iter()
            .find(|problem| problem.code == code)
            .map(ToString::to_string)
            .unwrap_or_default();
        assert!(
            text.contains("1.prop.ron") && text.contains("2.prop.ron"),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn a_components_values_become_a_property() {
    let mut project = Fixture::with(r#""e": (components: {"Enemy": (hp: 3, speed: 1)}), "f": (),"#);
    let before = project.get("e", "Enemy");
    project.ok(
        "property.extract",
        json!({"entity": "e", "component": "Enemy", "file": "weak.prop.ron", "name": "weak"}),
    );
    project.ok(
        "property.clone",
        json!({"property": "weak", "file": "twin.prop.ron", "name": "twin"}),
    );
    project.ok(
        "property.assign",
        json!({"entities": ["f"], "property": "twin"}),
    );
    assert_eq!(
        [project.get("e", "Enemy"), project.get("f", "Enemy")],
        [before.clone(), before]
    );
    assert!(!project.saved().contains("hp"));
    assert_eq!(
        project.ok("property.usages", json!({"property": "weak"})),
        json!({"usages": [{"document": MAIN, "entity": "e", "component": "Enemy"}]})
    );
    project.ok(
        "property.unassign",
        json!({"entities": ["e"], "component": "Enemy"}),
    );
    assert_eq!(project.get("e", "Enemy")["hp"], 10);
}

#[test]
fn a_file_that_the_default_names_is_used_through_a_property() {
    let mut project = Fixture::new(&[]);
    project.rebuild(&[("speed: 1.0)", r#"speed: 1.0, icon: "skull.png")"#)]);
    inherit(&mut project, "heavy", "Enemy");
    assert_eq!(project.codes(), ["missing_asset"]);
    set(&mut project, "heavy", "icon", Json::Null);
    assert_eq!(project.codes(), [] as [&str; 0]);
}

#[test]
fn a_surface_that_is_assigned_to_a_collider_becomes_its_surface() {
    let entities = r#""ground": (components: {"WorldShapeSolid": ()}), "plain": (components: {"WorldShape": ()}), "ball": (components: {"Collider2d": ()}), "e": (),"#;
    let mut project = Fixture::new(&[(MAIN, &scene(entities))]);
    let ice = inherit(&mut project, "ice", "surface_base");
    project.ok(
        "property.assign",
        json!({"entities": ["ground", "plain", "ball", "e"], "property": "ice"}),
    );
    for id in ["ground", "plain", "ball"] {
        assert_eq!(project.get(id, "CollisionSettings")["surface"], ice, "{id}");
    }
    assert_eq!(project.get("e", "surface_base")["friction"], 0.5);
}

#[test]
fn a_field_that_was_given_a_user_property_by_name_outlasts_its_renaming() {
    let mut project = project();
    let ice = inherit(&mut project, "ice", "surface_base");
    project.ok(
        "entity.create",
        json!({"id": "f", "name": "f", "components": {"CollisionSettings": {"surface": "ice"}, "WorldShapeSolid": {}}}),
    );
    project.ok(
        "field.set",
        json!({"entities": ["f"], "component": "WorldShapeSolid", "field": "edges", "value": [{"index": 1, "surface": "ice"}]}),
    );
    inherit(&mut project, "rink", "CollisionSettings");
    set(&mut project, "rink", "surface", json!("ice"));
    project.ok(
        "property.rename",
        json!({"property": "ice", "name": "frost"}),
    );
    assert_eq!(project.codes(), [] as [&str; 0]);
    assert_eq!(project.get("f", "CollisionSettings")["surface"], ice);
    assert_eq!(
        project.get("f", "WorldShapeSolid")["edges"][0]["surface"],
        ice
    );
    assert_eq!(get(&mut project, "rink")["values"]["surface"], ice);
}

/// A scene that names a surface in a field, and in an assignment.
fn naming(surface: &str) -> String {
    scene(&format!(
        r#""field": (components: {{"CollisionSettings": (surface: "{surface}")}}),
        "assigned": (properties: {{"surface_base": "{surface}"}}),"#
    ))
}

#[test]
fn a_name_that_was_typed_into_a_file_outlasts_a_rename() {
    let mut project = project();
    let guid = inherit(&mut project, "ice", "surface_base");
    let slippery = r#"Property(format: 1, name: "slippery", manual: true, parent_name: "dunlin.CollisionSettings", values: (surface: "ice"))"#;
    project.write("slippery.prop.ron", slippery);
    project.write("closed.scene.ron", &naming("ice"));
    project.reopen();
    project.ok(
        "property.rename",
        json!({"property": "ice", "name": "frost"}),
    );
    project.ok("document.save", json!({"document": "ice.prop.ron"}));
    let links = |name| project.read(name).matches(guid.as_str().unwrap()).count();
    assert_eq!(["closed.scene.ron", "slippery.prop.ron"].map(links), [2, 1]);
    assert_eq!(project.problems(), [""; 0]);

    project.ok("document.undo", json!({"document": "ice.prop.ron"}));
    project.saved();
    assert_eq!(project.read("closed.scene.ron"), naming("ice"));
    assert_eq!(project.read("slippery.prop.ron"), slippery);
}

#[test]
fn a_resource_keeps_its_link_to_a_property_that_is_renamed() {
    let mut project = project();
    let guid = inherit(&mut project, "ice", "surface_base");
    project.rebuild(&[
        ("crate: \"game\", version: 1, requires: [(component: \"game::Enemy\", value: (speed: 7.0))]", "crate: \"game\", version: 1, resource: true"),
        ("Struct([])", "Struct([(name: \"ground\", type: Property(\"surface_base\"))])"),
    ]);
    project.write(
        "../dunlin.ron",
        r#"Project(name: "Test", resources: {"Marker": (ground: "ice")})"#,
    );
    project.reopen();
    let rename = json!({"property": "ice", "name": "frost"});
    project.ok("property.rename", rename);
    assert_eq!(
        project.ok("resource.list", json!({}))["resources"]["Marker"]["ground"],
        guid
    );
    let (property, settings) = (json!({"document": "ice.prop.ron"}), "../dunlin.ron");
    let typed_in = project.read(settings);
    assert!(typed_in.contains("\"ice\""));
    project.ok("document.save", property.clone());
    assert!(project.read(settings).contains(guid.as_str().unwrap()));
    project.ok("document.undo", property.clone());
    project.ok("document.save", property);
    assert_eq!(project.read(settings), typed_in);
}

#[test]
fn a_repair_reaches_the_fields_that_name_the_missing_property() {
    let frost = r#"Property(format: 1, name: "frost", manual: true, parent_name: "surface_base")"#;
    let mut project = Fixture::new(&[("frost.prop.ron", frost), (MAIN, &naming("ice"))]);
    assert_eq!(project.codes(), ["missing_property"; 2]);
    let repaired = project.ok(
        "property.repair",
        json!({"missing": "ice", "property": "frost"}),
    );
    assert_eq!(repaired["documents"], json!([MAIN]));
    assert_eq!(project.problems(), [""; 0]);
    assert_eq!(
        project.get("field", "CollisionSettings")["surface"],
        "frost"
    );
}
