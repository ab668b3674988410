//! Override marks, Revert and Apply, properties on entities, and instances.

use egui::Key;
use serde_json::json;

use super::{Desk, HEAVY, scene};
use crate::user::User;

const GUARD: &str = "guard.scene.ron";
const INSTANCE: &str = r#""a": (prefab: "guard.scene.ron"), "b": (prefab: "guard.scene.ron")"#;

#[test]
fn a_field_says_where_it_comes_from_and_reverts_to_that() {
    let mut desk = Desk::new(&format!(
        r#""a": (prefab: "{GUARD}", properties: {{"Enemy": "{HEAVY}"}})"#
    ));
    assert!(desk.shows("From the prefab guard") && desk.shows("From the property heavy"));
    desk.enter("Health", "20");
    assert_eq!(
        desk.origin("a", "Enemy.health"),
        "here",
        "typing the inherited value pins it"
    );
    desk.click("Revert Health");
    assert_eq!(desk.origin("a", "Enemy.health"), "prefab");
    desk.click("From the property heavy");
    assert_eq!(desk.value_of("Property name"), "heavy");
}

#[test]
fn an_override_is_applied_to_the_prefab_or_the_property() {
    let mut desk = Desk::new(INSTANCE);
    desk.enter("Health", "50");
    desk.context_menu("Health:", "Apply to prefab guard");
    assert_eq!(
        (
            desk.field("b", "Enemy.health"),
            desk.origin("a", "Enemy.health")
        ),
        (json!(50), json!("prefab"))
    );

    desk.pick("Take Enemy from a property", "heavy");
    desk.enter("Speed", "3");
    desk.context_menu("Speed:", "Apply to property heavy");
    assert_eq!(
        (
            desk.field("a", "Enemy.speed"),
            desk.origin("a", "Enemy.speed")
        ),
        (json!(3.0), json!("property"))
    );
}

#[test]
fn a_property_is_assigned_and_taken_back() {
    let mut desk = Desk::new(r#""a": (components: {"Enemy": ()})"#);
    desk.pick("Take Enemy from a property", "heavy");
    assert_eq!(desk.value_of("Speed"), "0.25");
    desk.pick("Property", "none");
    assert_eq!(desk.value_of("Speed"), "1");
}

#[test]
fn a_components_values_become_a_property() {
    let mut desk = Desk::new(r#""a": (name: "Big Orc", components: {"Enemy": (health: 99)})"#);
    desk.context_menu("Enemy", "Make a property from these values…");
    desk.press(Key::Enter);
    assert_eq!(
        (desk.value_of("Property"), desk.origin("a", "Enemy.health")),
        ("big_orc_enemy".into(), json!("property"))
    );
    assert!(
        desk.assets()
            .as_ref()
            .join("properties/big_orc_enemy.prop.ron")
            .exists()
    );
}

const CHANGED: &str = r#""a": (prefab: "guard.scene.ron", removed: ["Enemy"],
    components: {"Transform": (translation: (x: 3.0)), "Link": ()},
    overrides: {"hat": (name: "Crown", components: {"Transform": (scale: (y: 2.0))})})"#;

#[test]
fn the_overview_reverts_and_applies_single_overrides() {
    let mut desk = Desk::new(CHANGED);
    desk.click("Overrides");
    desk.click("Revert: Removed Enemy");
    desk.click("Revert: Added Link");
    assert!(desk.has("a", "Enemy") && !desk.has("a", "Link"));
    desk.click("Apply: Transform · scale.y");
    assert_eq!(desk.lookup(GUARD, "hat", "Transform.scale.y")["value"], 2.0);
    desk.click("Renamed");
    assert_eq!(desk.value_of("Entity name"), "Crown");
    desk.click("Select instance");
    assert_eq!(desk.value_of("Entity name"), "Guard");
}

#[test]
fn all_overrides_but_the_place_are_applied_or_reverted_in_one_step() {
    for (button, linked) in [
        ("Apply all overrides to the prefab", true),
        ("Revert all overrides", false),
    ] {
        let mut desk = Desk::new(CHANGED);
        desk.click(button);
        let left = desk.ask(
            "prefab.overrides",
            json!({"document": super::MAIN, "entity": "a"}),
        );
        assert_eq!(
            left["overrides"].as_array().map(Vec::len),
            Some(1),
            "{left}"
        );
        assert_eq!(
            (desk.has("a", "Link"), desk.has("a", "Enemy"), desk.steps()),
            (linked, !linked, 1)
        );
        assert_eq!(desk.origin("a", "Transform.translation.x"), "here");
    }
}

#[test]
fn an_instance_is_replaced_unpacked_and_opened() {
    let archer = scene(r#""root": (components: {"Enemy": (health: 7)})"#);
    let mut desk = Desk::with_files(INSTANCE, &[("archer.scene.ron", archer)]);
    desk.pick("Prefab file", "archer");
    assert_eq!(desk.value_of("Health"), "7");
    desk.click("Unpack");
    assert_eq!(desk.origin("a", "Enemy.health"), "here");
    desk.select(&["b"]);
    desk.click("Open the prefab");
    assert_eq!(
        desk.cx().documents.active().map(|open| open.as_str()),
        Some(GUARD)
    );
}
