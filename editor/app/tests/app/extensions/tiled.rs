//! A map from Tiled, from a new project to the picture of its export.

use serde_json::json;

use crate::{
    support::{MAIN, Project, screenshot, test_data},
    window::picture::difference,
};

/// The quarters of the tile, row by row.
const QUARTERS: [[u8; 3]; 4] = [[220, 30, 30], [30, 200, 30], [30, 30, 220], [230, 220, 40]];

#[test]
fn a_map_may_be_in_utf_16_with_backslashes_in_its_paths() {
    let project = Project::new("game", &["--template", "empty"]);
    project.write(
        "sets/one.tsx",
        r#"<tileset name="one" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="..\tile.png" width="16" height="16"/></tileset>"#,
    );
    project.paint("tile.png", 16, QUARTERS[0]);
    let map = r#"<?xml version="1.0" encoding="UTF-16"?>
        <map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
          <tileset firstgid="1" source="sets\one.tsx"/>
          <layer name="Земля" width="2" height="1"><data encoding="csv">1,1</data></layer>
        </map>"#;
    let units = [0xfeff].into_iter().chain(map.encode_utf16());
    project.write(
        "wide.tmx",
        units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let imported = project.exec(&[("tiled.import", json!({"document": MAIN, "map": "wide.tmx"}))]);
    assert_eq!(imported[0]["tiles"], 2);
    assert!(
        project
            .saved()
            .iter()
            .any(|entity| entity["name"] == "Земля")
    );
    assert_eq!(project.diagnostics(), [serde_json::Value::Null; 0]);
}

#[test]
fn an_export_draws_a_tile_in_each_of_its_eight_ways() {
    let project = Project::new("game", &["--template", "empty"]);
    let tile =
        image::RgbImage::from_fn(16, 16, |x, y| QUARTERS[(y / 8 * 2 + x / 8) as usize].into());
    tile.save(project.asset("tile.png")).unwrap();
    // From the highest bit down, Tiled's flips are horizontal, vertical and diagonal.
    let cells: Vec<_> = (0..8_u32)
        .map(|flips| ((flips << 29) | 1).to_string())
        .collect();
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
          <tileset firstgid="1" name="one" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="tile.png" width="16" height="16"/></tileset>
          <layer name="Ground" width="4" height="2"><data encoding="csv">{}</data></layer>
        </map>"#,
        cells.join(",")
    );
    project.write("ways.tmx", map);
    let imported = project.exec(&[("tiled.import", json!({"document": MAIN, "map": "ways.tmx"}))]);
    assert_eq!(
        (&imported[0]["objects"], &imported[0]["tiles"]),
        (&json!(0), &json!(8))
    );
    assert_eq!(project.played(0), project.saved());

    let picture = screenshot(&project.export().path(), 1);
    let quarter = (picture.width() / 8).min(picture.height() / 4);
    let corner = [
        picture.width() / 2 - 4 * quarter,
        picture.height() / 2 - 2 * quarter,
    ];
    for (x, y) in (0..8).flat_map(|x| (0..4).map(move |y| (x, y))) {
        let flips = y / 2 * 4 + x / 2;
        let (across, down) = ((x % 2) ^ (flips >> 2), (y % 2) ^ ((flips >> 1) & 1));
        let source = if flips & 1 == 1 {
            across * 2 + down
        } else {
            down * 2 + across
        };
        let seen = picture.get_pixel(
            corner[0] + x * quarter + quarter / 2,
            corner[1] + y * quarter + quarter / 2,
        );
        let expected = QUARTERS[source as usize];
        assert!(
            difference(seen.0, expected) < 8,
            "at {x}, {y}: {seen:?} is not {expected:?}"
        );
    }
}

#[test]
fn the_sticker_knight_levels_have_their_landmarks_in_an_export() {
    let Some(maps) = test_data("levels/tiled/sticker-knight/map") else {
        return;
    };
    // Each map's size, and points of it with the colour that Tiled's own rasterizer gives them.
    let levels: [(&str, [f32; 2], &[([f32; 2], [u8; 3])]); 2] = [
        (
            "sandbox.tmx",
            [2528.0, 1440.0],
            &[
                ([1054.0, 700.0], [44, 62, 80]),
                ([912.0, 640.0], [44, 62, 80]),
                ([1120.0, 380.0], [238, 243, 245]),
                ([800.0, 1360.0], [231, 126, 36]),
            ],
        ),
        (
            "sandbox2.tmx",
            [2560.0, 992.0],
            &[
                ([120.0, 940.0], [150, 91, 165]),
                ([1800.0, 940.0], [150, 91, 165]),
                ([250.0, 330.0], [5, 7, 7]),
            ],
        ),
    ];
    for (map, size, landmarks) in levels {
        let project = Project::new("game", &["--template", "empty"]);
        project.copy(&maps, "maps");
        project.exec(&[(
            "tiled.import",
            json!({"document": MAIN, "map": format!("maps/{map}")}),
        )]);
        let picture = screenshot(&project.export().path(), 1);
        let screen = [picture.width() as f32, picture.height() as f32];
        let scale = (screen[0] / size[0]).min(screen[1] / size[1]);
        for (point, expected) in landmarks {
            let [x, y] = [0, 1]
                .map(|axis| (screen[axis] / 2.0 + (point[axis] - size[axis] / 2.0) * scale) as u32);
            let seen = picture.get_pixel(x, y).0;
            assert!(
                difference(seen, *expected) < 8,
                "{map} has {seen:?} at {point:?}"
            );
        }
    }
}

#[test]
fn the_file_that_a_property_names_ships_after_it_has_moved() {
    let project = Project::new("game", &["--template", "empty"]);
    project.write("text/story.txt", "Once");
    project.write(
        "maps/a.tmx",
        r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
          <properties><property name="story" type="file" value="../text/story.txt"/></properties></map>"#,
    );
    project.exec(&[
        (
            "tiled.import",
            json!({"document": MAIN, "map": "maps/a.tmx"}),
        ),
        (
            "asset.move",
            json!({"from": "text/story.txt", "to": "story.txt"}),
        ),
    ]);
    let game = project.export().path();
    let pack = dunlin_data::pack::Pack::open(&game.with_file_name("game.pack")).unwrap();
    assert!(pack.files().any(|(path, _)| path.as_str() == "story.txt"));
    let dump = project.dump_of(&mut project.command(&game), 0);
    assert!(json!(dump).to_string().contains(r#"{"File":"story.txt"}"#));
}
