//! Three-way merges.

use std::sync::Arc;

use dunlin_data::{
    Entity, Scene, Value,
    merge::{self, Side, Sides},
    schema::Schema,
    text,
};

use crate::generate::{self, for_seeds, read_scene, sorted};

fn merged(base: &str, ours: &str, theirs: &str) -> (String, Vec<String>) {
    let sides = Sides { base, ours, theirs }.map(str::as_bytes);
    let merged = merge::files(sides, &Schema::default()).expect("readable sides");
    let messages = merged.conflicts.iter().map(|c| c.diagnostic().message);
    let text = String::from_utf8(merged.document).expect("UTF-8");
    (text, messages.collect())
}

/// Merges three lists of entities, and compares the entities and the conflicts' messages.
#[track_caller]
fn check(sides: [&str; 3], entities: &str, conflicts: &[&str]) {
    let scene = |entities| format!("Scene(format: 1, entities: {{{entities}}})");
    let [base, ours, theirs] = sides.map(scene);
    let (text, messages) = merged(&base, &ours, &theirs);
    let result = read_scene(&text).0;
    assert_eq!(result.header.conflicts.len(), conflicts.len(), "{text}");
    for (message, wanted) in messages.iter().zip(conflicts) {
        assert!(message.contains(wanted), "{message}");
    }
    let entities_of = |scene: Scene| scene.to_value().field("entities").map(sorted);
    assert_eq!(
        entities_of(result),
        entities_of(read_scene(scene(entities)).0)
    );
}

#[track_caller]
fn check_patch(sides: [&str; 3], patch: &str, conflicts: &[&str]) {
    let entity = |patch| format!("\"e\": (components: {{\"C\": {patch}}})");
    check(
        sides.map(entity).each_ref().map(String::as_str),
        &entity(patch),
        conflicts,
    );
}

