//! Help → Plugins, and trust.

use egui_kittest::kittest::Queryable;

use super::{
    choose, install, open,
    site::{Site, needs},
};
use crate::{user::User, viewport::rig::Rig};

#[test]
fn the_list_gives_details_and_the_full_error_and_has_a_switch() {
    let site = Site::new();
    site.add_in(
        "home/plugins",
        "needy",
        &["vendor: \"Studio\"", &needs("example.beacon")],
        &[],
    );
    let mut rig = open(&site, &[]);
    choose(&mut rig, "Help", "Plugins…");
    assert!(
        ["Adds a beacon to the scene.", "3.1.0", "2.2.0"]
            .iter()
            .all(|text| rig.window.shows(text))
    );
    rig.window.click("Enabled in this project");
    rig.window.click("needy");
    assert!(rig.window.shows("Studio") && rig.window.shows("example.beacon (any version)"));
    assert!(
        rig.window
            .query_all_by_label_contains("which is disabled")
            .next()
            .is_some()
    );
    assert!(
        rig.cx()
            .problems
            .all()
            .any(|problem| problem.code == "extension_failed")
    );
}

#[test]
fn a_project_from_elsewhere_loads_its_extensions_only_once_it_is_trusted() {
    let site = Site::new();
    let mut rig = Rig::new(&[]);
    let plugins = rig.cx().session.project().root().join("plugins");
    site.add_in(&plugins.to_string_lossy(), "a", &[], &[]);
    install(&site, &mut rig);
    rig.window.click("Cancel");
    assert_eq!(site.log(), "");

    install(&site, &mut rig);
    rig.window.click("Trust and run");
    assert_eq!(site.log(), "create a, init a");
    assert!(rig.cx().session.extensions().is_trusted());
}
