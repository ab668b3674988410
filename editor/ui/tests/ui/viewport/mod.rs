//! The viewport's camera, selection, handles and tools, with boxes in place of a renderer.

mod boxes;
mod camera;
mod dropping;
mod layer;
pub mod rig;
mod selecting;
mod transforming;
