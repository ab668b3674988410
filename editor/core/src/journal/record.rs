//! What the journal says, and how it is spelt.
//!
//! A record is one line: a checksum, a space, and a list of entries in RON. An entry holds a state
//! before and after, so recovery is a three-way merge with whatever the file holds by then.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use dunlin_data::{AssetPath, Diagnostic, Entity, EntityId, Header, Property, Value, text};

use crate::session::Op;

/// How a document differs from its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unsaved {
    /// Whether it has never been written.
    pub created: bool,
    /// One operation for each entity, and under `None` one for the header, the property or the settings.
    pub ops: BTreeMap<Option<EntityId>, Op>,
    /// Its parts of the unsaved steps that changed other documents too, oldest first.
    pub shared: Vec<Share>,
}

/// One document's part of a step that spans documents.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// The same in each of those documents.
    pub mark: u32,
    /// One operation for each thing that it changed. In a scene that has the header among them,
    /// since values mean nothing without their versions.
    pub ops: Vec<Op>,
}

/// The unsaved work of a session.
pub(crate) type Work = BTreeMap<AssetPath, Unsaved>;

/// One thing that happened to a document.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Created,
    Changed(Op),
    /// The step also changed other documents.
    Shared(Share),
    /// The step with this mark was taken back.
    Unshared(u32),
    /// It was saved, or its edits were dropped.
    Settled,
}

impl Unsaved {
    pub(crate) fn is_empty(&self) -> bool {
        !self.created && self.ops.is_empty() && self.shared.is_empty()
    }

    /// Whether its edits add up to nothing.
    pub(crate) fn changes_nothing(&self) -> bool {
        !self.created && self.ops.values().all(Op::changes_nothing)
    }

    /// Its part of the step with this mark.
    pub(crate) fn share(&self, mark: u32) -> Option<&Share> {
        self.shared.iter().find(|share| share.mark == mark)
    }

    fn marks(&self) -> impl Iterator<Item = u32> {
        self.shared.iter().map(|share| share.mark)
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Created => self.created = true,
            Entry::Shared(share) if self.share(share.mark).is_some() => {}
            Entry::Shared(share) => self.shared.push(share),
            Entry::Unshared(mark) => self.shared.retain(|share| share.mark != mark),
            Entry::Settled => *self = Self::default(),
            Entry::Changed(op) => match self.ops.get_mut(&op.entity().cloned()) {
                Some(earlier) => earlier.extend(op),
                None => drop(self.ops.insert(op.entity().cloned(), op)),
            },
        }
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        let changes = self.ops.values().cloned().map(Entry::Changed);
        self.created
            .then_some(Entry::Created)
            .into_iter()
            .chain(changes)
            .chain(self.shared.iter().cloned().map(Entry::Shared))
    }
}

/// `path`, and the documents that share an unsaved step with it or with one another.
pub(crate) fn sharing_steps<'a>(
    path: &AssetPath,
    work: impl IntoIterator<Item = (&'a AssetPath, &'a Unsaved)>,
) -> BTreeSet<AssetPath> {
    let mut rest = Vec::from_iter(work);
    rest.retain(|(_, work)| !work.shared.is_empty());
    let (mut found, mut marks) = (BTreeSet::from([path.clone()]), BTreeSet::<u32>::new());
    while let Some(at) = (rest.iter()).position(|(other, work)| {
        found.contains(*other) || work.marks().any(|it| marks.contains(&it))
    }) {
        let (other, work) = rest.swap_remove(at);
        found.insert(other.clone());
        marks.extend(work.marks());
    }
    found
}

/// One record, with its line end.
pub(super) fn line(entries: &[(AssetPath, Entry)]) -> Vec<u8> {
    let body = Value::list(entries.iter().map(spell)).to_string();
    format!("{:08x} {body}\n", crc32fast::hash(body.as_bytes())).into_bytes()
}

/// A whole journal that says just this.
pub(crate) fn snapshot<'a>(
    work: impl IntoIterator<Item = (&'a AssetPath, &'a Unsaved)>,
) -> Vec<u8> {
    let entries = |(path, unsaved): (&'a AssetPath, &'a Unsaved)| {
        unsaved.entries().map(|entry| (path.clone(), entry))
    };
    line(&work.into_iter().flat_map(entries).collect::<Vec<_>>())
}

