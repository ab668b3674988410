//! Reading the entities of a large scene on several threads.
//!
//! Each thread starts at a line that looks like the start of an entity. That is a guess, since the line
//! may be inside a comment or a string, so the one real pass uses only what starts exactly where it arrives.

use std::{iter::Peekable, ops::Range, sync::Arc, vec};

use super::{source::Source, stored::Stored};
use crate::{Entity, parallel, text::reader::Reader};

/// The least text that is worth a thread.
const SHARE: usize = 256 << 10;

/// Entities in the order of the text, each with the range of its value.
pub(super) struct ReadAhead(Peekable<vec::IntoIter<(Range<usize>, Arc<Entity>)>>);

impl ReadAhead {
    /// `reader` stands at the bracket that opens the entities.
    pub(super) fn new(source: &Source, reader: &Reader<'_>) -> Self {
        let (text, mut first) = (&source.text, reader.inside(reader.at + 1));
        let count = parallel::shares(text.len() - first.at, SHARE);
        let margin = first.skip().ok().and_then(|()| source.margin(first.at));
        let Some(margin) = margin.filter(|_| count > 1) else {
            return Self(Vec::new().into_iter().peekable());
        };
        let opening = format!("\n{margin}\"");
        let start = |share: usize| {
            let near = first.at + (text.len() - first.at) * share / count;
            let found = memchr::memmem::find(&text.as_bytes()[near..], opening.as_bytes());
            match share {
                0 => first.at,
                _ => found.map_or(text.len(), |found| near + found),
            }
        };
        let shares: Vec<_> = (0..count).map(|at| start(at)..start(at + 1)).collect();
        let read = parallel::map(&shares, |share| {
            let mut reader = reader.inside(share.start);
            std::iter::from_fn(|| entity_before(&mut reader, share.end)).collect::<Vec<_>>()
        });
        let all: Vec<_> = read.into_iter().flatten().collect();
        Self(all.into_iter().peekable())
    }

    /// Passes the entity whose value starts here, if it has been read.
    pub(super) fn take(&mut self, reader: &mut Reader<'_>) -> Option<Arc<Entity>> {
        let at = reader.at;
        while self.0.next_if(|(value, _)| value.start < at).is_some() {}
        let (value, entity) = self.0.next_if(|(value, _)| value.start == at)?;
        reader.at = value.end;
        Some(entity)
    }
}

/// A fault ends the share, and is left for the real pass to report.
fn entity_before(reader: &mut Reader<'_>, end: usize) -> Option<(Range<usize>, Arc<Entity>)> {
    reader.skip().ok()?;
    (reader.at < end && reader.peek() == Some(b'"')).then_some(())?;
    reader.key().ok()?;
    let start = reader.at;
    let entity = Arc::read(&reader.value().ok()?).ok()?;
    let value = start..reader.at;
    reader.skip().ok()?;
    reader.at += usize::from(reader.peek() == Some(b','));
    Some((value, entity))
}
