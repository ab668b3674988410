//! What one mesh is made of.

use bevy::prelude::*;

use crate::Parameters;

/// The surface property of one mesh of a model: its `friction`, `restitution` and whatever else it has.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct Surface(pub(super) Parameters);
