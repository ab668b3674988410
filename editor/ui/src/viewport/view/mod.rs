//! Where the editor looks from, and how the user changes that.

mod camera;
pub(super) mod grid;
mod lens;
mod navigation;
pub(super) mod orientation;

pub(super) use camera::{Camera, Side};
pub use lens::{Lens, Projection};
pub(super) use navigation::Navigation;
