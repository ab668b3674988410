//! The forms of 3D colliders.

use avian3d::prelude::*;
use bevy::{mesh::PrimitiveTopology, prelude::*};

use crate::{
    Authored,
    assets::Preparing,
    components::{SourceMesh, underive},
    physics::{
        Collider3d, ColliderShape3d,
        form::{Form, REACH, finite, size},
    },
};

impl Collider3d {
    fn is_from_mesh(&self) -> bool {
        matches!(
            self.shape,
            ColliderShape3d::Mesh | ColliderShape3d::ConvexHull
        )
    }
}

/// Whether no collider waits for its model. Until then nothing moves, or it would fall through the floor.
pub(super) fn have_meshes(
    preparing: Query<(Entity, Option<&ChildOf>), With<Preparing>>,
    colliders: Query<&Collider3d>,
) -> bool {
    let owners = preparing
        .iter()
        .flat_map(|(entity, parent)| [entity].into_iter().chain(parent.map(ChildOf::parent)));
    !colliders.iter_many(owners).any(Collider3d::is_from_mesh)
}

/// Each mesh of a model has a collider of its own, so that it can have a surface of its own.
pub(super) fn derive(
    changed: Query<Entity, Changed<Collider3d>>,
    new_meshes: Query<Entity, Or<(Changed<SourceMesh>, (Changed<Mesh3d>, Without<SourceMesh>))>>,
    shown: Query<(&Mesh3d, Option<&SourceMesh>)>,
    (mut removed, mut meshless): (RemovedComponents<Collider3d>, RemovedComponents<Mesh3d>),
    (colliders, formed): (Query<&Collider3d>, Query<(), With<Form<Collider>>>),
    parts: Query<&ChildOf, (Without<Authored>, Without<Collider3d>)>,
    children: Query<&Children>,
    meshes: Res<Assets<Mesh>>,
    mut commands: Commands,
) {
    let mut due: Vec<Entity> = changed.iter().chain(removed.read()).collect();
    let mut next = 0;
    while let Some(&entity) = due.get(next) {
        due.extend(
            children
                .get(entity)
                .into_iter()
                .flatten()
                .filter(|child| parts.contains(**child)),
        );
        next += 1;
    }
    let owner_of = |entity| {
        std::iter::successors(Some(entity), |part| Some(parts.get(*part).ok()?.parent()))
            .last()
            .unwrap_or(entity)
    };
    let wants_mesh = |entity: &Entity| {
        colliders
            .get(owner_of(*entity))
            .is_ok_and(Collider3d::is_from_mesh)
    };
    due.extend(new_meshes.iter().chain(meshless.read()).filter(wants_mesh));

    for entity in due {
        let owner = owner_of(entity);
        let form = colliders.get(owner).ok().cloned().and_then(|collider| {
            if !collider.is_from_mesh() {
                return (entity == owner)
                    .then(|| Form::new(owner, move |fit| primitive(&collider, fit)));
            }
            let (drawn, source) = shown.get(entity).ok()?;
            let mesh = source.map_or(&drawn.0, |source| &source.handle);
            let (points, triangles) = triangles(meshes.get(mesh)?)?;
            Some(Form::new(owner, move |fit| {
                wrap(collider.shape, &points, &triangles, fit)
            }))
        });
        match form {
            Some(form) => {
                commands.entity(entity).try_insert(form);
            }
            None if formed.contains(entity) => {
                underive::<Form<Collider>>([entity].into_iter(), &mut commands)
            }
            None => {}
        }
    }
}

fn primitive(collider: &Collider3d, fit: Mat3) -> Option<Collider> {
    let centred = match collider.shape {
        ColliderShape3d::Cuboid { size: sides } => {
            Collider::cuboid(size(sides.x), size(sides.y), size(sides.z))
        }
        ColliderShape3d::Sphere { radius } => Collider::sphere(size(radius)),
        ColliderShape3d::Capsule { radius, height } => match size(height) - 2.0 * size(radius) {
            straight if straight > 0.0 => Collider::capsule(size(radius), straight),
            _ => Collider::sphere(size(radius)),
        },
        ColliderShape3d::Cylinder { radius, height } => {
            Collider::cylinder(size(radius), size(height))
        }
        ColliderShape3d::Mesh | ColliderShape3d::ConvexHull => return None,
    };
    Some(match fit * collider.offset.map(finite) {
        Vec3::ZERO => centred,
        offset => Collider::compound(vec![(offset, Quat::IDENTITY, centred)]),
    })
}

/// A mesh's points and triangles, if it has any and they are sound.
fn triangles(mesh: &Mesh) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let points = mesh
        .try_attribute(Mesh::ATTRIBUTE_POSITION)
        .ok()?
        .as_float3()?;
    let points: Vec<Vec3> = points.iter().copied().map(Vec3::from).collect();
    let indices: Vec<usize> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().collect(),
        None => (0..points.len()).collect(),
    };
    let stride = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => 3,
        PrimitiveTopology::TriangleStrip => 1,
        _ => return None,
    };
    let triangles = indices
        .array_windows()
        .step_by(stride)
        .enumerate()
        .filter_map(|(number, &[a, b, c])| {
            // Every other triangle of a strip winds backwards.
            let (a, b) = if stride == 1 && number % 2 == 1 {
                (b, a)
            } else {
                (a, b)
            };
            let [p, q, r] = [points.get(a)?, points.get(b)?, points.get(c)?];
            ((q - p).cross(r - p) != Vec3::ZERO).then_some([a, b, c].map(|index| index as u32))
        });
    let triangles: Vec<_> = triangles.collect();
    let sound = points
        .iter()
        .all(|point| point.abs().cmple(Vec3::splat(REACH)).all());
    (sound && !triangles.is_empty()).then_some((points, triangles))
}

fn wrap(
    shape: ColliderShape3d,
    points: &[Vec3],
    triangles: &[[u32; 3]],
    fit: Mat3,
) -> Option<Collider> {
    let points: Vec<Vec3> = points.iter().map(|point| fit * *point).collect();
    // A flat mesh has no hull, and parry says so by a panic.
    let hull = || {
        crate::guard::guarded(|| Collider::convex_hull(points.clone()))
            .ok()
            .flatten()
    };
    (shape == ColliderShape3d::ConvexHull)
        .then(hull)
        .flatten()
        .or_else(|| {
            let outwards = |&[a, b, c]: &[u32; 3]| {
                if fit.determinant() < 0.0 {
                    [b, a, c]
                } else {
                    [a, b, c]
                }
            };
            Collider::try_trimesh_with_config(
                points,
                triangles.iter().map(outwards).collect(),
                TrimeshFlags::FIX_INTERNAL_EDGES,
            )
            .ok()
        })
}
