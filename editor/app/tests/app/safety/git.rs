//! `git merge`, with the driver registered as the editor registers it.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use dunlin_core::{Session, disk::git};
use fastrand::Rng;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{DUNLIN, MAIN, project};

type Edit = (&'static str, Json);

fn git(root: &Path, arguments: &[&str]) -> Output {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    git.env("GIT_CONFIG_GLOBAL", root.join(".none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(arguments).current_dir(root).output().unwrap()
}

/// Makes the edits in the main scene, saves it, and returns its dump.
fn edit<'a>(root: &Path, edits: impl IntoIterator<Item = &'a Edit>) -> Json {
    let mut session = Session::open(root).unwrap();
    let last = [("document.save", json!({})), ("document.dump", json!({}))];
    let results = edits
        .into_iter()
        .cloned()
        .chain(last)
        .map(|(command, mut args)| {
            args["document"] = MAIN.into();
            session.execute(command, args).unwrap()
        });
    results.last().unwrap()
}

fn register(root: &Path) {
    let mut dunlin = Command::new(DUNLIN);
    let output = dunlin.args(["merge", "--register"]).arg(root).output();
    assert!(output.unwrap().status.success());
}

fn codes(root: &Path) -> Vec<&'static str> {
    let problems = Session::open(root).unwrap().check();
    problems.iter().map(|problem| problem.code).collect()
}

fn lamps() -> TempDir {
    let lamp = r#"(components: {"PointLight": (), "Transform": ()})"#;
    project(&[(
        MAIN,
        &format!("Scene(entities: {{\n    \"a\": {lamp},\n    \"b\": {lamp},\n}})"),
    )])
}

/// Commits each list of edits on a branch of its own, and merges the two.
fn merge(ours: &[Edit], theirs: &[Edit]) -> (TempDir, Output) {
    merge_after(ours, theirs, |_| ())
}

/// As [`merge`], with `prepare` run on the clone just before the merge.
fn merge_after(ours: &[Edit], theirs: &[Edit], prepare: impl FnOnce(&Path)) -> (TempDir, Output) {
    let folder = lamps();
    let root = folder.path();
    let run = |arguments: &[&str]| assert!(git(root, arguments).status.success(), "{arguments:?}");
    run(&["init", "-b", "ours"]);
    assert_eq!(git::driver(root), git::Driver::Unused);
    register(root);
    assert_eq!(git::driver(root), git::Driver::Registered);
    run(&["add", "."]);
    run(&["commit", "-m", "Start"]);
    run(&["branch", "theirs"]);
    for (branch, edits) in [("theirs", theirs), ("ours", ours)] {
        run(&["switch", branch]);
        edit(root, edits);
        run(&["commit", "-am", "Edit"]);
    }
    prepare(root);
    let merged = git(root, &["merge", "--no-edit", "theirs"]);
    (folder, merged)
}

fn set(entity: &str, (component, field): (&str, &str), value: u8) -> Edit {
    let args =
        json!({"entities": [entity], "component": component, "field": field, "value": value});
    ("field.set", args)
}

#[test]
fn edits_to_different_fields_merge_to_what_one_person_would_have_made() {
    let fields = [
        ("PointLight", "range"),
        ("PointLight", "radius"),
        ("Transform", "translation.x"),
        ("Transform", "translation.y"),
        ("Transform", "scale.z"),
    ];
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let create = |id: &str| ("entity.create", json!({"id": id, "name": id}));
        let mut sides = [vec![create("m")], vec![create("n")]];
        for (entity, field) in ["a", "b"]
            .iter()
            .flat_map(|entity| fields.map(|field| (entity, field)))
        {
            if let Some(side) = sides.get_mut(rng.usize(..3)) {
                side.push(set(entity, field, rng.u8(1..)));
            }
        }
        let (folder, merged) = merge(&sides[0], &sides[1]);
        assert!(merged.status.success(), "seed {seed}: {merged:?}");
        assert_eq!(
            edit(folder.path(), []),
            edit(lamps().path(), sides.iter().flatten())
        );
    }
}

#[test]
fn a_conflict_is_named_and_leaves_a_file_in_which_to_choose() {
    let [ours, theirs] = [1, 2].map(|range| [set("a", ("PointLight", "range"), range)]);
    let (folder, merged) = merge(&ours, &theirs);
    let told = String::from_utf8_lossy(&merged.stderr);
    assert!(!merged.status.success());
    assert!(
        told.contains(MAIN) && told.contains("PointLight.range of entity \"a\""),
        "{told}"
    );
    let choice = ("document.resolve", json!({"side": "theirs"}));
    assert_eq!(
        edit(folder.path(), [&choice]),
        edit(lamps().path(), &theirs)
    );
}

#[test]
fn a_side_that_cannot_be_read_is_named_and_kept() {
    let folder = project(&[
        ("base", "Scene()"),
        ("ours", "Scene() // ours"),
        ("theirs", "Scene("),
    ]);
    let assets = folder.path().join("assets");
    let mut merge = Command::new(DUNLIN);
    let output = merge
        .args(["merge", "base", "ours", "theirs"])
        .current_dir(&assets)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("(theirs):1:7"));
    assert_eq!(
        fs::read_to_string(assets.join("ours")).unwrap(),
        "<<<<<<< ours\nScene() // ours\n=======\nScene(\n>>>>>>> theirs\n"
    );
}

#[test]
fn a_driver_that_is_gone_or_fails_leaves_both_sides_to_be_merged_again() {
    let sides = [("a", 71), ("b", 72)].map(|(id, range)| [set(id, ("PointLight", "range"), range)]);
    for program in ["/no such folder/it's 100%/dunlin", "false"] {
        let (folder, merged) = merge_after(&sides[0], &sides[1], |root| {
            git::register_driver(root, program.as_ref()).unwrap();
        });
        let (root, file) = (folder.path(), format!("assets/{MAIN}"));
        assert!(!merged.status.success());
        let text = fs::read_to_string(root.join(&file)).unwrap();
        for wanted in ["<<<<<<< ours\n", "71.0", "\n=======\n", "72.0"] {
            assert!(text.contains(wanted), "{text}");
        }
        assert_eq!(codes(root), ["merge_conflict"]);
        assert_eq!(git::driver(root), git::Driver::Outdated);
        register(root);
        assert!(git(root, &["checkout", "--merge", &file]).status.success());
        assert_eq!(edit(root, []), edit(lamps().path(), sides.iter().flatten()));
    }
}

#[test]
fn a_side_that_git_dropped_for_a_plain_command_with_no_program_is_reported() {
    let sides = [("a", 1), ("b", 2)].map(|(id, range)| [set(id, ("PointLight", "range"), range)]);
    let (folder, merged) = merge_after(&sides[0], &sides[1], |root| {
        let plain = "'/no such folder/dunlin' merge %O %A %B --path %P";
        git(root, &["config", "merge.dunlin.driver", plain]);
        assert_eq!(codes(root), [""; 0]);
    });
    assert!(!merged.status.success());
    assert_eq!(codes(folder.path()), ["merge_conflict"]);
}
