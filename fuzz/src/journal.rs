//! The crash journal. An input is a journal, and gets good checksums unless its first byte is odd.

use std::{cell::RefCell, fs};

use dunlin_core::Session;
use dunlin_data::{AssetKind, PropertyFile, SceneFile};
use serde_json::json;

use crate::{
    Target,
    sandbox::{MAIN, Sandbox, recover},
};

pub(crate) const TARGET: Target = Target {
    name: "journal",
    run,
    seeds,
};

const FOLDER: &str = ".dunlin/journal";

fn seeds() -> Vec<Vec<u8>> {
    let requests = [
        (
            "entity.rename",
            json!({"document": MAIN, "entity": "a", "name": "New"}),
        ),
        (
            "entity.delete",
            json!({"document": MAIN, "entities": ["b"]}),
        ),
        (
            "field.set",
            json!({"document": MAIN, "entities": ["i/pet"], "component": "Everything", "field": "byte", "value": 3}),
        ),
        (
            "property.set",
            json!({"property": "q", "field": "hp", "value": 7}),
        ),
        ("document.create", json!({"document": "new.scene.ron"})),
        (
            "batch",
            json!({"document": MAIN, "commands": [
                {"command": "entity.rename", "args": {"entity": "a", "name": "Both"}},
                {"command": "property.set", "args": {"property": "q", "field": "hp", "value": 7}},
            ]}),
        ),
    ];
    let journal_of = |(command, args)| {
        let sandbox = Sandbox::new();
        sandbox.open().execute(command, args).unwrap();
        let files = fs::read_dir(sandbox.file(FOLDER)).unwrap();
        let mut files = files.map(|file| file.unwrap().path());
        fs::read(
            files
                .find(|file| file.extension().unwrap() == "journal")
                .unwrap(),
        )
        .unwrap()
    };
    let mut journals = Vec::from(requests.map(journal_of));
    journals.push(journals.concat());
    let forged = |journal: &Vec<u8>| [&[0][..], journal].concat();
    journals.iter().map(forged).collect()
}

fn with_good_checksums(journal: &[u8]) -> Vec<u8> {
    let bodies = journal
        .split(|byte| *byte == b'\n')
        .filter_map(|line| line.get(9..));
    let line = |body| {
        [
            format!("{:08x} ", crc32fast::hash(body)).as_bytes(),
            body,
            b"\n",
        ]
        .concat()
    };
    bodies.flat_map(line).collect()
}

thread_local! {
    /// Opening a project is slow, so a session is kept until something is recovered into it.
    static UNTOUCHED: RefCell<Option<(Session, Sandbox)>> = const { RefCell::new(None) };
}

fn run(input: &[u8]) {
    let (mut session, sandbox) = UNTOUCHED.take().unwrap_or_else(|| {
        let sandbox = Sandbox::new();
        (sandbox.open(), sandbox)
    });
    let journal = match input.split_first() {
        Some((first, rest)) if first % 2 == 0 => with_good_checksums(rest),
        _ => input.get(1..).unwrap_or_default().to_vec(),
    };
    fs::create_dir_all(sandbox.file(FOLDER)).unwrap();
    fs::write(sandbox.file(FOLDER).join("1.journal"), journal).unwrap();
    if session.recoverable().is_empty() {
        return UNTOUCHED.set(Some((session, sandbox)));
    }
    recover(&mut session);
    for (path, _) in session.documents() {
        let bytes = session.bytes(path).unwrap();
        if path.kind() == AssetKind::Property {
            PropertyFile::read(bytes).unwrap();
        } else if path.kind() == AssetKind::Scene {
            SceneFile::read(bytes).unwrap();
            session.view(path).unwrap().dump();
        }
    }
    sandbox.assert_contained();
}
