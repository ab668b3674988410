//! Links that lead out of a project are not followed.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use dunlin_core::{Project, disk::git};
use serde_json::json;

use crate::support::Fixture;

fn link(project: &Fixture, name: &str, to: &Path) {
    let link = project.folder.path().join(name);
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    fs::remove_file(&link).ok();
    symlink(to, link).unwrap();
}

#[test]
fn a_project_whose_own_files_lead_out_is_refused() {
    let other = Fixture::new(&[]);
    for (name, to) in [
        ("dunlin.ron", "../dunlin.ron"),
        ("dunlin.schema.ron", "../dunlin.schema.ron"),
        (".dunlin", ""),
        (".dunlin/journal", ""),
        (".dunlin/trash", ""),
        (".dunlin/tabs.ron", "not there yet"),
        (".dunlin/journal/a.damaged", "main.scene.ron"),
    ] {
        let project = Fixture::new(&[]);
        link(&project, name, &other.file(to));
        for path in ["", "dunlin.ron"].map(|end| project.folder.path().join(end)) {
            let error = Project::open(&path).unwrap_err();
            assert_eq!(error.code, "outside_project", "{name}");
            assert!(error.message.contains(name), "{error}");
        }
    }
}

#[test]
fn a_link_within_the_project_or_in_its_trash_does_no_harm() {
    let project = Fixture::new(&[("../config/real.ron", r#"Project(name: "Real")"#)]);
    link(&project, "dunlin.ron", Path::new("config/real.ron"));
    link(&project, ".dunlin/trash/1/a.png", Path::new("nowhere"));
    let opened = Project::open(&project.folder.path().join("dunlin.ron")).unwrap();
    assert_eq!(opened.root(), project.session.project().root());
    assert_eq!(opened.settings().name, "Real");
}

#[test]
fn settings_are_not_written_through_a_link_that_came_later() {
    let (mut project, other) = (Fixture::new(&[]), Fixture::new(&[]));
    let before = other.read("../dunlin.ron");
    link(&project, "dunlin.ron", &other.file("../dunlin.ron"));
    let rename = json!({"settings": {"name": "Changed"}});
    project.refused("project.configure", rename, "outside_project");
    let moved = json!({"from": "main.scene.ron", "to": "b.scene.ron"});
    project.refused("asset.move", moved, "outside_project");
    assert_eq!(other.read("../dunlin.ron"), before);
}

#[test]
fn an_interrupted_change_is_not_finished_through_a_link() {
    let other = Fixture::new(&[]);
    let mut project = Fixture::new(&[("a/.0000000000000001-0.dunlin-tmp", "new")]);
    link(&project, "assets/out", &other.file(""));
    let write = json!({"path": "assets/a/new.txt", "new": false, "old": null});
    let intent = json!({"token": 1, "writes": [write], "moves": [["assets/a", "assets/out"]]});
    fs::create_dir_all(project.file("../.dunlin/plans")).unwrap();
    project.write("../.dunlin/plans/1", &format!("{intent}\ncommitted\n"));
    project.reopen();
    assert!(!other.file("new.txt").exists());
}

#[test]
fn the_merge_driver_is_not_named_through_a_link() {
    let (project, other) = (Fixture::new(&[]), Fixture::new(&[("notes", "Mine.")]));
    let root = project.folder.path();
    let init = Command::new("git").arg("init").arg(root).output().unwrap();
    assert!(init.status.success());
    link(&project, ".gitattributes", &other.file("notes"));
    let error = git::register_driver(root, Path::new("dunlin")).unwrap_err();
    assert!(error.message.contains("is a link"), "{error}");
    assert_eq!(other.read("notes"), "Mine.");
}
