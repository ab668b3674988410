//! What a game does for the editor that plays it: taking edits, and showing its world.
//!
//! The player carries the messages, and holds the game still. This is no part of a game's API.

mod fields;
mod outline;

use bevy::prelude::*;
use dunlin_data::link::{Edit, Refusal, Reply, Request, Target};

pub use crate::modules::run_while_held;
use crate::{Authored, Modules, SceneEntities, resources, scene};

/// It exists once the editor has changed the running game. A change to one field of a component then
/// leaves the others as the game has them.
#[derive(Resource, Default)]
pub(crate) struct Tuning;

type Refused = (Refusal, String);

/// Takes in an edit. The world follows before the next frame's gameplay.
pub fn edit(world: &mut World, edit: Edit) {
    world.init_resource::<Tuning>();
    match edit {
        Edit::Scene(path, whole) => scene::replace_scene(world, path, whole.0),
        Edit::Entities(path, header, entities) => {
            let entities = entities.into_iter().map(|(id, it)| (id, it.map(|it| it.0)));
            scene::put_entities(world, path, header.0, entities);
        }
        Edit::Property(path, property) => scene::put_property(world, path, property.map(|it| it.0)),
        Edit::Settings(settings) => {
            Modules::switch_off(world, &settings.modules_off);
            resources::set_project(world, *settings);
            resources::apply_project(world);
        }
    }
}

/// Answers a request about the world, which has taken in every edit by then. Others are the player's.
pub fn answer(world: &mut World, request: Request) -> Reply {
    scene::spawn_now(world);
    let reply = match request {
        Request::Status | Request::Pause(_) | Request::Step(_) => Ok(Reply::Done),
        Request::Outline { changes: true } => Ok(outline::changes(world)),
        Request::Outline { changes: false } => Ok(outline::all(world)),
        Request::Get(target) => find(world, &target).map(|entity| fields::get(world, entity)),
        Request::Fields(scene, wanted) => Ok(fields::read(world, &scene, &wanted)),
        Request::Set {
            target,
            component,
            field,
            value,
        } => find(world, &target)
            .and_then(|entity| fields::set(world, entity, &component, &field, &value.0)),
    };
    reply.unwrap_or_else(|(refusal, cause)| Reply::Refused(refusal, cause))
}

fn find(world: &mut World, target: &Target) -> Result<Entity, Refused> {
    let (found, name) = match target {
        Target::Key(key) => (
            Entity::try_from_bits(*key).filter(|entity| world.get_entity(*entity).is_ok()),
            format!("#{key}"),
        ),
        Target::Id(scene, id) => {
            let mut roots = world.query::<&SceneEntities>();
            let candidates = roots.iter(world).filter_map(|spawned| {
                let entity = spawned.get(id.as_str())?;
                let authored = world.get::<Authored>(entity)?;
                let wanted = scene.as_ref().is_none_or(|it| it == authored.scene());
                wanted.then_some((authored.serial(), entity))
            });
            let from = scene.iter().map(|scene| format!(" from {scene}"));
            (
                candidates.min().map(|(_, entity)| entity),
                format!("\"{id}\"{}", from.collect::<String>()),
            )
        }
    };
    let cause = || format!("the running game has no entity {name}");
    found.ok_or_else(|| (Refusal::Entity, cause()))
}
