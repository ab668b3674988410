//! Wiring outputs to inputs.

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

/// `"a Not.output"` as a request spells it.
fn end(text: &str) -> Json {
    let (entity, port) = text.split_once(' ').expect("an entity and a port");
    let (component, field) = port.split_once('.').unwrap_or((port, ""));
    json!({"entity": entity, "component": component, "field": field})
}

fn wire(from: &str, to: &str) -> Json {
    json!({"from": end(&format!("{from} Not.output")), "to": end(&format!("{to} Not.input"))})
}

fn listed(project: &mut Fixture) -> Vec<String> {
    let all = project.ok("connection.list", json!({}))["connections"].take();
    let mut all: Vec<_> = all
        .as_array()
        .into_iter()
        .flatten()
        .map(|wire| format!("{}>{}", wire["from"]["entity"], wire["to"]["entity"]).replace('"', ""))
        .collect();
    all.sort();
    all
}

fn gates() -> Fixture {
    let pair = r#""root": (components: {"Not": ()}), "next": (parent: "root", components: {"Not": ()}, connections: {"Not.input": (entity: "root", output: "Not.output")}),"#;
    let gates: String = ["a", "b", "c"]
        .map(|id| format!(r#""{id}": (components: {{"Not": (), "Timer": (), "Mover": ()}}),"#))
        .concat();
    Fixture::new(&[("pair.scene.ron", &scene(pair)), (MAIN, &scene(&gates))])
}

#[test]
fn a_connection_must_join_an_output_to_an_input_that_agrees() {
    let cases = [
        ("a Not.input", "b Not.input", "wrong_role"),
        ("a Not.output", "b Not.output", "wrong_role"),
        ("a Not.output", "b Timer.mode", "wrong_role"),
        ("a Not.output", "b Transform.translation.y", "type_mismatch"),
        ("a Timer.elapsed", "b Mover.speed", "dimension_mismatch"),
        ("a Not.outptu", "b Not.input", "unknown_field"),
        ("a And.output", "b Not.input", "missing_component"),
        ("z Not.output", "b Not.input", "unknown_entity"),
    ];
    let mut project = gates();
    for (from, to, code) in cases {
        project.refused(
            "connection.add",
            json!({"from": end(from), "to": end(to)}),
            code,
        );
    }
    project.ok(
        "connection.add",
        json!({"from": end("a Mover.progress"), "to": end("b Transform.translation.y")}),
    );
    project.ok(
        "connection.add",
        json!({"from": end("a Not.output"), "to": end("a Timer.input")}),
    );
    project.ok("connection.add", wire("a", "b"));
    project.refused("connection.add", wire("c", "b"), "already_connected");
    project.refused("connection.remove", wire("c", "b"), "not_connected");
    project.ok("connection.remove", wire("a", "b"));
    project.saved();
    project.reopen();
    assert_eq!(
        (listed(&mut project), project.codes()),
        (vec!["a>a".to_owned(), "a>b".to_owned()], vec![])
    );
}

#[test]
fn a_long_cycle_is_told_by_its_ends() {
    let gate = |n: u32| {
        let from = format!(r#"(entity: "g{:02}", output: "Not.output")"#, (n + 49) % 50);
        format!(r#""g{n:02}": (components: {{"Not": ()}}, connections: {{"Not.input": {from}}}),"#)
    };
    let mut project = Fixture::new(&[(MAIN, &scene(&(0..50).map(gate).collect::<String>()))]);
    let report = project.ok("project.check", json!({})).to_string();
    let way = ": g00 (Not) → g01 (Not) → g02 (Not) → g03 (Not) → (43 more) → \
        g47 (Not) → g48 (Not) → g49 (Not) → g00 (Not);";
    assert!(report.contains(way), "{report}");
}

#[test]
fn a_cycle_needs_a_delay() {
    let mut project = gates();
    project.ok("connection.add", wire("a", "b"));
    project.ok("connection.add", wire("b", "c"));
    let message = project.refused("connection.add", wire("c", "a"), "connection_cycle");
    assert!(
        message.contains("a (Not) → b (Not) → c (Not) → a (Not)"),
        "{message}"
    );
    project.refused("connection.add", wire("a", "a"), "connection_cycle");
    let mut delayed = wire("c", "a");
    delayed["delayed"] = true.into();
    project.ok("connection.add", delayed);
    assert_eq!(project.codes(), [""; 0]);
    let text = project.saved().replace("delayed: true", "delayed: false");
    project.write(MAIN, &text);
    project.reopen();
    assert_eq!(project.codes(), ["connection_cycle"]);
}

#[test]
fn connections_follow_copies_and_return_with_an_undone_delete() {
    let mut project = gates();
    project.ok("connection.add", wire("a", "b"));
    project.ok("connection.add", wire("b", "c"));
    let ids = project.ok("entity.duplicate", json!({"entities": ["b", "c"]}))["ids"].take();
    let (b, c) = (ids[0].as_str().unwrap(), ids[1].as_str().unwrap());
    assert!(
        [format!("a>{b}"), format!("{b}>{c}")]
            .iter()
            .all(|wire| listed(&mut project).contains(wire))
    );
    project.undo();

    let text = project.ok("entity.copy", json!({"entities": ["b", "c"]}))["text"].take();
    let mut other = Fixture::new(&[]);
    let ids = other.ok("entity.paste", json!({"text": text}))["ids"].take();
    let wire = format!("{}>{}", ids[0], ids[1]).replace('"', "");
    assert_eq!(listed(&mut other), [wire]);

    for (command, args) in [
        ("entity.delete", json!({"entities": ["b"]})),
        (
            "component.remove",
            json!({"entities": ["b"], "component": "Not"}),
        ),
    ] {
        project.ok(command, args);
        assert_eq!((listed(&mut project).len(), project.codes().len()), (0, 0));
        project.undo();
        assert_eq!(listed(&mut project), ["a>b", "b>c"]);
    }
}

#[test]
fn connections_go_into_instances_and_come_from_prefabs() {
    let mut project = gates();
    project.ok(
        "prefab.instantiate",
        json!({"prefab": "pair.scene.ron", "id": "p"}),
    );
    project.ok("connection.add", wire("a", "p"));
    project.ok("connection.add", wire("p/next", "b"));
    project.refused("connection.add", wire("b", "a"), "connection_cycle");
    assert_eq!(listed(&mut project), ["a>p", "p/next>b", "p>p/next"]);

    project.ok("connection.remove", wire("p", "p/next"));
    assert_eq!(listed(&mut project), ["a>p", "p/next>b"]);
    project.undo();

    project.ok(
        "prefab.create",
        json!({"entities": ["p"], "file": "outer.scene.ron"}),
    );
    assert_eq!(listed(&mut project), ["a>p", "p/next>b", "p>p/next"]);
    project.undo();
    project.ok("prefab.unpack", json!({"entities": ["p"]}));
    assert_eq!((listed(&mut project).len(), project.codes().len()), (3, 0));
    project.undo();

    project.ok(
        "entity.delete",
        json!({"document": "pair.scene.ron", "entities": ["next"]}),
    );
    assert_eq!(project.codes(), ["dangling_connection"]);
    project.ok("connection.remove", wire("p/next", "b"));
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn a_migration_reaches_connections() {
    let mut project = gates();
    let speed = (
        r#"(name: "speed", type: F32)"#,
        r#"(name: "speed", type: F32, role: Input)"#,
    );
    project.rebuild(&[speed]);
    project.ok(
        "component.add",
        json!({"entities": ["b"], "component": "Enemy"}),
    );
    project.ok(
        "connection.add",
        json!({"from": end("a Mover.progress"), "to": end("b Enemy.speed")}),
    );
    let moved = r#""game::Enemy", crate: "game", version: 2, migrations: [(to: 2, changes: [Move(from: "speed", to: "pace")])]"#;
    project.rebuild(&[
        (speed.0, &speed.1.replace("speed", "pace")),
        (r#""game::Enemy", crate: "game", version: 1"#, moved),
    ]);
    assert_eq!(project.codes(), [""; 0]);
    project.ok("project.migrate", json!({}));
    assert!(project.saved().contains(r#""Enemy.pace""#));
}

#[test]
fn an_output_cannot_be_set() {
    let mut project = gates();
    let set = json!({"entities": ["a"], "component": "Not", "field": "output", "value": true});
    let message = project.refused("field.set", set, "read_only");
    assert_eq!(message, "Not.output is an output, which the game writes");
    project.ok(
        "property.create",
        json!({"file": "g.prop.ron", "name": "g", "parent": "Not"}),
    );
    let set = json!({"property": "g", "field": "output", "value": true});
    project.refused("property.set", set, "read_only");
    // What `entity.get` gives can still be set whole.
    let mut whole = project.get("a", "Not");
    whole["input"] = true.into();
    project.set("a", "Not", "", whole);
    assert_eq!(project.get("a", "Not")["input"], true);
}

#[test]
fn ungrouping_keeps_a_group_that_a_connection_moves() {
    let mut project = gates();
    let group = project.ok("entity.group", json!({"entities": ["b"]}))["id"].take();
    let to = json!({"entity": group, "component": "Transform", "field": "translation.y"});
    project.ok(
        "connection.add",
        json!({"from": end("a Mover.progress"), "to": to}),
    );
    project.ok("entity.ungroup", json!({"entities": [group]}));
    assert_eq!(listed(&mut project).len(), 1);
}
