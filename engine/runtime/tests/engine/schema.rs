//! What the schema says of a game's types.

use std::time::Instant;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};
use dunlin_data::{
    Value,
    schema::{self as data, Field, Schema, SchemaFile, Shape, Type},
};
use dunlin_engine::{prelude::*, schema};

use crate::support::{Bench, Game, MAIN};

/// A gun on a pole. See [`Transform`] and [the guide](https://example.com/guide).
///
/// It turns in [0, 1].
/// ```
/// let hidden = "code";
/// ```
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default, @FactoryKey::new("5d0c").category("Enemies").display("Gun turret"))]
#[require(Transform = Transform::from_xyz(0.0, 2.0, 0.0), PointLight, Plain)]
#[component(on_add = needs_a_resource)]
struct Turret {
    /// How far it sees.
    #[reflect(@ValueRange::new(0, 50).step(0.5), @Dimension::Length, @FormerNames(&["reach", "sight"]))]
    range: f32,
    #[reflect(@0.1..=0.9_f32, @ReadOnlyField)]
    heat: f32,
    #[reflect(@1..10_u8, @HiddenField)]
    barrels: u8,
    #[reflect(@MultilineText)]
    note: String,
    #[reflect(@AssetOf(AssetKind::Sound))]
    shot: Option<String>,
    shell: Handle<DunlinScene>,
    barrel: Handle<Mesh>,
    recoil: Option<Handle<AnimationClip>>,
    #[reflect(@PropertyOf("surface_base"))]
    base: PropertyLink,
}

fn needs_a_resource(world: DeferredWorld, _: HookContext) {
    world.resource::<AssetServer>();
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Plain;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct NoDefault(u8);

#[derive(Reflect, Default)]
struct Clock {
    started: Option<Instant>,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct HoldsOpaque {
    clocks: Vec<Clock>,
}

#[derive(Component, Reflect)]
#[reflect(Component, Default)]
struct Panics;

impl Default for Panics {
    fn default() -> Self {
        panic!("no sensible default")
    }
}

#[derive(Component, Reflect, Default, Clone)]
#[reflect(opaque, Component, Default)]
struct Sealed;

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default, @Migrations::version(2).keep_default("speed", "(("))]
struct BadMigration;

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default, no_auto_register, @FactoryKey::new("5d0c"))]
struct Copied;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default)]
struct Score(u32);

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_jam_entry::parts"]
struct Wheel<T: Default>(T);

#[derive(Reflect, Default, Debug, PartialEq)]
enum Temper {
    #[default]
    Calm,
    #[reflect(@FormerName("Mad"))]
    Angry,
    Wary,
}

#[derive(Reflect, Default, Debug, PartialEq)]
struct Vitals {
    health: Option<u64>,
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default, @FormerName("Sentry"))]
#[reflect(@Migrations::version(2).rename("hp", "health").remove("team")
    .then(3).degrees_to_radians("facing").rename_variant("temper", "Alert", "Wary")
    .then(4).rename("health", "vitals.health").widen("vitals.health", Wider::Option).keep_default("pace", "5.0"))]
struct Warden {
    vitals: Vitals,
    facing: f32,
    temper: Temper,
    pace: f32,
    #[reflect(@FormerName("title"))]
    rank: String,
}

fn game<T: GetTypeRegistration>() -> SchemaFile {
    let mut registry = TypeRegistry::empty();
    registry.register::<T>();
    schema::game(&registry)
}

#[test]
fn attributes_and_doc_comments_reach_the_schema() {
    let file = game::<Turret>();
    let [turret] = &file.components[..] else {
        panic!("{:?}", file.components)
    };
    let names = [
        &turret.key,
        &turret.category,
        &turret.display,
        &turret.provider,
    ]
    .map(|name| name.as_deref().unwrap());
    assert_eq!(names, ["5d0c", "Enemies", "Gun turret", "engine"]);
    let def = &file.types[&turret.path];
    assert_eq!(
        def.doc,
        "A gun on a pole. See Transform and the guide.\n\nIt turns in [0, 1]."
    );
    let field = |name: &str, ty: Type, set: fn(&mut Field)| {
        let mut field = Field::new(name, ty);
        set(&mut field);
        field
    };
    let expected = vec![
        field("range", Type::F32, |field| {
            (field.min, field.max, field.step, field.dimension) = (
                Some(0.0),
                Some(50.0),
                Some(0.5),
                Some(data::Dimension::Length),
            );
            (field.doc, field.former) = (
                "How far it sees.".into(),
                vec!["reach".into(), "sight".into()],
            );
        }),
        field("heat", Type::F32, |field| {
            (field.min, field.max, field.read_only) = (Some(0.1), Some(0.9), true)
        }),
        field("barrels", Type::Int(data::Int::U8), |field| {
            (field.min, field.max, field.hidden) = (Some(1.0), Some(9.0), true)
        }),
        field("note", Type::String, |field| field.multiline = true),
        field("shot", Type::Asset(AssetKind::Sound), |_| ()),
        field("shell", Type::Asset(AssetKind::Scene), |_| ()),
        field("barrel", Type::Asset(AssetKind::Mesh), |_| ()),
        field("recoil", Type::Asset(AssetKind::Animation), |_| ()),
        field("base", Type::Property("surface_base".into()), |_| ()),
    ];
    assert_eq!(def.shape, Shape::Struct(expected));
}

