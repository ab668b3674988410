//! Extensions' commands, events and validators among the editor's own.

use std::fs;

use dunlin_core::{Result, Session, extensions::message::Action};
use serde_json::{Value as Json, json};

use super::{Site, entities, open, run, site::needs};

const TWO_LAMPS: &str = "command batch {'document': 'main.scene.ron', 'commands': [\
    {'command': 'entity.create', 'args': {'name': 'Lamp', 'id': 'lamp'}}, \
    {'command': 'entity.create', 'args': {'name': 'Lamp'}}]}";

fn say(session: &mut Session, command: &str, message: &str) -> Result<Json> {
    session.execute(command, json!({"say": message}))
}

#[test]
fn a_command_is_one_undo_step_and_is_rolled_back_if_it_fails() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let mut session = open(&site, &[]);
    assert_eq!(
        say(&mut session, "a.say_and_fail", TWO_LAMPS)
            .unwrap_err()
            .code,
        "gave_up"
    );
    assert_eq!(entities(&mut session).len(), 0);

    say(&mut session, "a.say", TWO_LAMPS).unwrap();
    assert_eq!(entities(&mut session).len(), 2);
    run(&mut session, "document.undo", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 0);
}

#[test]
fn what_a_rolled_back_command_emitted_is_not_heard() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add(
        "b",
        &[&needs("a")],
        &[r#"-DON_INIT=add("event", "a.lit"); add("event", "play")"#],
    );
    let mut session = open(&site, &[]);
    site.log();
    let emit = json!({"command": "a.say", "args": {"say": "emit lit 1"}});
    say(&mut session, "a.say_and_fail", "emit lit 1").unwrap_err();
    let commands = json!({"commands": [emit, {"command": "entity.get"}]});
    run(&mut session, "batch", commands).unwrap_err();
    session.begin_gesture("Drag");
    say(&mut session, "a.say", "emit lit 1").unwrap();
    session.tell_playing(true);
    session.cancel_gesture();
    session.poll_extensions();
    assert_eq!(site.log(), "play b");

    // A failure takes back only its own part.
    session.begin_gesture("Drag");
    say(&mut session, "a.say", "emit lit 1").unwrap();
    say(&mut session, "a.say_and_fail", "emit lit 2").unwrap_err();
    session.commit_gesture().unwrap();
    session.poll_extensions();
    assert_eq!(site.log(), "a.lit b");
}

#[test]
fn the_registry_follows_the_switch_and_undo_outlasts_it() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let mut session = open(&site, &[]);
    say(&mut session, "a.say", TWO_LAMPS).unwrap();
    let listed = |session: &Session| {
        session
            .commands()
            .filter(|info| info.name == "a.say")
            .count()
    };
    for _ in 0..3 {
        session
            .execute("plugin.enable", json!({"plugin": "a", "enabled": false}))
            .unwrap();
        assert_eq!((listed(&session), entities(&mut session).len()), (0, 2));
        session
            .execute("plugin.enable", json!({"plugin": "a", "enabled": true}))
            .unwrap();
        assert_eq!(listed(&session), 1);
    }
    run(&mut session, "document.undo", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 0);
}

#[test]
fn a_panic_takes_its_commands_and_its_dependents_out_of_the_registry() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add(
        "b",
        &[&needs("a")],
        &[r#"-DON_INIT=ask("command", "a.build", "{}")"#],
    );
    let mut session = open(&site, &[]);
    assert_eq!(session.execute("b.build", json!({})), Ok(json!(1)));
    assert_eq!(
        session.execute("a.panic", json!({})).unwrap_err().code,
        "extension_panicked"
    );
    assert_eq!(
        session.execute("b.build", json!({})).unwrap_err().code,
        "unknown_command"
    );
    let listed = session.execute("plugin.list", json!({})).unwrap();
    let error = "a panicked, and is switched off: as asked";
    assert_eq!(
        listed["plugins"][0],
        json!({"id": "a", "version": "1.0.0", "state": "disabled", "error": error})
    );
}

#[test]
fn views_cannot_edit_and_controls_run_only_their_own_commands() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let mut session = open(&site, &[]);
    let panel = session.with_extensions(|driver| driver.panel("a", "panel"));
    assert_eq!(panel.unwrap_err().code, "read_only");
    let foreign = session.run_action("a", &Action::new("project.save"), &Json::Null);
    assert_eq!(foreign.unwrap_err().code, "not_owned");
    assert_eq!(
        session.run_action("a", &Action::new("build"), &Json::Null),
        Ok(json!(1))
    );
}

#[test]
fn edits_saves_and_play_are_heard_and_closing_shuts_down() {
    let site = Site::new();
    site.add(
        "a",
        &[],
        &[r#"-DON_INIT=add("event", "document"); add("event", "save"); add("event", "play")"#],
    );
    let mut session = open(&site, &[]);
    site.log();
    run(&mut session, "entity.create", json!({"name": "Lamp"})).unwrap();
    entities(&mut session);
    run(&mut session, "document.save", json!({})).unwrap();
    run(&mut session, "document.undo", json!({})).unwrap();
    session.tell_playing(true);
    session.poll_extensions();
    drop(session);
    assert_eq!(
        site.log(),
        "document a, save a, document a, play a, shutdown a, destroy a"
    );
}

#[test]
fn check_has_validators_findings_and_failed_extensions() {
    let site = Site::new();
    site.add("a", &[], &[r#"-DON_INIT=add("validator", "light")"#]);
    site.add("b", &[&needs("gone")], &[]);
    let scene = "Scene(format: 1, entities: {\n\"lamp\": (name: \"Lamp\"),\n})";
    fs::write(site.path("project/assets/main.scene.ron"), scene).unwrap();
    let found: Vec<_> = open(&site, &[])
        .check()
        .iter()
        .map(|problem| format!("{} {problem}", problem.severity))
        .collect();
    let expected = [
        "error assets/main.scene.ron:2:1: too dark (a)",
        "warning plugins/b.plugin.ron: the extension b is not running: it depends on gone (any version), which is missing",
    ];
    assert_eq!(found, expected);
}
