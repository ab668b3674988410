//! Which executable runs a project: the stock player, the game's own, or one that a programmer shared.

use std::{
    fs,
    path::{Path, PathBuf},
};

use dunlin_data::{Diagnostic, schema::SchemaFile};

use super::{
    BuildOptions, HOST, build, cargo, notices, record::Record, require_trust, scrub, toolkit, trust,
};
use crate::{Project, Result, disk, job::Progress};

/// The name of the licence notices, in an export and beside a prebuilt player.
pub(crate) const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// An executable that can run the project.
pub(crate) struct Player {
    pub executable: PathBuf,
    /// The game's components that it has, where that is known.
    pub schema: Option<SchemaFile>,
    /// The lock file and the package that it was built from here.
    origin: Option<(PathBuf, String)>,
    /// The folders that it was built from and in, if that was here.
    pub folders: Vec<PathBuf>,
}

/// The ending of an executable's name.
pub(crate) fn suffix(target: Option<&str>) -> &'static str {
    if target.unwrap_or(HOST).contains("windows") {
        ".exe"
    } else {
        ""
    }
}

fn prebuilt(project: &Project, target: Option<&str>) -> PathBuf {
    project
        .root()
        .join("prebuilt")
        .join(target.unwrap_or(HOST))
        .join(format!("player{}", suffix(target)))
}

impl Player {
    /// Whether [`Self::find`] would take the game's crate. It fails for one that is not trusted.
    pub(crate) fn is_built_here(project: &Project, options: &BuildOptions) -> Result<bool> {
        let target = options.foreign_target()?;
        let shared = prebuilt(project, target);
        if shared.is_file() {
            require_trust(options.trusted, trust::in_project(project, &shared))?;
        } else if cargo::has_crate(project) {
            options.require_trust()?;
        }
        Ok(cargo::has_crate(project)
            && (!shared.is_file()
                || build::is_fresh(project, options)
                || target.is_none() && cargo::can_build()))
    }

    /// Finds the player, and builds it if the game's source has changed.
    pub(crate) fn find(
        project: &Project,
        options: &BuildOptions,
        progress: &Progress,
    ) -> Result<Self> {
        if Self::is_built_here(project, options)? {
            return Self::built(build::current(project, options, progress)?);
        }
        let target = options.foreign_target()?;
        let shared = prebuilt(project, target);
        let (player, remedy) = match target {
            _ if shared.is_file() => (
                Self::at(&shared)?,
                "have a programmer run `dunlin build --share` again",
            ),
            None => {
                let stock = Self {
                    executable: toolkit::stock_player()
                        .or_else(|missing| toolkit::build_stock_player(missing, progress))?,
                    schema: Some(SchemaFile::default()),
                    origin: None,
                    folders: Vec::new(),
                };
                (stock, "the game's crate or its prebuilt player is missing")
            }
            Some(target) => {
                let message = format!(
                    "there is no player for {target}: pass that system's dunlin-player with --player, or put it at {}",
                    shared.display()
                );
                return Err(Diagnostic::error("no_player", message));
            }
        };
        if player
            .schema
            .as_ref()
            .zip(project.game_schema().ok())
            .is_some_and(|(own, project)| *own != project)
        {
            let message = format!(
                "the player {} is stale: its schema is not that of {}; {remedy}",
                player.executable.display(),
                Project::SCHEMA
            );
            progress.problem(Diagnostic::warning("stale_player", message));
        }
        Ok(player)
    }

    fn built(record: Record) -> Result<Self> {
        let folders = record.all_folders();
        let schema = record
            .schema
            .map(|text| SchemaFile::read(text.as_bytes()))
            .transpose()?;
        Ok(Self {
            executable: record.executable,
            schema,
            origin: Some((record.lock_file, record.package)),
            folders,
        })
    }

