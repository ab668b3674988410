//! The primitive operations that every edit lowers to.

use std::sync::Arc;

use dunlin_data::{Entity, EntityId, Header, Property, Value, merge};

/// A primitive operation. It holds the state before and after, so its inverse is the same with the two swapped.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    Entity {
        id: EntityId,
        old: Option<Arc<Entity>>,
        new: Option<Arc<Entity>>,
    },
    Header {
        old: Arc<Header>,
        new: Arc<Header>,
    },
    Property {
        old: Option<Arc<Property>>,
        new: Option<Arc<Property>>,
    },
    /// The record in `dunlin.ron`.
    Settings {
        old: Arc<Value>,
        new: Arc<Value>,
    },
}

impl Op {
    /// The entity that it changes, if it changes one.
    pub(crate) fn entity(&self) -> Option<&EntityId> {
        if let Self::Entity { id, .. } = self {
            Some(id)
        } else {
            None
        }
    }

    /// The entity that it deletes, if it deletes one.
    pub(crate) fn deleted(&self) -> Option<&EntityId> {
        match self {
            Self::Entity { id, old, new } if old.is_some() && new.is_none() => Some(id),
            _ => None,
        }
    }

    /// The entity that it adds, if it adds one.
    pub(crate) fn added(&self) -> Option<&Arc<Entity>> {
        match self {
            Self::Entity { old: None, new, .. } => new.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Entity { id, old, new } => Self::Entity {
                id,
                old: new,
                new: old,
            },
            Self::Header { old, new } => Self::Header { old: new, new: old },
            Self::Property { old, new } => Self::Property { old: new, new: old },
            Self::Settings { old, new } => Self::Settings { old: new, new: old },
        }
    }

    pub(crate) fn changes_nothing(&self) -> bool {
        match self {
            Self::Entity { old, new, .. } => old == new,
            Self::Header { old, new } => old == new,
            Self::Property { old, new } => old == new,
            Self::Settings { old, new } => old == new,
        }
    }

    /// Whether the two states differ at most as a value does from the same one read back from a file.
    pub(crate) fn only_respells(&self) -> bool {
        fn same<T>(old: &Option<Arc<T>>, new: &Option<Arc<T>>, spell: fn(&T) -> Value) -> bool {
            let both = old.as_ref().zip(new.as_ref());
            both.is_some_and(|(old, new)| merge::same(&spell(old), &spell(new)))
        }
        match self {
            Self::Entity { old, new, .. } => same(old, new, Entity::to_value),
            Self::Header { old, new } => merge::same(&old.to_value(), &new.to_value()),
            Self::Property { old, new } => same(old, new, Property::to_value),
            Self::Settings { old, new } => merge::same(old, new),
        }
    }

    /// Takes the outcome of a later operation on the same thing.
    pub(crate) fn extend(&mut self, later: Self) {
        match (self, later) {
            (Self::Entity { new, .. }, Self::Entity { new: last, .. }) => *new = last,
            (Self::Header { new, .. }, Self::Header { new: last, .. }) => *new = last,
            (Self::Property { new, .. }, Self::Property { new: last, .. }) => *new = last,
            (Self::Settings { new, .. }, Self::Settings { new: last, .. }) => *new = last,
            _ => {}
        }
    }
}