#[test]
fn required_components_come_with_their_values_though_a_hook_needs_the_real_world() {
    let file = game::<(Turret, Plain)>();
    let turret = file
        .components
        .iter()
        .find(|component| component.key.is_some())
        .unwrap();
    let required: Vec<_> = (turret.requires.iter())
        .map(|needed| {
            (
                data::short_name(&needed.component).to_string(),
                needed.value.field("translation").cloned(),
            )
        })
        .collect();
    let given = Some(Value::floats([0.0, 2.0, 0.0]));
    let expected = [
        ("Visibility", None),
        ("PointLight", None),
        ("Transform", given),
        ("Plain", None),
    ];
    assert_eq!(
        required,
        expected.map(|(name, value)| (name.to_owned(), value))
    );

    let bench = Bench::new(
        r#""a": (components: {"Turret": (), "Transform": (translation: (x: 1.0))})"#,
        &[],
    );
    assert_eq!(bench.get::<Transform>("a").translation, vec3(1.0, 2.0, 0.0));
}

#[test]
fn a_type_that_cannot_be_authored_says_why_and_how_to_mend_it() {
    for (file, words) in [
        (
            game::<NoDefault>(),
            ["no reflected default", "#[reflect(Component, Default)]"],
        ),
        (
            game::<HoldsOpaque>(),
            ["clocks.started holds a Instant", "#[reflect(ignore)]"],
        ),
        (game::<Panics>(), ["no sensible default", "return a value"]),
        (game::<Sealed>(), ["opaque", "remove"]),
        (game::<BadMigration>(), ["Migrations", "\"((\""]),
    ] {
        let reason = file.components[0].unauthorable.as_deref().unwrap();
        assert!(words.iter().all(|word| reason.contains(word)), "{reason}");
        file.write().unwrap();
    }
}

#[test]
fn the_games_schema_has_its_own_components_and_no_others() {
    let file = game::<(
        Wheel<u8>,
        Score,
        Transform,
        GlobalTransform,
        dunlin_engine::components::Model,
    )>();
    let paths: Vec<_> = file
        .components
        .iter()
        .map(|component| component.path.as_str())
        .collect();
    assert_eq!(
        paths,
        ["bevy_jam_entry::parts::Wheel<u8>", "engine::schema::Score"]
    );
    assert!(file.components[1].resource);

    let everything = schema::game(
        &Game::new(&[])
            .app
            .world()
            .resource::<AppTypeRegistry>()
            .read(),
    );
    let foreign: Vec<_> = everything
        .components
        .iter()
        .filter(|component| component.provider.as_deref() != Some("engine"))
        .collect();
    assert!(foreign.is_empty(), "{foreign:?}");
}

#[test]
fn the_order_of_registration_changes_no_byte() {
    assert_eq!(
        game::<(Turret, Plain, Warden, HoldsOpaque)>().write(),
        game::<(HoldsOpaque, Warden, Plain, Turret)>().write()
    );
}

#[test]
fn two_types_with_one_key_are_both_named() {
    let problems = Schema::new(&SchemaFile::default(), &game::<(Turret, Copied)>()).diagnostics();
    assert!(
        matches!(&problems[..], [one] if one.message.contains("Turret") && one.message.contains("Copied")),
        "{problems:?}"
    );
}

#[test]
fn old_files_load_after_a_type_is_moved_renamed_and_migrated() {
    let warden = |health, pace| Warden {
        vitals: Vitals { health },
        facing: 90f32.to_radians(),
        temper: Temper::Wary,
        pace,
        rank: "x".into(),
    };
    let first = r#"(hp: 7, team: 2, facing: 90.0, temper: Alert, title: "x")"#;
    let third = r#"(health: 8, facing: 1.5707964, temper: Wary, pace: 1.0, rank: "x")"#;
    let cases = [
        (
            r#"(key: "engine::schema::Warden")"#,
            first,
            warden(Some(7), 5.0),
        ),
        (
            r#"(key: "old::module::Warden", version: 3)"#,
            third,
            warden(Some(8), 1.0),
        ),
        (
            r#"(key: "Sentry", version: 4)"#,
            "(temper: Mad)",
            Warden {
                temper: Temper::Angry,
                ..default()
            },
        ),
        (
            r#"(key: "engine::guards::Sentry", version: 4)"#,
            "(pace: 2.0)",
            Warden {
                pace: 2.0,
                ..default()
            },
        ),
    ];
    for (entry, patch, expected) in cases {
        let text = format!(
            r#"Scene(format: 1, types: {{"Old": {entry}, "Gun": (key: "5d0c")}}, entities: {{"a": (components: {{"Old": {patch}, "Gun": (sight: 3.0)}})}})"#
        );
        let mut game = Game::new(&[(MAIN, &text)]);
        let root = game.start(MAIN);
        assert_eq!(
            game.find(root, "a").unwrap().get::<Warden>(),
            Some(&expected),
            "{entry}"
        );
        assert_eq!(game.get::<Turret>(root, "a").range, 3.0);
    }
}
