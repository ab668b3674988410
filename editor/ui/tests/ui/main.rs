//! The tests of this crate, in one binary because each one costs a link.

mod inspector;
pub mod user;
mod widgets;