    /// The player that the user has named.
    pub(crate) fn chosen(project: &Project, executable: &Path, trusted: bool) -> Result<Self> {
        let allowed = trusted || !trust::is_own_file(project, executable);
        require_trust(allowed, format_args!("its file {}", executable.display()))?;
        Self::at(executable)
    }

    /// A player that was built elsewhere.
    fn at(executable: &Path) -> Result<Self> {
        let executable = dunce::canonicalize(executable)
            .map_err(|error| disk::io_error("open the player", executable, &error))?;
        // Archives and some version control drop the permission.
        make_executable(&executable).ok();
        let file = executable.with_file_name(Project::SCHEMA);
        let read = |bytes: Vec<u8>| {
            SchemaFile::read(&bytes).map_err(|problem| problem.in_file(file.display().to_string()))
        };
        Ok(Self {
            schema: fs::read(&file).ok().map(read).transpose()?,
            executable,
            origin: None,
            folders: Vec::new(),
        })
    }

    /// Whether it is the one that came with this editor.
    pub(crate) fn is_stock(&self) -> bool {
        toolkit::stock_player().is_ok_and(|stock| stock == self.executable)
    }

    /// The licences of the code in it.
    pub(crate) fn notices(&self) -> Result<String> {
        match &self.origin {
            Some((lock_file, package)) => Ok(notices::of(
                &String::from_utf8_lossy(&disk::read(lock_file)?),
                package,
            )),
            // A link could bring any file of the user's into the export.
            None => Ok(Some(self.executable.with_file_name(NOTICES))
                .filter(|file| !file.is_symlink())
                .and_then(|file| fs::read_to_string(file).ok())
                .unwrap_or_else(|| notices::of(toolkit::LOCK_FILE, "dunlin_player"))),
        }
    }
}

/// Builds the game, and puts it under `prebuilt/`, where a machine without Rust finds it. Returns that file.
pub fn share(project: &Project, options: &BuildOptions, progress: &Progress) -> Result<PathBuf> {
    let target = options.foreign_target()?;
    cargo::refuse_editor_crates(
        &super::Binary::game(project, options, progress)?,
        target,
        progress,
    )?;
    if target.is_some() {
        build::current(project, &BuildOptions::for_play(options.trusted), progress)?;
    }
    let player = Player::built(build::current(project, options, progress)?)?;
    let shared = prebuilt(project, target);
    disk::write(
        &shared.with_file_name(NOTICES),
        player.notices()?.as_bytes(),
    )?;
    let new = shared.with_extension("new");
    place_executable(&player.executable, &new)?;
    scrub(&new, &player.folders, progress)?;
    fs::rename(&new, &shared).map_err(|error| disk::io_error("write", &shared, &error))?;
    disk::write(
        &shared.with_file_name(Project::SCHEMA),
        &disk::read(&project.root().join(Project::SCHEMA))?,
    )?;
    Ok(shared)
}

/// Copies an executable.
pub(crate) fn place_executable(from: &Path, to: &Path) -> Result {
    fs::copy(from, to)
        .and_then(|_| make_writable(to))
        .and_then(|()| make_executable(to))
        .map_err(|error| disk::io_error("write", to, &error))
}

/// A package manager may have installed the original read-only, and the copy is changed.
fn make_writable(file: &Path) -> std::io::Result<()> {
    let mut permissions = fs::metadata(file)?.permissions();
    cfg_select! {
        unix => {
            use std::os::unix::fs::PermissionsExt;
            permissions.set_mode(permissions.mode() | 0o200);
        }
        _ => {
            #[allow(clippy::permissions_set_readonly_false, reason = "only on Unix does it let everybody write")]
            permissions.set_readonly(false);
        }
    }
    fs::set_permissions(file, permissions)
}

#[cfg(unix)]
fn make_executable(file: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(file)?.permissions().mode();
    if mode & 0o100 != 0 {
        Ok(())
    } else {
        fs::set_permissions(file, fs::Permissions::from_mode(mode | 0o111))
    }
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
