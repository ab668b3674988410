//! Moving a shape's pivot, and mirroring it.

use dunlin_data::{AssetPath, EntityId};
use dunlin_geometry::Axis;
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::point;
use crate::{
    Command, Done, Result, Session,
    shapes::{Rings, Shape},
    spatial::Pose,
};

/// Moves a shape's pivot. Its vertices, its children and its clones stay where they are in the world.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeMovePivot {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The new pivot, in the shape's own space as it is now.
    pub to: [f32; 2],
}

impl Command for ShapeMovePivot {
    const NAME: &str = "shape.move_pivot";
    const TITLE: &str = "Move pivot";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (document, to) = (&self.document, point(self.to)?);
        let (id, mut rings) = session.own_rings(document, &self.entity)?;
        session.open_instances(document);
        let mut shifted = vec![(document.clone(), id.clone())];
        for (path, follower) in session.followers(document, std::slice::from_ref(&id)) {
            // Inside an instance, a clone takes its new place from the prefab.
            let view = session.view(&path)?;
            let is_own = path == *document
                || view
                    .scene()
                    .get(&follower)
                    .is_some_and(|it| it.prefab.is_none());
            let follows = view
                .node(&follower)
                .is_some_and(|it| it.clone_source().is_some());
            if is_own
                && follows
                && Shape::of(view, &follower).is_ok_and(|it| it.polygon == rings.polygon())
            {
                shifted.push((path, follower));
            }
        }
        rings.move_all(|point| point - to);
        session.store_rings(document, &id, &rings)?;
        for (path, id) in shifted {
            session.prepare(&path)?;
            shift_pivot(session, &path, &id, to.extend(0.0))?;
        }
        Ok(Done {})
    }
}

/// Moves an entity's origin to a point of its own space, and leaves its children where they are.
fn shift_pivot(session: &mut Session, document: &AssetPath, id: &EntityId, to: Vec3) -> Result {
    let view = session.view(document)?;
    let pose_of = |id: &EntityId| {
        view.node(id)
            .and_then(|node| Pose::of(&node))
            .unwrap_or(Pose::IDENTITY)
    };
    let own = pose_of(id);
    let translation = own
        .parent_from_local()
        .transform_point3(to.as_dvec3())
        .as_vec3();
    let mut poses = vec![(id.clone(), Pose { translation, ..own })];
    for child in view.children(Some(id)) {
        let pose = pose_of(&child);
        let translation = pose.translation - to;
        poses.push((
            child,
            Pose {
                translation,
                ..pose
            },
        ));
    }
    (poses.into_iter()).try_for_each(|(id, pose)| session.set_pose(document, &id, pose))
}

/// Puts the pivot of each shape in the middle of the box around its outline.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeCenterPivot {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the shapes.
    pub entities: Vec<EntityId>,
}

impl Command for ShapeCenterPivot {
    const NAME: &str = "shape.center_pivot";
    const TITLE: &str = "Centre pivot";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        for entity in session.targets(&self.document, &self.entities)? {
            let bounds = session
                .own_rings(&self.document, &entity)?
                .1
                .polygon()
                .bounds();
            let to = bounds.map_or(Vec2::ZERO, |bounds| bounds.center()).into();
            session.run(ShapeMovePivot {
                document: self.document.clone(),
                entity,
                to,
            })?;
        }
        Ok(Done {})
    }
}

/// The coordinate that a flip negates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FlipAxis {
    /// Left and right change places.
    X,
    /// Top and bottom change places.
    Y,
}

/// Mirrors the vertices of each shape about its pivot. Every edge keeps its data.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeFlip {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the shapes.
    pub entities: Vec<EntityId>,
    /// `x` or `y`, in the shape's own space.
    pub axis: FlipAxis,
}

impl Command for ShapeFlip {
    const NAME: &str = "shape.flip";
    const TITLE: &str = "Flip shape";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let axis = if self.axis == FlipAxis::X {
            Axis::X
        } else {
            Axis::Y
        };
        for entity in session.targets(&self.document, &self.entities)? {
            let (id, old) = session.own_rings(&self.document, &entity)?;
            let mut flipped = Rings::plain(&old.polygon().flipped(axis));
            for (new, old) in flipped
                .0
                .iter_mut()
                .flatten()
                .zip(old.0.into_iter().flatten())
            {
                new.edge = old.edge;
            }
            session.store_rings(&self.document, &id, &flipped)?;
        }
        Ok(Done {})
    }
}
