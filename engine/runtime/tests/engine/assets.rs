//! Images, meshes, materials, skies and sounds.

use std::io::Cursor;

use bevy::{
    image::{ImageFilterMode, ImageSampler},
    light::Skybox,
    prelude::*,
};
use dunlin_data::Filter;
use dunlin_engine::{ImageFilters, components::Shape3d, prelude::*};

use crate::support::{Game, MAIN, path, scene};

fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(width, height, |x, y| color(x, y).into());
    picture
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// Two silent samples.
fn wav() -> Vec<u8> {
    let numbers = |numbers: &[u32]| {
        numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect::<Vec<u8>>()
    };
    [
        b"RIFF",
        &numbers(&[40])[..],
        b"WAVEfmt ",
        &numbers(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]),
        b"data",
        &numbers(&[4, 0]),
    ]
    .concat()
}

fn image<'a>(game: &'a Game, handle: &Handle<Image>) -> &'a Image {
    game.app
        .world()
        .resource::<Assets<Image>>()
        .get(handle)
        .unwrap()
}

#[test]
fn images_are_filtered_by_project_and_by_image() {
    let entities = r#""a": (components: {"Sprite": (image: "A#.PNG")}), "b": (components: {"Sprite": (image: "b.png")})"#;
    let mut game = Game::new(&[(MAIN, &scene(entities))]);
    ["A#.PNG", "b.png"]
        .iter()
        .for_each(|file| game.write(file, png(1, 1, |_, _| [0; 3])));
    let mut filters = game.app.world_mut().resource_mut::<ImageFilters>();
    filters.0.filter = Filter::Nearest;
    filters.0.filters.insert(path("b.png"), Filter::Linear);
    let root = game.start(MAIN);
    let sharp = |game: &Game| {
        ["a", "b"].map(|id| {
            let sampler = &image(game, &game.get::<Sprite>(root, id).image).sampler;
            matches!(sampler, ImageSampler::Descriptor(sampler) if sampler.mag_filter == ImageFilterMode::Nearest)
        })
    };
    assert_eq!(sharp(&game), [true, false]);
    game.rewrite("A#.PNG", png(2, 2, |_, _| [0; 3]));
    game.until(|game| image(game, &game.get::<Sprite>(root, "a").image).width() == 2);
    assert_eq!(sharp(&game), [true, false]);

    let mut filters = game.app.world_mut().resource_mut::<ImageFilters>();
    filters.0.filter = Filter::Linear;
    filters.0.filters.insert(path("b.png"), Filter::Nearest);
    game.app.update();
    assert_eq!(sharp(&game), [false, true]);
}

#[test]
fn equal_meshes_and_materials_are_shared() {
    let entities = r##""a": (components: {"Shape3d": (), "Shape2d": ()}), "b": (components: {"Shape3d": (), "Shape2d": (color: "#f00")}),
        "c": (components: {"Shape3d": (shape: Sphere()), "PbrMaterial": (base_color_texture: "c.png", normal_texture: "n.png")})"##;
    let mut game = Game::new(&[(MAIN, &scene(entities))]);
    ["c.png", "n.png"]
        .iter()
        .for_each(|file| game.write(file, png(1, 1, |_, _| [0; 3])));
    let root = game.start(MAIN);
    let solid = |id| {
        (
            game.get::<Mesh3d>(root, id).id(),
            game.get::<MeshMaterial3d<StandardMaterial>>(root, id).id(),
        )
    };
    let flat = |id| {
        (
            game.get::<Mesh2d>(root, id).id(),
            game.get::<MeshMaterial2d<ColorMaterial>>(root, id).id(),
        )
    };
    assert!(
        solid("a") == solid("b") && solid("a").0 != solid("c").0 && solid("a").1 != solid("c").1
    );
    assert!(flat("a").0 == flat("b").0 && flat("a").1 != flat("b").1);

    let material = game
        .app
        .world()
        .resource::<Assets<StandardMaterial>>()
        .get(solid("c").1)
        .unwrap();
    let is_colour = |texture: &Option<Handle<Image>>| {
        image(&game, texture.as_ref().unwrap())
            .texture_descriptor
            .format
            .is_srgb()
    };
    assert!(is_colour(&material.base_color_texture) && !is_colour(&material.normal_map_texture));

    let (c, sphere) = (game.find(root, "c").unwrap().id(), solid("c").0);
    game.app.world_mut().entity_mut(c).remove::<Shape3d>();
    game.until(|game| !game.app.world().resource::<Assets<Mesh>>().contains(sphere));
}

