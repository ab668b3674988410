//! Images, sounds, fonts and models: what `check` says of each, and what Bevy gets.

mod drawable;
mod fields;
mod images;
mod models;
mod names;
mod sounds;

use std::fs;

use dunlin_core::media;
use dunlin_data::Diagnostic;

use crate::support::{Fixture, path};

/// A project with one file, which one entity uses.
fn using(components: &str, name: &str, bytes: &[u8]) -> Fixture {
    let components = components.replace("FILE", &format!("{name:?}"));
    let mut project = Fixture::with(&format!(r#""a": (components: {{{components}}}),"#));
    fs::write(project.file(name), bytes).unwrap();
    project.reopen();
    project
}

fn load(project: &Fixture, name: &str) -> Result<Vec<u8>, Diagnostic> {
    media::load(&project.session.project().assets(), &path(name))
}

/// What Bevy gets for a file that `check` passes.
#[track_caller]
fn accepted(components: &str, name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut project = using(components, name, bytes);
    assert_eq!(project.session.check(), [], "{name}");
    load(&project, name).unwrap()
}

/// `check` refuses the file by name, with these words.
#[track_caller]
fn assert_refused(components: &str, name: &str, bytes: &[u8], words: &str) {
    let found = using(components, name, bytes).session.check();
    let says =
        |it: &Diagnostic| it.is_error() && it.message.contains(name) && it.message.contains(words);
    assert!(found.iter().any(says), "{name}, {words}: {found:?}");
}

#[test]
fn a_font_that_is_cut_short_is_refused() {
    const FONT: &str = r#""TextFont": (font: Handle(FILE))"#;
    let fonts = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/platformer/assets/fonts"
    );
    let mut files = fs::read_dir(fonts)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let font = fs::read(
        files
            .find(|file| file.extension().unwrap() != "txt")
            .unwrap(),
    )
    .unwrap();
    assert_eq!(accepted(FONT, "a.TTF", &font), font);
    for length in [8, 100, font.len() / 2, font.len() - 8] {
        assert_refused(FONT, "a.ttf", &font[..length], "cut short");
    }
    assert_refused(FONT, "a.ttf", b"wOF2 and the rest", "WOFF");
}
