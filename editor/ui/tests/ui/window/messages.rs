use dunlin_ui::theme::Tone;
use serde_json::json;
use tracing_subscriber::layer::SubscriberExt as _;

use crate::{
    desk::{AtDesk, MAIN, desk, scene},
    user::User,
};

const LOST: &str = "The image lost.png is missing";

#[test]
fn a_problem_marks_its_row_leads_to_its_field_and_goes_when_mended() {
    let text = r#""ship": (name: "Ship"), "wreck": (name: "Wreck"),
        "sail": (name: "Sail", parent: "ship", components: {"Sprite": (image: "lost.png")}),"#;
    let mut desk = desk(&[(MAIN, &scene(text))]);
    assert!(desk.shows(LOST), "the folded parent has the mark");
    desk.click("1 error");
    desk.click("Properties tab");
    desk.click(LOST);
    assert_eq!(desk.selected(), ["sail"]);
    desk.exec(
        "field.revert",
        json!({"entities": ["sail"], "component": "Sprite", "field": "image"}),
    );
    assert!(desk.shows("No problems"));
}

#[test]
fn the_console_takes_in_tracing_and_filters_by_level_and_text() {
    let mut desk = desk(&[]);
    let log = desk.cx().log.clone();
    tracing::subscriber::with_default(tracing_subscriber::registry().with(log.clone()), || {
        tracing::warn!(depth = 3, "shallow water");
        tracing::debug!("too fine to show");
    });
    for _ in 0..3 {
        log.push(Tone::Info, "game", "tide");
    }
    desk.click("Console tab");
    assert!(desk.shows("shallow water depth=3") && desk.shows("1 message"));
    assert!(!desk.mentions("too fine"));
    desk.click("1 warning");
    assert!(!desk.mentions("shallow") && desk.shows("tide"));
    desk.enter("Filter messages", "editor");
    assert!(desk.mentions("No message matches"));
    desk.click("Clear the console");
    assert!(desk.mentions("Nothing logged yet"));
}
