//! Adding and removing components, and listing their types.

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, SmolStr, Value,
    resolve::Presence,
    schema::{Component, Schema, Shape},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    Command, Done, Effect, Result, Session,
    edit::{key_for, key_in},
    shapes,
    shapes::value,
};

/// Gives entities a component. Those that have it keep their values. A new character gets a collider that fits what it draws.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ComponentAdd {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
    /// Fields to set.
    pub value: Option<Json>,
}

impl Command for ComponentAdd {
    const NAME: &str = "component.add";
    const TITLE: &str = "Add component";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let key = session
            .schema()
            .require(&self.component)?
            .identity()
            .clone();
        for id in session.targets(&self.document, &self.entities)? {
            let is_new = value(&session.view(&self.document)?.require(&id)?, &key).is_none();
            session.add_component(&self.document, &id, &self.component, self.value.as_ref())?;
            if is_new {
                session.fit_character(&self.document, &id, &key)?;
            }
        }
        Ok(Done {})
    }
}

impl Session {
    pub(crate) fn add_component(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        name: &str,
        value: Option<&Json>,
    ) -> Result {
        let schema = self.schema().clone();
        let component = schema.require(name)?;
        let key = self.stored_key(document, Some(id), component)?;
        self.edit_layer(document, id, |layer| {
            if !layer.components.contains(&key) && !layer.properties.contains(&key) {
                layer.removed.retain(|removed| *removed != key);
            }
        })?;
        let read = |json| {
            schema
                .from_json(component.ty(), json)
                .map_err(|problem| problem.within(component.name()))
        };
        // `{}` and `null` mean "with its defaults" for a type of any shape.
        let given = value.filter(|json| {
            !json.is_null() && json.as_object().is_none_or(|fields| !fields.is_empty())
        });
        let given = self.with_lasting_links(component, given.map_or(Ok(Value::unit()), read)?);
        self.require_fitting(component, &Value::unit(), &given)?;
        let slot = self.view(document)?.require(id)?.component(component);
        let patch = schema.merge(
            component.ty(),
            slot.as_ref().and_then(|slot| slot.patch(0)),
            &given,
        );
        self.keeping_cell_numbers(document, id, component.identity(), |session| {
            session.set_patch(document, id, component, patch)
        })
    }
}

/// Takes a component off entities. It also removes the data of a type that is unknown.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ComponentRemove {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
}

impl Command for ComponentRemove {
    const NAME: &str = "component.remove";
    const TITLE: &str = "Remove component";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        let component = session.schema().component(&self.component);
        if component.is_some_and(|it| shapes::gives_shape(it.identity())) {
            return session
                .keeping_clones(&self.document, &ids, |session| self.remove(session, &ids));
        }
        self.remove(session, &ids)
    }
}

impl ComponentRemove {
    fn remove(&self, session: &mut Session, ids: &[EntityId]) -> Result<Done> {
        let (document, schema) = (&self.document, session.schema().clone());
        let mut refusal = None;
        let mut removed_any = ids.is_empty();
        for id in ids {
            let view = session.view(document)?;
            let node = view.require(id)?;
            let (own, inherited) = (node.frames()[0].layer, &node.frames()[1..]);
            let name = self.component.as_str();
            let unreadable = node.unknown().iter().any(|unknown| unknown.name == name)
                || own.properties.contains(name) && view.type_fault(name).is_some();
            let (key, from_prefab) = if unreadable {
                (
                    SmolStr::from(name),
                    inherited
                        .iter()
                        .any(|frame| frame.layer.components.contains(name)),
                )
            } else {
                let known = schema.require(name).or_else(|unknown| {
                    view.library()
                        .stored_type(&view.scene().header, name)
                        .map(|(known, _)| known)
                        .ok_or(unknown)
                });
                let slot = known
                    .and_then(|component| session.slot(&node, component))
                    .and_then(|slot| match slot.required_by() {
                        Some(by) if slot.presence() == Presence::Required => {
                            Err(Diagnostic::error(
                                "required_component",
                                format!(
                                    "\"{id}\" has {name} because its {} requires it",
                                    by.name()
                                ),
                            ))
                        }
                        _ => Ok(slot),
                    });
                let slot = match slot {
                    Ok(slot) => slot,
                    Err(problem) => {
                        refusal.get_or_insert(problem);
                        continue;
                    }
                };
                let (key, entry) = (
                    key_in(view, own, slot.component())
                        .unwrap_or_else(|| key_for(view, slot.component())),
                    slot.component().entry(),
                );
                let from_prefab = slot.presence() == Presence::Inherited;
                session.declare(document, &key, entry)?;
                (key, from_prefab)
            };
            removed_any = true;
            session.disconnect(document, id, |made| {
                made.entity == *id && made.output.component == key
            })?;
            session.edit_layer(document, id, |layer| {
                layer.components.remove(&key);
                layer.connections.retain(|input, _| input.component != key);
                layer.properties.remove(&key);
                if from_prefab && !layer.removed.contains(&key) {
                    layer.removed.push(key);
                }
            })?;
        }
        refusal.filter(|_| !removed_any).map_or(Ok(Done {}), Err)
    }
}

/// Lists the component types, with their fields and defaults.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ComponentList {
    /// Gives only the type with this name.
    pub component: Option<String>,
}

impl Command for ComponentList {
    const NAME: &str = "component.list";
    const TITLE: &str = "List component types";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let schema = session.schema();
        let listed = match &self.component {
            Some(name) => std::slice::from_ref(schema.require(name)?),
            None => schema.components(),
        };
        Ok(
            json!({ "components": listed.iter().map(|component| describe(schema, component)).collect::<Json>() }),
        )
    }
}

fn describe(schema: &Schema, component: &Component) -> Json {
    let def = schema.def(component.ty());
    let mut described = json!({
        "name": component.name(),
        "key": component.identity(),
        "path": component.path,
        "category": component.category,
        "version": component.version,
        "description": def.map(|def| &def.doc),
        "default": schema.to_json(component.ty(), &schema.default_of(component)),
        "requires": component.requires.iter().filter_map(|needed| Some(schema.component_at(&needed.component)?.name())).collect::<Vec<_>>(),
        "unauthorable": component.unauthorable,
    });
    match def.map(|def| &def.shape) {
        Some(Shape::Struct(fields)) => described["fields"] = json!(fields),
        Some(Shape::Enum(variants)) => {
            described["variants"] = variants
                .iter()
                .map(|variant| schema.to_json(component.ty(), &schema.variant_start(variant)))
                .collect();
        }
        None => {}
    }
    described
}
