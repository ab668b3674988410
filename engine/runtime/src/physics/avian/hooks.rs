//! How surfaces combine, and how a game's collision hooks join Dunlin's.

use bevy::{
    ecs::{
        schedule::ScheduleCleanupPolicy,
        system::{StaticSystemParam, SystemParam, SystemParamItem},
    },
    prelude::*,
};

use super::super::{Hooks, api::prelude::*};

/// Ice is slippery whatever stands on it, and two plain surfaces are as one.
pub(in super::super) fn friction(coefficient: f32) -> Friction {
    Friction::new(coefficient).with_combine_rule(CoefficientCombine::GeometricMean)
}

/// A trampoline bounces whatever falls on it.
pub(in super::super) fn restitution(coefficient: f32) -> Restitution {
    Restitution::new(coefficient).with_combine_rule(CoefficientCombine::Max)
}

/// Has the hooks see an entity's contacts. avian reads this once, when the collider is inserted.
pub(in super::super) fn ask_for_contacts(mut entity: EntityWorldMut) {
    let asked = entity
        .get::<ActiveCollisionHooks>()
        .copied()
        .unwrap_or_default();
    entity.insert(asked | ActiveCollisionHooks::MODIFY_CONTACTS);
}

#[derive(SystemParam)]
struct Both<'w, 's, Ours: SystemParam + 'static, Theirs: SystemParam + 'static> {
    ours: StaticSystemParam<'w, 's, Ours>,
    theirs: StaticSystemParam<'w, 's, Theirs>,
}

impl<Ours: CollisionHooks + 'static, Theirs: CollisionHooks + 'static> CollisionHooks
    for Both<'_, '_, Ours, Theirs>
where
    for<'w, 's> SystemParamItem<'w, 's, Ours>: CollisionHooks,
    for<'w, 's> SystemParamItem<'w, 's, Theirs>: CollisionHooks,
{
    fn filter_pairs(&self, first: Entity, second: Entity, commands: &mut Commands) -> bool {
        self.theirs.filter_pairs(first, second, commands)
    }

    fn modify_contacts(&self, contacts: &mut ContactPair, commands: &mut Commands) -> bool {
        self.ours.modify_contacts(contacts, commands)
            && self.theirs.modify_contacts(contacts, commands)
    }
}

/// Has avian call the game's collision hooks `H` after Dunlin's own, which make one-way edges work.
///
/// avian takes one set of hooks, so this replaces any that were added before. Call it after adding
/// [`DunlinPlugin`](crate::DunlinPlugin), and before the first frame.
pub fn add_collision_hooks<H: CollisionHooks + 'static>(app: &mut App)
where
    for<'w, 's> SystemParamItem<'w, 's, H>: CollisionHooks,
{
    let policy = || ScheduleCleanupPolicy::RemoveSystemsOnlyAllowBreakages;
    let broad = app.remove_systems_in_set(
        PhysicsSchedule,
        BroadPhaseSystems::CollectCollisions,
        policy(),
    );
    let narrow = app.remove_systems_in_set(PhysicsSchedule, NarrowPhaseSystems::Update, policy());
    if let Err(error) = broad.and(narrow) {
        error!("collision hooks cannot be added before DunlinPlugin ({error})");
        return;
    }
    app.add_plugins((
        BvhBroadPhasePlugin::<Both<Hooks, H>>::default(),
        NarrowPhasePlugin::<Collider, Both<Hooks, H>>::default(),
    ));
}
