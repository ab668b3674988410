//! Saves that fail, and what a save keeps.

use std::fs;

use serde_json::json;

use super::TWO;
use crate::support::{Fixture, MAIN, scene};

fn set_read_only(project: &Fixture, name: &str) {
    let mut permissions = project.file(name).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.file(name), permissions).unwrap();
}

#[test]
fn a_read_only_file_or_a_vanished_folder_leaves_the_document_dirty() {
    let name = "levels/one.scene.ron";
    for cause in ["read-only", "no longer exists"] {
        let mut project = Fixture::new(&[(name, &scene(TWO))]);
        project.set_in(name, "a", "Enemy", "hp", json!(2));
        match cause {
            "read-only" => set_read_only(&project, name),
            _ => fs::remove_dir_all(project.file("levels")).unwrap(),
        }
        let message = project.refused("document.save", json!({"document": name}), "io");
        assert!(
            message.contains(name) && message.contains(cause),
            "{message}"
        );
        assert_eq!(
            project.ok("document.status", json!({"document": name}))["dirty"],
            true
        );
    }
}

const PREFAB: &str = "p.scene.ron";

/// The override `hp: 5` has been moved into the prefab, and nothing is saved.
fn applied() -> Fixture {
    let main = scene(r#""i": (name: "I", prefab: "p.scene.ron", components: {"Enemy": (hp: 5)}),"#);
    let prefab = scene(r#""root": (components: {"Enemy": ()}),"#);
    let mut project = Fixture::new(&[(MAIN, &main), (PREFAB, &prefab)]);
    project.ok(
        "field.apply",
        json!({"entities": ["i"], "component": "Enemy", "field": "hp"}),
    );
    project
}

#[test]
fn saving_one_half_of_a_step_saves_the_other() {
    let interludes: [fn(&mut Fixture); 5] = [
        |_| {},
        |project| project.change_outside("\"I\"", "\"J\""),
        |project| {
            project.undo();
            project.redo();
        },
        |project| {
            project.saved();
            project.undo();
        },
        |project| {
            project.reopen();
            project.ok("document.recover", json!({}));
        },
    ];
    for (at, interlude) in interludes.into_iter().enumerate() {
        for document in [MAIN, PREFAB] {
            let mut project = applied();
            interlude(&mut project);
            project.ok("document.save", json!({"document": document}));
            let holders = [MAIN, PREFAB].map(|name| project.read(name).contains("hp: 5"));
            assert_eq!(holders, [at == 3, at != 3], "{at} {document}");
        }
    }
}

#[test]
fn a_step_that_is_saved_or_undone_ties_no_documents_together() {
    for command in ["project.save", "document.undo"] {
        let mut project = applied();
        project.ok(command, json!({}));
        project.set_in(PREFAB, "root", "Enemy", "hp", json!(77));
        project.set("i", "Enemy", "hp", json!(88));
        project.ok("document.save", json!({}));
        assert!(project.read(MAIN).contains("hp: 88") && !project.read(PREFAB).contains("hp: 77"));
    }
}

#[test]
fn documents_that_share_a_step_are_saved_together_or_not_at_all() {
    let main = scene(r#""i": (prefab: "p.scene.ron", components: {"Enemy": (hp: 5)}),"#);
    let prefab = scene(r#""root": (components: {"Enemy": ()}),"#);
    let files = [
        (MAIN, &*main),
        ("p.scene.ron", &prefab),
        ("other.scene.ron", &scene(TWO)),
    ];
    let mut project = Fixture::new(&files);
    project.ok(
        "field.apply",
        json!({"entities": ["i"], "component": "Enemy", "field": "hp"}),
    );
    project.set_in("other.scene.ron", "a", "Enemy", "hp", json!(2));
    set_read_only(&project, "p.scene.ron");
    project.refused("document.save", json!({}), "io");
    project.refused("project.save", json!({}), "io");
    assert_eq!(
        (project.read(MAIN), project.read("p.scene.ron")),
        (main, prefab)
    );
    assert!(project.read("other.scene.ron").contains("hp: 2"));
    assert_eq!(fs::read_dir(project.file("")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for hard in [false, true] {
        let mut project = Fixture::new(&[("../real.ron", &scene(TWO))]);
        let (real, link) = (project.file("../real.ron"), project.file(MAIN));
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        fs::remove_file(&link).unwrap();
        if hard {
            fs::hard_link(&real, &link)
        } else {
            symlink("../real.ron", &link)
        }
        .unwrap();
        for hp in [123_456, 2] {
            project.set("a", "Enemy", "hp", json!(hp));
            assert!(project.saved().contains(&format!("hp: {hp},")));
            assert_eq!(project.read("../real.ron"), project.read(MAIN));
        }
        assert_eq!(link.is_symlink(), !hard);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

/// What a kill leaves of a plan that moves `a.png` and rewrites the main scene.
fn interrupted(to: &str, committed: bool) -> Fixture {
    let mut project = Fixture::new(&[
        ("a.png", "image"),
        (".0000000000000001-0.dunlin-tmp", "new"),
    ]);
    let old = project.read(MAIN);
    let digest = json!({"length": old.len(), "checksum": crc32fast::hash(old.as_bytes())});
    let write = json!({"path": "assets/main.scene.ron", "new": false, "old": digest});
    let intent = json!({"token": 1, "writes": [write], "moves": [["assets/a.png", to]]});
    fs::create_dir_all(project.file("../.dunlin/plans")).unwrap();
    let ending = if committed { "\ncommitted\n" } else { "" };
    project.write("../.dunlin/plans/1", &format!("{intent}{ending}"));
    project.reopen();
    project
}

#[test]
fn an_interrupted_change_is_finished_only_if_it_was_committed() {
    for committed in [false, true] {
        let project = interrupted("assets/b.png", committed);
        assert_eq!(project.file("b.png").exists(), committed);
        assert_eq!(project.read(MAIN) == "new", committed);
        assert_eq!(fs::read_dir(project.file("")).unwrap().count(), 2);
    }
    let project = interrupted("assets/../b.png", true);
    assert!(project.file("a.png").exists() && project.read(MAIN) != "new");
}

#[test]
fn a_copy_keeps_the_comments() {
    let mut project = Fixture::with(&format!("// The cast.{TWO}"));
    project.ok("entity.delete", json!({"entities": ["b"]}));
    project.ok("document.save_as", json!({"to": "copy.scene.ron"}));
    assert_eq!(project.read("copy.scene.ron"), project.saved());
}

#[test]
fn requests_that_were_saved_as_utf_16_are_run() {
    let mut project = Fixture::with(TWO);
    let rename = json!({"command": "entity.rename", "args": {"document": MAIN, "entity": "a", "name": "Маяк"}});
    let requests = format!(
        "\u{feff}{rename}\r\n{}\r\n",
        json!({"command": "project.save"})
    );
    let input: Vec<_> = requests.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let served = dunlin_core::protocol::serve(&mut project.session, &input[..], Vec::new());
    assert!(served.unwrap() && project.read(MAIN).contains("Маяк"));
}
