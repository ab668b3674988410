//! The tests of this crate, in one binary because each one costs a link.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

mod outlines;
mod painting;
mod rows;
