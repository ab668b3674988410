//! One feature from the editor to the export. The build links Bevy, so it is one long story.

use std::{fs, path::Path};

use serde_json::json;

use super::add_lighthouses;
use crate::support::{MAIN, Project, repository};

const TRACES: [&str; 6] = [
    "example.beacon",
    "beacon_editor",
    "Beacon tools",
    "example.lighthouses",
    "dunlin_extension",
    "unreached_cove",
];

fn assert_no_trace(folder: &Path) {
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let path = entry.path();
        if path.is_dir() {
            assert_no_trace(&path);
            continue;
        }
        let content = fs::read(&path).unwrap();
        for trace in TRACES {
            let holds = |bytes: &[u8]| memchr::memmem::find(bytes, trace.as_bytes()).is_some();
            let found = holds(&content) || holds(path.as_os_str().as_encoded_bytes());
            assert!(!found, "{path:?} holds {trace}");
        }
    }
}

#[test]
fn a_beacon_turns_in_an_export_that_holds_no_trace_of_its_extensions() {
    let project = Project::new("Coast", &["--rust"]);
    let beacon = json!(repository("plugins/beacon/game"));
    project.replace(
        "Cargo.toml",
        "[dependencies]\n",
        &format!("[dependencies]\nbeacon = {{ path = {beacon} }}\n"),
    );
    let source = "fn main() {\n    dunlin_player::run(beacon::BeaconPlugin);\n}\n";
    fs::write(project.path().join("src/main.rs"), source).unwrap();
    project.run("build", &[]).ok();
    add_lighthouses(&project);

    let main = || json!({"document": MAIN});
    let results = project.exec(&[
        (
            "document.create",
            json!({"document": "unreached_cove.scene.ron"}),
        ),
        (
            "example.lighthouses.ring",
            json!({"document": "unreached_cove.scene.ron"}),
        ),
        ("example.beacon.create", main()),
        ("document.undo", main()),
        ("document.dump", main()),
        ("document.redo", main()),
        ("document.dump", main()),
    ]);
    assert_eq!(results[4]["entities"], json!([]));
    let authored = results[6]["entities"].as_array().unwrap();

    let game = project.export().path();
    let after_a_second = project.dump_of(&mut project.command(&game), 60);
    let rotation = &after_a_second[0]["components"]["Transform"]["rotation"];
    assert!(
        (rotation[1].as_f64().unwrap() - 0.5_f64.sqrt()).abs() < 1e-3,
        "{rotation}"
    );
    assert_no_trace(&project.beside("out"));

    project.exec(&[(
        "plugin.enable",
        json!({"plugin": "example.beacon", "enabled": false}),
    )]);
    let commands = project.exec(&[("command.list", json!({}))]).remove(0);
    assert!(!commands.to_string().contains("example.beacon"));
    assert_eq!(&project.saved(), authored);
}
