//! Telling a property's file from a copy that another program made of it.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;

use super::{Property, PropertyTree};
use crate::{AssetPath, Guid};

type File<'a> = (&'a AssetPath, &'a Arc<Property>);

/// The files, with each that seems a copy after all those that do not. The first to have a GUID keeps it.
pub(super) fn originals_first(files: &BTreeMap<AssetPath, Arc<Property>>) -> Vec<File<'_>> {
    let mut twins: HashMap<Guid, Vec<File<'_>>> = HashMap::default();
    for (path, record) in files {
        twins
            .entry(record.identity())
            .or_default()
            .push((path, record));
    }
    let mut sorted = Vec::from_iter(files);
    sorted.sort_by_cached_key(|(path, record)| {
        let twins = &twins[&record.identity()];
        (twins.len() > 1).then(|| (signs_of_copy((path, record), twins), path.as_str().len()))
    });
    sorted
}

/// What the names say, the surest sign first.
fn signs_of_copy((path, record): File<'_>, twins: &[File<'_>]) -> [bool; 2] {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "")
    };
    // File managers add to a name: `heavy copy`, `heavy (1)`, `Copy of heavy`.
    let (name, stem) = (letters(path.file_name()), letters(path.stem()));
    let adds_to = |other: &AssetPath| {
        name.len() > letters(other.file_name()).len() && stem.contains(&letters(other.stem()))
    };
    // The editor names a file after its property.
    let named_alike = twins.iter().all(|(_, other)| other.name == record.name);
    [
        twins.iter().any(|(other, _)| adds_to(other)),
        named_alike && stem != letters(&record.name),
    ]
}

impl PropertyTree {
    /// Each set of files whose user properties have one GUID. Beside each file is how much its name
    /// suggests that it is a copy, so the least is the original's.
    pub fn twins(&self) -> Vec<Vec<(&AssetPath, [bool; 2])>> {
        let mut by_guid: BTreeMap<Guid, Vec<File<'_>>> = BTreeMap::new();
        for node in &self.nodes {
            let file = node.file.as_ref().zip(node.record.as_ref());
            let file = file.filter(|(_, record)| !record.manual && record.guid.is_some());
            by_guid.entry(node.guid).or_default().extend(file);
        }
        let sets = by_guid.into_values().filter(|twins| twins.len() > 1);
        sets.map(|twins| {
            twins
                .iter()
                .map(|it| (it.0, signs_of_copy(*it, &twins)))
                .collect()
        })
        .collect()
    }
}
