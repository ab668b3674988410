//! Scripts and extensions in the real window.

use serde_json::json;

use crate::{
    support::{MAIN, Project, color, run},
    window::harness::Window,
};

#[test]
fn a_script_edits_the_open_window_where_the_person_sees_it_and_undoes_it() {
    let project = Project::with(&[("camera", json!({"Camera2d": {}}))]);
    let mut window = Window::open(project.path());
    let exec = |window: &Window, command: &str, args| {
        let mut exec = window.display.command(env!("CARGO_BIN_EXE_dunlin"));
        let request = json!({"command": command, "args": args}).to_string();
        run(exec.arg("exec").arg(project.path()), &request).ok()
    };
    let square = json!({"Sprite": {"color": color([200, 30, 40]), "custom_size": [100, 100]}});
    let created = exec(
        &window,
        "entity.create",
        json!({"document": MAIN, "name": "Square", "components": square}),
    );
    assert!(!created.stderr.contains("dropped"));
    window.see([200, 30, 40], |rect| rect.width() > 10.0);

    window.keys("ctrl+z");
    let dump = exec(&window, "document.dump", json!({"document": MAIN}));
    assert!(!dump.stdout.contains("Square"));

    window.run("Scatter");
    window.find("Spacing");
    window.screenshot("scatter");
    window.run("Plugins");
    window.find("Enabled in this project");
    window.screenshot("plugins");
}
