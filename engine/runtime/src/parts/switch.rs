//! Showing and hiding by a signal.

use bevy::prelude::*;

use super::Part;
use crate::attributes::{FactoryKey, InputField};

/// Shows or hides the entity, with all that is under it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.VisibilitySwitch").category("Logic"))]
#[require(Visibility)]
pub struct VisibilitySwitch {
    /// Whether it is drawn in the game.
    #[reflect(@InputField)]
    pub visible: bool,
}

impl Default for VisibilitySwitch {
    fn default() -> Self {
        Self { visible: true }
    }
}

impl Part for VisibilitySwitch {
    const MODULE: &'static str = "Visibility switches";

    fn step(entity: &mut EntityWorldMut, _: f32) {
        let visible = entity.get::<Self>().is_some_and(|switch| switch.visible);
        if let Some(mut visibility) = entity.get_mut::<Visibility>() {
            visibility.set_if_neq(if visible {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
    }
}
