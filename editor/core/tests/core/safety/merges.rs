//! Files that the merge driver has been at, opened in the editor.

mod branches;
mod text;

use dunlin_core::disk;
use dunlin_data::merge::Sides;
use serde_json::json;

use crate::support::{Fixture, MAIN, scene};

/// Merges into the main scene, and returns the number of conflicts.
fn merge(project: &mut Fixture, [base, ours, theirs]: [String; 3]) -> usize {
    let names = Sides {
        base: "../base",
        ours: MAIN,
        theirs: "../theirs",
    };
    for (name, text) in [
        (names.base, base),
        (names.ours, ours),
        (names.theirs, theirs),
    ] {
        project.write(name, &text);
    }
    let files = names.map(|name| project.file(name));
    disk::merge_files(files.each_ref().map(|file| &**file), None)
        .unwrap()
        .len()
}

#[test]
fn either_side_of_a_conflict_can_be_chosen_and_the_choice_undone() {
    let pair = r#""a": (), "b": ()"#;
    for sides in [
        [
            r#""a": (name: "1")"#,
            r#""a": (name: "2")"#,
            r#""a": (name: "3")"#,
        ],
        [pair, r#""b": ()"#, r#""a": (name: "3"), "b": ()"#],
        [r#""a": ()"#, "", r#""a": (), "b": (parent: "a")"#],
        [
            pair,
            r#""a": (parent: "b"), "b": ()"#,
            r#""a": (), "b": (parent: "a")"#,
        ],
    ] {
        for (side, wanted) in [("ours", sides[1]), ("theirs", sides[2])] {
            let mut project = Fixture::new(&[]);
            assert_eq!(merge(&mut project, sides.map(scene)), 1);
            assert_eq!(project.codes(), ["merge_conflict"]);
            let merged = project.read(MAIN);
            project.ok("document.resolve", json!({"side": side, "conflicts": [0]}));
            assert_eq!(project.dump(), Fixture::with(wanted).dump());
            assert!(!project.saved().contains("conflicts"));
            project.undo();
            assert_eq!(project.saved(), merged);
        }
    }
}

#[test]
fn an_edit_against_a_migration_gets_the_right_value() {
    let enemy = |version: u32, speed: f32| {
        format!(
            r#"Scene(types: {{"Enemy": (key: "game::Enemy", version: {version})}},
            entities: {{"a": (components: {{"Enemy": (speed: {speed})}})}})"#
        )
    };
    let migration = [(
        r#""game::Enemy", crate: "game", version: 1"#,
        r#""game::Enemy", version: 2, migrations: [(to: 2, changes: [Scale(field: "speed", by: 10.0)])]"#,
    )];
    for built_first in [true, false] {
        let mut project = Fixture::new(&[]);
        if built_first {
            project.rebuild(&migration);
        }
        let conflicts = merge(&mut project, [enemy(1, 2.0), enemy(1, 3.0), enemy(2, 20.0)]);
        assert_eq!(conflicts, usize::from(!built_first));
        if !built_first {
            project.refused("document.resolve", json!({"side": "ours"}), "stale_schema");
            project.rebuild(&migration);
            project.ok("document.resolve", json!({"side": "ours"}));
        }
        assert_eq!(project.get("a", "Enemy")["speed"], 30.0);
    }
}
