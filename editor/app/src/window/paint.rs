//! Blends the interface in sRGB, as egui means it to be.
//!
//! `bevy_egui` blends in linear light, where text is too bold on dark and too thin on light, and faint
//! tints vanish. The interface's camera has a plain target instead, and this draws into that.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, SpecializedRenderPipelines, TextureFormat},
    },
};
use bevy_egui::render::{
    EGUI_SHADER_HANDLE, EguiPipeline, EguiPipelineKey,
    systems::{EguiPipelines, queue_pipelines_system},
};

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
        render.add_systems(
            Render,
            retarget
                .in_set(RenderSystems::Prepare)
                .after(queue_pipelines_system),
        );
    }
}

fn retarget(
    cache: Res<PipelineCache>,
    pipeline: Res<EguiPipeline>,
    mut specialized: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    mut chosen: ResMut<EguiPipelines>,
) {
    for id in chosen.0.values_mut() {
        let key = EguiPipelineKey {
            target_format: TextureFormat::Rgba8Unorm,
        };
        *id = specialized.specialize(&cache, &pipeline, key);
    }
}
