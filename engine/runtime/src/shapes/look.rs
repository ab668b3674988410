//! The mesh and the material that fill a shape.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::{
    asset::RenderAssetUsages,
    math::Affine2,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    sprite_render::AlphaMode2d,
    transform::helper::TransformHelper,
};
use dunlin_geometry::Polygon;

use super::{ShapeGeometry, WorldShape, texture::Tiles};
use crate::components::{Shared, underive};

/// Marks an entity whose mesh is its shape's.
#[derive(Component)]
pub(super) struct Filled;

type Fill = (Filled, Mesh2d, MeshMaterial2d<ColorMaterial>);

impl WorldShape {
    fn is_drawn(&self) -> bool {
        self.debug_mesh || self.texture.is_some()
    }

    /// The tint starts white, as a texture needs, and a white checkerboard would glare.
    fn checkerboard_tint(&self) -> Color {
        let is_white = self.tint.to_linear().to_vec3().abs_diff_eq(Vec3::ONE, 1e-4);
        if is_white {
            Color::srgba(0.45, 0.53, 0.62, self.tint.alpha())
        } else {
            self.tint
        }
    }
}

pub(super) fn mesh(
    shapes: Query<
        (Entity, &WorldShape, Ref<ShapeGeometry>, Has<Filled>),
        Or<(Changed<WorldShape>, Changed<ShapeGeometry>)>,
    >,
    orphans: Query<(), (With<Filled>, Without<ShapeGeometry>)>,
    mut removed: RemovedComponents<ShapeGeometry>,
    (mut meshes, mut shared): (ResMut<Assets<Mesh>>, Local<Shared<Mesh>>),
    mut commands: Commands,
) {
    underive::<Fill>(
        removed.read().filter(|entity| orphans.contains(*entity)),
        &mut commands,
    );
    for (entity, shape, geometry, filled) in &shapes {
        if shape.is_drawn() && filled && !geometry.is_changed() {
            continue;
        }
        let polygon = geometry.polygon();
        let mesh = || shared.try_get(&mut meshes, &digest(polygon), || triangulate(polygon));
        match shape.is_drawn().then(mesh).flatten() {
            Some(mesh) => {
                commands.entity(entity).try_insert((Filled, Mesh2d(mesh)));
            }
            None if filled => underive::<Fill>([entity].into_iter(), &mut commands),
            None => {}
        }
    }
}

/// Tells polygons apart, at less cost than their text would.
fn digest(polygon: &Polygon) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (_, ring) in polygon.rings() {
        let bits = ring
            .iter()
            .flat_map(|point| point.to_array().map(f32::to_bits));
        Vec::from_iter(bits).hash(&mut hasher);
    }
    hasher.finish()
}

/// Texture coordinates are positions, which the material scales.
fn triangulate(polygon: &Polygon) -> Option<Mesh> {
    let triangles = Some(polygon.triangles()).filter(|triangles| !triangles.indices.is_empty())?;
    let positions: Vec<Vec3> = triangles
        .vertices
        .iter()
        .map(|point| point.extend(0.0))
        .collect();
    let mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, triangles.vertices)
    .with_inserted_indices(Indices::U32(triangles.indices.into_flattened()));
    Some(mesh)
}

pub(super) fn material(
    changed: Query<
        Entity,
        (
            With<Filled>,
            Or<(
                Changed<WorldShape>,
                Added<Filled>,
                Changed<Transform>,
                Changed<GlobalTransform>,
            )>,
        ),
    >,
    shapes: Query<(Entity, &WorldShape, Option<&MeshMaterial2d<ColorMaterial>>), With<Filled>>,
    places: TransformHelper,
    (mut tiles, mut images, mut events): (
        ResMut<Tiles>,
        ResMut<Assets<Image>>,
        MessageReader<AssetEvent<Image>>,
    ),
    (mut materials, mut shared): (
        If<ResMut<Assets<ColorMaterial>>>,
        Local<Shared<ColorMaterial>>,
    ),
    mut commands: Commands,
) {
    let mut due: Vec<Entity> = changed.iter().collect();
    let stale = tiles.forget(events.read());
    if !stale.is_empty() {
        let uses = |shape: &WorldShape| {
            shape
                .texture
                .as_ref()
                .is_some_and(|texture| stale.contains(&texture.id()))
        };
        due.extend(
            shapes
                .iter()
                .filter(|(_, shape, _)| uses(shape))
                .map(|(entity, ..)| entity),
        );
    }
    for (entity, shape, present) in shapes.iter_many(due) {
        let textured = shape
            .texture
            .as_ref()
            .and_then(|texture| tiles.repeating(texture.id(), &mut images));
        let ((texture, size), color) = match textured {
            Some((texture, pixels)) => ((texture, pixels * shape.texture_scale), shape.tint),
            None => (tiles.checkerboard(&mut images), shape.checkerboard_tint()),
        };
        let place = places
            .compute_global_transform(entity)
            .unwrap_or_default()
            .affine()
            .matrix3;
        // Rounded, so that a shape that only turns keeps its material.
        let scale =
            (Vec2::new(place.x_axis.length(), place.y_axis.length()) * 1024.0).round() / 1024.0;
        let per_unit = scale / size * Vec2::new(1.0, -1.0);
        let material = shared.get(&mut materials, &(color, texture.id(), per_unit), || {
            ColorMaterial {
                color,
                // Blended things are sorted along with sprites; an opaque one would hide a sprite of equal z.
                alpha_mode: AlphaMode2d::Blend,
                uv_transform: Affine2::from_scale(per_unit),
                texture: Some(texture.clone()),
            }
        });
        if present.is_none_or(|present| present.0 != material) {
            commands.entity(entity).try_insert(MeshMaterial2d(material));
        }
    }
}
