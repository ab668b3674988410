//! Moving entities in the tree.

use dunlin_data::{AssetPath, Diagnostic, Entity, EntityId, Value};
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Created, Ids, Warnings};
use crate::{
    Command, Result, Session,
    spatial::{self, Pose, TRANSFORM},
};

/// Moves entities under another parent, or among their siblings. They stay where they are in the world.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
// `parent` may be null but not left out, which the derive cannot tell.
#[schemars(extend("required" = ["document", "entities", "parent"]))]
pub struct EntityReparent {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The new parent, or `null` for the top level.
    #[serde(deserialize_with = "Option::deserialize")]
    pub parent: Option<EntityId>,
    /// The sibling that they go in front of. Without it they go last.
    pub before: Option<EntityId>,
    /// `false` keeps their local transforms instead.
    pub keep_world: Option<bool>,
}

impl Command for EntityReparent {
    const NAME: &str = "entity.reparent";
    const TITLE: &str = "Reparent";
    type Output = Warnings;

    fn run(self, session: &mut Session) -> Result<Warnings> {
        let document = &self.document;
        let ids = session.targets(document, &self.entities)?;
        let parent = session.target(document, self.parent.as_ref())?;
        let ids = session.topmost(document, &ids)?;
        let mut before = session.target(document, self.before.as_ref())?;
        while let Some(moving) = before.as_ref().filter(|before| ids.contains(before)) {
            before = session.next_sibling(document, moving);
        }
        let (limits, mut warnings) = (session.guard_limits(document)?, Vec::new());
        session.following_root(document, |session| {
            for id in &ids {
                warnings.extend(session.reparent(
                    document,
                    id,
                    parent.as_ref(),
                    before.as_ref(),
                    self.keep_world.unwrap_or(true),
                )?);
            }
            limits.check(session)
        })?;
        Ok(Warnings::logged(warnings))
    }
}

/// Puts entities under a new one, which stands at their centre.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityGroup {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The group's name.
    pub name: Option<String>,
}

impl Command for EntityGroup {
    const NAME: &str = "entity.group";
    const TITLE: &str = "Group";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let document = &self.document;
        let ids = session.targets(document, &self.entities)?;
        let ids = session.topmost(document, &ids)?;
        let first = ids
            .first()
            .ok_or_else(|| Diagnostic::error("bad_arguments", "there are no entities to group"))?;
        let view = session.view(document)?;
        let parent = view.parent(first);
        let places = ids
            .iter()
            .map(|id| spatial::world_from_local(view, Some(id)).translation);
        let centre = places.sum::<DVec3>() / ids.len() as f64;
        let centre = spatial::inverse(spatial::world_from_local(view, parent.as_ref()))
            .map_or(DVec3::ZERO, |space| space.transform_point3(centre));
        let before = Some(first).filter(|first| {
            view.scene()
                .get(first)
                .is_some_and(|entity| entity.parent == parent)
        });
        let id = session.new_id(document, None)?;
        let mut group = Entity::default();
        group.layer.name = Some(self.name.as_deref().unwrap_or("Group").into());
        session.place(document, &id, group, parent.as_ref(), before)?;
        let schema = session.schema().clone();
        session.set_patch(document, &id, schema.require(TRANSFORM)?, Value::unit())?;
        session.set_pose(
            document,
            &id,
            Pose {
                translation: centre.as_vec3(),
                ..Pose::IDENTITY
            },
        )?;
        session.run(EntityReparent {
            document: self.document,
            entities: ids,
            parent: Some(id.clone()),
            before: None,
            keep_world: None,
        })?;
        Ok(Created { id })
    }
}

/// Moves the children of some entities up a level. Each of those that then has nothing but a transform is deleted.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityUngroup {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
}

impl Command for EntityUngroup {
    const NAME: &str = "entity.ungroup";
    const TITLE: &str = "Ungroup";
    type Output = Ids;

    fn run(self, session: &mut Session) -> Result<Ids> {
        let (document, mut ids) = (&self.document, Vec::new());
        for group in session.targets(document, &self.entities)? {
            let view = session.view(document)?;
            let (node, children, parent) = (
                view.require(&group)?,
                crate::tiles::children(view, Some(&group)),
                view.parent(&group),
            );
            let plain = node.prefab().is_none() && node.unknown().is_empty() && !group.is_inner();
            let empty = plain
                && node.wires().is_empty()
                && node.components().iter().all(|slot| {
                    matches!(
                        slot.component().identity().as_str(),
                        TRANSFORM | "bevy.Visibility"
                    )
                });
            let before = view
                .scene()
                .get(&group)
                .filter(|entity| entity.parent == parent)
                .map(|_| group.clone());
            session.run(EntityReparent {
                document: document.clone(),
                entities: children.clone(),
                parent,
                before,
                keep_world: None,
            })?;
            if empty && !children.is_empty() {
                session.following_root(document, |it| it.remove_tree(document, &group))?;
                ids.retain(|id| *id != group);
            }
            ids.extend(children);
        }
        Ok(Ids { ids })
    }
}
