//! The tests of this crate, in one binary because each one costs a link.

pub mod desk;
mod extensions;
mod inspector;
mod safety;
pub mod user;
mod viewport;
mod widgets;
mod window;
mod wiring;
