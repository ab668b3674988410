//! Sides that cannot be merged by entity, and the comments of those that can.

use dunlin_core::disk;
use dunlin_data::merge::Sides;

use super::merge;
use crate::support::{Fixture, MAIN, scene};

fn named(a: &str, z: &str) -> String {
    scene(&format!(
        "\"a\": (name: {a}),\n\"m\": (),\n\"z\": (name: {z}),"
    ))
}

fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The text that a failed merge leaves. `None` is a file that is not there.
fn left_by(base: Option<&[u8]>, ours: &[u8], theirs: &[u8]) -> String {
    let mut project = Fixture::new(&[]);
    let files = Sides {
        base: project.file("../base"),
        ours: project.file(MAIN),
        theirs: project.file("../theirs"),
    };
    std::fs::write(&files.ours, ours).unwrap();
    std::fs::write(&files.theirs, theirs).unwrap();
    (base.iter()).for_each(|base| std::fs::write(&files.base, base).unwrap());
    let error = disk::merge_files(files.each_ref().map(|file| &**file), None).unwrap_err();
    assert!(error.message.contains("conflict markers"), "{error}");
    let codes = project.codes();
    assert!(
        matches!(codes[..], ["merge_conflict" | "encoding"]),
        "{codes:?}"
    );
    String::from_utf8_lossy(&std::fs::read(files.ours).unwrap()).into_owned()
}

#[test]
fn a_side_that_cannot_be_read_leaves_both_between_markers() {
    let base = named(r#""A""#, r#""Z""#);
    let (ours, theirs) = (named(r#""Ours""#, r#""Z""#), named(r#""A""#, r#""Theirs""#));
    let typo = |text: &str| text.replace("\"m\": (),", "\"m\": (,");
    let newer = theirs.replace("format: 1", "format: 2");
    let latin = [theirs.as_bytes(), b"// caf\xe9\n"].concat();
    let [base, ours, theirs] = [&base, &ours, &theirs].map(|it| (it.as_bytes(), typo(it)));
    for (base, ours, theirs) in [
        (Some(base.0), ours.0, theirs.1.as_bytes()),
        (Some(base.0), ours.1.as_bytes(), theirs.0),
        (Some(base.1.as_bytes()), ours.0, theirs.0),
        (None, ours.0, theirs.0),
        (Some(&[][..]), ours.0, theirs.1.as_bytes()),
        (Some(base.0), ours.0, newer.as_bytes()),
        (Some(base.0), ours.0, &latin[..]),
        (Some(base.0), &utf16(&ours.1)[..], &utf16(&theirs.1)[..]),
    ] {
        let text = left_by(base, ours, theirs);
        for wanted in ["<<<<<<< ours", ">>>>>>> theirs", "\"Ours\"", "\"Theirs\""] {
            assert!(text.contains(wanted), "{wanted}: {text}");
        }
    }
}

#[test]
fn only_their_changes_are_marked_unless_that_would_hide_the_markers() {
    let [base, ours, theirs] = [("1", "2"), ("3", "2"), ("1", "4,,")].map(|(a, z)| named(a, z));
    let marked = "<<<<<<< ours\n\"z\": (name: 2),\n=======\n\"z\": (name: 4,,),\n>>>>>>> theirs";
    assert_eq!(
        left_by(Some(base.as_bytes()), ours.as_bytes(), theirs.as_bytes()),
        ours.replace("\"z\": (name: 2),", marked)
    );
    let base = "Scene(\n\n\nformat: 1\n\n\n)\n";
    let (ours, theirs) = (
        "Scene(/*\n\n\nformat: 1\n\n\n*/)\n",
        base.replace('1', "one"),
    );
    let text = left_by(Some(base.as_bytes()), ours.as_bytes(), theirs.as_bytes());
    assert!(text.starts_with("<<<<<<< ours\nScene("), "{text}");
}

#[test]
fn comments_on_a_line_that_both_sides_changed_are_kept() {
    let line = |rest: &str| scene(&format!("        \"a\": (name: \"//\"{rest}\n\"z\": (),"));
    let mut project = Fixture::new(&[]);
    let ours = line(", enabled: false), // ours");
    let sides = [line("),"), ours.clone(), line(") /* theirs */,")];
    assert_eq!(merge(&mut project, sides), 0);
    let above = "        /* theirs */\n        \"a\"";
    assert_eq!(project.read(MAIN), ours.replace("        \"a\"", above));

    let sides = [line("),"), line(" /* why */),"), scene("\"z\": (),")];
    assert_eq!(merge(&mut project, sides), 0);
    assert!(project.read(MAIN).ends_with(")\n/* why */\n"));
}
