//! The player's own files: saved games, and choices such as controls and volumes.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use dunlin_data::{Diagnostic, ProjectFile, Value, text, wording::quoted};
use serde::de::DeserializeOwned;

use super::{SavedGame, replace::replace};

/// The folder of the player's saved games and choices. A slot is the file `NAME.save.ron` in it.
///
/// A file there is only ever wholly old or wholly new, and one that cannot be read is never overwritten.
#[derive(Resource, Debug)]
pub struct Saves {
    folder: PathBuf,
    /// Where earlier exports of the game saved. A file is read from there until the folder has its own.
    former: Vec<PathBuf>,
    errors: BTreeMap<String, String>,
}

impl Saves {
    /// In this folder, which is made when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            former: Vec::new(),
            errors: BTreeMap::new(),
        }
    }

    /// In the user's data folder.
    pub(super) fn of_game(ProjectFile { name, saves, .. }: &ProjectFile) -> Self {
        let data = dirs::data_dir().unwrap_or_default();
        Self {
            former: saves.former_folders(name).map(|it| data.join(it)).collect(),
            ..Self::new(data.join(saves.folder(name)))
        }
    }

    /// Where the files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a slot has a file, sound or not.
    pub fn exists(&self, slot: &str) -> bool {
        file_name(slot).is_ok_and(|name| self.to_read(&name).is_file())
    }

    /// Why a slot was not saved, loaded or erased, until that next succeeds.
    pub fn error(&self, slot: &str) -> Option<&str> {
        self.errors.get(slot).map(String::as_str)
    }

    /// Empties a slot. Its file is kept as `NAME.save.ron.erased`, until the slot is erased again.
    pub fn erase(&mut self, slot: &str) {
        let erased = file_name(slot).and_then(|name| {
            let (file, own) = (self.to_read(&name), self.folder.join(name));
            let kept = own.with_added_extension("erased");
            // A former folder may be another game's too, so it is only ever read.
            let outcome = if file == own {
                fs::rename(&file, kept)
            } else {
                fs::read(&file).and_then(|bytes| replace(&kept, &bytes))
            };
            match outcome {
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

    fn to_read(&self, name: &str) -> PathBuf {
        let own = self.folder.join(name);
        let former = self.former.iter().map(|folder| folder.join(name));
        let is_replaced = || own.exists() || own.with_added_extension("erased").exists();
        (former
            .filter(|file| file.is_file())
            .find(|_| !is_replaced()))
        .unwrap_or(own)
    }

    fn write_file(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let file = self.folder.join(name);
        replace(&file, text.as_bytes()).map_err(|error| failed("write", &file, &error))
    }

    fn read_slot(&self, name: &str, world: &World) -> Result<Option<SavedGame>, Diagnostic> {
        read(&self.to_read(name), |bytes| SavedGame::read(bytes, world))
    }

    pub(crate) fn read(&self, slot: &str, world: &World) -> Result<SavedGame, Diagnostic> {
        let empty = || {
            Diagnostic::error(
                "empty_slot",
                format!("no game is saved in the slot {}", quoted(slot)),
            )
        };
        self.read_slot(&file_name(slot)?, world)?.ok_or_else(empty)
    }

    pub(crate) fn write(
        &self,
        slot: &str,
        game: &SavedGame,
        world: &World,
    ) -> Result<(), Diagnostic> {
        let name = file_name(slot)?;
        self.read_slot(&name, world)?;
        self.write_file(&name, &game.to_text(world))
    }

    /// The choices in one file, by name. A problem is logged, and gives none.
    pub(crate) fn read_choices<T: DeserializeOwned>(&self, name: &str) -> BTreeMap<String, T> {
        let choices = read(&self.to_read(name), text::read_typed);
        choices
            .inspect_err(|problem| error!("{problem}"))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    /// Replaces the choices in one file, which are read as `T`. A problem is logged.
    ///
    /// A file that cannot be read so is set aside as `NAME.damaged`.
    pub(crate) fn write_choices<'a, T: DeserializeOwned>(
        &self,
        name: &str,
        choices: impl Iterator<Item = (&'a str, Value)>,
    ) {
        let file = self.folder.join(name);
        let text = text::pretty(&Value::map(
            choices.map(|(name, value)| (name.into(), value)),
        )) + "\n";
        let made_way = match read(&file, text::read_typed::<BTreeMap<String, T>>) {
            Ok(_) => Ok(()),
            Err(_) => fs::rename(&file, file.with_added_extension("damaged"))
                .map_err(|error| failed("set aside", &file, &error)),
        };
        if let Err(problem) = made_way.and_then(|()| self.write_file(name, &text)) {
            error!("{problem}");
        }
    }
}

fn file_name(slot: &str) -> Result<String, Diagnostic> {
    let fits = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | ' ');
    if slot.is_empty() || !slot.chars().all(fits) {
        let cause = format!(
            "a slot's name is made of letters, digits, spaces, _ and -, and {} is not",
            quoted(slot)
        );
        return Err(Diagnostic::error("bad_slot", cause));
    }
    Ok(format!("{slot}.save.ron"))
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
