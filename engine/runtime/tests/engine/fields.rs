//! Every kind of field makes the trip from a file to a Rust value and back.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    num::{NonZeroI8, NonZeroU32},
    ops::{Range, RangeInclusive},
    path::PathBuf,
    time::Duration,
};

use bevy::{
    asset::uuid::Uuid,
    math::{DVec3, Vec3A},
    prelude::*,
};
use dunlin_engine::{dump, prelude::*};
use serde_json::json;

use crate::support::{Bench, MAIN, path};

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Scalars {
    signed: (i8, i16, i32, i64, i128, isize),
    unsigned: (u8, u16, u32, u64, u128, usize),
    floats: (f32, f64, f32),
    truth: bool,
    letter: char,
    texts: (String, Cow<'static, str>, &'static str, PathBuf, Name),
    uuid: Uuid,
    wait: Duration,
    counts: (Option<NonZeroU32>, Option<NonZeroI8>),
    spans: (Range<f32>, Option<RangeInclusive<u8>>),
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Maths {
    vectors: (Vec2, Vec3A, Vec4, IVec2, UVec3, DVec3, BVec2),
    turn: Quat,
    matrix: Mat2,
    colors: (Color, Color, Srgba),
    place: Transform,
}

/// It reflects neither `Hash` nor `Default`.
#[derive(Reflect, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key {
    None,
    Coded(u8),
}

#[derive(Reflect, Default, Debug, PartialEq)]
#[reflect(Default)]
enum Mode {
    #[default]
    Idle,
    Pair(u8, String),
    Chase {
        speed: f32,
        #[reflect(ignore)]
        seen: u8,
    },
}

#[derive(Reflect, Default, Debug, PartialEq)]
#[reflect(no_field_bounds)]
struct Tree {
    leaf: i32,
    branches: Vec<Tree>,
}

#[derive(Reflect, Default, Debug, PartialEq)]
struct Boxed<T>(T, #[reflect(ignore)] u8, bool);

#[derive(Component, Reflect, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component, Default)]
struct Containers {
    shrinks: Vec<u8>,
    queue: VecDeque<Mode>,
    array: [i16; 3],
    nested: Option<Option<u8>>,
    cleared: Option<f32>,
    by_key: HashMap<Key, Vec<f32>>,
    sorted: BTreeMap<i32, Boxed<String>>,
    keys: HashSet<Key>,
    words: BTreeSet<String>,
    tree: Tree,
    unit: (),
    #[reflect(ignore)]
    secret: u8,
}

impl Default for Containers {
    fn default() -> Self {
        Self {
            shrinks: vec![1, 2, 3],
            queue: default(),
            array: default(),
            nested: None,
            cleared: Some(1.0),
            by_key: default(),
            sorted: default(),
            keys: default(),
            words: default(),
            tree: default(),
            unit: (),
            secret: 42,
        }
    }
}

#[derive(Component, Reflect)]
#[reflect(Component, Default)]
struct References {
    bare: Entity,
    unset: Entity,
    optional: Option<Entity>,
    several: Vec<Entity>,
    image: Handle<Image>,
    no_image: Handle<Image>,
    part: Option<Handle<Mesh>>,
    #[reflect(@AssetOf(AssetKind::Scene))]
    levels: Vec<String>,
    surface: PropertyLink,
}

impl Default for References {
    fn default() -> Self {
        let (bare, unset) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
        Self {
            bare,
            unset,
            optional: None,
            several: default(),
            image: default(),
            no_image: default(),
            part: None,
            levels: default(),
            surface: default(),
        }
    }
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
enum Stance {
    #[default]
    Still,
    Moving(Vec2),
}

#[derive(Asset, TypePath)]
struct NeverInitialised;

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Needy(Option<Handle<NeverInitialised>>);

fn spawned(component: &str, patch: &str) -> Bench {
    let bench = Bench::new(
        &format!(r#""a": (components: {{"{component}": {patch}}}), "b": ()"#),
        &[],
    );
    assert_eq!(bench.library.check(&path(MAIN)), []);
    bench
}

#[test]
fn numbers_and_texts_keep_their_full_precision() {
    let bench = spawned(
        "Scalars",
        r#"(
            signed: (-128, -32768, -2147483648, -9223372036854775808, -170141183460469231731687303715884105728, -1),
            unsigned: (255, 65535, 4294967295, 18446744073709551615, 340282366920938463463374607431768211455, 7),
            floats: (0.1, 0.30000000000000004, inf), truth: true, letter: '✓',
            texts: ("a\n\"b\"", "cow", "static", "some/file", "Name"),
            uuid: "00000000-0000-0000-0000-00000000002a", wait: (secs: 3, nanos: 1),
            counts: (Some(5), Some(-5)), spans: ((start: 0.5, end: 2.0), Some((start: 1, end: 6))),
        )"#,
    );
    let expected = Scalars {
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN, -1),
        unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX, 7),
        floats: (0.1, 0.1 + 0.2, f32::INFINITY),
        truth: true,
        letter: '✓',
        texts: (
            "a\n\"b\"".into(),
            "cow".into(),
            "static",
            "some/file".into(),
            Name::new("Name"),
        ),
        uuid: Uuid::from_u128(42),
        wait: Duration::new(3, 1),
        counts: (NonZeroU32::new(5), NonZeroI8::new(-5)),
        spans: (0.5..2.0, Some(1..=6)),
    };
    assert_eq!(*bench.get::<Scalars>("a"), expected);
}

