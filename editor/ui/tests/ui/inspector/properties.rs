//! The Properties panel, and a property in the inspector.

use dunlin_ui::panels::ids;
use egui::Key;
use egui_kittest::kittest::Queryable as _;
use serde_json::{Value as Json, json};

use super::{Desk, HEAVY};
use crate::user::User;

fn open(entities: &str, files: &[(&'static str, String)]) -> Desk {
    let mut desk = Desk::with_files(entities, files);
    desk.cx().show_panel(ids::PROPERTIES);
    desk.select(&[]);
    desk
}

fn property(desk: &mut Desk, name: &str) -> Json {
    desk.ask("property.get", json!({"property": name}))
}

#[test]
fn a_manual_property_offers_inherit_and_its_child_is_edited() {
    let mut desk = open("", &[]);
    desk.click("rich_loot");
    desk.drag_by("Gold", egui::vec2(30.0, 0.0));
    assert_eq!(desk.value_of("Gold"), "50");
    desk.click("Inherit…");
    desk.write("Boss Loot");
    desk.press(Key::Enter);
    assert!(desk.assets().as_ref().join("boss_loot.prop.ron").exists());
    assert!(desk.shows("From the property rich_loot"));

    desk.enter("Gold", "500");
    assert_eq!(property(&mut desk, "Boss Loot")["values"]["gold"], 500);
    desk.drag_onto("Boss Loot", "loot");
    assert_eq!(
        (desk.value_of("Parent"), desk.value_of("Gold")),
        ("loot".into(), "500".into())
    );
    desk.click("Revert Gold");
    assert_eq!(desk.value_of("Gold"), "5");
    desk.undo();
    assert_eq!(desk.value_of("Gold"), "500");
}

#[test]
fn reparenting_reports_the_values_that_no_longer_fit() {
    let mut desk = open("", &[]);
    desk.drag_onto("rich_loot", "heavy");
    assert_eq!(
        property(&mut desk, "rich_loot")["parent"],
        property(&mut desk, "loot")["guid"]
    );
    desk.drag_onto("heavy", "loot");
    assert!(desk.toasts()[0].contains("speed"));
    assert!(desk.shows("Remove speed"));
}

#[test]
fn a_property_is_cloned_and_renamed() {
    let mut desk = open("", &[]);
    desk.context_menu("heavy", "Clone…");
    desk.write("loot");
    desk.press(Key::Enter);
    assert!(desk.query_by_label_contains("already").is_some());
    desk.chord(egui::Modifiers::COMMAND, Key::A);
    desk.write("slow");
    desk.press(Key::Enter);
    desk.click("slow");
    desk.press(Key::F2);
    desk.write("sluggish");
    desk.press(Key::Enter);
    assert_eq!(property(&mut desk, "sluggish")["values"]["speed"], 0.25);
}

#[test]
fn the_filter_keeps_the_way_to_each_match_and_arrows_walk_the_tree() {
    let mut desk = open("", &[]);
    desk.click("loot");
    desk.press(Key::ArrowDown);
    assert_eq!(desk.value_of("Gold"), "50");
    desk.press(Key::ArrowLeft);
    desk.press(Key::ArrowLeft);
    assert!(!desk.shows("rich_loot"));
    desk.select(&[]);
    desk.enter("Filter properties", "rich");
    assert!(desk.shows("rich_loot") && desk.shows("loot") && !desk.shows("heavy"));
}

#[test]
fn a_property_is_dragged_onto_an_entity_or_the_inspector() {
    let mut desk = open(r#""a": (name: "Orc"), "b": (name: "Chest")"#, &[]);
    desk.drag_onto("heavy", "Orc");
    assert_eq!(desk.field("a", "Enemy.speed"), 0.25);
    desk.select(&["b"]);
    desk.drag_onto("rich_loot", "Add component");
    assert_eq!(desk.field("b", "loot.gold"), 50);
}

#[test]
fn usages_lead_to_the_entity_and_deleting_warns_of_them() {
    let mut desk = open(
        &format!(r#""a": (name: "Orc", properties: {{"Enemy": "{HEAVY}"}})"#),
        &[],
    );
    desk.context_menu("heavy", "Delete…");
    assert!(desk.shows("Orc in main.scene.ron"));
    desk.click("Cancel");
    desk.context_menu("heavy", "Find usages");
    desk.press(Key::Enter);
    assert_eq!(desk.value_of("Entity name"), "Orc");
}

#[test]
fn a_missing_parent_is_repaired_for_all_its_children() {
    let orphan = |name| {
        format!(r#"Property(format: 1, name: "{name}", manual: true, parent_name: "booty")"#)
    };
    let mut desk = open(
        "",
        &[
            ("one.prop.ron", orphan("one")),
            ("two.prop.ron", orphan("two")),
        ],
    );
    desk.click("one");
    desk.pick("Repair…", "loot");
    for name in ["one", "two"] {
        assert_eq!(property(&mut desk, name)["values"]["gold"], 5);
    }
}
