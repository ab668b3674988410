//! Asking about a shape.

use dunlin_data::{AssetPath, Diagnostic, EntityId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Command, Effect, Result, Session,
    shapes::{Polygon, Problem, SHAPE, Shape, faults, no_shape, value},
};

/// Gives a shape's faults, its triangles and the convex parts of its collider, in its own space.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeInfo {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
}

/// The result of [`ShapeInfo`]. Triangles and parts wind counter-clockwise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShapeReport {
    /// What is wrong with it, which is nothing for a valid shape.
    pub problems: Vec<ShapeFault>,
    /// What is drawn.
    pub triangles: Vec<[[f32; 2]; 3]>,
    /// What is collided with.
    pub parts: Vec<Vec<[f32; 2]>>,
}

/// One fault of a shape.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShapeFault {
    /// The code of its diagnostic.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// Where two edges meet, for a crossing.
    pub point: Option<[f32; 2]>,
}

impl Command for ShapeInfo {
    const NAME: &str = "shape.info";
    const TITLE: &str = "Describe shape";
    const EFFECT: Effect = Effect::Query;
    type Output = ShapeReport;

    fn run(self, session: &mut Session) -> Result<ShapeReport> {
        let view = session.scene(&self.document)?;
        value(&view.require(&self.entity)?, SHAPE).ok_or_else(|| no_shape(&self.entity))?;
        let told = |Diagnostic { code, message, .. }, point| ShapeFault {
            code,
            message,
            point,
        };
        let (problems, polygon) = match Shape::of(view, &self.entity) {
            Ok(Shape {
                polygon, source, ..
            }) => {
                let problems = polygon.problems();
                let found = faults(&source, &problems).map(|(problem, fault)| match problem {
                    Problem::Crossing { point, .. } => told(fault, Some(point.to_array())),
                    _ => told(fault, None),
                });
                (found.collect(), polygon)
            }
            Err(fault) => (vec![told(fault, None)], Polygon::default()),
        };
        let parts = polygon.convex_parts().into_iter();
        Ok(ShapeReport {
            problems,
            triangles: polygon
                .triangles()
                .iter()
                .map(|corners| corners.map(Into::into))
                .collect(),
            parts: parts
                .map(|part| part.into_iter().map(Into::into).collect())
                .collect(),
        })
    }
}
