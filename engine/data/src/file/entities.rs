//! Reading the entities of a scene, on several threads if there are many.
//!
//! Each thread reads ahead from a line that looks like the start of an entity. That is a guess, since the
//! line may be inside a comment or a string, so the one real pass uses a run of entities only if it arrives
//! exactly where that starts. A fault ends a run, and is left for the real pass to report.

use std::{ops::Range, sync::Arc};

use super::{
    outline::{Item, Outline},
    records::with_path,
    source::Source,
    stored::{Stored, under},
};
use crate::{
    Entity, EntityId, Place, Step, Value, parallel,
    text::reader::{Read, Reader, Shape},
    wording::quoted,
};

/// The least text that is worth a thread.
const SHARE: usize = 256 << 10;

/// Entities in the order of the text.
pub(super) type Entities = Vec<(EntityId, Arc<Entity>)>;

/// Entities that follow one another.
#[derive(Default)]
struct Run {
    items: Vec<Item>,
    entities: Entities,
    /// Where the last one's comma is, or would be.
    end: usize,
}

/// Reads the map of entities whose bracket `reader` stands at.
pub(super) fn read(source: &Source, reader: &mut Reader<'_>) -> Read<(Option<Outline>, Entities)> {
    let read_ahead =
        |share: &Range<usize>| Run::ahead(source, reader.inside(share.start), share.end);
    let mut ahead = parallel::map(&shares(source, reader), read_ahead);
    let mut all = Run::default();
    let outline = Outline::around(reader, |reader, _| {
        let arrived = |run: &Run| run.items.first().is_some_and(|it| it.start == reader.at);
        match ahead.iter().position(arrived) {
            Some(run) => all.append(ahead.remove(run)),
            None => all.read_one(source, reader)?,
        }
        reader.at = all.end;
        Ok(())
    })?;
    let items = all.items;
    Ok((
        outline.map(|outline| Outline { items, ..outline }),
        all.entities,
    ))
}

/// The part of the text that each thread reads ahead in. There are none if one thread will do.
fn shares(source: &Source, reader: &Reader<'_>) -> Vec<Range<usize>> {
    let (text, mut first) = (source.text.as_bytes(), reader.inside(reader.at + 1));
    let margin = first.skip().ok().and_then(|()| source.margin(first.at));
    let length = text.len() - first.at;
    let count = parallel::shares(length, SHARE);
    let Some(margin) = margin.filter(|_| count > 1) else {
        return Vec::new();
    };
    let opening = format!("\n{margin}\"");
    let guesses = (1..count).filter_map(|share| {
        let near = first.at + length / count * share;
        Some(near + memchr::memmem::find(&text[near..], opening.as_bytes())?)
    });
    let bounds: Vec<_> = ([first.at].into_iter().chain(guesses).chain([text.len()])).collect();
    Vec::from_iter(bounds.array_windows().map(|[start, end]| *start..*end))
}

impl Run {
    /// The entities that start before `end`, as far as the first fault.
    fn ahead(source: &Source, mut reader: Reader<'_>, end: usize) -> Self {
        let mut run = Self::default();
        while reader.skip().is_ok()
            && reader.at < end
            && reader.peek() == Some(b'"')
            && run.read_one(source, &mut reader).is_ok()
            && reader.peek() == Some(b',')
        {
            reader.at += 1;
        }
        run
    }

    fn append(&mut self, later: Self) {
        if self.items.is_empty() {
            *self = later;
        } else {
            self.items.extend(later.items);
            self.entities.extend(later.entities);
            self.end = later.end;
        }
    }

    fn read_one(&mut self, source: &Source, reader: &mut Reader<'_>) -> Read<()> {
        let (item, entity) = Item::read(reader, Shape::Map, |reader, key, at| {
            entity(source, reader, key.unwrap_or(&Value::NONE), at)
        })?;
        self.items.push(item);
        self.entities.push(entity);
        self.end = reader.at;
        Ok(())
    }
}

/// Reads the value of the entry that starts `at` with `key`.
fn entity(
    source: &Source,
    reader: &mut Reader<'_>,
    key: &Value,
    at: usize,
) -> Read<(EntityId, Arc<Entity>)> {
    let id = EntityId::read(key).map_err(|problem| problem.at(source.position(at)))?;
    if id.is_inner() {
        let id = quoted(id.as_str());
        let cause = format!("{id} is not a valid entity id: an id is 1 to 64 of A-Z a-z 0-9 _ -");
        return Err(reader.fail_at(at, "invalid_name", &cause));
    }
    let start = reader.at;
    let entity = Arc::read(&reader.value()?).map_err(|problem| {
        let position = source.placed(start, problem.clone()).position;
        let problem = under(Step::Key(id.as_str().into()), problem);
        let mut problem = with_path(under(Step::Field("entities".into()), problem));
        problem.position = position;
        problem.on(Place::default())
    })?;
    Ok((id, entity))
}
