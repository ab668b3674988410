//! What lies along a ray or inside a region.

use std::cmp::Reverse;

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine3A, FloatOrd},
    mesh::{Indices, PrimitiveTopology, skinning::SkinnedMesh},
    picking::mesh_picking::ray_cast::{Backfaces, ray_mesh_intersection},
    prelude::*,
    sprite::Anchor,
};
use dunlin_data::EntityId;
use dunlin_engine::components::DrawOrder;
use dunlin_ui::viewport::{Bounds, Hit, Marker, Piece, Ray};

use super::index::{self, Index, Shelf};

/// A pixel of a sprite that is fainter than this is not there.
const FAINT: f32 = 0.05;

/// A visible entity of the world, with the entity of the document that it belongs to and its place.
fn visible(world: &World, entity: Entity) -> Option<(EntityRef<'_>, &EntityId, Affine3A)> {
    let found = world.get_entity(entity).ok()?;
    found
        .get::<InheritedVisibility>()
        .is_none_or(|visible| visible.get())
        .then_some(())?;
    Some((
        found,
        index::owner(world, entity)?.id(),
        found.get::<GlobalTransform>()?.affine(),
    ))
}

pub(super) fn cast(
    world: &World,
    order: &mut DrawOrder,
    ray: &Ray,
    flat: bool,
    most: usize,
    wanted: &dyn Fn(&EntityId) -> bool,
) -> Vec<Hit> {
    let on_ray = |bounds: &Bounds| bounds.entry(ray).is_some();
    let found = world.resource::<Index>().drawn(flat).find(&on_ray);
    let mut candidates: Vec<_> = found
        .filter_map(|(entity, bounds)| {
            Some((bounds.entry(ray)?, bounds.size().length_squared(), entity))
        })
        .collect();
    if flat {
        // Of two things at the same z, the one that is drawn on top comes first.
        let entities = candidates.iter().map(|(.., entity)| *entity).collect();
        let drawn = order.back_to_front(world, &entities);
        let ranks: EntityHashMap<usize> = drawn.into_iter().zip(0..).collect();
        candidates.sort_by_cached_key(|(entry, _, entity)| {
            // Far from the eye, things a little apart in z have the same distance.
            let z = world
                .get::<GlobalTransform>(*entity)
                .map(|place| FloatOrd(place.translation().z));
            (FloatOrd(*entry), Reverse((z, ranks.get(entity).copied())))
        });
    } else {
        // Of two things at the same depth the smaller comes first, since the larger can be clicked elsewhere.
        candidates.sort_unstable_by_key(|(entry, size, entity)| {
            (FloatOrd(*entry), FloatOrd(*size), *entity)
        });
    }
    let mut hits: Vec<(f32, &EntityId)> = Vec::new();
    for (entry, _, entity) in candidates {
        if hits.len() >= most && hits.last().is_none_or(|(farthest, _)| *farthest <= entry) {
            break;
        }
        let Some((entity, id, place)) = visible(world, entity).filter(|(_, id, _)| wanted(id))
        else {
            continue;
        };
        let Some(distance) = meet(world, entity, &place, ray) else {
            continue;
        };
        let distance = if flat { entry } else { distance };
        if !hits
            .iter()
            .any(|(nearer, other)| *other == id && *nearer <= distance)
        {
            hits.retain(|(_, other)| *other != id);
            hits.insert(
                hits.partition_point(|(nearer, _)| *nearer <= distance),
                (distance, id),
            );
            hits.truncate(most);
        }
    }
    let hit = |(distance, id): (f32, &EntityId)| Hit {
        entity: id.clone(),
        point: ray.at(distance),
    };
    hits.into_iter().map(hit).collect()
}

