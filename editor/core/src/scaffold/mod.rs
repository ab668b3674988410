//! The files of a new project, and of an existing game that adopts Dunlin.

mod adopt;
mod names;

use std::{fs, io, path::Path};

pub use adopt::{adoption_steps, init_project};
use dunlin_data::{
    Diagnostic, Guid, ProjectFile, SaveSettings, SceneFile, Value, schema::SchemaFile,
};
pub(crate) use names::file_stem;

use crate::{Project, Result, disk, game::toolkit};

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../../assets/templates/", $path))
    };
}
use template;

const START_SCENE: &str = "assets/main.scene.ron";

/// What a new project's scene starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Template {
    /// Nothing.
    #[default]
    Empty,
    /// A character to run and jump with, in a small landscape of shapes.
    TwoD,
    /// A character to walk with, a sun, and some shapes to push about.
    ThreeD,
}

impl Template {
    /// The start scene. Its lines that begin with `//rust` are for a project with a game crate.
    fn scene(self, rust: bool) -> String {
        let text = match self {
            Self::Empty => template!("empty.scene.ron"),
            Self::TwoD => template!("2d.scene.ron"),
            Self::ThreeD => template!("3d.scene.ron"),
        };
        let lines =
            text.split_inclusive('\n')
                .filter_map(|line| match line.strip_prefix("//rust") {
                    Some(line) => rust.then_some(line),
                    None => Some(line),
                });
        lines.collect()
    }
}

/// Makes a project in a new or empty folder, named after that folder. With `rust` it has a game crate.
pub fn new_project(folder: &Path, template: Template, rust: bool) -> Result<Project> {
    let failed = |error| disk::io_error("make the project", folder, &error);
    let existed = folder.symlink_metadata().is_ok();
    if existed {
        let mut names = fs::read_dir(folder)
            .map_err(failed)?
            .flatten()
            .map(|entry| entry.file_name());
        if names.any(|name| name != ".git" && name != ".DS_Store") {
            let message = match folder.join(ProjectFile::NAME).exists() {
                true => format!(
                    "{} already exists, and is a Dunlin project",
                    folder.display()
                ),
                false => format!(
                    "{} already exists and is not empty; `dunlin init` adds Dunlin to an existing game",
                    folder.display()
                ),
            };
            return Err(Diagnostic::error("already_exists", message));
        }
    }
    let title = names::title(folder).map_err(failed)?;
    let name = names::package(&title);
    let schema = template!("game/dunlin.schema.ron.in").replace("{{name}}", &name);
    let mut files = vec![
        (START_SCENE, with_type_table(template.scene(rust), &schema)?),
        // The export dialog suggests that folder.
        (".gitignore", format!("{}/export/\n", disk::git::IGNORE)),
        (".gitattributes", disk::git::ATTRIBUTES.into()),
    ];
    if rust {
        let manifest = template!("game/Cargo.toml.in").replace("{{name}}", &name);
        files.extend([
            (
                "Cargo.toml",
                manifest.replace("{{engine}}", &toolkit::engine_dependencies()?),
            ),
            ("Cargo.lock", toolkit::game_lock_file()),
            ("src/main.rs", template!("game/main.rs").into()),
            (Project::SCHEMA, schema),
        ]);
    }
    // Last, so that a folder that was left half made is not taken for a project.
    files.push((
        ProjectFile::NAME,
        settings(&title, template!("window.ron.in")),
    ));

    for (done, (path, text)) in files.iter().enumerate() {
        if let Err(error) = create(&folder.join(path), text) {
            files
                .iter()
                .take(done)
                .for_each(|(path, _)| drop(fs::remove_file(folder.join(path))));
            let folders = ["assets", "src"].map(|name| folder.join(name));
            folders
                .into_iter()
                .chain((!existed).then(|| folder.to_owned()))
                .for_each(|made| drop(fs::remove_dir(made)));
            return Err(failed(error));
        }
    }
    Project::open(folder)
}

/// A scene's text with an entry in `types` for each component, so that it means the same after a type has
/// been migrated, or one of the game's has taken a built-in's name.
fn with_type_table(scene: String, game_schema: &str) -> Result<String> {
    let schema = Project::schema_with(&SchemaFile::read(game_schema.as_bytes())?)?;
    let (mut scene, file) = SceneFile::read(scene.into_bytes())?;
    let layers = scene.entities().flat_map(|(_, entity)| entity.layers());
    let names = layers.flat_map(|(_, layer)| layer.component_names());
    let entries = names.filter_map(|name| Some((name.clone(), schema.component(name)?.entry())));
    scene.header.types = entries.collect();
    Ok(String::from_utf8_lossy(&file.write(&scene, &Default::default())).into_owned())
}

/// The text of a `dunlin.ron`, with `more` lines at its end.
fn settings(title: &str, more: &str) -> String {
    let folder = Value::from(SaveSettings::new_folder(title, Guid::random()).as_str());
    let title = Value::from(title);
    format!(
        "Project(\n    format: 1,\n    name: {title},\n    start_scene: \"main.scene.ron\",\n{more}    saves: (folder: {folder}),\n)\n"
    )
}

/// Writes a file that must not exist yet.
fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = fs::File::create_new(path)?;
    io::Write::write_all(&mut file, text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
