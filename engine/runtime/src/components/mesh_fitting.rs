//! Gives a shape or a part of a model a copy of its mesh where Bevy would draw the original wrongly.

use bevy::{
    asset::{AssetEventSystems, RenderAssetUsages},
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, UvChannel, VertexAttributeValues},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::render_resource::Face,
};

use super::{
    Shared,
    material::{self, Coordinates, MaterialTextures, TextureSlot, UvSet},
};

/// The mesh that an entity was given. Its `Mesh3d` may be a copy, which is only for drawing.
#[derive(Component)]
pub(crate) struct SourceMesh {
    pub handle: Handle<Mesh>,
    /// What was last put in the `Mesh3d`, and how it differs.
    shown: (AssetId<Mesh>, Fit),
}

impl SourceMesh {
    pub(super) fn new(handle: Handle<Mesh>) -> Self {
        let shown = (handle.id(), Fit::default());
        Self { handle, shown }
    }
}

/// What a mesh must have done to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Fit {
    /// A mirrored scale turns the triangles inside out.
    reverse_winding: bool,
    /// Without them a normal texture does nothing, and anisotropy is drawn white.
    add_tangents: bool,
    /// With them and no normal texture, Bevy lights the back of a surface as its front.
    remove_tangents: bool,
    /// Without them the shader for anisotropy does not compile.
    add_uvs: bool,
    /// Without them the shadow of a masked material does not compile.
    add_second_uvs: bool,
    baked_uvs: Option<[Coordinates; 2]>,
}

pub(super) fn plugin(app: &mut App) {
    let fit = fit_meshes
        .after(TransformSystems::Propagate)
        .after(material::Texturing)
        .before(AssetEventSystems);
    app.add_systems(PostUpdate, fit);
}

type Material = MeshMaterial3d<StandardMaterial>;

fn fit_meshes(
    mut entities: ParamSet<(
        Query<
            Entity,
            (
                With<SourceMesh>,
                Or<(
                    Changed<GlobalTransform>,
                    Changed<Mesh3d>,
                    Changed<SourceMesh>,
                    Changed<Material>,
                    AssetChanged<Material>,
                )>,
            ),
        >,
        Query<(
            &mut SourceMesh,
            &mut Mesh3d,
            Ref<GlobalTransform>,
            Option<&Material>,
        )>,
        Query<(Entity, &SourceMesh)>,
    )>,
    (materials, textures): (If<Res<Assets<StandardMaterial>>>, Res<MaterialTextures>),
    (mut meshes, mut events): (ResMut<Assets<Mesh>>, MessageReader<AssetEvent<Mesh>>),
    mut copies: Local<HashMap<AssetId<Mesh>, Shared<Mesh>>>,
) {
    let mut due: Vec<Entity> = entities.p0().iter().collect();
    let outdated = events.read().filter_map(|event| match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => copies.remove(&id).map(|_| id),
        _ => None,
    });
    let outdated: HashSet<_> = outdated.filter(|id| meshes.contains(*id)).collect();
    if !outdated.is_empty() {
        let all = entities.p2();
        let users = all.iter().filter(|it| outdated.contains(&it.1.handle.id()));
        due.extend(users.map(|(entity, _)| entity));
    }

    let mut entities = entities.p1();
    let mut due = entities.iter_many_mut(due);
    while let Some((mut source, mut shown, place, material)) = due.fetch_next() {
        if shown.id() != source.shown.0 {
            // The game has given it another mesh.
            *source = SourceMesh::new(shown.0.clone());
        }
        let id = source.handle.id();
        let material = material.and_then(|it| Some((it.id(), materials.get(it)?)));
        // Bevy 0.19 sorts what is see-through by where it was when its mesh last changed.
        if place.is_changed() && material.is_some_and(|(_, it)| is_see_through(it)) {
            shown.set_changed();
        }
        let fit = meshes
            .get(id)
            .filter(|mesh| mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD))
            .map(|mesh| Fit::of(mesh, &place, material, &textures))
            .unwrap_or_default();
        if fit == source.shown.1 && !outdated.contains(&id) {
            continue;
        }
        let copy = (fit != Fit::default()).then(|| {
            let make = |meshes: &Assets<Mesh>| Some(fit.apply(meshes.get(id)?));
            (copies.entry(id).or_default()).derived(&mut meshes, &fit, make)
        });
        shown.0 = copy.flatten().unwrap_or_else(|| source.handle.clone());
        // A collider follows the source, which is as it was.
        source.bypass_change_detection().shown = (shown.id(), fit);
    }
}

fn is_see_through(material: &StandardMaterial) -> bool {
    !matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_))
        || material.specular_transmission > 0.0
}

