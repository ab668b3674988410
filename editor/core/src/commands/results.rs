//! The results that several commands have in common.

use dunlin_data::{AssetPath, EntityId};
use serde::Serialize;

/// The result of a command that makes one entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Created {
    /// The new entity's id.
    pub id: EntityId,
}

/// The result of a command that makes or frees several entities.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ids {
    /// The topmost of them.
    pub ids: Vec<EntityId>,
}

/// The result of a command that changes or finds several documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Changed {
    /// The documents. Those that were changed are now unsaved.
    pub documents: Vec<AssetPath>,
}

/// The result of a command that succeeded, perhaps not exactly as asked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Warnings {
    /// What was not exact.
    pub warnings: Vec<String>,
}

impl Warnings {
    pub(crate) fn logged(warnings: Vec<String>) -> Self {
        warnings
            .iter()
            .for_each(|warning| tracing::warn!("{warning}"));
        Self { warnings }
    }
}
