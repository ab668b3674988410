//! A map from Tiled, from a new project to the picture of its export.

use serde_json::json;

use crate::support::{MAIN, Project, screenshot};

/// The quarters of the tile, row by row.
const QUARTERS: [[u8; 3]; 4] = [[220, 30, 30], [30, 200, 30], [30, 30, 220], [230, 220, 40]];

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
            seen.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 8),
            "at {x}, {y}: {seen:?} is not {expected:?}"
        );
    }
}
