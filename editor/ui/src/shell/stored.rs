//! A value that the editor keeps in a file of its own between runs.

use std::{fs, path::PathBuf};

use dunlin_core::disk;
use ron::ser::PrettyConfig;
use serde::{Serialize, de::DeserializeOwned};

/// A file that cannot be read is set aside and never stops the editor.
pub(crate) struct Stored<T> {
    pub value: T,
    file: Option<PathBuf>,
    written: T,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Stored<T> {
    pub fn load(file: Option<PathBuf>) -> Self {
        let value: T = file.as_ref().and_then(read).unwrap_or_default();
        Self {
            written: value.clone(),
            value,
            file,
        }
    }

    /// Writes the file if the value has changed.
    pub fn save(&mut self) {
        if self.value == self.written {
            return;
        }
        self.written = self.value.clone();
        let Some(file) = &self.file else { return };
        let text = ron::ser::to_string_pretty(&self.value, PrettyConfig::new());
        let written = match text {
            Ok(text) => disk::write(file, text.as_bytes()).map_err(|problem| problem.message),
            Err(error) => Err(format!("cannot write {}: {error}", file.display())),
        };
        if let Err(message) = written {
            tracing::warn!("{message}");
        }
    }
}

fn read<T: DeserializeOwned>(file: &PathBuf) -> Option<T> {
    let bytes = fs::read(file).ok()?;
    let set_aside = |error: &ron::de::SpannedError| {
        let kept = file.with_extension("ron.unreadable");
        fs::rename(file, &kept).ok();
        tracing::warn!(
            "{}:{error}; the defaults are used, and the file is kept as {}",
            file.display(),
            kept.display()
        );
    };
    ron::de::from_bytes(&bytes).inspect_err(set_aside).ok()
}