/// The work that a journal holds, up to its first bad record, and whether any record follows that one.
/// The last may be torn by a crash, which is no fault.
pub(super) fn replay(bytes: &[u8]) -> (Work, bool) {
    let (mut work, mut lines) = (Work::new(), bytes.split_inclusive(|byte| *byte == b'\n'));
    while let Some(entries) = lines.next().and_then(read_line) {
        for (path, entry) in entries {
            work.entry(path).or_default().add(entry);
        }
    }
    work.retain(|_, unsaved| !unsaved.is_empty());
    (work, lines.next().is_some())
}

fn read_line(line: &[u8]) -> Option<Vec<(AssetPath, Entry)>> {
    let line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    let (checksum, body) = line.split_once(' ')?;
    if u32::from_str_radix(checksum, 16).ok()? != crc32fast::hash(body.as_bytes()) {
        return None;
    }
    text::parse(body).ok()?.items()?.iter().map(read).collect()
}

fn spell((path, entry): &(AssetPath, Entry)) -> Value {
    fn states<T>(states: [Option<&Arc<T>>; 2], spell: fn(&T) -> Value) -> Vec<Value> {
        (states.map(|state| state.map_or(Value::NONE, |state| spell(state)))).into()
    }
    let (name, parts) = match entry {
        Entry::Created => ("Created", Vec::new()),
        Entry::Settled => ("Settled", Vec::new()),
        Entry::Shared(Share { mark, ops }) => {
            let ops = (ops.iter()).map(|op| spell(&(path.clone(), Entry::Changed(op.clone()))));
            let parts = [Value::Int((*mark).into())].into_iter().chain(ops);
            ("Shared", parts.collect())
        }
        Entry::Unshared(mark) => ("Unshared", vec![Value::Int((*mark).into())]),
        Entry::Changed(Op::Entity { id, old, new }) => {
            let states = states([old.as_ref(), new.as_ref()], Entity::to_value);
            ("Entity", [vec![id.into()], states].concat())
        }
        Entry::Changed(Op::Header { old, new }) => {
            ("Header", states([Some(old), Some(new)], Header::to_value))
        }
        Entry::Changed(Op::Property { old, new }) => (
            "Property",
            states([old.as_ref(), new.as_ref()], Property::to_value),
        ),
        Entry::Changed(Op::Settings { old, new }) => {
            ("Settings", states([Some(old), Some(new)], Value::clone))
        }
    };
    Value::named(name, Value::tuple([path.into()].into_iter().chain(parts)))
}

fn read(entry: &Value) -> Option<(AssetPath, Entry)> {
    fn state<T>(
        value: &Value,
        read: fn(&Value) -> Result<T, Diagnostic>,
    ) -> Option<Option<Arc<T>>> {
        let state = (*value != Value::NONE).then(|| read(value).map(Arc::new));
        state.transpose().ok()
    }
    let (name, body) = entry.variant()?;
    let (path, parts) = body?.items()?.split_first()?;
    let entry = match (name.as_str(), parts) {
        ("Created", []) => Entry::Created,
        ("Settled", []) => Entry::Settled,
        ("Shared", [Value::Int(mark), ops @ ..]) => {
            let op = |op| match read(op)? {
                (_, Entry::Changed(op)) => Some(op),
                _ => None,
            };
            Entry::Shared(Share {
                mark: (*mark).try_into().ok()?,
                ops: ops.iter().map(op).collect::<Option<_>>()?,
            })
        }
        ("Unshared", [Value::Int(mark)]) => Entry::Unshared((*mark).try_into().ok()?),
        ("Entity", [id, old, new]) => Entry::Changed(Op::Entity {
            id: id
                .as_str()?
                .parse()
                .ok()
                .filter(|id: &EntityId| !id.is_inner())?,
            old: state(old, Entity::from_value)?,
            new: state(new, Entity::from_value)?,
        }),
        ("Header", [old, new]) => Entry::Changed(Op::Header {
            old: state(old, Header::from_value)??,
            new: state(new, Header::from_value)??,
        }),
        ("Property", [old, new]) => Entry::Changed(Op::Property {
            old: state(old, Property::from_value)?,
            new: state(new, Property::from_value)?,
        }),
        ("Settings", [old, new]) => Entry::Changed(Op::Settings {
            old: old.clone().into(),
            new: new.clone().into(),
        }),
        _ => return None,
    };
    Some((path.as_str()?.parse().ok()?, entry))
}
