//! `docs/commands.md`, which is generated from the registry.

use std::{collections::BTreeMap, env, fs, path::Path};

use dunlin_core::{CommandInfo, Effect};
use serde_json::{Value as Json, json};

use crate::support::Fixture;

/// An argument that so many commands describe alike is described once, at the top.
const COMMON: usize = 5;

const PREFACE: &str = "\
<!-- Generated from the command registry: DUNLIN_UPDATE_DOCS=1 scripts/test reference -->

# Commands

The window, `dunlin exec`, MCP and extensions all run these. [Automation](automation.md) has the form of a
request and of values. `command.list` gives the same as JSON Schema, with the commands of the project's
[extensions](extensions.md).

An argument with `?` is optional. An *edit* is one undo step and can be part of a `batch`, a *query* changes
nothing, and a *control* works on files, history or the running game.

## Common arguments

| Argument | Is |
|---|---|
";

#[derive(Clone, PartialEq)]
struct Argument {
    name: String,
    description: String,
}

/// Text that keeps to one cell of a table.
fn cell(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace('|', "\\|")
}

/// Each with whether it is required.
fn arguments(command: &CommandInfo) -> Vec<(Argument, bool)> {
    let schema = command.arguments();
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let described = |(name, about): (&String, &Json)| {
        let argument = Argument {
            name: name.clone(),
            description: cell(about["description"].as_str().unwrap_or_default()),
        };
        (argument, required.iter().any(|other| other == name))
    };
    let properties = schema["properties"].as_object().unwrap();
    properties.iter().map(described).collect()
}

/// The description of each argument that is common, and that mostly means one thing.
fn common_arguments(commands: &[&CommandInfo]) -> BTreeMap<String, String> {
    let all = commands.iter().flat_map(|command| arguments(command));
    let all: Vec<_> = all.map(|(argument, _)| argument).collect();
    let is_common = |argument: &&Argument| {
        let alike = all.iter().filter(|other| other == argument).count();
        let namesakes = all.iter().filter(|other| other.name == argument.name);
        alike >= COMMON && 3 * alike > 2 * namesakes.count()
    };
    let common = all.iter().filter(is_common).cloned();
    common.map(|it| (it.name, it.description)).collect()
}

fn row(command: &CommandInfo, common: &BTreeMap<String, String>) -> String {
    let listed = |(Argument { name, description }, required)| {
        let label = format!("`{name}{}`", if required { "" } else { "?" });
        match common.get(&name) {
            Some(usual) if *usual == description => label,
            _ => format!("{label}: {description}"),
        }
    };
    let arguments: Vec<_> = arguments(command).into_iter().map(listed).collect();
    let kind = match command.effect {
        Effect::Query => "query",
        Effect::Edit => "edit",
        Effect::Control => "control",
    };
    let (does, arguments) = (cell(&command.description()), arguments.join("<br>"));
    format!("| `{}` | {kind} | {does} | {arguments} |\n", command.name)
}

fn page(commands: &[&CommandInfo]) -> String {
    let (mut page, common) = (PREFACE.to_owned(), common_arguments(commands));
    for (name, description) in &common {
        page += &format!("| `{name}` | {description} |\n");
    }
    let group = |command: &CommandInfo| command.name.split('.').next().unwrap().to_owned();
    for commands in commands.chunk_by(|a, b| group(a) == group(b)) {
        page += &format!("\n## {}\n\n", group(commands[0]));
        page += "| Command | Kind | Does | Arguments |\n|---|---|---|---|\n";
        page.extend(commands.iter().map(|command| row(command, &common)));
    }
    page
}

#[test]
fn every_command_and_argument_is_described() {
    for command in Fixture::new(&[]).session.commands() {
        let name = &command.name;
        assert!(command.arguments()["description"].is_string(), "{name}");
        for (argument, _) in arguments(command) {
            assert_ne!(argument.description, "", "{name}: {}", argument.name);
        }
    }
}

#[test]
fn an_argument_that_may_be_null_can_still_be_required() {
    let mut project = Fixture::with(r#""a": (),"#);
    let reparent = project
        .session
        .commands()
        .find(|it| it.name == "entity.reparent");
    let required = reparent.unwrap().arguments()["required"].take();
    assert_eq!(required, json!(["document", "entities", "parent"]));
    project.refused(
        "entity.reparent",
        json!({"entities": ["a"]}),
        "bad_arguments",
    );
    project.ok(
        "entity.reparent",
        json!({"entities": ["a"], "parent": null}),
    );
}

#[test]
fn the_manual_lists_the_commands_as_they_are() {
    let project = Fixture::new(&[]);
    let page = page(&project.session.commands().collect::<Vec<_>>());
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/commands.md");
    if env::var_os("DUNLIN_UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap_or_default();
    assert!(
        committed.lines().eq(page.lines()),
        "docs/commands.md is stale; run this test with DUNLIN_UPDATE_DOCS=1"
    );
}
