//! A model's own materials, and a `PbrMaterial` in their place.

use image::RgbImage;
use serde_json::{Value as Json, json};

use super::{
    BACKGROUND, BLUE, CELL, GREEN, PLAIN_CAMERA, RED, alike, cell, look_alike, middle, played,
    project,
    quad::{WHITE, gallery, quad, write_side_files},
};

/// Draws each model with its own material, and with a `PbrMaterial` of these fields, which must look the same.
fn twins(cases: &[(Json, String)]) -> Vec<RgbImage> {
    let project = project(cases.len(), 2);
    write_side_files(&project);
    let (mut own, mut replaced) = (Vec::new(), Vec::new());
    for (at, (model, fields)) in cases.iter().enumerate() {
        project.write(&format!("{at}.gltf"), model.to_string());
        let model = format!(r#""Model": (path: "{at}.gltf")"#);
        replaced.push((
            format!(r#"{model}, "PbrMaterial": ({fields})"#),
            "(1.0, 1.0, 1.0)",
        ));
        own.push((model, "(1.0, 1.0, 1.0)"));
    }
    let picture = gallery(&project, &[own, replaced]);
    let own = cases.iter().enumerate().map(|(at, (_, fields))| {
        let own = cell(&picture, at, 0);
        assert!(look_alike(&own, &cell(&picture, at, 1)), "{fields}");
        own
    });
    own.collect()
}

/// The colours at four points across a cell, an eighth of the way down.
fn top_row(cell: &RgbImage) -> [[u8; 3]; 4] {
    [1, 3, 5, 7].map(|eighths| cell[(CELL * eighths / 8, CELL / 8)].0)
}

#[test]
fn textures_wrap_move_and_take_their_coordinates_as_the_models_own_do() {
    let unlit = |texture: Json| {
        let base = json!({ "baseColorTexture": texture });
        quad(json!({ "pbrMetallicRoughness": base, "extensions": { "KHR_materials_unlit": {} } }))
    };
    let sampled = |sampler: Json| {
        let mut model = unlit(json!({ "index": 0 }));
        model["samplers"] = json!([sampler]);
        model["textures"][0]["sampler"] = 0.into();
        model
    };
    let moved = |index: u32, by: Json| json!({ "index": index, "extensions": { "KHR_texture_transform": by } });
    let glowing = |texture: Json, mut material: Json| {
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 1]);
        material["emissiveFactor"] = json!([1, 1, 1]);
        material["emissiveTexture"] = texture;
        quad(material)
    };
    let color = |more: &str| {
        format!(r##"base_color: "#fff", base_color_texture: "quarters.png", unlit: true, {more}"##)
    };
    let glow = |more: &str| {
        format!(
            r##"base_color: "#000", metallic: 1.0, roughness: 1.0, emissive: "#fff", emissive_texture: "quarters.png", {more}"##
        )
    };
    let half = json!({ "offset": [0.5, 0] });
    let tiled = json!({ "pbrMetallicRoughness": { "baseColorTexture": moved(1, json!({ "scale": [3, 3] })) } });
    let cases = [
        (
            unlit(json!({ "index": 0 })),
            color(""),
            [RED, GREEN, RED, GREEN],
        ),
        (
            sampled(json!({ "wrapS": 33648 })),
            color(""),
            [RED, GREEN, GREEN, RED],
        ),
        (
            sampled(json!({ "wrapS": 33071 })),
            color(""),
            [RED, GREEN, GREEN, GREEN],
        ),
        (
            sampled(json!({ "wrapS": 33648 })),
            color("mapping: (wrap_u: Mirror, wrap_v: Repeat)"),
            [RED, GREEN, GREEN, RED],
        ),
        (
            unlit(json!({ "index": 0, "texCoord": 1 })),
            color("mapping: (uv_set: Second)"),
            [RED, RED, GREEN, GREEN],
        ),
        (
            unlit(moved(0, json!({ "texCoord": 1, "offset": [0, 0.5] }))),
            color("mapping: (uv_set: Second, offset: (0.0, 0.5))"),
            [BLUE, BLUE, WHITE, WHITE],
        ),
        (
            unlit(moved(0, json!({ "rotation": 1.570_796_4 }))),
            color("mapping: (rotation: 1.5707964)"),
            [BLUE, RED, BLUE, RED],
        ),
        (
            glowing(moved(0, half.clone()), json!({})),
            glow("mapping: (offset: (0.5, 0.0))"),
            [GREEN, RED, GREEN, RED],
        ),
        (
            glowing(moved(0, half), tiled),
            glow(
                r#"base_color_texture: "grey.png", mapping: (scale: (3.0, 3.0)),
                second_mapping_for: [Emissive], second_mapping: (uv_set: First, offset: (0.5, 0.0))"#,
            ),
            [GREEN, RED, GREEN, RED],
        ),
    ];
    let drawn = twins(&cases.clone().map(|(model, fields, _)| (model, fields)));
    for (cell, (_, fields, expected)) in drawn.iter().zip(cases) {
        // A lit surface adds a little to what it gives off.
        let drawn = top_row(cell).map(|color| color.map(|part| if part > 128 { 255 } else { 0 }));
        assert_eq!(drawn, expected, "{fields}");
    }
}

#[test]
fn every_extension_that_is_accepted_is_drawn_and_a_pbr_material_can_do_the_same() {
    let red = |mut material: Json, fields: &str| {
        material["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.25, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.5 });
        let color = "LinearRgba((red: 0.25, green: 0.0, blue: 0.0, alpha: 1.0))";
        (quad(material), format!("base_color: {color}, {fields}"))
    };
    let with = |name: &str, values: Json, fields: &str| {
        red(
            json!({ "extensions": { format!("KHR_materials_{name}"): values } }),
            fields,
        )
    };
    let (quarters, grey, slope) = (
        json!({ "index": 0 }),
        json!({ "index": 1 }),
        json!({ "index": 2 }),
    );
    let brushed = with(
        "anisotropy",
        json!({ "anisotropyStrength": 1 }),
        "anisotropy: (strength: 1.0)",
    );
    let mut without_uvs = brushed.clone();
    without_uvs.0["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "NORMAL": 1 });
    let volume = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1 },
        "KHR_materials_volume": { "thicknessFactor": 0.2, "attenuationDistance": 0.1, "attenuationColor": [0, 0, 1] },
    });
    let mut bumped = red(json!({}), r#"normal_texture: "slope.png""#);
    bumped.0["materials"][0]["normalTexture"] = slope.clone();
    // Each comes with the case that it must differ from.
    let cases = [
        (red(json!({}), ""), None),
        (brushed, Some(0)),
        (without_uvs, Some(0)),
        (
            with(
                "anisotropy",
                json!({ "anisotropyStrength": 1, "anisotropyRotation": 1, "anisotropyTexture": slope }),
                r#"anisotropy: (strength: 1.0, rotation: 1.0, texture: "slope.png")"#,
            ),
            Some(1),
        ),
        (
            with(
                "clearcoat",
                json!({ "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3 }),
                "clearcoat: (strength: 1.0, roughness: 0.3)",
            ),
            Some(0),
        ),
        (
            with(
                "clearcoat",
                json!({ "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3, "clearcoatNormalTexture": slope }),
                r#"clearcoat: (strength: 1.0, roughness: 0.3, normal_texture: "slope.png")"#,
            ),
            Some(4),
        ),
        (with("ior", json!({ "ior": 2.4 }), "ior: 2.4"), Some(0)),
        (
            with(
                "specular",
                json!({ "specularFactor": 0 }),
                "specular: (strength: 0.0)",
            ),
            Some(0),
        ),
        (
            with(
                "specular",
                json!({ "specularColorTexture": quarters }),
                r#"specular: (color_texture: "quarters.png")"#,
            ),
            Some(0),
        ),
        (
            with(
                "transmission",
                json!({ "transmissionFactor": 1 }),
                "transmission: (strength: 1.0)",
            ),
            Some(0),
        ),
        (
            red(
                json!({ "extensions": volume }),
                r##"transmission: (strength: 1.0, thickness: 0.2, attenuation_distance: 0.1, attenuation_color: "#00f")"##,
            ),
            Some(9),
        ),
        (bumped, Some(0)),
        (
            red(
                json!({ "normalTexture": { "index": 2, "scale": 0.3 } }),
                r#"normal_texture: "slope.png", normal_scale: 0.3"#,
            ),
            Some(11),
        ),
        // The last three pair a texture with the number that it holds.
        (
            with(
                "transmission",
                json!({ "transmissionFactor": 1, "transmissionTexture": grey }),
                "transmission: (strength: 0.502)",
            ),
            Some(9),
        ),
        (
            with("specular", json!({ "specularTexture": grey }), ""),
            None,
        ),
        (
            red(
                json!({ "occlusionTexture": { "index": 1, "strength": 0 } }),
                "",
            ),
            None,
        ),
    ];
    let drawn = twins(&cases.clone().map(|(case, _)| case));
    for (cell, ((_, fields), other)) in drawn.iter().zip(cases) {
        assert!(
            other.is_none_or(|other| !look_alike(cell, &drawn[other])),
            "{fields}"
        );
    }
    for brushed in &drawn[1..4] {
        let [red, green, blue] = top_row(brushed)[0];
        assert!(red > 60 && red < 200 && green < red / 2 && alike([green; 3], [blue; 3]));
    }
}

#[test]
fn a_normal_texture_works_on_a_model_that_came_without_tangents() {
    let project = project(2, 1);
    write_side_files(&project);
    project.write("a.gltf", quad(json!({})).to_string());
    let row = ["", r#"normal_texture: "slope.png""#].map(|fields| {
        let components = format!(r#""Model": (path: "a.gltf"), "PbrMaterial": ({fields})"#);
        (components, "(1.0, 1.0, 1.0)")
    });
    let picture = gallery(&project, &[row.into()]);
    assert!(!look_alike(&cell(&picture, 0, 0), &cell(&picture, 1, 0)));
}

#[test]
fn a_see_through_shape_that_moves_in_front_of_another_is_drawn_over_it() {
    let pane = |color: &str| {
        format!(
            r#""Shape3d": (shape: Cuboid(size: (1.0, 1.0, 0.01))), "PbrMaterial": (base_color: "{color}", alpha_mode: Blend, unlit: true)"#
        )
    };
    let entities = format!(
        r#""eye": (components: {{"Camera3d": (), {PLAIN_CAMERA}, "Transform": (translation: (z: 4.0))}}),
        "moving": (components: {{{}, "Mover": (path: [(0.0, 0.0, 1.5)], speed: 6.0)}}),
        "still": (components: {{{}, "Transform": (translation: (z: 1.0))}}),"#,
        pane("#0f0"),
        pane("#f00"),
    );
    assert!(alike(middle(&played(&project(1, 1), &entities)), GREEN));
}

#[test]
fn anisotropy_is_drawn_on_a_model_that_has_tangents_and_no_texture_coordinates() {
    let project = project(1, 1);
    write_side_files(&project);
    let brushed = json!({ "KHR_materials_anisotropy": { "anisotropyStrength": 1 } });
    let mut model = quad(json!({ "extensions": brushed }));
    model["accessors"][2] =
        json!({ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC4" });
    model["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "NORMAL": 1, "TANGENT": 2 });
    project.write("a.gltf", model.to_string());
    let row = vec![(r#""Model": (path: "a.gltf")"#.into(), "(1.0, 1.0, 1.0)")];
    assert!(!alike(middle(&gallery(&project, &[row])), BACKGROUND));
}

#[test]
fn a_screenshot_does_not_wait_for_a_texture_that_no_material_uses() {
    let project = project(1, 1);
    write_side_files(&project);
    // So large that it is still loading when the model has loaded.
    let large = image::GrayImage::new(8192, 8192);
    large.save(project.asset("unused.png")).unwrap();
    project.write("a.gltf", quad(json!({})).to_string());
    let row = vec![(r#""Model": (path: "a.gltf")"#.into(), "(1.0, 1.0, 1.0)")];
    assert!(!alike(middle(&gallery(&project, &[row])), BACKGROUND));
}
