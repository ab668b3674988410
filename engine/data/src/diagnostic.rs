//! Problems as values that remember where they came from.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{AssetPath, EntityId, FieldPath};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Stops an export, if it is in something that ships.
    Error,
    /// Worth a look.
    Warning,
}

/// A place in a text file. Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// The file that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SourceFile {
    /// A document or asset.
    Asset(AssetPath),
    /// Any other file, by its path from the project's folder: `dunlin.ron` or `src/lib.rs`.
    Project(String),
}

impl SourceFile {
    /// The name that commands know the file by.
    pub fn name(&self) -> &str {
        match self {
            Self::Asset(path) => path.as_str(),
            Self::Project(path) => path,
        }
    }
}

/// The part of a document that a [`Diagnostic`] is about, so that the editor can select it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The entity. One inside an instance stands for that instance's override of it.
    pub entity: Option<EntityId>,
    /// The key of the file's record that holds the problem: `components`, `parent`, `values` and so on.
    pub key: Option<SmolStr>,
    /// The component, by the name that the file uses for it.
    pub component: Option<SmolStr>,
    /// The field within the component, or within a property's values.
    pub field: FieldPath,
}

/// A problem in a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file, where there is one.
    pub file: Option<SourceFile>,
    /// Where in the file's text, once that is known.
    pub position: Option<Position>,
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the kind of problem, such as `unknown_field`.
    pub code: &'static str,
    /// The cause, in one line.
    pub message: String,
    /// Where in the document.
    pub place: Box<Place>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            file: None,
            position: None,
            severity: Severity::Error,
            code,
            message,
            place: Box::default(),
        }
    }

    /// A warning with no place yet.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, message)
        }
    }

    /// Says which document or asset it is about.
    pub fn in_asset(self, path: &AssetPath) -> Self {
        Self {
            file: Some(SourceFile::Asset(path.clone())),
            ..self
        }
    }

    /// Says which file outside `assets/` it is about.
    pub fn in_file(self, path: impl Into<String>) -> Self {
        Self {
            file: Some(SourceFile::Project(path.into())),
            ..self
        }
    }

    /// Says where in the text it is.
    pub fn at(self, position: Position) -> Self {
        Self {
            position: Some(position),
            ..self
        }
    }

    /// Says where in the document it is.
    pub fn on(self, place: Place) -> Self {
        Self {
            place: Box::new(place),
            ..self
        }
    }

    /// Whether this is an error, not a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error {
            "error"
        } else {
            "warning"
        })
    }
}

/// `assets/main.scene.ron:12:5: the cause`, with as much of the place as is known.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(SourceFile::Asset(path)) => write!(f, "assets/{path}:")?,
            Some(SourceFile::Project(path)) => write!(f, "{path}:")?,
            None => {}
        }
        if let Some(Position { line, column }) = self.position {
            write!(f, "{line}:{column}:")?;
        }
        let space = if self.file.is_some() || self.position.is_some() {
            " "
        } else {
            ""
        };
        write!(f, "{space}{}", self.message)
    }
}

impl std::error::Error for Diagnostic {}
