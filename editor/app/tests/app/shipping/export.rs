//! What an export holds, and what stops one.

use std::{fs, path::Path};

use dunlin_data::pack::{self, Pack};
use serde_json::json;

use crate::support::{MAIN, Project, component, run, screenshot};

fn packed(executable: &Path) -> Vec<String> {
    let pack = Pack::open(&executable.with_file_name(pack::FILE_NAME)).unwrap();
    pack.files().map(|(path, _)| path.to_string()).collect()
}

/// A scene with a prefab, whose property's parent names an image.
fn chained() -> Project {
    let project = Project::new("game", &[]);
    project.paint("art/skin.png", 4, [9, 9, 9]);
    project.write(
        "hero.scene.ron",
        r#"Scene(format: 1, entities: {"hero": (name: "Hero")})"#,
    );
    project.exec(&[
        (
            "property.create",
            json!({ "file": "look.prop.ron", "name": "look", "parent": "Sprite" }),
        ),
        (
            "property.set",
            json!({ "property": "look", "field": "image", "value": "art/skin.png" }),
        ),
        (
            "property.create",
            json!({ "file": "red.prop.ron", "name": "red", "parent": "look" }),
        ),
        (
            "property.assign",
            json!({ "document": "hero.scene.ron", "entities": ["hero"], "property": "red" }),
        ),
        (
            "prefab.instantiate",
            json!({ "document": MAIN, "prefab": "hero.scene.ron", "id": "one" }),
        ),
    ]);
    project
}

#[test]
fn a_chain_of_references_ships_and_a_break_in_it_leaves_the_last_export_whole() {
    let project = chained();
    let ran = project.export().ok();
    assert!(ran.stdout.contains("art/skin.png  (from dunlin.ron → main.scene.ron → hero.scene.ron → red.prop.ron → look.prop.ron)"));
    let game = ran.path();
    assert_eq!(
        packed(&game),
        [
            "art/skin.png",
            "hero.scene.ron",
            "look.prop.ron",
            MAIN,
            "red.prop.ron"
        ]
    );

    fs::remove_file(project.asset("art/skin.png")).unwrap();
    let chain = "main.scene.ron → hero.scene.ron → red.prop.ron → look.prop.ron → art/skin.png";
    let said = project.export().ends(1, &["Nothing was exported"]).stderr;
    assert_eq!(said.matches(chain).count(), 1, "{said}");
    assert_eq!(
        component(
            &project.dump_of(&mut project.command(game), 0),
            "one",
            "Sprite"
        )["image"],
        "art/skin.png"
    );
}

#[test]
fn what_nothing_refers_to_neither_ships_nor_stops_the_export() {
    let project = chained();
    project.write(
        "zqunused.scene.ron",
        "Scene(format: 1, entities: {\"a\": (prefab: \"gone.scene.ron\")})",
    );
    project.write("zqbroken.prop.ron", "Property(");
    project.write("zqdamaged.png", "not a picture");
    project.write("../plugins/zqtool.plugin.ron", "Plugin(id: \"zqtool\")");
    project.replace(
        "dunlin.ron",
        "window:",
        r#"plugin_folders: ["zqtools"], images: (filters: {"zqdamaged.png": Nearest}), window:"#,
    );
    let game = project.export().path();
    for file in fs::read_dir(game.parent().unwrap())
        .unwrap()
        .flatten()
        .filter(|file| file.path() != game)
    {
        let content = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned();
        assert!(
            ["zqunused", "zqbroken", "zqdamaged", "zqtool"]
                .iter()
                .all(|name| !content.contains(name)),
            "{file:?}"
        );
    }
    run(
        project
            .command(game)
            .args(["--headless", "--scene", "zqunused.scene.ron"]),
        "",
    )
    .ends(1, &["not in this export"]);
}

#[test]
fn a_faulty_file_is_an_error_for_check_and_for_export() {
    let mut png = Vec::new();
    image::RgbImage::new(300, 300)
        .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    let lfs = b"version https://git-lfs.github.com/spec/v1\n";
    let cases: [(&str, &str, &[u8], &str); 7] = [
        (
            "Props/a.png",
            "props/a.png",
            &png,
            "Props/a.png is spelt props/a.png",
        ),
        (
            "a.png",
            "a.png",
            &png[..png.len() - 20],
            "a.png is damaged: it is cut short",
        ),
        ("a.png", "a.png", b"", "a.png is damaged: the file is empty"),
        ("a.hdr", "a.hdr", &png, "holds a png picture"),
        ("a.png", "a.png", lfs, "git lfs pull"),
        ("a.ogg", "a.ogg", b"silence", "a.ogg is damaged"),
        (
            "a.glb",
            "a.glb",
            b"glTF\x02\0\0\0\x01\0\0\0",
            "a.glb is damaged",
        ),
    ];
    for (named, file, content, words) in cases {
        let components = match named {
            "a.ogg" => json!({ "SoundSource": { "path": named } }),
            "a.glb" => json!({ "Model": { "path": named } }),
            _ => json!({ "Sprite": { "image": named } }),
        };
        let project = Project::with(&[("a", components)]);
        project.write(file, content);
        let found = project.diagnostics();
        assert!(
            found[0]["message"].as_str().unwrap().contains(words)
                && found[0]["severity"] == "error",
            "{found:?}"
        );
        project.export().ends(1, &[words]);
        assert!(!project.beside("out").exists());
    }
}

