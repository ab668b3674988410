//! Tells the crate what it is compiled for, and where cargo keeps what it compiles.

use std::{env, path::PathBuf};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // OUT_DIR is BUILD_DIR/PROFILE/build/PACKAGE/out.
    let build_dir = out.ancestors().nth(4).unwrap_or(&out);
    let target = env::var("TARGET").unwrap_or_default();
    println!("cargo::rustc-env=DUNLIN_BUILD_DIR={}", build_dir.display());
    println!("cargo::rustc-env=DUNLIN_HOST={target}");
    println!("cargo::rerun-if-changed=build.rs");
}
