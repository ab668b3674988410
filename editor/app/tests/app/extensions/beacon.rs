//! One feature from the editor to the export. The build links Bevy, so it is one long story.

use std::{fs, path::Path};

use serde_json::json;

use super::add_lighthouses;
use crate::support::{MAIN, Project, repository};

#[test]
fn a_beacon_turns_in_an_export_that_holds_no_trace_of_its_extensions() {
    let project = Project::new("Coast", &["--rust"]);
    let beacon = json!(repository("plugins/beacon/game"));
    project.replace(
        "Cargo.toml",
        "[dependencies]\n",
        &format!("[dependencies]\nbeacon = {{ path = {beacon} }}\n"),
    );
    let example = repository("examples/beacon");
    project.copy(&example.join("src"), "../src");
    project.run("build", &[]).ok();
    let schema = |folder: &Path| fs::read_to_string(folder.join("dunlin.schema.ron")).unwrap();
    assert_eq!(schema(project.path()), schema(&example));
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
    for file in fs::read_dir(project.beside("out")).unwrap().flatten() {
        let content = [
            file.file_name().into_encoded_bytes(),
            fs::read(file.path()).unwrap(),
        ]
        .concat();
        for trace in [
            "example.beacon",
            "beacon_editor",
            "Beacon tools",
            "lighthouses",
            "dunlin_extension",
            "unreached_cove",
        ] {
            assert!(
                memchr::memmem::find(&content, trace.as_bytes()).is_none(),
                "{:?} holds {trace}",
                file.path()
            );
        }
    }

    project.exec(&[("plugin.disable", json!({"id": "example.beacon"}))]);
    let commands = project.exec(&[("command.list", json!({}))]).remove(0);
    assert!(!commands.to_string().contains("example."));
    assert_eq!(&project.saved(), authored);
}
