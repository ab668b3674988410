//! `dunlin PROJECT` starts the editor that the project names. A small program stands in for it.

use crate::support::{Project, run};

#[test]
fn a_trusted_project_opens_in_its_own_editor() {
    let project = Project::new("game", &[]);
    project.replace("dunlin.ron", "window:", "editor: \"ours\", window:");
    project.write(
        "../Cargo.toml",
        "[package]\nname = 'ours'\nedition = '2024'\n[workspace]",
    );
    project.write(
        "../src/main.rs",
        r#"fn main() { println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>()) }"#,
    );
    let open = || {
        let mut dunlin = project.command(env!("CARGO_BIN_EXE_dunlin"));
        // A folder of its own, so that it waits for no other build.
        dunlin.env("CARGO_BUILD_BUILD_DIR", project.beside("build"));
        run(dunlin.arg("game"), "")
    };
    assert_eq!(open().ok().stdout, "[\"game\"]\n");

    let mut revoke = project.command(env!("CARGO_BIN_EXE_dunlin"));
    run(revoke.args(["plugin", "trust", "game", "--revoke"]), "").ok();
    #[cfg(target_os = "linux")]
    open().ends(1, &["not trusted", "display"]);
}
