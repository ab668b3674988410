//! avian's colliders, from forms and their owners' settings.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::{
    super::{Body, Character, api::prelude::*},
    Derived, bodies,
    fitting::Mount,
    placement::Placement,
};
use crate::{
    Properties,
    components::Surface,
    physics::{
        CollisionSettings, PhysicsLayers, TriggerVolume, form::Form, surface::Finish,
        trigger::IsTrigger,
    },
    shapes::WorldShapeTrigger,
};

/// Gives a static body to each collider that is under no other, and takes it from one that no longer needs it.
pub(super) fn anchor(
    placed: Query<
        Entity,
        (
            With<Form<Collider>>,
            Or<(Added<Form<Collider>>, Changed<ChildOf>)>,
        ),
    >,
    new_bodies: Query<Entity, Added<Body>>,
    (mut unformed, mut disembodied): (RemovedComponents<Form<Collider>>, RemovedComponents<Body>),
    entities: Query<(Has<Form<Collider>>, Has<RigidBody>, Option<&Derived>)>,
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    mut commands: Commands,
) {
    let families = new_bodies.iter().chain(disembodied.read());
    let families =
        families.flat_map(|body| [body].into_iter().chain(children.iter_descendants(body)));
    let has_own_body = |entity| {
        entities
            .get(entity)
            .is_ok_and(|(_, body, derived)| body && derived != Some(&Derived::Anchor))
    };
    let mut seen = EntityHashSet::new();
    for entity in placed
        .iter()
        .chain(unformed.read())
        .chain(families)
        .filter(|entity| seen.insert(*entity))
    {
        let Ok((formed, _, derived)) = entities.get(entity) else {
            continue;
        };
        let wanted =
            formed && !has_own_body(entity) && !parents.iter_ancestors(entity).any(has_own_body);
        match (wanted, derived == Some(&Derived::Anchor)) {
            (true, false) => {
                commands
                    .entity(entity)
                    .try_insert((Derived::Anchor, bodies::fresh(RigidBody::Static)));
            }
            (false, true) => {
                let mut entity = commands.entity(entity);
                entity
                    .try_remove::<(Derived, RigidBody, Placement)>()
                    .try_remove::<(LinearVelocity, AngularVelocity)>();
                // Inserting the parent again is what has avian look for the body above.
                if let Ok(parent) = parents.get(entity.id()) {
                    entity.try_insert_if(parent.clone(), || formed);
                }
            }
            _ => {}
        }
    }
}

type Made = (
    Collider,
    Mount,
    Sensor,
    Friction,
    Restitution,
    CollisionLayers,
);

pub(super) fn colliders(
    mut forms: Query<(
        Entity,
        &mut Form<Collider>,
        Option<Ref<Surface>>,
        Has<Collider>,
        Has<RigidBody>,
        Has<Sensor>,
    )>,
    retuned: Query<
        Entity,
        Or<(
            Changed<CollisionSettings>,
            Added<TriggerVolume>,
            Added<WorldShapeTrigger>,
            Added<Character>,
        )>,
    >,
    mut removed: (
        RemovedComponents<CollisionSettings>,
        RemovedComponents<TriggerVolume>,
        RemovedComponents<WorldShapeTrigger>,
        RemovedComponents<Surface>,
        RemovedComponents<Character>,
    ),
    (mut unformed, bodiless): (
        RemovedComponents<Form<Collider>>,
        Query<(), Without<RigidBody>>,
    ),
    (settings, triggers, characters): (
        Query<&CollisionSettings>,
        Query<(), IsTrigger>,
        Query<(), With<Character>>,
    ),
    (properties, mut layers): (Res<Properties>, ResMut<PhysicsLayers>),
    mut commands: Commands,
) {
    for entity in unformed.read().filter(|entity| !forms.contains(*entity)) {
        detach(entity, bodiless.contains(entity), &mut commands);
    }
    let gone = removed
        .0
        .read()
        .chain(removed.1.read())
        .chain(removed.2.read())
        .chain(removed.3.read())
        .chain(removed.4.read());
    let retuned: EntityHashSet = retuned.iter().chain(gone).collect();
    let usual = CollisionSettings::default();
    for (entity, mut form, surface, collides, has_body, was_sensor) in &mut forms {
        let touched = retuned.contains(&form.owner)
            || retuned.contains(&entity)
            || surface.as_ref().is_some_and(Ref::is_changed);
        if !(form.is_changed() || touched || properties.is_changed()) {
            continue;
        }
        let settings = settings.get(form.owner).unwrap_or(&usual);
        let own = surface.map(|surface| Finish::of(&surface));
        let finish = own
            .or_else(|| Finish::linked(&settings.surface, &properties))
            .unwrap_or(Finish::PLAIN);
        // A character's grip is its controller's business; friction would hang it on walls.
        let is_character = characters.contains(form.owner);
        let friction = if is_character { 0.0 } else { finish.friction };
        let own_layers = layers.bits(&settings.layers)
            | layers.bits(is_character.then_some(PhysicsLayers::CHARACTER));
        let mask = if settings.mask.is_empty() {
            u32::MAX
        } else {
            layers.bits(&settings.mask)
        };
        let is_sensor = triggers.contains(form.owner);

        let mut target = commands.entity(entity);
        target
            .try_insert((
                super::hooks::friction(friction),
                super::hooks::restitution(finish.restitution),
                CollisionLayers::from_bits(own_layers, mask),
            ))
            .try_insert_if(Sensor, || is_sensor && !was_sensor);
        if was_sensor && !is_sensor {
            target.try_remove::<Sensor>();
        }
        if !form.is_changed() {
            continue;
        }
        form.bypass_change_detection().fitted = Mat3::IDENTITY;
        if let Some(collider) = (form.make)(Mat3::IDENTITY) {
            target
                .try_insert_if((Position::PLACEHOLDER, Rotation::PLACEHOLDER), || {
                    !collides && !has_body
                })
                .try_insert((collider, Mount::default()));
        } else {
            detach(entity, !has_body, &mut commands);
        }
    }
}

fn detach(entity: Entity, bodiless: bool, commands: &mut Commands) {
    if let Ok(mut entity) = commands.get_entity(entity) {
        entity.try_remove::<Made>();
        if bodiless {
            entity.try_remove::<(Position, Rotation)>();
        }
    }
}