#[test]
fn vectors_rotations_and_colours_make_the_trip() {
    let bench = spawned(
        "Maths",
        r##"(
            vectors: ((y: 2.0), (1, 2, 3), (1, 2, 3, 4), (-1, 2), (z: 9), (0.1, 0.2, 0.3), (false, true)),
            turn: (0.0, 1.0, 0.0, 0.0), matrix: (y_axis: (x: 5.0)),
            colors: ("#ff0000", Hsla((hue: 120.0, saturation: 0.5, lightness: 0.5, alpha: 1.0)), (0.0, 0.5, 1.0)),
            place: (scale: (x: 2.0)),
        )"##,
    );
    let expected = Maths {
        vectors: (
            vec2(0.0, 2.0),
            Vec3A::new(1.0, 2.0, 3.0),
            vec4(1.0, 2.0, 3.0, 4.0),
            ivec2(-1, 2),
            uvec3(0, 0, 9),
            DVec3::new(0.1, 0.2, 0.3),
            bvec2(false, true),
        ),
        turn: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        matrix: Mat2::from_cols(Vec2::X, vec2(5.0, 1.0)),
        colors: (
            Color::srgb(1.0, 0.0, 0.0),
            Color::hsl(120.0, 0.5, 0.5),
            Srgba::rgb(0.0, 0.5, 1.0),
        ),
        place: Transform::from_scale(vec3(2.0, 1.0, 1.0)),
    };
    assert_eq!(*bench.get::<Maths>("a"), expected);
}

#[test]
fn containers_enums_and_recursive_types_make_the_trip() {
    let mut bench = spawned(
        "Containers",
        r#"(
            shrinks: [9], queue: [Idle, Pair(1, "x"), Chase(speed: 2.0)], array: [1, -2, 3], nested: Some(None), cleared: None,
            by_key: {Coded(2): [0.5], None: []}, sorted: {-1: ("boxed", true)}, keys: [Coded(1), None], words: ["b", "a"],
            tree: (leaf: 1, branches: [(branches: [(leaf: 3)])]),
        )"#,
    );
    let twig = Tree {
        leaf: 3,
        branches: vec![],
    };
    let expected = Containers {
        shrinks: vec![9],
        queue: [
            Mode::Idle,
            Mode::Pair(1, "x".into()),
            Mode::Chase {
                speed: 2.0,
                seen: 0,
            },
        ]
        .into(),
        array: [1, -2, 3],
        nested: Some(None),
        cleared: None,
        by_key: [(Key::Coded(2), vec![0.5]), (Key::None, vec![])].into(),
        sorted: [(-1, Boxed("boxed".into(), 0, true))].into(),
        keys: [Key::Coded(1), Key::None].into(),
        words: ["a".into(), "b".into()].into(),
        tree: Tree {
            leaf: 1,
            branches: vec![Tree {
                leaf: 0,
                branches: vec![twig],
            }],
        },
        unit: (),
        secret: 42,
    };
    assert_eq!(*bench.get::<Containers>("a"), expected);
    bench.put("a", r#"(components: {"Containers": ()})"#);
    assert_eq!(*bench.get::<Containers>("a"), Containers::default());
}

#[test]
fn a_component_can_be_an_enum() {
    assert_eq!(
        *spawned("Stance", "Moving((1.0, 2.0))").get::<Stance>("a"),
        Stance::Moving(vec2(1.0, 2.0))
    );
}

#[test]
fn references_become_entities_and_handles() {
    let bench = spawned(
        "References",
        r#"(bare: "b", optional: "a", several: ["b", "a"], image: "art/A#1.png", part: (path: "a.glb", label: "Mesh0/Primitive0"),
            levels: ["two.scene.ron", None], surface: "surface_base")"#,
    );
    let (a, b, held) = (
        bench.entity("a").id(),
        bench.entity("b").id(),
        bench.get::<References>("a"),
    );
    assert_eq!(
        (held.bare, held.unset, held.optional, &held.several[..]),
        (b, Entity::PLACEHOLDER, Some(a), &[b, a][..])
    );
    let image = held.image.path().unwrap();
    assert_eq!(
        (image.path().to_str(), image.label()),
        (Some("art/A#1.png"), None)
    );
    assert_eq!(held.no_image, Handle::default());
    assert_eq!(
        held.part.as_ref().unwrap().path().unwrap().label(),
        Some("Mesh0/Primitive0")
    );
    assert_eq!(held.levels, ["two.scene.ron", ""]);
    assert_eq!(held.surface.name(), Some("surface_base"));
}

#[test]
fn a_value_that_rust_cannot_hold_costs_only_its_component() {
    for (component, patch) in [
        ("Scalars", "(counts: (Some(0), None))"),
        ("Scalars", r#"(uuid: "not one")"#),
        (
            "Scalars",
            "(wait: (secs: 18446744073709551615, nanos: 4000000000))",
        ),
        ("Needy", r#"("a.txt")"#),
    ] {
        let mut bench = Bench::new("", &[]);
        bench.store(
            MAIN,
            "a",
            &format!(r#"(components: {{"{component}": {patch}, "Stance": Still}})"#),
        );
        bench.apply();
        assert_eq!(
            dump(bench.app.world())["entities"][0]["components"],
            json!({"Stance": "Still"}),
            "{patch}"
        );
    }
}
