//! The tests of the game runtime.

#![expect(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

mod assets;
mod builtin;
mod controllers;
mod cooked;
mod extremes;
mod fields;
mod game;
mod guide;
mod inheritance;
mod mirror;
mod models;
mod modules;
mod motion;
mod naive;
mod physics;
mod resources;
mod rooms;
mod scenes;
mod schema;
mod shapes;
mod support;
mod tiles;
mod values;
mod wiring;
