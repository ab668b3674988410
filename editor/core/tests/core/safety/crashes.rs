//! Recovery. A session that is dropped without being closed has crashed.

use std::fs;

use dunlin_core::Session;
use serde_json::json;

use super::TWO;
use crate::support::{Fixture, MAIN, path, scene};

fn edited() -> Fixture {
    let mut project = Fixture::with(TWO);
    project.set("a", "Enemy", "hp", json!(2));
    project
}

#[test]
fn edits_and_undo_are_recovered_as_one_step() {
    let mut project = edited();
    let original = project.read(MAIN);
    project.ok("entity.delete", json!({"entities": ["b"]}));
    project.set("a", "Enemy", "speed", json!(0.1));
    project.ok("entity.create", json!({"name": "undone"}));
    project.undo();
    let before = project.dump();
    for _ in 0..2 {
        project.reopen();
        assert_eq!(project.status("recoverable"), true);
        assert_eq!(project.status("dirty"), false);
        project.ok("document.recover", json!({}));
        assert_eq!(project.dump(), before);
        assert_eq!(project.status("recoverable"), false);
        assert_eq!(project.status("dirty"), true);
    }
    project.undo();
    assert_eq!(project.saved(), original);
}

#[test]
fn saved_dropped_or_undone_work_is_not_offered() {
    let endings: [fn(&mut Fixture); 4] = [
        |project| drop(project.saved()),
        |project| project.session.close(),
        |project| project.session.close_document(&MAIN.parse().unwrap()),
        Fixture::undo,
    ];
    for ending in endings {
        let mut project = edited();
        ending(&mut project);
        project.reopen();
        assert_eq!(project.status("recoverable"), false);
        project.refused("document.recover", json!({}), "nothing_to_recover");
        assert_eq!(project.journal(), None);
    }
}

#[test]
fn a_crash_just_after_a_save_leaves_nothing_to_recover() {
    let mut project = edited();
    project.set("a", "Enemy", "speed", json!(0.1));
    let journal = project.journal().unwrap();
    let records = fs::read(&journal).unwrap();
    project.saved();
    fs::write(journal, records).unwrap();
    project.reopen();
    assert_eq!(project.status("recoverable"), false);
}

#[test]
fn a_document_that_was_never_saved_is_recovered() {
    let mut project = edited();
    let new = json!({"document": "levels/new.scene.ron"});
    project.ok("document.create", new.clone());
    project.ok(
        "entity.create",
        json!({"document": new["document"], "name": "N"}),
    );
    let before = project.ok("document.dump", new.clone());
    project.reopen();
    let listed = project.ok("project.recoverable", json!({}));
    assert_eq!(listed["documents"], json!([new["document"], MAIN]));
    assert_eq!(
        project.ok("document.status", new.clone())["recoverable"],
        true
    );
    project.ok("document.recover", new.clone());
    project.ok("document.save", new.clone());
    project.reopen();
    assert_eq!(project.ok("document.dump", new), before);
    assert_eq!(project.status("recoverable"), true);
}

#[test]
fn a_property_is_recovered() {
    let mut project = Fixture::new(&[]);
    let file = json!({"document": "p.prop.ron"});
    project.ok(
        "property.create",
        json!({"file": "p.prop.ron", "name": "p", "parent": "Enemy"}),
    );
    project.ok(
        "property.set",
        json!({"property": "p", "field": "hp", "value": 4}),
    );
    project.reopen();
    project.ok("document.recover", file);
    assert_eq!(
        project.ok("property.get", json!({"property": "p"}))["values"]["hp"],
        4
    );
}

#[test]
fn a_torn_last_record_is_dropped() {
    let mut project = edited();
    project.set("a", "Enemy", "hp", json!(3));
    let journal = project.journal().unwrap();
    let records = fs::read(&journal).unwrap();
    project.reopen();
    fs::write(journal, &records[..records.len() - 5]).unwrap();
    project.ok("document.recover", json!({}));
    assert_eq!(project.hp(), 2);
}

