//! The tests of this crate, in one binary because each one costs a link.

mod outlines;
mod painting;
mod rows;
