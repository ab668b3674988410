//! What levels say about the entities of a prefab, while that prefab is restructured.

use serde_json::{Value as Json, json};

use super::with_names;
use crate::support::{Fixture, MAIN, scene};

const HOUSE: &str = "house.scene.ron";
const LAMP: &str = "lamp.scene.ron";

/// A level with a house, a variant of it, and a street that holds another. All change the lamp's bulb.
fn town() -> Fixture {
    let house = r#""house": (name: "House", components: {"Enemy": (), "Not": (), "Transform": ()}),
        "lamp": (name: "Lamp", parent: "house", components: {"Enemy": ()}),
        "bulb": (name: "Bulb", parent: "lamp", components: {"PointLight": (), "Not": (), "Health": ()}),
        "shade": (name: "Shade", parent: "lamp"),"#;
    let villa = r#""base": (prefab: "house.scene.ron", overrides: {"bulb": (components: {"PointLight": (intensity: 7)})}),"#;
    let street = r#""street": (name: "Street"),
        "first": (name: "First", parent: "street", prefab: "villa.scene.ron", overrides: {"bulb": (components: {"PointLight": (radius: 2)})}),"#;
    let level = r#""h": (name: "H", prefab: "house.scene.ron", components: {"Enemy": (hp: 1), "Transform": (translation: (x: 4))}, overrides: {
            "lamp": (components: {"Enemy": (hp: 2)}),
            "bulb": (name: "Red", components: {"PointLight": (range: 3)}, removed: ["Health"], connections: {"Not.input": (entity: "switch", output: "Not.output")}),
            "shade": (enabled: false),
        }),
        "v": (name: "V", prefab: "villa.scene.ron", components: {"Enemy": (hp: 6)}, overrides: {"bulb": (components: {"PointLight": (range: 4)})}),
        "s": (prefab: "street.scene.ron", overrides: {"first/bulb": (components: {"PointLight": (range: 5)})}),
        "moth": (name: "Moth", parent: "h/bulb"),
        "switch": (name: "Switch", components: {"Not": (), "Link": (near: "h/bulb", far: "s/first/bulb", all: ["v/bulb", "h"])}),
        "bell": (name: "Bell", components: {"Not": ()}, connections: {"Not.input": (entity: "v/bulb", output: "Not.output")}),"#;
    Fixture::new(&[
        (HOUSE, &scene(house)),
        ("villa.scene.ron", &scene(villa)),
        ("street.scene.ron", &scene(street)),
        (MAIN, &scene(level)),
    ])
}

/// All that the level means, whatever its ids.
fn meaning(project: &mut Fixture) -> Vec<String> {
    let wires = project.ok("connection.list", json!({}))["connections"].take();
    let mut dump = project.dump();
    // A dump lists a reference as it is written, which may be by a former id.
    for entity in dump.as_array_mut().unwrap() {
        for field in ["near", "far", "all/0"] {
            if let Some(target) = entity.pointer_mut(&format!("/components/Link/{field}")) {
                *target = project.ok("entity.get", json!({"entity": target}))["id"].take();
            }
        }
    }
    let mut found = with_names(&dump);
    for wire in wires.as_array().unwrap() {
        let [from, to] = ["from", "to"].map(|end| {
            project.ok("entity.get", json!({"entity": wire[end]["entity"]}))["name"].take()
        });
        found.push(format!("{from}>{to}"));
    }
    found.sort();
    found
}

fn in_house(entity: &str) -> Json {
    json!({"document": HOUSE, "entities": [entity]})
}

#[test]
fn levels_follow_a_part_that_is_made_a_prefab_and_unpacked() {
    for closed in [false, true] {
        let mut project = town();
        let (before, text) = (meaning(&mut project), project.read(MAIN));
        let mut make = in_house("lamp");
        make["file"] = LAMP.into();
        if closed {
            project.reopen();
        }
        project.ok("prefab.create", make);
        assert_eq!(meaning(&mut project), before);
        assert_eq!(project.get("h/lamp/bulb", "PointLight")["range"], 3.0);
        project.ok("document.undo", json!({"document": HOUSE}));
        assert_eq!(project.saved(), text);
        project.ok("document.redo", json!({"document": HOUSE}));

        project.ok("document.save", json!({"document": HOUSE}));
        project.reopen();
        if !closed {
            assert_eq!(meaning(&mut project), before);
        }
        project.ok("prefab.unpack", in_house("lamp"));
        project.ok("document.save", json!({"document": HOUSE}));
        project.reopen();
        assert_eq!((meaning(&mut project), project.codes()), (before, vec![]));
    }
}

