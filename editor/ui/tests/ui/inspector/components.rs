//! Adding, removing, resetting, copying and pasting components.

use egui::Key;
use serde_json::json;

use super::Desk;
use crate::user::User;

#[test]
fn a_component_is_added_by_search_and_removed_from_its_menu() {
    let mut desk = Desk::new(r#""a": (name: "Lamp")"#);
    desk.pick("Add component", "pointl");
    assert!(desk.has("a", "PointLight") && desk.shows("Translation X"));
    desk.context_menu("Transform", "Remove component");
    desk.press(Key::Escape);
    assert_eq!(desk.steps(), 1, "the light requires it");
    desk.context_menu("Point light", "Remove component");
    assert!(!desk.has("a", "PointLight"));
}

#[test]
fn a_type_that_cannot_be_authored_says_why() {
    let mut desk = Desk::new(r#""a": ()"#);
    desk.click("Add component");
    assert!(desk.shows("Combat"));
    desk.dwell("Socket");
    assert!(desk.shows("it has no default; derive Default"));
    desk.click("Socket");
    assert_eq!(desk.steps(), 0);
}

#[test]
fn a_field_and_a_component_are_reset() {
    let mut desk = Desk::new(r#""a": (components: {"Enemy": (health: 3, speed: 4.0)})"#);
    desk.click("Reset Health");
    assert_eq!(
        (
            desk.field("a", "Enemy.health"),
            desk.field("a", "Enemy.speed")
        ),
        (json!(10), json!(4.0))
    );
    assert!(!desk.shows("Reset Health"));
    desk.context_menu("Enemy", "Reset");
    assert_eq!(desk.origin("a", "Enemy.speed"), "default");
}

#[test]
fn a_component_is_pasted_over_another_or_as_a_new_one() {
    let mut desk = Desk::new(
        r#""a": (components: {"Enemy": (health: 3, kills: 2)}), "b": (components: {"Enemy": (speed: 4.0)}), "c": ()"#,
    );
    desk.context_menu("Enemy", "Copy component");
    desk.select(&["b"]);
    desk.context_menu("Enemy", "Paste values");
    desk.select(&["c"]);
    desk.click("Paste component");
    for id in ["b", "c"] {
        assert_eq!(
            (
                desk.field(id, "Enemy.health"),
                desk.field(id, "Enemy.speed")
            ),
            (json!(3), json!(1.0))
        );
        assert_eq!(desk.origin(id, "Enemy.aim"), "default");
    }
    assert_eq!(desk.steps(), 2);
}

#[test]
fn a_value_is_pasted_into_a_field_of_the_same_type() {
    let mut desk = Desk::new(r#""a": (components: {"Transform": (translation: (2.0, 3.0, 4.0))})"#);
    desk.context_menu("Translation:", "Copy value");
    desk.context_menu("Scale:", "Paste value");
    assert_eq!(desk.field("a", "Transform.scale"), json!([2.0, 3.0, 4.0]));
    desk.context_menu("Rotation:", "Paste value");
    assert!(desk.toasts()[0].starts_with("Cannot paste: Transform.rotation"));
    assert_eq!(desk.steps(), 1);
}

#[test]
fn the_heading_renames_and_switches_off() {
    let mut desk = Desk::new(r#""a": (name: "Lamp")"#);
    desk.enter("Entity name", "Torch");
    desk.click("In the game");
    let node = desk
        .cx()
        .view()
        .unwrap()
        .node(&"a".parse().unwrap())
        .unwrap();
    assert_eq!((node.name(), node.enabled()), ("Torch", false));
}

#[test]
fn every_built_in_component_has_rows_that_edit_nothing_by_themselves() {
    let mut desk = Desk::new(r#""a": ()"#);
    let schema = desk.cx().session.schema().clone();
    for component in schema
        .components()
        .iter()
        .filter(|component| component.unauthorable.is_none())
    {
        desk.ask(
            "component.add",
            json!({"document": super::MAIN, "entities": ["a"], "component": component.name()}),
        );
        desk.settle();
        assert!(
            desk.shows(&dunlin_ui::inspector::component_title(component)),
            "{}",
            component.name()
        );
        assert_eq!(desk.steps(), 1, "{}", component.name());
        desk.undo();
    }
}

#[test]
fn a_surface_is_assigned_to_a_part_that_the_model_names() {
    let model = r#"{"asset": {"version": "2.0"}, "materials": [{"name": "Deck"}]}"#;
    let entity = r#""a": (components: {"Model": (path: "ship.gltf")})"#;
    let mut desk = Desk::with_files(entity, &[("ship.gltf", model.to_owned())]);
    desk.pick("Choose a part of the model", "deck");
    desk.pick("Surfaces value 0", "surface_base");
    assert_eq!(
        desk.field("a", "Model.surfaces"),
        json!({"Deck": "surface_base"})
    );
}
