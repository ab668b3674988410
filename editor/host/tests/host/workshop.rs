//! Scaffolding and building extensions.

use std::fs;

use dunlin_host::{
    Driver, fingerprint,
    workshop::{build_all, build_bundled, scaffold},
};
use serde_json::json;

use crate::site::{Site, folders, manifest};

#[test]
fn a_new_extension_builds_runs_reloads_and_survives_a_panic() {
    let site = Site::new();
    let folders = folders(site.0.path());
    let source = scaffold(&folders, "studio.level-tools")
        .unwrap()
        .join("src/lib.rs");
    let build = || build_all(&folders).for_each(|built| drop(built.library.unwrap().unwrap()));
    let mut stage = site.start();
    stage.assert_error("studio.level-tools", "dunlin plugin build");

    build();
    assert!(Driver(&mut stage).poll());
    let args = json!({"document": "main.scene.ron"});
    let created = stage.call("studio.level-tools.create", args.clone());
    assert_eq!(created.unwrap()["name"], "Marker");
    let panel = json!(
        Driver(&mut stage)
            .panel("studio.level-tools", "main")
            .unwrap()
    );
    assert_eq!(panel["children"][1]["text"], "Markers added: 1");

    let text = fs::read_to_string(&source).unwrap();
    fs::write(
        &source,
        text.replace(
            "self.added += 1;",
            "assert!(self.added > 0, \"no markers\");",
        ),
    )
    .unwrap();
    build();
    assert!(Driver(&mut stage).poll());
    let error = stage.call("studio.level-tools.create", args).unwrap_err();
    assert_eq!(
        error.message,
        "studio.level-tools panicked, and is switched off: no markers"
    );
    assert_eq!(stage.states(), "studio.level-tools disabled");
}

#[test]
fn scaffolding_overwrites_nothing_and_takes_only_ids() {
    let site = Site::new();
    let folders = folders(site.0.path());
    scaffold(&folders, "a.b").unwrap();
    for (id, code) in [
        ("a.b", "already_exists"),
        ("a_b", "already_exists"),
        ("../a", "invalid_id"),
        ("a\"", "invalid_id"),
        ("", "invalid_id"),
    ] {
        assert_eq!(scaffold(&folders, id).unwrap_err().code, code, "{id}");
    }
}

#[test]
fn building_writes_the_fingerprint_and_keeps_the_rest_of_the_manifest() {
    let site = Site::new();
    let file = |name: &str| site.path(&format!("project/plugins/{name}"));
    let text = |id: &str, field: &str| {
        format!(
            "// fingerprint: \"\"\nPlugin(id: {id:?}, kind: Editor, version: \"1\", api: 1, library: {id:?}{field} /* end */)"
        )
    };
    for (id, field, source) in [
        ("broken", "", "int f("),
        ("fresh", "", "int f;"),
        ("stale", ",\n    fingerprint: \"old\"", "int f;"),
    ] {
        fs::write(file(&format!("{id}.plugin.ron")), text(id, field)).unwrap();
        fs::write(file(&format!("{id}.c")), source).unwrap();
    }
    let foreign = manifest("foreign", &["fingerprint: \"theirs\""]);
    fs::write(file("foreign.plugin.ron"), &foreign).unwrap();

    let folders = folders(site.0.path());
    let built = build_all(&folders).map(|built| built.library.ok().map(|file| file.is_some()));
    assert_eq!(
        built.collect::<Vec<_>>(),
        [None, Some(false), Some(true), Some(true)]
    );
    let read = |id: &str| fs::read_to_string(file(&format!("{id}.plugin.ron"))).unwrap();
    let stamped = format!(",\n    fingerprint: {:?}", fingerprint());
    assert_eq!(read("broken"), text("broken", ""));
    assert_eq!(read("foreign"), foreign);
    // A new field shares the line of its neighbours.
    assert_eq!(
        read("fresh"),
        text("fresh", &stamped.replace("\n    ", " "))
    );
    assert_eq!(read("stale"), text("stale", &stamped));
}

#[test]
fn a_manifest_is_found_read_and_stamped_as_windows_saves_it() {
    let site = Site::new();
    let wide = |fingerprint: &str| {
        let fields = [
            &*format!("fingerprint: {fingerprint:?}"),
            "compat_version: Some(r\"0.5\")",
        ];
        let text = manifest("wide", &fields).replace('\n', "\r\n");
        let units = [0xfeff].into_iter().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let file = site.path("project/plugins/wide.Plugin.RON");
    fs::write(&file, wide("")).unwrap();
    fs::write(site.path("project/plugins/wide.c"), "int f;").unwrap();
    build_all(&folders(site.0.path())).for_each(|built| drop(built.library.unwrap()));
    assert_eq!(fs::read(file).unwrap(), wide(&fingerprint()));
}

#[test]
fn a_bundled_extension_that_came_without_its_library_is_built_once() {
    let site = Site::new();
    let mut folders = folders(site.0.path());
    folders.bundled = &[r#"Plugin(id: "a", kind: Editor, version: "1", api: 1, library: "a_lib")"#];
    let source = site.path("source");
    let gone = build_bundled(&folders, &source).remove(0).library;
    assert!(gone.unwrap_err().message.contains("install Dunlin again"));

    fs::create_dir_all(source.join("src")).unwrap();
    fs::write(source.join("src/lib.rs"), "").unwrap();
    let manifest =
        "[package]\nname = 'a_lib'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n[workspace]";
    fs::write(source.join("Cargo.toml"), manifest).unwrap();
    let library = build_bundled(&folders, &source).remove(0).library.unwrap();
    assert!(library.unwrap().starts_with(&folders.home));
    assert!(build_bundled(&folders, &source).is_empty());
}
