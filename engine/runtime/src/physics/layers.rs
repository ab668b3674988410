//! Layers by name.

use bevy::prelude::*;

/// Gives each layer's name one of avian's 32 bits, when it is first used.
#[derive(Resource, Clone, Debug)]
pub struct PhysicsLayers {
    names: Vec<String>,
}

impl Default for PhysicsLayers {
    fn default() -> Self {
        // avian puts a collider that names no layer on the first.
        Self {
            names: vec![Self::DEFAULT.into()],
        }
    }
}

impl PhysicsLayers {
    /// The layer of whatever is given no other.
    pub const DEFAULT: &str = "default";
    /// The layer that every character is on, besides its own. A mask of just this meets characters alone.
    pub const CHARACTER: &str = dunlin_data::CHARACTER_LAYER;

    /// The bits of some layers, for avian's `LayerMask`. A name past the 32nd is logged once and has none.
    pub fn bits(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> u32 {
        names
            .into_iter()
            .fold(0, |bits, name| bits | self.bit(name.as_ref()))
    }

    fn bit(&mut self, name: &str) -> u32 {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            if self.names.len() >= u32::BITS as usize {
                error!("the physics layer {name:?} meets nothing, because a game can have only 32 layers");
            }
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        u32::try_from(index)
            .ok()
            .and_then(|index| 1_u32.checked_shl(index))
            .unwrap_or(0)
    }
}
