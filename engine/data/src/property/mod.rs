//! Properties: named, inheritable sets of values for one component type.

mod builtin;
mod copies;
mod declare;
mod link;
mod record;
mod tree;

pub use builtin::{NODE_BASE, SURFACE_BASE};
pub use record::{Parameter, Property};
pub use tree::{PropertyKind, PropertyNode, PropertyTree};
