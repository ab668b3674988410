//! Installing a newer commit with cargo. A tiny workspace with Dunlin's build scripts stands in for Dunlin.

use std::{fs, process::Command};

use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::support::{Project, repository, run};

#[test]
fn a_new_commit_of_the_same_version_is_installed_and_gives_its_commit() {
    let place = Project::at("source");
    let write = |file: &str, text: &str| place.write(&format!("../{file}"), text);
    let copy = |file: &str| write(file, &fs::read_to_string(repository(file)).unwrap());
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['editor/app']",
    );
    write("engine/data/Cargo.toml", &package("data"));
    write(
        "editor/app/Cargo.toml",
        &(package("app") + "[dependencies]\ndata.path = '../../engine/data'"),
    );
    write(
        "editor/app/src/main.rs",
        r#"fn main() { print!("{} {}", data::NUMBER, env!("DUNLIN_VERSION")) }"#,
    );
    copy("engine/data/build.rs");
    copy("editor/app/build.rs");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
        run(git.args(arguments.split(' ')).current_dir(place.path()), "")
            .ok()
            .stdout
    };
    git("init");
    for number in 1..=2 {
        write(
            "engine/data/src/lib.rs",
            &format!("pub const NUMBER: u32 = {number};"),
        );
        git("add .");
        git("commit --message=next");
        let mut install = place.command(env!("CARGO"));
        install
            .args([
                "install",
                "app",
                "--debug",
                "--root=root",
                "--target-dir=build",
            ])
            .arg(format!("--git=file://{}", place.path().display()))
            .env("CARGO_HOME", place.beside("cargo"))
            .env_remove("CARGO_BUILD_BUILD_DIR");
        run(&mut install, "").ok();
        let said = run(&mut place.command(place.beside("root/bin/app")), "")
            .ok()
            .stdout;
        assert_eq!(
            said,
            format!("{number} 0.1.0 ({})", git("rev-parse HEAD").trim())
        );
    }
}

#[test]
fn every_crate_at_the_bottom_has_the_script_that_notices_a_new_commit() {
    let mut metadata = MetadataCommand::new();
    let metadata = metadata
        .current_dir(repository(""))
        .no_deps()
        .exec()
        .unwrap();
    let wanted = fs::read_to_string(repository("engine/data/build.rs")).ok();
    for package in &metadata.packages {
        let mut linked = package
            .dependencies
            .iter()
            .filter(|it| it.kind == DependencyKind::Normal);
        if linked.all(|it| it.path.is_none()) {
            let script = fs::read_to_string(package.manifest_path.with_file_name("build.rs"));
            assert_eq!(script.ok(), wanted, "{}", package.name);
        }
    }
}
