// egui's triangles, with colours left in sRGB.

struct Screen {
    scale: vec2<f32>,
    offset: vec2<f32>,
}

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) tint: vec4<f32>,
    @location(1) uv: vec2<f32>,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

@vertex
fn vs_main(@location(0) at: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) tint: vec4<f32>) -> Point {
    return Point(vec4(at * screen.scale + screen.offset, 0.0, 1.0), tint, uv);
}

@fragment
fn fs_main(point: Point) -> @location(0) vec4<f32> {
    // Most pixels are in plain fills, to which egui gives the white corner of its font's texture.
    if all(point.uv == vec2(0.0)) {
        return point.tint;
    }
    // Sampling decodes sRGB, so it is encoded again.
    let light = textureSampleLevel(picture, picture_sampler, point.uv, 0.0);
    let curve = 1.055 * pow(light.rgb, vec3(1.0 / 2.4)) - 0.055;
    let encoded = select(curve, 12.92 * light.rgb, light.rgb < vec3(0.0031308));
    return vec4(encoded, light.a) * point.tint;
}
