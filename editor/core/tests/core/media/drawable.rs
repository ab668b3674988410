//! Text and models that the game could not draw as they are.

use std::fs;

use dunlin_core::Problems;
use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const INTER: &[u8] = include_bytes!("../../../../../assets/fonts/Inter-SemiBold.otf");

#[test]
fn a_character_that_the_font_lacks_is_a_warning() {
    let file = r#""TextFont": (font: Handle("own.otf"))"#;
    let label = r#""label": (components: {"Text2d": ("Hi")})"#;
    let cases = [
        (
            r#"components: {"Text": ("Café × “3”\n\tŁódź\u{a0}Я\u{200d}")}"#.to_owned(),
            "",
        ),
        (
            r#"components: {"Text": ("a本本")}"#.into(),
            r#"Text of "e" has "本" (U+672C), which the default font lacks"#,
        ),
        (r#"components: {"Text2d": ("😀")}"#.into(), "U+1F600"),
        (
            r#"components: {"Text": (), "TextValue": (template: "{value}円")}"#.into(),
            r#"TextValue of "e" has "円""#,
        ),
        (
            r#"components: {"Text": ("一二三四五六七八九十")}"#.into(),
            "and 2 more",
        ),
        (format!(r#"components: {{"Text": ("é"), {file}}}"#), ""),
        (
            format!(r#"components: {{"Text": ("ก"), {file}}}"#),
            "which the font own.otf lacks",
        ),
        (
            r#"components: {"Text": ("ก"), "TextFont": (font: Family("inter"))}"#.into(),
            "which the font own.otf lacks",
        ),
        (
            r#"components: {"Text": ("ก"), "TextFont": (font: Serif)}"#.into(),
            "which the default font lacks",
        ),
        (
            r#"prefab: "label.scene.ron", components: {"Text2d": ("ก")}"#.into(),
            "U+0E01",
        ),
    ];
    for (entity, expected) in cases {
        let main = scene(&format!(r#""e": ({entity}),"#));
        let mut project = Fixture::new(&[(MAIN, &main), ("label.scene.ron", &scene(label))]);
        fs::write(project.file("own.otf"), INTER).unwrap();
        let found = project.session.check();
        let count = usize::from(!expected.is_empty());
        assert_eq!(found.len(), count, "{entity}: {found:?}");
        for problem in found {
            assert_eq!(
                (problem.code, problem.is_error()),
                ("missing_character", false)
            );
            assert!(problem.message.contains(expected), "{problem}");
        }
    }
}

#[test]
fn the_live_warning_follows_the_text() {
    let mut project = Fixture::with(r#""e": (components: {"Text": ("本")}),"#);
    let mut problems = Problems::default();
    let mut codes = |project: &mut Fixture| {
        let changes = project.session.take_changes();
        problems.update(&project.session, &changes);
        Vec::from_iter(problems.all().map(|problem| problem.code))
    };
    project.dump();
    assert_eq!(codes(&mut project), ["missing_character"]);
    project.set("e", "Text", "0", json!("é"));
    assert_eq!(codes(&mut project), [""; 0]);
    project.undo();
    assert_eq!(codes(&mut project), ["missing_character"]);
}

#[test]
fn what_a_model_would_be_drawn_without_is_refused_by_name() {
    let used = |name: &str| json!({ "extensionsUsed": [name] });
    let texture = |scale: u32| json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [scale, 1] } } });
    let mapped = |scales: [u32; 3]| {
        let [normal, occlusion, emissive] = scales.map(texture);
        json!({ "materials": [{ "name": "Wall", "normalTexture": normal, "occlusionTexture": occlusion, "emissiveTexture": emissive }] })
    };
    let cases: [(Json, Option<(bool, &str)>); 10] = [
        (used("KHR_materials_anisotropy"), None),
        (
            used("KHR_materials_sheen"),
            Some((true, "KHR_materials_sheen")),
        ),
        (
            used("KHR_materials_pbrSpecularGlossiness"),
            Some((true, "Glossiness")),
        ),
        (used("EXT_mesh_gpu_instancing"), Some((true, "instancing"))),
        (used("KHR_materials_variants"), Some((false, "variants"))),
        (used("KHR_xmp_json_ld"), Some((false, "KHR_xmp_json_ld"))),
        (
            json!({ "extensionsRequired": ["KHR_materials_clearcoat"] }),
            Some((true, "remove it from extensionsRequired")),
        ),
        (mapped([1, 2, 1]), None),
        (mapped([1, 2, 3]), Some((true, r#"material "Wall" maps"#))),
        (
            json!({ "materials": [{ "emissiveTexture": { "index": 0, "texCoord": 2 } }] }),
            Some((true, "TEXCOORD_2")),
        ),
    ];
    for (mut model, expected) in cases {
        model["asset"] = json!({ "version": "2.0" });
        model["scenes"] = json!([{ "nodes": [0] }]);
        model["nodes"] = json!([{}]);
        model["images"] = json!([{ "uri": "a.png" }]);
        model["textures"] = json!([{ "source": 0 }]);
        let main = scene(r#""e": (components: {"Model": (path: "m.gltf")}),"#);
        let mut project = Fixture::new(&[(MAIN, &main), ("m.gltf", &model.to_string())]);
        let picture = image::RgbImage::new(1, 1);
        picture.save(project.file("a.png")).unwrap();
        let found = project.session.check();
        assert_eq!(
            found.len(),
            usize::from(expected.is_some()),
            "{model}: {found:?}"
        );
        for (problem, (is_error, words)) in found.iter().zip(expected) {
            assert!(
                problem.is_error() == is_error && problem.message.contains(words),
                "{problem}"
            );
        }
    }
}