/// How far along `ray` an entity's own shape is.
fn meet(world: &World, entity: EntityRef<'_>, place: &Affine3A, ray: &Ray) -> Option<f32> {
    let mut place = *place;
    // A scale of zero in z leaves a flat thing as visible as ever.
    if place.matrix3.z_axis == Vec3A::ZERO {
        place.matrix3.z_axis = place
            .matrix3
            .x_axis
            .cross(place.matrix3.y_axis)
            .normalize_or_zero()
            * 1e-4;
    }
    let local_from_world = Some(place.inverse()).filter(Affine3A::is_finite)?;
    let local = Ray {
        origin: local_from_world.transform_point3(ray.origin),
        direction: local_from_world.transform_vector3(ray.direction),
    };
    // The direction keeps its scaled length, so that distances along it are the world's.
    let entry = index::drawn_bounds(entity)?.entry(&local)?;
    if let Some(sprite) = entity.get::<Sprite>() {
        let anchor = entity.get::<Anchor>().copied().unwrap_or_default();
        return opacity(world, sprite, anchor, local.at(entry).truncate())
            .is_none_or(|alpha| alpha > FAINT)
            .then_some(entry);
    }
    let handle = entity
        .get::<Mesh3d>()
        .map(|mesh| &mesh.0)
        .or(entity.get::<Mesh2d>().map(|mesh| &mesh.0));
    let mesh = handle.and_then(|handle| world.resource::<Assets<Mesh>>().get(handle));
    // Bones move a mesh on the GPU only, and lines and points have no area, so their box has to do.
    let solid = mesh.filter(|mesh| {
        mesh.primitive_topology() == PrimitiveTopology::TriangleList
            && !entity.contains::<SkinnedMesh>()
    });
    let positions = solid.and_then(|mesh| {
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)
            .ok()?
            .as_float3()
    });
    let (Some(mesh), Some(positions)) = (solid, positions) else {
        return Some(entry);
    };
    let ray = Ray3d::new(ray.origin, Dir3::new(ray.direction).ok()?);
    let both = Backfaces::Include;
    let hit = match mesh.try_indices().ok() {
        Some(Indices::U16(indices)) => {
            ray_mesh_intersection(ray, &place, positions, None, Some(indices), None, both)
        }
        Some(Indices::U32(indices)) => {
            ray_mesh_intersection(ray, &place, positions, None, Some(indices), None, both)
        }
        None => ray_mesh_intersection::<u32>(ray, &place, positions, None, None, None, both),
    };
    hit.map(|hit| hit.distance)
}

/// The alpha of a sprite's image at a point of its own space, where that can be known.
fn opacity(world: &World, sprite: &Sprite, anchor: Anchor, at: Vec2) -> Option<f32> {
    let images = world.resource::<Assets<Image>>();
    let image = images
        .get(&sprite.image)
        .filter(|_| sprite.image_mode == SpriteImageMode::Auto)?;
    let pixel = sprite
        .compute_pixel_space_point(at, anchor, images, world.get_resource()?)
        .ok()?;
    Some(
        image
            .get_color_at(pixel.x as u32, pixel.y as u32)
            .ok()?
            .alpha(),
    )
}

pub(super) fn pieces(world: &World, shelf: &Shelf, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece> {
    let pieces = shelf.find(near).filter_map(|(entity, _)| {
        let (entity, id, world_from_local) = visible(world, entity)?;
        Some(Piece {
            entity: id.clone(),
            world_from_local,
            bounds: index::drawn_bounds(entity)?,
        })
    });
    pieces.collect()
}

pub(super) fn markers(world: &World, most: usize, near: &dyn Fn(&Bounds) -> bool) -> Vec<Marker> {
    let found = world
        .resource::<Index>()
        .marked()
        .iter()
        .flat_map(|shelf| shelf.find(near));
    // Hidden ones count towards a limit too, or a hidden crowd would be walked in every frame.
    let markers = found
        .take(most.saturating_mul(8))
        .filter_map(|(entity, _)| {
            let (entity, id, place) = visible(world, entity)?;
            Some(Marker {
                entity: id.clone(),
                kind: index::marker_kind(entity),
                position: place.translation.into(),
            })
        });
    markers.take(most).collect()
}
