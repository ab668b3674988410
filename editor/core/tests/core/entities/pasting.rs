//! The ids, connections and files of entities that are pasted, or moved to another room.

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const OTHER: &str = "other.scene.ron";
const WIRED: &str = r#""plate": (name: "Plate", components: {"Not": ()}),
    "door": (name: "Door", components: {"Not": (), "Link": (near: "plate")}, connections: {"Not.input": (entity: "plate", output: "Not.output")}),
    "bell": (name: "Bell", components: {"Not": ()}, connections: {"Not.input": (entity: "door", output: "Not.output")}),"#;

fn rooms() -> Fixture {
    let room =
        |name: &str| format!(r#""{name}": (components: {{"Room": (scene: "{name}.scene.ron")}}),"#);
    Fixture::new(&[
        (MAIN, &scene(WIRED)),
        (OTHER, &scene("")),
        ("third.scene.ron", &scene(r#""plate": (name: "Dish"),"#)),
        (
            "map.world.ron",
            &scene(&["main", "other", "third"].map(room).concat()),
        ),
    ])
}

fn copy(project: &mut Fixture, entity: &str) -> Json {
    project.ok("entity.copy", json!({"entities": [entity]}))["text"].take()
}

fn cut(project: &mut Fixture, entity: &str) -> Json {
    let text = copy(project, entity);
    project.ok("entity.delete", json!({"entities": [entity]}));
    text
}

fn warnings(result: &Json) -> Vec<&str> {
    let all = result["warnings"].as_array().into_iter().flatten();
    all.filter_map(Json::as_str).collect()
}

#[test]
fn two_branches_that_paste_one_text_make_different_entities() {
    let text = copy(&mut rooms(), "plate");
    for document in [MAIN, OTHER] {
        let [ours, theirs] = [rooms(), rooms()].map(|mut branch| {
            branch.ok("entity.delete", json!({"entities": ["plate", "door"]}));
            branch.ok("entity.paste", json!({"document": document, "text": text}))["ids"].take()
        });
        assert_ne!(ours, theirs);
    }
}

#[test]
fn a_cut_and_a_paste_keep_the_id_and_every_connection() {
    let mut project = rooms();
    let wires = project.ok("connection.list", json!({}));
    let text = cut(&mut project, "door");
    let pasted = project.ok("entity.paste", json!({"text": text}));
    assert_eq!(pasted, json!({"ids": ["door"]}));
    assert_eq!(project.ok("connection.list", json!({})), wires);
}

#[test]
fn a_cut_from_another_run_of_the_editor_mends_the_references_to_it() {
    let text = copy(&mut rooms(), "plate");
    let mut project = rooms();
    let wires = project.ok("connection.list", json!({}));
    project.ok("entity.delete", json!({"entities": ["plate"]}));
    project.ok("entity.paste", json!({"text": text}));
    assert_eq!(project.ok("connection.list", json!({})), wires);
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn each_connection_and_reference_that_stays_behind_is_named() {
    let incoming = r#"the connection from Not.output of "Plate" (plate) to Not.input of "Door" (door) was removed: "Plate" (plate) is not in other.scene.ron"#;
    let reference =
        r#"Link.near of "Door" (door) was cleared: "Plate" (plate) is not in other.scene.ron"#;
    let outgoing = r#"the connection from Not.output of "Door" (door) to Not.input of "Bell" (bell) was removed: its two ends are now in different scenes"#;
    let mut project = rooms();
    let paste = json!({"document": OTHER, "text": copy(&mut project, "door")});
    assert_eq!(
        warnings(&project.ok("entity.paste", paste)),
        [incoming, reference]
    );
    let transfer = json!({"world": "map.world.ron", "entities": ["door"], "to": OTHER});
    assert_eq!(
        warnings(&project.ok("room.transfer", transfer)),
        [incoming, reference, outgoing]
    );
}

#[test]
fn a_second_connection_to_an_input_names_the_first() {
    let end = |entity, field| json!({"entity": entity, "component": "Not", "field": field});
    let add = json!({"from": end("plate", "output"), "to": end("bell", "input"), "replace": true});
    let made = rooms().ok("connection.add", add);
    assert_eq!(made["replaced"]["from"], end("door", "output"));
}

#[test]
fn an_entity_that_moves_to_another_room_keeps_its_id_unless_a_third_has_that() {
    let transfer = json!({"world": "map.world.ron", "entities": ["plate", "door"], "to": OTHER});
    let ids = rooms().ok("room.transfer", transfer)["ids"].take();
    let has = |id| ids.as_array().unwrap().contains(&json!(id));
    assert!(has("door") && !has("plate"), "{ids}");
}

#[test]
fn the_clipboard_follows_files_that_move() {
    let tree = r#""root": (components: {"Health": (7)}),"#;
    let main = r#""tree": (prefab: "props/tree.scene.ron", components: {"Enemy": (icon: "props/icon.png")}),"#;
    let mut project = Fixture::new(&[
        ("props/tree.scene.ron", &scene(tree)),
        ("props/icon.png", ""),
        (MAIN, &scene(main)),
    ]);
    let text = cut(&mut project, "tree");
    project.ok("asset.move", json!({"from": "props", "to": "art"}));
    project.ok(
        "asset.move",
        json!({"from": "art/tree.scene.ron", "to": "oak.scene.ron"}),
    );
    project.saved();
    project.reopen();
    let id = project.ok("entity.paste", json!({"text": text}))["ids"][0].take();
    let id = id.as_str().unwrap();
    assert_eq!(project.get(id, "Health"), 7.0);
    assert_eq!(project.get(id, "Enemy")["icon"], "art/icon.png");
    let mut locate = |asset| project.ok("asset.locate", json!({"asset": asset}))["asset"].take();
    assert_eq!(
        ["props/tree.scene.ron", "oak.scene.ron", "elm.scene.ron"].map(&mut locate),
        [json!("oak.scene.ron"), json!("oak.scene.ron"), Json::Null]
    );
}
