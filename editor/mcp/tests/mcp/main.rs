//! The server, through a real client. The tools that run the game are tested with the editor's binary.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]
#![cfg(unix)]

mod client;
mod lines;
#[path = "../../../host/tests/host/site.rs"]
#[allow(dead_code, reason = "the host's own tests use the rest")]
mod site;
mod tools;
