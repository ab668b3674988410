//! Things with a negative scale.

use serde_json::json;

use super::{
    BACKGROUND, alike, cell, look_alike, middle, project,
    quad::{gallery, quad, write_side_files},
};

#[test]
fn a_mirrored_model_or_shape_shows_its_outside_lit_as_usual() {
    let project = project(8, 4);
    write_side_files(&project);
    let green = json!({ "baseColorFactor": [0, 0.5, 0, 1], "metallicFactor": 0 });
    for (sides, double_sided) in [("one", false), ("two", true)] {
        let mut model = quad(json!({ "pbrMetallicRoughness": green, "doubleSided": double_sided }));
        project.write(&format!("{sides}.gltf"), model.to_string());
        model["nodes"][0]["scale"] = json!([-1, 1, 1]);
        project.write(&format!("{sides}-mirrored.gltf"), model.to_string());
        let primitive = model["meshes"][0]["primitives"][0].as_object_mut().unwrap();
        primitive.remove("indices");
        primitive.insert("mode".into(), 5.into());
        project.write(&format!("{sides}-strip.gltf"), model.to_string());
    }
    let material = r##""PbrMaterial": (base_color: "#c04000")"##;
    let things = [
        r#""Model": (path: "one.gltf")"#.to_owned(),
        r#""Model": (path: "one-mirrored.gltf")"#.into(),
        r#""Model": (path: "one-strip.gltf")"#.into(),
        r#""Model": (path: "two.gltf")"#.into(),
        r#""Model": (path: "two-mirrored.gltf")"#.into(),
        format!(r#""Model": (path: "one.gltf"), {material}"#),
        format!(r#""Model": (path: "one-mirrored.gltf"), {material}"#),
        format!(r#""Shape3d": (), {material}"#),
    ];
    let (plain, in_x, in_y) = ("(1.0, 1.0, 1.0)", "(-1.0, 1.0, 1.0)", "(1.0, -1.0, 1.0)");
    let rows = [(plain, plain), (in_x, plain), (plain, in_y), (in_x, in_x)].map(|(own, parent)| {
        let scaled = |thing| (format!(r#"{thing}, "Transform": (scale: {own})"#), parent);
        things.iter().map(scaled).collect()
    });
    let picture = gallery(&project, &rows);

    // Each thing must look as the unmirrored one in this column does.
    let unmirrored = [0, 0, 0, 0, 0, 5, 5, 7].map(|column| cell(&picture, column, 0));
    for (column, expected) in unmirrored.iter().enumerate() {
        assert!(!alike(middle(expected), BACKGROUND));
        for row in 0..rows.len() {
            let drawn = cell(&picture, column, row);
            assert!(
                look_alike(&drawn, expected),
                "{} in row {row}",
                things[column]
            );
        }
    }
}
