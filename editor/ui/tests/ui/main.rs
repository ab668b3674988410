//! The tests of this crate, in one binary because each one costs a link.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

pub mod desk;
mod extensions;
mod inspector;
mod safety;
pub mod user;
mod viewport;
mod widgets;
mod window;
mod wiring;
