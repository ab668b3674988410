//! The merge of files as text, which keeps the comments of both sides.

use std::{
    collections::BTreeSet,
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag};

use super::{Merged, Sides};
use crate::{
    Diagnostic, EntityId, PropertyFile, RecordFile, SceneFile,
    file::source::Source,
    schema::Schema,
    text::{self, reader::Reader},
};

/// Past this, a comparison of lines settles for a coarser answer.
const COMPARING_TIME: Duration = Duration::from_secs(2);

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
        document,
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

/// Our text with their changes to the lines that we left alone.
///
/// It is only a starting point, which carries their comments: the merged document is written over
/// it, so whatever a merge by lines gets wrong is put right.
fn with_their_lines<T>(
    sides: Sides<&[u8]>,
    read: fn(Vec<u8>) -> Result<T, Diagnostic>,
) -> Option<T> {
    let sources = sides
        .map(|bytes| Source::new(bytes.to_vec()).ok())
        .transpose()?;
    let has_comment = |text: &str| text.contains("//") || text.contains("/*");
    if !has_comment(&sources.base.text) && !has_comment(&sources.theirs.text) {
        return None;
    }
    let lines = (sources.each_ref()).map(|source| source.text.lines().collect::<Vec<_>>());
    let (ours, theirs) = (
        hunks(&lines.base, &lines.ours),
        hunks(&lines.base, &lines.theirs),
    );
    let mut starts = vec![0];
    starts.extend(sources.ours.text.match_indices('\n').map(|(at, _)| at + 1));
    let start_of = |line: usize| starts.get(line).copied().unwrap_or(sources.ours.text.len());

    let edit = |(old, new): &Hunk| {
        let before = ours.partition_point(|(other, _)| other.end <= old.start);
        let overlaps = ours
            .get(before)
            .is_some_and(|(other, _)| other.start < old.end);
        if overlaps {
            return None;
        }
        let (base_end, our_end) =
            (before.checked_sub(1)).map_or((0, 0), |last| (ours[last].0.end, ours[last].1.end));
        let first = our_end + old.start - base_end;
        let new = &lines.theirs[new.clone()];
        // Both sides may have made the same change.
        let made = !new.is_empty() && old.is_empty() && lines.ours[..first].ends_with(new);
        let ended = new
            .iter()
            .flat_map(|line| [line, sources.ours.style.line_end]);
        (!made).then(|| {
            (
                start_of(first)..start_of(first + old.len()),
                ended.collect(),
            )
        })
    };
    let commented = |(old, new): &&Hunk| {
        let mut touched = lines.base[old.clone()]
            .iter()
            .chain(&lines.theirs[new.clone()]);
        touched.any(|line| has_comment(line))
    };
    let all = theirs.iter().filter_map(edit).collect();
    let comments = theirs.iter().filter(commented).filter_map(edit).collect();
    let mut attempts = [all, comments].into_iter();
    attempts.find_map(|edits| read(sources.ours.edited(edits)).ok())
}

/// Lines of the base, and the lines that a side has in their place.
type Hunk = (Range<usize>, Range<usize>);

fn hunks(base: &[&str], side: &[&str]) -> Vec<Hunk> {
    let deadline = Some(Instant::now() + COMPARING_TIME);
    let (mut old_at, mut new_at) = (0, 0);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Patience, base, side, deadline);
    let changes = steps.iter().filter_map(|step| {
        let (tag, old, new) = step.as_tag_tuple();
        let hunk = (old_at..old_at + old.len(), new_at..new_at + new.len());
        (old_at, new_at) = (hunk.0.end, hunk.1.end);
        (tag != DiffTag::Equal).then_some(hunk)
    });
    changes.collect()
}
