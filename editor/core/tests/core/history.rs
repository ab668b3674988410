//! Transactions, undo and the line protocol.

use dunlin_core::{Problems, protocol};
use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, path, scene};

fn status(project: &mut Fixture) -> (u64, bool) {
    let status = project.ok("document.status", json!({}));
    (
        status["revision"].as_u64().unwrap(),
        status["dirty"].as_bool().unwrap(),
    )
}

#[test]
fn the_revision_only_rises_and_dirty_follows_the_file() {
    let mut project = Fixture::new(&[]);
    project.ok("entity.create", json!({"name": "A"}));
    assert_eq!(status(&mut project), (1, true));
    project.saved();
    assert_eq!(status(&mut project), (1, false));
    project.undo();
    assert_eq!(status(&mut project), (2, true));
    project.refused("document.undo", json!({}), "nothing_to_undo");
    project.redo();
    assert_eq!(status(&mut project), (3, false));
    project.undo();
    project.ok("entity.create", json!({"name": "B"}));
    assert_eq!(status(&mut project), (5, true));
    project.refused("document.redo", json!({}), "nothing_to_redo");
}

#[test]
fn a_batch_is_one_step_or_nothing() {
    let mut project = Fixture::new(&[]);
    let create = |id: &str| json!({"command": "entity.create", "args": {"id": id, "name": id, "components": {"Enemy": {}}}});
    let message = project.refused(
        "batch",
        json!({"commands": [create("a"), create("a")]}),
        "duplicate_id",
    );
    assert!(message.contains("command 2 of 2"), "{message}");
    project.refused(
        "batch",
        json!({"commands": [create("a"), {"command": "document.save"}]}),
        "in_transaction",
    );
    project.refused(
        "batch",
        json!({"commands": [create("a")], "revision": 4}),
        "stale_revision",
    );
    let property = json!({"command": "property.create", "args": {"file": "p.prop.ron", "name": "p", "parent": "Enemy"}});
    project.refused(
        "batch",
        json!({"commands": [property, {"command": "nope"}]}),
        "unknown_command",
    );
    assert_eq!(
        (status(&mut project), project.file("p.prop.ron").exists()),
        ((0, false), false)
    );

    let result = project.ok(
        "batch",
        json!({"commands": [create("a"), create("b")], "revision": 0}),
    );
    assert_eq!(result, json!({"results": [{"id": "a"}, {"id": "b"}]}));
    project.undo();
    assert_eq!((project.ids().len(), status(&mut project)), (0, (2, false)));
}

