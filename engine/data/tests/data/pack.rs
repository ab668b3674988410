//! A pack gives back what was put in, or says that it is damaged.

use std::fs;

use dunlin_data::{
    AssetPath, Diagnostic, ProjectFile, Value,
    pack::{self, CookedScene, Pack, PackWriter},
    resolve::Library,
    schema::Schema,
};

use crate::generate::{self, for_seeds};

const FILES: [(&str, &[u8]); 3] = [
    ("A#.png", b"sharp"),
    ("empty", b""),
    ("Документы/a b.bin", b"\0\xff"),
];

fn packed() -> Vec<u8> {
    let mut settings = ProjectFile::default();
    settings.name = "2248: \"Merge\" & Slash".into();
    let mut writer = PackWriter::new(Vec::new(), &settings).unwrap();
    for (path, content) in FILES {
        writer.add(&path.parse().unwrap(), content).unwrap();
    }
    writer.finish().unwrap()
}

/// The game's name and every file.
fn unpack(bytes: &[u8]) -> Result<(String, Vec<(AssetPath, Vec<u8>)>), Diagnostic> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let pack = Pack::open(file.path())?;
    let read = |(path, _): (&AssetPath, u64)| Ok((path.clone(), pack.read(path)?.unwrap()));
    let files = pack.files().map(read).collect::<Result<_, Diagnostic>>()?;
    Ok((pack.settings().name.clone(), files))
}

#[test]
fn files_come_back_under_their_literal_paths() {
    let (name, files) = unpack(&packed()).unwrap();
    assert_eq!(name, "2248: \"Merge\" & Slash");
    let expected = FILES.map(|(path, content)| (path.parse().unwrap(), content.to_vec()));
    assert_eq!(files, expected);
}

#[test]
fn every_changed_byte_and_every_cut_is_noticed() {
    let whole = packed();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        for bytes in [&changed, &whole[..at]] {
            let error = unpack(bytes).unwrap_err();
            assert!(error.message.contains("is damaged"), "{at}: {error}");
        }
    }
}

#[test]
fn values_survive_exactly() {
    let extremes = Value::list([
        Value::Int(i128::MIN),
        Value::Int(i128::MAX),
        Value::BigInt(u128::MAX),
        Value::F64(-0.0),
        Value::F64(f64::NAN),
        Value::F64(0.1),
        Value::F32(0.1),
    ]);
    assert_eq!(pack::decode(&pack::encode(&extremes)).unwrap(), extremes);
    for_seeds(200, |rng| {
        let value = generate::value(rng, 4);
        assert_eq!(pack::decode(&pack::encode(&value)).unwrap(), value);
    });
}

#[test]
fn a_cooked_scene_has_its_hierarchy_and_is_refused_if_cut() {
    for_seeds(50, |rng| {
        let (path, mut library) = (
            "a.scene.ron".parse().unwrap(),
            Library::new(Schema::default()),
        );
        library.set_scene(&path, Some(generate::scene(rng).into()));
        let view = library.view(&path).unwrap();
        let bytes = pack::cook(view);
        let cooked = CookedScene::read(bytes.clone()).unwrap();
        assert!(cooked.ids().cloned().eq(view.walk(None)));
        let mut records = cooked.records();
        for (row, node) in view.active().enumerate() {
            let record = records.get(row).unwrap();
            let parent = record.parent.and_then(|row| cooked.ids().nth(row).cloned());
            assert_eq!((record.name, parent), (node.name(), view.parent(node.id())));
        }
        let cut = bytes[..rng.usize(..bytes.len())].to_vec();
        assert_eq!(CookedScene::read(cut).unwrap_err().code, "damaged_pack");
    });
}

#[test]
fn endless_nesting_is_refused() {
    let mut bytes = pack::encode(&Value::some(Value::NONE));
    let some = bytes[bytes.len() - 2];
    bytes.splice(bytes.len() - 1..bytes.len() - 1, vec![some; 1_000_000]);
    assert_eq!(pack::decode(&bytes).unwrap_err().code, "damaged_pack");
}
