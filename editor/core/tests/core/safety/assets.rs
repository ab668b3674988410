//! Moving, importing and relinking files.

use std::fs;

use dunlin_core::commands::AssetImport;
use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const USER: &str = r#"
        "a": (components: {"Enemy": (icon: "art/a.png"), "Everything": (text: "art/a.png")}), // kept
        "i": (prefab: "art/p.scene.ron", overrides: {"pet": (components: {"Enemy": (icon: "art\\a.png")})}),
        "u": (components: {"Lost": (image: Some("art/a.png"), folder: "art")}),"#;
const MODEL: &str =
    r#"{"buffers": [{"uri": "box%20data.bin"}], "images": [{"uri": "a.png"}, {"uri": "data:,x"}]}"#;

fn project() -> Fixture {
    Fixture::new(&[
        (MAIN, &scene(USER)),
        ("closed.scene.ron", &scene(USER)),
        (
            "art/p.scene.ron",
            &scene(r#""root": (), "pet": (parent: "root"),"#),
        ),
        ("art/a.png", "image"),
        ("art/box.gltf", MODEL),
        ("art/box data.bin", "data"),
        (
            "p.prop.ron",
            r#"(name: "p", manual: true, parent_name: "Enemy", values: (icon: "art/a.png"))"#,
        ),
        (
            "../dunlin.ron",
            r#"(name: "art/a.png", start_scene: "main.scene.ron", images: (filters: {"art/a.png": Nearest}))"#,
        ),
    ])
}

fn moved(project: &mut Fixture, from: &str, to: &str) -> Json {
    project.ok("asset.move", json!({"from": from, "to": to}))
}

#[test]
fn moving_a_folder_rewrites_every_reference_and_nothing_else() {
    let mut project = project();
    project.dump();
    moved(&mut project, "art", "new/arts");
    let wanted = scene(USER)
        .replace("icon: \"art/", "icon: \"new/arts/")
        .replace("art\\\\", "new/arts/")
        .replace("prefab: \"art/", "prefab: \"new/arts/")
        .replace("Some(\"art/", "Some(\"new/arts/");
    assert_eq!(
        [project.read(MAIN), project.read("closed.scene.ron")],
        [&*wanted; 2]
    );
    assert!(project.read("p.prop.ron").contains("new/arts/a.png"));
    let settings = project.session.project().settings();
    assert!(settings.name == "art/a.png" && settings.images.filters.contains_key("new/arts/a.png"));
    assert_eq!(project.read("new/arts/box.gltf"), MODEL);
    assert_eq!(project.get("i/pet", "Enemy")["icon"], "new/arts/a.png");
    assert_eq!(project.status("dirty"), false);
}

#[test]
fn unsaved_edits_their_history_and_their_journal_follow_a_move() {
    let mut project = project();
    project.ok(
        "entity.create",
        json!({"id": "n", "name": "", "components": {"Enemy": {"icon": "art/a.png"}}}),
    );
    project.ok("entity.delete", json!({"entities": ["a"]}));
    moved(&mut project, "art/a.png", "b.png");
    assert!(!project.read(MAIN).contains("\"n\""));
    project.undo();
    assert_eq!(project.get("a", "Enemy")["icon"], "b.png");

    moved(&mut project, MAIN, "start.scene.ron");
    assert!(project.read("../dunlin.ron").contains("start.scene.ron"));
    project.reopen();
    moved(&mut project, "b.png", "c.png");
    moved(&mut project, "start.scene.ron", MAIN);
    assert_eq!(project.ok("document.recover", json!({}))["conflicts"], 0);
    assert_eq!(project.get("n", "Enemy")["icon"], "c.png");
}

#[test]
fn a_model_takes_its_side_files_along_and_follows_them() {
    let mut project = project();
    moved(&mut project, "art/a.png", "textures/é #1.png");
    moved(&mut project, "art/box.gltf", "models/crates/box.gltf");
    assert_eq!(project.read("models/crates/box data.bin"), "data");
    let wanted = MODEL.replace("a.png", "../../textures/%C3%A9%20%231.png");
    assert_eq!(project.read("models/crates/box.gltf"), wanted);
}

#[test]
fn a_binary_model_stays_whole_when_its_image_moves() {
    let binary = |json: &str| {
        let json = format!("{json:0$}", json.len().next_multiple_of(4));
        let [all, own] = [json.len() + 24, json.len()].map(|length| (length as u32).to_le_bytes());
        [
            b"glTF\x02\0\0\0",
            &all[..],
            &own,
            b"JSON",
            json.as_bytes(),
            b"rest",
        ]
        .concat()
    };
    let mut project = project();
    let json = r#"{"images":[{"uri":"a.png"}]}"#;
    fs::write(project.file("art/b.glb"), binary(json)).unwrap();
    moved(&mut project, "art/a.png", "art/ab.png");
    assert_eq!(
        fs::read(project.file("art/b.glb")).unwrap(),
        binary(&json.replace("a.png", "ab.png"))
    );
}

#[test]
fn a_move_that_cannot_be_whole_changes_nothing() {
    let mut project = project();
    project.write("broken.scene.ron", "Scene(\"art/a.png");
    for (from, to, code) in [
        ("art/a.png", "b.png", "syntax"),
        ("art/b.png", "b.png", "missing_asset"),
        (MAIN, "Closed.scene.ron", "already_exists"),
        (MAIN, "main.txt", "bad_arguments"),
        (MAIN, "../main.scene.ron", "bad_arguments"),
        (MAIN, "closed.scene.ron/main.scene.ron", "io"),
        ("art", "art/inner", "bad_arguments"),
    ] {
        let before = project.read("../dunlin.ron");
        project.refused("asset.move", json!({"from": from, "to": to}), code);
        assert_eq!(
            (project.read(MAIN), project.read("../dunlin.ron")),
            (scene(USER), before)
        );
    }
}

#[test]
fn usages_are_found_everywhere_and_stop_a_deletion() {
    let mut project = project();
    project.ok("entity.delete", json!({"entities": ["a", "u"]}));
    let found = project
        .session
        .usages(&["art/a.png".parse().unwrap()])
        .into_iter();
    let found = found.map(|usage| {
        format!(
            "{} {}",
            usage.file,
            usage.entity.as_ref().map_or("", |id| id.as_str())
        )
    });
    let wanted = [
        "art/box.gltf ",
        "closed.scene.ron a",
        "closed.scene.ron i/pet",
        "closed.scene.ron u",
        "dunlin.ron ",
        "main.scene.ron i/pet",
        "p.prop.ron ",
    ];
    assert_eq!(found.collect::<Vec<_>>(), wanted);
    project.refused("asset.delete", json!({"assets": ["art"]}), "in_use");
    project.refused("asset.delete", json!({"assets": [MAIN]}), "unsaved_edits");
}

#[test]
fn an_import_brings_side_files_and_overwrites_nothing() {
    let climbing = MODEL.replace("a.png", "../shared/a.png");
    let source = Fixture::new(&[
        ("in/box.gltf", &climbing),
        ("in/box data.bin", "other data"),
        ("in/sly.gltf", &MODEL.replace("a.png", "../../dunlin.ron")),
        ("shared/a.png", "other image"),
    ]);
    let mut project = project();
    let files = ["in/box.gltf", "shared/a.png", "shared"].map(|name| source.file(name));
    for _ in 0..2 {
        let (files, folder) = (files.to_vec(), "art".parse().ok());
        let imported = project.session.run(AssetImport { files, folder });
        assert_eq!(
            json!(imported.unwrap().assets),
            json!(["art/box 2/box.gltf", "art/a 2.png", "art/shared"])
        );
    }
    assert_eq!(
        project.read("art/box 2/box.gltf"),
        MODEL.replace("a.png", "shared/a.png")
    );
    assert_eq!(project.read("art/box 2/shared/a.png"), "other image");
    assert_eq!(project.read("art/a.png"), "image");
    let (files, folder) = (vec![source.file("in/sly.gltf")], None);
    let refusal = project.session.run(AssetImport { files, folder });
    assert_eq!(refusal.unwrap_err().code, "bad_model");
}

#[test]
fn a_file_that_was_moved_outside_is_known_by_its_content() {
    let mut project = project();
    assert_eq!(project.ok("asset.moved", json!({}))["moves"], json!([]));
    fs::rename(project.file("art/a.png"), project.file("hero.png")).unwrap();
    project.reopen();
    let moves = project.ok("asset.moved", json!({}));
    assert_eq!(
        moves["moves"],
        json!([{"from": "art/a.png", "to": "hero.png"}])
    );
    project.ok("asset.relink", moves);
    assert_eq!(project.get("a", "Enemy")["icon"], "hero.png");
    assert!(project.read("art/box.gltf").contains("../hero.png"));
    assert_eq!(project.ok("asset.moved", json!({}))["moves"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_folder_behind_a_link_out_of_the_project_is_not_listed_and_its_use_is_explained() {
    let mut project = Fixture::with(r#""a": (components: {"Sprite": (image: "out/a.png")}),"#);
    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("a.png"), "image").unwrap();
    std::os::unix::fs::symlink(outside.path(), project.file("out")).unwrap();
    assert_eq!(project.codes(), ["outside_project"]);
    assert_eq!(project.session.assets().files().len(), 1);
}

#[test]
fn a_new_folder_is_neither_hidden_nor_another_in_other_letters() {
    let mut project = Fixture::new(&[]);
    project.ok("asset.create_folder", json!({"folder": "art/props"}));
    assert!(project.file("art/props").is_dir());
    for (folder, code) in [("Art", "already_exists"), ("art/.old", "bad_arguments")] {
        project.refused("asset.create_folder", json!({"folder": folder}), code);
    }
}
