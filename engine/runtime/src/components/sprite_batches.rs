//! Lets one entity have both a sprite and a 2D mesh.
//!
//! Bevy's batching of meshes goes by entity, so it counts such a sprite as a mesh too. The sprite's batch
//! is then one too long, and whatever is drawn next is skipped.

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::{DrawFunctions, ViewSortedRenderPhases},
    },
    sprite_render::DrawSprite,
};

pub(super) fn plugin(app: &mut App) {
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        // After meshes are batched, and before sprites are.
        renderer.add_systems(Render, empty.in_set(RenderSystems::PrepareResourcesFlush));
    }
}

fn empty(
    mut phases: If<ResMut<ViewSortedRenderPhases<Transparent2d>>>,
    functions: If<Res<DrawFunctions<Transparent2d>>>,
) {
    let sprite = functions.read().get_id::<DrawSprite>();
    let items = phases
        .values_mut()
        .flat_map(|phase| phase.items.values_mut());
    for item in items.filter(|item| Some(item.draw_function) == sprite) {
        item.batch_range = 0..0;
    }
}
