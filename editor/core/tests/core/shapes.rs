//! Describing, checking and editing shapes.

mod clones;

use std::{fs::read_to_string, path::Path};

use dunlin_core::{Problems, shapes::Shape, spatial::world_from_local};
use glam::{DVec3, Vec2};
use serde_json::{Value as Json, json};

use crate::support::*;

const SQUARE: &str = "[(0, 0), (10, 0), (10, 10), (0, 10)]";
const ICE: (&str, &str) = (
    "ice.prop.ron",
    r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base", values: (friction: 0.0))"#,
);

fn shape(id: &str, outline: &str, rest: &str) -> String {
    format!(r#""{id}": (components: {{"WorldShape": (outline: {outline}), {rest}}}),"#)
}

fn clone_of(id: &str, source: &str) -> String {
    format!(r#""{id}": (components: {{"WorldShapeClone": (source: "{source}")}}),"#)
}

/// A square whose top is one-way and whose left side is ice, beside `others`.
fn solid(others: &str) -> Fixture {
    let edges =
        r#""WorldShapeSolid": (edges: [(index: 2, one_way: true), (index: 3, surface: "ice")])"#;
    Fixture::new(&[ICE, (MAIN, &scene(&(shape("a", SQUARE, edges) + others)))])
}

/// The areas of the triangles and of the parts, and the codes of the problems.
fn info(fixture: &mut Fixture, entity: &str) -> ([f64; 2], Vec<String>) {
    let info = fixture.ok("shape.info", json!({"entity": entity}));
    let area = |key: &str| {
        let pieces: Vec<Vec<[f64; 2]>> = serde_json::from_value(info[key].clone()).unwrap();
        let doubled = |ring: &Vec<[f64; 2]>| {
            let fan = ring.windows(2).map(|pair| {
                pair.iter()
                    .map(|at| glam::DVec2::from(*at) - glam::DVec2::from(ring[0]))
                    .collect::<Vec<_>>()
            });
            fan.map(|arms| arms[0].perp_dot(arms[1])).sum::<f64>()
        };
        pieces.iter().map(doubled).sum::<f64>() / 2.0
    };
    let codes = info["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["code"].as_str().unwrap().to_owned());
    ([area("triangles"), area("parts")], codes.collect())
}

fn read(fixture: &mut Fixture, entity: &str) -> Shape {
    Shape::of(
        fixture.session.scene(&path(MAIN)).unwrap(),
        &entity.parse().unwrap(),
    )
    .unwrap()
}

/// Each edge that is not plain, by its ends.
fn special(fixture: &mut Fixture, entity: &str) -> Vec<String> {
    let shape = read(fixture, entity);
    let edges = shape.polygon.edges().filter_map(|edge| {
        let data = shape.edge(edge.id)?;
        Some(format!(
            "{} {}-{}",
            data.surface.as_deref().unwrap_or("one-way"),
            edge.start,
            edge.end
        ))
    });
    let mut edges: Vec<_> = edges.collect();
    edges.sort();
    edges
}

#[test]
fn the_shared_polygons_are_covered_or_reported() {
    let Some(data) = std::env::var_os("DUNLIN_TEST_DATA") else {
        return println!("skipped: DUNLIN_TEST_DATA is not set");
    };
    let folder = Path::new(&data).join("polygons");
    let mut fixture = Fixture::with("");
    for row in read_to_string(folder.join("index.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let cells: Vec<_> = row.split('\t').collect();
        let rings: Vec<Json> = serde_json::from_str(
            &read_to_string(folder.join(format!("fixtures/{}.json", cells[0]))).unwrap(),
        )
        .unwrap();
        let components = json!({"WorldShape": {"outline": rings[0], "holes": rings[1..]}});
        let id = fixture.ok(
            "entity.create",
            json!({"name": "", "components": components}),
        )["id"]
            .take();
        let (areas, problems) = info(&mut fixture, id.as_str().unwrap());
        if cells[3] == "true" {
            let listed: f64 = cells[5].parse().unwrap();
            assert!(
                problems.is_empty()
                    && areas
                        .iter()
                        .all(|area| (area - listed).abs() <= listed * 1e-4),
                "{row}: {areas:?}"
            );
        } else {
            assert!(areas[0] > 0.0 || !problems.is_empty(), "{row}");
        }
    }
}

#[test]
fn a_new_shape_is_a_square_and_a_bow_tie_is_drawn_and_reported() {
    let mut fixture = Fixture::with(
        &(shape("tie", "[(0, 0), (2, 2), (2, 0), (0, 2)]", "")
            + "\n"
            + &shape("line", "[(0, 0), (1, 1)]", "")),
    );
    fixture.ok(
        "entity.create",
        json!({"name": "", "id": "new", "components": {"WorldShapeTrigger": {}}}),
    );
    assert_eq!(info(&mut fixture, "new"), ([128.0 * 128.0; 2], vec![]));
    assert_eq!(
        info(&mut fixture, "tie"),
        ([2.0; 2], vec!["crossing_shape".into()])
    );
    assert_eq!(
        fixture.ok("shape.info", json!({"entity": "tie"}))["problems"][0]["point"],
        json!([1.0, 1.0])
    );
    fixture.undo();
    assert_eq!(
        fixture.problems(),
        [
            "crossing_shape main.scene.ron:4",
            "degenerate_shape main.scene.ron:5"
        ]
    );
    fixture.ok("entity.create", json!({"name": "", "id": "empty"}));
    fixture.refused(
        "shape.info",
        json!({"entity": "empty"}),
        "missing_component",
    );
}

#[test]
fn a_clone_follows_its_source_also_inside_an_instance() {
    let prefab = scene(&format!(
        r#""root": (), "s": (parent: "root", components: {{"WorldShape": (outline: {SQUARE})}}),
        "c": (parent: "root", components: {{"WorldShapeClone": (source: "s")}}),"#
    ));
    let mut fixture = Fixture::new(&[
        ("p.scene.ron", &prefab),
        (MAIN, &scene(&clone_of("far", "i/c"))),
    ]);
    fixture.ok(
        "prefab.instantiate",
        json!({"prefab": "p.scene.ron", "id": "i"}),
    );
    fixture.ok("shape.move_vertices", json!({"entity": "far", "vertices": [{"index": 1}, {"index": 2}], "points": [[20, 0], [20, 10]]}));
    for entity in ["i/s", "i/c", "far"] {
        assert_eq!(info(&mut fixture, entity), ([200.0; 2], vec![]));
    }
    assert_eq!(fixture.codes(), [""; 0]);
    fixture.saved();
    assert_eq!(fixture.read("p.scene.ron"), prefab);
    fixture.refused(
        "shape.flip",
        json!({"entities": ["far"], "axis": "x"}),
        "is_clone",
    );
}

#[test]
fn a_broken_clone_is_reported_as_soon_as_its_source_changes() {
    let mut fixture = Fixture::with(
        &[
            shape("a", SQUARE, ""),
            clone_of("b", "a"),
            clone_of("c", "b"),
            r#""plain": (),"#.into(),
        ]
        .concat(),
    );
    fixture.dump();
    let mut live = Problems::default();
    let mut check = |fixture: &mut Fixture, expected: &[&str]| {
        let changes = fixture.session.take_changes();
        live.update(&fixture.session, &changes);
        assert_eq!(
            live.all().map(|problem| problem.code).collect::<Vec<_>>(),
            expected
        );
        assert_eq!(fixture.codes().len(), expected.len());
    };
    check(&mut fixture, &[]);
    let source = |value: Json| json!({"entities": ["b"], "component": "WorldShapeClone", "field": "source", "value": value});
    let breaks = [
        ("field.set", source(Json::Null), &["missing_source"; 2][..]),
        ("field.set", source(json!("plain")), &["missing_source"; 2]),
        (
            "component.add",
            json!({"entities": ["a"], "component": "WorldShapeClone", "value": {"source": "c"}}),
            &["clone_cycle"; 3],
        ),
    ];
    for (command, arguments, expected) in breaks {
        fixture.ok(command, arguments);
        check(&mut fixture, expected);
        assert_eq!(
            info(&mut fixture, "c"),
            ([0.0; 2], vec![expected[1].to_owned()])
        );
        fixture.undo();
        check(&mut fixture, &[]);
    }
}

#[test]
fn edge_data_follows_every_edit_and_undo_is_exact() {
    let (top, left) = ("one-way [10, 10]-[0, 10]", "ice [0, 10]-[0, 0]");
    let outline = |points: Json| json!({"entities": ["a"], "component": "WorldShape", "field": "outline", "value": points});
    let edits = [
        (
            "shape.split_edge",
            json!({"entity": "a", "edge": {"index": 0}}),
            vec![left, top],
        ),
        (
            "shape.split_edge",
            json!({"entity": "a", "edge": {"index": 2}, "at": [4, 12]}),
            vec![left, "one-way [10, 10]-[4, 12]", "one-way [4, 12]-[0, 10]"],
        ),
        (
            "shape.delete_vertices",
            json!({"entity": "a", "vertices": [{"index": 1}]}),
            vec![left, top],
        ),
        (
            "shape.delete_vertices",
            json!({"entity": "a", "vertices": [{"index": 0}]}),
            vec!["ice [0, 10]-[10, 0]", top],
        ),
        (
            "shape.delete_edge",
            json!({"entity": "a", "edge": {"index": 1}}),
            vec![left, "one-way [10, 5]-[0, 10]"],
        ),
        (
            "shape.delete_edge",
            json!({"entity": "a", "edge": {"index": 3}}),
            vec!["one-way [10, 10]-[0, 5]"],
        ),
        (
            "shape.flip",
            json!({"entities": ["a"], "axis": "x"}),
            vec![left, "one-way [-10, 10]-[0, 10]"],
        ),
        (
            "shape.cut",
            json!({"entity": "a", "points": [[2, 2], [4, 2], [3, 4]]}),
            vec![left, top],
        ),
        (
            "shape.cut",
            json!({"entity": "a", "points": [[4, 8], [6, 8], [6, 12], [4, 12]]}),
            vec![left, "one-way [10, 10]-[6, 10]", "one-way [4, 10]-[0, 10]"],
        ),
        (
            "shape.set_edges",
            json!({"entity": "a", "edges": [{"index": 3}], "surface": ""}),
            vec![top],
        ),
        (
            "field.set",
            outline(json!([[0, 0], [5, -1], [10, 0], [10, 10], [0, 10]])),
            vec![left, top],
        ),
        (
            "field.set",
            outline(json!([[0, 0], [10, 10], [0, 10]])),
            vec![left, top],
        ),
    ];
    let mut fixture = solid("");
    let before = fixture.saved();
    for (command, arguments, expected) in edits {
        fixture.ok(command, arguments.clone());
        assert_eq!(
            special(&mut fixture, "a"),
            expected,
            "{command} {arguments}"
        );
        assert_eq!(fixture.codes(), [""; 0]);
        fixture.undo();
        assert_eq!(fixture.saved(), before);
    }
}

#[test]
fn a_ring_keeps_three_vertices_and_a_hole_can_be_filled() {
    let mut fixture = solid("");
    fixture.ok(
        "shape.cut",
        json!({"entity": "a", "points": [[2, 2], [4, 2], [2, 4]]}),
    );
    assert_eq!(info(&mut fixture, "a").0, [98.0; 2]);
    let hole = |indices: &[usize]| json!({"entity": "a", "vertices": indices.iter().map(|index| json!({"hole": 0, "index": index})).collect::<Vec<_>>()});
    let refusals = [
        ("shape.delete_vertices", hole(&[1]), "too_few_vertices"),
        ("shape.delete_vertices", hole(&[3]), "no_such_item"),
        (
            "shape.delete_vertices",
            json!({"entity": "a", "vertices": [{"index": 0}, {"index": 2}]}),
            "too_few_vertices",
        ),
        (
            "shape.delete_edge",
            json!({"entity": "a", "edge": {"hole": 0, "index": 0}}),
            "too_few_vertices",
        ),
        (
            "shape.split_edge",
            json!({"entity": "a", "edge": {"hole": 1, "index": 0}}),
            "no_such_item",
        ),
        (
            "shape.split_edge",
            json!({"entity": "a", "edge": {"index": 0}, "at": [1e300, 0]}),
            "out_of_range",
        ),
        (
            "shape.cut",
            json!({"entity": "a", "points": [[20, 2], [24, 2], [22, 4]]}),
            "no_overlap",
        ),
        (
            "shape.cut",
            json!({"entity": "a", "points": [[-50, -1], [50, -1], [0, 90]]}),
            "nothing_left",
        ),
        (
            "shape.set_edges",
            json!({"entity": "a", "edges": [], "surface": "node_base"}),
            "wrong_property",
        ),
    ];
    for (command, arguments, code) in refusals {
        fixture.refused(command, arguments, code);
    }
    fixture.ok("shape.delete_vertices", hole(&[0, 1, 2]));
    assert_eq!(info(&mut fixture, "a").0, [100.0; 2]);
    fixture.set("a", "WorldShapeSolid", "edges[0].index", json!(9));
    assert_eq!(fixture.codes(), ["stale_edge"]);
}

#[test]
fn moving_the_pivot_leaves_vertices_and_children_in_place() {
    let turned = r#""Transform": (translation: (7, 3, 1), rotation: (0, 0, 0.38268343, 0.9238795), scale: (2, -3, 1))"#;
    let children = r#""kid": (parent: "a", components: {"Transform": (translation: (1, 2, 0))}), "bare": (parent: "a"),"#;
    let mut fixture = Fixture::with(&(shape("a", SQUARE, turned) + children));
    let places = |fixture: &mut Fixture| {
        let outline = read(fixture, "a").polygon.outline;
        let view = fixture.session.scene(&path(MAIN)).unwrap();
        let world = |id: &str, point: Vec2| {
            world_from_local(view, Some(&id.parse().unwrap()))
                .transform_point3(point.extend(0.0).as_dvec3())
        };
        let vertices = outline.into_iter().map(|point| world("a", point));
        vertices
            .chain(["kid", "bare"].map(|id| world(id, Vec2::ZERO)))
            .collect::<Vec<DVec3>>()
    };
    let (before, text) = (places(&mut fixture), fixture.saved());
    for (command, arguments, corner) in [
        (
            "shape.move_pivot",
            json!({"entity": "a", "to": [2.5, -4]}),
            [-2.5, 4.0],
        ),
        ("shape.center_pivot", json!({"entities": ["a"]}), [-5.0; 2]),
    ] {
        fixture.ok(command, arguments);
        assert_eq!(read(&mut fixture, "a").polygon.outline[0], corner.into());
        assert!(
            places(&mut fixture)
                .iter()
                .zip(&before)
                .all(|(now, then)| now.abs_diff_eq(*then, 1e-5))
        );
        fixture.undo();
        assert_eq!(fixture.saved(), text);
    }
}

#[test]
fn shapes_combine_where_they_are_in_the_world() {
    // A bar from (4, -5) to (6, 15), lying down and mirrored in its own space.
    let turned = r#""Transform": (translation: (4, -5, 0), rotation: (0, 0, 0.70710677, 0.70710677), scale: (2, -1, 1))"#;
    let mut fixture = solid(&shape("bar", "[(0, 0), (10, 0), (10, 2), (0, 2)]", turned));
    for (command, areas) in [
        ("shape.union", &[120.0][..]),
        ("shape.subtract", &[40.0, 40.0]),
        ("shape.intersect", &[20.0]),
    ] {
        let ids: Vec<String> = serde_json::from_value(
            fixture.ok(command, json!({"entity": "a", "others": ["bar"]}))["ids"].take(),
        )
        .unwrap();
        let found: Vec<_> = ids.iter().map(|id| info(&mut fixture, id).0[0]).collect();
        assert_eq!(
            (found.as_slice(), fixture.ids().len()),
            (areas, areas.len()),
            "{command}"
        );
        assert!(ids.iter().all(|id| {
            special(&mut fixture, id)
                .iter()
                .any(|edge| edge.starts_with("one-way"))
        }));
        fixture.undo();
    }
    fixture.ok(
        "entity.create",
        json!({"name": "", "id": "kid", "parent": "bar"}),
    );
    fixture.ok("shape.union", json!({"entity": "a", "others": ["bar"]}));
    assert_eq!(
        (fixture.ids().len(), fixture.get("bar", "WorldShape")),
        (3, Json::Null)
    );
}

#[test]
fn a_drawn_shape_has_its_pivot_in_the_middle() {
    let mut fixture = Fixture::with("");
    fixture.ok(
        "shape.create",
        json!({"id": "a", "outline": [[10, 0], [30, 0], [30, 8]], "role": "trigger"}),
    );
    assert_eq!(
        fixture.get("a", "Transform")["translation"],
        json!([20.0, 4.0, 0.0])
    );
    assert_eq!(
        fixture.get("a", "WorldShape")["outline"],
        json!([[-10.0, -4.0], [10.0, -4.0], [10.0, 4.0]])
    );
    assert_eq!(
        fixture.get("a", "WorldShapeTrigger")["occupied"],
        json!(false)
    );
    fixture.refused(
        "shape.create",
        json!({"outline": [[0, 0], [1, 1]]}),
        "too_few_vertices",
    );
}

#[test]
fn random_edits_of_random_polygons_keep_them_covered_and_undo_exactly() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(3..12);
        let star = (0..count).map(|at| {
            Vec2::from_angle(std::f32::consts::TAU * at as f32 / count as f32)
                * (20.0 + 80.0 * random.f32())
        });
        let outline: Vec<_> = star
            .map(|point| format!("({:?}, {:?})", point.x, point.y))
            .collect();
        let edges = r#""WorldShapeSolid": (edges: [(index: 1, one_way: true)])"#;
        let mut fixture = Fixture::with(&shape("a", &format!("[{}]", outline.join(", ")), edges));
        let (before, mut steps) = (fixture.saved(), 0);
        for _ in 0..12 {
            let index =
                json!({"index": random.usize(..read(&mut fixture, "a").polygon.outline.len())});
            let kind = random.u8(..7);
            let mut point = || json!([random.i8(..), random.i8(..)]);
            let (command, arguments) = match kind {
                0 => ("shape.split_edge", json!({"entity": "a", "edge": index})),
                1 => (
                    "shape.delete_vertices",
                    json!({"entity": "a", "vertices": [index]}),
                ),
                2 => ("shape.delete_edge", json!({"entity": "a", "edge": index})),
                3 => (
                    "shape.move_vertices",
                    json!({"entity": "a", "vertices": [index], "points": [point()]}),
                ),
                4 => (
                    "shape.cut",
                    json!({"entity": "a", "points": [point(), point(), point()]}),
                ),
                5 => ("shape.move_pivot", json!({"entity": "a", "to": point()})),
                _ => ("shape.flip", json!({"entities": ["a"], "axis": "y"})),
            };
            let unedited = fixture.dump();
            if let Err(refusal) = fixture.attempt(command, arguments) {
                assert!(
                    ["too_few_vertices", "no_overlap", "nothing_left"].contains(&refusal.code),
                    "{seed}: {refusal}"
                );
                assert_eq!(fixture.dump(), unedited, "{seed}");
            }
            steps += usize::from(fixture.dump() != unedited);
            let polygon = read(&mut fixture, "a").polygon;
            let areas = info(&mut fixture, "a").0;
            assert!(
                polygon.rings().all(|(_, ring)| ring.len() >= 3),
                "{seed} {command}"
            );
            assert!(
                areas
                    .iter()
                    .all(|area| (area - polygon.area()).abs() <= 0.01 + polygon.area() * 1e-4),
                "{seed} {command}"
            );
            assert!(!fixture.codes().contains(&"stale_edge"), "{seed} {command}");
        }
        (0..steps).for_each(|_| fixture.undo());
        assert_eq!(fixture.saved(), before, "{seed}");
    }
}
