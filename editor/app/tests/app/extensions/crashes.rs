//! An extension that brings the process down is named in that same run.

use std::process::Command;

use serde_json::{Value as Json, json};

use super::site::Site;
use crate::support::{Ran, run};

fn dunlin(site: &Site, arguments: &[&str], input: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dunlin"));
    command
        .args(arguments)
        .arg(site.path("project"))
        .arg("--trust");
    run(command.env("DUNLIN_HOME", site.path("home")), input)
}

fn with_validator(body: &str) -> Site {
    let site = Site::new();
    let on_call = format!(r#"-DON_CALL=if (!strcmp(method, "validator")) {{ {body}; }}"#);
    site.add(
        "studio.lint",
        &[],
        &[r#"-DON_INIT=add("validator", "light")"#, &on_call],
    );
    site
}

#[test]
fn a_check_fails_and_names_the_extension_however_its_validator_ends() {
    for (body, cause) in [
        ("abort()", "SIGABRT"),
        ("*(volatile int *)0 = 1", "SIGSEGV"),
        ("call(state, message, reply)", "SIGSEGV"),
        ("exit(0)", "exit"),
        (
            r#"reply->send(reply->context, DUNLIN_PANIC, "{}", 2); return"#,
            "panicked",
        ),
    ] {
        let site = with_validator(body);
        let report = dunlin(&site, &["check", "--json"], "").ends(1, &[]).stdout;
        let found = &serde_json::from_str::<Json>(&report).unwrap()["diagnostics"][0];
        let message = found["message"].as_str().unwrap();
        assert!(
            message.contains("studio.lint") && message.contains(cause),
            "{message}"
        );
        let again = dunlin(&site, &["check"], "").ends(1, &[]).stdout;
        assert!(again.contains("studio.lint"), "{again}");
    }
}

#[test]
fn a_script_and_an_mcp_client_are_answered() {
    let requests = "{\"command\": \"plugin.list\"}\n{\"command\": \"project.check\"}\n";
    let replies = dunlin(&with_validator("abort()"), &["exec"], requests).ends(1, &["studio.lint"]);
    let last: Json = serde_json::from_str(replies.stdout.lines().nth(1).unwrap()).unwrap();
    assert_eq!(last["error"]["code"], "extension_crashed");

    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let requests = [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "project_check"}}),
    ];
    let requests = requests.map(|request| format!("{request}\n")).concat();
    let replies = dunlin(&with_validator("abort()"), &["mcp"], &requests).ends(1, &[]);
    let last: Json = serde_json::from_str(replies.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(last["id"], 1);
    assert!(
        last["error"]["message"].to_string().contains("studio.lint"),
        "{last}"
    );
}
