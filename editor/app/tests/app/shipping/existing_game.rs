//! A game with its own `App` adopts Dunlin, inside a Cargo workspace.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::support::{Project, component, repository, run};

#[test]
fn the_example_game_is_adopted_played_reloaded_and_exported() {
    let (project, example) = (
        Project::at("studio/game"),
        repository("examples/existing_game"),
    );
    project.hasten_builds();
    project.copy(&example.join("assets"), ".");
    project.copy(&example.join("src"), "../src");
    let manifest = fs::read_to_string(example.join("Cargo.toml")).unwrap();
    let (package, workspace) = manifest.split_once("[workspace]").unwrap();
    let own_line = package
        .lines()
        .find(|line| line.starts_with("dunlin_player"))
        .unwrap();
    fs::write(
        project.beside("studio/Cargo.toml"),
        format!("[workspace]\nresolver = \"3\"\nmembers = [\"game\"]{workspace}"),
    )
    .unwrap();
    project.write("../Cargo.toml", package.replace(own_line, "# here"));
    project.write("../.gitignore", "mine");

    let advice = project.run("init", &[]).ok().stderr;
    assert!(
        fs::read_to_string(project.path().join(".gitignore"))
            .unwrap()
            .starts_with("mine\n/.dunlin/")
    );
    project.run("init", &[]).ends(1, &["already"]);
    let lines = advice.lines().filter(|line| line.starts_with("dunlin_"));
    project.replace(
        "Cargo.toml",
        "# here",
        &lines.collect::<Vec<_>>().join("\n"),
    );
    project.replace(
        "dunlin.ron",
        "game:",
        "export: (include: [\"levels\"]),\n    game:",
    );
    project.run("build", &[]).ok();
    let schema =
        |folder: &std::path::Path| fs::read_to_string(folder.join("dunlin.schema.ron")).unwrap();
    assert_eq!(schema(project.path()), schema(&example));

    let mut play = project
        .dunlin("play", &["--", "--headless", "--its-own-flag"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(play.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(log.any(|line| line.contains("The level is ready; its hero is")));
    assert!(log.any(|line| line.contains("Hero has 3 lives")));
    project.replace("assets/levels/first.scene.ron", "count: 3", "count: 9");
    assert!(log.any(|line| line.contains("Hero has 9 lives")));
    play.kill().unwrap();
    play.wait().unwrap();

    let game = project.export().path();
    super::privacy::assert_names_no_folder(&project, game.parent().unwrap());
    let dump = project.dump_of(&mut project.command(&game), 2);
    let hero = dump.iter().find(|entity| entity["name"] == "Hero").unwrap()["id"]
        .as_str()
        .unwrap();
    assert_eq!(component(&dump, hero, "Lives")["count"], 9);
    run(
        project
            .command(&game)
            .args(["--headless", "--scene", "gone.scene.ron"]),
        "",
    )
    .ends(1, &["gone.scene.ron"]);

    let physics = "dunlin_player::engine::physics::avian2d::PhysicsPlugins::default()";
    project.replace(
        "src/main.rs",
        ".run()",
        &format!(".add_plugins({physics}).run()"),
    );
    let source = fs::read_to_string(project.path().join("src/main.rs")).unwrap();
    let line = source
        .lines()
        .position(|line| line.contains(physics))
        .unwrap()
        + 1;
    let place = format!("main.rs:{line} adds avian's PhysicsPlugins");
    project.run("build", &[]).ends(1, &[&place, "Remove them"]);
}
