//! A project's folder and the files in it that are not documents.

mod index;
mod links;
mod move_log;
pub(crate) mod names;

use std::{
    fs,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use dunlin_data::{
    AssetPath, Diagnostic, Place, ProjectFile, RecordFile,
    merge::Conflict,
    schema::{Schema, SchemaFile},
};
pub use index::AssetIndex;
pub use move_log::MoveLog;

use crate::{Result, disk};

/// The engine's components, as its own tests export them.
static BUILTIN: LazyLock<Result<SchemaFile>> =
    LazyLock::new(|| SchemaFile::read(include_bytes!("../../../../assets/builtin.schema.ron")));

/// A folder with a `dunlin.ron`.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    settings: ProjectFile,
}

impl Project {
    /// The name of the file that lists the game's components.
    pub const SCHEMA: &'static str = "dunlin.schema.ron";

    /// Opens the project in this folder, or the one that this `dunlin.ron` describes.
    pub fn open(path: &Path) -> Result<Self> {
        // The folder is resolved and not the file, which may be a link to anywhere.
        let named = path.is_file() && path.ends_with(ProjectFile::NAME);
        let folder = if named {
            path.with_file_name(".")
        } else {
            path.to_owned()
        };
        let root = fs::canonicalize(folder)
            .map_err(|error| disk::io_error("open the project", path, &error))?;
        links::refuse_links_out(&root)?;
        let file = root.join(ProjectFile::NAME);
        if !file.exists() {
            let message = format!(
                "{} is not a Dunlin project: it has no dunlin.ron; `dunlin new` makes one",
                path.display()
            );
            return Err(Diagnostic::error("not_a_project", message));
        }
        Ok(Self {
            settings: read_settings(&disk::read(&file)?)?,
            root,
        })
    }

    /// The project's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What `dunlin.ron` says.
    pub fn settings(&self) -> &ProjectFile {
        &self.settings
    }

    /// Its settings for saves, with a folder even if it has none yet, so that its name no longer matters.
    ///
    /// That folder comes from where the project lies, so a checkout that never commits it gets the same again.
    pub(crate) fn pinned_saves(&self) -> dunlin_data::SaveSettings {
        let identity = dunlin_data::Guid::of_name(&self.root.to_string_lossy());
        let mut saves = self.settings.saves.clone();
        saves.pin(&self.settings.name, identity);
        saves
    }

    pub(crate) fn set_settings(&mut self, settings: ProjectFile) {
        self.settings = settings;
    }

    /// The bytes of `dunlin.ron` as it is now, to be changed and written back.
    pub(crate) fn settings_bytes(&self) -> Result<Vec<u8>> {
        links::refuse_links_out(&self.root)?;
        disk::read(&self.root.join(ProjectFile::NAME))
    }

    /// Places a problem at a key of `dunlin.ron`, such as `window.icon`, unless a flag has replaced its value.
    pub(crate) fn at_setting(&self, key: &str, problem: Diagnostic) -> Diagnostic {
        let place = Place {
            field: key.parse().unwrap_or_default(),
            ..Place::default()
        };
        let bytes = disk::read(&self.root.join(ProjectFile::NAME)).unwrap_or_default();
        let pointer = format!("/{}", key.replace('.', "/"));
        let value = |settings: &ProjectFile| {
            serde_json::to_value(settings)
                .ok()?
                .pointer(&pointer)
                .cloned()
        };
        if ProjectFile::read(&bytes).is_ok_and(|stored| value(&stored) != value(&self.settings)) {
            return problem;
        }
        let mut problem = problem.in_file(ProjectFile::NAME);
        problem.position = RecordFile::read(bytes)
            .ok()
            .and_then(|(_, file)| file.locate(&place));
        problem
    }

    /// The folder of documents and assets.
    pub fn assets(&self) -> PathBuf {
        self.root.join("assets")
    }

    /// The folder of caches and the journal, which git ignores.
    pub fn private(&self) -> PathBuf {
        self.root.join(".dunlin")
    }

    /// Where a document or asset lies or would lie, unless a link leads that out of the project.
    pub fn file(&self, asset: &AssetPath) -> Result<PathBuf> {
        let path = asset.to_path(&self.assets());
        let existing = path
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok());
        match existing.map(fs::canonicalize) {
            Some(Ok(real))
                if real.starts_with(&self.root)
                    || self.root.starts_with(&real) && !self.root.exists() =>
            {
                Ok(path)
            }
            _ => Err(Diagnostic::error(
                "outside_project",
                format!("{asset} is behind a link that leads outside the project, or nowhere"),
            )),
        }
    }

    /// Whether a path from the project's folder stays inside it, once links are followed.
    pub(crate) fn holds(&self, path: &str) -> bool {
        let path = self.root.join(path.replace('\\', "/"));
        let real = path.ancestors().find_map(|part| part.canonicalize().ok());
        !path.components().any(|part| part == Component::ParentDir)
            && real.is_some_and(|real| real.starts_with(&self.root))
    }

    /// The game's components as they were last built, which are none if there is no such file.
    pub fn game_schema(&self) -> Result<SchemaFile> {
        let file = self.root.join(Self::SCHEMA);
        let read = || SchemaFile::read(&disk::read(&file)?);
        if file.exists() {
            read().map_err(|problem| problem.in_file(Self::SCHEMA))
        } else {
            Ok(SchemaFile::default())
        }
    }

    /// The engine's components joined with a game's.
    pub fn schema_with(game: &SchemaFile) -> Result<Schema> {
        Ok(Schema::new(BUILTIN.as_ref().map_err(Clone::clone)?, game))
    }
}

/// What `dunlin.ron` says. Where a merge has listed a conflict in it, that is our side.
pub(crate) fn read_settings(bytes: &[u8]) -> Result<ProjectFile> {
    ProjectFile::read(bytes).or_else(|problem| match RecordFile::read(bytes.to_vec()) {
        Ok((record, text)) if problem.code == "merge_conflict" => {
            ProjectFile::read(&text.write(&Conflict::list_in(&record, &[])))
        }
        _ => Err(problem),
    })
}
