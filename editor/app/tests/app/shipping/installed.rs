//! An editor as `cargo install --git` leaves it: the programs alone, and cargo's note of where they came from.

use std::{fs, path::PathBuf, process::Command};

use crate::support::{Project, run};

/// Puts the editor under `bin`, noted as installed from `source`, and returns it.
fn install(project: &Project, source: &str) -> PathBuf {
    let built = PathBuf::from(env!("CARGO_BIN_EXE_dunlin"));
    let editor = project.beside("bin").join(built.file_name().unwrap());
    fs::create_dir(project.beside("bin")).unwrap();
    // A hard link would mark the editor as changed for the exports of other tests. A copy made by this process
    // would be open for writing in what they start meanwhile, and could not run.
    run(Command::new("cp").arg(&built).arg(&editor), "").ok();
    let version = env!("CARGO_PKG_VERSION");
    let note = format!("[v1]\n\"dunlin {version} (git+{source})\" = [\"dunlin\"]\n");
    fs::write(project.beside(".crates.toml"), note).unwrap();
    editor
}

#[test]
fn a_new_game_is_locked_to_the_installed_commit_and_doctor_says_what_is_left_to_do() {
    let project = Project::at("game");
    let (address, commit) = ("file:///a/deleted/clone", "0123456789".repeat(4));
    let editor = install(&project, &format!("{address}?branch=main#{commit}"));
    run(project.command(&editor).args(["new", "game", "--rust"]), "").ok();

    let read = |file| fs::read_to_string(project.path().join(file)).unwrap();
    let dependency = format!("dunlin_player = {{ git = \"{address}\", rev = \"{commit}\" }}");
    assert!(read("Cargo.toml").contains(&dependency));
    // Cargo asks the repository about a commit unless the lock file has it.
    let (lock_file, source) = (
        read("Cargo.lock"),
        format!("git+{address}?rev={commit}#{commit}"),
    );
    for (name, is_ours) in [
        ("dunlin_player", true),
        ("dunlin_engine", true),
        ("dunlin_data", true),
        ("bevy", false),
    ] {
        let mut entries = lock_file.split("[[package]]");
        let entry = entries.find(|entry| entry.contains(&format!("name = \"{name}\"")));
        assert_eq!(entry.unwrap().contains(&source), is_ours, "{name}");
    }

    let report = run(project.command(&editor).arg("doctor"), "")
        .ends(1, &[])
        .stdout;
    for remedy in ["the stock player", "`dunlin plugin build PROJECT`"] {
        assert!(report.contains(remedy), "{report}");
    }
}
