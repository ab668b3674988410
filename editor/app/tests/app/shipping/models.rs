//! A glTF file either draws in an export, or has a diagnostic that says why not.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, color, screenshot, test_data};

#[test]
fn a_fault_in_a_model_or_its_side_files_is_named() {
    let buffer = |uri: &str| json!({ "buffers": [{ "uri": uri, "byteLength": 4 }] });
    let cases = [
        (buffer("gone%20away.bin"), "models/gone away.bin is missing"),
        (buffer("Data.bin"), "is spelt models/data.bin"),
        (buffer("../../dunlin.ron"), "outside assets/"),
        (buffer("%ff.bin"), "not UTF-8"),
        (buffer("a%23.bin"), "a name with #"),
        (buffer("data.bin"), "has 2 bytes, and 4 are needed"),
        (
            json!({ "images": [{ "uri": "cut.png" }] }),
            "models/cut.png is damaged",
        ),
        (
            json!({ "extensionsRequired": ["EXT_meshopt_compression"] }),
            "EXT_meshopt_compression",
        ),
        (
            json!({ "meshes": [{ "primitives": [{ "attributes": { "POSITION": 7 } }] }] }),
            "accessor that is not there",
        ),
        (
            json!({ "meshes": [{ "primitives": [{ "attributes": {}, "mode": 6 }] }] }),
            "TRIANGLE_FAN",
        ),
        (json!({}), "no scene"),
    ];
    let project = Project::with(&[("a", json!({ "Model": { "path": "models/a.gltf" } }))]);
    project.write("models/data.bin", "ab");
    project.write("models/cut.png", b"\x89PNG\r\n\x1a\n");
    for (mut model, words) in cases {
        model["asset"] = json!({ "version": "2.0" });
        project.write("models/a.gltf", model.to_string());
        let found = project.diagnostics();
        let mut messages = found
            .iter()
            .map(|problem| problem["message"].as_str().unwrap());
        assert!(
            messages.any(|message| message.contains(words) && message.contains("models/a.gltf")),
            "{found:?}"
        );
    }
}

#[test]
fn a_model_with_a_byte_order_mark_is_checked_moved_and_played() {
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "data.bin", "byteLength": 4 }],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Тумба" }],
    });
    let text = format!("\u{feff}{model}");
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Project::with(&[
        ("a", json!({ "Model": { "path": "a.gltf" } })),
        ("b", json!({ "Model": { "path": "b.gltf" } })),
    ]);
    project.write("data.bin", "abcd");
    project.write("a.gltf", text);
    project.write("b.gltf", wide);
    assert_eq!(project.diagnostics(), [Json::Null; 0]);
    let played = project
        .run("play", &["--", "--headless", "--frames", "1"])
        .ok();
    assert!(!played.stderr.contains("gltf"), "{}", played.stderr);

    project.exec(&[(
        "asset.move",
        json!({ "from": "data.bin", "to": "moved.bin" }),
    )]);
    assert_eq!(project.diagnostics(), [Json::Null; 0]);
}

/// The scale at which each sample is about one unit across.
pub fn scale(file: &str) -> f32 {
    let sizes = [
        ("Fox", 120.0),
        ("NegativeScale", 9.0),
        ("SimpleSparse", 7.0),
        ("BoxAnimated", 2.0),
        ("Box With", 2.5),
        ("TextureCoord", 2.5),
        ("AnimatedMorph", 2.5),
    ];
    0.8 / sizes
        .iter()
        .find(|(name, _)| file.starts_with(name))
        .map_or(1.3, |(_, size)| *size)
}