#[test]
fn different_fields_never_conflict() {
    for (sides, result) in [
        (
            ["(a: 1, b: 1)", "(a: 2, b: 1)", "(b: 2, a: 1.0)"],
            "(a: 2, b: 2)",
        ),
        (["()", "(a: 1)", "(b: 2)"], "(a: 1, b: 2)"),
        (["(a: 1)", "()", "(a: 1, b: 2)"], "(b: 2)"),
        (
            ["(v: (0, 0, 0))", "(v: (1, 0, 0))", "(v: (0, 0, 2))"],
            "(v: (1, 0, 2))",
        ),
        (["()", "(v: (x: 1))", "(v: (y: 2))"], "(v: (x: 1, y: 2))"),
        (["(v: (0, 0))", "(v: (x: 0))", "(v: (1, 0))"], "(v: (x: 1))"),
        (["C(a: 1)", "C(a: 2)", "(a: 1, b: 1)"], "C(a: 2, b: 1)"),
        (
            [
                "(m: On(a: 1, b: 1))",
                "(m: On(a: 2, b: 1))",
                "(m: On(a: 1, b: 2))",
            ],
            "(m: On(a: 2, b: 2))",
        ),
    ] {
        check_patch(sides, result, &[]);
    }
    check(["", r#""a": ()"#, r#""b": ()"#], r#""a": (), "b": ()"#, &[]);
    let ordered = [r#""a": ()"#, r#""a": (order: "1")"#, r#""a": (order: "2")"#];
    check(ordered, ordered[1], &[]);
    check([ordered[0], ordered[1], ""], "", &[]);
    let removed = [
        r#""a": ()"#,
        r#""a": (removed: ["A"])"#,
        r#""a": (removed: ["B"])"#,
    ];
    check(removed, r#""a": (removed: ["A", "B"])"#, &[]);
}

#[test]
fn one_field_changed_twice_is_a_conflict() {
    for sides in [
        ["(a: 1)", "(a: 2)", "(a: 3)"],
        ["(a: 1)", "(a: 2)", "()"],
        ["(a: (0, 0))", "(a: (1, 1))", "(a: (2, 2))"],
        [
            "(a: (0, 0, 0, 1))",
            "(a: (1, 0, 0, 1))",
            "(a: (0, 1, 0, 1))",
        ],
        ["(a: [1])", "(a: [1, 2])", "(a: [3, 1])"],
        ["(a: On(b: 1))", "(a: On(b: 2))", "(a: Off(b: 1))"],
    ] {
        check_patch(sides, sides[1], &["C.a of entity \"e\""]);
    }
}

#[test]
fn a_deletion_against_an_edit_keeps_the_entity() {
    let (base, edited) = (r#""a": ()"#, r#""a": (name: "A")"#);
    check(
        [base, "", edited],
        edited,
        &["entity \"a\": ours deletes it"],
    );
    let with_child = r#""a": (), "b": (parent: "a")"#;
    check([base, with_child, ""], with_child, &["theirs deletes it"]);
}

#[test]
fn a_new_order_counts_where_it_moves_the_entity() {
    let [base, renumbered, middle, last] = ["1", "2", "5", "9"]
        .map(|key| format!(r#""a": (order: "{key}"), "b": (order: "4"), "c": (order: "6")"#));
    check([&base, &renumbered, &last], &last, &[]);
    check([&base, &middle, &renumbered], &middle, &[]);
    check([&base, &middle, &last], &middle, &["order of entity \"a\""]);
}

#[test]
fn reparenting_into_a_cycle_is_a_conflict() {
    let ours = r#""a": (parent: "b"), "b": ()"#;
    let sides = [
        r#""a": (), "b": ()"#,
        ours,
        r#""a": (), "b": (parent: "a")"#,
    ];
    check(sides, ours, &["parent of entity \"b\""]);
}

#[test]
fn an_edit_against_a_migration_that_is_not_known_is_a_conflict() {
    let scene = |version: u32, a: u32, b: u32| {
        format!(
            r#"Scene(types: {{"C": (key: "c", version: {version})}}, entities: {{
                "a": (components: {{"C": (n: {a})}}), "b": (components: {{"C": (n: {b})}})}})"#
        )
    };
    let (text, messages) = merged(&scene(1, 1, 2), &scene(1, 1, 20), &scene(2, 10, 20));
    let mut result = read_scene(text).0;
    assert_eq!(result.header.conflicts.remove(0).ours_version, Some(1));
    assert_eq!(result, read_scene(scene(2, 10, 20)).0);
    assert!(messages[0].contains("C of entity \"b\""), "{messages:?}");
}

#[test]
fn the_comments_of_both_sides_are_kept() {
    let base = "Scene(\n    entities: {\n        \"a\": (\n            name: \"A\",\n        ),\n        \"z\": (),\n    },\n)\n";
    let ours = |text: &str| text.replace("\"A\",", "\"B\", // ours");
    let theirs =
        |text: &str| text.replace("\"z\": (),", "// theirs\n        \"z\": (enabled: false),");
    assert_eq!(
        merged(base, &ours(base), &theirs(base)),
        (ours(&theirs(base)), vec![])
    );
}

#[test]
fn properties_and_records_merge_by_field() {
    for name in ["Property", "World"] {
        let file = |a, b| format!("{name}(format: 1, name: \"p\", values: (a: {a}, b: {b}))");
        assert_eq!(
            merged(&file(0, 0), &file(1, 0), &file(0, 2)),
            (file(1, 2), vec![])
        );
        let (text, messages) = merged(&file(0, 0), &file(1, 0), &file(2, 2));
        assert_eq!(
            messages,
            ["merge conflict in values.a: ours has 1, theirs has 2"]
        );
        let record = text::parse(&text).unwrap();
        let conflict = &merge::Conflict::listed_in(&record).unwrap()[0];
        let chosen = conflict.choose(Side::Theirs, Some(&record), |value, _| Ok(value.clone()));
        let settled = merge::Conflict::list_in(&chosen.unwrap().unwrap(), &[]);
        assert_eq!(settled.to_string(), file(2, 2));
    }
}

/// The scene with every conflict settled for one side.
fn settled(mut scene: Scene, side: Side) -> Value {
    let conflicts = std::mem::take(&mut scene.header.conflicts);
    for conflict in conflicts.iter().flat_map(merge::Conflict::parts) {
        let (id, _) = conflict.in_entity().expect("a conflict in an entity");
        let old = scene.get(&id).map(|entity| entity.to_value());
        let new = conflict.choose(side, old.as_ref(), |value, _| Ok(value.clone()));
        let entity = |new: Value| Arc::new(Entity::from_value(&new).expect("an entity"));
        scene.put(id, new.expect("no migration").map(entity));
    }
    sorted(&scene.to_value())
}

#[test]
fn a_merge_is_valid_and_the_same_from_either_side() {
    for_seeds(150, |rng| {
        let base = generate::scene(rng);
        let [base, ours, theirs] = [0, 6, 6].map(|edits| {
            let mut scene = base.clone();
            for _ in 0..edits {
                generate::edit_scene(rng, &mut scene);
            }
            generate::untidy(rng, &scene.to_value())
        });
        let merge = |ours, theirs| read_scene(merged(&base, ours, theirs).0).0;
        let plain = |text| settled(read_scene(text).0, Side::Ours);
        assert_eq!(merged(&base, &ours, &base).0, ours);
        assert_eq!(settled(merge(&base, &theirs), Side::Ours), plain(&theirs));
        assert_eq!(settled(merge(&ours, &ours), Side::Theirs), plain(&ours));
        let (forward, backward) = (merge(&ours, &theirs), merge(&theirs, &ours));
        assert!(forward.parents().all(|id| forward.get(id).is_some()));
        assert_eq!(
            forward.header.conflicts.len(),
            backward.header.conflicts.len()
        );
        assert_eq!(
            settled(forward, Side::Ours),
            settled(backward, Side::Theirs)
        );
    });
}
