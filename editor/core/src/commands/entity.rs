//! Making, reading, naming and deleting entities.

use dunlin_data::{AssetPath, Entity, EntityId};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::Created;
use crate::{Command, Done, Effect, Result, Session};

/// Adds an entity to a scene.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityCreate {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// Its name.
    pub name: String,
    /// Its id: 1 to 64 of `A-Z a-z 0-9 _ -`. A random one if this is left out.
    pub id: Option<EntityId>,
    /// The entity that it goes under, as the last child.
    pub parent: Option<EntityId>,
    /// Its components by name, each with the fields to set: `{"PointLight": {"range": 12.5}}`.
    pub components: Option<Map<String, Json>>,
}

impl Command for EntityCreate {
    const NAME: &str = "entity.create";
    const TITLE: &str = "Create entity";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let parent = session.target(&self.document, self.parent.as_ref())?;
        let limits = session.guard_limits(&self.document)?;
        let id = session.new_id(&self.document, self.id)?;
        let mut entity = Entity::default();
        entity.layer.name = Some(self.name.into());
        session.place(&self.document, &id, entity, parent.as_ref(), None)?;
        limits.check(session)?;
        for (name, value) in self.components.iter().flatten() {
            session.add_component(&self.document, &id, name, Some(value))?;
        }
        if !self
            .components
            .iter()
            .flatten()
            .any(|(name, _)| is_transform(session, name))
        {
            session.seat_figure(&self.document, &id)?;
        }
        Ok(Created { id })
    }
}

fn is_transform(session: &Session, name: &str) -> bool {
    (session.schema().component(name)).is_some_and(|it| it.identity() == crate::spatial::TRANSFORM)
}

/// Gives one entity, as in a dump.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityGet {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The entity's id.
    pub entity: EntityId,
}

impl Command for EntityGet {
    const NAME: &str = "entity.get";
    const TITLE: &str = "Get entity";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        Ok(session
            .scene(&self.document)?
            .require(&self.entity)?
            .to_json())
    }
}

/// Changes an entity's name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityRename {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The entity's id.
    pub entity: EntityId,
    /// Its new name.
    pub name: String,
}

impl Command for EntityRename {
    const NAME: &str = "entity.rename";
    const TITLE: &str = "Rename";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        for id in session.targets(&self.document, &[self.entity])? {
            session.edit_layer(&self.document, &id, |layer| {
                layer.name = Some(self.name.as_str().into())
            })?;
        }
        Ok(Done {})
    }
}

/// Switches entities on or off. One that is off is left out of the game, with all that is under it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityEnable {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// Whether they are in the game.
    pub enabled: bool,
}

impl Command for EntityEnable {
    const NAME: &str = "entity.enable";
    const TITLE: &str = "Switch on or off";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        for id in session.targets(&self.document, &self.entities)? {
            let node = session.view(&self.document)?.require(&id)?;
            let inherited = node
                .frames()
                .iter()
                .skip(1)
                .find_map(|frame| frame.layer.enabled)
                .unwrap_or(true);
            session.edit_layer(&self.document, &id, |layer| {
                layer.enabled = Some(self.enabled).filter(|enabled| *enabled != inherited)
            })?;
        }
        Ok(Done {})
    }
}

/// Deletes entities with all that is under them, and their connections. One inside an instance belongs to the prefab, so it is switched off.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityDelete {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
}

impl Command for EntityDelete {
    const NAME: &str = "entity.delete";
    const TITLE: &str = "Delete";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        let (inner, stored): (Vec<_>, Vec<_>) = ids.into_iter().partition(EntityId::is_inner);
        session.run(EntityEnable {
            document: self.document.clone(),
            entities: inner,
            enabled: false,
        })?;
        let (document, roots) = (&self.document, session.topmost(&self.document, &stored)?);
        let delete = |session: &mut Session| {
            for id in &roots {
                for gone in session.remove_tree(document, id)? {
                    session.disconnect(document, &gone, |made| made.entity.split().0 == gone)?;
                }
            }
            Ok(Done {})
        };
        session.keeping_clones(document, &roots, |session| {
            session.following_root(document, delete)
        })
    }
}
