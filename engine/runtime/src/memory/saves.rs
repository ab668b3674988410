//! The player's own files: saved games, and choices such as controls and volumes.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use dunlin_data::{Diagnostic, Value, text, wording::quoted};
use serde::de::DeserializeOwned;

use super::SavedGame;
use crate::Properties;

/// The folder of the player's saved games and choices. A slot is the file `NAME.save.ron` in it.
///
/// A file there is only ever wholly old or wholly new, and one that cannot be read is never overwritten.
#[derive(Resource, Debug)]
pub struct Saves {
    folder: PathBuf,
    errors: BTreeMap<String, String>,
}

impl Saves {
    /// In this folder, which is made when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            errors: BTreeMap::new(),
        }
    }

    /// In the user's data folder, under the game's name.
    pub(super) fn of_game(title: &str) -> Self {
        let words = title
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let name: String = Vec::from_iter(words).join("-").chars().take(60).collect();
        Self::new(
            dirs::data_dir()
                .unwrap_or_default()
                .join(if name.is_empty() { "Game" } else { &name }),
        )
    }

    /// Where the files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a slot has a file, sound or not.
    pub fn exists(&self, slot: &str) -> bool {
        self.file(slot).is_ok_and(|file| file.is_file())
    }

    /// Why a slot was not saved, loaded or erased, until that next succeeds.
    pub fn error(&self, slot: &str) -> Option<&str> {
        self.errors.get(slot).map(String::as_str)
    }

    /// Empties a slot. Its file is kept as `NAME.save.ron.erased`, until the slot is erased again.
    pub fn erase(&mut self, slot: &str) {
        let erased = self.file(slot).and_then(|file| {
            match fs::rename(&file, file.with_added_extension("erased")) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    Err(failed("erase", &file, &error))
                }
                _ => Ok(()),
            }
        });
        self.note(slot, erased);
    }

    pub(crate) fn note(&mut self, slot: &str, outcome: Result<(), Diagnostic>) {
        self.errors.remove(slot);
        if let Err(problem) = outcome {
            error!("{problem}");
            self.errors.insert(slot.to_owned(), problem.to_string());
        }
    }

    fn file(&self, slot: &str) -> Result<PathBuf, Diagnostic> {
        let fits = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | ' ');
        if slot.is_empty() || !slot.chars().all(fits) {
            let cause = format!(
                "a slot's name is made of letters, digits, spaces, _ and -, and {} is not",
                quoted(slot)
            );
            return Err(Diagnostic::error("bad_slot", cause));
        }
        Ok(self.folder.join(format!("{slot}.save.ron")))
    }

    fn read_slot(file: &Path, world: &World) -> Result<Option<SavedGame>, Diagnostic> {
        read(file, |bytes| {
            SavedGame::read(bytes, &world.resource::<Properties>().schema)
        })
    }

    pub(crate) fn read(&self, slot: &str, world: &World) -> Result<SavedGame, Diagnostic> {
        let empty = || {
            Diagnostic::error(
                "empty_slot",
                format!("no game is saved in the slot {}", quoted(slot)),
            )
        };
        Self::read_slot(&self.file(slot)?, world)?.ok_or_else(empty)
    }

    pub(crate) fn write(
        &self,
        slot: &str,
        game: &SavedGame,
        world: &World,
    ) -> Result<(), Diagnostic> {
        let file = self.file(slot)?;
        Self::read_slot(&file, world)?;
        replace(&file, &game.to_text())
    }

    /// The choices in one file, by name. A problem is logged, and gives none.
    pub(crate) fn read_choices<T: DeserializeOwned>(&self, name: &str) -> BTreeMap<String, T> {
        let choices = read(&self.folder.join(name), text::read_typed);
        choices
            .inspect_err(|problem| error!("{problem}"))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    /// Replaces the choices in one file, which are read as `T`. A problem is logged.
    pub(crate) fn write_choices<'a, T: DeserializeOwned>(
        &self,
        name: &str,
        choices: impl Iterator<Item = (&'a str, Value)>,
    ) {
        let file = self.folder.join(name);
        let text = text::pretty(&Value::map(
            choices.map(|(name, value)| (name.into(), value)),
        )) + "\n";
        if let Err(problem) =
            read(&file, text::read_typed::<BTreeMap<String, T>>).and_then(|_| replace(&file, &text))
        {
            error!("{problem}");
        }
    }
}

fn failed(verb: &str, file: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("io", format!("cannot {verb} {}: {error}", file.display()))
}

/// What a file holds, if there is one.
fn read<T>(
    file: &Path,
    parse: impl Fn(&[u8]) -> Result<T, Diagnostic>,
) -> Result<Option<T>, Diagnostic> {
    match fs::read(file) {
        Ok(bytes) => parse(&bytes).map(Some).map_err(|mut problem| {
            problem.message = format!(
                "the file is damaged or cannot be used, and is left as it is: {}",
                problem.message
            );
            problem.in_file(file.display().to_string())
        }),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failed("read", file, &error)),
    }
}

fn replace(file: &Path, text: &str) -> Result<(), Diagnostic> {
    let staged = file.with_added_extension(format!("{}.tmp", std::process::id()));
    let write = || {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut out = File::create(&staged)?;
        out.write_all(text.as_bytes())?;
        out.sync_all()?;
        fs::rename(&staged, file)
    };
    write().map_err(|error| {
        fs::remove_file(&staged).ok();
        failed("write", file, &error)
    })
}