#[test]
fn work_is_merged_with_a_file_that_changed_meanwhile() {
    let mut project = edited();
    project.set("a", "Enemy", "speed", json!(5.0));
    project.reopen();
    project.change_outside("\"B\"", "\"Pulled\"");
    project.change_outside("speed: 1.0", "speed: 9.0");
    assert_eq!(project.ok("document.recover", json!({}))["conflicts"], 1);
    assert_eq!(
        (project.hp(), project.name("b")),
        (json!(2), json!("Pulled"))
    );
    let listed = project.ok("document.conflicts", json!({}))["conflicts"][0].take();
    assert_eq!(
        (&listed["ours"], &listed["theirs"]),
        (&json!("5.0"), &json!("9.0"))
    );
}

#[test]
fn recovered_work_makes_no_cycle_with_the_file() {
    let mut project = Fixture::with(TWO);
    project.ok("entity.reparent", json!({"entities": ["a"], "parent": "b"}));
    project.reopen();
    project.change_outside("name: \"B\"", "parent: \"a\"");
    project.ok("document.recover", json!({}));
    assert_eq!(project.codes(), ["merge_conflict"]);
}

#[test]
fn work_is_put_beside_a_file_that_cannot_be_read() {
    let mut project = edited();
    project.reopen();
    project.write(MAIN, "Scene(");
    let beside = project.ok("document.recover", json!({}))["document"].take();
    assert_eq!(beside, "main recovered.scene.ron");
    assert_eq!(project.saved(), "Scene(");
    assert!(project.read("main recovered.scene.ron").contains("hp: 2"));
}

#[test]
fn a_session_that_does_not_recover_keeps_the_work() {
    let mut project = edited();
    project.reopen();
    project.ok("entity.rename", json!({"entity": "b", "name": "Later"}));
    project.saved();
    project.session.close();
    project.reopen();
    project.ok("document.recover", json!({}));
    assert_eq!(
        (project.hp(), project.name("b")),
        (json!(2), json!("Later"))
    );
}

#[test]
fn the_journal_outlasts_a_cleaning_of_its_folder() {
    let mut project = edited();
    fs::remove_dir_all(project.file("../.dunlin")).unwrap();
    project.ok("entity.rename", json!({"entity": "b", "name": "Later"}));
    project.reopen();
    project.ok("document.recover", json!({}));
    assert_eq!(
        (project.hp(), project.name("b")),
        (json!(2), json!("Later"))
    );
}

#[test]
fn a_second_editor_is_told_and_is_offered_nothing_of_the_first() {
    let mut project = edited();
    project.session.claim().unwrap();
    let mut second = Session::open(project.folder.path()).unwrap();
    assert_eq!(second.claim().unwrap_err().code, "already_open");
    assert_eq!(second.recoverable(), []);
}

#[test]
fn a_step_that_spans_documents_is_recovered_whole() {
    const PREFAB: &str = "p.scene.ron";
    let prefab = scene(r#""root": (components: {"Enemy": (hp: 1)}),"#);
    let main = scene(r#""a": (prefab: "p.scene.ron", components: {"Enemy": (hp: 9)}),"#);
    let mut project = Fixture::new(&[(PREFAB, &prefab), (MAIN, &main)]);
    project.ok("document.create", json!({"document": "apart.scene.ron"}));
    let field = json!({"entities": ["a"], "component": "Enemy", "field": "hp"});
    project.ok("field.apply", field);
    for _ in 0..2 {
        project.reopen();
        project.ok("document.recover", json!({}));
        assert_eq!(project.hp(), 9);
        assert_eq!(project.session.recoverable(), [path("apart.scene.ron")]);
        // A script that goes through the list that it got before is not refused.
        project.ok("document.recover", json!({"document": PREFAB}));
    }
    project.undo();
    assert_eq!((project.saved(), project.read(PREFAB)), (main, prefab));
}
