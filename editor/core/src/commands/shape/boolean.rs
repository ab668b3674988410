//! Union, subtraction and intersection.

use dunlin_data::{AssetPath, Diagnostic, EntityId};
use glam::{DAffine2, DVec2, Vec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::flat;
use crate::{
    Command, Result, Session,
    commands::{ComponentRemove, EntityDelete, EntityDuplicate, Ids},
    shapes::{CLONE, Polygon, Rings, SHAPE, SOLID, Shape, TRIGGER, value},
    spatial::world_from_local,
};

#[derive(Clone, Copy)]
enum Operation {
    Union,
    Subtract,
    Intersect,
}

macro_rules! boolean {
    ($(#[$doc:meta])* $command:ident, $name:literal, $title:literal, $operation:ident) => {
        $(#[$doc])*
        /// The largest piece stays in `entity`, and each other piece goes into a copy of it.
        #[derive(Clone, Debug, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $command {
            /// The scene, by its path under assets/.
            pub document: AssetPath,
            /// The id of the shape that takes the result.
            pub entity: EntityId,
            /// The ids of the other shapes.
            pub others: Vec<EntityId>,
            /// Whether the others stay. If not they are deleted, or lose their shape if they have children.
            #[serde(default)]
            pub keep: bool,
        }

        impl Command for $command {
            const NAME: &str = $name;
            const TITLE: &str = $title;
            type Output = Ids;

            fn run(self, session: &mut Session) -> Result<Ids> {
                combine(session, &self.document, &self.entity, &self.others, self.keep, Operation::$operation)
            }
        }
    };
}

boolean! {
    /// Adds other shapes to a shape.
    ShapeUnion, "shape.union", "Unite shapes", Union
}

boolean! {
    /// Cuts other shapes out of a shape.
    ShapeSubtract, "shape.subtract", "Subtract shapes", Subtract
}

boolean! {
    /// Keeps the part of a shape that other shapes all cover too.
    ShapeIntersect, "shape.intersect", "Intersect shapes", Intersect
}

fn combine(
    session: &mut Session,
    document: &AssetPath,
    entity: &EntityId,
    others: &[EntityId],
    keep: bool,
    operation: Operation,
) -> Result<Ids> {
    let (id, own) = session.own_rings(document, entity)?;
    let others = session.targets(document, others)?;
    if others.is_empty() || others.contains(&id) {
        return Err(Diagnostic::error(
            "bad_arguments",
            "others must name at least one shape, and not the entity itself",
        ));
    }
    let view = session.view(document)?;
    let local_from_world = Some(flat(world_from_local(view, Some(&id))).inverse())
        .filter(DAffine2::is_finite)
        .ok_or_else(|| {
            Diagnostic::error(
                "zero_scale",
                format!("\"{id}\" covers nothing, because a scale is zero"),
            )
        })?;
    let mut pieces = vec![own.polygon()];
    let mut parents = vec![own];
    for other in &others {
        let mut rings = Rings::of(&Shape::of(view, other)?);
        let local_from_other = local_from_world * flat(world_from_local(view, Some(other)));
        rings.move_all(|point| carry(local_from_other, point));
        pieces = operation.apply(pieces, rings.polygon());
        parents.push(rings);
    }
    pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.area().to_bits()));
    let ids = session.store_pieces(document, id, &pieces, &parents)?;
    for other in others.into_iter().filter(|_| !keep) {
        consume(session, document, other)?;
    }
    Ok(ids)
}

/// A rotation leaves noise that would open a sliver between two edges on the grid, so whole numbers stay whole.
fn carry(space: DAffine2, point: Vec2) -> Vec2 {
    let exact = space.transform_point2(point.as_dvec2());
    let noise = 4e-7 * exact.abs().max(space.translation.abs()).max_element();
    DVec2::select(
        (exact - exact.round()).abs().cmple(DVec2::splat(noise)),
        exact.round() + 0.0,
        exact,
    )
    .as_vec2()
}

impl Operation {
    fn apply(self, pieces: Vec<Polygon>, mut other: Polygon) -> Vec<Polygon> {
        match self {
            Self::Subtract => pieces
                .iter()
                .flat_map(|piece| piece.subtract(&other))
                .collect(),
            Self::Intersect => pieces
                .iter()
                .flat_map(|piece| piece.intersect(&other))
                .collect(),
            Self::Union => {
                // The pieces are apart, and `other` swallows each that it meets.
                let mut apart = Vec::new();
                for piece in pieces {
                    match <[Polygon; 1]>::try_from(piece.union(&other)) {
                        Ok([joined]) => other = joined,
                        Err(_) => apart.push(piece),
                    }
                }
                apart.push(other);
                apart
            }
        }
    }
}

fn consume(session: &mut Session, document: &AssetPath, id: EntityId) -> Result {
    let view = session.view(document)?;
    if view.children(Some(&id)).is_empty() {
        return session
            .run(EntityDelete {
                document: document.clone(),
                entities: vec![id],
            })
            .map(drop);
    }
    session.keeping_clones(document, std::slice::from_ref(&id), |session| {
        for key in [CLONE, SOLID, TRIGGER, SHAPE] {
            if value(&session.view(document)?.require(&id)?, key).is_some() {
                session.run(ComponentRemove {
                    document: document.clone(),
                    entities: vec![id.clone()],
                    component: key.into(),
                })?;
            }
        }
        Ok(())
    })
}

impl Session {
    /// Puts the first piece in an entity, and each other in a copy of it that has no children.
    pub(super) fn store_pieces(
        &mut self,
        document: &AssetPath,
        id: EntityId,
        pieces: &[Polygon],
        parents: &[Rings],
    ) -> Result<Ids> {
        if pieces.is_empty() {
            return Err(Diagnostic::error(
                "nothing_left",
                format!("nothing would be left of \"{id}\""),
            ));
        }
        let mut ids = vec![id.clone()];
        for _ in 1..pieces.len() {
            for copy in self
                .run(EntityDuplicate {
                    document: document.clone(),
                    entities: vec![id.clone()],
                })?
                .ids
            {
                let entities = self.view(document)?.children(Some(&copy));
                self.run(EntityDelete {
                    document: document.clone(),
                    entities,
                })?;
                ids.push(copy);
            }
        }
        for (id, piece) in ids.iter().zip(pieces) {
            self.store_rings(document, id, &Rings::inherit(piece, parents))?;
        }
        Ok(Ids { ids })
    }
}
