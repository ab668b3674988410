//! The error that crosses the interface, in both directions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A result whose error can cross the interface.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a message failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// A stable name for the kind of failure, such as `not_found`.
    pub code: String,
    /// The cause, for a person.
    pub message: String,
}

impl Error {
    /// An error of the given kind.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new("invalid_json", error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new("io", error.to_string())
    }
}
