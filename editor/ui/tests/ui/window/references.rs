//! What the window keeps, or says that it could not keep, as entities are made and moved about.

use egui::Key;
use serde_json::json;

use crate::{
    desk::{AtDesk, MAIN, desk, id, path, scene},
    user::User,
};

const WIRED: &str = r#"
    "plate": (name: "Plate", order: "a", components: {"Not": ()}),
    "lever": (name: "Lever", order: "b", components: {"Not": ()}),
    "door": (name: "Door", order: "c", components: {"Mover": ()},
        connections: {"Mover.active": (entity: "plate", output: "Not.output")}),
"#;

#[test]
fn a_paste_and_a_second_wire_say_which_connection_went() {
    let mut desk = desk(&[(MAIN, &scene(WIRED)), ("hall.scene.ron", &scene(""))]);
    desk.click("Door");
    desk.act("edit.copy");
    desk.click("Connect Active");
    desk.write("Lever Output");
    desk.press(Key::Enter);
    assert!(desk.mentions("Removed the connection from Plate · Output to Door · Active"));

    desk.cx().open(&path("hall.scene.ron"));
    desk.act("edit.paste");
    assert!(desk.mentions(r#"from Not.output of "Plate" (plate) to Mover.active of "Door""#));
}

#[test]
fn make_variant_on_an_instance_keeps_its_overrides() {
    let main = r#""fast": (prefab: "lift.scene.ron", components: {"Mover": (speed: 9)}),"#;
    let lift = r#""lift": (name: "Lift", components: {"Mover": ()}),"#;
    let mut desk = desk(&[(MAIN, &scene(main)), ("lift.scene.ron", &scene(lift))]);
    desk.cx().documents.select().set([id("fast")]);
    desk.act("prefab.variant");
    desk.press(Key::Enter);
    let field = json!({"entity": "fast", "component": "Mover", "field": "speed"});
    assert_eq!(
        desk.exec("field.get", field),
        json!({"value": 9.0, "origin": "prefab", "from": "lift_variant.scene.ron"})
    );
}

#[test]
fn create_entries_mean_the_built_ins_whatever_the_game_calls_its_own() {
    let plain = desk(&[]).cx().session.schema().clone();
    let paths = plain
        .components()
        .iter()
        .map(|it| format!("game::{}", it.name()));
    let (components, types): (String, String) = paths
        .map(|path| {
            let component = format!(r#"(path: "{path}", version: 1),"#);
            (component, format!(r#""{path}": (shape: Struct([])),"#))
        })
        .unzip();
    let schema = format!("Schema(format: 1, components: [{components}], types: {{{types}}})");
    let mut desk = desk(&[("../dunlin.schema.ron", &schema)]);
    let ids = desk
        .cx()
        .actions
        .ids()
        .filter(|id| id.starts_with("create."));
    for action in Vec::from_iter(ids.map(str::to_owned)) {
        desk.act(&action);
        assert_eq!(desk.selected().len(), 1, "{action}");
        let types = &desk.cx().view().expect("a scene").scene().header.types;
        assert!(
            types.values().all(|it| !it.key.starts_with("game::")),
            "{action}: {types:?}"
        );
        desk.act("edit.undo");
    }
}
