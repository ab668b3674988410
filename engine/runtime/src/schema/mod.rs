//! The schema: what the editor knows of components without linking their code.

mod catalog;
mod describe;
mod docs;
mod interface;
mod levels;
mod note;
mod overlay;
mod relationship;
mod requires;

use bevy::reflect::TypeRegistry;
pub(crate) use catalog::{Binding, Catalog};
use dunlin_data::schema::SchemaFile;
pub(crate) use note::Note;

/// The components that every project has. `assets/builtin.schema.ron` is this, written out.
pub fn builtin() -> SchemaFile {
    Catalog::new(&TypeRegistry::empty()).builtin
}

/// The components in `registry` that are not Bevy's, avian's or Dunlin's, and the types that they hold.
///
/// The result does not depend on the order in which types were registered.
pub fn game(registry: &TypeRegistry) -> SchemaFile {
    Catalog::new(registry).game
}
