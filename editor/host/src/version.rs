//! Versions of extensions, and which of them a dependency accepts.

use std::{cmp::Ordering, fmt, str::FromStr};

use dunlin_data::wording::quoted;
use serde::Deserialize;

/// A semantic version, which may also be spelt with fewer numbers or with a fourth: `2.8`, `2.9.0.0`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    text: String,
    numbers: [u64; 4],
    pre: semver::Prerelease,
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("{} is not a version such as \"2.4.1\"", quoted(text));
        let (core, suffix) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let mut numbers = [0; 4];
        for (index, part) in core.split('.').enumerate() {
            *numbers.get_mut(index).ok_or_else(wrong)? = part.parse().map_err(|_| wrong())?;
        }
        let labels = semver::Version::parse(&format!("0.0.0{suffix}")).map_err(|_| wrong())?;
        Ok(Self {
            text: text.to_owned(),
            numbers,
            pre: labels.pre,
        })
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numbers, &self.pre).cmp(&(other.numbers, &other.pre))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The version that a dependency asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Wanted {
    /// `""`: any version.
    #[default]
    Any,
    /// `"2.4.1"`: any version that is compatible with this one.
    Compatible(Version),
    /// `"=2.4.1"`: only this version.
    Exactly(Version),
}

impl Wanted {
    /// Whether an extension of `version` that is compatible back to `compat` will do.
    pub fn accepts(&self, compat: &Version, version: &Version) -> bool {
        match self {
            Self::Any => true,
            Self::Compatible(wanted) => compat <= wanted && wanted <= version,
            Self::Exactly(wanted) => wanted == version,
        }
    }
}

impl TryFrom<String> for Wanted {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim() {
            "" => Ok(Self::Any),
            text => match text.strip_prefix('=') {
                Some(exact) => exact.trim_start().parse().map(Self::Exactly),
                None => text.parse().map(Self::Compatible),
            },
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("(any version)"),
            Self::Compatible(version) => write!(f, "{version}"),
            Self::Exactly(version) => write!(f, "={version}"),
        }
    }
}
