//! The 3D grid, which passes behind the scene's entities.

use bevy::{
    asset::uuid_handle,
    camera::visibility::{NoFrustumCulling, RenderLayers},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use dunlin_ui::viewport::{self, Lens};

use super::EDITOR_LAYER;

const SHADER: Handle<Shader> = uuid_handle!("6f0c1b52-93a7-4d0e-8c5f-2d71be4a90c3");

/// The fields are those of `Grid` in the shader.
#[derive(Asset, AsBindGroup, Clone, Default, PartialEq, TypePath)]
struct Grid {
    #[uniform(0)]
    u: Vec4,
    #[uniform(0)]
    v: Vec4,
    #[uniform(0)]
    u_color: Vec4,
    #[uniform(0)]
    v_color: Vec4,
    #[uniform(0)]
    cell: f32,
    #[uniform(0)]
    fade: f32,
    #[uniform(0)]
    reach: f32,
}

impl Material for Grid {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// It is drawn before everything else that is transparent.
    fn depth_bias(&self) -> f32 {
        -1e9
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

#[derive(Resource)]
struct Drawn(Entity, Handle<Grid>);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Grid>::default());
    let world = app.world_mut();
    let shader = Shader::from_wgsl(include_str!("grid.wgsl"), "dunlin/grid.wgsl");
    if let Err(error) = world
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, shader)
    {
        error!("the grid's shader cannot be set: {error}");
    }
    // The shader takes the corners as those of the screen.
    let mesh = world
        .resource_mut::<Assets<Mesh>>()
        .add(Rectangle::new(2.0, 2.0));
    let material = world.resource_mut::<Assets<Grid>>().add(Grid::default());
    let layers = RenderLayers::layer(EDITOR_LAYER);
    let entity = world
        .spawn((
            Mesh3d(mesh),
            MeshMaterial3d(material.clone()),
            layers,
            NoFrustumCulling,
            Visibility::Hidden,
        ))
        .id();
    world.insert_resource(Drawn(entity, material));
}

/// Shows the grid that suits `lens`, or none.
pub(super) fn set(world: &mut World, lens: Option<&Lens>) {
    let Drawn(entity, material) = world.resource::<Drawn>();
    let (entity, material) = (*entity, material.id());
    if let Some(mut visibility) = world.get_mut::<Visibility>(entity) {
        visibility.set_if_neq(if lens.is_some() {
            Visibility::Visible
        } else {
            Visibility::Hidden
        });
    }
    let mut materials = world.resource_mut::<Assets<Grid>>();
    if let Some(grid) = lens
        .map(fit)
        .filter(|grid| materials.get(material) != Some(grid))
        && let Some(mut present) = materials.get_mut(material)
    {
        *present = grid;
    }
}

fn fit(lens: &Lens) -> Grid {
    let normal = lens.ground().max_position();
    let [u, v] = [1, 2].map(|next| (normal + next) % 3);
    let color = |axis: usize| {
        let [red, green, blue, _] = viewport::colors().axes[axis].to_array();
        Color::srgb_u8(red, green, blue).to_linear().to_vec4()
    };
    let perspective = lens.projection == viewport::Projection::Perspective;
    let span = if perspective {
        lens.height.max(lens.eye.y.abs())
    } else {
        lens.height
    };
    let level = (span / 8.0).log10();
    Grid {
        u: Vec3::AXES[u].extend(0.0),
        v: Vec3::AXES[v].extend(0.0),
        u_color: color(u),
        v_color: color(v),
        cell: 10_f32.powf(level.floor()),
        fade: level - level.floor(),
        reach: if perspective { span * 12.0 } else { 0.0 },
    }
}
