//! Finding, starting, reloading and stopping real libraries.

use std::{env, fs, path::Path, process::Command};

use dunlin_host::{Driver, Folders, fingerprint};
use serde_json::json;

use crate::{
    site::{Site, folders, manifest, needs},
    stage::Stage,
};

#[test]
fn all_are_created_then_initialised_and_destroyed_in_reverse() {
    let site = Site::new();
    site.add("a", &[&needs("z")], &[]);
    site.add("z", &[], &[]);
    let mut stage = site.start();
    assert_eq!(stage.states(), "z running, a running");
    assert_eq!(site.log(), "create z, create a, init z, init a");
    Driver(&mut stage).shut_down();
    assert_eq!(site.log(), "shutdown z, shutdown a, destroy a, destroy z");
}

#[test]
fn every_folder_is_searched_and_a_library_without_a_manifest_is_ignored() {
    let site = Site::new();
    site.add_in("project/plugins/nested", "a", &[], &[]);
    site.add_in("project/tools", "b", &[], &[]);
    site.add_in("home/plugins", "c", &[], &[]);
    site.add_in("installed/plugins", "d", &[], &[]);
    site.add_in("installed/plugins", "a", &[], &["-DBUILD=\"2\""]);
    site.add_in("installed", "bundled", &[], &[]);
    site.add("stray", &[], &[]);
    fs::remove_file(site.path("project/plugins/stray.plugin.ron")).unwrap();
    let bundled =
        &[r#"Plugin(id: "bundled", kind: Editor, version: "1", api: 1, library: "bundled")"#];
    let mut stage = Stage::start(
        Folders {
            bundled,
            ..folders(site.0.path())
        },
        true,
    );
    assert_eq!(
        stage.states(),
        "a running, b running, bundled running, c running, d running"
    );
    assert_eq!(
        stage.run("a.build"),
        Ok(json!(1)),
        "the project's replaces the editor's"
    );
    assert!(!site.log().contains("stray"));
}

#[cfg(target_os = "linux")]
#[test]
fn libraries_beside_an_extension_are_found() {
    for (name, helper_flag, probe_flag) in [
        ("by_path", "-w", "-Wl,-rpath,$ORIGIN"),
        ("by_name", "-Wl,-soname,libby_name.so", "-w"),
    ] {
        let site = Site::new();
        fs::write(site.path("helper.c"), "int helper(void) { return 42; }").unwrap();
        crate::site::cc(
            &site.library("project/plugins", name),
            &site.path("helper.c"),
            &[helper_flag],
        );
        let folder = format!("-L{}", site.path("project/plugins").display());
        site.add(
            "a",
            &[],
            &["-DHELPER", &folder, &format!("-l{name}"), probe_flag],
        );
        assert_eq!(site.start().run("a.build"), Ok(json!(42)), "{name}");
    }
}

#[test]
fn a_missing_library_is_named_and_stops_its_dependents() {
    let site = Site::new();
    fs::write(
        site.path("project/plugins/gone.plugin.ron"),
        manifest("gone", &[]),
    )
    .unwrap();
    site.add("needy", &[&needs("gone")], &[]);
    site.add(
        "other",
        &["dependencies: [(id: \"gone\", kind: Optional)]"],
        &[],
    );
    let mut stage = site.start();
    assert_eq!(
        stage.states(),
        "other running, gone resolved, needy resolved"
    );
    stage.assert_error(
        "gone",
        &site
            .library("project/plugins", "gone")
            .display()
            .to_string(),
    );
    stage.assert_error("needy", "depends on gone");
    assert_eq!(site.log(), "create other, init other");

    site.add("gone", &[], &[]);
    assert!(Driver(&mut stage).poll());
    assert_eq!(stage.states(), "gone running, needy running, other running");
}

#[test]
fn another_fingerprint_is_refused_before_the_library_is_opened() {
    let site = Site::new();
    site.add("a", &["fingerprint: \"elsewhere\""], &[]);
    let stage = site.start();
    assert_eq!(stage.states(), "a read");
    stage.assert_error("a", "elsewhere");
    stage.assert_error("a", &fingerprint());
    assert_eq!(site.log(), "");
}

#[test]
fn a_library_that_is_no_extension_is_an_error() {
    let site = Site::new();
    site.add("newer", &[], &["-DAPI=2"]);
    site.add("plain", &[], &["-Ddunlin_extension=other"]);
    site.add("unlinked", &[], &["-DHELPER"]);
    fs::write(
        site.path("project/plugins/text.plugin.ron"),
        manifest("text", &[]),
    )
    .unwrap();
    fs::write(site.library("project/plugins", "text"), "not a library").unwrap();
    fs::write(
        site.path("project/plugins/torn.plugin.ron"),
        "Plugin(\nid: ",
    )
    .unwrap();
    let stage = site.start();
    assert_eq!(
        stage.states(),
        "newer resolved, plain resolved, text resolved, unlinked resolved, torn invalid"
    );
    stage.assert_error("newer", "compiled for API 2");
    stage.assert_error("plain", "does not export dunlin_extension");
    stage.assert_error("text", "cannot open its library");
    stage.assert_error("unlinked", "helper");
    stage.assert_error("torn", "torn.plugin.ron:2:");
}

#[test]
fn a_broken_registration_fails_init_and_stops_the_dependents() {
    for (registration, fault) in [
        (
            r#""command", "{\"name\": \"entityx.go\"}""#,
            "must begin with the extension's id",
        ),
        (
            r#""command", "{\"name\": \"entity.create\"}""#,
            "already a command",
        ),
        (
            r#""panel", "{\"name\": \"panel\"}""#,
            "already one called panel",
        ),
        (
            r#""item", "{\"label\": \"x\", \"action\": {\"command\": \"edit\"}}""#,
            "not one of its own",
        ),
    ] {
        let site = Site::new();
        let init = format!("-DON_INIT=ask(\"register\", {registration}); command(\"last\")");
        site.add("entity", &[], &[&init]);
        site.add("needy", &[&needs("entity")], &[]);
        let stage = site.start();
        assert_eq!(stage.states(), "entity loaded, needy loaded");
        stage.assert_error("entity", fault);
        assert!(stage.0.command("entity.build").is_none());
        assert!(
            site.log()
                .ends_with("init entity, destroy needy, destroy entity")
        );
    }
}

#[test]
fn a_rebuilt_library_reloads_with_its_dependents_only() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add("b", &[&needs("a")], &[]);
    site.add("c", &[], &[]);
    let mut stage = site.start();
    site.log();
    assert!(!Driver(&mut stage).poll());

    site.add("a", &[], &["-DBUILD=\"2\""]);
    assert_eq!(stage.run("a.build"), Ok(json!(1)));
    assert!(Driver(&mut stage).poll());
    assert_eq!(stage.run("a.build"), Ok(json!(2)));
    let expected =
        "shutdown a, shutdown b, destroy b, destroy a, create a, create b, init a, init b";
    assert_eq!(site.log(), expected);
}

