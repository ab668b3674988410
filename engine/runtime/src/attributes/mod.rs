//! What a component can say about itself with `#[reflect(@...)]`. None of it is required.
//!
//! ```
//! use bevy::prelude::*;
//! use dunlin_engine::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! #[reflect(@FactoryKey::new("0b6f4f0e-6c3a-4d53-9d0c-5f1b7c2a9e41").category("Enemies"))]
//! struct Turret {
//!     /// How far it sees.
//!     #[reflect(@ValueRange::new(0.0, 50.0).step(0.5), @Dimension::Length, @FormerName("reach"))]
//!     range: f32,
//! }
//! ```
//!
//! Bevy keeps one attribute of each type on an item, so a second one replaces the first.

mod handle;
mod migrations;

use bevy::reflect::Reflect;
use dunlin_data::{AssetKind, schema};
pub use handle::FieldHandle;
pub use migrations::Migrations;

/// A component's lasting identity. Scenes store the key, so the type can be renamed and moved freely.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct FactoryKey {
    pub(crate) key: &'static str,
    pub(crate) category: Option<&'static str>,
    pub(crate) display: Option<&'static str>,
}

impl FactoryKey {
    /// The key, best a UUID, which must never change.
    pub const fn new(key: &'static str) -> Self {
        Self {
            key,
            category: None,
            display: None,
        }
    }

    /// Its heading in Add Component.
    pub const fn category(self, category: &'static str) -> Self {
        Self {
            category: Some(category),
            ..self
        }
    }

    /// Its name in the inspector.
    pub const fn display(self, name: &'static str) -> Self {
        Self {
            display: Some(name),
            ..self
        }
    }
}

/// The name that a field, a variant or a component had before. Files that use it still load.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct FormerName(pub &'static str);

/// As [`FormerName`], for something that was renamed more than once.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct FormerNames(pub &'static [&'static str]);

/// The bounds of each number in a field, and what a slider or a scrub moves it by.
///
/// Bevy's own spelling, `@0.0..=1.0_f32`, is understood too.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(opaque, Clone)]
pub struct ValueRange {
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) step: Option<f64>,
}

impl ValueRange {
    /// From `min` to `max`, both included.
    pub fn new(min: impl Into<f64>, max: impl Into<f64>) -> Self {
        Self {
            max: Some(max.into()),
            ..Self::at_least(min)
        }
    }

    /// With no upper bound.
    pub fn at_least(min: impl Into<f64>) -> Self {
        Self {
            min: Some(min.into()),
            ..Self::any()
        }
    }

    /// With no lower bound.
    pub fn at_most(max: impl Into<f64>) -> Self {
        Self {
            max: Some(max.into()),
            ..Self::any()
        }
    }

    /// With no bounds, for a field that only wants a [`step`](Self::step).
    pub fn any() -> Self {
        Self::default()
    }

    /// What a slider or a scrub moves by.
    pub fn step(self, step: impl Into<f64>) -> Self {
        Self {
            step: Some(step.into()),
            ..self
        }
    }
}

macro_rules! dimensions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a field's numbers measure. The inspector shows the unit.
        #[derive(Clone, Copy, Debug, Reflect)]
        #[reflect(opaque, Clone)]
        #[non_exhaustive]
        pub enum Dimension {
            $($(#[$doc])* $name,)*
        }

        impl From<Dimension> for schema::Dimension {
            fn from(dimension: Dimension) -> Self {
                match dimension {
                    $(Dimension::$name => Self::$name,)*
                }
            }
        }
    };
}

dimensions! {
    /// World units: metres in 3D, pixels in 2D.
    Length,
    /// Pixels of an image or of the screen.
    Pixels,
    /// Radians, shown as degrees.
    Angle,
    /// Seconds.
    Time,
    /// World units a second.
    Speed,
    /// Radians a second, shown as degrees a second.
    AngularSpeed,
    /// World units a second, each second.
    Acceleration,
    /// Kilograms.
    Mass,
    /// Newtons.
    Force,
    /// Times a second.
    Frequency,
    /// A factor, where 1 changes nothing.
    Scale,
    /// Lumens.
    LuminousPower,
    /// Lux.
    Illuminance,
}

/// The field is an input: it may change at any time, and a connection can feed it.
///
/// On a component, every field is one. A field that is neither an input nor an output is a parameter.
#[derive(Clone, Debug, Reflect)]
pub struct InputField;

/// The field is an output: the game writes it, the inspector only shows it, and it can feed connections.
#[derive(Clone, Debug, Reflect)]
pub struct OutputField;

/// The inspector shows the field, and does not edit it.
#[derive(Clone, Debug, Reflect)]
pub struct ReadOnlyField;

/// The inspector leaves the field out. It is still saved.
#[derive(Clone, Debug, Reflect)]
pub struct HiddenField;

/// The field is a struct that is seldom used, so its rows start folded away in the inspector.
#[derive(Clone, Debug, Reflect)]
pub struct FoldedField;

/// The field is text of several lines.
#[derive(Clone, Debug, Reflect)]
pub struct MultilineText;

/// The kind of file that a field takes.
///
/// On a `String` or a `PathBuf` it makes the field an asset path, which is picked, checked, moved and
/// exported as a `Handle` is, and is not loaded.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct AssetOf(pub AssetKind);

/// The image in a field holds numbers, as a normal map does, and is not read as sRGB colour.
#[derive(Clone, Debug, Reflect)]
pub struct LinearImage;

/// The base that the property in a [`PropertyLink`](crate::PropertyLink) field must descend from.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone)]
pub struct PropertyOf(pub &'static str);
