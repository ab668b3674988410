//! How an entity's components go into a world, which the editor's viewport and an exported game agree on.

use super::{Node, Presence, Slot};
use crate::schema::Source;

impl<'a> Node<'a> {
    /// As [`Self::components`], in the order in which they are inserted.
    ///
    /// The built-in ones go first and a game's after what they require, so that its observers see real
    /// values. Among the built-in ones the requiring goes first, since Bevy warns of a bare `Camera`.
    pub fn components_to_insert(&self) -> Vec<Slot<'a>> {
        let mut slots = self.components();
        slots.sort_by_key(|slot| {
            let count = slot.component().requires.len().cast_signed();
            if slot.component().source() == Source::Builtin {
                (false, -count)
            } else {
                (true, count)
            }
        });
        slots
    }
}

impl Slot<'_> {
    /// Whether it is only required and nothing sets it, so that what Bevy gives a new entity will do.
    pub fn is_implied(&self) -> bool {
        self.presence() == Presence::Required && self.layers().all(|(_, patch)| patch.is_unit())
    }
}
