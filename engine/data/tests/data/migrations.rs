//! Each kind of change that a migration can make to a stored value.

use dunlin_data::{
    Value,
    schema::{Change, Component, Migration},
    text,
};

fn change(text: &str) -> Change {
    text::read_typed(text.as_bytes()).expect("a change")
}

fn value(text: &str) -> Value {
    text::parse(text).expect("a value")
}

#[test]
fn each_change_rewrites_its_field_and_nothing_else() {
    let cases = [
        (
            r#"Move(from: "hp", to: "health")"#,
            "(hp: 1, x: 2)",
            "(health: 1, x: 2)",
        ),
        (r#"Move(from: "hp", to: "health")"#, "(x: 2)", "(x: 2)"),
        (
            r#"Move(from: "hp", to: "health")"#,
            "(hp: 1, health: 2)",
            "(hp: 1, health: 2)",
        ),
        (
            r#"Move(from: "hp", to: "stats.hp")"#,
            "(hp: 1, stats: (mp: 2))",
            "(stats: (mp: 2, hp: 1))",
        ),
        (
            r#"Move(from: "stats.hp", to: "hp")"#,
            "(stats: (hp: 1))",
            "(hp: 1)",
        ),
        (
            r#"Move(from: "size", to: "size.width")"#,
            "(size: 3)",
            "(size: (width: 3))",
        ),
        (r#"Move(from: "0", to: "hp")"#, "(5)", "(hp: 5)"),
        (
            r#"Move(from: "at.y", to: "height")"#,
            "(at: (1, 2))",
            "(at: (x: 1), height: 2)",
        ),
        (
            r#"Move(from: "waves[*].n", to: "waves[*].count")"#,
            "(waves: [(n: 1), (n: 2)])",
            "(waves: [(count: 1), (count: 2)])",
        ),
        (
            r#"Move(from: "boss.n", to: "boss.count")"#,
            "(boss: Some((n: 1)))",
            "(boss: Some((count: 1)))",
        ),
        (
            r#"Move(from: "m.Timed.t", to: "m.Timed.delay")"#,
            "(m: Timed(t: 1))",
            "(m: Timed(delay: 1))",
        ),
        (
            r#"Move(from: "m.Timed.t", to: "m.Timed.delay")"#,
            "(m: Other(t: 1))",
            "(m: Other(t: 1))",
        ),
        (
            r#"RenameVariant(field: "m", from: "Shut", to: "Closed")"#,
            "(m: [Shut, Open, Shut(2)])",
            "(m: [Closed, Open, Closed(2)])",
        ),
        (
            r#"RenameVariant(field: "", from: "Shut", to: "Closed")"#,
            "Shut",
            "Closed",
        ),
        (
            r#"Scale(field: "a", by: 0.5)"#,
            "(a: (y: 3), b: 3)",
            "(a: (y: 1.5), b: 3)",
        ),
        (
            r#"Scale(field: "a", by: 1000.0)"#,
            "(a: 9007199254740993)",
            "(a: 9007199254740993000)",
        ),
        (r#"Widen(field: "a", to: Number)"#, "(a: true)", "(a: 1)"),
        (r#"Widen(field: "a", to: Option)"#, "(a: 1)", "(a: Some(1))"),
        (r#"Widen(field: "a", to: List)"#, "(a: 1)", "(a: [1])"),
        (
            r#"Widen(field: "a", to: Vector(3))"#,
            "(a: (1, 2))",
            "(a: (x: 1, y: 2))",
        ),
        (
            r#"Widen(field: "a", to: Vector(2))"#,
            "(a: 4)",
            "(a: (4, 4))",
        ),
        (r#"Remove(field: "a.b")"#, "(a: (b: 1), c: 2)", "(c: 2)"),
        (r#"Fill(field: "a", value: 1)"#, "()", "(a: 1)"),
        (r#"Fill(field: "a", value: 1)"#, "(a: 2)", "(a: 2)"),
        (
            r#"Fill(field: "a", value: (1, 1))"#,
            "(a: (y: 2))",
            "(a: (y: 2, x: 1))",
        ),
    ];
    for (written, before, after) in cases {
        assert_eq!(
            change(written).apply(&value(before), true),
            value(after),
            "{written} on {before}"
        );
    }
}

#[test]
fn a_chain_starts_from_the_stored_version() {
    let mut turret = Component::new("game::Turret");
    let changes = [
        r#"Move(from: "deg", to: "angle")"#,
        r#"Scale(field: "angle", by: 0.5)"#,
        r#"Move(from: "angle", to: "aim.angle")"#,
    ];
    turret.migrations = (2..)
        .zip(changes)
        .map(|(to, written)| Migration::new(to, vec![change(written)]))
        .collect();
    turret.version = 4;
    for (version, stored) in (1..).zip([
        "(deg: 90)",
        "(angle: 90)",
        "(angle: 45.0)",
        "(aim: (angle: 45.0))",
    ]) {
        assert_eq!(
            turret.migrate(&value(stored), version, true),
            value("(aim: (angle: 45.0))"),
            "from version {version}"
        );
    }
}
