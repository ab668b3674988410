//! Saving changes only the text that an edit touched.

use std::collections::BTreeSet;

use dunlin_data::{EntityId, Place, PropertyFile, RecordFile, Scene, SceneFile, Value, text};

use crate::{
    generate::{self, for_seeds, read_scene, sorted},
    text::assert_refused,
};

const SCENE: &str = r#"// A tower.
Scene(
    format: 1,
    entities: {
        "lamp": (
            name: "Lamp",
            parent: Some("tower"),
            components: {
                "Door": (key: r"red", mode: Locked(0x2)), // unknown
                "PointLight": (
                    range: 12.50, // metres
                ),
                "Transform": Transform(
                    translation: (0, 4e0, 0),
                ),
            },
        ),
        // The root.
        "tower": (
            name: "Tower"
        ),
    },
)"#;

fn all_ids(scenes: [&Scene; 2]) -> BTreeSet<EntityId> {
    let entities = scenes.into_iter().flat_map(Scene::entities);
    entities.map(|(id, _)| id.clone()).collect()
}

/// Saves over `original` the scene that `wanted` holds, which is spelt as plainly as can be.
fn saved(original: &[u8], wanted: &str) -> Vec<u8> {
    let ((old, file), (new, _)) = (read_scene(original), read_scene(wanted));
    file.write(&new, &all_ids([&old, &new]))
}

#[test]
fn an_edit_changes_only_its_own_text() {
    for (old, new) in [
        ("12.50", "3.5"),
        ("(0, 4e0, 0)", "(0, 4e0, 7.5)"),
        ("Some(\"tower\")", "Some(\"other\")"),
        (
            "// metres\n",
            "// metres\n                    radius: 1.0,\n",
        ),
        (
            "(0, 4e0, 0),\n",
            "(0, 4e0, 0),\n                    scale: (y: 2.0),\n",
        ),
        ("Locked(0x2))", "Locked(0x2), open: true)"),
        ("key: r\"red\", ", ""),
        (", mode: Locked(0x2)", ""),
        ("            name: \"Lamp\",\n", ""),
        ("range: 12.50, // metres", "// metres"),
        (
            "name: \"Tower\"",
            "name: \"Tower\",\n            order: \"V\"",
        ),
        (
            "        // The root.",
            "        \"mast\": (\n            name: \"Mast\",\n        ),\n        // The root.",
        ),
        (
            "format: 1,\n",
            "format: 1,\n    types: {\n        \"Door\": (key: \"a::Door\", version: 2),\n    },\n",
        ),
    ] {
        assert!(SCENE.contains(old));
        let wanted = SCENE.replace(old, new);
        let saved = saved(SCENE.as_bytes(), &wanted);
        assert_eq!(String::from_utf8(saved).unwrap(), wanted);
    }
}

#[test]
fn a_file_keeps_its_encoding_line_ends_and_indentation() {
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace("    ", "\t").into(),
        |text| text.replace("    ", "  ").into(),
        |text| {
            (format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes))
            .collect()
        },
        |text| {
            (format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes))
            .collect()
        },
    ];
    let added = "entities: {\n        \"a\": (\n            name: \"灯🐦\",\n        ),";
    let wanted = SCENE.replace("entities: {", added);
    for form in forms {
        assert_eq!(read_scene(form(SCENE)).0, read_scene(SCENE).0);
        assert_eq!(saved(&form(SCENE), SCENE), form(SCENE));
        assert_eq!(saved(&form(SCENE), &wanted), form(&wanted));
    }
}

#[test]
fn a_value_that_the_text_already_says_leaves_it() {
    let original = "(a: 0.10, b: 1, c: \"x\", d: Name(f: 1e3, e: 2))";
    let (_, file) = RecordFile::read(original.into()).unwrap();
    let resolved = Value::structure([
        ("b", Value::F32(1.0)),
        ("a", Value::F32(0.1)),
        ("c", Value::some("x".into())),
        ("d", "(e: 2.0, f: 1000.0)".parse().unwrap()),
    ]);
    assert_eq!(file.write(&resolved), original.as_bytes());
}

#[test]
fn a_property_keeps_its_text() {
    let original = "(name: \"loot\", manual: false, parent: None, /* kept */ values: (gold: 5))";
    let (mut property, file) = PropertyFile::read(original.into()).unwrap();
    assert_eq!(file.write(&property), original.as_bytes());
    property.values = "(gold: 6)".parse().unwrap();
    assert_eq!(file.write(&property), original.replace('5', "6").as_bytes());
    let fresh = PropertyFile::default().write(&property);
    assert_eq!(PropertyFile::read(fresh).unwrap().0, property);
}

