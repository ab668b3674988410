//! A game whose only code is the gameplay half of Beacon. The editor's half is an extension.

fn main() {
    dunlin_player::run(beacon::BeaconPlugin);
}
