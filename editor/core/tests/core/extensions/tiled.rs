//! The extension that imports maps from Tiled.

mod moves;

use std::{env, fs, path::PathBuf};

use dunlin_core::{Result, Session};
use serde_json::{Value as Json, json};

use super::{Site, entities, open, run};

const BUNDLED: &[&str] = &[include_str!(
    "../../../../../plugins/tiled/tiled.plugin.ron"
)];

const SHEET: &str = r##"<tileset firstgid="1" name="cave" tilewidth="16" tileheight="16" tilecount="8" columns="4" margin="1" spacing="2">
  <image source="../art/cave.png" width="72" height="36"/>
  <tile id="1" type="wall"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
  <tile id="2"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object></objectgroup></tile>
  <tile id="3"><animation><frame tileid="3" duration="250"/><frame tileid="4" duration="500"/></animation></tile>
  <wangsets><wangset name="moss" type="corner" tile="-1">
    <wangcolor name="" color="#ff0000" tile="-1" probability="1"/><wangtile tileid="5" wangid="0,0,0,1,0,0,0,0"/>
  </wangset></wangsets>
</tileset>"##;

fn map(body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">{SHEET}{body}</map>"#
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="Ground" width="3" height="2">{data}</layer>"#)
}

struct Trial {
    session: Session,
    site: Site,
}

impl Trial {
    fn new() -> Self {
        let site = Site::new();
        for folder in ["art", "maps"] {
            fs::create_dir_all(site.path("project/assets").join(folder)).unwrap();
        }
        image::RgbaImage::new(72, 36)
            .save(site.path("project/assets/art/cave.png"))
            .unwrap();
        Self {
            session: open(&site, BUNDLED),
            site,
        }
    }

    fn import(&mut self, text: &str) -> Result<Json> {
        fs::write(self.site.path("project/assets/maps/a.tmx"), text).unwrap();
        run(
            &mut self.session,
            "tiled.import",
            json!({"map": "maps/a.tmx"}),
        )
    }

    fn named(&mut self, name: &str) -> Json {
        entities(&mut self.session)
            .into_iter()
            .find(|entity| entity["name"] == name)
            .expect(name)
    }

    fn rows(&mut self, name: &str) -> Json {
        let entity = self.named(name)["id"].take();
        run(&mut self.session, "tiles.get", json!({ "entity": entity })).unwrap()["rows"].take()
    }
}

#[test]
fn an_import_means_the_built_ins_whatever_the_game_calls_its_own() {
    let mut trial = Trial::new();
    let schema = r#"Schema(format: 1, components: [(path: "game::Parallax", version: 1), (path: "game::Anchor", version: 1)],
        types: {"game::Parallax": (shape: Struct([])), "game::Anchor": (shape: Struct([]))})"#;
    fs::write(trial.site.path("project/dunlin.schema.ron"), schema).unwrap();
    let sky = r#"<imagelayer name="Sky" parallaxx="0.5"><image source="../art/cave.png" width="72" height="36"/></imagelayer>"#;
    trial.import(&map(sky)).unwrap();
    let made = json!(entities(&mut trial.session)).to_string();
    assert!(
        made.contains("::Parallax\"") && made.contains("::Anchor\""),
        "{made}"
    );
}

#[test]
fn cells_keep_their_flips_in_each_plain_encoding_and_an_import_is_one_undo_step() {
    let encodings = [
        r#"<data encoding="csv">1,0,2147483650,0,1610612740,0</data>"#,
        r#"<data encoding="base64">AQAAAAAAAAACAACAAAAAAAQAAGAAAAAA</data>"#,
        "<data>\n <tile gid=\"1\"/><tile/><tile gid=\"2147483650\"/>\n<tile/><tile gid=\"1610612740\"></tile><tile/></data>",
    ];
    let mut trial = Trial::new();
    for data in encodings {
        let result = trial.import(&map(&layer(data))).unwrap();
        assert_eq!(
            (&result["objects"], &result["tiles"], &result["skipped"]),
            (&json!(0), &json!(3), &json!([]))
        );
        assert_eq!(trial.rows("Ground"), json!(["0 . 1h", ". 3vd ."]));
        assert_eq!(trial.session.check(), []);
        run(&mut trial.session, "document.undo", json!({})).unwrap();
        assert_eq!(entities(&mut trial.session).len(), 0);
    }
}

