//! Sounds, music that carries across scenes, and named volume groups.

mod ears;
mod endless;
mod parts;
mod playback;
mod source;
mod volumes;

use bevy::prelude::*;
pub use parts::{Music, PlaySound, VolumeControl};
pub use playback::Loudness;
pub use source::SoundSource;
pub use volumes::Volumes;

use crate::{DunlinSystems, ModulesAppExt, schema::Note, stock::stock};

stock!(Music, PlaySound, VolumeControl);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Volumes>()
        .add_module(volumes::Keeper)
        .add_systems(SpawnScene, playback::derive.in_set(DunlinSystems::Derive));
    endless::plugin(app);
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    part_notes()
}
