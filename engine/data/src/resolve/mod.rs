//! The one resolver: what each entity is, once its prefabs and properties are taken into account.
//!
//! A [`Library`] holds what is stored. A [`View`] of one scene gives its hierarchy with every instance
//! expanded, a [`Node`] gives one entity of it, and a [`Slot`] one component of that. Values are worked
//! out when they are asked for and are never cached, so an edit has nothing to invalidate.

mod bulk;
mod changes;
mod check;
mod clones;
mod conflicts;
mod cut;
mod edges;
mod former_ids;
mod insertion;
mod library;
mod node;
mod prefabs;
mod references;
mod resources;
mod slot;
mod strays;
mod upgrade;
mod view;
mod wires;

pub use changes::{Affected, Changes};
pub use library::Library;
pub use node::{Frame, Node, Unknown};
pub use references::{Reference, Target};
pub use slot::{Origin, Presence, Slot};
pub use upgrade::Upgrade;
pub use view::View;
pub use wires::{End, Wire};
