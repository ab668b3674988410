//! A project's images, sounds and models, as the editor converts them.
//!
//! The game has no converters. It reads the project's cache, and for a file that is not in it yet it
//! asks `dunlin convert`, which ends when the game does.

use std::{
    env,
    io::{BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Mutex, PoisonError},
};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic,
    pack::converted::{EDITOR_VARIABLE, Entry, entry_file},
    text,
};

pub(super) struct Conversions {
    project: PathBuf,
    editor: Mutex<Editor>,
}

enum Editor {
    NotStarted,
    Running(Child, BufReader<ChildStdout>),
    Missing,
}

impl Conversions {
    pub(super) fn new(project: &Path) -> Self {
        Self {
            project: project.to_owned(),
            editor: Mutex::new(Editor::NotStarted),
        }
    }

    /// What Bevy gets for the file at `path`, which holds `original`.
    pub(super) fn get(&self, path: &AssetPath, original: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        let hash = blake3::hash(&original).to_hex();
        let cached = Entry::open(&entry_file(&self.project, path, &hash));
        match cached.or_else(|| self.ask(path)) {
            Some(entry) => entry.into_bytes(path, original),
            // Bevy's loader takes neither a byte order mark nor UTF-16.
            None if path.kind() == AssetKind::Model && !original.starts_with(b"glTF") => {
                Ok(text::decode(&original)?.into_owned().into_bytes())
            }
            None => Ok(original),
        }
    }

    fn ask(&self, path: &AssetPath) -> Option<Entry> {
        let mut editor = self.editor.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*editor, Editor::NotStarted) {
            *editor = self.start().unwrap_or_else(|| {
                bevy::log::warn!(
                    "`dunlin` is not on the PATH, so files that it has not yet converted are loaded as they are"
                );
                Editor::Missing
            });
        }
        let Editor::Running(child, answers) = &mut *editor else {
            return None;
        };
        let asked = writeln!(child.stdin.as_mut()?, "{path}");
        let answer = asked.ok().and_then(|()| Entry::read(answers));
        if answer.is_none() {
            child.kill().and_then(|()| child.wait()).ok();
            *editor = Editor::NotStarted;
        }
        answer
    }

    /// Starts the editor that started the game, or else the one beside it, or the one on the `PATH`.
    fn start(&self) -> Option<Editor> {
        let name = format!("dunlin{}", env::consts::EXE_SUFFIX);
        let beside = env::current_exe().ok().map(|own| own.with_file_name(&name));
        let given = env::var_os(EDITOR_VARIABLE).map(PathBuf::from);
        let mut programs = given.into_iter().chain(beside).chain([name.into()]);
        let mut child = programs.find_map(|program| {
            let mut command = Command::new(program);
            command.arg("convert").arg(&self.project);
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            command.spawn().ok()
        })?;
        let answers = BufReader::new(child.stdout.take()?);
        Some(Editor::Running(child, answers))
    }
}
