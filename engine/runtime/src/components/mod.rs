//! Dunlin's own built-in components. Each holds what a person authors, and a system derives from it the
//! Bevy components that do the work.

#[cfg(feature = "3d")]
mod cubemap;
mod draw_order;
#[cfg(feature = "3d")]
mod material;
#[cfg(feature = "3d")]
mod mesh_fitting;
mod metadata;
#[cfg(feature = "3d")]
mod model;
mod shape_2d;
#[cfg(feature = "3d")]
mod shape_3d;
mod shared;
#[cfg(feature = "3d")]
mod sky;
mod sprite_batches;
mod surface;

use bevy::prelude::*;
pub(crate) use draw_order::Underlay;
#[doc(hidden)]
pub use draw_order::{DrawOrder, DrawnAsChildOf};
#[cfg(feature = "3d")]
pub use material::{
    Anisotropy, Clearcoat, PbrMaterial, Specular, TextureFilter, TextureMapping, TextureSlot,
    TextureWrap, Transmission, UvSet,
};
#[cfg(feature = "3d")]
pub(crate) use mesh_fitting::SourceMesh;
pub use metadata::{Metadata, MetadataValue};
#[cfg(feature = "3d")]
pub use model::Model;
pub use shape_2d::{Primitive2d, Shape2d};
#[cfg(feature = "3d")]
pub use shape_3d::{Primitive3d, Shape3d};
pub(crate) use shared::{Shared, underive};
#[cfg(feature = "3d")]
pub use sky::Sky;
pub use surface::Surface;

use crate::DunlinSystems;
pub use crate::sound::SoundSource;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(SpawnScene, shape_2d::derive.in_set(DunlinSystems::Derive));
    draw_order::plugin(app);
    sprite_batches::plugin(app);
    #[cfg(feature = "3d")]
    add_3d(app);
}

#[cfg(feature = "3d")]
fn add_3d(app: &mut App) {
    material::plugin(app);
    mesh_fitting::plugin(app);
    let meshes = (shape_3d::derive, model::spawn, model::redress);
    app.add_systems(
        SpawnScene,
        (meshes, sky::derive).in_set(DunlinSystems::Derive),
    )
    .add_observer(model::on_spawned)
    .add_observer(model::correct_lights);
}

/// A size that a mesh can be built with, whatever a file or a script has put there.
pub(crate) fn usable(size: f32) -> f32 {
    if size.is_finite() {
        size.abs().max(1e-6)
    } else {
        1.0
    }
}
