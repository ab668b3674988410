//! Making a project of a folder that already holds a game.

use std::{fs, io::Write, path::Path};

use dunlin_data::{Diagnostic, GameSettings, ProjectFile, Value};

use super::{START_SCENE, create, names, settings, template};
use crate::{
    Project, Result, disk,
    game::{Binary, toolkit},
    job::Progress,
};

/// What a programmer does to a game's own code, so that it runs Dunlin's scenes.
pub fn adoption_steps() -> Result<String> {
    Ok(format!(
        "add these lines to its [dependencies]:\n{}\nand write `dunlin_player::plugins(DefaultPlugins)` where it has `DefaultPlugins`",
        toolkit::engine_dependencies()?
    ))
}

/// Writes a `dunlin.ron` and an empty start scene into the folder of a crate or a workspace.
///
/// `bin` names the game's binary, where there are several. Nothing that is there is replaced, and
/// unless the folder is `trusted` nothing that is there runs.
pub fn init_project(
    folder: &Path,
    bin: Option<&str>,
    trusted: bool,
    progress: &Progress,
) -> Result<Project> {
    let failed = |error| disk::io_error("make a project of", folder, &error);
    fs::read_dir(folder).map_err(failed)?;
    if folder.join(ProjectFile::NAME).exists() {
        return Err(Diagnostic::error(
            "already_exists",
            format!("{} is a Dunlin project already", folder.display()),
        ));
    }
    let (mut title, mut more) = (names::title(folder).map_err(failed)?, String::new());
    let mut wanted = GameSettings::default();
    wanted.bin = bin.map(str::to_owned);
    if bin.is_some() || folder.join(&wanted.manifest).exists() {
        let game = Binary::find(
            &folder.join(&wanted.manifest),
            Some(&wanted),
            None,
            trusted,
            progress,
        )
        .map_err(|problem| {
            Diagnostic::error(
                problem.code,
                problem.message.replace("`game: (bin: \"NAME\")`", "--bin"),
            )
        })?;
        more = format!("    game: (bin: {}),\n", Value::from(game.name.as_str()));
        title = game.name;
    }
    if !folder.join(START_SCENE).exists() {
        create(&folder.join(START_SCENE), template!("empty.scene.ron")).map_err(failed)?;
    }
    add_lines(&folder.join(".gitignore"), disk::git::IGNORE).map_err(failed)?;
    add_lines(&folder.join(".gitattributes"), disk::git::ATTRIBUTES).map_err(failed)?;
    create(&folder.join(ProjectFile::NAME), &settings(&title, &more)).map_err(failed)?;
    Project::open(folder)
}

/// Appends those of `lines` that the file lacks.
fn add_lines(file: &Path, lines: &str) -> std::io::Result<()> {
    let old = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let mut new = String::from(if old.is_empty() || old.ends_with('\n') {
        ""
    } else {
        "\n"
    });
    new.extend(
        lines
            .lines()
            .filter(|line| old.lines().all(|known| known != *line))
            .flat_map(|line| [line, "\n"]),
    );
    fs::File::options()
        .append(true)
        .create(true)
        .open(file)?
        .write_all(new.as_bytes())
}
