//! Finding the game's data.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use dunlin_data::{
    AssetKind, AssetPath, ProjectFile,
    pack::{self, Pack},
    wording::did_you_mean,
};

use crate::{failure::fail, flags::Flags};

/// So much of a pack is verified before the game starts. The rest is verified as it is read.
const VERIFIED_AT_START: u64 = 256 << 20;

/// Where the game's files are.
pub(crate) enum Content {
    /// In the pack beside the executable.
    Export(Pack),
    /// In a project's `assets` folder, under the edits that the editor has not saved.
    Project {
        assets: PathBuf,
        settings: Box<ProjectFile>,
        unsaved: Option<Pack>,
    },
}

impl Content {
    /// A pack beside the executable wins, so that nothing in the environment can mislead an export.
    pub(crate) fn find(flags: &Flags) -> Self {
        let executable = env::current_exe()
            .and_then(fs::canonicalize)
            .unwrap_or_default();
        let pack_file = executable.with_file_name(pack::FILE_NAME);
        if pack_file.symlink_metadata().is_ok() {
            if flags.schema {
                Flags::refuse("--schema is for a development player, and this is an exported game");
            }
            return Self::Export(verified(&pack_file));
        }
        let given = env::var_os("DUNLIN_PROJECT").map(PathBuf::from);
        let under_cargo = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let above_crate = under_cargo.iter().flat_map(|folder| folder.ancestors());
        let candidates = given
            .as_deref()
            .into_iter()
            .chain(above_crate)
            .chain(executable.parent())
            .chain([Path::new(".")]);
        let was_exported = executable.with_file_name(".dunlin-export").exists();
        let root = candidates
            .filter(|_| !was_exported)
            .find(|folder| folder.join(ProjectFile::NAME).is_file());
        let unsaved = env::var_os("DUNLIN_UNSAVED").map(|file| verified(Path::new(&file)));
        let settings = match root {
            _ if flags.schema => ProjectFile::default(),
            Some(root) => settings_in(root, unsaved.as_ref()),
            None => fail(format_args!(
                "the game's data is missing: there is no pack {}, and no project in the working folder",
                pack_file.display()
            )),
        };
        let assets = std::path::absolute(root.unwrap_or(Path::new(".")).join("assets"))
            .unwrap_or_else(|error| fail(error));
        Self::Project {
            assets,
            settings: Box::new(settings),
            unsaved,
        }
    }

    pub(crate) fn is_export(&self) -> bool {
        matches!(self, Self::Export(_))
    }

    /// Where a run from a project's files saves, so that it never touches an exported game's saves.
    pub(crate) fn project_saves(&self) -> Option<PathBuf> {
        match self {
            Self::Export(_) => None,
            Self::Project { assets, .. } => Some(assets.with_file_name(".dunlin").join("saves")),
        }
    }

    pub(crate) fn settings(&self) -> &ProjectFile {
        match self {
            Self::Export(pack) => pack.settings(),
            Self::Project { settings, .. } => settings,
        }
    }

    /// Fails before a window opens, if there is no such scene.
    pub(crate) fn require_scene(&self, scene: &AssetPath) {
        let holds = |pack: &Pack| pack.files().any(|(path, _)| path == scene);
        match self {
            _ if scene.kind() != AssetKind::Scene => fail(format_args!(
                "{scene} is not a scene: its name must end in .scene.ron"
            )),
            Self::Export(pack) if !holds(pack) => {
                let hint =
                    did_you_mean(scene.as_str(), pack.files().map(|(path, _)| path.as_str()));
                fail(format_args!(
                    "the scene {scene} is not in this export{hint}"
                ))
            }
            Self::Project {
                assets, unsaved, ..
            } if !unsaved.as_ref().is_some_and(holds) && !scene.to_path(assets).is_file() => fail(
                format_args!("the scene {scene} is missing from {}", assets.display()),
            ),
            _ => {}
        }
    }
}

fn settings_in(root: &Path, unsaved: Option<&Pack>) -> ProjectFile {
    let file = root.join(ProjectFile::NAME);
    let edited = unsaved.and_then(|pack| pack.read(&ProjectFile::NAME.parse().ok()?).ok()?);
    let bytes = (edited.map_or_else(|| fs::read(&file), Ok))
        .unwrap_or_else(|error| fail(format_args!("cannot read {}: {error}", file.display())));
    ProjectFile::read(&bytes).unwrap_or_else(|problem| fail(problem))
}

fn verified(file: &Path) -> Pack {
    let pack = Pack::open(file).unwrap_or_else(|problem| fail(problem));
    let mut budget = VERIFIED_AT_START;
    for (path, length) in pack.files() {
        if let Some(left) = budget.checked_sub(length) {
            budget = left;
            pack.read(path).unwrap_or_else(|problem| fail(problem));
        }
    }
    pack
}
