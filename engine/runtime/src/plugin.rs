//! The plugin, its system sets and the application's mode.

use bevy::{app::SceneSpawnerSystems, asset::AssetTrackingSystems, prelude::*};
use dunlin_data::ProjectFile;

use crate::{ImageFilters, assets, components, scene, schema::Note};

/// Adds scenes and the built-in components. Add it after `DefaultPlugins`.
#[derive(Default)]
pub struct DunlinPlugin {
    project: ProjectFile,
}

impl DunlinPlugin {
    /// With a project's settings.
    pub fn new(project: &ProjectFile) -> Self {
        Self {
            project: project.clone(),
        }
    }
}

/// When Dunlin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DunlinSystems {
    /// Spawns the scenes that have loaded, and applies changes to those that are spawned.
    ///
    /// It runs in `PreUpdate`, and again in `SpawnScene` for what `Update` asked for.
    Spawn,
    /// Makes meshes, materials, models and sounds from the built-in components.
    ///
    /// It runs in `SpawnScene`, so a change made in `Update` is drawn in the same frame.
    Derive,
    /// Runs the modules' hooks: in `RunFixedMainLoop` before physics, in `Update`, and in `PostUpdate`.
    ///
    /// Connections carry their values in `Update`.
    Modules,
}

/// What the application is doing. [`NextAppMode`](crate::NextAppMode) changes it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AppMode {
    /// The world is the editor's viewport.
    Editing,
    /// The game is running.
    #[default]
    Playing,
    /// The game is held still.
    Paused,
}

impl Plugin for DunlinPlugin {
    fn build(&self, app: &mut App) {
        let registry = app
            .world_mut()
            .get_resource_or_init::<AppTypeRegistry>()
            .clone();
        Note::all()
            .iter()
            .for_each(|note| (note.register)(&mut registry.write()));
        app.init_resource::<AppMode>()
            .insert_resource(ImageFilters(self.project.images.clone()))
            .configure_sets(PreUpdate, DunlinSystems::Spawn.after(AssetTrackingSystems))
            .configure_sets(
                SpawnScene,
                (DunlinSystems::Spawn, DunlinSystems::Derive)
                    .chain()
                    .before(SceneSpawnerSystems::WorldInstanceSpawn),
            )
            .add_plugins((
                assets::plugin,
                scene::plugin,
                components::plugin,
                crate::parts::plugin,
                crate::rooms::plugin,
                crate::shapes::plugin,
                crate::physics::plugin,
                crate::controllers::plugin,
            ));
        crate::input::add(app, &self.project.input);
        crate::ui::scaling::add(app, &self.project.window);
        crate::memory::add(app, &self.project);
        app.add_plugins((
            crate::animation::plugin,
            crate::flow::plugin,
            crate::sound::plugin,
            crate::tiles::plugin,
            crate::ui::plugin,
        ));
        crate::resources::plugin(app, &self.project);
        crate::modules::plugin(app, &self.project.modules_off);
    }
}