#[test]
fn every_shape_has_a_mesh_at_any_size() {
    let solids = [
        "Cuboid(size: (N, N, N))",
        "Sphere(radius: N)",
        "Plane(size: (N, N))",
        "Cylinder(radius: N, height: N)",
        "Capsule(radius: N, length: N)",
        "Cone(radius: N, height: N)",
        "Torus(radius: N, thickness: N)",
    ];
    let flats = [
        "Rectangle(size: (N, N))",
        "Circle(radius: N)",
        "Ellipse(size: (N, N))",
        "Capsule(radius: N, length: N)",
        "Polygon(radius: N, sides: 0)",
        "Polygon(sides: 4000000000)",
        "Ring(radius: N)",
    ];
    let pairs = ["0.0", "-2.0", "inf", "3e38"].into_iter().flat_map(|size| {
        let pair = move |(solid, flat)| {
            format!(r#"(components: {{"Shape3d": (shape: {solid}), "Shape2d": (shape: {flat})}})"#)
                .replace('N', size)
        };
        solids.into_iter().zip(flats).map(pair)
    });
    let entities: Vec<_> = pairs
        .enumerate()
        .map(|(at, entity)| format!(r#""e{at}": {entity}"#))
        .collect();
    let mut game = Game::new(&[(MAIN, &scene(&entities.join(",")))]);
    game.start(MAIN);
    assert_eq!(
        (game.all::<Mesh3d>().len(), game.all::<Mesh2d>().len()),
        (entities.len(), entities.len())
    );
}

#[test]
fn a_sky_is_made_from_colours_a_panorama_or_six_faces() {
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    for (sky, file) in [
        (
            r##"(top: "#f00", horizon: "#f00", ground: "#00f")"##,
            png(1, 1, |_, _| red),
        ),
        (
            r#"(image: "sky.png")"#,
            png(64, 32, |_, y| if y < 16 { red } else { blue }),
        ),
        (
            r#"(image: "sky.png")"#,
            png(5, 30, |_, y| if y / 5 == 2 { red } else { blue }),
        ),
        (
            r#"(image: "sky.png")"#,
            png(30, 5, |x, _| if x / 5 == 2 { red } else { blue }),
        ),
    ] {
        let mut game = Game::new(&[(
            MAIN,
            &scene(&format!(r#""a": (components: {{"Sky": {sky}}})"#)),
        )]);
        game.write("sky.png", file);
        let root = game.start(MAIN);
        let (drawn, light) = (
            game.get::<Skybox>(root, "a"),
            game.get::<EnvironmentMapLight>(root, "a"),
        );
        for map in [
            drawn.image.as_ref().unwrap(),
            &light.diffuse_map,
            &light.specular_map,
        ] {
            let (map, data) = (image(&game, map), image(&game, map).data.as_ref().unwrap());
            let is_red = |face: usize| {
                let at = data.len() / 6 * face
                    + 4 * (map.width() * (map.width() / 2) + map.width() / 2) as usize;
                let texel = u32::from_le_bytes(data[at..at + 4].try_into().unwrap());
                texel & 511 > (texel >> 18) & 511
            };
            assert!(
                is_red(2) && !is_red(3),
                "{sky}: red is overhead and blue is below"
            );
        }
    }
}

#[test]
fn a_sound_plays_only_in_the_game_and_a_damaged_one_is_reported() {
    let entities = r#""a": (components: {"SoundSource": (path: "a.wav", looping: true)}), "b": (components: {"SoundSource": (path: "b.ogg")}),
        "c": (components: {"SoundSource": (path: "a.wav", playing: false)})"#;
    let mut game = Game::new(&[(MAIN, &scene(entities)), ("b.ogg", "not a sound")]);
    game.write("a.wav", wav());
    game.app.insert_resource(AppMode::Editing);
    let root = game.start(MAIN);
    assert!(game.all::<AudioPlayer>().is_empty());
    game.app.insert_resource(AppMode::Playing);
    game.settle();
    assert!(
        game.all::<AudioPlayer>().len() == 1
            && game.find(root, "a").unwrap().contains::<AudioPlayer>()
    );
    assert!(
        matches!(&game.heard().problems[..], [one] if one.starts_with("assets/b.ogg: the sound cannot be played"))
    );
}
