use super::{YARD, yard};
use crate::{
    desk::{AtDesk, Desk, MAIN, path, scene},
    user::User,
};

const LARGE: &str = "large.scene.ron";

/// Starts to open a file that is large, and has these entities.
fn opening(entities: &str) -> Desk {
    let mut desk = yard();
    let text = "// Padding.\n".repeat(200_000) + &scene(entities);
    desk.put(LARGE, text.as_bytes());
    assert!(desk.cx().open(&path(LARGE)));
    assert_eq!(desk.cx().documents.active(), Some(&path(LARGE)));
    assert!(desk.cx().view().is_none(), "it is read on another thread");
    desk
}

#[test]
fn a_large_scene_has_its_tab_at_once_and_its_entities_later() {
    let mut desk = opening(YARD);
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall");
    assert!(desk.shows("large tab") && desk.shows("Gate"));
}

#[test]
fn a_large_scene_that_changes_while_it_is_read_opens_as_it_then_is() {
    let mut desk = opening(YARD);
    desk.put(LARGE, scene(r#""well": (name: "Well")"#).as_bytes());
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    assert_eq!(desk.tree(), "Well");
}

#[test]
fn a_large_scene_that_is_broken_loses_its_tab_and_says_why() {
    let mut desk = opening(r#""gate": (name: )"#);
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    assert_eq!(desk.cx().documents.active(), Some(&path(MAIN)));
    assert!(!desk.shows("large tab") && desk.mentions("arge.scene.ron:200"));
}
