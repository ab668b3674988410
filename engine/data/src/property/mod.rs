//! Properties: named, inheritable sets of values for one component type.

mod record;

pub use record::{Parameter, Property};
