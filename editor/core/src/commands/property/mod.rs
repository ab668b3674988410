//! Commands on properties.

mod assign;
mod tree;
mod values;

pub use assign::*;
pub use tree::*;
pub use values::*;
