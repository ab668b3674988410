//! Modules and project-wide resources in `dunlin.ron`.

use serde_json::json;

use crate::support::Fixture;

const SETTINGS: &str = "../dunlin.ron";

fn with(settings: &str) -> Fixture {
    Fixture::new(&[(
        SETTINGS,
        &format!("Project(\n    // Ours.\n    name: \"Test\",\n{settings})\n"),
    )])
}

#[test]
fn a_resource_stores_the_fields_that_are_set_and_keeps_the_rest_of_the_file() {
    let kept = "        \"Gone\": (mode: Locked(2)), // For later.\n";
    let mut project = with(&format!("    resources: {{\n{kept}    }},\n"));
    let before = project.read(SETTINGS);
    let field = |field: &str| json!({ "resource": "GlobalAmbientLight", "field": field });
    let mut set = field("brightness");
    set["value"] = json!(0.1);
    project.ok("resource.set", set.clone());
    let text = project.read(SETTINGS);
    assert!(
        text.contains("brightness: 0.1") && text.contains(kept) && !text.contains("color"),
        "{text}"
    );
    project.reopen();
    assert_eq!(
        project.ok("resource.list", json!({}))["resources"]["GlobalAmbientLight"]["brightness"],
        0.1
    );

    set["value"] = json!("bright");
    project.refused("resource.set", set.clone(), "type_mismatch");
    set["resource"] = json!("Transform");
    project.refused("resource.set", set, "unknown_resource");
    project.ok("resource.revert", field("brightness"));
    assert_eq!(project.read(SETTINGS), before);
}

#[test]
fn a_module_is_switched_off_by_a_name_that_exists() {
    let mut project = with("");
    let switch = |module: &str, enabled: bool| json!({ "module": module, "enabled": enabled });
    assert!(
        project
            .refused("module.enable", switch("Timer", false), "unknown_module")
            .contains("Timers")
    );
    project.ok("module.enable", switch("Timers", false));
    assert_eq!(project.session.project().settings().modules_off, ["Timers"]);
    project.ok("module.enable", switch("Timers", true));
    assert!(project.session.project().settings().modules_off.is_empty());
}

#[test]
fn wrong_names_and_values_are_reported() {
    let mut project = with(
        "    modules_off: [\"Mover\"],\n    resources: {\"GlobalAmbientLight\": (brightnes: 1), \"Wind\": ()},\n",
    );
    let problems = project.session.check();
    let found: Vec<_> = problems
        .iter()
        .map(|it| (it.code, it.position.map(|at| at.line)))
        .collect();
    assert_eq!(
        found,
        [
            ("unknown_module", Some(4)),
            ("unknown_field", Some(5)),
            ("unknown_resource", Some(5))
        ]
    );
}
