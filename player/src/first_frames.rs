//! What a window shows before Bevy can draw in it.

use bevy::{
    core_pipeline::blit::BlitPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{
            LoadOp, Operations, PipelineCache, RenderPassColorAttachment, RenderPassDescriptor,
        },
        renderer::{RenderDevice, RenderQueue},
        view::ExtractedWindows,
    },
};

/// The shader that copies a camera's picture to its window.
const COPIER: &str = "embedded://bevy_core_pipeline/blit/blit.wgsl";

/// Keeps a window black until it has a picture, and has that come sooner.
#[doc(hidden)]
pub struct FirstFramesPlugin;

#[derive(Resource)]
struct Copier {
    _kept: Handle<Shader>,
}

impl Plugin for FirstFramesPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<BlitPlugin>() {
            return;
        }
        if let Some(render) = app.get_sub_app_mut(RenderApp) {
            render.add_systems(Render, clear.in_set(RenderSystems::PrepareBindGroups));
            // Bevy asks for it after the first frame's files, and it would wait for all of those.
            let _kept = app.world().resource::<AssetServer>().load(COPIER);
            app.insert_resource(Copier { _kept });
        }
    }
}

/// While that shader is not ready, Bevy presents the window's image with whatever its memory held.
fn clear(
    windows: Res<ExtractedWindows>,
    pipelines: Res<PipelineCache>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    let is_compiling = pipelines.waiting_pipelines().next().is_some();
    let unsure = (windows.values()).filter(|window| is_compiling || window.needs_initial_present);
    for view in unsure.filter_map(|window| window.swap_chain_texture_view.as_deref()) {
        let mut encoder = device.create_command_encoder(&default());
        encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Operations {
                    load: LoadOp::Clear(LinearRgba::BLACK.into()),
                    ..default()
                },
            })],
            ..default()
        });
        queue.submit([encoder.finish()]);
    }
}
