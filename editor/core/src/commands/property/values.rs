//! Reading and changing a property's values.

use dunlin_data::{
    Diagnostic, FieldPath, Guid, PropertyKind, PropertyNode, SmolStr, Value, json,
    schema::{Component, Schema},
    wording::quoted,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Command, Done, Effect, Result, Session, commands::field};

/// Gives a property, with every value resolved.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyGet {
    /// The property's name or GUID.
    pub property: String,
}

/// The result of [`PropertyGet`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PropertyValues {
    /// Its identity.
    pub guid: Guid,
    /// Its name.
    pub name: SmolStr,
    /// Base, manual or user.
    pub kind: PropertyKind,
    /// Its parent's GUID, even if that is missing.
    pub parent: Option<Guid>,
    /// Every field; or what it stores, if its type is not known.
    pub values: Json,
}

impl Command for PropertyGet {
    const NAME: &str = "property.get";
    const TITLE: &str = "Get property";
    const EFFECT: Effect = Effect::Query;
    type Output = PropertyValues;

    fn run(self, session: &mut Session) -> Result<PropertyValues> {
        let node = session.find_property(&self.property)?;
        let schema = session.schema();
        let resolved = session.library().properties().resolve(&node, schema);
        let values = resolved.map_or_else(
            || json::from_value(&node.patch),
            |(component, value)| schema.to_json(component.ty(), &value),
        );
        Ok(PropertyValues {
            guid: node.guid,
            kind: node.kind,
            parent: named_parent(&node),
            name: node.name,
            values,
        })
    }
}

/// The parent that a property has, or else the one that its file asks for.
pub(super) fn named_parent(node: &PropertyNode) -> Option<Guid> {
    let record = node.record.as_ref()?;
    node.parent
        .or(record.parent_name.as_deref().map(Guid::of_name))
        .or(record.parent)
}

fn resolved<'s>(
    session: &Session,
    schema: &'s Schema,
    node: &PropertyNode,
) -> Result<(&'s Component, Value)> {
    let unknown = || {
        Diagnostic::error(
            "missing_parent",
            format!(
                "the type of {} is not known until its parent is back",
                quoted(&node.name)
            ),
        )
    };
    let problems = node
        .file
        .iter()
        .flat_map(|file| session.library().check(file));
    problems
        .into_iter()
        .find(|problem| problem.code == "newer_version")
        .map_or(Ok(()), Err)?;
    session
        .library()
        .properties()
        .resolve(node, schema)
        .ok_or_else(unknown)
}

/// Overrides one field of a user property. All that inherits it follows at once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertySet {
    /// The property's name or GUID.
    pub property: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
    /// The value, as for `field.set`.
    #[serde(deserialize_with = "Json::deserialize")]
    pub value: Json,
}

impl Command for PropertySet {
    const NAME: &str = "property.set";
    const TITLE: &str = "Set property field";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (node, schema) = (
            session.find_property(&self.property)?,
            session.schema().clone(),
        );
        let values = resolved(session, &schema, &node).and_then(|(component, value)| {
            let record = node
                .file
                .as_ref()
                .and_then(|file| session.library().upgraded_property(file));
            let stored = record.as_ref().map(|record| &record.values);
            let values = field::set(&schema, component, &value, stored, &self.field, &self.value)?;
            session.require_fitting(component, &value, &values)?;
            Ok(session.with_lasting_links(component, values))
        });
        session.edit_property(&node, |record| {
            record.values = values?;
            Ok(())
        })?;
        Ok(Done {})
    }
}

/// Drops a user property's override of one field, so that it follows its parent again.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyRevert {
    /// The property's name or GUID.
    pub property: String,
    /// The field's path, such as `translation.y` or `outline[2].x`; `""` is the whole component.
    pub field: FieldPath,
}

impl Command for PropertyRevert {
    const NAME: &str = "property.revert";
    const TITLE: &str = "Revert property field";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (node, schema) = (
            session.find_property(&self.property)?,
            session.schema().clone(),
        );
        let resolved = resolved(session, &schema, &node);
        session.edit_property(&node, |record| {
            let (component, value) = resolved?;
            record.values = field::revert(&schema, component, &value, &record.values, &self.field)?;
            Ok(())
        })?;
        Ok(Done {})
    }
}
