//! Each target on its seeds, on seeded damage to them, and on the inputs that once made it fail.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

#[path = "../../../engine/data/tests/data/seeded.rs"]
mod seeded;

use std::{fs, path::Path};

use dunlin_fuzz::Target;
use seeded::{damaged, for_seeds};

fn check(name: &str, count: u64) {
    let target = Target::named(name);
    let found = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("found")
        .join(name);
    for file in fs::read_dir(found).into_iter().flatten().flatten() {
        println!("{}", file.path().display());
        (target.run)(&fs::read(file.path()).unwrap());
    }
    let seeds = (target.seeds)();
    seeds.iter().for_each(|seed| (target.run)(seed));
    for_seeds(count, |rng| {
        let seed = &seeds[rng.usize(..seeds.len())];
        (target.run)(&damaged(rng, seed));
    });
}

#[test]
fn any_text_is_refused_with_a_line_or_is_kept_edited_merged_and_resolved() {
    check("text", 500);
}

#[test]
fn any_pack_is_read_or_is_called_damaged() {
    check("pack", 500);
}

#[test]
fn what_is_recovered_from_any_journal_can_be_saved() {
    check("journal", 60);
}

#[test]
fn a_failed_request_changes_nothing_and_the_rest_outlast_a_crash_and_a_save() {
    check("commands", 12);
}
