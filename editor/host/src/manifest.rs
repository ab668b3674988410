//! `NAME.plugin.ron`: what the editor knows of an extension before it opens the library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use dunlin_data::{Diagnostic, text::read_typed, wording::quoted};
use dunlin_sdk::abi::API;
use serde::Deserialize;

use crate::{Version, Wanted};

/// How a manifest's file name ends.
pub(crate) const SUFFIX: &str = ".plugin.ron";

/// An extension's manifest.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename = "Plugin", deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// What commands and dependencies know it by.
    pub id: String,
    /// What people know it by.
    #[serde(default)]
    pub name: String,
    /// Who made it.
    #[serde(default)]
    pub vendor: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    kind: Kind,
    /// Its version.
    pub version: Version,
    #[serde(default)]
    compat_version: Option<Version>,
    api: u32,
    pub(crate) library: String,
    #[serde(default)]
    pub(crate) fingerprint: String,
    /// The extensions that load before it.
    #[serde(default)]
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
enum Kind {
    Editor,
    #[serde(other)]
    Other,
}

/// One extension's need of another.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dependency {
    /// The other's id.
    pub id: String,
    /// The version that is wanted.
    #[serde(default)]
    pub version: Wanted,
    /// Whether this extension can do without it.
    #[serde(default)]
    pub kind: Need,
}

/// Whether an extension can do without a dependency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Need {
    /// It cannot load without it.
    #[default]
    Required,
    /// It loads after it, if it is there.
    Optional,
}

impl Manifest {
    /// Reads a manifest's text.
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let manifest: Self = read_typed(bytes)?;
        manifest
            .check()
            .map_err(|message| Diagnostic::error("invalid_manifest", message))?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), String> {
        check_id(&self.id)?;
        if self.library.is_empty() || self.library.contains(['/', '\\', ':', '\0']) {
            let library = quoted(&self.library);
            return Err(format!(
                "library {library} must be a plain name, of a library beside the manifest"
            ));
        }
        if self.compat_version() > &self.version {
            let (compat, version) = (self.compat_version(), &self.version);
            return Err(format!(
                "compat_version {compat} is above version {version}"
            ));
        }
        Ok(())
    }

    /// The oldest version that this one can stand in for.
    pub fn compat_version(&self) -> &Version {
        self.compat_version.as_ref().unwrap_or(&self.version)
    }

    /// The library's file name on this system.
    pub(crate) fn library_file(&self) -> String {
        format!("{DLL_PREFIX}{}{DLL_SUFFIX}", self.library)
    }

    /// Says why an editor with this `fingerprint` cannot load the extension.
    pub(crate) fn fits(&self, fingerprint: &str) -> Result<(), String> {
        if self.kind != Kind::Editor {
            Err("its kind is not Editor, the only kind that the editor loads".to_owned())
        } else if self.api != API {
            Err(format!(
                "it is written for API {}, and this editor has API {API}",
                self.api
            ))
        } else if self.fingerprint.is_empty() {
            Err("it has no fingerprint, so it is not built yet; run `dunlin plugin build`".into())
        } else if self.fingerprint != fingerprint {
            Err(format!(
                "its fingerprint is {}, and this editor's is {}; rebuild it with `dunlin plugin build`",
                quoted(&self.fingerprint),
                quoted(fingerprint)
            ))
        } else {
            Ok(())
        }
    }
}

/// Checks an extension's id, or a command's name. Both end up in file names and in MCP's tool names.
pub(crate) fn check_id(id: &str) -> Result<(), String> {
    let word = |word: &str| {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.chars().all(plain)
    };
    if id.len() <= 120 && id.split('.').all(word) {
        return Ok(());
    }
    Err(format!(
        "{} is not a valid id: use up to 120 letters, digits, _ and -, in words joined by dots, as in \"studio.level_tools\"",
        quoted(id)
    ))
}
