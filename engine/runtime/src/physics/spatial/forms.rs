//! The forms of 3D colliders.

use avian3d::{parry::shape::TypedShape, prelude::*};
use bevy::{mesh::PrimitiveTopology, prelude::*};

use super::{avian::hooks::ask_for_contacts, skin::Skins};
use crate::{
    Authored,
    assets::Preparing,
    components::{SourceMesh, underive},
    physics::{
        AwaitingModels, Collider3d, ColliderShape3d,
        form::{Form, REACH, finite, is_even, size, stretch},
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

pub(super) fn await_models(
    preparing: Query<(Entity, Option<&ChildOf>), With<Preparing>>,
    colliders: Query<&Collider3d>,
    mut awaiting: ResMut<AwaitingModels>,
) {
    let owners = preparing
        .iter()
        .flat_map(|(entity, parent)| [entity].into_iter().chain(parent.map(ChildOf::parent)));
    awaiting.0 = colliders.iter_many(owners).any(Collider3d::is_from_mesh);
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
    (meshes, skins): (Res<Assets<Mesh>>, Skins),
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
            let mesh = meshes.get(mesh)?;
            let mut points = points(mesh)?;
            skins.pose(entity, mesh, &mut points);
            let triangles = triangles(mesh, &points)?;
            Some(Form::new(owner, move |fit| {
                wrap(collider.shape, &points, &triangles, fit)
            }))
        });
        match form {
            Some(form) => {
                let is_mesh = colliders.get(owner).is_ok_and(Collider3d::is_from_mesh);
                let mut entity = commands.entity(entity);
                entity.try_insert(form);
                if is_mesh {
                    entity.queue_silenced(ask_for_contacts);
                }
            }
            None if formed.contains(entity) => {
                underive::<Form<Collider>>([entity].into_iter(), &mut commands)
            }
            None => {}
        }
    }
}

fn primitive(collider: &Collider3d, fit: Mat3) -> Option<Collider> {
    let shaped = |by: Vec3| {
        Some(match collider.shape {
            ColliderShape3d::Cuboid { size: sides } => {
                let sides = (sides * by).map(size);
                Collider::cuboid(sides.x, sides.y, sides.z)
            }
            ColliderShape3d::Sphere { radius } => Collider::sphere(size(radius * by.x)),
            ColliderShape3d::Capsule { radius, height } => {
                let (radius, height) = (size(radius * by.x), size(height * by.y));
                match height - 2.0 * radius {
                    straight if straight > 0.0 => Collider::capsule(radius, straight),
                    _ => Collider::sphere(radius),
                }
            }
            ColliderShape3d::Cylinder { radius, height } => {
                Collider::cylinder(size(radius * by.x), size(height * by.y))
            }
            ColliderShape3d::Mesh | ColliderShape3d::ConvexHull => return None,
        })
    };
    let exact = stretch(fit).filter(|by| match collider.shape {
        ColliderShape3d::Cuboid { .. } => true,
        ColliderShape3d::Cylinder { .. } => is_even(by.x, by.z),
        _ => is_even(by.x, by.z) && is_even(by.x, by.y),
    });
    let centred = match exact {
        Some(by) => shaped(by)?,
        None => distorted(&shaped(Vec3::ONE)?, fit)?,
    };
    Some(match (fit * collider.offset.map(finite)).map(finite) {
        Vec3::ZERO => centred,
        offset => Collider::compound(vec![(offset, Quat::IDENTITY, centred)]),
    })
}

/// A hull for a simple shape that `fit` squashes or shears into one of no simple kind.
fn distorted(collider: &Collider, fit: Mat3) -> Option<Collider> {
    const SIDES: u32 = 24;
    let (points, _) = match collider.shape().as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Ball(sphere) => sphere.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
        _ => return None,
    };
    hull(
        points
            .into_iter()
            .map(|point| (fit * point).map(finite))
            .collect(),
    )
}

/// A flat shape has no hull, and parry says so by a panic.
fn hull(points: Vec<Vec3>) -> Option<Collider> {
    crate::guard::guarded(|| Collider::convex_hull(points)).ok()?
}

fn points(mesh: &Mesh) -> Option<Vec<Vec3>> {
    let points = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?;
    Some(
        points
            .as_float3()?
            .iter()
            .copied()
            .map(Vec3::from)
            .collect(),
    )
}

/// A mesh's triangles, if it has any and its points are sound.
fn triangles(mesh: &Mesh, points: &[Vec3]) -> Option<Vec<[u32; 3]>> {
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
    (sound && !triangles.is_empty()).then_some(triangles)
}

fn wrap(
    shape: ColliderShape3d,
    points: &[Vec3],
    triangles: &[[u32; 3]],
    fit: Mat3,
) -> Option<Collider> {
    let points: Vec<Vec3> = points.iter().map(|point| fit * *point).collect();
    (shape == ColliderShape3d::ConvexHull)
        .then(|| hull(points.clone()))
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
                TrimeshFlags::MERGE_DUPLICATE_VERTICES,
            )
            .ok()
        })
}
