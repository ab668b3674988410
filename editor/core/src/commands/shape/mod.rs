//! Commands on `WorldShape`s. Points are in the shape's own space unless an argument says otherwise.

mod boolean;
mod create;
mod info;
mod vertices;
mod whole;

pub use boolean::*;
pub use create::*;
use dunlin_data::{AssetPath, Diagnostic, EntityId};
use glam::{DAffine2, DAffine3, Vec2, Vec3Swizzles};
pub use info::*;
use schemars::JsonSchema;
use serde::Deserialize;
pub use vertices::*;
pub use whole::*;

use crate::{
    Result, Session,
    shapes::{EdgeId, Ring, Rings, Shape},
};

/// A vertex, or the edge that leads from it to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeIndex {
    /// The hole that it belongs to, counting from 0. Left out, it is part of the outline.
    pub hole: Option<usize>,
    /// Its place in that list of points, counting from 0.
    pub index: usize,
}

impl From<ShapeIndex> for EdgeId {
    fn from(ShapeIndex { hole, index }: ShapeIndex) -> Self {
        Self {
            ring: hole.map_or(Ring::Outline, Ring::Hole),
            index,
        }
    }
}

impl From<EdgeId> for ShapeIndex {
    fn from(EdgeId { ring, index }: EdgeId) -> Self {
        let hole = if let Ring::Hole(hole) = ring {
            Some(hole)
        } else {
            None
        };
        Self { hole, index }
    }
}

fn point(point: [f32; 2]) -> Result<Vec2> {
    let message = || {
        format!(
            "({}, {}) is not a point that a shape can have",
            point[0], point[1]
        )
    };
    // Adding zero turns -0.0 into 0.0, which would otherwise show in the file.
    Some(Vec2::from(point) + 0.0)
        .filter(|point| point.is_finite())
        .ok_or_else(|| Diagnostic::error("out_of_range", message()))
}

fn ring(points: &[[f32; 2]]) -> Result<Vec<Vec2>> {
    if points.len() < 3 {
        return Err(too_few());
    }
    points.iter().copied().map(point).collect()
}

fn too_few() -> Diagnostic {
    Diagnostic::error(
        "too_few_vertices",
        "an outline or a hole needs at least three vertices",
    )
}

/// What a transform does to the plane that shapes lie in.
fn flat(space: DAffine3) -> DAffine2 {
    DAffine2::from_cols(space.x_axis.xy(), space.y_axis.xy(), space.translation.xy())
}

impl Session {
    /// Changes the vertices that an entity shows, which for a clone are its source's.
    fn edit_vertices<T>(
        &mut self,
        document: &AssetPath,
        entity: EntityId,
        edit: impl FnOnce(&mut Rings) -> Result<T>,
    ) -> Result<T> {
        self.targets(document, std::slice::from_ref(&entity))?;
        let view = self.view(document)?;
        let shape = Shape::of(view, &entity)?;
        let mut rings = if shape.source == entity {
            Rings::of(&shape)
        } else {
            Rings::stored(view, &shape.source)?
        };
        let outcome = edit(&mut rings)?;
        self.replace_rings(document, &shape.source, &shape.polygon, &rings)?;
        Ok(outcome)
    }

    /// An entity's id as the view spells it, and the vertices that it holds itself.
    fn own_rings(&mut self, document: &AssetPath, entity: &EntityId) -> Result<(EntityId, Rings)> {
        self.targets(document, std::slice::from_ref(entity))?;
        let view = self.view(document)?;
        let node = view.require(entity)?;
        if node.clone_source().is_some() {
            let message = format!(
                "\"{entity}\" is a clone, and has no vertices of its own; do this to its source"
            );
            return Err(Diagnostic::error("is_clone", message));
        }
        Ok((node.id().clone(), Rings::stored(view, node.id())?))
    }
}