#[test]
fn every_sample_model_draws_or_names_what_bevy_lacks() {
    const COLUMNS: usize = 6;
    const CELL: u32 = 100;
    let Some(samples) = test_data("gltf") else {
        return;
    };
    let index = fs::read_to_string(samples.join("index.tsv")).unwrap();
    let files: Vec<_> = index
        .lines()
        .skip(1)
        .filter_map(|row| row.split('\t').next())
        .collect();
    let rows = files.len().div_ceil(COLUMNS);

    let project = Project::new("gallery", &[]);
    project.copy(&samples, "gltf");
    project.replace("dunlin.ron", "1280", &(CELL as usize * COLUMNS).to_string());
    project.replace("dunlin.ron", "720", &(CELL as usize * rows).to_string());
    let ids: Vec<_> = (0..files.len()).map(|n| format!("model{n}")).collect();
    let place = |(n, file): (usize, &&str)| {
        let at = [
            (n % COLUMNS) as f32 * 2.0 + 1.0 - COLUMNS as f32,
            rows as f32 - 1.0 - (n / COLUMNS) as f32 * 2.0,
            0.0,
        ];
        let scale = [scale(file); 3];
        (
            ids[n].as_str(),
            json!({ "Model": { "path": format!("gltf/{file}") }, "Transform": { "translation": at, "scale": scale } }),
        )
    };
    project.add(
        MAIN,
        &files.iter().enumerate().map(place).collect::<Vec<_>>(),
    );
    let lens = json!({ "Perspective": { "fov": 2.0 * (rows as f32 / 50.0).atan() } });
    let camera = json!({ "Camera3d": {}, "Projection": lens, "Camera": { "clear_color": { "Custom": color([255, 0, 255]) } }, "Transform": { "translation": [0, 0, 50] } });
    project.add(
        MAIN,
        &[
            ("camera", camera),
            ("sun", json!({ "DirectionalLight": {} })),
        ],
    );

    let lacking = [
        ("glTF-Draco/", "KHR_draco_mesh_compression", "error"),
        ("glTF-Quantized/", "KHR_mesh_quantization", "error"),
        ("MeshPrimitiveModes/", "LINE_LOOP", "error"),
        ("SimpleInstancing/", "EXT_mesh_gpu_instancing", "error"),
    ];
    let found = project.diagnostics();
    assert_eq!(found.len(), lacking.len(), "{found:?}");
    for (file, feature, severity) in lacking {
        let says = |problem: &Json| {
            [file, feature]
                .iter()
                .all(|word| problem["message"].as_str().unwrap().contains(word))
        };
        assert!(
            found
                .iter()
                .any(|problem| says(problem) && problem["severity"] == severity),
            "{file}: {found:?}"
        );
    }
    project.export().ends(1, &["KHR_draco_mesh_compression"]);

    let is_refused = |n: &usize| {
        lacking
            .iter()
            .any(|(part, _, severity)| files[*n].contains(part) && *severity == "error")
    };
    let (refused, drawn): (Vec<_>, Vec<_>) = (0..files.len()).partition(is_refused);
    project.exec(&[("entity.delete", json!({ "document": MAIN, "entities": refused.iter().map(|n| &ids[*n]).collect::<Vec<_>>() }))]);
    let game = project.export().path();
    fs::remove_dir_all(project.path()).unwrap();
    let picture = screenshot(&game, 0);
    let painted = |n: usize| {
        let cell = image::imageops::crop_imm(
            &picture,
            (n % COLUMNS) as u32 * CELL,
            (n / COLUMNS) as u32 * CELL,
            CELL,
            CELL,
        )
        .to_image();
        cell.pixels()
            .filter(|pixel| {
                pixel.0[0]
                    .abs_diff(picture[(0, 0)].0[0])
                    .max(pixel.0[1].abs_diff(picture[(0, 0)].0[1]))
                    > 20
            })
            .count()
    };
    drawn
        .into_iter()
        .for_each(|n| assert!(painted(n) > 20, "{} is not drawn", files[n]));
    refused.into_iter().for_each(|n| {
        assert_eq!(
            painted(n),
            0,
            "something is drawn in the place of {}",
            files[n]
        )
    });
}
