// An endless grid in a plane through the origin, drawn over the whole screen at the plane's own depth.

#import bevy_pbr::mesh_view_bindings::view

struct Grid {
    // The plane's axes, and the colours of the lines along them.
    u: vec4<f32>,
    v: vec4<f32>,
    u_color: vec4<f32>,
    v_color: vec4<f32>,
    // The size of the smallest cells, and how far they have given way to those ten times larger.
    cell: f32,
    fade: f32,
    // The distance at which it has faded away. Zero in an orthographic view, where it never does.
    reach: f32,
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) screen: vec2<f32>,
}

struct Pixel {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid: Grid;

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Corner {
    return Corner(vec4(position.xy, 0.5, 1.0), position.xy);
}

// How much of a pixel the lines `cell` apart cover. They vanish before they are close enough to shimmer.
fn lines(at: vec2<f32>, pixel: vec2<f32>, cell: f32) -> f32 {
    let gap = abs(fract(at / cell + 0.5) - 0.5) * cell / pixel;
    let cover = saturate(1.0 - gap) * smoothstep(vec2(2.0), vec2(12.0), cell / pixel);
    return max(cover.x, cover.y);
}

// The three sizes of cell together.
fn all_lines(at: vec2<f32>, pixel: vec2<f32>) -> f32 {
    let fine = lines(at, pixel, grid.cell) * mix(0.13, 0.0, grid.fade);
    let medium = lines(at, pixel, grid.cell * 10.0) * mix(0.3, 0.13, grid.fade);
    let coarse = lines(at, pixel, grid.cell * 100.0) * 0.3;
    return max(fine, max(medium, coarse));
}

@fragment
fn fragment(corner: Corner) -> Pixel {
    let perspective = grid.reach > 0.0;
    let across = corner.screen / vec2(view.clip_from_view[0][0], view.clip_from_view[1][1]);
    let start = (view.world_from_view * vec4(select(across, vec2(0.0), perspective), 0.0, 1.0)).xyz;
    let heading = (view.world_from_view * vec4(select(vec2(0.0), across, perspective), -1.0, 0.0)).xyz;
    let normal = cross(grid.u.xyz, grid.v.xyz);
    let slope = dot(heading, normal);
    let ahead = -dot(start, normal) / select(slope, 1e-8, abs(slope) < 1e-8);
    let point = start + heading * ahead;

    let at = vec2(dot(point, grid.u.xyz), dot(point, grid.v.xyz));
    let dx = dpdx(at);
    let dy = dpdy(at);
    let pixel = max(sqrt(dx * dx + dy * dy), vec2(1e-9));
    // Each line has a shadow, which shows where the background is as bright as the line.
    let light = all_lines(at, pixel);
    let cover = light + all_lines(at - 0.5 * dx - dy, pixel) * 1.5 * (1.0 - light);
    var color = vec4(vec3(0.3 * light / max(cover, 1e-6)), cover);
    let on_axis = saturate(1.25 - abs(at) / pixel);
    color = mix(color, vec4(grid.u_color.rgb, 0.65), on_axis.y);
    color = mix(color, vec4(grid.v_color.rgb, 0.65), on_axis.x);

    // A floor that lies in the plane wins, so that the two do not flicker.
    var behind = ahead + max(pixel.x, pixel.y) * 0.5;
    if perspective {
        let near = 1.0 - saturate(distance(point, start) / grid.reach);
        color.a *= near * near * step(0.0, ahead);
        behind = ahead * 1.002;
    }
    if color.a < 0.002 {
        discard;
    }
    let clip = view.clip_from_view * vec4(0.0, 0.0, -behind, 1.0);
    return Pixel(color, clamp(clip.z / clip.w, 1e-7, 1.0));
}
