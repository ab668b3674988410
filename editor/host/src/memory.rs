//! What the user has decided about one project's extensions.
//!
//! It is kept in the user's own folder, so that a project cannot arrive already trusted.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Result, files};

/// The user's record for one project.
#[derive(Clone, Debug)]
pub struct Memory {
    key: String,
    file: PathBuf,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub trusted: bool,
    pub disabled: BTreeSet<String>,
    /// The extensions that brought the editor down, each with the stamp of the library that did.
    pub crashed: BTreeMap<String, String>,
    /// Those of them that last did so in a validator.
    pub crashed_checking: BTreeSet<String>,
    pub settings: BTreeMap<String, BTreeMap<String, Value>>,
}

impl Memory {
    /// The record that the user's folder `home` holds for `project`.
    pub fn of(home: &Path, project: &Path) -> Self {
        let project = project.canonicalize().unwrap_or(project.to_owned());
        let digest = sha1_smol::Sha1::from(project.as_os_str().as_encoded_bytes());
        Self::with_key(home, &digest.digest().to_string())
    }

    pub(crate) fn with_key(home: &Path, key: &str) -> Self {
        Self {
            key: key.to_owned(),
            file: home.join("projects").join(format!("{key}.json")),
        }
    }

    /// A digest of the project's real path, which is safe in a file's name.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether the user lets the project run its own code.
    pub fn is_trusted(&self) -> bool {
        self.read().trusted
    }

    /// Grants or withdraws trust.
    pub fn set_trusted(&self, trusted: bool) -> Result<()> {
        self.change(|record| record.trusted = trusted)
    }

    /// A record that is missing or damaged reads as a project that was never seen, and is not trusted.
    pub(crate) fn read(&self) -> Record {
        let bytes = fs::read(&self.file).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Reads afresh before it writes, because other runs of the editor share the file.
    pub(crate) fn change(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut record = self.read();
        change(&mut record);
        files::replace(&self.file, &serde_json::to_vec_pretty(&record)?)
    }
}