#[test]
fn the_editor_play_and_the_export_dump_the_same_values() {
    let project = Project::new("game", &[]);
    let prefab = r#"Scene(format: 1, entities: {
        "post": (name: "Post"),
        "left": (name: "Left", parent: "post", components: {"PointLight": (range: 0.1), "Transform": (translation: (x: -1.0))}),
        "right": (name: "Right", parent: "post", components: {"PointLight": (range: 3.0)}),
    })"#;
    project.write("post.scene.ron", prefab);
    project.exec(&[
        ("prefab.instantiate", json!({ "document": MAIN, "prefab": "post.scene.ron", "id": "p" })),
        ("field.set", json!({ "document": MAIN, "entities": ["p/right"], "component": "PointLight", "field": "range", "value": 12.5 })),
    ]);
    let authored = project.saved();
    assert_eq!(component(&authored, "p/right", "PointLight")["range"], 12.5);
    assert_eq!(project.played(0), authored);
    assert_eq!(
        project.dump_of(&mut project.command(project.export().path()), 0),
        authored
    );
}

#[test]
fn odd_names_export_without_cargo_and_run_from_anywhere() {
    let project = Project::new("Документы/My Game", &[]);
    project.replace("dunlin.ron", "My Game", "2248: Merge & Slash");
    project.paint("A#.png", 64, [255, 0, 0]);
    project.add(
        MAIN,
        &[
            ("camera", json!({ "Camera2d": {} })),
            ("a", json!({ "Sprite": { "image": "A#.png" } })),
        ],
    );
    let authored = project.saved();
    assert_eq!(
        project.dump_of(project.dunlin("play", &["--"]).env("PATH", ""), 0),
        authored
    );
    let game = run(
        project.dunlin("export", &["--out", "out"]).env("PATH", ""),
        "",
    )
    .path();
    assert_eq!(game.file_stem().unwrap(), "2248-Merge-Slash");

    fs::rename(project.beside("out"), project.beside("moved #1")).unwrap();
    fs::remove_dir_all(project.path()).unwrap();
    let (game, other) = (
        project.beside("moved #1").join(game.file_name().unwrap()),
        Project::new("other", &["--template", "2d"]),
    );
    let mut misled = project.command(&game);
    misled.envs(
        ["CARGO_MANIFEST_DIR", "BEVY_ASSET_ROOT", "DUNLIN_PROJECT"]
            .map(|name| (name, other.path())),
    );
    assert_eq!(project.dump_of(&mut misled, 0), authored);
    let picture = screenshot(&game, 0);
    let [red, green, _] = picture
        .get_pixel(picture.width() / 2, picture.height() / 2)
        .0;
    assert!(red > 200 && green < 60, "{red} {green}");
}

#[test]
fn included_files_ship_and_the_same_project_gives_the_same_pack() {
    let project = chained();
    for file in ["data/a.txt", "data/deep/b.txt", "notes/c.txt", "notes/d.md"] {
        project.write(file, file);
    }
    project.replace(
        "dunlin.ron",
        "window:",
        r#"export: (version: "1.2", include: ["data", "notes/*.txt", "none/*"]), window:"#,
    );
    let game = project
        .export()
        .ends(0, &["no file under assets/ matches \"none/*\""])
        .path();
    let texts: Vec<_> = packed(&game)
        .into_iter()
        .filter(|file| !file.ends_with(".ron") && !file.ends_with(".png"))
        .collect();
    assert_eq!(texts, ["data/a.txt", "data/deep/b.txt", "notes/c.txt"]);
    assert_eq!(
        run(project.command(&game).arg("--version"), "").ok().stdout,
        "game 1.2\n"
    );
    let notices = fs::read_to_string(game.with_file_name("THIRD-PARTY-NOTICES.txt")).unwrap();
    assert!(
        notices.contains("\nbevy 0.19")
            && notices.contains("Apache License")
            && !notices.contains("egui")
    );

    let first = fs::read(game.with_file_name(pack::FILE_NAME)).unwrap();
    assert_eq!(
        fs::read(project.export().path().with_file_name(pack::FILE_NAME)).unwrap(),
        first
    );
}

#[test]
fn notices_without_their_licence_texts_get_a_warning() {
    let project = Project::new("game", &[]);
    // A desktop's own file does not make the folder the user's.
    fs::create_dir(project.beside("out")).unwrap();
    fs::write(project.beside("out/.DS_Store"), "").unwrap();
    let mut export = project.dunlin("export", &["--out", "out", "--debug", "--skip-trial"]);
    run(export.env("CARGO_HOME", project.beside("no cargo")), "")
        .ends(0, &["lacks the texts of the licences"]);
    assert!(project.beside("out/.DS_Store").exists());
}
