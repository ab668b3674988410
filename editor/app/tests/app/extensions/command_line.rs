//! `dunlin plugin`, `--trust`, and extensions under `dunlin exec`.

use std::fs;

use serde_json::{Value as Json, json};

use super::{add_lighthouses, plugin};
use crate::support::{Project, run};

const ID: &str = "example.lighthouses";

fn listed(project: &Project, flags: &[&str]) -> Json {
    let list: Json = serde_json::from_str(
        &plugin(project, "list", &[&["--json"], flags].concat())
            .ok()
            .stdout,
    )
    .unwrap();
    list["plugins"]
        .as_array()
        .unwrap()
        .iter()
        .find(|plugin| plugin["id"] == ID)
        .unwrap()
        .clone()
}

#[test]
fn a_new_project_is_trusted_and_one_from_elsewhere_is_not() {
    let project = Project::new("Ours", &[]);
    add_lighthouses(&project);
    assert_eq!(listed(&project, &[])["state"], "running");

    let theirs = Project::at("Theirs");
    fs::rename(project.path(), theirs.path()).unwrap();
    assert!(
        listed(&theirs, &[])["error"]
            .as_str()
            .unwrap()
            .contains("not trusted")
    );
    assert_eq!(listed(&theirs, &["--trust"])["state"], "running");
    assert_eq!(listed(&theirs, &[])["state"], "read");
    plugin(&theirs, "trust", &[]).ok();
    assert_eq!(listed(&theirs, &[])["state"], "running");
    plugin(&theirs, "trust", &["--revoke"]).ok();
    assert_eq!(
        theirs.diagnostics()[0]["file"],
        "plugins/lighthouses.plugin.ron"
    );
}

#[test]
fn what_an_extension_prints_stays_out_of_the_replies_and_a_crash_is_named_next_time() {
    let project = Project::new("Ours", &[]);
    add_lighthouses(&project);
    let source = "plugins/lighthouses.c";
    project.replace(
        source,
        "        init(state, reply);",
        "        puts(\"chatter\"); fflush(stdout); init(state, reply);",
    );
    project.replace(
        source,
        "        ring(state, message, reply);",
        "        ring(state, message, reply); abort();",
    );
    plugin(&project, "build", &[]).ok();
    let list = run(
        &mut project.dunlin("exec", &[]),
        "{\"command\": \"plugin.list\"}\n",
    )
    .ends(0, &["chatter"]);
    assert_eq!(list.stdout.lines().count(), 1);

    let ring =
        json!({"command": "example.lighthouses.ring", "args": {"document": "main.scene.ron"}});
    run(&mut project.dunlin("exec", &[]), &ring.to_string())
        .ends(1, &["example.lighthouses crashed"]);
    let table = plugin(&project, "list", &[])
        .ends(0, &["crashed or was killed inside example.lighthouses"]);
    assert!(
        table
            .stdout
            .lines()
            .any(|line| line.starts_with(ID) && line.contains("disabled"))
    );
}

#[test]
fn a_failed_build_and_a_bad_id_exit_with_their_cause() {
    let project = Project::new("Ours", &[]);
    add_lighthouses(&project);
    project.replace("plugins/lighthouses.c", "#define BEACONS 6", "");
    plugin(&project, "build", &[]).ends(1, &["BEACONS", "cannot build example.lighthouses"]);
    assert_eq!(
        listed(&project, &[])["state"],
        "running",
        "the last good library stays"
    );
    plugin(&project, "new", &["no spaces"]).ends(1, &["not a valid id"]);
    assert!(
        plugin(&project, "new", &["studio.tools"])
            .path()
            .join("src/lib.rs")
            .is_file()
    );
}
