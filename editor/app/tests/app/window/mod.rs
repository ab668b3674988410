//! The real editor in a real window, driven with the mouse and the keyboard.

mod art;
mod custom_editor;
mod editing;
mod game;
mod handles;
pub mod harness;
mod inheritance;
mod lifecycle;
pub mod picture;

mod rooms;
mod safety;
mod shapes;
mod tiles;
mod trust;
