//! The reader of packs, and of the documents in them.

use std::{fs, sync::Arc};

use dunlin_data::{
    ProjectFile, PropertyFile, SceneFile,
    pack::{self, CookedScene, Pack, PackWriter},
};

use crate::{
    Target,
    sandbox::{FILES, MAIN},
    text::{TYPES, library},
};

pub(crate) const TARGET: Target = Target {
    name: "pack",
    run,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let library = library(SceneFile::read(FILES[0].1.into()).unwrap().0);
    let scene = pack::cook(library.view(&MAIN.parse().unwrap()).unwrap());
    let property = PropertyFile::read(FILES[3].1.into()).unwrap().0.to_value();
    let documents = [scene, pack::encode(&property)];
    let mut writer = PackWriter::new(Vec::new(), &ProjectFile::default()).unwrap();
    for (name, content) in [("a.prop.ron", &documents[1][..]), ("б/c#.png", b"image")] {
        writer.add(&name.parse().unwrap(), content).unwrap();
    }
    documents.into_iter().chain(writer.finish()).collect()
}

fn run(bytes: &[u8]) {
    if CookedScene::is_cooked(bytes) {
        return scene(bytes);
    }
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
}

/// A scene that is accepted gives every entity, each after its parent, and a value for each component.
fn scene(bytes: &[u8]) {
    let scene = match CookedScene::read(bytes.to_vec()) {
        Ok(scene) => scene,
        Err(error) => return assert_eq!(error.code, "damaged_pack", "{error}"),
    };
    let (schema, mut records) = (TYPES.with(Arc::clone), scene.records());
    for row in 0..scene.ids().len() {
        let record = records.get(row).unwrap();
        assert!(record.parent < Some(row));
        for (_, part, numbers) in record.components() {
            if let Some(component) = schema.identify(&part.component) {
                part.value(numbers, component, &schema);
                let mut targets = part.targets(component, &schema);
                assert!(targets.all(|id| scene.follow(&id) < Some(scene.ids().len())));
            }
        }
        scene.wires(row, &schema);
    }
}
