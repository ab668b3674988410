//! The tests of this crate, in one binary because each one costs a link.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

mod extensions;

mod characters;
mod connections;
mod entities;
mod history;
mod known_names;
mod media;
mod migrations;
mod prefabs;
mod properties;
mod reference;
mod resources;
mod rooms;
mod safety;
mod sessions;
mod shapes;
mod support;
mod tiles;
mod values;
