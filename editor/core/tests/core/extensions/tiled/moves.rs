//! Moving a map, and the files that it names.

use std::fs;

use serde_json::{Value as Json, json};

use super::{Trial, entities, run};

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
 <!-- <image source="../art/cave.png"/> -->
 <properties>
  <property name="story" type="file" value="../text/a &amp; b.txt"/>
  <property name="plain" value="../art/cave.png"/>
 </properties>
 <tileset firstgid="1" source='../sets/cave.tsx'/>
 <layer name="Ground" width="1" height="1"><data encoding="csv">2</data></layer>
 <objectgroup name="Things"><object id="1" template="..\sets\sign.tx" x="0" y="0"/></objectgroup>
</map>
"#;
const SET: &str = r#"<tileset name="cave" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="../art/cave.png" width="72" height="36"/>
</tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="cave.tsx"/>
 <object name="Sign" gid="1" width="16" height="16">
  <properties><property name="words" type="file" value="sign.txt"/></properties>
 </object></template>"#;

fn trial() -> Trial {
    let trial = Trial::new();
    let set = format!("\u{feff}{SET}");
    let set = Vec::from_iter(set.encode_utf16().flat_map(u16::to_le_bytes));
    for (name, bytes) in [
        ("maps/a.tmx", MAP.as_bytes()),
        ("sets/cave.tsx", &set),
        ("sets/sign.tx", TEMPLATE.as_bytes()),
        ("sets/sign.txt", b"Keep out"),
        ("text/a & b.txt", b"Once"),
    ] {
        let file = trial.site.path("project/assets").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    trial
}

/// The components of each entity of the scene, which refer to one another by nothing but ids.
fn content(trial: &mut Trial) -> Vec<String> {
    let mut all = Vec::from_iter(entities(&mut trial.session).into_iter().map(|mut entity| {
        entity["components"]["TileLayer"].take();
        entity["components"].to_string()
    }));
    all.sort();
    all
}

fn import(trial: &mut Trial, map: &str) {
    let result = run(&mut trial.session, "tiled.import", json!({ "map": map }));
    assert_eq!(result.unwrap()["skipped"], json!([]));
}

fn asset(trial: &mut Trial, command: &str, arguments: Json) -> Json {
    trial.session.execute(command, arguments).unwrap()
}

#[test]
fn a_map_imports_as_before_after_any_move() {
    for (from, to, map) in [
        ("art/cave.png", "new/rock & roll.png", "maps/a.tmx"),
        ("sets/cave.tsx", "cave.tsx", "maps/a.tmx"),
        ("sets/sign.tx", "maps/deep/sign.tx", "maps/a.tmx"),
        ("sets/sign.txt", "sign.txt", "maps/a.tmx"),
        ("text/a & b.txt", "maps/it's.txt", "maps/a.tmx"),
        ("sets", "art/sets", "maps/a.tmx"),
        ("maps/a.tmx", "b.tmx", "b.tmx"),
        ("maps", "levels/one", "levels/one/a.tmx"),
    ] {
        let mut trial = trial();
        import(&mut trial, "maps/a.tmx");
        asset(&mut trial, "asset.move", json!({"from": from, "to": to}));
        let moved = content(&mut trial);
        assert_eq!(trial.session.check(), [], "{from}");
        run(&mut trial.session, "document.undo", json!({})).unwrap();
        import(&mut trial, map);
        assert_eq!(content(&mut trial), moved, "{from}");
    }
}

#[test]
fn a_move_changes_nothing_in_a_map_but_its_paths() {
    let mut trial = trial();
    asset(
        &mut trial,
        "asset.move",
        json!({"from": "maps/a.tmx", "to": "sets/a.tmx"}),
    );
    let text = fs::read_to_string(trial.site.path("project/assets/sets/a.tmx")).unwrap();
    assert_eq!(text, MAP);
    asset(
        &mut trial,
        "asset.move",
        json!({"from": "text", "to": "sets/text"}),
    );
    let text = fs::read_to_string(trial.site.path("project/assets/sets/a.tmx")).unwrap();
    assert_eq!(text, MAP.replace("../text/", "text/"));
}

#[test]
fn a_file_property_is_a_reference_and_a_map_is_a_user() {
    let mut trial = trial();
    import(&mut trial, "maps/a.tmx");
    let values = trial.named("Sign")["components"]["Metadata"]["values"].take();
    assert_eq!(values["words"], json!({"File": "sets/sign.txt"}));
    let usages = trial.session.usages(&["text/a & b.txt".parse().unwrap()]);
    let users = Vec::from_iter(usages.iter().map(|usage| usage.file.as_str()));
    assert_eq!(users, ["main.scene.ron", "maps/a.tmx"]);

    fs::remove_file(trial.site.path("project/assets/sets/sign.txt")).unwrap();
    let skipped = trial.import(MAP).unwrap()["skipped"].to_string();
    assert!(skipped.contains("sets/sign.txt"), "{skipped}");
}
