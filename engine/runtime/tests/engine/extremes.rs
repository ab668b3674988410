//! Every number of every built-in component, at the ends of what the editor accepts.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::prelude::*;
use dunlin_data::{
    Value,
    schema::{Field, Schema, Shape, Source, Type},
};

use crate::support::{Bench, MAIN};

const EXTREMES: [f32; 6] = [0.0, -1.0, 1e-30, 1e9, f32::MAX, f32::NEG_INFINITY];

/// Copies of `value` in each of which one number is `extreme`, in every variant, option and list.
fn variations(schema: &Schema, ty: &Type, value: &Value, extreme: f32, depth: u8) -> Vec<Value> {
    let inner = |ty: &Type, value: &Value| variations(schema, ty, value, extreme, depth + 1);
    let fresh = |ty: &Type| inner(ty, &schema.start(ty));
    let members = |types: Vec<&Type>, value: &Value| {
        let mut found = Vec::new();
        for (at, ty) in types.into_iter().enumerate() {
            if let Value::Struct(fields) = value {
                found.extend(inner(ty, &fields[at].1).into_iter().map(|new| {
                    let mut fields = fields.to_vec();
                    fields[at].1 = new;
                    Value::structure(fields)
                }));
            } else if let Some(items) = value.items() {
                found.extend(inner(ty, &items[at]).into_iter().map(|new| {
                    let mut items = items.to_vec();
                    items[at] = new;
                    match value {
                        Value::List(_) => Value::list(items),
                        _ => Value::tuple(items),
                    }
                }));
            }
        }
        found
    };
    let fields = |fields: &[Field], value: &Value| {
        members(fields.iter().map(|field| &field.ty).collect(), value)
    };
    match (ty, schema.def(ty).map(|def| &def.shape)) {
        _ if depth > 7 || schema.def(ty).is_some_and(|def| def.color) => Vec::new(),
        (Type::F32 | Type::F64, _) => vec![Value::F32(extreme)],
        (Type::Int(width), _) => {
            let (least, most) = width.bounds();
            vec![Value::Int((extreme as i128).clamp(least, most as i128))]
        }
        (Type::Vector(axis, axes), _) => members(vec![axis; *axes], value),
        (Type::Option(held), _) => fresh(held).into_iter().map(Value::some).collect(),
        (Type::List(item), _) => match value.items().unwrap() {
            [] => fresh(item)
                .into_iter()
                .map(|it| Value::list([it]))
                .collect(),
            _ => members(vec![item], value),
        },
        (Type::Map(key, held), _) => (fresh(held).into_iter())
            .map(|it| Value::map([(schema.start(key), it)]))
            .collect(),
        (_, Some(Shape::Struct(all))) => fields(all, value),
        (_, Some(Shape::Enum(variants))) => {
            let each = variants.iter().flat_map(|variant| {
                let start = schema.variant_start(variant);
                let body = start.variant().and_then(|(_, body)| body);
                let bodies = body.map(|body| fields(&variant.fields, body));
                (bodies.into_iter().flatten()).map(|body| Value::named(variant.name.clone(), body))
            });
            each.collect()
        }
        _ => Vec::new(),
    }
}