#[test]
fn a_tile_set_brings_its_cut_collision_animation_and_terrain() {
    let mut trial = Trial::new();
    trial.import(&map(&layer(""))).unwrap();
    let set = trial.named("cave")["components"]["TileSet"].take();
    assert_eq!(
        (&set["image"], &set["margin"], &set["spacing"]),
        (&json!("art/cave.png"), &json!(1), &json!(2))
    );
    assert_eq!(set["tiles"]["1"]["collision"], "Solid");
    assert_eq!(
        set["tiles"]["1"]["values"],
        json!({"class": {"Text": "wall"}})
    );
    assert_eq!(
        set["tiles"]["2"]["collision"],
        json!({"Polygons": [[[0.0, 1.0], [1.0, 1.0], [1.0, 0.5]]]})
    );
    assert_eq!(
        set["tiles"]["3"]["frames"],
        json!([{"tile": 3, "seconds": 0.25}, {"tile": 4, "seconds": 0.5}])
    );
    assert_eq!(
        set["terrains"],
        json!([{"name": "moss", "tiles": {"5": "e se s"}}])
    );
}

#[test]
fn a_tile_set_and_a_template_are_read_from_their_own_files() {
    let mut trial = Trial::new();
    let template = r#"<template><tileset firstgid="1" source="set.tsx"/><object name="Coin" gid="3" width="8" height="8"/></template>"#;
    for (name, text) in [("set.tsx", SHEET), ("coin.tx", template)] {
        fs::write(trial.site.path("project/assets/maps").join(name), text).unwrap();
    }
    let body = layer(r#"<data encoding="csv">1,2,0,0,0,0</data>"#)
        + r#"<objectgroup><object id="1" template="coin.tx" x="4" y="8"/></objectgroup>"#;
    let reference = "<tileset firstgid=\"1\" source=\"set.tsx\">\n</tileset>";
    trial.import(&map(&body).replace(SHEET, reference)).unwrap();
    assert_eq!(trial.rows("Ground"), json!(["0 1"]));
    assert_eq!(
        trial.named("Coin")["components"]["Sprite"]["custom_size"],
        json!([8.0, 8.0])
    );
}

#[test]
fn a_layer_may_be_empty_and_a_tile_that_its_set_lacks_is_kept_and_named() {
    let mut trial = Trial::new();
    let body = layer(r#"<data encoding="csv">1,99,0,0,0,0</data>"#)
        + &layer("<data/>").replace("Ground", "Air");
    let result = trial.import(&map(&body)).unwrap();
    assert!(
        result["skipped"][0]
            .as_str()
            .unwrap()
            .contains("the tile 98")
    );
    assert_eq!(
        [trial.rows("Ground"), trial.rows("Air")],
        [json!(["0 98"]), json!([])]
    );
}

#[test]
fn surplus_cells_probabilities_and_unused_tile_sets_are_listed() {
    let spare = SHEET.replace(
        r#"firstgid="1" name="cave""#,
        r#"firstgid="9" name="spare""#,
    );
    let full = layer(r#"<data encoding="csv">1,0,0,0,0,0</data>"#);
    let chunk =
        r#"<data encoding="csv"><chunk x="0" y="0" width="1" height="1">1,1</chunk></data>"#;
    let cases = [
        (
            map(&full.replace("1,", "1,1,")),
            "cells of the layer \"Ground\"",
        ),
        (
            map(&layer(&format!("<data>{}</data>", "<tile/>".repeat(7)))),
            "cells of the layer \"Ground\"",
        ),
        (
            map(&layer(chunk)).replace("<map ", r#"<map infinite="1" "#),
            "cells of the layer \"Ground\"",
        ),
        (
            map(&full).replace(r#"<tile id="2""#, r#"<tile id="2" probability="0.1""#),
            "probabilities of the tile set \"cave\"",
        ),
        (map(&(spare + &full)), "the tile set \"spare\""),
    ];
    let mut trial = Trial::new();
    for (text, lack) in cases {
        let skipped = trial.import(&text).unwrap()["skipped"].take();
        let listed = skipped[0].as_str().is_some_and(|line| line.contains(lack));
        assert!(listed && skipped[1].is_null(), "{lack}: {skipped}");
    }
}

#[test]
fn an_animated_tile_object_gets_a_clip() {
    let mut trial = Trial::new();
    let coin = r#"<objectgroup><object id="1" name="Coin" gid="4" x="0" y="16"/></objectgroup>"#;
    assert_eq!(trial.import(&map(coin)).unwrap()["skipped"], json!([]));
    let clips = trial.named("Coin")["components"]["SpriteAnimation"]["clips"].take();
    assert_eq!(
        clips,
        json!({"loop": {"cells": [3, 4, 4], "rate": 4.0, "looping": true}})
    );
}

#[test]
fn a_layer_of_several_images_becomes_a_layer_for_each() {
    let props = r#"<tileset firstgid="9" name="props" tilewidth="72" tileheight="36" tilecount="1" columns="0">
        <tile id="4"><image source="../art/cave.png" width="72" height="36"/></tile></tileset>"#;
    let mut trial = Trial::new();
    let result = trial
        .import(&map(&format!(
            "{props}{}",
            layer(r#"<data encoding="csv">1,13,0,0,9,13</data>"#)
        )))
        .unwrap();
    assert_eq!(result["tiles"], 3);
    assert!(
        result["skipped"][0]
            .as_str()
            .unwrap()
            .contains("the tile 0 that the tile set \"props\" lacks")
    );
    let all = entities(&mut trial.session);
    let mut sizes: Vec<_> = all
        .iter()
        .filter_map(|it| it["components"].get("TileLayer"))
        .map(|it| it["cell_size"].to_string())
        .collect();
    sizes.sort();
    assert_eq!(sizes, ["[0,0]", "[16,16]"]);
}

#[test]
fn objects_keep_their_places_and_properties_through_groups() {
    let body = r#"<group name="Far" offsetx="4" offsety="8" opacity="0.5" parallaxx="0.5">
        <objectgroup name="Things" opacity="0.5" parallaxx="0.5" mode="add">
          <object id="1" name="Torch" type="light" gid="2147483654" x="10" y="20" width="32" height="16" rotation="180">
            <properties><property name="opens" type="object" value="2"/><property name="fuel &amp; air" type="int" value="3"/></properties>
          </object>
          <object id="2" name="Door" x="1" y="2" width="3" height="4" visible="0"/>
          <object id="3" name="Path"><polyline points="0,0 5,6"/></object>
        </objectgroup></group>"#;
    let mut trial = Trial::new();
    let result = trial.import(&map(body)).unwrap();
    assert_eq!(result["objects"], 3);
    let skipped = result["skipped"].to_string();
    assert!(
        skipped.contains("blend mode") && skipped.contains("Path"),
        "{skipped}"
    );
    let (torch, door) = (
        trial.named("Torch")["components"].take(),
        trial.named("Door"),
    );
    assert_eq!(
        torch["Transform"]["translation"],
        json!([10.0, -20.0, 0.25])
    );
    assert_eq!(torch["Transform"]["rotation"][2], -1.0);
    assert_eq!(torch["Anchor"], json!([-0.5, -0.5]));
    assert_eq!(
        torch["Sprite"]["rect"],
        json!({"min": [19.0, 19.0], "max": [35.0, 35.0]})
    );
    assert_eq!(
        (
            &torch["Sprite"]["flip_x"],
            &torch["Sprite"]["color"]["Srgba"]["alpha"]
        ),
        (&json!(true), &json!(0.25))
    );
    assert_eq!(
        torch["Metadata"],
        json!({"class": "light", "values": {"fuel & air": {"Int": 3}, "opens": {"Entity": door["id"]}}})
    );
    assert_eq!(
        door["components"]["WorldShape"]["outline"],
        json!([[0.0, 0.0], [0.0, -4.0], [3.0, -4.0], [3.0, 0.0]])
    );
    assert_eq!(door["components"]["Visibility"], "Hidden");
    assert_eq!(
        trial.named("Things")["components"]["Parallax"],
        json!({"factor": [0.25, 1.0], "origin": [-4.0, 8.0]})
    );

    run(
        &mut trial.session,
        "tiled.import",
        json!({"map": "maps/a.tmx", "solid": true}),
    )
    .unwrap();
    let all = entities(&mut trial.session);
    let count = |name| {
        all.iter()
            .filter(|entity| entity["components"].get(name).is_some())
            .count()
    };
    assert_eq!(
        (
            count("Camera2d"),
            count("WorldShape"),
            count("WorldShapeSolid")
        ),
        (1, 2, 1)
    );
}

#[test]
fn a_bad_map_is_refused_with_its_cause_and_changes_nothing() {
    let mut trial = Trial::new();
    fs::write(trial.site.path("project/outside.tsx"), SHEET).unwrap();
    fs::write(
        trial.site.path("project/assets/maps/loop.tx"),
        r#"<template><object template="../maps/loop.tx"/></template>"#,
    )
    .unwrap();
    let cases = [
        (
            map("").replace("orthogonal", "isometric"),
            "unsupported_map",
            "isometric",
        ),
        ("{}".to_owned(), "unsupported_map", "JSON"),
        (String::new(), "bad_map", "a.tmx"),
        (map("").replace("</map>", ""), "bad_map", "ends too soon"),
        (
            map(&layer(r#"<data encoding="csv">1,2</data>"#)),
            "bad_map",
            "fewer cells",
        ),
        (
            map(&layer(
                r#"<data encoding="base64" compression="zlib">AAAA</data>"#,
            )),
            "bad_map",
            "a.tmx",
        ),
        (
            map("").replace("tilecount=\"8\"", "tilecount=\"4000000000\""),
            "too_large",
            "tilecount",
        ),
        (
            map(&("<group>".repeat(200) + &"</group>".repeat(200))),
            "too_deep",
            "nested",
        ),
        (
            map(r#"<tileset firstgid="9" source="gone.tsx"/>"#),
            "missing_asset",
            "maps/gone.tsx",
        ),
        (
            map(r#"<tileset firstgid="9" source="../../outside.tsx"/>"#),
            "outside_project",
            "outside.tsx",
        ),
        (
            map(r#"<objectgroup><object template="loop.tx"/></objectgroup>"#),
            "bad_map",
            "loop.tx → maps/loop.tx",
        ),
    ];
    for (text, code, cause) in cases {
        let error = trial.import(&text).unwrap_err();
        assert!(
            error.code == code && error.message.contains(cause),
            "{code}: {} {error}",
            error.code
        );
        assert_eq!(entities(&mut trial.session).len(), 0);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            trial.site.path("project/outside.tsx"),
            trial.site.path("project/assets/maps/link.tsx"),
        )
        .unwrap();
        assert_eq!(
            trial
                .import(&map(r#"<tileset firstgid="9" source="link.tsx"/>"#))
                .unwrap_err()
                .code,
            "outside_project"
        );
    }
    let result = trial
        .import(&map(&layer("")).replace("../art", "../.."))
        .unwrap();
    assert!(
        result["skipped"][0]
            .as_str()
            .unwrap()
            .contains("outside the project")
    );
}

#[test]
fn every_public_map_has_the_counts_of_its_index() {
    let Some(levels) =
        env::var_os("DUNLIN_TEST_DATA").map(|data| PathBuf::from(data).join("levels"))
    else {
        return eprintln!("skipped: DUNLIN_TEST_DATA is not set");
    };
    let site = Site::new();
    for entry in walkdir::WalkDir::new(&levels).into_iter().flatten() {
        let copy = site
            .path("project/assets")
            .join(entry.path().strip_prefix(&levels).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy).unwrap(),
            false => fs::write(copy, fs::read(entry.path()).unwrap()).unwrap(),
        }
    }
    let mut session = open(&site, BUNDLED);
    for line in fs::read_to_string(levels.join("index.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let columns: Vec<&str> = line.split('\t').collect();
        let (file, orientation) = (columns[0], columns[11].split(' ').next().unwrap());
        let result = run(&mut session, "tiled.import", json!({ "map": file }));
        if orientation != "orthogonal" {
            assert!(result.unwrap_err().message.contains(orientation), "{file}");
            continue;
        }
        let result = result.unwrap_or_else(|error| panic!("{file}: {error}"));
        assert_eq!(
            [result["objects"].to_string(), result["tiles"].to_string()],
            [columns[4], columns[7]],
            "{file}"
        );
        let layers = entities(&mut session)
            .into_iter()
            .filter(|entity| entity["components"].get("TileLayer").is_some());
        let stored = layers.map(|layer| {
            run(&mut session, "tiles.get", json!({"entity": layer["id"]})).unwrap()["count"]
                .as_u64()
                .unwrap()
        });
        assert_eq!(result["tiles"], stored.sum::<u64>(), "{file}");
        assert_eq!(
            session
                .check()
                .into_iter()
                .find(|problem| problem.is_error()),
            None,
            "{file}"
        );
        run(&mut session, "document.undo", json!({})).unwrap();
        assert_eq!(entities(&mut session).len(), 0, "{file}");
    }
}
