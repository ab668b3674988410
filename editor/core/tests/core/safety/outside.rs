//! Changes that another program makes while a project is open.

use std::{fs, sync::mpsc, time::Duration};

use serde_json::json;

use super::TWO;
use crate::support::{Fixture, MAIN, path, scene};

/// Unsaved edits and the file both change `hp`, and each changes something else too.
fn clashing() -> Fixture {
    let mut project = Fixture::with(TWO);
    project.set("a", "Enemy", "hp", json!(2));
    project.set("a", "Enemy", "speed", json!(4.0));
    project.change_outside("hp: 1", "hp: 3");
    project.change_outside("\"B\"", "\"C\"");
    project
}

#[test]
fn a_clean_document_reloads_though_size_and_time_are_the_same() {
    let mut project = Fixture::with(TWO);
    let revision = project.status("revision").as_u64();
    project.session.take_changes();
    project.change_outside("hp: 1", "hp: 7");
    assert_eq!(project.hp(), 7);
    assert_eq!(project.status("dirty"), false);
    assert!(project.status("revision").as_u64() > revision);
    let changes = project.session.take_changes();
    assert!(changes.scenes.is_empty());
    assert_eq!(changes.entities[&path(MAIN)], ["a".parse().unwrap()].into());
}

#[test]
fn changes_that_do_not_overlap_are_merged_and_survive_a_crash() {
    let mut project = Fixture::with(TWO);
    project.set("a", "Enemy", "hp", json!(2));
    project.change_outside("speed: 1.0", "speed: 8.0 /* theirs */");
    assert_eq!(project.status("dirty"), true);
    project.reopen();
    project.ok("document.recover", json!({}));
    project.change_outside("\"B\"", "\"C\"");
    let text = project.saved();
    assert!(
        text.contains("(hp: 2, speed: 8.0 /* theirs */)") && text.contains("\"C\""),
        "{text}"
    );
}

#[test]
fn an_overlap_stops_a_save_until_a_side_is_chosen() {
    for (side, hp) in [("ours", 2), ("theirs", 3)] {
        let mut project = clashing();
        let pulled = project.read(MAIN);
        for command in ["document.save", "project.save"] {
            let message = project.refused(command, json!({}), "conflict");
            assert!(message.contains("Enemy.hp of entity \"a\""), "{message}");
        }
        assert!(project.status("conflict").is_string());
        assert_eq!(project.codes(), ["conflict"]);
        assert_eq!((project.hp(), project.read(MAIN)), (json!(2), pulled));
        project.ok("document.resolve", json!({"side": side}));
        let text = project.saved();
        assert!(
            text.contains(&format!("(hp: {hp}, speed: 4.0)")) && text.contains("\"C\""),
            "{text}"
        );
        assert!(project.codes().is_empty());
    }
}

#[test]
fn an_overlap_ends_with_an_undo_or_a_reload() {
    let mut project = clashing();
    project.undo();
    project.undo();
    assert_eq!(
        (project.hp(), project.status("dirty")),
        (json!(3), json!(false))
    );

    let mut project = clashing();
    project.ok("document.reload", json!({}));
    assert_eq!(
        (project.hp(), project.status("dirty")),
        (json!(3), json!(false))
    );
    project.undo();
    assert_eq!(
        (project.hp(), project.status("dirty")),
        (json!(2), json!(true))
    );
}

#[test]
fn a_file_that_became_unreadable_is_never_overwritten() {
    let mut project = Fixture::with(TWO);
    project.set("a", "Enemy", "hp", json!(2));
    project.change_outside("        \"b\"", "<<<<<<< HEAD\n\"b\"");
    let marked = project.read(MAIN);
    let message = project.refused("document.save", json!({}), "merge_conflict");
    assert!(
        message.contains("main.scene.ron:6:1") && message.contains("merge conflict"),
        "{message}"
    );
    assert_eq!(project.problems(), ["merge_conflict main.scene.ron:6"]);
    assert_eq!(project.read(MAIN), marked);
    project.ok("document.resolve", json!({"side": "ours"}));
    assert!(project.read(MAIN).contains("hp: 2"));
    assert_eq!(project.read("main.scene.ron unreadable.txt"), marked);
}

#[test]
fn a_prefab_that_goes_and_comes_back_heals_its_instances() {
    let prefab = scene(r#""root": (), "pet": (parent: "root"),"#);
    let main = scene(r#""i": (prefab: "p.scene.ron"),"#);
    let mut project = Fixture::new(&[(MAIN, &main), ("p.scene.ron", &prefab)]);
    for (text, ids) in [(None, 1), (Some("Scene("), 1), (Some(&*prefab), 2)] {
        project.dump();
        match text {
            Some(text) => project.write("p.scene.ron", text),
            None => fs::remove_file(project.file("p.scene.ron")).unwrap(),
        }
        project.session.refresh();
        assert_eq!(project.ids().len(), ids);
    }
}

#[test]
fn the_watcher_reports_documents_assets_and_settings() {
    let mut project = Fixture::new(&[(MAIN, &scene(TWO)), ("a.png", "old")]);
    project.dump();
    let (wake, woken) = mpsc::channel();
    project
        .session
        .watch(move || wake.send(()).unwrap_or_default())
        .unwrap();
    project.session.take_changes();
    project.change_outside("hp: 1", "hp: 7");
    project.write("a.png", "new");
    project.write("../dunlin.ron", "(name: \"Renamed\")");
    let mut changes = project.session.take_changes();
    while !changes.assets.contains("a.png")
        || changes.entities.is_empty()
        || project.session.project().settings().name != "Renamed"
    {
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        project.session.poll_disk();
        changes.absorb(project.session.take_changes());
    }
}
