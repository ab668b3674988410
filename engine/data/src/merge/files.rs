//! The merge of files as text, which keeps the comments of both sides.

use std::collections::BTreeSet;

use super::{
    Merged, Sides,
    comments::{with_stray_comments, with_their_lines},
};
use crate::{
    Diagnostic, EntityId, PropertyFile, RecordFile, SceneFile,
    schema::Schema,
    text::{self, reader::Reader},
};

type Outcome<T> = Result<T, Diagnostic>;

fn blame(side: &'static str) -> impl Fn(Diagnostic) -> Diagnostic {
    move |problem| problem.in_file(side)
}

/// Merges three scene, property or record files, told apart by their content. An empty base stands
/// for a file that both sides added.
///
/// The result is our text with their changes, in our encoding and line ends. An error has `base`,
/// `ours` or `theirs` for its file.
pub fn files(sides: Sides<&[u8]>, schema: &Schema) -> Outcome<Merged<Vec<u8>>> {
    let (document, conflicts) = match kind(sides.ours).map_err(blame("ours"))? {
        Kind::Scene => {
            let read = read(sides, "Scene()", SceneFile::read)?;
            let scenes = read.each_ref().map(|(scene, _)| scene);
            let merged = super::scenes(scenes, schema).map_err(blame("theirs"))?;
            let (old, file) = with_their_lines(sides, SceneFile::read).unwrap_or(read.ours);
            let new = &merged.document;
            let ids = old.entities().chain(new.entities()).map(|(id, _)| id);
            let touched = ids.filter(|id| old.get(id) != new.get(id));
            let touched: BTreeSet<EntityId> = touched.cloned().collect();
            (file.write(new, &touched), merged.conflicts)
        }
        Kind::Property => {
            let read = read(sides, "(name: \"\")", PropertyFile::read)?;
            let properties = read.each_ref().map(|(property, _)| property);
            let merged = super::properties(properties, schema).map_err(blame("theirs"))?;
            let (_, file) = with_their_lines(sides, PropertyFile::read).unwrap_or(read.ours);
            (file.write(&merged.document), merged.conflicts)
        }
        Kind::Record => {
            let read = read(sides, "()", RecordFile::read)?;
            let merged = super::records(read.each_ref().map(|(value, _)| value));
            if merged
                .conflicts
                .iter()
                .any(|conflict| conflict.at.is_empty())
            {
                let cause = "the two sides do not hold the same kind of record";
                return Err(blame("theirs")(Diagnostic::error("type_mismatch", cause)));
            }
            let (_, file) = with_their_lines(sides, RecordFile::read).unwrap_or(read.ours);
            (file.write(&merged.document), merged.conflicts)
        }
    };
    Ok(Merged {
        document: with_stray_comments(sides, document),
        conflicts,
    })
}

enum Kind {
    Scene,
    Property,
    Record,
}

fn kind(bytes: &[u8]) -> Result<Kind, Diagnostic> {
    let text = text::decode(bytes)?;
    let mut reader = Reader::new(&text, 0);
    let opening = reader.attributes().and_then(|()| reader.open());
    Ok(match opening.ok().flatten().and_then(|(name, _)| name) {
        Some("Scene") => Kind::Scene,
        Some("Property") => Kind::Property,
        Some(_) => Kind::Record,
        None => {
            let value = text::parse(&text)?;
            let has = |keys: &[&str]| keys.iter().any(|key| value.field(key).is_some());
            match (has(&["entities"]), has(&["guid", "manual", "parameters"])) {
                (true, _) => Kind::Scene,
                (false, true) => Kind::Property,
                (false, false) => Kind::Record,
            }
        }
    })
}

fn read<T>(
    sides: Sides<&[u8]>,
    blank: &str,
    read: fn(Vec<u8>) -> Result<T, Diagnostic>,
) -> Outcome<Sides<T>> {
    let base = match sides.base.trim_ascii() {
        [] => blank.as_bytes(),
        _ => sides.base,
    };
    Ok(Sides {
        ours: read(sides.ours.to_vec()).map_err(blame("ours"))?,
        theirs: read(sides.theirs.to_vec()).map_err(blame("theirs"))?,
        base: read(base.to_vec()).map_err(blame("base"))?,
    })
}
