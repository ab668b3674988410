//! Reading, setting, reverting and applying single fields.

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, FieldPath, Value,
    resolve::{Origin, Presence},
    schema::{Component, Problem, Role, Schema, Type},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{
    Command, Done, Effect, Result, Session,
    spatial::{Pose, TRANSFORM},
};

/// Sets one field of a component on some entities. Their other fields stay as they are. An output cannot be set.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldSet {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
    /// The value. Vectors and quaternions are arrays, `None` is `null`, and an enum is `"Fast"` or `{"Locked": 2}`.
    #[serde(deserialize_with = "Json::deserialize")]
    pub value: Json,
}

impl Command for FieldSet {
    const NAME: &str = "field.set";
    const TITLE: &str = "Set field";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        for id in &ids {
            // In the game every entity has a place, whether or not it stores one.
            if component.identity() == TRANSFORM
                && Pose::of(&session.view(&self.document)?.require(id)?).is_none()
            {
                session.add_component(&self.document, id, TRANSFORM, None)?;
            }
            let slot = session.slot(&session.view(&self.document)?.require(id)?, component)?;
            let old = slot.value();
            let patch = set(
                &schema,
                component,
                &old,
                slot.patch(0),
                &self.field,
                &self.value,
            )?;
            session.require_fitting(component, &old, &patch)?;
            let patch = session.with_lasting_links(component, patch);
            let (document, key) = (&self.document, component.identity());
            session.keeping_cell_numbers(document, id, key, |session| {
                session.keeping_edges(document, id, key, |session| {
                    session.set_patch(document, id, component, patch)
                })
            })?;
        }
        Ok(Done {})
    }
}

/// The patch `stored` with one field set.
pub(super) fn set(
    schema: &Schema,
    component: &Component,
    resolved: &Value,
    stored: Option<&Value>,
    path: &FieldPath,
    json: &Json,
) -> Result<Value> {
    let within = |problem: Problem| problem.within(component.name());
    let field = schema
        .field(component.ty(), resolved, path)
        .map_err(within)?;
    if schema.role(component, path) == Role::Output {
        let message = format!(
            "{} is an output, which the game writes",
            path.within(component.name())
        );
        return Err(Diagnostic::error("read_only", message));
    }
    Ok(field.set(stored, &field.read_json(json).map_err(within)?))
}

/// The patch `stored` without one field, which may be one that the type does not have.
pub(super) fn revert(
    schema: &Schema,
    component: &Component,
    resolved: &Value,
    stored: &Value,
    path: &FieldPath,
) -> Result<Value> {
    match schema.field(component.ty(), resolved, path) {
        Ok(field) => Ok(field.revert(stored)),
        Err(problem) => Some(
            dunlin_data::schema::Change::Remove {
                field: path.clone(),
            }
            .apply(stored, false),
        )
        .filter(|left| left != stored)
        .ok_or_else(|| problem.within(component.name())),
    }
}

/// Drops what the scene sets for one field, so that it follows its prefab, property or default again.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldRevert {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
}

impl Command for FieldRevert {
    const NAME: &str = "field.revert";
    const TITLE: &str = "Revert field";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        for id in &ids {
            let slot = session.slot(&session.view(&self.document)?.require(id)?, component)?;
            let patch = revert(
                &schema,
                component,
                &slot.value(),
                slot.patch(0).unwrap_or(&Value::unit()),
                &self.field,
            )?;
            if slot.patch(0).is_some() {
                session.replace_patch(&self.document, id, component, patch)?;
            }
        }
        Ok(Done {})
    }
}

/// Moves an instance's override of one field into its prefab, as one undo step in both documents.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldApply {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The component's name.
    pub component: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
    /// The prefab to change, where the entity comes through several. The outermost if this is left out.
    pub prefab: Option<AssetPath>,
}

impl Command for FieldApply {
    const NAME: &str = "field.apply";
    const TITLE: &str = "Apply to prefab";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        let mut applied = ids.is_empty();
        for id in &ids {
            applied |= self.apply(session, id, &schema, component)?;
        }
        let message = || {
            format!(
                "{} is not overridden here, so there is nothing to apply",
                self.field.within(component.name())
            )
        };
        if applied {
            Ok(Done {})
        } else {
            Err(Diagnostic::error("not_overridden", message()))
        }
    }
}

