use std::{fmt, str::FromStr};

use smol_str::{SmolStr, ToSmolStr};

use super::NameError;

/// A property's lasting identity, written as 40 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guid([u8; 20]);

super::serde_as_text!(Guid);

impl Guid {
    /// A new identity, for a user property.
    pub fn random() -> Self {
        Self(std::array::from_fn(|_| fastrand::u8(..)))
    }

    /// The SHA-1 of a manual property's name, or of a component type's key.
    pub fn of_name(name: &str) -> Self {
        Self(sha1_smol::Sha1::from(name).digest().bytes())
    }
}

impl FromStr for Guid {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let digits: Option<Vec<u32>> = text.chars().map(|digit| digit.to_digit(16)).collect();
        match digits {
            Some(d) if d.len() == 40 => Ok(Self(std::array::from_fn(|i| {
                (d[2 * i] * 16 + d[2 * i + 1]) as u8
            }))),
            _ => Err(NameError::new("GUID", text, "a GUID is 40 hex digits")),
        }
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How a file refers to a property: a manual one by its name, any other by its GUID.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropertyRef(SmolStr);

super::text_name!(PropertyRef);

impl PropertyRef {
    /// The identity of the property that is meant.
    pub fn guid(&self) -> Guid {
        self.0.parse().unwrap_or_else(|_| Guid::of_name(&self.0))
    }
}

impl From<Guid> for PropertyRef {
    fn from(guid: Guid) -> Self {
        Self(guid.to_smolstr())
    }
}

impl FromStr for PropertyRef {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        if text.is_empty() {
            return Err(NameError::new(
                "property",
                text,
                "give a property's name or GUID",
            ));
        }
        Ok(Self(text.into()))
    }
}
