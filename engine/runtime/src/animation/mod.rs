//! Named clips, for sprites and for glTF models.

mod character;
#[cfg(feature = "3d")]
mod model;
mod parts;
#[cfg(feature = "3d")]
mod rest_pose;
mod sprite;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};
pub use character::CharacterAnimation;
#[cfg(feature = "3d")]
pub use model::ModelAnimation;
pub use parts::PlayClip;
pub use sprite::{SpriteAnimation, SpriteClip};

use crate::{
    AppMode, DunlinSystems, ModulesAppExt, memory::keep_state, schema::Note, stock::stock,
};

stock!(PlayClip);

pub(crate) fn plugin(app: &mut App) {
    let draw = sprite::draw
        .after(DunlinSystems::Modules)
        .before(VisibilitySystems::CalculateBounds);
    app.add_message::<ClipFinished>()
        .add_module(character::Characters)
        .add_module(sprite::Sprites)
        .add_systems(Update, announce.after(DunlinSystems::Modules))
        .add_systems(PostUpdate, draw.run_if(has_begun));
    #[cfg(feature = "3d")]
    app.add_module(model::Models)
        .add_systems(PostUpdate, model::find_players)
        .add_systems(
            PostUpdate,
            rest_pose::blend
                .after(bevy::app::AnimationSystems)
                .before(TransformSystems::Propagate),
        );
    keep_state::<SpriteAnimation>(app);
    #[cfg(feature = "3d")]
    keep_state::<ModelAnimation>(app);
    add_parts(app);
}

pub(crate) fn notes() -> Vec<Note> {
    let mut notes = part_notes();
    notes.push(Note::managed::<CharacterAnimation, character::Characters>());
    notes.push(Note::managed::<SpriteAnimation, sprite::Sprites>());
    notes.push(Note::part::<SpriteClip>());
    #[cfg(feature = "3d")]
    notes.push(Note::managed::<ModelAnimation, model::Models>());
    notes
}

/// A player is paused with its clock running until the first frame, and its dump must equal the scene till then.
fn has_begun(mode: Res<AppMode>, time: Res<Time<Virtual>>) -> bool {
    *mode != AppMode::Paused || time.is_paused()
}

/// A clip that does not loop has reached its end. It can be observed on the entity, or read as a message.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClipFinished {
    /// The entity that has the animation.
    pub entity: Entity,
    /// The clip's name.
    pub clip: String,
}

/// Observers hear of an end after the connections have, since one that plays a clip takes `finished` off.
fn announce(mut ends: MessageReader<ClipFinished>, mut commands: Commands) {
    for end in ends.read() {
        commands.trigger(end.clone());
    }
}

/// Lets an animation or a sound play while editing. Without it, an animation there shows the start of its clip.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
#[doc(hidden)]
pub struct Previewed;

fn may_run(world: &World, entity: Entity) -> bool {
    *world.resource::<AppMode>() != AppMode::Editing || world.get::<Previewed>(entity).is_some()
}

/// A speed that time can be multiplied by, whatever a file or a connection has put there.
fn usable(speed: f32) -> f32 {
    if speed.is_finite() {
        speed.max(0.0)
    } else {
        0.0
    }
}
