//! A game with code of its own. Its build links Bevy, so this is one long story.

use std::fs;

use dunlin_data::link::Request;
use serde_json::json;

use super::{Script, at, until};
use crate::support::{MAIN, Project};

#[test]
fn a_games_own_code_is_paused_and_tuned_and_can_panic_or_hang() {
    let project = Project::new("Probed", &["--rust"]);
    project.hasten_builds();
    fs::write(project.path().join("src/main.rs"), include_str!("game.rs")).unwrap();
    project.run("build", &[]).ok();
    project.add(MAIN, &[("probe", json!({ "Probe": {} }))]);
    let mut script = Script::new(&project);
    let stride = |stride: u32| json!({ "resource": "Probes", "field": "stride", "value": stride });
    let probe = |script: &mut Script| {
        let probe = script.live("probe")["Probe"].take();
        format!("{} {}", probe["ticks"], probe["calls"].as_str().unwrap())
    };
    script.ok("resource.set", stride(2));
    script.start_paused();
    script.step(3);
    assert_eq!(probe(&mut script), "6 +");

    // A setting and an input change in place. A parameter is a balanced remove and add.
    script.ok("resource.set", stride(10));
    script.tune("probe Probe hang", json!(false)).unwrap();
    script.step(1);
    assert_eq!(probe(&mut script), "16 +");
    script.edit(MAIN, "probe Probe label", json!("new"));
    script.step(1);
    assert_eq!(probe(&mut script), "26 +-+");

    let listed = script.ok("game.entities", json!({}));
    let mut all = listed["entities"].as_array().unwrap().iter();
    let spark = all.find(|it| it["name"] == "Spark").unwrap()["key"]
        .as_str()
        .unwrap();
    let place = format!("{spark} Transform translation.x");
    script.tune(&place, json!(4.0)).unwrap();
    assert_eq!(script.live(spark)["Transform"]["translation"][0], 4.0);
    assert_eq!(
        script.attempt("game.keep", at(&place)).unwrap_err().code,
        "not_authored"
    );

    script.tune("probe Probe panic", json!(true)).unwrap();
    let failure = script.attempt("game.step", json!({})).unwrap_err();
    assert!(failure.to_string().contains("the probe broke"), "{failure}");
    let status = script.ok("game.status", json!({}));
    assert_eq!(status["state"], "stopped");
    for words in ["the game says hello", "tick tick tick", "panicked at"] {
        assert!(status["output"].to_string().contains(words), "{status}");
    }
    assert_eq!(script.stored("probe")["Probe"]["label"], "new");

    // More is sent to the hung game than any pipe holds.
    script.start_paused();
    script.tune("probe Probe hang", json!(true)).unwrap();
    let unanswered = script.0.ask_game(Request::Step(1)).unwrap();
    until(|| script.ok("game.status", json!({}))["responding"] == false);
    for round in 0..40 {
        script.edit(MAIN, "probe Probe label", json!(format!("{round:10000}")));
    }
    assert_eq!(script.ok("game.stop", json!({}))["state"], "stopped");
    assert_eq!(unanswered.take().unwrap().unwrap_err().code, "not_playing");
}
