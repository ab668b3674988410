//! The tests of this crate, in one binary because each one costs a link.

pub mod user;
mod widgets;
