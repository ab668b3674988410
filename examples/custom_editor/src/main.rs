//! The game.

mod fence;

fn main() {
    dunlin_player::run(fence::plugin);
}
