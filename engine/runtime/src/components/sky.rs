//! A skybox, and the light that comes from it.

use bevy::{
    ecs::entity::EntityHashMap,
    light::Skybox,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use dunlin_data::Diagnostic;

use super::{
    cubemap::{self, Maps},
    shared::underive,
};
use crate::{
    AssetProblem,
    assets::Preparing,
    attributes::{Dimension, FactoryKey, ValueRange},
};

/// Draws a sky behind what a 3D camera sees, and lights the scene with it. Put it on the camera.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Sky").category("Effects"))]
#[require(Camera3d)]
pub struct Sky {
    /// A panorama twice as wide as it is high, a row or column of six square faces, or a KTX2 cube map.
    /// Without one, the sky is the three colours.
    pub image: Option<Handle<Image>>,
    /// The colour overhead.
    pub top: Color,
    /// The colour at the horizon.
    pub horizon: Color,
    /// The colour below the horizon.
    pub ground: Color,
    /// How bright it is, in candelas a square metre. At 1000 its colours show about as they are.
    #[reflect(@ValueRange::at_least(0))]
    pub brightness: f32,
    /// Which way the image is turned.
    pub rotation: Quat,
    /// Whether it is drawn. If not, it only gives light.
    pub visible: bool,
    /// How strongly it lights the scene and shows in reflections. 0 is not at all.
    #[reflect(@ValueRange::at_least(0).step(0.01), @Dimension::Scale)]
    pub lighting: f32,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            image: None,
            top: Color::srgb(0.25, 0.47, 0.85),
            horizon: Color::srgb(0.76, 0.85, 0.94),
            ground: Color::srgb(0.33, 0.31, 0.29),
            brightness: 1000.0,
            rotation: Quat::IDENTITY,
            visible: true,
            lighting: 0.5,
        }
    }
}

/// What the cube maps are made from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Image(AssetId<Image>),
    Colors([Color; 3]),
}

pub(super) struct Baked {
    source: Source,
    task: Option<Task<Result<Maps<Image>, Diagnostic>>>,
    maps: Option<Maps<Handle<Image>>>,
}

pub(super) fn derive(
    skies: Query<(Entity, Ref<Sky>, Has<Preparing>)>,
    mut removed: RemovedComponents<Sky>,
    mut events: MessageReader<AssetEvent<Image>>,
    (mut images, server): (ResMut<Assets<Image>>, Res<AssetServer>),
    mut all: Local<EntityHashMap<Baked>>,
    mut problems: MessageWriter<AssetProblem>,
    mut commands: Commands,
) {
    underive::<(Skybox, EnvironmentMapLight, Preparing)>(removed.read(), &mut commands);
    all.retain(|entity, _| skies.contains(*entity));
    for event in events.read() {
        if let AssetEvent::Modified { id } = *event {
            all.retain(|_, baked| baked.source != Source::Image(id));
        }
    }
    for (entity, sky, was_preparing) in &skies {
        let image = sky
            .image
            .as_ref()
            .and_then(|handle| Some((handle.id(), images.get(handle)?)));
        let colors = [sky.top, sky.horizon, sky.ground];
        let source = image.map_or(Source::Colors(colors), |(id, _)| Source::Image(id));
        // A bake that is under way runs to its end, so that a colour shows while it is being dragged.
        if all
            .get(&entity)
            .is_none_or(|baked| baked.source != source && baked.task.is_none())
        {
            let image = image.map(|(_, image)| image.clone());
            let task = AsyncComputeTaskPool::get().spawn(async move {
                image.map_or_else(|| Ok(cubemap::from_colors(colors)), cubemap::from_image)
            });
            let maps = all.remove(&entity).and_then(|baked| baked.maps);
            all.insert(
                entity,
                Baked {
                    source,
                    task: Some(task),
                    maps,
                },
            );
        }
        let Some(baked) = all.get_mut(&entity) else {
            continue;
        };
        let result = baked.task.as_mut().and_then(check_ready);
        let changed = sky.is_changed() || result.is_some();
        if let Some(result) = result {
            let maps = result.unwrap_or_else(|problem| {
                AssetProblem::report(
                    &mut problems,
                    sky.image.as_ref().and_then(Handle::path),
                    problem,
                );
                cubemap::from_colors(colors)
            });
            (baked.task, baked.maps) = (None, Some(maps.map(|image| images.add(image))));
        }
        let mut entity = commands.entity(entity);
        if let Some(maps) = baked.maps.as_ref().filter(|_| changed) {
            show(&sky, maps, &mut entity);
        }
        let loading = sky
            .image
            .as_ref()
            .is_some_and(|image| server.load_state(image).is_loading());
        match (
            was_preparing,
            loading || baked.task.is_some() || baked.source != source,
        ) {
            (false, true) => {
                entity.try_insert(Preparing);
            }
            (true, false) => {
                entity.try_remove::<Preparing>();
            }
            _ => {}
        }
    }
}

fn show(sky: &Sky, maps: &Maps<Handle<Image>>, entity: &mut EntityCommands) {
    let (brightness, rotation) = (sky.brightness, sky.rotation.normalize());
    if sky.visible {
        entity.try_insert(Skybox {
            image: Some(maps.sky.clone()),
            brightness,
            rotation,
        });
    } else {
        entity.try_remove::<Skybox>();
    }
    entity.try_insert(EnvironmentMapLight {
        diffuse_map: maps.diffuse.clone(),
        specular_map: maps.specular.clone(),
        intensity: brightness * sky.lighting,
        rotation,
        ..default()
    });
}
