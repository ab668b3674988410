//! What plays while editing: the selection's animations, and a sound from the asset browser.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use dunlin_data::{AssetPath, EntityId};
use dunlin_engine::{
    Authored,
    animation::{ModelAnimation, Previewed, SpriteAnimation},
    bevy_path,
    sound::SoundSource,
};

use super::document::Shown;

/// How many entities are searched for animations, so that a frame's work has a limit.
const MOST_SEARCHED: usize = 512;

/// On the source that plays a file for the asset browser.
#[derive(Component)]
struct Auditioned(AssetPath);

/// Returns whether any animation moves.
pub(super) fn animate(world: &mut World, roots: &[EntityId]) -> bool {
    let shown = world.resource::<Shown>();
    let mut open: Vec<Entity> = roots.iter().filter_map(|id| shown.entity(id)).collect();
    let (mut wanted, mut moves, mut next) = (EntityHashSet::new(), false, 0);
    while let Some(&entity) = open.get(next) {
        next += 1;
        let children = world.get::<Children>(entity).into_iter().flatten();
        open.extend(children.take(MOST_SEARCHED.saturating_sub(open.len())));
        let sprite = world.get::<SpriteAnimation>(entity).map(|animation| {
            animation.playing
                && animation
                    .current()
                    .is_some_and(|(_, clip)| clip.cells.len() > 1)
        });
        if let Some(playing) = sprite.or(world.get::<ModelAnimation>(entity).map(|it| it.playing)) {
            wanted.insert(entity);
            moves |= playing;
        }
    }
    let mut previewed = world.query_filtered::<Entity, (With<Previewed>, With<Authored>)>();
    for entity in Vec::from_iter(previewed.iter(world)) {
        if !wanted.remove(&entity) {
            world.entity_mut(entity).remove::<Previewed>();
        }
    }
    for entity in wanted {
        world.entity_mut(entity).insert(Previewed);
    }
    moves
}

/// Returns whether the sound goes on.
pub(super) fn listen(world: &mut World, sound: Option<&AssetPath>) -> bool {
    let server = world.resource::<AssetServer>().clone();
    let mut sources = world.query::<(Entity, &Auditioned, &SoundSource)>();
    if let Ok((entity, Auditioned(file), source)) = sources.single(world) {
        let is_wanted = sound == Some(file);
        let failed = source
            .path
            .iter()
            .any(|file| server.load_state(file).is_failed());
        if is_wanted && source.playing && !failed {
            return true;
        }
        world.despawn(entity);
        if is_wanted {
            return false;
        }
    }
    let Some(sound) = sound else { return false };
    let source = SoundSource {
        path: Some(server.load(bevy_path(sound))),
        ..default()
    };
    world.spawn((Auditioned(sound.clone()), source, Previewed));
    true
}
