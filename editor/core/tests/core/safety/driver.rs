//! What the merge driver says of a conflict.

use dunlin_core::disk::merge_files;
use dunlin_data::merge::Sides;

/// The one conflict between scenes that give `a` and `b` these parents.
fn conflict(ours: [&str; 2], theirs: [&str; 2]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, [a, b]: [&str; 2]| {
        let entities = format!(r#""a": (parent: "{a}"), "b": (parent: "{b}"), "c": (), "d": ()"#);
        let text = format!("Scene(format: 1, entities: {{{entities}}})");
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let files = Sides {
        base: write("base", ["c", "c"]),
        ours: write("ours", ours),
        theirs: write("theirs", theirs),
    };
    let found = merge_files(files.each_ref().map(|file| &**file), None).unwrap();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].message.clone()
}

#[test]
fn a_cycle_is_called_one_and_two_different_parents_are_not() {
    assert!(conflict(["b", "c"], ["c", "a"]).contains("cycle"));
    assert!(!conflict(["b", "c"], ["d", "c"]).contains("cycle"));
}
