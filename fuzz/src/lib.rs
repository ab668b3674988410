//! Fuzz targets: each takes any bytes, and panics if Dunlin breaks a promise on them.
//!
//! `scripts/fuzz` runs them under libFuzzer. The tests run them on their seeds, on seeded damage to
//! those, and on every input that once made one fail.

#![allow(clippy::unwrap_used, reason = "a panic is how a target reports")]

mod commands;
mod journal;
mod pack;
mod sandbox;
mod text;

use std::{env, fs, sync::LazyLock};

/// One thing to fuzz.
pub struct Target {
    /// What `scripts/fuzz` and the folders under `found` call it.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Good inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub static TARGETS: [Target; 4] = [
    text::TARGET,
    pack::TARGET,
    journal::TARGET,
    commands::TARGET,
];

impl Target {
    /// The target with this name.
    pub fn named(name: &str) -> &'static Self {
        let found = TARGETS.iter().find(|target| target.name == name);
        found.expect("the name of a target")
    }

    /// The target that `DUNLIN_FUZZ_TARGET` names.
    pub fn chosen() -> &'static Self {
        static CHOSEN: LazyLock<&Target> =
            LazyLock::new(|| Target::named(&env::var("DUNLIN_FUZZ_TARGET").unwrap_or_default()));
        *CHOSEN
    }

    /// Writes the seeds to the folder `corpus`, under the working folder.
    pub fn sow(&self) {
        fs::create_dir_all("corpus").unwrap();
        for (number, seed) in (self.seeds)().iter().enumerate() {
            fs::write(format!("corpus/seed-{number}"), seed).unwrap();
        }
    }
}
