//! `dunlin plugin new` and `dunlin plugin build`.

mod build;
mod scaffold;
mod sdk;

pub use build::{Built, build_all, build_bundled, has_own, unbuilt_bundled};
pub use scaffold::scaffold;
pub(crate) use sdk::HEADER;