/// What else an entity has, so that the component's numbers reach physics.
fn company(name: &str) -> &'static [&'static str] {
    const FLAT: &str = r#""RigidBody2d": (), "Collider2d": ()"#;
    const SOLID: &str = r#""RigidBody3d": (), "Collider3d": ()"#;
    match name {
        "Transform" | "Mover" => &[
            FLAT,
            SOLID,
            r#""Collider2d": (shape: Circle(radius: 9))"#,
            r#""Collider3d": (shape: Capsule(radius: 1, height: 3))"#,
            r#""Shape3d": (), "Collider3d": (shape: ConvexHull)"#,
            r#""WorldShape": (), "WorldShapeSolid": ()"#,
            r#""CharacterController2d": ()"#,
            r#""CharacterController3d": ()"#,
        ],
        "RigidBody2d" => &[r#""Collider2d": ()"#, r#""CharacterController2d": ()"#],
        "RigidBody3d" => &[r#""Collider3d": ()"#, r#""CharacterController3d": ()"#],
        "Collider2d" => &["", r#""RigidBody2d": ()"#, r#""CharacterController2d": ()"#],
        "Collider3d" => &["", r#""RigidBody3d": ()"#, r#""CharacterController3d": ()"#],
        "Gravity2d" => &[FLAT],
        "Gravity3d" => &[SOLID],
        "WorldShape" => &[r#""WorldShapeSolid": ()"#],
        "Shape3d" => &[
            r#""Collider3d": (shape: Mesh)"#,
            r#""Collider3d": (shape: ConvexHull)"#,
        ],
        "CharacterController2d" | "CharacterController3d" => {
            &[r#""CharacterInput": (from_player: false, movement: (1, 0), jump: true)"#]
        }
        "FollowCamera" => &[r#""Camera2d": ()"#, r#""Camera3d": ()"#],
        "TextFont" | "TextBounds" | "LineHeight" => &[r#""Text2d": ("Two words"), "Camera2d": ()"#],
        _ => &[""],
    }
}

/// Floors at the origin, and on each a body that must come to no harm.
const STAGE: [(&str, &str); 4] = [
    (
        "floor2",
        r#""Collider2d": (shape: Rectangle(size: (900, 20)), offset: (0, -40))"#,
    ),
    (
        "floor3",
        r#""Collider3d": (shape: Cuboid(size: (9, 0.2, 9)), offset: (0, -0.4, 0))"#,
    ),
    (
        "body2",
        r#""CharacterController2d": (), "Transform": (translation: (x: 60))"#,
    ),
    (
        "body3",
        r#""CharacterController3d": (), "Transform": (translation: (0.6, 0.6, 0))"#,
    ),
];

/// Plays the stage with this entity on it.
fn play(bench: &mut Bench, entities: &[String]) -> bool {
    let stage = STAGE.map(|(id, components)| (id.to_owned(), components.to_owned()));
    let extras = entities.iter().enumerate();
    let all = Vec::from_iter(
        (stage.into_iter()).chain(extras.map(|(at, it)| (format!("e{at}"), it.clone()))),
    );
    for (id, components) in &all {
        bench.store(MAIN, id, &format!("(components: {{{components}}})"));
    }
    bench.apply();
    (0..4).for_each(|_| bench.app.update());
    let unharmed = ["body2", "body3"].map(|id| bench.get::<Transform>(id).is_finite());
    all.iter().for_each(|(id, _)| bench.store(MAIN, id, ""));
    bench.apply();
    bench.app.update();
    unharmed == [true; 2]
}

#[test]
fn no_number_that_the_editor_accepts_ends_the_game_or_spoils_another_body() {
    let mut bench = Bench::new("", &[]);
    let schema = bench.library.schema().clone();
    let mut survives = |entities: &[String]| {
        let survived = catch_unwind(AssertUnwindSafe(|| play(&mut bench, entities)));
        let survived = survived.unwrap_or(false);
        if !survived {
            bench = Bench::new("", &[]);
        }
        survived
    };
    let (mut tried, mut failures) = (0, Vec::new());
    let builtin = schema.components().iter();
    for component in builtin.filter(|it| it.source() == Source::Builtin) {
        let (name, ty, default) = (
            component.name(),
            component.ty(),
            schema.default_of(component),
        );
        for extreme in EXTREMES {
            let values = variations(&schema, ty, &default, extreme, 0).into_iter();
            let accepted = values.filter(|value| schema.check(ty, value).is_empty());
            let patches = accepted.filter_map(|value| schema.difference(ty, &default, &value));
            let entities = Vec::from_iter(patches.flat_map(|patch| {
                (company(name).iter()).map(move |others| format!(r#""{name}": {patch}, {others}"#))
            }));
            tried += entities.len();
            if !entities.is_empty() && !survives(&entities) {
                let alone = entities.chunks(1).find(|one| !survives(one));
                failures.push(alone.map_or(format!("{name} at {extreme}"), <[_]>::concat));
            }
        }
    }
    assert!(tried > 2000, "only {tried} were tried");
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_body_that_is_scaled_to_nothing_waits_and_one_with_no_depth_goes_on_in_2d() {
    let body = |id, at, scale| {
        format!(
            r#""{id}": (components: {{"RigidBody2d": (), "Collider2d": (), "Transform": (translation: {at}, scale: {scale})}})"#
        )
    };
    let entities = [
        body("dot", "(5, 7, 0)", "(0, 0, 0)"),
        body("flat", "(500, 7, 0)", "(2, 2, 0)"),
    ];
    let mut bench = Bench::new(&entities.join(","), &[]);
    let run = |bench: &mut Bench| {
        (0..30).for_each(|_| bench.app.update());
        ["dot", "flat"].map(|id| bench.get::<Transform>(id).translation)
    };
    let [dot, flat] = run(&mut bench);
    assert_eq!(dot, Vec3::new(5.0, 7.0, 0.0));
    assert!(flat.x == 500.0 && flat.y < -50.0, "{flat}");

    let dot = bench.entity("dot").id();
    bench
        .app
        .world_mut()
        .get_mut::<Transform>(dot)
        .unwrap()
        .scale = Vec3::ONE;
    let [dot, _] = run(&mut bench);
    assert!(dot.x == 5.0 && dot.y < -50.0, "{dot}");
}