#[test]
fn disabling_is_remembered_for_the_project() {
    let site = Site::new();
    site.add_in("home/plugins", "a", &[], &[]);
    site.add("b", &[&needs("a")], &[]);
    let mut stage = site.start();
    Driver(&mut stage).set_enabled("a", false).unwrap();
    assert_eq!(stage.states(), "b read, a disabled");
    stage.assert_error("b", "which is disabled");
    assert_eq!(stage.run("a.build").unwrap_err().code, "unknown_command");
    assert_eq!(site.start().states(), "b read, a disabled");
    let elsewhere = Folders {
        project: site.path("other"),
        ..folders(site.0.path())
    };
    assert_eq!(Stage::start(elsewhere, false).states(), "a running");

    Driver(&mut stage).set_enabled("a", true).unwrap();
    assert_eq!(stage.states(), "a running, b running");
    assert_eq!(
        Driver(&mut stage)
            .set_enabled("nobody", true)
            .unwrap_err()
            .code,
        "not_found"
    );
}

#[test]
fn a_project_loads_nothing_of_its_own_until_it_is_trusted() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add_in("project/tools", "b", &[], &[]);
    site.add_in("home/plugins", "mine", &[], &[]);
    let start = || Stage::start(folders(site.0.path()), false);
    let mut stage = start();
    assert_eq!(stage.states(), "mine running, a read, b read");
    stage.assert_error("a", "not trusted");
    assert_eq!(site.log(), "create mine, init mine");

    assert_eq!(site.start().states(), "a running, b running, mine running");
    assert!(!start().0.is_trusted(), "trust for one run is not kept");
    Driver(&mut stage).set_trusted(true).unwrap();
    assert_eq!(stage.states(), "a running, b running, mine running");
    assert!(start().0.is_trusted());

    fs::rename(site.path("project"), site.path("copy")).unwrap();
    let copy = Folders {
        project: site.path("copy"),
        ..folders(site.0.path())
    };
    assert!(!Stage::start(copy, false).0.is_trusted());
}

#[test]
fn a_panic_switches_off_the_extension_and_its_dependents() {
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add("b", &[&needs("a")], &[]);
    site.add("c", &[], &[]);
    let mut stage = site.start();
    site.log();
    assert_eq!(
        stage.say("b", "command a.panic {}").unwrap_err().code,
        "extension_panicked"
    );
    assert_eq!(stage.states(), "c running, a disabled, b resolved");
    stage.assert_error("a", "as asked");
    assert_eq!(site.log(), "shutdown b, destroy b, destroy a");

    Driver(&mut stage).set_enabled("a", true).unwrap();
    assert_eq!(stage.states(), "a running, c running, b running");
}

#[test]
fn after_a_crash_the_next_start_names_the_extension_and_leaves_it_off() {
    const SITE: &str = "DUNLIN_TEST_CRASH_SITE";
    if let Some(root) = env::var_os(SITE) {
        let mut doomed = Stage::start(folders(Path::new(&root)), true);
        return drop(doomed.say("b", "command a.crash {}"));
    }
    let site = Site::new();
    site.add("a", &[], &[]);
    site.add("b", &["dependencies: [(id: \"a\", kind: Optional)]"], &[]);
    let mut child = Command::new(env::current_exe().unwrap());
    child
        .arg("after_a_crash")
        .env(SITE, site.0.path())
        .current_dir(site.0.path());
    assert!(!child.output().unwrap().status.success());

    assert_eq!(site.start().states(), "b running, a disabled");
    let mut stage = site.start();
    stage.assert_error("a", "crashed or was killed inside a");
    Driver(&mut stage).set_enabled("a", true).unwrap();
    assert_eq!(stage.states(), "a running, b running");
}
