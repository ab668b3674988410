//! The stock player, for projects with no Rust.

// A release build opens no console on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

fn main() {
    dunlin_player::run(());
}
