//! The user's settings, which hold for every project.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use crate::actions::Shortcut;

const MOST_RECENT: usize = 12;

/// The content of `preferences.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    /// Dark, light, or as the system.
    pub theme: ThemePreference,
    /// How much larger than normal everything is drawn.
    pub scale: f32,
    /// The steps that handles move in.
    pub snapping: Snapping,
    pub(crate) viewport: Switches,
    /// Whether the game's crate is built whenever its source changes.
    pub rebuild_on_change: bool,
    /// Whether the asset browser shows a list in place of tiles.
    pub assets_as_list: bool,
    /// The shortcuts that differ from an action's own, by the action's id. `None` takes it away.
    pub shortcuts: BTreeMap<String, Option<Shortcut>>,
    /// The folders of the projects that were opened, latest first.
    pub recent_projects: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: ThemePreference::Dark,
            scale: 1.0,
            snapping: Snapping::default(),
            viewport: Switches::default(),
            rebuild_on_change: true,
            assets_as_list: false,
            shortcuts: BTreeMap::new(),
            recent_projects: Vec::new(),
        }
    }
}

impl Preferences {
    pub(crate) const SCALES: [f32; 7] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0];

    /// Brings numbers that were edited by hand back to what can be used.
    pub(crate) fn sanitized(mut self) -> Self {
        let usual = Snapping::default();
        let steps = [
            (&mut self.scale, 1.0),
            (&mut self.snapping.grid_2d, usual.grid_2d),
            (&mut self.snapping.grid_3d, usual.grid_3d),
            (&mut self.snapping.degrees, usual.degrees),
            (&mut self.snapping.scale, usual.scale),
        ];
        for (step, usual) in steps {
            if !step.is_normal() || *step < 0.0 {
                *step = usual;
            }
        }
        self.scale = self.scale.clamp(0.5, 3.0);
        self
    }

    pub(crate) fn note_recent(&mut self, project: &Path) {
        self.recent_projects.retain(|other| other != project);
        // The file is text, so a path that is not cannot be kept in it.
        if project.to_str().is_some() {
            self.recent_projects.insert(0, project.to_owned());
        }
        self.recent_projects.truncate(MOST_RECENT);
    }
}

/// The steps that handles move in. Each is above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Snapping {
    /// Whether handles snap when no key is held.
    pub enabled: bool,
    /// The step of a move in 2D, in pixels.
    pub grid_2d: f32,
    /// The step of a move in 3D, in metres.
    pub grid_3d: f32,
    /// The step of a turn.
    pub degrees: f32,
    /// The step of a scale.
    pub scale: f32,
}

impl Default for Snapping {
    fn default() -> Self {
        Self {
            enabled: false,
            grid_2d: 16.0,
            grid_3d: 0.5,
            degrees: 15.0,
            scale: 0.1,
        }
    }
}

/// The viewport's switches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Switches {
    pub(crate) grid: bool,
    pub(crate) icons: bool,
    pub(crate) colliders: bool,
    pub(crate) environment: bool,
    pub(crate) preview: bool,
    pub(crate) interface: bool,
    pub(crate) animations: bool,
    /// Whether handles follow the entity's axes, and not the world's.
    pub(crate) local: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            grid: true,
            icons: true,
            colliders: true,
            environment: true,
            preview: true,
            interface: true,
            animations: true,
            local: false,
        }
    }
}
