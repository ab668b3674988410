//! The two example games, exported and played to their ends.
//!
//! To make a new `win.txt` after changing a level: `dunlin play EXAMPLE -- --record win.txt`.

use std::fs;

use serde_json::{Value as Json, json};

use super::{component, copy_of, has, near, position, replay, replay_in_window};
use crate::support::repository;

fn recorded_win(example: &str) -> String {
    fs::read_to_string(repository(example).join("win.txt")).unwrap()
}

/// For a failure's message: where the player got to.
fn whereabouts(dump: &[Json], player: &str) -> Option<[f64; 3]> {
    has(dump, player).then(|| position(dump, player))
}

#[test]
fn the_platformer_is_won_and_then_continued_from_its_last_checkpoint() {
    let example = "examples/platformer";
    let project = copy_of(example);
    let game = project.export().path();

    let end = replay(&project, &game, &recorded_win(example));
    assert!(has(&end, "result"), "{:?}", whereabouts(&end, "dunlin"));
    let pearls = |dump: &[Json], id| component(dump, id, "ReadFlag")["value"].as_i64().unwrap();
    let found = pearls(&end, "result");
    let words = component(&end, "result", "Text").to_string();
    assert!(found >= 10, "{words}");
    assert!(words.contains(&format!("You found {found} of")), "{words}");

    // Running on from the last checkpoint ends in the sea, which leads back there.
    let resumed = replay(&project, &game, "5\n1 @continue\n20\n110 right\n120");
    near(position(&resumed, "dunlin")[0], 10_496.0, 16.0);
    assert!((10..=found).contains(&pearls(&resumed, "count")));
    assert!(has(&resumed, "door") && !has(&resumed, "dune"));
}

#[test]
fn the_platformer_is_won_in_a_window() {
    let example = "examples/platformer";
    let project = copy_of(example);
    // Every frame is drawn in software.
    project.replace(
        "dunlin.ron",
        "window: (",
        "window: (width: 160, height: 90,",
    );
    let end = replay_in_window(&project, &project.export().path(), &recorded_win(example));
    assert!(has(&end, "result"), "{:?}", whereabouts(&end, "dunlin"));
}

#[test]
fn the_lighthouse_is_lit_and_its_beacon_turns() {
    let example = "examples/lighthouse";
    let project = copy_of(example);
    for folder in ["plugins/beacon/game", "player"] {
        let (old, new) = (json!(format!("../../{folder}")), json!(repository(folder)));
        project.replace("Cargo.toml", &old.to_string(), &new.to_string());
    }
    project.hasten_builds();
    let game = project
        .run("export", &["--debug", "--out", "out", "--trust"])
        .path();
    let schema = "dunlin.schema.ron";
    assert_eq!(
        fs::read_to_string(project.path().join(schema)).unwrap(),
        fs::read_to_string(repository(example).join(schema)).unwrap(),
        "run `dunlin build {example}`"
    );

    let lamp =
        |dump: &[Json]| component(dump, "lighthouse/lamp", "VisibilitySwitch")["visible"].clone();
    let facing = |dump: &[Json]| component(dump, "lighthouse/beacon", "Transform").clone();
    let at_the_door = replay(&project, &game, "5\n260 up");
    let door = component(&at_the_door, "lighthouse/door", "TriggerVolume");
    assert_eq!(door["occupied"], true);
    assert_eq!(lamp(&at_the_door), false, "no lantern is lit yet");

    let end = replay(&project, &game, &recorded_win(example));
    let lanterns = &component(&end, "victory", "ReadFlag")["value"];
    assert_eq!(lanterns, 3, "{:?}", whereabouts(&end, "keeper"));
    assert_eq!(lamp(&end), true, "{:?}", whereabouts(&end, "keeper"));
    assert_ne!(facing(&end), facing(&at_the_door));
}
