//! What is left of files that cannot be merged: the text of both sides, between git's conflict markers.

use std::{borrow::Cow, ops::Range};

use super::{
    Sides,
    lines::{Hunk, hunks, shifted},
};
use crate::text;

/// Our text with each of their changes marked as a conflict, so that no reader takes it for a
/// finished merge. It takes any bytes, and gives UTF-8 where a side can be decoded.
pub fn with_markers(sides: Sides<&[u8]>) -> Vec<u8> {
    let texts = sides.map(|bytes| match text::decode(bytes) {
        Ok(Cow::Borrowed(text)) => Cow::Borrowed(text.as_bytes()),
        Ok(Cow::Owned(text)) => Cow::Owned(text.into_bytes()),
        Err(_) => Cow::Borrowed(bytes),
    });
    let lines = texts.each_ref().map(|text| {
        let lines = text.split_inclusive(|byte| *byte == b'\n');
        let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        Vec::from_iter(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)))
    });
    let crlf = memchr::memmem::find(&texts.ours, b"\r\n").is_some();
    let line_end = if crlf { "\r\n" } else { "\n" };
    let (ours, theirs) = (&lines.ours[..], &lines.theirs[..]);
    let mut blocks = blocks(&hunks(&lines.base, ours), &hunks(&lines.base, theirs));
    blocks.retain(|(own, other)| ours[own.clone()] != theirs[other.clone()]);
    let marked = write(ours, theirs, &blocks, line_end);
    // Markers inside a comment or a string would go unnoticed.
    if blocks.is_empty() || str::from_utf8(&marked).is_ok_and(|it| text::parse(it).is_ok()) {
        return write(ours, theirs, &[(0..ours.len(), 0..theirs.len())], line_end);
    }
    marked
}

/// Our lines and their lines, where they changed something.
type Block = (Range<usize>, Range<usize>);

/// Changes that overlap or touch make one block.
fn blocks(ours: &[Hunk], theirs: &[Hunk]) -> Vec<Block> {
    let mut changed = Vec::from_iter(ours.iter().chain(theirs).map(|(old, _)| old.clone()));
    changed.sort_by_key(|old| old.start);
    changed.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    let on_side = |old: &Range<usize>, hunks: &[Hunk]| {
        let before = hunks.partition_point(|(other, _)| other.start < old.start);
        let through = hunks.partition_point(|(other, _)| other.start <= old.end);
        let lines = shifted(old.start, &hunks[..before])..shifted(old.end, &hunks[..through]);
        (lines, before < through)
    };
    let block = |old: &Range<usize>| {
        let ((own, _), (other, is_changed)) = (on_side(old, ours), on_side(old, theirs));
        is_changed.then_some((own, other))
    };
    changed.iter().filter_map(block).collect()
}

fn write(ours: &[&[u8]], theirs: &[&[u8]], blocks: &[Block], line_end: &str) -> Vec<u8> {
    let (mut lines, mut copied) = (Vec::<&[u8]>::new(), 0);
    for (own, other) in blocks {
        lines.extend(&ours[copied..own.start]);
        lines.push(b"<<<<<<< ours");
        lines.extend(&ours[own.clone()]);
        lines.push(b"=======");
        lines.extend(&theirs[other.clone()]);
        lines.push(b">>>>>>> theirs");
        copied = own.end;
    }
    lines.extend(&ours[copied..]);
    lines.push(b"");
    lines.join(line_end.as_bytes())
}
