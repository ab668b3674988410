//! A folder of real projects, and the editor's own binary to work on them.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    rc::Rc,
    thread,
    time::Duration,
};

use dunlin_core::{
    Project,
    extensions::Memory,
    game::{self, BuildOptions},
    job::{Event, Job},
    scaffold::{self, Template},
};
use tempfile::TempDir;

use crate::Result;

/// Stands in for cargo: it leaves a byte for each run, and then runs the real one.
const COUNTING_CARGO: &str =
    "#!/bin/sh\nprintf x >>\"$0.runs\"\nPATH=${PATH#*:} exec cargo \"$@\"\n";

pub struct Workshop {
    folder: TempDir,
    game: Option<Rc<Game>>,
}

/// A new project with a game crate, which has been built.
pub struct Game {
    pub project: Project,
    pub executable: PathBuf,
    /// Cargo's name for the kind of build.
    pub profile: String,
}

impl Workshop {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let cargo = folder.path().join("tools/cargo");
        fs::create_dir(folder.path().join("tools"))?;
        fs::write(&cargo, COUNTING_CARGO)?;
        #[cfg(unix)]
        fs::set_permissions(cargo, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(Self { folder, game: None })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What stands for the user's own folder.
    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    /// The editor that was built with this benchmark. Its runs of cargo are counted.
    pub fn dunlin(&self) -> Result<Command> {
        let editor = env::current_exe()?.with_file_name("dunlin");
        if !editor.is_file() {
            return Err(format!("{} is missing; scripts/bench builds it", editor.display()).into());
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let path = [self.path("tools")]
            .into_iter()
            .chain(env::split_paths(&path));
        let mut command = Command::new(editor);
        command.env("PATH", env::join_paths(path)?);
        command.env("DUNLIN_HOME", self.home());
        Ok(command)
    }

    pub fn cargo_runs(&self) -> u64 {
        let marks = self.path("tools/cargo.runs").metadata();
        marks.map_or(0, |marks| marks.len())
    }

    /// A copy of the platformer, in a folder with this name.
    pub fn example(&self, name: &str) -> Result<PathBuf> {
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/platformer");
        copy(&example, &self.path(name))?;
        Ok(self.path(name))
    }

    pub fn game(&mut self) -> Result<Rc<Game>> {
        if let Some(game) = &self.game {
            return Ok(game.clone());
        }
        // A game compiles the engine for itself, once. Unoptimised, as in the tests, that takes a third of the time.
        let mut settings = String::new();
        for profile in ["dev", "release"] {
            for name in ["data", "geometry", "tiles", "engine", "player"] {
                settings += &format!("[profile.{profile}.package.dunlin_{name}]\nopt-level = 0\n");
            }
        }
        fs::create_dir_all(self.path("code/.cargo"))?;
        fs::write(self.path("code/.cargo/config.toml"), settings)?;
        fs::remove_dir_all(self.path("code/Bench game")).ok();
        let project = scaffold::new_project(&self.path("code/Bench game"), Template::TwoD, true)?;
        Memory::of(&self.home(), project.root()).set_trusted(true)?;
        let (executable, profile) = build(&project)?;
        let game = Rc::new(Game {
            project,
            executable,
            profile,
        });
        Ok(self.game.insert(game).clone())
    }
}

/// Builds a game as the editor does, and gives up if that would compile Bevy.
pub fn build(project: &Project) -> Result<(PathBuf, String)> {
    let (project, mut profile) = (project.clone(), String::new());
    let work = move |progress: &_| game::build(&project, &BuildOptions::for_play(true), progress);
    let (job, mut anew) = (Job::spawn(|| {}, work), None);
    loop {
        let finished = job.finished();
        for event in job.events() {
            let Event::Output(line) = event else { continue };
            match Vec::from_iter(line.split_whitespace())[..] {
                ["Compiling", name, ..] if name.starts_with("bevy") => {
                    anew = Some(name.to_owned());
                    job.cancel();
                }
                ["Finished", name, ..] => profile = name.trim_matches('`').to_owned(),
                _ => {}
            }
        }
        match (finished, &anew) {
            (None, _) => thread::sleep(Duration::from_millis(5)),
            (Some(built), None) => return Ok((built?, profile)),
            (Some(_), Some(name)) => {
                return Err(format!("a game does not share the editor's build of {name}").into());
            }
        }
    }
}

/// Copies a folder, apart from the editor's caches.
pub fn copy(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        } else if entry.file_name() != ".dunlin" {
            copy(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Runs a command to its end, and returns its output. If that fails, the error is what it said.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
