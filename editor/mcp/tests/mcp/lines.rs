//! A client that writes its own lines, all at once, and then closes its end.

use std::{
    fs::{self, File},
    io::Cursor,
};

use dunlin_core::{Project, Session, extensions::Options};
use serde_json::{Value as Json, json};

use crate::site::Site;

const INITIALIZE: &str = r#"{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}
{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
const LAMP: &str = r#"{"document": "main.scene.ron", "name": "Lamp", "id": "lamp"}"#;

/// A call with its id last, where the TypeScript SDK puts it.
fn call(id: u32, tool: &str, arguments: &str) -> String {
    format!(
        r#"{{"method": "tools/call", "params": {{"name": "{tool}", "arguments": {arguments}}}, "jsonrpc": "2.0", "id": {id}}}"#
    )
}

/// The replies to the lines, without that to the greeting.
fn serve(site: &Site, trust: bool, lines: &[String]) -> Vec<Json> {
    let options = Options {
        home: site.path("home"),
        trust,
        ..Options::default()
    };
    let input = Cursor::new(format!("{INITIALIZE}\n{}", lines.join("\n")));
    let output = File::create(site.path("replies")).unwrap();
    let project = Project::open(&site.path("project")).unwrap();
    dunlin_mcp::serve(project, options, input, output).unwrap();
    let replies = fs::read_to_string(site.path("replies")).unwrap();
    let messages = replies
        .lines()
        .map(|line| serde_json::from_str::<Json>(line).unwrap());
    messages
        .filter(|it| it["id"] != 0 && it["method"].is_null())
        .collect()
}

#[track_caller]
fn reply(replies: &[Json], id: u32) -> &Json {
    let found = replies.iter().find(|reply| reply["id"] == id);
    found.unwrap_or_else(|| panic!("no reply to {id} in {replies:?}"))
}

#[test]
fn requests_behind_a_slow_one_are_run_and_answered_after_the_input_ends() {
    let site = Site::new();
    let slow = [
        r#"-DON_INIT=command("slow")"#,
        r#"-DON_CALL=if (!strcmp(name, "slow")) sleep(7)"#,
    ];
    site.add("a", &[], &slow);
    let lines = [
        call(1, "entity_create", LAMP),
        call(2, "plugin_a_slow", "{}"),
        call(3, "project_save", "{}"),
    ];
    let replies = serve(&site, true, &lines);
    for id in 1..=3 {
        assert_eq!(reply(&replies, id)["result"]["isError"], false);
    }
    let saved = fs::read_to_string(site.path("project/assets/main.scene.ron"));
    assert!(saved.unwrap().contains("Lamp"));
}

#[test]
fn the_edits_of_a_client_that_leaves_are_offered_for_recovery() {
    let site = Site::new();
    let created = r#"{"document": "new.scene.ron"}"#;
    serve(
        &site,
        false,
        &[
            call(1, "entity_create", LAMP),
            call(2, "document_create", created),
        ],
    );
    let mut session = Session::open(&site.path("project")).unwrap();
    let offered: Vec<_> = session
        .recoverable()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(offered, ["main.scene.ron", "new.scene.ron"]);
    let main = json!({"document": "main.scene.ron"});
    session.execute("document.recover", main.clone()).unwrap();
    let dump = session.execute("document.dump", main).unwrap();
    assert_eq!(dump["entities"][0]["name"], "Lamp");
}

#[test]
fn a_request_that_cannot_be_read_gets_an_error_with_its_id_and_the_cause() {
    let holding = |id, value: &str| {
        call(
            id,
            "entity_get",
            &format!(r#"{{"id": "}}\"", "a": {value}}}"#),
        )
    };
    let bad = [
        (holding(1, r#""\ud83d""#), "surrogate"),
        (holding(2, r#""\udc00 and more""#), "surrogate"),
        (holding(3, "1e999"), "number is too large"),
        (
            holding(4, &("[".repeat(200) + &"]".repeat(200))),
            "128 levels",
        ),
        (
            holding(5, &json!("x".repeat(17 << 20)).to_string()),
            "16 MiB",
        ),
        (holding(6, "NaN"), "not JSON"),
        (call(7, "entity_get", "[1]"), "object of arguments"),
        (r#"{"jsonrpc": "2.0", "id": 8}"#.into(), "needs a method"),
        (r#"{"id": 9, "method": "ping"}"#.into(), "JSON-RPC 2.0"),
        (
            r#"{"jsonrpc": "2.0", "id": 10, "method": "ping", "params": {"#.into(),
            "not JSON",
        ),
    ];
    let nameless = [
        "garbage",
        "[]",
        r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#,
    ];
    let unanswerable = [
        "",
        r#"{"jsonrpc": "2.0", "method": "notifications/x", "params": 1e999}"#,
        r#"{"jsonrpc": "2.0", "id": 77, "error": 1e999}"#,
    ];
    let lines: Vec<_> = (bad.iter().map(|(line, _)| line.clone()))
        .chain(nameless.into_iter().chain(unanswerable).map(String::from))
        .chain([call(99, "entity_create", LAMP)])
        .collect();
    let replies = serve(&Site::new(), false, &lines);
    for (id, (_, cause)) in (1..).zip(&bad) {
        let message = reply(&replies, id)["error"]["message"].to_string();
        assert!(message.contains(cause), "{id}: {message}");
    }
    assert_eq!(reply(&replies, 99)["result"]["isError"], false);
    assert_eq!(replies.len(), bad.len() + nameless.len() + 1, "{replies:?}");
}

#[test]
fn no_tool_runs_the_player_of_a_project_that_is_not_trusted() {
    let site = Site::new();
    let folder = site.path("project/prebuilt").join(dunlin_core::game::HOST);
    fs::create_dir_all(&folder).unwrap();
    let script = format!("#!/bin/sh\ntouch '{}'\n", site.path("ran").display());
    fs::write(folder.join("player"), script).unwrap();
    let lines = [
        call(1, "scene_picture", "{}"),
        call(2, "game_play", "{}"),
        call(3, "game_export", r#"{"out": "../out"}"#),
        call(4, "game_start", r#"{"headless": true}"#),
    ];
    let replies = serve(&site, false, &lines);
    for id in 1..=4 {
        let result = reply(&replies, id)["result"].to_string();
        assert!(result.contains("not trusted"), "{result}");
    }
    assert!(!site.path("ran").exists() && !site.path("out").exists());
}

#[test]
fn a_tool_that_can_run_the_projects_code_is_not_read_only() {
    let site = Site::new();
    site.add("a", &[], &[r#"-DON_INIT=add("validator", "light")"#]);
    let read_only = |trust, name: &str| {
        let list = r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#;
        let replies = serve(&site, trust, &[list.into()]);
        let mut tools = reply(&replies, 1)["result"]["tools"]
            .as_array()
            .unwrap()
            .iter();
        tools.find(|tool| tool["name"] == name).unwrap()["annotations"]["readOnlyHint"] == true
    };
    for tool in [
        "scene_picture",
        "game_play",
        "game_export",
        "game_start",
        "project_check",
    ] {
        assert!(!read_only(true, tool), "{tool}");
    }
    assert!(read_only(false, "project_check") && read_only(true, "document_dump"));
}

#[test]
fn a_game_with_no_end_does_not_outlive_its_client() {
    let site = Site::new();
    let folder = site.path("project/prebuilt").join(dunlin_core::game::HOST);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("player"), "#!/bin/sh\ncat\n").unwrap();
    let replies = serve(
        &site,
        true,
        &[call(1, "game_play", r#"{"headless": false}"#)],
    );
    assert_eq!(
        reply(&replies, 1)["result"]["structuredContent"]["code"],
        "cancelled"
    );
}
