//! Blends the interface in sRGB, as egui means it to be.
//!
//! `bevy_egui` blends in linear light, where text is too bold on dark and too thin on light, and faint
//! tints vanish. The interface's camera has a plain target instead, and this draws into that.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, SpecializedRenderPipelines, TextureFormat},
    },
    winit::WinitPlugin,
};
use bevy_egui::render::{
    EGUI_SHADER_HANDLE, EguiPipeline, EguiPipelineKey,
    systems::{EguiPipelines, queue_pipelines_system},
};

/// Whether the interface's shader has been compiled.
#[derive(Resource, Clone, Default)]
struct Compiled(Arc<AtomicBool>);

/// Whether the window can show nothing yet. To draw for it would only hold up its first picture.
pub(crate) fn is_blank(world: &World) -> bool {
    let compiled = world.get_resource::<Compiled>();
    compiled.is_some_and(|compiled| !compiled.0.load(Ordering::Relaxed))
}

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("paint.wgsl"), "dunlin/paint.wgsl");
    if let Err(error) = app
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&EGUI_SHADER_HANDLE, shader)
    {
        error!("the interface's shader cannot be set: {error}");
    }
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        let compiled = Compiled::default();
        render.insert_resource(compiled.clone()).add_systems(
            Render,
            retarget
                .in_set(RenderSystems::Prepare)
                .after(queue_pipelines_system),
        );
        // With no real window, nothing is ever compiled.
        if app.is_plugin_added::<WinitPlugin>() {
            app.insert_resource(compiled);
        }
    }
}

fn retarget(
    cache: Res<PipelineCache>,
    pipeline: Res<EguiPipeline>,
    mut specialized: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    mut chosen: ResMut<EguiPipelines>,
    compiled: Res<Compiled>,
) {
    for id in chosen.0.values_mut() {
        let key = EguiPipelineKey {
            target_format: TextureFormat::Rgba8Unorm,
        };
        *id = specialized.specialize(&cache, &pipeline, key);
        if cache.get_render_pipeline(*id).is_some() {
            compiled.0.store(true, Ordering::Relaxed);
        }
    }
}
