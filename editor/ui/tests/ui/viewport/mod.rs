//! The viewport's camera, selection, handles and tools, with boxes in place of a renderer.

mod boxes;
mod camera;
mod drawing;
mod dropping;
mod fields;
mod game;
mod layer;
pub mod rig;
mod selecting;
mod shapes;
mod tiles;
mod transforming;
mod world;
