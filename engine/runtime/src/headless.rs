//! Running with no window, GPU or sound.

use std::time::Duration;

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    audio::{AudioLoader, AudioPlugin},
    camera::{CameraUpdateSystems, RenderTarget, RenderTargetInfo},
    core_pipeline::CorePipelinePlugin,
    gilrs::GilrsPlugin,
    gizmos_render::GizmoRenderPlugin,
    image::{CompressedImageFormatSupport, CompressedImageFormats, ImageLoader},
    post_process::PostProcessPlugin,
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    shader::ShaderLoader,
    sprite_render::SpriteRenderPlugin,
    time::TimeUpdateStrategy,
    ui_render::UiRenderPlugin,
    window::PrimaryWindow,
    winit::WinitPlugin,
};

use crate::assets::WaitForFiles;

/// `DefaultPlugins` without what needs a display, a GPU or a sound card.
///
/// Each frame is exactly 1/60 s and follows the last at once. A frame waits for the files that scenes
/// use, so that every run is the same however fast the disk is.
pub fn headless(plugins: impl PluginGroup) -> PluginGroupBuilder {
    let mut plugins = plugins.build();
    macro_rules! leave_out {
        ($($plugin:ty),*) => {$(
            if plugins.contains::<$plugin>() {
                plugins = plugins.disable::<$plugin>();
            }
        )*};
    }
    leave_out!(
        WinitPlugin,
        AudioPlugin,
        GilrsPlugin,
        RenderPlugin,
        PipelinedRenderingPlugin,
        CorePipelinePlugin
    );
    leave_out!(
        PostProcessPlugin,
        SpriteRenderPlugin,
        UiRenderPlugin,
        GizmoRenderPlugin
    );
    #[cfg(feature = "3d")]
    leave_out!(bevy::anti_alias::AntiAliasPlugin, bevy::pbr::PbrPlugin);
    plugins
        .add(ScheduleRunnerPlugin::default())
        .add(HeadlessPlugin)
}

/// Supplies the assets and resources of the missing plugins, which game code expects to find.
struct HeadlessPlugin;

impl Plugin for HeadlessPlugin {
    fn build(&self, app: &mut App) {
        lockstep(app);
        app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
            .init_resource::<GlobalVolume>()
            .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
            .init_asset::<Shader>()
            .init_asset_loader::<ShaderLoader>()
            .init_asset::<AudioSource>()
            .init_asset_loader::<AudioLoader>()
            .init_asset::<Pitch>()
            .init_asset::<ColorMaterial>()
            .add_systems(
                PostUpdate,
                size_cameras
                    .in_set(CameraUpdateSystems)
                    .before(bevy::camera::visibility::update_frusta),
            );
        #[cfg(feature = "3d")]
        app.init_asset::<StandardMaterial>();
    }
}

/// Gives cameras the window's size, as the renderer does. What they see steers the follow camera, the
/// loading of rooms and the layout of menus, which must be the same as in a window.
fn size_cameras(
    window: Single<&Window, With<PrimaryWindow>>,
    mut cameras: Query<(&mut Camera, &RenderTarget, &mut Projection)>,
) {
    for (mut camera, target, mut projection) in &mut cameras {
        let (physical_size, scale_factor) = (window.physical_size(), window.scale_factor());
        let viewport = camera.viewport.as_ref().map(|it| it.physical_size);
        let is_current = camera.physical_target_size() == Some(physical_size)
            && camera.target_scaling_factor() == Some(scale_factor)
            && camera.computed.old_viewport_size == viewport
            && !projection.is_changed();
        if is_current || !matches!(target, RenderTarget::Window(_)) {
            continue;
        }
        camera.computed.old_viewport_size = viewport;
        camera.computed.target_info = Some(RenderTargetInfo {
            physical_size,
            scale_factor,
        });
        if let Some(size) = camera
            .logical_viewport_size()
            .filter(|it| it.min_element() > 0.0)
        {
            projection.update(size.x, size.y);
            camera.computed.clip_from_view = projection.get_clip_from_view();
        }
    }
}

/// Makes each frame exactly 1/60 s and has it wait for files, as [`headless`] does, in an app with a window.
///
/// What is recorded there then replays alike without one. Call it after `DefaultPlugins` are added.
pub fn lockstep(app: &mut App) {
    let frame = Duration::from_secs_f64(1.0 / 60.0);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(WaitForFiles);
    // Bevy's first frame only starts the clock, and would take no time.
    if let Some(mut time) = app.world_mut().get_resource_mut::<Time<Real>>() {
        time.update_with_duration(Duration::ZERO);
    }
}
