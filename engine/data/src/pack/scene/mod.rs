//! A scene as a pack holds it: resolved, with its instances expanded, and ready to spawn.
//!
//! ```text
//! "\x89DLS\x01"
//! root                the id of the one top entity, or nothing
//! parts               each distinct component, less the numbers that its entities set
//! aliases             other ids that references use for entities
//! connections         by the entity that they feed
//! entities            each before its children: id, parent, name, order, and its parts with their numbers
//! ```
//!
//! Most entities differ only in numbers, so a game builds each [`Part`] once and writes those into copies.

mod cook;
mod part;
mod read;

use std::{ops::Range, sync::OnceLock};

pub use cook::cook;
use foldhash::HashMap;
pub use part::Part;
pub use read::{Record, Records};

use crate::{
    EntityId, FieldPath, TypeEntry,
    resolve::{End, Wire},
    schema::Schema,
};

const MAGIC: &[u8] = b"\x89DLS\x01";

/// A scene that [`cook()`] has resolved. An entity goes by its row, its place in the order of spawning.
#[derive(Debug)]
pub struct CookedScene {
    bytes: Vec<u8>,
    root: Option<EntityId>,
    parts: Vec<Part>,
    aliases: HashMap<EntityId, EntityId>,
    connections: HashMap<usize, Vec<Connection>>,
    rows: Vec<Row>,
    by_id: OnceLock<HashMap<EntityId, usize>>,
}

#[derive(Debug)]
struct Row {
    id: EntityId,
    /// How many rows back its parent is, or 0 for none.
    up: u32,
    /// Where the rest of it is in the bytes.
    record: Range<usize>,
}

#[derive(Debug)]
struct Connection {
    from: Terminal,
    to: Terminal,
    delayed: bool,
}

#[derive(Debug)]
struct Terminal {
    entity: EntityId,
    component: TypeEntry,
    field: FieldPath,
}

impl CookedScene {
    /// Whether `bytes` are what [`cook`] gives, not text.
    pub fn is_cooked(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The one top entity, which makes the scene usable as a prefab, even if that is switched off.
    pub fn root(&self) -> Option<&EntityId> {
        self.root.as_ref()
    }

    /// The id of each row.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &EntityId> {
        self.rows.iter().map(|row| &row.id)
    }

    /// The row of the entity with this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        let by_id = (self.by_id).get_or_init(|| self.ids().cloned().zip(0..).collect());
        by_id.get(id).copied()
    }

    /// The row that a reference leads to.
    pub fn follow(&self, id: &EntityId) -> Option<usize> {
        self.find(self.aliases.get(id).unwrap_or(id).as_str())
    }

    /// The connections to a row's inputs, less any with a type that `schema` lacks.
    pub fn wires<'s>(&self, row: usize, schema: &'s Schema) -> Vec<Wire<'s>> {
        let end = |terminal: &Terminal| {
            let component = schema.identify(&terminal.component)?;
            Some(End {
                entity: terminal.entity.clone(),
                component,
                field: component.migrate_path(&terminal.field, terminal.component.version),
            })
        };
        let wire = |connection: &Connection| {
            Some(Wire {
                from: end(&connection.from)?,
                to: end(&connection.to)?,
                delayed: connection.delayed,
                inherited: false,
            })
        };
        let connections = self.connections.get(&row).into_iter().flatten();
        connections.filter_map(wire).collect()
    }
}
