//! The earcut test polygons, with areas and validity as GEOS judges them.

use std::fs::read_to_string;
use std::path::Path;

use dunlin_geometry::Polygon;

use crate::support::*;

#[test]
fn valid_polygons_are_covered_and_invalid_ones_are_drawn_or_reported() {
    let Some(data) = std::env::var_os("DUNLIN_TEST_DATA") else {
        println!("skipped: DUNLIN_TEST_DATA is not set");
        return;
    };
    let folder = Path::new(&data).join("polygons");
    let (mut valid, mut invalid) = (0, 0);
    let index = read_to_string(folder.join("index.tsv")).unwrap();
    for row in index.lines().skip(1) {
        let [name, _, _, is_valid, reason, area] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not six columns: {row}");
        };
        let text = read_to_string(folder.join(format!("fixtures/{name}.json"))).unwrap();
        let rings: Vec<Vec<(f64, f64)>> = serde_json::from_str(&text).unwrap();
        let holes = rings[1..].iter().map(|hole| ring(hole)).collect();
        let shape = Polygon::new(ring(&rings[0]), holes);
        let problems = shape.problems();
        println!("{name}: {} problems", problems.len());
        if is_valid == "true" {
            valid += 1;
            assert_eq!(problems, []);
            check_cover(&shape, area.parse().unwrap());
        } else {
            invalid += 1;
            let drawn = covered_areas(&shape).iter().all(|&area| area > 0.0);
            // Holes that touch and so cut the inside in two harm nothing, and are allowed.
            let allowed = reason.starts_with("Interior is disconnected");
            assert!(!problems.is_empty() || (allowed && drawn), "{name}");
        }
    }
    assert_eq!((valid, invalid), (31, 28));
}
