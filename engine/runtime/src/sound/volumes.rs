//! Named volume groups.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::Value;

use crate::{AppMode, Module, memory::Saves};

/// The file, beside the saves, of the volumes that the player has chosen.
const CHOSEN: &str = "volumes.ron";

/// The volume of each group of sounds, from 0 to 1. Any name is a group, and starts at 1.
///
/// Changes are kept for later runs.
#[derive(Resource, Debug, Default)]
pub struct Volumes {
    groups: BTreeMap<String, f32>,
    changed: bool,
}

impl Volumes {
    /// The group that every sound is in, besides its own.
    pub const MASTER: &str = "master";

    /// A group's volume.
    pub fn get(&self, group: &str) -> f32 {
        self.groups.get(group).copied().unwrap_or(1.0)
    }

    /// Sets a group's volume.
    pub fn set(&mut self, group: &str, volume: f32) {
        let volume = if volume.is_nan() {
            1.0
        } else {
            volume.clamp(0.0, 1.0)
        };
        self.changed |= self.groups.insert(group.to_owned(), volume) != Some(volume);
    }

    pub(super) fn gain(&self, group: &str) -> f32 {
        self.get(Self::MASTER)
            * if group == Self::MASTER {
                1.0
            } else {
                self.get(group)
            }
    }
}

#[derive(Resource)]
pub(super) struct Keeper;

impl Module for Keeper {
    const NAME: &'static str = "Saved volumes";

    fn join(&mut self, world: &mut World) {
        let chosen = world.resource::<Saves>().read_choices(CHOSEN);
        let mut volumes = world.resource_mut::<Volumes>();
        for (group, volume) in chosen {
            volumes.set(&group, volume);
        }
        volumes.changed = false;
    }

    fn post_update(&mut self, world: &mut World, _: AppMode) {
        if std::mem::take(
            &mut world
                .resource_mut::<Volumes>()
                .bypass_change_detection()
                .changed,
        ) {
            let groups = world.resource::<Volumes>().groups.iter();
            let chosen = groups.map(|(group, volume)| (group.as_str(), Value::F32(*volume)));
            world
                .resource::<Saves>()
                .write_choices::<f32>(CHOSEN, chosen);
        }
    }
}
