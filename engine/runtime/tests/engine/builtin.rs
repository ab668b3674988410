//! The built-in components and their schema.

use std::{env, fs};

use bevy::prelude::Transform;
use dunlin_data::{
    Value,
    schema::{Schema, SchemaFile, Shape, Source, Type},
};
use dunlin_engine::AppMode;

use crate::support::{Bench, MAIN, path};

#[test]
fn the_committed_builtin_schema_is_current() {
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../assets/builtin.schema.ron"
    );
    let text = dunlin_engine::schema::builtin().write().unwrap();
    if env::var_os("DUNLIN_UPDATE_SCHEMA").is_some() {
        fs::write(file, &text).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(
        committed == text,
        "run the tests with DUNLIN_UPDATE_SCHEMA=1 to rewrite {file}"
    );
}

#[test]
fn every_builtin_component_can_be_authored_and_has_a_key_a_category_and_a_tooltip() {
    let text = dunlin_engine::schema::builtin().write().unwrap();
    let schema = Schema::new(
        &SchemaFile::read(text.as_bytes()).unwrap(),
        &SchemaFile::default(),
    );
    assert_eq!(schema.diagnostics(), []);
    for component in schema.components() {
        assert_eq!(component.unauthorable, None, "{}", component.path);
        assert!(
            component
                .key
                .as_ref()
                .unwrap()
                .ends_with(&format!(".{}", component.name()))
        );
        assert!(component.category.is_some());
        assert!(!schema.def(component.ty()).unwrap().doc.is_empty());
    }
}

#[test]
fn every_builtin_component_and_variant_spawns_and_dumps_as_it_resolves_frames_later() {
    let mut bench = Bench::new("", &[]);
    let schema = bench.library.schema().clone();
    let variants = |ty: &Type| match schema.def(ty).map(|def| &def.shape) {
        Some(Shape::Enum(variants)) => variants
            .iter()
            .map(|variant| schema.variant_start(variant))
            .collect(),
        _ => Vec::new(),
    };
    let mut count = 0;
    for component in schema
        .components()
        .iter()
        .filter(|component| component.source() == Source::Builtin)
    {
        let mut patches = [vec![Value::unit()], variants(component.ty())].concat();
        if let Shape::Struct(fields) = &schema.def(component.ty()).unwrap().shape {
            for field in fields.iter().filter(|field| field.name != "0") {
                let filled = if let Type::Option(held) = &field.ty {
                    vec![Value::some(schema.start(held))]
                } else {
                    variants(&field.ty)
                };
                patches.extend(
                    filled
                        .into_iter()
                        .map(|value| Value::structure([(field.name.clone(), value)])),
                );
            }
        }
        for patch in patches {
            count += 1;
            bench.store(
                MAIN,
                &format!("e{count}"),
                &format!(r#"(components: {{"{}": {patch}}})"#, component.name()),
            );
        }
    }
    assert_eq!(bench.library.check(&path(MAIN)), []);
    bench.sync();
    AppMode::Editing.enter(bench.app.world_mut());
    (0..3).for_each(|_| bench.app.update());
    bench.sync();

    // Playing writes outputs, but no part does anything drastic before it is wired.
    AppMode::Playing.enter(bench.app.world_mut());
    (0..3).for_each(|_| bench.app.update());
    assert_eq!(bench.app.should_exit(), None);
    assert!((1..=count).all(|at| bench.entity(&format!("e{at}")).contains::<Transform>()));
}
