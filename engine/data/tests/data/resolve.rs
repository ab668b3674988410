//! The ways of resolving and checking that must agree with one another.

use std::sync::Arc;

use dunlin_data::{
    AssetPath, Entity, EntityId, Header, Scene, Value,
    resolve::{Library, Node, Target},
    schema::{Schema, SchemaFile, Type},
};
use fastrand::Rng;

use crate::generate::{self, for_seeds, pick, read_scene};

fn schema() -> Schema {
    let builtin = SchemaFile::read(include_bytes!("../../../../assets/builtin.schema.ron"));
    Schema::new(&builtin.unwrap(), &SchemaFile::default())
}

fn path(name: &str) -> AssetPath {
    format!("{name}.scene.ron").parse().unwrap()
}

/// An id that may be missing, or inside an instance.
fn any_id(rng: &mut Rng, count: usize) -> EntityId {
    let inner = pick(rng, &["", "", "", "", "/e0", "/e1", "/e2/e1"]);
    format!("e{}{inner}", rng.usize(..=count)).parse().unwrap()
}

/// Entities with any parent, in no order. Some are switched off, and some are instances of `prefab`.
fn tangle(
    rng: &mut Rng,
    count: usize,
    prefab: &str,
    one_root: bool,
) -> Vec<(EntityId, Arc<Entity>)> {
    let entity = |at: usize| {
        let mut entity = Entity::default();
        let has_parent = if one_root { at > 0 } else { rng.bool() };
        entity.parent = has_parent.then(|| any_id(rng, count));
        let order = format!("{}{}", pick(rng, &["", "VVVVVVVV"]), rng.u16(..));
        entity.order = rng.bool().then(|| order.parse().unwrap());
        entity.prefab = (rng.usize(..4) == 0).then(|| path(prefab));
        entity.layer.enabled = (rng.usize(..8) == 0).then(|| rng.bool());
        let patch = format!("(translation: (y: {at}))").parse().unwrap();
        entity.layer.components.insert("Transform".into(), patch);
        (format!("e{at}").parse().unwrap(), Arc::new(entity))
    };
    let mut entities = Vec::from_iter((0..count).map(entity));
    rng.shuffle(&mut entities);
    entities
}

fn assert_bulk_agrees(rng: &mut Rng, schema: &Arc<Schema>, count: usize) {
    let mut library = Library::new(schema.clone());
    for (name, count, prefab) in [
        ("main", count, "outer"),
        ("outer", 4, "inner"),
        ("inner", 3, "gone"),
    ] {
        let scene = Scene::new(
            Header::default(),
            tangle(rng, count, prefab, name != "main"),
        );
        library.set_scene(&path(name), Some(Arc::new(scene)));
    }
    let view = library.view(&path("main")).unwrap();
    let seen = |node: Node<'_>| {
        let values = Vec::from_iter(node.components().iter().map(|slot| slot.value()));
        (node.id().clone(), values)
    };
    assert!(view.map_active(seen) == Vec::from_iter(view.active().map(seen)));
    let ids = Vec::from_iter((0..count).map(|_| any_id(rng, count)));
    let one_by_one = Vec::from_iter(ids.iter().map(|id| view.node(id).map(seen)));
    assert!(view.map_nodes(&ids, seen) == one_by_one);
}

#[test]
fn resolving_many_at_once_gives_what_one_at_a_time_does() {
    let schema = Arc::new(schema());
    for_seeds(200, |rng| {
        let count = rng.usize(..20);
        assert_bulk_agrees(rng, &schema, count);
    });
    let enough_for_threads = 9000;
    for_seeds(1, |rng| {
        assert_bulk_agrees(rng, &schema, enough_for_threads)
    });
}

#[test]
fn a_scene_that_is_made_whole_orders_siblings_as_edits_do() {
    for_seeds(50, |rng| {
        let (entities, mut edited) = (tangle(rng, 60, "any", false), Scene::default());
        for (id, entity) in entities.clone() {
            edited.put(id, Some(entity));
        }
        let whole = Scene::new(Header::default(), entities);
        for parent in edited.parents().map(Some).chain([None]) {
            assert_eq!(whole.children(parent), edited.children(parent));
        }
    });
}

/// A struct is checked without being built, but what an option holds is built.
#[test]
fn a_patch_has_the_same_problems_whether_or_not_its_value_is_built() {
    let schema = schema();
    for_seeds(3000, |rng| {
        let component = rng.choice(schema.components()).unwrap();
        let mut patch = schema.default_of(component);
        for _ in 0..rng.usize(..4) {
            patch = generate::edit(rng, &patch);
        }
        let optional = Type::Option(Box::new(component.ty().clone()));
        let built = schema.check(&optional, &Value::some(patch.clone()));
        assert_eq!(schema.check(component.ty(), &patch), built, "{patch}");
    });
}

#[test]
fn checking_an_entity_gives_its_problems_and_what_it_refers_to() {
    let (scene, _) = read_scene(
        r#"(entities: {"a": (nmae: "A", components: {
            "Sprite": (flip_x: 1, image: "hero.png"),
            "Transform": (translation: (1, "far", 3)),
        })})"#,
    );
    let mut library = Library::new(schema());
    library.set_scene(&path("main"), Some(Arc::new(scene)));
    let (view, id) = (library.view(&path("main")).unwrap(), "a".parse().unwrap());
    let (found, references) = view.check_entity(&id);
    let found = found
        .iter()
        .map(|it| format!("{} {}", it.code, it.place.field));
    assert_eq!(
        Vec::from_iter(found),
        [
            "unknown_key ",
            "type_mismatch flip_x",
            "type_mismatch translation.y"
        ]
    );
    assert_eq!(references, view.references_of(&id));
    let [only] = &references[..] else {
        panic!("{references:?}");
    };
    assert_eq!(only.target, Target::Asset("hero.png".parse().unwrap()));
    assert_eq!(only.place.field.to_string(), "image");
}
