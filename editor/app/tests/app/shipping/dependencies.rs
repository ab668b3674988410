//! What may end up in a game.

use std::{collections::BTreeSet, fs, process::Command};

use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::support::{Project, repository, run};

#[test]
fn the_player_depends_on_nothing_of_the_editor() {
    let platform = ["--filter-platform".into(), dunlin_core::game::HOST.into()];
    let metadata = MetadataCommand::new()
        .current_dir(repository(""))
        .other_options(platform)
        .exec()
        .unwrap();
    let graph = metadata.resolve.as_ref().unwrap();
    let shipped = |manifest: &std::path::Path| {
        ["engine", "player"]
            .iter()
            .any(|folder| manifest.starts_with(repository(folder)))
    };
    let roots = metadata
        .workspace_packages()
        .into_iter()
        .filter(|package| shipped(package.manifest_path.as_std_path()));
    let (mut open, mut reached): (Vec<_>, _) =
        (roots.map(|package| &package.id).collect(), BTreeSet::new());
    while let Some(id) = open.pop() {
        let linked = graph[id].deps.iter().filter(|edge| {
            edge.dep_kinds
                .iter()
                .any(|how| how.kind != DependencyKind::Development)
        });
        open.extend(
            linked
                .map(|edge| &edge.pkg)
                .filter(|next| reached.insert(*next)),
        );
    }
    assert!(
        reached
            .iter()
            .any(|id| metadata[id].name.as_str() == "bevy")
    );
    for package in reached.into_iter().map(|id| &metadata[id]) {
        let is_editor = package.name.contains("egui")
            || package.source.is_none() && !shipped(package.manifest_path.as_std_path());
        assert!(!is_editor, "a game would link {}", package.name);
    }
}

/// Each crate that cargo compiles for a selection of packages, as `NAME VERSION|FEATURES`.
fn compiled(selection: &str) -> BTreeSet<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--locked", "--prefix=none", "--format={p}|{f}"])
        .args(selection.split(' '))
        .current_dir(repository(""));
    let listed = run(&mut tree, "").ok().stdout;
    let lines = listed.lines().map(|line| line.trim_end_matches(" (*)"));
    lines.map(str::to_owned).collect()
}

#[test]
fn a_game_reuses_every_crate_that_the_workspace_has_compiled() {
    let game = compiled("--package=dunlin_player --edges=normal,build");
    let workspace = compiled("--workspace");
    let again: Vec<_> = game.difference(&workspace).collect();
    assert!(
        again.is_empty(),
        "name the workspace's other features of these in the engine's Cargo.toml: {again:#?}"
    );
}

#[test]
fn a_2d_game_can_leave_3d_out() {
    let flat = compiled(
        "--package=dunlin_player --edges=normal --no-default-features --features=physics_2d",
    );
    let has = |name: &str| flat.iter().any(|line| line.split(' ').next() == Some(name));
    assert!(has("bevy_sprite_render") && has("avian2d"));
    for name in ["bevy_pbr", "bevy_gltf", "bevy_anti_alias", "avian3d"] {
        assert!(!has(name), "a 2D game would link {name}");
    }
    let workspace = compiled("--workspace");
    let again: Vec<_> = flat
        .difference(&workspace)
        .filter(|line| !line.starts_with("bevy") && !line.starts_with("dunlin"))
        .collect();
    assert!(
        again.is_empty(),
        "a 2D game would compile all of Bevy again, for {again:#?}"
    );
}

#[test]
fn a_generated_game_repeats_the_profiles_of_the_workspace() {
    let profiles = |manifest| {
        let text = fs::read_to_string(manifest).unwrap();
        let tables = text
            .split("\n[")
            .filter(|table| table.starts_with("profile."))
            // To a game our crates are dependencies like any other.
            .filter(|table| !table.starts_with("profile.dev.package.dunlin_"));
        tables
            .flat_map(str::lines)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let project = Project::new("game", &["--rust"]);
    let examples = fs::read_dir(repository("examples")).unwrap().flatten();
    let manifests = examples.map(|example| example.path().join("Cargo.toml"));
    for manifest in manifests
        .filter(|manifest| manifest.is_file())
        .chain([project.path().join("Cargo.toml")])
    {
        assert_eq!(profiles(manifest), profiles(repository("Cargo.toml")));
    }
}

#[test]
fn a_game_that_links_the_editor_is_not_exported() {
    let project = Project::new("game", &["--rust"]);
    let helper = project.path().join("helper");
    fs::create_dir_all(helper.join("src")).unwrap();
    fs::write(helper.join("src/lib.rs"), "").unwrap();
    let sdk = serde_json::json!(repository("editor/sdk"));
    let manifest = format!(
        "[package]\nname = \"helper\"\nedition = \"2024\"\n[dependencies]\ndunlin_sdk = {{ path = {sdk} }}\n"
    );
    fs::write(helper.join("Cargo.toml"), manifest).unwrap();
    project.replace(
        "Cargo.toml",
        "[dependencies]\n",
        "[dependencies]\nhelper = { path = \"helper\" }\n",
    );
    project.export().ends(1, &["game → helper → dunlin_sdk"]);
}
