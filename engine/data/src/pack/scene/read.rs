//! Reading a cooked scene, and the entities in it.

use std::{str::FromStr, sync::OnceLock};

use foldhash::HashMap;

use super::{Connection, CookedScene, MAGIC, Part, Row, Terminal, part::is_number};
use crate::{
    Diagnostic, EntityId, OrderKey, TypeEntry, Value, limits,
    pack::{
        value::{Decoder, damaged},
        wire::Input,
    },
};

/// Each prefab may add a hierarchy of the greatest depth.
const DEEPEST: u32 = ((limits::HIERARCHY_DEPTH + 1) * (limits::PREFAB_DEPTH + 1)) as u32;

impl CookedScene {
    /// Reads what [`cook`](super::cook) gave. All of it is verified here, so that nothing fails later.
    pub fn read(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let scene = outline(&bytes).map(|scene| Self { bytes, ..scene });
        let is_whole = |scene: &Self| {
            let mut records = scene.records();
            (0..scene.rows.len()).all(|row| records.get(row).is_some())
        };
        scene.filter(is_whole).ok_or_else(damaged)
    }

    /// A reader of its entities.
    pub fn records(&self) -> Records<'_> {
        Records {
            scene: self,
            decoder: Decoder::new(&[]),
            parts: Vec::new(),
            numbers: Vec::new(),
        }
    }
}

/// All but the bytes themselves.
fn outline(bytes: &[u8]) -> Option<CookedScene> {
    let mut from = Decoder::new(bytes.strip_prefix(MAGIC)?);
    let root = optional(&mut from)?;
    let parts = many(&mut from, |from| {
        Some(Part {
            component: type_entry(from)?,
            listed: truth(from)?,
            implied: truth(from)?,
            property: optional(from)?,
            own: many(from, |from| from.input.number())?,
            shared: from.value()?,
        })
    })?;
    let aliases = many(&mut from, |from| name(from).zip(name(from)))?;
    let mut connections: HashMap<usize, Vec<Connection>> = HashMap::default();
    for _ in 0..from.input.number::<usize>()? {
        let row = connections.entry(from.input.number()?).or_default();
        row.push(Connection {
            from: terminal(&mut from)?,
            to: terminal(&mut from)?,
            delayed: truth(&mut from)?,
        });
    }
    Some(CookedScene {
        bytes: Vec::new(),
        root,
        parts,
        aliases: aliases.into_iter().collect(),
        connections,
        rows: rows(from.input, bytes.len())?,
        by_id: OnceLock::new(),
    })
}

/// The rows that fill `input`, which ends at the offset `end`.
fn rows(mut input: Input<'_>, end: usize) -> Option<Vec<Row>> {
    let count = (input.number::<usize>()).filter(|count| *count <= input.0.len())?;
    let (mut rows, mut depths) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for row in 0..count {
        let (id, up) = (input.text()?.parse().ok()?, input.number::<u32>()?);
        let depth = match up {
            0 => 0,
            _ => depths.get(row.checked_sub(up as usize)?)? + 1,
        };
        depths.push(Some(depth).filter(|depth| *depth <= DEEPEST)?);
        let length = input.bytes()?.len();
        let end = end - input.0.len();
        let record = end - length..end;
        rows.push(Row { id, up, record });
    }
    input.0.is_empty().then_some(rows)
}

fn many<T>(from: &mut Decoder<'_>, one: impl Fn(&mut Decoder<'_>) -> Option<T>) -> Option<Vec<T>> {
    let count: usize = from.input.number()?;
    (0..count).map(|_| one(from)).collect()
}

fn truth(from: &mut Decoder<'_>) -> Option<bool> {
    from.input.number::<u8>().map(|number| number != 0)
}

fn name<T: FromStr>(from: &mut Decoder<'_>) -> Option<T> {
    from.string()?.parse().ok()
}

/// A name, or empty text for none.
fn optional<T: FromStr>(from: &mut Decoder<'_>) -> Option<Option<T>> {
    let text = Some(from.string()?).filter(|text| !text.is_empty());
    text.map(|text| text.parse()).transpose().ok()
}

fn type_entry(from: &mut Decoder<'_>) -> Option<TypeEntry> {
    Some(TypeEntry {
        key: from.string()?,
        version: from.input.number()?,
        provider: None,
    })
}

fn terminal(from: &mut Decoder<'_>) -> Option<Terminal> {
    Some(Terminal {
        entity: name(from)?,
        component: type_entry(from)?,
        field: name(from)?,
    })
}

/// Reads the entities of a [`CookedScene`] one at a time, into buffers that it keeps.
pub struct Records<'a> {
    scene: &'a CookedScene,
    decoder: Decoder<'a>,
    parts: Vec<(usize, &'a Part)>,
    numbers: Vec<Value>,
}

/// One entity of a [`CookedScene`].
#[non_exhaustive]
pub struct Record<'a> {
    /// Its id.
    pub id: &'a EntityId,
    /// The row of its parent, which is an earlier one.
    pub parent: Option<usize>,
    /// Its name.
    pub name: &'a str,
    order: &'a str,
    parts: &'a [(usize, &'a Part)],
    numbers: &'a [Value],
}

impl Records<'_> {
    /// The entity in a row.
    pub fn get(&mut self, row: usize) -> Option<Record<'_>> {
        let Row { id, up, record } = self.scene.rows.get(row)?;
        let from = &mut self.decoder;
        from.input = Input(self.scene.bytes.get(record.clone())?);
        let (name, order) = (from.input.text()?, from.input.text()?);
        self.parts.clear();
        self.numbers.clear();
        while !from.input.0.is_empty() {
            let number: usize = from.input.number()?;
            let part = self.scene.parts.get(number)?;
            self.parts.push((number, part));
            for _ in &part.own {
                self.numbers.push(from.value().filter(is_number)?);
            }
        }
        Some(Record {
            id,
            parent: (*up > 0).then(|| row - *up as usize),
            name,
            order,
            parts: &self.parts,
            numbers: &self.numbers,
        })
    }
}

impl<'a> Record<'a> {
    /// Its place among its siblings, if its scene stores one.
    pub fn order(&self) -> Option<OrderKey> {
        self.order.parse().ok()
    }

    /// Its components in the order of insertion: a number that names the part, the part, and its own fields.
    pub fn components(&self) -> impl Iterator<Item = (usize, &'a Part, &'a [Value])> + use<'a> {
        let mut rest = self.numbers;
        (self.parts.iter())
            .map_while(move |&(at, part)| Some((at, part, rest.split_off(..part.own.len())?)))
    }
}
