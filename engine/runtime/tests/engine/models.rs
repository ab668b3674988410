//! glTF models.

use std::{env, fs, path::Path};

use bevy::{gltf::GltfMeshName, prelude::*};
use dunlin_engine::components::{Model, Surface};

use crate::support::{Game, MAIN, scene};

/// Two scenes, of which the second is the default. Both have a triangle, and the second a camera too.
const MODEL: &str = r#"{
    "asset": {"version": "2.0"}, "scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1, 2]}],
    "nodes": [{"mesh": 0}, {"mesh": 1, "name": "Pond"}, {"camera": 0}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.1}}],
    "meshes": [{"name": "First", "primitives": [{"attributes": {"POSITION": 0}}]}, {"name": "Second", "primitives": [{"attributes": {"POSITION": 0}, "mode": 4}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "side%20file.bin"}]
}"#;

fn ice(friction: f32) -> String {
    format!(
        r#"Property(format: 1, name: "ice", manual: true, parent_name: "surface_base", values: (friction: {friction}))"#
    )
}

fn placed(model: &str, fields: &str) -> (Game, Entity) {
    let entities = format!(r#""a": (components: {{"Model": (path: "m#1/A.GLTF", {fields})}})"#);
    let mut game = Game::new(&[
        (MAIN, &scene(&entities)),
        ("m#1/A.GLTF", model),
        ("ice.prop.ron", &ice(0.25)),
    ]);
    game.write("m#1/side file.bin", [0; 36]);
    let root = game.start(MAIN);
    (game, root)
}

fn meshes(game: &Game) -> Vec<&str> {
    game.all::<GltfMeshName>()
        .into_iter()
        .map(|name| name.0.as_str())
        .collect()
}

#[test]
fn a_model_shows_its_default_scene_without_cameras_and_follows_its_fields_and_its_file() {
    let (mut game, root) = placed(MODEL, "");
    assert!(meshes(&game) == ["Second"] && game.all::<Camera>().is_empty());
    game.rewrite("m#1/A.GLTF", MODEL.replace("Second", "Changed"));
    game.until(|game| meshes(game) == ["Changed"]);
    assert!(game.all::<Camera>().is_empty());

    let entity = game.find(root, "a").unwrap().id();
    game.app.world_mut().get_mut::<Model>(entity).unwrap().scene = Some(0);
    game.settle();
    assert_eq!(meshes(&game), ["First"]);
    game.app.world_mut().entity_mut(entity).remove::<Model>();
    game.settle();
    assert!(meshes(&game).is_empty() && game.heard().problems.is_empty());
}

#[test]
fn instances_share_their_meshes_and_materials() {
    let prefab = r#""top": (components: {"Shape3d": (), "PbrMaterial": (metallic: 1.0)}),
        "model": (parent: "top", components: {"Model": (path: "A.gltf")}),
        "flat": (parent: "top", components: {"Shape2d": ()}),
        "land": (parent: "top", components: {"WorldShape": (outline: [(0, 0), (9, 0), (0, 9)])})"#;
    let instances = (0..20).map(|at| format!(r#""i{at}": (prefab: "part.scene.ron"),"#));
    let mut game = Game::new(&[
        (MAIN, &scene(&instances.collect::<String>())),
        ("part.scene.ron", &scene(prefab)),
        ("A.gltf", MODEL),
    ]);
    game.write("side file.bin", [0; 36]);
    game.start(MAIN);
    /// How many entities have the component, and how many assets they have between them.
    fn count<C: Component, A: Asset>(game: &Game, id: fn(&C) -> AssetId<A>) -> (usize, usize) {
        let ids: Vec<_> = game.all().into_iter().map(id).collect();
        (
            ids.len(),
            std::collections::HashSet::<_>::from_iter(ids).len(),
        )
    }
    assert_eq!(count(&game, |it: &Mesh3d| it.id()), (40, 2));
    assert_eq!(count(&game, |it: &Mesh2d| it.id()), (40, 2));
    assert_eq!(
        count(&game, |it: &MeshMaterial2d<ColorMaterial>| it.id()),
        (40, 2)
    );
    // With no renderer, a model's own materials may not be made.
    let (users, materials) = count(&game, |it: &MeshMaterial3d<StandardMaterial>| it.id());
    assert!(users >= 20 && users == 20 * materials);
}

#[test]
fn a_mesh_takes_a_surface_property_and_follows_it() {
    for name in ["Pond", "Second"] {
        let (mut game, _) = placed(MODEL, &format!(r#"surfaces: {{"{name}": "ice"}}"#));
        let friction = |game: &Game| {
            game.all::<Surface>()
                .iter()
                .map(|surface| surface.get::<f32>("friction"))
                .collect::<Vec<_>>()
        };
        assert_eq!(friction(&game), [Some(0.25)]);
        game.rewrite("ice.prop.ron", ice(0.125));
        game.until(|game| friction(game) == [Some(0.125)]);
    }
}

#[test]
fn a_model_that_fails_is_reported_with_its_cause_and_heals() {
    let instanced = MODEL.replace(
        r#""scene": 1"#,
        r#""extensionsUsed": ["EXT_mesh_gpu_instancing"], "scene": 1"#,
    );
    for (model, fields, cause) in [
        (
            &MODEL.replace(r#""mode": 4"#, r#""mode": 6"#)[..],
            "",
            "TriangleFan",
        ),
        (&MODEL.replace("side%20file", "lost"), "", "lost.bin"),
        (&MODEL.replace("side%20file", "%ff"), "", "damaged"),
        (&instanced, "", "EXT_mesh_gpu_instancing"),
        ("not a model", "", "invalid glTF"),
        (MODEL, "scene: 2", "no scene 2"),
    ] {
        let (mut game, _) = placed(model, fields);
        let problems = &game.heard().problems;
        assert!(
            !problems.is_empty()
                && problems
                    .iter()
                    .all(|one| one.starts_with("assets/m#1/A.GLTF: ") && one.contains(cause)),
            "{cause}: {problems:?}"
        );
        if fields.is_empty() {
            game.rewrite("m#1/A.GLTF", MODEL);
            game.until(|game| meshes(game) == ["Second"]);
        }
    }
}

#[test]
fn a_model_appears_when_its_missing_buffer_does() {
    let (mut game, _) = placed(&MODEL.replace("side%20file", "late"), "");
    game.rewrite("m#1/late.bin", [0; 36]);
    game.until(|game| meshes(game) == ["Second"]);
}

#[test]
fn every_sample_model_draws_or_names_the_feature_that_bevy_lacks() {
    let Some(data) = env::var_os("DUNLIN_TEST_DATA") else {
        return println!("skipped: DUNLIN_TEST_DATA is not set");
    };
    let samples = Path::new(&data).join("gltf");
    let index = fs::read_to_string(samples.join("index.tsv")).unwrap();
    let mut game = Game::new(&[]);
    for (at, row) in index.lines().skip(1).enumerate() {
        let (file, extension) = (
            row.split('\t').next().unwrap(),
            row.split('\t').next_back().unwrap(),
        );
        let folder = file.rsplit_once('/').unwrap().0;
        for entry in fs::read_dir(samples.join(folder))
            .unwrap()
            .map(Result::unwrap)
        {
            game.write(
                &format!("{folder}/{}", entry.file_name().display()),
                fs::read(entry.path()).unwrap(),
            );
        }
        let level = format!("{at}.scene.ron");
        game.write(
            &level,
            scene(&format!(
                r#""a": (components: {{"Model": (path: "{file}")}})"#
            )),
        );
        let before = game.heard().problems.len();
        let root = game.start(&level);
        let problems = game.heard().problems[before..].join("\n");
        match if file.contains("PrimitiveModes") {
            "LineLoop"
        } else {
            extension
        } {
            "" => assert!(
                problems.is_empty() && !game.all::<Mesh3d>().is_empty(),
                "{file}: {problems}"
            ),
            feature => assert!(problems.contains(feature), "{file}: {problems}"),
        }
        game.app.world_mut().despawn(root);
    }
}
