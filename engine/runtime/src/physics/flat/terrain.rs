//! The edges of a shape, and what each does to a contact.

use bevy::{ecs::entity::EntityHashSet, math::Affine2, prelude::*};
use dunlin_geometry::{Edge, EdgeId, Ring};

use crate::{
    Properties,
    components::underive,
    physics::surface::{Finish, Verdict},
    shapes::{Seams, ShapeGeometry, SolidEdge, WorldShapeSolid},
};

/// How near an edge a contact must be to be on it, in world units.
const ON_EDGE: f32 = 0.5;
/// A body that is deeper than this in a one-way edge has come from behind it.
const ONE_WAY_DEPTH: f32 = 6.0;
/// A body that is deeper than this in a seam is stuck, and needs the push.
const SEAM_DEPTH: f32 = 2.0;

#[derive(Component)]
pub(super) struct Terrain {
    sides: Vec<Side>,
}

struct Side {
    edge: Edge,
    one_way: bool,
    finish: Option<Finish>,
}

/// Where another collider meets a shape, in the world.
pub(super) struct Contact {
    /// On the shape's surface.
    pub point: Vec2,
    /// Out of the shape.
    pub normal: Vec2,
    pub depth: f32,
    /// How deep it may be in a one-way edge and still be held, where that is more than usual.
    pub leeway: f32,
    /// Whether the other ignores one-way edges.
    pub dropping: bool,
}

pub(super) fn derive(
    changed: Query<Entity, Or<(Changed<ShapeGeometry>, Changed<WorldShapeSolid>)>>,
    (mut shapeless, mut softened): (
        RemovedComponents<ShapeGeometry>,
        RemovedComponents<WorldShapeSolid>,
    ),
    shapes: Query<(Entity, &ShapeGeometry, Option<&Seams>)>,
    solids: Query<&WorldShapeSolid>,
    properties: Res<Properties>,
    mut commands: Commands,
) {
    underive::<Terrain>(shapeless.read(), &mut commands);
    let changed: EntityHashSet = changed.iter().chain(softened.read()).collect();
    if changed.is_empty() && !properties.is_changed() {
        return;
    }
    for (entity, geometry, seams) in &shapes {
        let source = geometry.source().unwrap_or(entity);
        if properties.is_changed() || changed.contains(&entity) || changed.contains(&source) {
            let listed = match solids.get(entity) {
                Ok(own) if own.edges.is_empty() => solids.get(source).ok(),
                own => own.ok(),
            };
            let listed = listed.map_or(&[][..], |solid| &solid.edges);
            let seams = seams.map_or(&[][..], |seams| &seams.0);
            let is_face = |edge: &Edge| seams.iter().all(|seam| id_of(seam) != edge.id);
            let sides = geometry.polygon().edges().filter(is_face).map(|edge| {
                let data = listed.iter().rfind(|data| id_of(data) == edge.id);
                Side {
                    edge,
                    one_way: data.is_some_and(|data| data.one_way),
                    finish: data.and_then(|data| Finish::linked(&data.surface, &properties)),
                }
            });
            commands.entity(entity).try_insert(Terrain {
                sides: sides.collect(),
            });
        }
    }
}

fn id_of(edge: &SolidEdge) -> EdgeId {
    EdgeId {
        ring: edge
            .hole
            .map_or(Ring::Outline, |hole| Ring::Hole(hole as usize)),
        index: edge.index as usize,
    }
}

