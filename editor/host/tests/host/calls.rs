//! The messages between a running extension and the editor.

use std::thread;

use dunlin_host::{
    Driver, fill,
    message::{Action, Context},
};
use serde_json::json;

use crate::site::{Site, needs, registering};

#[test]
fn breaking_a_rule_is_an_error_and_the_extension_carries_on() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let mut stage = site.start();
    for (command, code) in [
        ("a.thread", "wrong_thread"),
        ("a.garbage", "invalid_reply"),
        ("a.huge", "invalid_reply"),
    ] {
        assert_eq!(stage.run(command).unwrap_err().code, code, "{command}");
    }
    for (message, code) in [
        (
            "register command {'name': 'a.late'}",
            "invalid_registration",
        ),
        ("command edit {", "invalid_message"),
        ("command a.build {}", "reentered"),
        ("tick - 'soon'", "invalid_message"),
        ("teleport - null", "unsupported"),
    ] {
        assert_eq!(stage.say("a", message).unwrap_err().code, code, "{message}");
    }
    assert_eq!(
        Driver(&mut stage).panel("a", "panel").unwrap_err().code,
        "read_only"
    );
    let elsewhere = thread::scope(|scope| scope.spawn(|| stage.run("a.build")).join());
    assert_eq!(elsewhere.unwrap().unwrap_err().code, "wrong_thread");
    assert_eq!(stage.say("a", "command edit {'n': 1}"), Ok(json!({"n": 1})));
}

#[test]
fn arguments_are_checked_before_the_command_runs() {
    let site = Site::new();
    let arguments = json!([
        {"name": "count", "type": "int", "range": [1, 9]},
        {"name": "at", "type": "optional", "of": {"type": "list", "of": {"type": "vec2"}}},
        {"name": "later", "type": "optional", "of": {"type": "from_a_newer_sdk"}},
    ]);
    site.add(
        "a",
        &[],
        &[&registering(&[(
            "command",
            json!({"name": "a.typed", "arguments": arguments}),
        )])],
    );
    site.script("command.a.typed", "null");
    let mut stage = site.start();
    for (args, message) in [
        (json!({}), "a.typed needs \"count\""),
        (
            json!({"cuont": 1}),
            "a.typed takes no \"cuont\"; did you mean \"count\"?",
        ),
        (
            json!({"count": 10}),
            "a.typed: count takes a whole number from 1 to 9, not 10",
        ),
        (
            json!({"count": 1, "at": [[0, 0], [1]]}),
            "a.typed: at[1] takes 2 numbers, not [1]",
        ),
    ] {
        assert_eq!(stage.call("a.typed", args).unwrap_err().message, message);
    }
    assert!(
        stage
            .call("a.typed", json!({"count": 9, "later": [true]}))
            .is_ok()
    );
    assert_eq!(site.heard("command.a.typed")["count"], 9);
    let schema = dunlin_host::json_schema(&stage.0.command("a.typed").unwrap().1.arguments);
    assert_eq!(schema["required"], json!(["count"]));
    assert_eq!(schema["properties"]["count"]["maximum"], 9);
}

#[test]
fn commands_go_down_to_dependencies_and_events_up_to_dependents() {
    let site = Site::new();
    let listen = r#"-DON_INIT=add("event", "base.rang")"#;
    site.add("base", &[], &[]);
    site.add("friend", &[&needs("base")], &[listen]);
    site.add("stranger", &[], &[listen]);
    let mut stage = site.start();
    site.log();
    assert_eq!(stage.say("friend", "command base.build {}"), Ok(json!(1)));
    let refused = stage.say("stranger", "command base.build {}");
    assert_eq!(refused.unwrap_err().code, "not_a_dependency");
    stage.say("base", "emit rang {}").unwrap();
    assert_eq!(site.log(), "base.rang friend");
}

#[test]
fn a_change_of_selection_is_announced_once() {
    let site = Site::new();
    site.add("a", &[], &[r#"-DON_INIT=add("event", "selection")"#]);
    let mut stage = site.start();
    site.log();
    let mut context = Context::default();
    context.selection = vec!["lamp".to_owned()];
    stage.0.set_context(context.clone());
    stage.0.set_context(context);
    assert_eq!(
        stage.say("a", "context - null").unwrap()["selection"],
        json!(["lamp"])
    );
    assert_eq!(site.log(), "selection a");
}

#[test]
fn settings_outlast_the_run_and_belong_to_one_extension() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add("b", &[], &[]);
    site.start().say("a", "setting.set size [1, 2]").unwrap();
    let mut stage = site.start();
    assert_eq!(stage.say("a", "setting.get size null"), Ok(json!([1, 2])));
    assert_eq!(stage.say("b", "setting.get size null"), Ok(json!(null)));
}

#[test]
fn ticks_come_only_while_they_are_asked_for() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let mut stage = site.start();
    site.log();
    assert_eq!(stage.0.next_tick(), None);
    stage.say("a", "tick - -1").unwrap();
    thread::sleep(stage.0.next_tick().unwrap());
    Driver(&mut stage).tick();
    assert_eq!(site.log(), "tick a");
    stage.say("a", "tick - null").unwrap();
    assert_eq!(stage.0.next_tick(), None);
}

#[test]
fn placeholders_are_filled_at_any_depth_but_not_inside_the_value() {
    let action = Action::new("go")
        .with("in", json!({"a": ["$document", "$selection"]}))
        .with("v", "$value");
    let mut context = Context::default();
    assert_eq!(
        fill(&action, &context, &json!(1)).unwrap_err().code,
        "no_document"
    );
    context.document = Some("main.scene.ron".to_owned());
    let filled = json!({"in": {"a": ["main.scene.ron", []]}, "v": "$document"});
    assert_eq!(fill(&action, &context, &json!("$document")), Ok(filled));
}
