//! Dunlin's own built-in components. Each holds what a person authors, and a system derives from it the
//! Bevy components that do the work.

mod cubemap;
mod material;
mod model;
mod shape_2d;
mod shape_3d;
mod shared;
mod sky;

use bevy::prelude::*;
pub use material::PbrMaterial;
pub use model::{Model, Surface};
pub use shape_2d::{Primitive2d, Shape2d};
pub use shape_3d::{Primitive3d, Shape3d};
pub(crate) use shared::{Shared, underive};
pub use sky::Sky;

use crate::DunlinSystems;
pub use crate::sound::SoundSource;

/// Where 3D entities get their meshes, within [`DunlinSystems::Derive`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Meshing;

pub(crate) fn plugin(app: &mut App) {
    let materials = (
        material::derive,
        (shape_3d::derive, model::spawn, model::redress),
    )
        .chain()
        .in_set(Meshing);
    app.add_systems(
        SpawnScene,
        (shape_2d::derive, materials, sky::derive).in_set(DunlinSystems::Derive),
    )
    .add_observer(model::on_spawned);
}

/// A size that a mesh can be built with, whatever a file or a script has put there.
pub(crate) fn usable(size: f32) -> f32 {
    if size.is_finite() {
        size.abs().max(1e-6)
    } else {
        1.0
    }
}