impl Terrain {
    pub fn judge(&self, world_from_local: Affine2, contact: &Contact) -> Verdict {
        let local_from_world = world_from_local.inverse();
        let axes = local_from_world.matrix2;
        let point = local_from_world.transform_point2(contact.point);
        let reach = ON_EDGE * axes.x_axis.length().max(axes.y_axis.length());
        let near = self.sides.iter().filter(|Side { edge, .. }| {
            let boxed = point.cmpge(edge.start.min(edge.end) - reach).all()
                && point.cmple(edge.start.max(edge.end) + reach).all();
            boxed && edge.nearest(point).distance(point) <= reach
        });
        let near: Vec<(&Side, Vec2)> = near
            .map(|side| {
                (
                    side,
                    (axes.transpose() * side.edge.normal).normalize_or_zero(),
                )
            })
            .collect();
        let facing = |(_, normal): &&(&Side, Vec2)| normal.dot(contact.normal);
        // Of two edges in line, the one that the point is on.
        let rank = |found: &&(&Side, Vec2)| {
            facing(found) - 1e-3 * found.0.edge.nearest(point).distance(point) / reach
        };
        let best = near.iter().max_by(|a, b| rank(a).total_cmp(&rank(b)));

        if let Some(found @ (side, _)) = best.filter(|(side, _)| side.one_way) {
            let lands = !contact.dropping
                && facing(&found) > 0.5
                && contact.depth < ONE_WAY_DEPTH.max(contact.leeway);
            return if lands {
                Verdict::Block(side.finish)
            } else {
                Verdict::Pass
            };
        }
        let inside = near
            .iter()
            .fold(point, |point, (side, _)| point - side.edge.normal * reach);
        // The convex parts meet in seams, whose normals no edge or corner has. A box would trip on them.
        let is_real = best.is_some_and(|found| facing(&found) > 0.985)
            || near
                .iter()
                .any(|(_, a)| near.iter().any(|(_, b)| is_between(*a, contact.normal, *b)));
        if self.is_behind_one_way(inside) || (!is_real && contact.depth < SEAM_DEPTH) {
            return Verdict::Pass;
        }
        Verdict::Block(best.and_then(|(side, _)| side.finish))
    }

    /// Whether a contact is with the start of an edge that something only slides onto, as where two floors meet.
    ///
    /// `lowest` gives the least distance of that thing along a direction.
    pub fn is_skimmed(
        &self,
        world_from_local: Affine2,
        contact: &Contact,
        velocity: Vec2,
        lowest: impl Fn(Vec2) -> f32,
    ) -> bool {
        /// What reaches deeper than this below an edge really runs into its end.
        const DEPTH: f32 = 1.0;
        let normals = world_from_local.matrix2.inverse().transpose();
        let skims = |Side { edge, .. }: &Side| {
            let [a, b] = [edge.start, edge.end].map(|end| world_from_local.transform_point2(end));
            let (start, end) = if velocity.dot(b - a) > 0.0 {
                (a, b)
            } else {
                (b, a)
            };
            if start.distance(contact.point) > 2.0 * DEPTH {
                return false;
            }
            let [along, up] = [end - start, normals * edge.normal].map(Vec2::normalize_or_zero);
            contact.normal.dot(along) < -0.01
                && velocity.dot(along) > 4.0 * velocity.dot(up).abs()
                && (lowest(up) - start.dot(up)).abs() < DEPTH
        };
        contact.normal.dot(velocity) < 0.0 && self.sides.iter().any(skims)
    }

    /// Whether the way from a point in the shape straight to some one-way edge crosses no other.
    fn is_behind_one_way(&self, point: Vec2) -> bool {
        self.sides.iter().filter(|side| side.one_way).any(|gate| {
            let way = gate.edge.normal;
            exit(&gate.edge, point, way).is_some_and(|distance| {
                !self.sides.iter().any(|other| {
                    !other.one_way
                        && exit(&other.edge, point, way).is_some_and(|sooner| sooner < distance)
                })
            })
        })
    }
}

/// How far a ray goes before it leaves the shape through `edge`, if it does.
fn exit(edge: &Edge, from: Vec2, way: Vec2) -> Option<f32> {
    let straddles = way.perp_dot(edge.start - from) * way.perp_dot(edge.end - from) <= 0.0;
    let slope = way.dot(edge.normal);
    Some((edge.start - from).dot(edge.normal) / slope)
        .filter(|distance| straddles && slope > 1e-4 && *distance >= 0.0)
}

/// Whether `direction` lies within the turn to the left from `first` to `last`, which is less than a half turn.
fn is_between(first: Vec2, direction: Vec2, last: Vec2) -> bool {
    first.perp_dot(last) > 0.0
        && first.perp_dot(direction) >= 0.0
        && direction.perp_dot(last) >= 0.0
}
