// Lays the picture of the game's UI over a scene. Drawing on transparency has multiplied its colours by their alpha.

#import bevy_ui::ui_vertex_output::UiVertexOutput

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

@fragment
fn fragment(corner: UiVertexOutput) -> @location(0) vec4<f32> {
    let color = textureSample(picture, picture_sampler, corner.uv);
    return vec4(color.rgb / max(color.a, 1e-4), color.a);
}
