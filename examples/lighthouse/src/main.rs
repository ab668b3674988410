//! A game whose only code is the gameplay half of Beacon. The rest is stock parts, wired in the editor.

// A release build opens no console on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

fn main() {
    dunlin_player::run(beacon::BeaconPlugin);
}
