//! `--offscreen`: what the window would show is drawn into an image, so no display is needed.

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    camera::{CameraUpdateSystems, RenderTarget, ScalingMode, primitives::Aabb},
    prelude::*,
    render::render_resource::TextureFormat,
    window::PrimaryWindow,
    winit::WinitPlugin,
};

/// The image that stands in for the window.
#[derive(Resource)]
struct Canvas(Handle<Image>);

pub(crate) fn plugins(mut bevy: PluginGroupBuilder) -> PluginGroupBuilder {
    if bevy.contains::<WinitPlugin>() {
        bevy = bevy.disable::<WinitPlugin>();
    }
    bevy.add(ScheduleRunnerPlugin::default())
        .add(|app: &mut App| {
            app.add_systems(PreStartup, make_canvas)
                .add_systems(PostUpdate, redirect_cameras.before(CameraUpdateSystems));
        })
}

/// Where the picture is: on the canvas, or else in the window.
pub(crate) fn target(world: &World) -> RenderTarget {
    let canvas = world.get_resource::<Canvas>();
    canvas.map_or_else(RenderTarget::default, |canvas| canvas.0.clone().into())
}

fn make_canvas(
    window: Single<&Window, With<PrimaryWindow>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    let (size, format) = (window.physical_size(), TextureFormat::Rgba8UnormSrgb);
    let image = Image::new_target_texture(size.x, size.y, format, None);
    commands.insert_resource(Canvas(images.add(image)));
}

fn redirect_cameras(
    canvas: If<Res<Canvas>>,
    mut cameras: Query<(Entity, &Camera, &mut RenderTarget)>,
    for_interface: Query<(), With<IsDefaultUiCamera>>,
    mut commands: Commands,
) {
    let mut last = None;
    for (entity, camera, mut target) in &mut cameras {
        if matches!(*target, RenderTarget::Window(_)) {
            *target = canvas.0.0.clone().into();
            last = last.max(Some((camera.order, entity)));
        }
    }
    // Bevy gives the interface to a camera of the window, unless one is named.
    if let Some((_, camera)) = last.filter(|_| for_interface.is_empty()) {
        commands.entity(camera).insert(IsDefaultUiCamera);
    }
}

/// Gives a scene that has no camera, as a prefab seldom has, one that sees all of it. Says whether it did.
pub(crate) fn supply_camera(world: &mut World) -> bool {
    if !world.contains_resource::<Canvas>() || has::<Camera>(world) {
        return false;
    }
    let spatial = has::<Mesh3d>(world);
    let heading = if spatial {
        Vec3::new(-0.6, -0.5, -1.0)
    } else {
        Vec3::NEG_Z
    };
    let rotation = Transform::IDENTITY.looking_to(heading, Vec3::Y).rotation;
    let (least, most) = extent(world, rotation.inverse()).unwrap_or((Vec3::NEG_ONE, Vec3::ONE));
    let size = (most - least).max(Vec3::splat(1e-3)) * 1.1;
    let view = (
        Transform::from_translation(rotation * least.midpoint(most)).with_rotation(rotation),
        Projection::Orthographic(OrthographicProjection {
            near: -size.z - 1.0,
            far: size.z + 1.0,
            scaling_mode: ScalingMode::AutoMin {
                min_width: size.x,
                min_height: size.y,
            },
            ..OrthographicProjection::default_3d()
        }),
    );
    if !spatial {
        world.spawn((Camera2d, view));
        return true;
    }
    world.spawn((Camera3d::default(), view));
    #[cfg(feature = "3d")]
    if !has::<DirectionalLight>(world) {
        let light = DirectionalLight {
            illuminance: 3500.0,
            ..default()
        };
        let aim = Transform::IDENTITY.looking_to(Vec3::new(-0.3, -0.8, -0.6), Vec3::Y);
        world.spawn((light, aim));
    }
    true
}

fn has<C: Component>(world: &mut World) -> bool {
    let mut all = world.query_filtered::<(), With<C>>();
    all.iter(world).next().is_some()
}

/// The least and the greatest corner of all that is drawn, as the camera is turned.
fn extent(world: &mut World, view_from_world: Quat) -> Option<(Vec3, Vec3)> {
    type Draws = Or<(With<Mesh3d>, With<Mesh2d>, With<Sprite>, With<Text2d>)>;
    let mut drawn = world.query_filtered::<(&Aabb, &GlobalTransform), Draws>();
    let corners = drawn.iter(world).flat_map(|(bounds, place)| {
        (0..8).map(move |corner| {
            let high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let local = Vec3::select(high, bounds.max().into(), bounds.min().into());
            view_from_world * place.transform_point(local)
        })
    });
    corners
        .filter(|point| point.is_finite())
        .map(|point| (point, point))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
