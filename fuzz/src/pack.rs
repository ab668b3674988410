//! The reader of packs, and of the documents in them.

use std::fs;

use dunlin_data::{
    ProjectFile, PropertyFile, SceneFile,
    pack::{self, Pack, PackWriter},
};

use crate::{Target, sandbox::FILES};

pub(crate) const TARGET: Target = Target {
    name: "pack",
    run,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let scene = SceneFile::read(FILES[0].1.into()).unwrap().0.to_value();
    let property = PropertyFile::read(FILES[3].1.into()).unwrap().0.to_value();
    let documents = [&scene, &property].map(pack::encode);
    let mut writer = PackWriter::new(Vec::new(), &ProjectFile::default()).unwrap();
    for (name, content) in [("a.prop.ron", &documents[1][..]), ("б/c#.png", b"image")] {
        writer.add(&name.parse().unwrap(), content).unwrap();
    }
    documents.into_iter().chain(writer.finish()).collect()
}

fn run(bytes: &[u8]) {
    if pack::is_encoded(bytes) {
        return document(bytes);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, with_good_checksum(bytes).as_deref().unwrap_or(bytes)).unwrap();
    let pack = match Pack::open(file.path()) {
        Ok(pack) => pack,
        Err(error) => return assert_eq!(error.code, "damaged_pack", "{error}"),
    };
    for (path, length) in pack.files() {
        match pack.read(path) {
            Ok(content) => assert_eq!(content.unwrap().len() as u64, length),
            Err(error) => assert_eq!(error.code, "damaged_pack", "{error}"),
        }
    }
}

/// Lets damage reach the reader of the index.
fn with_good_checksum(bytes: &[u8]) -> Option<Vec<u8>> {
    let (summed, _) = bytes.split_last_chunk::<4>()?;
    let (body, offset) = summed.split_last_chunk::<8>()?;
    let index = body.get(usize::try_from(u64::from_le_bytes(*offset)).ok()?..)?;
    Some([summed, &crc32fast::hash(index).to_le_bytes()].concat())
}

fn document(bytes: &[u8]) {
    match pack::decode(bytes) {
        Ok(value) => assert_eq!(pack::decode(&pack::encode(&value)).unwrap(), value),
        Err(error) => return assert_eq!(error.code, "damaged_pack", "{error}"),
    }
    drop(pack::read_property(bytes.to_vec()));
    if let Ok(scene) = pack::read_scene(bytes.to_vec()) {
        crate::text::resolve(scene);
    }
}
