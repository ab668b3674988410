//! The rows of the overlay for shapes, physics and controllers.

use super::Note;
use crate::{controllers::*, physics::*, shapes::*};

pub(super) fn table() -> Vec<Note> {
    vec![
        Note::managed::<WorldShape, crate::shapes::Shapes>(),
        Note::ours::<WorldShapeSolid>(),
        Note::ours::<WorldShapeTrigger>(),
        Note::ours::<WorldShapeClone>(),
        Note::ours::<RigidBody2d>(),
        Note::ours::<RigidBody3d>(),
        Note::ours::<Collider2d>(),
        Note::part::<ColliderShape2d>().variants(ColliderShape2d::STARTS),
        Note::ours::<Collider3d>(),
        Note::part::<ColliderShape3d>().variants(ColliderShape3d::STARTS),
        Note::ours::<CollisionSettings>(),
        Note::ours::<TriggerVolume>(),
        Note::ours::<Gravity2d>(),
        Note::ours::<Gravity3d>(),
        Note::ours::<CharacterController2d>(),
        Note::ours::<CharacterController3d>(),
        Note::ours::<CharacterInput>(),
        Note::ours::<FollowCamera>(),
    ]
}
