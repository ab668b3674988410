//! Opening a project that has come from elsewhere.

use dunlin_core::game::HOST;

use super::harness::Window;
use crate::{shipping::privacy::plant_programs, support::Project};

#[test]
fn a_strangers_project_runs_nothing_and_the_question_lists_what_would_run() {
    let project = Project::new("theirs", &[]);
    plant_programs(&project);
    let player = format!("prebuilt/{HOST}/player");
    project.write(&format!("../{player}"), "#!/bin/sh\ntouch ../ran\n");
    let mut window = Window::start(env!("CARGO_BIN_EXE_dunlin"), |editor| {
        editor
            .env("GIT_CONFIG_GLOBAL", project.beside("no such file"))
            .arg(".")
            .current_dir(project.path())
            .env_remove("RUSTUP_TOOLCHAIN")
    });
    let is_asking = |window: &Window| window.labels().contains(&"Trust and run").then_some(());
    window.wait_until("the offer of the merge driver", |window| {
        window.labels().contains(&"Register").then_some(())
    });
    window.click("Cancel");
    window.wait_until("the question", is_asking);
    window.screenshot("trust");
    for code in [&player, "rust-toolchain.toml", ".cargo/config.toml"] {
        window.find(code);
    }
    window.click("Cancel");
    window.keys("F5");
    window.wait_until("the question, asked again", is_asking);
    assert!(!project.beside("ran").exists());
}
