//! Properties on entities.

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, SURFACE_BASE, SmolStr, Value,
    resolve::{Presence, Target},
    schema::{Component, Type},
    wording::quoted,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::NewProperty;
use crate::{Command, Done, Effect, Result, Session, shapes::SHAPE};

const COLLISION_SETTINGS: &str = "dunlin.CollisionSettings";

/// Makes entities take a component's values from a property. They get the component if they lack it, and keep the fields that they set themselves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyAssign {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The property's name or GUID.
    pub property: String,
}

impl Command for PropertyAssign {
    const NAME: &str = "property.assign";
    const TITLE: &str = "Assign property";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (node, schema) = (
            session.find_property(&self.property)?,
            session.schema().clone(),
        );
        let unknown = || {
            Diagnostic::error(
                "missing_parent",
                format!(
                    "{} cannot be assigned while its parent is missing",
                    quoted(&node.name)
                ),
            )
        };
        let component = node
            .component
            .as_ref()
            .and_then(|path| schema.component_at(path))
            .ok_or_else(unknown)?;
        let is_surface = (session.library().properties().ancestry(&node))
            .any(|above| above.name == SURFACE_BASE);
        for id in session.targets(&self.document, &self.entities)? {
            let entity = session.view(&self.document)?.require(&id)?;
            let has = |component: &Component| entity.component(component).is_some();
            let has_key = |key| schema.component(key).is_some_and(has);
            let collides = is_surface && (has_key(COLLISION_SETTINGS) || has_key(SHAPE));
            let has_component = has(component);
            // Physics reads the collider's link, and not a component of the surface's type.
            if collides {
                let link = json!({"surface": node.reference().as_str()});
                session.add_component(&self.document, &id, COLLISION_SETTINGS, Some(&link))?;
                if !has_component {
                    continue;
                }
            }
            let key = session.stored_key(&self.document, Some(&id), component)?;
            session.edit_layer(&self.document, &id, |layer| {
                if layer.components.get(&key).is_some_and(Value::is_unit) {
                    layer.components.remove(&key);
                }
                layer.properties.insert(key, node.reference());
            })?;
        }
        Ok(Done {})
    }
}

/// Takes back the property that the scene assigns for one component. The entities keep the component.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyUnassign {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
}

impl Command for PropertyUnassign {
    const NAME: &str = "property.unassign";
    const TITLE: &str = "Unassign property";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        for id in session.targets(&self.document, &self.entities)? {
            let slot = session.slot(&session.view(&self.document)?.require(&id)?, component)?;
            let own = slot.presence() == Presence::Own && slot.patch(0).is_none();
            let key = session.stored_key(&self.document, Some(&id), component)?;
            session.edit_layer(&self.document, &id, |layer| {
                if layer.properties.remove(&key).is_some() && own {
                    layer.components.insert(key, Value::unit());
                }
            })?;
        }
        Ok(Done {})
    }
}

/// Turns a component's present values into a new user property, and assigns that.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyExtract {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The entity's id.
    pub entity: EntityId,
    /// The component's name.
    pub component: String,
    /// The property's file, which is written at once.
    pub file: AssetPath,
    /// The property's name.
    pub name: String,
}

impl Command for PropertyExtract {
    const NAME: &str = "property.extract";
    const TITLE: &str = "Make property";
    type Output = NewProperty;

    fn run(self, session: &mut Session) -> Result<NewProperty> {
        let (document, schema) = (&self.document, session.schema().clone());
        let component = schema.require(&self.component)?;
        let id = session
            .target(document, Some(&self.entity))?
            .unwrap_or(self.entity);
        let base = session.find_property(&component.guid().to_string())?;
        let slot = session.slot(&session.view(document)?.require(&id)?, component)?;
        let (parent, before) = (slot.property().cloned().unwrap_or(base), slot.value());
        let inherited = session
            .library()
            .properties()
            .resolve(&parent, &schema)
            .map_or_else(|| schema.default_of(component), |(_, value)| value);
        // A property belongs to no scene, so references to entities stay with the entity.
        let portable = schema.map_references(component.ty(), &before, |ty, _, _| {
            (*ty == Type::Entity).then_some(Value::NONE)
        });
        let values = schema
            .difference(component.ty(), &inherited, &portable)
            .unwrap_or_else(Value::unit);
        let unknown = slot
            .patch(0)
            .filter(|patch| !schema.check(component.ty(), patch).is_empty())
            .cloned();
        let guid = session.create_property(&self.file, &self.name, &parent, values)?;
        session.run(PropertyAssign {
            document: document.clone(),
            entities: vec![id.clone()],
            property: guid.to_string(),
        })?;
        let below = session
            .slot(&session.view(document)?.require(&id)?, component)?
            .inherited();
        let patch = unknown
            .or_else(|| schema.difference(component.ty(), &below, &before))
            .unwrap_or_else(Value::unit);
        session.set_patch(document, &id, component, patch)?;
        Ok(NewProperty { guid })
    }
}

/// Lists the entities and the properties that use a property directly. It opens every scene.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyUsages {
    /// The property's name or GUID.
    pub property: String,
}

/// The result of [`PropertyUsages`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PropertyUsers {
    /// Each use, by document.
    pub usages: Vec<PropertyUse>,
}

/// One use of a property.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PropertyUse {
    /// The scene, or the file of a child.
    pub document: AssetPath,
    /// The entity, in a scene.
    pub entity: Option<EntityId>,
    /// The component, in a scene.
    pub component: Option<SmolStr>,
}

impl Command for PropertyUsages {
    const NAME: &str = "property.usages";
    const TITLE: &str = "Find property usages";
    const EFFECT: Effect = Effect::Query;
    type Output = PropertyUsers;

    fn run(self, session: &mut Session) -> Result<PropertyUsers> {
        let guid = session.find_property(&self.property)?.guid;
        session.open_scenes();
        let (library, mut usages) = (session.library(), Vec::new());
        for (document, _) in session.documents() {
            let uses = library.references(document).into_iter().filter(|reference| {
                matches!(&reference.target, Target::Property(used, _) if library.properties().referred(used).is_some_and(|node| node.guid == guid))
            });
            usages.extend(uses.map(|used| PropertyUse {
                document: document.clone(),
                entity: used.place.entity,
                component: used.place.component,
            }));
        }
        usages.dedup();
        Ok(PropertyUsers { usages })
    }
}
