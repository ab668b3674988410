//! The built-in components and their schema.

use std::{env, fs};

use dunlin_data::schema::{Schema, SchemaFile};

#[test]
fn the_committed_builtin_schema_is_current() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../assets/builtin.schema.ron"
    );
    let text = dunlin_engine::schema::builtin().write().unwrap();
    if env::var_os("DUNLIN_UPDATE_SCHEMA").is_some() {
        fs::write(path, &text).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == text,
        "run the tests with DUNLIN_UPDATE_SCHEMA=1 to rewrite {path}"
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
