//! The game's own editor, which `dunlin PROJECT` builds and starts because `dunlin.ron` names it.

mod fence;

fn main() -> std::process::ExitCode {
    dunlin::run(fence::plugin)
}
