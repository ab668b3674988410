//! Dunlin's data model: values, schemas, file formats and the resolver.
//!
//! The editor and the player share this crate, so both read a project the same way. It knows nothing
//! of Bevy or of the editor. A game uses it through `dunlin_engine`: its own API may change in any release.

mod diagnostic;
mod edges;
mod file;
mod input;
pub mod json;
pub mod limits;
#[doc(hidden)]
pub mod link;
pub mod merge;
mod names;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod parallel;
mod project;
mod property;
pub mod resolve;
mod saves;
mod scene;
pub mod schema;
mod table;
pub mod text;
mod value;
pub mod wording;

pub use diagnostic::{Diagnostic, Place, Position, Severity, SourceFile};
pub use file::{PropertyFile, RecordFile, SceneFile};
pub use input::{Control, InputSettings};
pub use names::{
    AssetKind, AssetPath, EntityId, FieldPath, Guid, NameError, OrderKey, PropertyRef, Step,
};
pub use project::{
    ExportSettings, Filter, GameSettings, ImageSettings, ProjectFile, WindowSettings,
};
pub use property::{
    NODE_BASE, Parameter, Property, PropertyKind, PropertyNode, PropertyTree, SURFACE_BASE,
};
pub use saves::SaveSettings;
pub use scene::{Connection, Entity, Header, Layer, Port, Scene, Sibling, TypeEntry};
pub use smol_str::SmolStr;
pub use table::Table;
pub use value::Value;

/// The physics layer that every character is on, besides its own.
pub const CHARACTER_LAYER: &str = "character";
