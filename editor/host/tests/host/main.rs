//! Tests of the extension host, with real libraries.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

mod calls;
mod graph;
mod lifecycle;
mod site;
mod stage;
mod unfinished;
mod workshop;
