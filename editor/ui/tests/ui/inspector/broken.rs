//! Data that the schema cannot read.

use egui_kittest::kittest::Queryable as _;
use serde_json::json;

use super::{Desk, MAIN};
use crate::user::User;

fn saved(desk: &mut Desk) -> String {
    desk.ask("document.save", json!({"document": MAIN}));
    std::fs::read_to_string(desk.assets().as_ref().join(MAIN)).expect("a saved scene")
}

#[test]
fn an_unknown_component_shows_its_text_and_goes_only_when_confirmed() {
    let mut desk = Desk::new(r#""a": (components: {"Door": (mode: Locked(2)), "Enemy": ()})"#);
    assert!(desk.query_by_label_contains("mode: Locked(2)").is_some());
    desk.enter("Health", "3");
    desk.click("Remove Door…");
    desk.click("Cancel");
    assert!(saved(&mut desk).contains("Locked(2)"));
    desk.click("Remove Door…");
    desk.click("Remove");
    assert!(!saved(&mut desk).contains("Locked(2)"));
}

#[test]
fn an_unknown_field_and_a_wrong_type_show_their_text_and_are_removed_singly() {
    let mut desk = Desk::new(r#""a": (components: {"Enemy": (hp: 77, speed: "fast", aim: 0.25)})"#);
    assert!(desk.shows("77") && desk.shows("\"fast\""));
    desk.click("Remove hp");
    let text = saved(&mut desk);
    assert!(!text.contains("77") && text.contains("fast"));
    desk.click("Remove speed");
    let text = saved(&mut desk);
    assert!(!text.contains("fast") && text.contains("0.25"));
}

#[test]
fn a_version_that_is_too_new_is_not_edited() {
    let text = r#"Scene(format: 1, types: {"Enemy": (key: "game::Enemy", version: 9)},
        entities: {"a": (components: {"Enemy": (vigour: 3)})})"#;
    let desk = Desk::with_files("", &[(MAIN, text.to_owned())]);
    assert!(desk.query_by_label_contains("vigour: 3").is_some());
    assert!(desk.shows("Remove Enemy…") && !desk.shows("Health"));
}

#[test]
fn what_a_reference_has_lost_is_named() {
    let desk = Desk::new(
        r#""a": (components: {"Link": (target: "ghost", icon: "gone.png", surface: "ice")})"#,
    );
    assert_eq!(
        ["Target", "Icon", "Surface"].map(|label| desk.value_of(label)),
        ["ghost", "gone.png", "ice"]
    );
}
