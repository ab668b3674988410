//! The `dunlin` executable.

fn main() -> std::process::ExitCode {
    dunlin::run(())
}
