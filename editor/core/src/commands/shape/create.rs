//! Drawing shapes and holes.

use dunlin_data::{AssetPath, EntityId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::ring;
use crate::{
    Command, Result, Session,
    commands::{Created, EntityCreate, Ids},
    shapes::{Polygon, Rings, SHAPE, SOLID, TRIGGER},
    spatial::Pose,
};

/// What a new shape is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShapeRole {
    /// Blocking terrain.
    #[default]
    Solid,
    /// A volume that reports what enters it.
    Trigger,
    /// Only to be seen.
    Plain,
}

/// Adds a shape, with its pivot in the middle of its outline.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeCreate {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// Its vertices, in the space of its parent.
    pub outline: Vec<[f32; 2]>,
    /// `solid`, `trigger` or `plain`. It is solid if this is left out.
    #[serde(default)]
    pub role: ShapeRole,
    /// Its name.
    pub name: Option<String>,
    /// Its id. A random one if this is left out.
    pub id: Option<EntityId>,
    /// The entity that it goes under.
    pub parent: Option<EntityId>,
}

impl Command for ShapeCreate {
    const NAME: &str = "shape.create";
    const TITLE: &str = "Draw shape";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let polygon = Polygon::new(ring(&self.outline)?, Vec::new());
        let middle = polygon
            .bounds()
            .map(|bounds| bounds.center())
            .unwrap_or_default();
        let mut look = serde_json::json!({});
        let (name, role) = match self.role {
            ShapeRole::Solid => ("Ground", Some(SOLID)),
            ShapeRole::Trigger => ("Trigger", Some(TRIGGER)),
            ShapeRole::Plain => ("Shape", None),
        };
        if self.role == ShapeRole::Trigger {
            look["tint"] = serde_json::json!({"Srgba": {"red": 0.7, "green": 0.45, "blue": 0.95, "alpha": 0.4}});
        }
        let document = &self.document;
        let Created { id } = session.run(EntityCreate {
            document: document.clone(),
            name: self.name.unwrap_or_else(|| name.into()),
            id: self.id,
            parent: self.parent,
            components: None,
        })?;
        session.add_component(document, &id, SHAPE, Some(&look))?;
        role.into_iter()
            .try_for_each(|role| session.add_component(document, &id, role, None))?;
        session.set_pose(
            document,
            &id,
            Pose {
                translation: middle.extend(0.0),
                ..Pose::IDENTITY
            },
        )?;
        session.store_rings(
            document,
            &id,
            &Rings::plain(&polygon.map(|point| point - middle)),
        )?;
        Ok(Created { id })
    }
}

/// Cuts an area out of a shape. One that lies inside becomes a hole; one across the outline cuts a
/// notch, or cuts the shape into several.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeCut {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The id of the shape.
    pub entity: EntityId,
    /// The vertices of the area, in the shape's own space.
    pub points: Vec<[f32; 2]>,
}

impl Command for ShapeCut {
    const NAME: &str = "shape.cut";
    const TITLE: &str = "Cut hole";
    type Output = Ids;

    fn run(self, session: &mut Session) -> Result<Ids> {
        let cutter = Polygon::new(ring(&self.points)?, Vec::new());
        let (id, rings) = session.own_rings(&self.document, &self.entity)?;
        let mut holed = rings.clone();
        holed.0.extend(Rings::plain(&cutter).0);
        // A plain hole leaves every other vertex where it is in its list.
        if holed.polygon().problems().is_empty() {
            session.store_rings(&self.document, &id, &holed)?;
            return Ok(Ids { ids: vec![id] });
        }
        let polygon = rings.polygon();
        if polygon.intersect(&cutter).is_empty() {
            let message = format!("the cut misses \"{id}\"");
            return Err(dunlin_data::Diagnostic::error("no_overlap", message));
        }
        session.store_pieces(&self.document, id, &polygon.subtract(&cutter), &[rings])
    }
}