#[test]
fn a_near_miss_gives_line_and_cause() {
    for (old, new, place, words) in [
        ("format: 1", "format: 2", (3, 5), "newer version"),
        (
            "\"tower\": (",
            "\"lamp\": (",
            (19, 9),
            "also used on line 5",
        ),
        (
            "\"tower\": (",
            "\"a tower\": (",
            (19, 9),
            "not a valid entity id",
        ),
        (
            "\"tower\": (",
            "\"a/b\": (",
            (19, 9),
            "not a valid entity id",
        ),
        (
            "\"Lamp\"",
            "Lamp",
            (6, 13),
            "entities[\"lamp\"].name: expected text",
        ),
        ("Scene(", "scene(", (2, 1), "did you mean \"Scene\""),
        (
            "format: 1,",
            "types: {\"A\": (key: \"a\", verson: 2)},",
            (3, 29),
            "did you mean \"version\"",
        ),
    ] {
        assert_refused(
            SceneFile::read(SCENE.replace(old, new).into()),
            place,
            words,
        );
    }
    assert_refused(
        PropertyFile::read("(nmae: \"a\")".into()),
        (1, 1),
        "\"nmae\" a misspelling",
    );
}

#[test]
fn a_place_is_found_or_else_what_encloses_it() {
    let (_, file) = read_scene(SCENE);
    for (entity, component, field, found) in [
        ("lamp", "PointLight", "range", (11, 21)),
        ("lamp", "PointLight", "radius", (10, 17)),
        ("lamp", "Transform", "translation.y", (14, 38)),
        ("lamp", "Door", "mode.Locked.0", (9, 52)),
        ("tower/inner", "Door", "", (19, 9)),
        ("gone", "Door", "", (4, 5)),
    ] {
        let place = Place {
            entity: entity.parse().ok(),
            key: None,
            component: Some(component.into()),
            field: field.parse().unwrap(),
        };
        let position = file.locate(&place).unwrap();
        assert_eq!((position.line, position.column), found, "{field}");
    }
}

#[test]
fn any_edits_to_any_text_read_back_and_undo_to_the_byte() {
    for_seeds(400, |rng| {
        let start = generate::scene(rng).to_value();
        let original = match rng.bool() {
            true => generate::untidy(rng, &start),
            false => text::pretty(&start),
        };
        let (before, file) = read_scene(&original);
        let (mut scene, mut touched) = (before.clone(), BTreeSet::new());
        for _ in 0..rng.usize(..25) {
            touched.insert(generate::edit_scene(rng, &mut scene));
        }
        let written = String::from_utf8(file.write(&scene, &touched)).unwrap();
        let read = read_scene(&written).0.to_value();
        assert_eq!(
            sorted(&read),
            sorted(&scene.to_value()),
            "{original}\n{written}"
        );
        ron::from_str::<serde::de::IgnoredAny>(&written)
            .unwrap_or_else(|e| panic!("{e} in {written}"));
        assert_eq!(file.write(&before, &touched), original.as_bytes());
    });
}

#[test]
fn any_value_can_be_written_over_any_text() {
    for_seeds(3000, |rng| {
        let mut value = generate::value(rng, 3);
        let original = generate::untidy(rng, &value);
        let (_, file) = RecordFile::read(original.clone().into()).unwrap();
        for _ in 0..rng.usize(1..6) {
            value = generate::edit(rng, &value);
        }
        let written = String::from_utf8(file.write(&value)).unwrap();
        let read = text::parse(&written).unwrap_or_else(|e| panic!("{e}:\n{original}\n{written}"));
        assert_eq!(sorted(&read), sorted(&value), "{original}\n{written}");
    });
}

#[test]
fn damaged_text_is_refused_with_a_place_or_is_kept_exactly() {
    for_seeds(5000, |rng| {
        let bytes = generate::damaged(rng, SCENE.as_bytes());
        match SceneFile::read(bytes.clone()) {
            Ok((scene, file)) => assert_eq!(file.write(&scene, &all_ids([&scene; 2])), bytes),
            Err(error) => assert!(error.position.is_some(), "{error}"),
        }
    });
}

#[test]
fn a_scene_large_enough_for_several_threads_reads_as_it_would_on_one() {
    let decoys = "\n    \"decoy\": (name: \"Decoy\"),".repeat(3);
    let entity = |at: usize| match at % 3 {
        0 => format!("    \"e{at}\": (name: \"{at}\"),\n"),
        1 => format!("    \"e{at}\": (name: r#\"{decoys}\"#),\n"),
        _ => format!("    \"e{at}\": (), /*{decoys}*/\n"),
    };
    for count in 7000..7004 {
        let entities: String = (0..count).map(entity).collect();
        let text = format!("Scene(format: 1, entities: {{\n{entities}}})");
        let whole = Scene::from_value(&text::parse(&text).unwrap()).unwrap();
        assert_eq!(whole.entities().len(), count);
        assert!(read_scene(&text).0 == whole);

        let line = text[..text.find("\"6900\"").unwrap()].lines().count();
        let wrong = SceneFile::read(text.replace("\"6900\"", "6900").into()).unwrap_err();
        assert_eq!(wrong.position.unwrap().line, line);
    }
}