impl Fit {
    fn of(
        mesh: &Mesh,
        place: &GlobalTransform,
        material: Option<(AssetId<StandardMaterial>, &StandardMaterial)>,
        textures: &MaterialTextures,
    ) -> Self {
        let is_mirrored = place.affine().matrix3.determinant() < 0.0;
        let Some((id, material)) = material else {
            return Self {
                reverse_winding: is_mirrored,
                ..default()
            };
        };
        let has_tangents = mesh.contains_attribute(Mesh::ATTRIBUTE_TANGENT);
        let needs_tangents = material.normal_map_texture.is_some()
            || material.depth_map.is_some()
            || material.anisotropy_strength > 0.0
            || textures.has(id, TextureSlot::ClearcoatNormal);
        Self {
            // Bevy's loader has made up for the mirrored nodes of a file, by culling their fronts.
            reverse_winding: is_mirrored != (material.cull_mode == Some(Face::Front)),
            add_tangents: needs_tangents && !has_tangents,
            remove_tangents: material.double_sided && has_tangents && !needs_tangents,
            add_uvs: material.anisotropy_strength > 0.0
                && !mesh.contains_attribute(Mesh::ATTRIBUTE_UV_0),
            add_second_uvs: material.base_color_channel == UvChannel::Uv1
                && !mesh.contains_attribute(Mesh::ATTRIBUTE_UV_1),
            baked_uvs: textures.baked_uvs(id),
        }
    }

    fn apply(self, source: &Mesh) -> Mesh {
        let mut mesh = match source.primitive_topology() {
            PrimitiveTopology::TriangleStrip => strip_to_list(source),
            _ => source.clone(),
        };
        if self.add_tangents {
            add_tangents(&mut mesh);
        }
        if self.remove_tangents {
            mesh.remove_attribute(Mesh::ATTRIBUTE_TANGENT);
        }
        if self.add_uvs {
            let zeros = vec![Vec2::ZERO; mesh.count_vertices()];
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, zeros);
        }
        if self.add_second_uvs {
            let first = uvs(&mesh, UvSet::First);
            set_uvs(&mut mesh, Mesh::ATTRIBUTE_UV_1, first);
        }
        if let Some(baked) = self.baked_uvs {
            let [first, second] = baked.map(|Coordinates { set, transform }| {
                let moved = |uv| transform.transform_point2(uv);
                uvs(&mesh, set).map(|all| all.into_iter().map(moved).collect())
            });
            set_uvs(&mut mesh, Mesh::ATTRIBUTE_UV_0, first);
            set_uvs(&mut mesh, Mesh::ATTRIBUTE_UV_1, second);
        }
        if self.reverse_winding {
            reverse_winding(&mut mesh);
        }
        mesh
    }
}

fn uvs(mesh: &Mesh, set: UvSet) -> Option<Vec<Vec2>> {
    let second = mesh.attribute(Mesh::ATTRIBUTE_UV_1);
    let values = second.filter(|_| set == UvSet::Second);
    match values.or(mesh.attribute(Mesh::ATTRIBUTE_UV_0))? {
        VertexAttributeValues::Float32x2(all) => {
            Some(all.iter().copied().map(Vec2::from).collect())
        }
        _ => None,
    }
}

fn set_uvs(mesh: &mut Mesh, attribute: MeshVertexAttribute, values: Option<Vec<Vec2>>) {
    if let Some(values) = values {
        mesh.insert_attribute(attribute, values);
    }
}

/// Where the texture coordinates give no direction, any along the surface will do.
fn add_tangents(mesh: &mut Mesh) {
    let normals = mesh.attribute(Mesh::ATTRIBUTE_NORMAL);
    let Some(normals) = normals.and_then(|it| it.as_float3()).map(<[_]>::to_vec) else {
        return;
    };
    let count = mesh.count_vertices();
    // The generator follows indices without checking them.
    let is_sound = (mesh.indices()).is_none_or(|all| all.iter().all(|index| index < count));
    if is_sound {
        mesh.generate_tangents().ok();
    }
    let generated = match mesh.remove_attribute(Mesh::ATTRIBUTE_TANGENT) {
        Some(VertexAttributeValues::Float32x4(tangents)) => tangents,
        _ => Vec::new(),
    };
    let tangent = |(at, normal): (usize, [f32; 3])| {
        let normal = Vec3::from(normal).normalize_or(Vec3::Z);
        let own = generated.get(at).copied().map(Vec4::from);
        own.filter(|own| own.truncate().cross(normal).length_squared() > 1e-6)
            .unwrap_or_else(|| normal.any_orthonormal_vector().extend(1.0))
    };
    let tangents: Vec<Vec4> = normals.into_iter().enumerate().map(tangent).collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
}

/// Bevy's own way passes over a mesh without indices.
fn reverse_winding(mesh: &mut Mesh) {
    if mesh.primitive_topology() == PrimitiveTopology::TriangleList {
        let mut indices = indices(mesh);
        (indices.chunks_exact_mut(3)).for_each(|corners| corners.swap(1, 2));
        mesh.insert_indices(Indices::U32(indices));
    }
}

/// A strip can neither be reversed nor be given tangents.
fn strip_to_list(strip: &Mesh) -> Mesh {
    let indices = indices(strip);
    // The winding alternates along a strip.
    let triangles = (indices.array_windows().enumerate())
        .flat_map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] });
    let mut list = Mesh::new(PrimitiveTopology::TriangleList, strip.asset_usage);
    list.insert_indices(Indices::U32(triangles.collect()));
    for (attribute, values) in strip.attributes() {
        list.insert_attribute(*attribute, values.clone());
    }
    if let Some(targets) = strip.morph_targets() {
        list.set_morph_targets(targets.clone());
    }
    list.set_skinned_mesh_bounds(strip.skinned_mesh_bounds().cloned());
    list
}

fn indices(mesh: &Mesh) -> Vec<u32> {
    match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..mesh.count_vertices() as u32).collect(),
    }
}