#[test]
fn a_gesture_is_one_step_and_can_be_cancelled() {
    let mut project = Fixture::with(r#""e": (components: {"Enemy": ()}),"#);
    project.set("e", "Enemy", "hp", json!(1));
    for commit in [false, true] {
        assert!(project.session.begin_gesture("Drag"));
        (0..60).for_each(|frame| project.set("e", "Enemy", "speed", json!(frame)));
        project.refused("document.undo", json!({}), "in_transaction");
        if commit {
            project.session.commit_gesture().unwrap()
        } else {
            project.session.cancel_gesture()
        }
        assert_eq!(
            project.get("e", "Enemy")["speed"],
            if commit { 59.0 } else { 1.0 }
        );
    }
    assert_eq!(
        project
            .session
            .document(&path(MAIN))
            .unwrap()
            .done()
            .collect::<Vec<_>>(),
        ["Set field", "Drag"]
    );
    project.undo();
    assert_eq!(
        (
            project.get("e", "Enemy")["hp"].take(),
            project.get("e", "Enemy")["speed"].take()
        ),
        (json!(1), json!(1.0))
    );
}

#[test]
fn an_edit_that_changes_nothing_leaves_the_file_alone() {
    let mut project = Fixture::with(r#""e": (name: "E", components: {"Enemy": (speed: 2.50)}),"#);
    project.set("e", "Enemy", "speed", json!(2.5));
    project.ok("entity.rename", json!({"entity": "e", "name": "E"}));
    assert_eq!(status(&mut project), (0, false));
    project.set("e", "Enemy", "hp", json!(2));
    assert!(project.saved().contains(r#""game::Enemy""#));
}

#[test]
fn documents_stay_inside_the_project() {
    let mut project = Fixture::new(&[]);
    for name in ["../a.scene.ron", "/tmp/a.scene.ron", "a/../../a.scene.ron"] {
        project.refused(
            "document.create",
            json!({"document": name}),
            "bad_arguments",
        );
    }
    project.refused(
        "document.create",
        json!({"document": "MAIN.scene.ron"}),
        "already_exists",
    );
    project.refused(
        "document.create",
        json!({"document": "a.txt"}),
        "not_a_scene",
    );
    #[cfg(unix)]
    {
        let outside = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(outside.path(), project.file("link")).unwrap();
        project.refused(
            "document.create",
            json!({"document": "link/a.scene.ron"}),
            "outside_project",
        );
    }
    project.ok(
        "document.create",
        json!({"document": "deep\\er/New.SCENE.ron"}),
    );
    assert!(!project.file("deep").exists());
    project.saved();
    assert!(project.read("deep/er/New.SCENE.ron").contains("format: 1"));
}

#[test]
fn every_line_gets_one_reply() {
    let mut project = Fixture::new(&[]);
    let input = [
        &b"\n{\n[]\n\xff\n"[..],
        br#"{"command": "entity.creat"}"#,
        b"\r\n",
        br#"{"command": "entity.get", "args": {"entity": 3}}"#,
        b"\n",
        br#"{"command": "project.save"}"#,
    ]
    .concat();
    let mut output = Vec::new();
    assert!(!protocol::serve(&mut project.session, input.as_slice(), &mut output).unwrap());
    let replies: Vec<Json> = output
        .split_inclusive(|byte| *byte == b'\n')
        .map(|line| serde_json::from_slice(line).unwrap())
        .collect();
    let codes: Vec<_> = replies
        .iter()
        .map(|reply| reply["error"]["code"].as_str().unwrap_or("ok"))
        .collect();
    assert_eq!(
        codes,
        [
            "bad_request",
            "bad_request",
            "bad_request",
            "bad_request",
            "unknown_command",
            "bad_arguments",
            "ok"
        ]
    );
    assert!(
        replies[5]["error"]["message"]
            .as_str()
            .unwrap()
            .contains("in entity")
    );
}

#[test]
fn every_command_is_described() {
    let listed = Fixture::new(&[]).ok("command.list", json!({}));
    for command in listed["commands"].as_array().unwrap() {
        assert!(
            command["description"].as_str().unwrap().ends_with('.'),
            "{command}"
        );
        assert_eq!(command["arguments"]["type"], "object");
        let arguments = command["arguments"]["properties"].as_object().unwrap();
        assert!(
            arguments
                .values()
                .all(|argument| argument["description"].is_string()),
            "{command}"
        );
    }
}

const LEVEL: &str = r#"        // By hand, with no type table.
        "a": (name: "A", components: {"Enemy": (hp: 0x10, /* fast */ speed: 1e1), "Door": Locked(2)}),
        "b": (parent: "a", components: {"Transform": (translation: (1, 2, 3)), "Link": (near: "a")}),
        "i": (prefab: "goblin.scene.ron", overrides: {"arm": (components: {"Enemy": (hp: 2)})}),"#;
const GOBLIN: &str = r#""root": (components: {"Transform": ()}), "arm": (parent: "root", components: {"Enemy": (), "Link": (near: "root")}),"#;

fn random_request(random: &mut fastrand::Rng, ids: &[String]) -> (&'static str, Json) {
    let mut id = || random.choice(ids).cloned().unwrap_or_else(|| "a".into());
    let (one, other) = (id(), id());
    let number = random.i32(-9..9);
    let fields = [
        ("Enemy", "hp", json!(number.abs())),
        ("Transform", "translation.y", json!(number)),
        ("Transform", "scale", json!([2, number, 1])),
        ("Link", "all", json!([other])),
    ];
    let (component, field, value) = random.choice(fields).unwrap();
    let on_field = json!({"entities": [one], "component": component, "field": field});
    let requests = [
        (
            "entity.create",
            json!({"name": "語 \"n\"", "parent": random.bool().then_some(&one), "components": {component: {}}}),
        ),
        (
            "entity.rename",
            json!({"entity": one, "name": number.to_string()}),
        ),
        (
            "entity.reparent",
            json!({"entities": [one], "parent": random.bool().then_some(&other)}),
        ),
        ("entity.duplicate", json!({"entities": [one, other]})),
        ("entity.delete", json!({"entities": [one]})),
        ("entity.group", json!({"entities": [one, other]})),
        ("entity.ungroup", json!({"entities": [one]})),
        (
            "component.add",
            json!({"entities": [one, other], "component": component}),
        ),
        (
            "component.remove",
            json!({"entities": [one], "component": component}),
        ),
        (
            "field.set",
            json!({"entities": [one], "component": component, "field": field, "value": value}),
        ),
        ("field.revert", on_field.clone()),
        ("field.apply", on_field),
        (
            "prefab.instantiate",
            json!({"prefab": "goblin.scene.ron", "parent": random.bool().then_some(&one)}),
        ),
        ("prefab.unpack", json!({"entities": [one]})),
        ("document.undo", json!({})),
        ("document.redo", json!({})),
    ];
    random.choice(requests).unwrap()
}

#[test]
fn any_run_of_commands_saves_faithfully_and_undoes_to_the_same_bytes() {
    for seed in 0..40 {
        let (level, goblin) = (scene(LEVEL), scene(GOBLIN));
        let mut project = Fixture::new(&[(MAIN, &level), ("goblin.scene.ron", &goblin)]);
        let (mut random, mut live) = (fastrand::Rng::with_seed(seed), Problems::default());
        fastrand::seed(seed);
        for _ in 0..30 {
            let before = project.dump();
            let (command, args) = random_request(&mut random, &project.ids());
            if project.attempt(command, args.clone()).is_err() {
                assert_eq!(project.dump(), before, "seed {seed}: {command} {args}");
            }
            let (changes, mut fresh) = (project.session.take_changes(), Problems::default());
            live.update(&project.session, &changes);
            fresh.update(&project.session, &changes);
            assert!(live.all().eq(fresh.all()), "seed {seed}: {command} {args}");
        }
        let (text, dump) = (project.saved(), project.dump());
        ron::from_str::<ron::Value>(&text).unwrap();
        let mut reloaded = Fixture::new(&[
            (MAIN, &text),
            ("goblin.scene.ron", &project.read("goblin.scene.ron")),
        ]);
        assert_eq!(reloaded.dump(), dump, "seed {seed}");
        assert_eq!(
            reloaded.session.bytes(&path(MAIN)).unwrap(),
            text.as_bytes(),
            "seed {seed}"
        );

        while project.attempt("document.undo", json!({})).is_ok() {}
        assert_eq!(
            (project.saved(), project.read("goblin.scene.ron")),
            (level, goblin),
            "seed {seed}"
        );
    }
}
