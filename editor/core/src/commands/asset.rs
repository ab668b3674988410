//! Commands on the files under `assets/`. They act on the disk at once, and are no undo steps.

use std::path::PathBuf;

use dunlin_data::AssetPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Command, Done, Effect, Move, Result, Session, Usage};

/// Moves or renames a file or folder, and rewrites every reference to it. Unsaved edits stay unsaved, and can still be undone.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetMove {
    /// The file or folder, by its path under assets/.
    pub from: AssetPath,
    /// Its new path, which must be free.
    pub to: AssetPath,
}

/// The result of [`AssetMove`] and [`AssetRelink`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Relocated {
    /// What was asked for, and then any side files that went along.
    pub moved: Vec<Move>,
    /// The files on the disk whose references were rewritten.
    pub rewritten: Vec<String>,
}

impl Command for AssetMove {
    const NAME: &str = "asset.move";
    const TITLE: &str = "Move asset";
    const EFFECT: Effect = Effect::Control;
    type Output = Relocated;

    fn run(self, session: &mut Session) -> Result<Relocated> {
        let Self { from, to } = self;
        session.with_write_lock(|session| {
            session.check_new_path(&to, Some(&from))?;
            let (moved, rewritten) = session.move_asset(Move { from, to })?;
            session.log_moves(&moved);
            Ok(Relocated { moved, rewritten })
        })
    }
}

/// Lists what refers to a file, or to the files in a folder, in open and closed documents.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetUsages {
    /// The file or folder, by its path under assets/.
    pub asset: AssetPath,
}

/// The result of [`AssetUsages`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AssetUsers {
    /// In order of asset, file and entity.
    pub usages: Vec<Usage>,
}

impl Command for AssetUsages {
    const NAME: &str = "asset.usages";
    const TITLE: &str = "Find usages";
    const EFFECT: Effect = Effect::Query;
    type Output = AssetUsers;

    fn run(self, session: &mut Session) -> Result<AssetUsers> {
        let usages = session.usages(&[self.asset]);
        Ok(AssetUsers { usages })
    }
}

/// Moves files and folders to the system's trash. References to them are kept, and heal if they come back.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetDelete {
    /// The files and folders, by their paths under assets/.
    pub assets: Vec<AssetPath>,
    /// Deletes them even if they are in use, or have unsaved edits.
    pub force: Option<bool>,
}

impl Command for AssetDelete {
    const NAME: &str = "asset.delete";
    const TITLE: &str = "Delete assets";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let force = self.force == Some(true);
        session.with_write_lock(|session| session.delete_assets(&self.assets, force))?;
        Ok(Done {})
    }
}

/// Copies files and folders into the project, with the side files of each glTF model. It overwrites nothing.
///
/// Only the window runs it, for files that the user picks. It is not in the registry, through which
/// nothing outside the project can be read.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetImport {
    /// The files and folders, anywhere on this computer.
    pub files: Vec<PathBuf>,
    /// The folder under assets/ that takes them, if not assets/ itself.
    pub folder: Option<AssetPath>,
}

/// The result of [`AssetImport`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Imported {
    /// The path of each in the project.
    pub assets: Vec<AssetPath>,
}

impl Command for AssetImport {
    const NAME: &str = "asset.import";
    const TITLE: &str = "Import assets";
    const EFFECT: Effect = Effect::Control;
    type Output = Imported;

    fn run(self, session: &mut Session) -> Result<Imported> {
        let assets =
            session.with_write_lock(|session| session.import(&self.files, self.folder.as_ref()))?;
        Ok(Imported { assets })
    }
}

/// Lists the files that another program moved and that are still referred to by their old paths. It knows a file by the content that it had at an earlier call, or while the editor was open.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetMoved {}

impl Command for AssetMoved {
    const NAME: &str = "asset.moved";
    const TITLE: &str = "Find moved assets";
    const EFFECT: Effect = Effect::Query;
    type Output = AssetRelink;

    fn run(self, session: &mut Session) -> Result<AssetRelink> {
        let moves = session.moved_outside();
        Ok(AssetRelink { moves })
    }
}

/// Rewrites every reference to files or folders that another program moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetRelink {
    /// Where each was, and where it is now.
    pub moves: Vec<Move>,
}

impl Command for AssetRelink {
    const NAME: &str = "asset.relink";
    const TITLE: &str = "Relink assets";
    const EFFECT: Effect = Effect::Control;
    type Output = Relocated;

    fn run(self, session: &mut Session) -> Result<Relocated> {
        let moved = self.moves;
        let rewritten = session.with_write_lock(|session| session.relink(&moved))?;
        session.log_moves(&moved);
        Ok(Relocated { moved, rewritten })
    }
}

/// Makes an empty folder, with any that are missing above it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetCreateFolder {
    /// The folder, by its path under assets/.
    pub folder: AssetPath,
}

impl Command for AssetCreateFolder {
    const NAME: &str = "asset.create_folder";
    const TITLE: &str = "New folder";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.create_folder(&self.folder).map(|()| Done {})
    }
}
