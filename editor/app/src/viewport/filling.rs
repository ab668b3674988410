//! Puts a large scene in the world over many frames, so that the window goes on answering.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use dunlin_data::resolve::{Affected, Changes, View};
use dunlin_engine::Mirror;

/// A scene of up to this many entities appears whole.
const AT_ONCE: usize = 2000;
/// How many entities are filled between two looks at the clock.
const STEP: usize = 250;
/// A frame gives as long to this as the rest of the last one took, within these bounds. So slow
/// drawing does not make the whole take many times as long.
const SHORTEST: Duration = Duration::from_millis(20);
const LONGEST: Duration = Duration::from_millis(120);

/// A mirror's first sync.
pub(super) struct Filling {
    /// What has changed since it began, which waits for its end.
    changes: Changes,
    paused: Instant,
}

impl Filling {
    pub(super) fn start(mirror: &mut Mirror, world: &mut World, view: View<'_>) -> Self {
        mirror.sync_some(world, view, &Affected::All, AT_ONCE);
        Self {
            changes: Changes::default(),
            paused: Instant::now(),
        }
    }

    /// Whether the entities that are left to fill are still the scene's, each under the same parent.
    pub(super) fn survives(view: View<'_>, changes: &Changes) -> bool {
        match view.library().affected(view.path(), changes) {
            Affected::All => false,
            Affected::Entities(ids) => {
                ids.is_empty() || !changes.structure && changes.scenes.is_empty()
            }
        }
    }

    pub(super) fn go_on(
        &mut self,
        mirror: &mut Mirror,
        world: &mut World,
        view: View<'_>,
        changes: &Changes,
    ) {
        self.changes.absorb(changes.clone());
        let until = Instant::now() + self.paused.elapsed().clamp(SHORTEST, LONGEST);
        while !mirror.resume(world, view, STEP) && Instant::now() < until {}
        self.paused = Instant::now();
    }

    pub(super) fn into_changes(self) -> Changes {
        self.changes
    }
}
