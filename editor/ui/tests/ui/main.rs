//! The tests of this crate, in one binary because each one costs a link.

pub mod desk;
mod inspector;
pub mod user;
mod viewport;
mod widgets;
mod window;
mod wiring;
