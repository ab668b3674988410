//! The types of commands' arguments and of panels' fields.

use serde::{Deserialize, Serialize};

/// A type. It decides which JSON is accepted, and which of the inspector's widgets edits it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Int {
        /// The least and the greatest value.
        range: Option<[i64; 2]>,
    },
    /// A number.
    Float {
        /// The least and the greatest value.
        range: Option<[f64; 2]>,
        /// What it measures, as a component's field would say: `length`, `angle`, `time` and so on.
        dimension: Option<String>,
    },
    /// One line of text.
    Text,
    /// Text of several lines.
    Multiline,
    /// `[x, y]`.
    Vec2,
    /// `[x, y, z]`.
    Vec3,
    /// `[x, y, z, w]`.
    Vec4,
    /// A quaternion, `[x, y, z, w]`, edited as angles.
    Rotation,
    /// A colour as a component holds it, such as `{"Srgba": {"red": 1, "green": 0, "blue": 0, "alpha": 1}}`.
    Color,
    /// The path of a document.
    Document,
    /// The path of an asset, or `null`.
    Asset {
        /// Which assets fit: `image`, `model`, `sound`, `scene` and so on.
        of: Option<String>,
    },
    /// An entity's id, or `null`.
    Entity,
    /// One of a few words.
    Choice {
        /// The words.
        options: Vec<String>,
    },
    /// A value or `null`.
    Optional {
        /// The value's type.
        of: Box<Kind>,
    },
    /// An array.
    List {
        /// The items' type.
        of: Box<Kind>,
    },
    /// An object with any keys.
    Map {
        /// The values' type.
        of: Box<Kind>,
    },
    /// An object with the given members.
    Struct {
        /// The members.
        members: Vec<Member>,
    },
    /// Any JSON. A type that the editor does not know reads as this.
    #[serde(other)]
    Any,
}

impl Kind {
    /// Any whole number.
    pub const INT: Self = Self::Int { range: None };
    /// Any number.
    pub const FLOAT: Self = Self::Float {
        range: None,
        dimension: None,
    };

    /// A number from `least` to `greatest`.
    pub fn between(least: f64, greatest: f64) -> Self {
        Self::Float {
            range: Some([least, greatest]),
            dimension: None,
        }
    }

    /// An asset of the given kind.
    pub fn asset(of: &str) -> Self {
        Self::Asset {
            of: Some(of.to_owned()),
        }
    }

    /// This type or `null`.
    pub fn optional(self) -> Self {
        Self::Optional { of: Box::new(self) }
    }

    /// A list of this type.
    pub fn list(self) -> Self {
        Self::List { of: Box::new(self) }
    }
}

/// An argument of a command, or a member of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    #[serde(flatten)]
    pub kind: Kind,
    /// What it means.
    #[serde(default)]
    pub description: String,
}

impl Member {
    /// A member of the given type.
    pub fn new(name: &str, kind: Kind, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            description: description.to_owned(),
        }
    }
}
