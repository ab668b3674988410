//! Gives the editor's cameras the look of the game's.

use bevy::{
    camera::{CameraUpdateSystems, Exposure, Hdr, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    light::Skybox,
    post_process::bloom::Bloom,
    prelude::*,
    render::view::ColorGrading,
};
use dunlin_engine::Authored;

use super::{EDITOR_LAYER, studio::InStudio};

/// On a camera that takes its sky, fog and effects from one of the scene's.
#[derive(Component)]
pub(super) struct Imitates(pub(super) Entity);

/// The light that lets a scene with none of its own be seen.
#[derive(Component)]
pub(super) struct Headlight;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        copy::<AmbientLight>,
        copy::<Bloom>,
        copy::<ColorGrading>,
        copy::<DistanceFog>,
        copy::<EnvironmentMapLight>,
        copy::<Exposure>,
        copy::<Hdr>,
        copy::<Skybox>,
        copy::<Tonemapping>,
        copy_background,
        switch_headlight,
    );
    app.add_systems(PostUpdate, systems.before(CameraUpdateSystems));
}

/// The camera of the scene whose look the editor takes: the first that the game would draw with.
pub(super) fn game_camera(world: &mut World, flat: bool) -> Option<Entity> {
    let mut cameras =
        world.query_filtered::<(Entity, &Camera, &Authored, Has<Camera2d>), Without<InStudio>>();
    let fitting = cameras.iter(world).filter(|(.., is_flat)| *is_flat == flat);
    fitting
        .min_by_key(|(_, camera, authored, _)| (camera.order, authored.id()))
        .map(|(entity, ..)| entity)
}

fn copy<T: Component + Clone>(
    mut commands: Commands,
    eyes: Query<(Entity, Ref<Imitates>, Has<T>)>,
    sources: Query<Ref<T>, With<Authored>>,
) {
    for (eye, imitates, has) in &eyes {
        match sources.get(imitates.0) {
            Ok(value) if value.is_changed() || imitates.is_added() || !has => {
                commands.entity(eye).try_insert(T::clone(&value));
            }
            Err(_) if has => {
                commands.entity(eye).try_remove::<T>();
            }
            _ => {}
        }
    }
}

fn copy_background(
    mut eyes: Query<(&Imitates, &mut Camera), Without<Authored>>,
    sources: Query<&Camera, With<Authored>>,
) {
    for (imitates, mut camera) in &mut eyes {
        camera.clear_color = match sources.get(imitates.0).map(|source| source.clear_color) {
            // A window shows no transparency, so neither may the picture.
            Ok(ClearColorConfig::Custom(color)) => color.with_alpha(1.0).into(),
            _ => ClearColorConfig::Default,
        };
    }
}

pub(super) fn headlight() -> impl Bundle {
    (
        Headlight,
        key_light(),
        RenderLayers::layer(EDITOR_LAYER),
        Visibility::Hidden,
    )
}

/// A light from over the camera's left shoulder.
pub(super) fn key_light() -> impl Bundle {
    let light = DirectionalLight {
        illuminance: 3500.0,
        ..default()
    };
    (
        light,
        Transform::IDENTITY.looking_to(Vec3::new(0.45, -0.5, -1.0), Vec3::Y),
    )
}

fn switch_headlight(
    mut headlights: Query<(&ChildOf, &mut Visibility), With<Headlight>>,
    skylit: Query<(), With<EnvironmentMapLight>>,
    lights: Query<
        &InheritedVisibility,
        (
            Or<(With<DirectionalLight>, With<PointLight>, With<SpotLight>)>,
            Without<Headlight>,
            Without<InStudio>,
        ),
    >,
) {
    for (eye, mut visibility) in &mut headlights {
        let lit = skylit.contains(eye.parent()) || lights.iter().any(|visible| visible.get());
        visibility.set_if_neq(if lit {
            Visibility::Hidden
        } else {
            Visibility::Visible
        });
    }
}
