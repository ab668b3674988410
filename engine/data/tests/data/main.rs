//! The tests of this crate, in one binary because each one costs a link.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

mod files;
mod generate;
mod input;
mod merge;
mod migrations;
mod pack;
mod resolve;
mod seeded;
mod text;
