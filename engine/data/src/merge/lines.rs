//! Comparing files line by line.

use std::{
    hash::Hash,
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag};

/// Past this, a comparison of lines settles for a coarser answer.
const COMPARING_TIME: Duration = Duration::from_secs(2);

/// Lines of the base, and the lines that a side has in their place.
pub(super) type Hunk = (Range<usize>, Range<usize>);

pub(super) fn hunks<Line: Hash + Ord>(base: &[Line], side: &[Line]) -> Vec<Hunk> {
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

/// Where a line of the base lies on a side, given those of its hunks that come before the line.
pub(super) fn shifted(line: usize, earlier: &[Hunk]) -> usize {
    (earlier.last()).map_or(line, |(old, new)| new.end + line - old.end)
}