impl FieldApply {
    fn apply(
        &self,
        session: &mut Session,
        id: &EntityId,
        schema: &Schema,
        component: &Component,
    ) -> Result<bool> {
        let node = session.view(&self.document)?.require(id)?;
        let wanted = |frame: &dunlin_data::resolve::Frame<'_>| {
            self.prefab
                .as_ref()
                .is_none_or(|prefab| prefab == frame.view.path())
        };
        let depth = 1 + node
            .frames()
            .iter()
            .skip(1)
            .position(wanted)
            .ok_or_else(|| {
                let prefab = self.prefab.as_ref().map_or("a prefab", AssetPath::as_str);
                Diagnostic::error(
                    "not_an_instance",
                    format!("\"{id}\" does not come from {prefab}"),
                )
            })?;
        let slot = session.slot(&node, component)?;
        let field = schema
            .field(component.ty(), &slot.value(), &self.field)
            .map_err(|problem| problem.within(component.name()))?;
        let own = node.frames()[0].layer;
        let key =
            crate::edit::key_in(node.view(), own, component).filter(|_| self.field.is_empty());
        let property = key
            .as_ref()
            .and_then(|key| own.properties.get(key))
            .cloned();
        let whole =
            self.field.is_empty() && (slot.presence() == Presence::Own || property.is_some());
        let Some(patch) = slot
            .patch(0)
            .and_then(|stored| field.extract(stored))
            .or(whole.then(Value::unit))
        else {
            return Ok(false);
        };
        let mut outside = None;
        let patch = schema.map_references(component.ty(), &patch, |ty, target, _| {
            let target: EntityId = target
                .as_str()
                .filter(|_| *ty == Type::Entity)?
                .parse()
                .ok()?;
            let inner = node.id_in_frame(depth, &target);
            outside = outside.take().or(inner.is_none().then_some(target));
            inner.as_ref().map(Value::from)
        });
        if let Some(target) = outside {
            return Err(Diagnostic::error(
                "outside_prefab",
                format!("the value refers to \"{target}\", which is outside the prefab"),
            ));
        }
        let files: Vec<_> = node.frames()[..=depth]
            .iter()
            .map(|frame| (frame.view.path().clone(), frame.id.clone()))
            .collect();
        // The prefab first, and then each file between that would hide the new value.
        for (at, (file, id)) in files.iter().enumerate().rev() {
            session.prepare(file)?;
            let slot = session.view(file)?.require(id)?.component(component);
            let stored = slot.as_ref().and_then(|slot| slot.patch(0));
            let new = if at == depth {
                Some(schema.merge(component.ty(), stored, &patch))
            } else {
                stored.map(|stored| field.revert(stored))
            };
            if let Some(new) = new {
                session.replace_patch(file, id, component, new)?;
            }
            if let Some(property) = &property {
                let key = session.stored_key(file, Some(id), component)?;
                session.edit_layer(file, id, |layer| {
                    drop(if at == depth {
                        layer.properties.insert(key, property.clone())
                    } else {
                        layer.properties.remove(&key)
                    })
                })?;
            }
        }
        Ok(true)
    }
}

/// Gives one field's value, and says where that comes from.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldGet {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The entity's id.
    pub entity: EntityId,
    /// The component's name.
    pub component: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
}

/// The result of [`FieldGet`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldValue {
    /// The resolved value.
    pub value: Json,
    /// `default`, `required`, `property`, `prefab` or `here`.
    pub origin: &'static str,
    /// The component, property or prefab that `origin` means.
    pub from: Option<String>,
}

impl Command for FieldGet {
    const NAME: &str = "field.get";
    const TITLE: &str = "Get field";
    const EFFECT: Effect = Effect::Query;
    type Output = FieldValue;

    fn run(self, session: &mut Session) -> Result<FieldValue> {
        session.open_document(&self.document)?;
        let schema = session.schema();
        let component = schema.require(&self.component)?;
        let slot = session.slot(
            &session.view(&self.document)?.require(&self.entity)?,
            component,
        )?;
        let field = schema
            .field(component.ty(), &slot.value(), &self.field)
            .map_err(|problem| problem.within(component.name()))?;
        let (origin, from) = match slot.origin_of(&field) {
            Origin::Default => ("default", None),
            Origin::Required(by) => ("required", Some(by.name().to_string())),
            Origin::Property(property) => ("property", Some(property.name.to_string())),
            Origin::Prefab(prefab) => ("prefab", Some(prefab.to_string())),
            Origin::Here => ("here", None),
        };
        Ok(FieldValue {
            value: schema.to_json(field.ty(), field.value()),
            origin,
            from,
        })
    }
}