#[test]
fn levels_follow_a_root_that_is_made_a_prefab_and_a_variant_that_is_unpacked() {
    let mut project = town();
    let before = meaning(&mut project);
    let mut make = in_house("house");
    make["file"] = "hut.scene.ron".into();
    project.ok("prefab.create", make);
    assert_eq!(meaning(&mut project), before);
    for (document, entity) in [
        ("street.scene.ron", "first"),
        ("villa.scene.ron", "base"),
        (HOUSE, "house"),
    ] {
        let unpack = json!({"document": document, "entities": [entity]});
        project.ok("prefab.unpack", unpack);
        assert_eq!(meaning(&mut project), before, "{document}");
    }
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn what_an_instance_says_of_the_root_follows_it_under_a_new_root_and_back() {
    for at_once in [true, false] {
        let mut project = town();
        let before = meaning(&mut project);
        let top = if at_once {
            project.ok("entity.group", in_house("house"))["id"].take()
        } else {
            let create = json!({"document": HOUSE, "name": "Plot"});
            let top = project.ok("entity.create", create)["id"].take();
            let mut reparent = in_house("house");
            reparent["parent"] = top.clone();
            project.ok("entity.reparent", reparent);
            top
        };
        assert_eq!(project.get("h/house", "Enemy")["hp"], 1);
        assert_eq!(project.get("v/house", "Enemy")["hp"], 6);
        assert_eq!(project.get("h", "Enemy"), Json::Null);
        assert_eq!(project.get("h", "Transform")["translation"][0], 4.0);
        assert_eq!(project.get("switch", "Link")["all"][1], "h/house");
        project.ok("entity.ungroup", in_house(top.as_str().unwrap()));
        assert_eq!((meaning(&mut project), project.codes()), (before, vec![]));
    }
}

#[test]
fn a_prefab_is_not_restructured_behind_a_level_that_cannot_be_read() {
    let mut project = town();
    project.write(
        MAIN,
        &project.read(MAIN).replace("entities: {", "entities: {{"),
    );
    let mut make = in_house("lamp");
    make["file"] = LAMP.into();
    let refusal = project.attempt("prefab.create", make).unwrap_err();
    assert!(refusal.to_string().contains(MAIN), "{refusal}");
    assert!(!project.file(LAMP).exists());
}

#[test]
fn a_variant_of_an_instance_takes_its_overrides_and_its_place() {
    let mut project = town();
    let (before, text) = (meaning(&mut project), project.read(MAIN));
    let file = "red.scene.ron";
    project.ok("prefab.variant", json!({"entity": "h/bulb", "file": file}));
    assert_eq!((meaning(&mut project), project.codes()), (before, vec![]));
    let origin = json!({"entity": "h/bulb", "component": "PointLight", "field": "range"});
    assert_eq!(project.ok("field.get", origin)["from"], file);
    assert!(project.read(file).contains(HOUSE));
    project.undo();
    assert_eq!(project.saved(), text);
    let plain = json!({"entity": "bell", "file": "bell.scene.ron"});
    project.refused("prefab.variant", plain, "not_an_instance");
}

#[test]
fn a_switched_off_entity_makes_a_prefab_that_is_on() {
    let mut project = Fixture::with(r#""lamp": (enabled: false),"#);
    project.ok("prefab.create", json!({"entities": ["lamp"], "file": LAMP}));
    project.ok("prefab.instantiate", json!({"prefab": LAMP, "id": "other"}));
    assert_eq!(project.ids(), ["other"]);
}

#[test]
fn two_branches_that_unpack_one_instance_make_the_same_entities() {
    let [ours, theirs] = [town(), town()].map(|mut project| {
        project.ok("prefab.unpack", json!({"entities": ["h", "v"]}));
        project.saved()
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_replaced_prefab_passes_what_is_said_of_its_entities_to_their_namesakes() {
    let mut project = town();
    let before = meaning(&mut project);
    let renumbered = project
        .read(HOUSE)
        .replace("\"bulb\"", "\"b2\"")
        .replace("\"lamp\"", "\"l2\"");
    project.write("cottage.scene.ron", &renumbered);
    for (document, entity) in [("villa.scene.ron", "base"), (MAIN, "h")] {
        let replace =
            json!({"document": document, "entities": [entity], "prefab": "cottage.scene.ron"});
        project.ok("prefab.replace", replace);
        assert_eq!(
            (meaning(&mut project), project.codes()),
            (before.clone(), vec![])
        );
    }
}

#[test]
fn an_instance_that_comes_back_to_its_parent_overrides_no_more_than_before() {
    let main = r#""hill": (components: {"Transform": (translation: (3, 4, 0), scale: (2, 2, 2), rotation: (0, 0, 0.6, 0.8))}),
        "tree": (parent: "hill", prefab: "tree.scene.ron"),"#;
    let tree = r#""root": (components: {"Transform": (translation: (y: 1))}),"#;
    let mut project = Fixture::new(&[(MAIN, &scene(main)), ("tree.scene.ron", &scene(tree))]);
    let text = project.ok("entity.copy", json!({"entities": ["tree"]}))["text"].take();
    let pasted =
        project.ok("entity.paste", json!({"text": text, "parent": "hill"}))["ids"][0].take();
    for parent in [None, Some("hill")] {
        project.ok(
            "entity.reparent",
            json!({"entities": ["tree"], "parent": parent}),
        );
    }
    for entity in [pasted, json!("tree")] {
        assert_eq!(
            project.ok("prefab.overrides", json!({"entity": entity}))["overrides"],
            json!([])
        );
    }
}

fn make_lamp(project: &mut Fixture) {
    let mut make = in_house("lamp");
    make["file"] = LAMP.into();
    project.ok("prefab.create", make);
}

#[test]
fn scenes_that_missed_a_restructuring_mean_what_they_meant() {
    let mut project = town();
    let before = meaning(&mut project);
    let users = [MAIN, "villa.scene.ron", "street.scene.ron"];
    let mut versions = vec![users.map(|name| project.read(name))];
    let steps: [fn(&mut Fixture); 3] = [
        make_lamp,
        |project| {
            let make = json!({"document": LAMP, "entities": ["lamp"], "file": "base.scene.ron"});
            project.ok("prefab.create", make);
        },
        |project| drop(project.ok("prefab.unpack", in_house("lamp"))),
    ];
    for step in steps {
        step(&mut project);
        project.saved();
        versions.push(users.map(|name| project.read(name)));
        for texts in &versions {
            for (name, text) in users.iter().zip(texts) {
                project.write(name, text);
            }
            project.reopen();
            assert_eq!(
                (meaning(&mut project), project.codes()),
                (before.clone(), vec![])
            );
        }
    }
    project.write(MAIN, &versions[0][0]);
    project.reopen();
    project.ok("prefab.unpack", json!({"entities": ["h", "v"]}));
    assert_eq!((meaning(&mut project), project.codes()), (before, vec![]));
}

#[test]
fn an_override_under_a_former_id_joins_the_present_one_and_can_be_edited() {
    let mut project = town();
    make_lamp(&mut project);
    project.saved();
    let level = r#""h": (prefab: "house.scene.ron", overrides: {
        "bulb": (components: {"PointLight": (range: 77)}),
        "lamp/bulb": (components: {"PointLight": (range: 3, radius: 2)}),
    }),"#;
    project.write(MAIN, &scene(level));
    project.reopen();
    let light = |project: &mut Fixture| {
        let light = project.get("h/lamp/bulb", "PointLight");
        json!([light["range"], light["radius"]])
    };
    assert_eq!(light(&mut project), json!([77.0, 2.0]));
    project.set("h/lamp/bulb", "PointLight", "radius", json!(3));
    assert_eq!(light(&mut project), json!([77.0, 3.0]));
    project.undo();
    assert_eq!(light(&mut project), json!([77.0, 2.0]));
    project.ok("prefab.revert", json!({"entities": ["h/lamp/bulb"]}));
    assert_ne!(light(&mut project)[0], 77.0);
    assert!(!project.saved().contains("bulb"));
}

#[test]
fn an_override_that_is_recovered_or_undeleted_after_a_restructuring_applies() {
    let house = town().read(HOUSE);
    let level = scene(r#""h": (prefab: "house.scene.ron"),"#);
    for crashes in [true, false] {
        let mut project = Fixture::new(&[(HOUSE, &house), (MAIN, &level)]);
        project.set("h/bulb", "PointLight", "range", json!(77));
        if crashes {
            project.reopen();
        } else {
            project.ok("entity.delete", json!({"entities": ["h"]}));
        }
        make_lamp(&mut project);
        project.ok("document.save", json!({"document": HOUSE}));
        let back = if crashes {
            "document.recover"
        } else {
            "document.undo"
        };
        project.ok(back, json!({}));
        assert_eq!(project.get("h/lamp/bulb", "PointLight")["range"], 77.0);
        assert_eq!(project.codes(), [""; 0]);
    }
}
