//! Has `cargo install --git` compile this crate again for each commit, and with it all that depend on it.
//!
//! Cargo takes what it has compiled from one commit for that of any other (rust-lang/cargo#13259), but
//! for each commit it runs again a script that names no file. Every crate that depends on no other of
//! Dunlin's has this script.

fn main() {
    let is_cargos_checkout = std::path::Path::new("../../.cargo-ok").exists();
    if !is_cargos_checkout {
        println!("cargo::rerun-if-changed=build.rs");
    }
}
