//! Making properties, and shaping their hierarchy.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Guid, PropertyKind, PropertyRef, SmolStr, Value, limits,
    wording::{quoted, trail},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::named_parent;
use crate::{
    Command, Done, Effect, Result, Session,
    commands::{Changed, Warnings},
};

/// Makes a user property that inherits every value of another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyCreate {
    /// Its file, which ends in `.prop.ron` and is written at once.
    pub file: AssetPath,
    /// Its name.
    pub name: String,
    /// The name or GUID of its parent. Every component type is a base property.
    pub parent: String,
}

/// The result of a command that makes a property.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewProperty {
    /// Its identity.
    pub guid: Guid,
}

impl Command for PropertyCreate {
    const NAME: &str = "property.create";
    const TITLE: &str = "Inherit property";
    type Output = NewProperty;

    fn run(self, session: &mut Session) -> Result<NewProperty> {
        let parent = session.find_property(&self.parent)?;
        Ok(NewProperty {
            guid: session.create_property(&self.file, &self.name, &parent, Value::unit())?,
        })
    }
}

/// Makes a user property with the same parent and the same values as another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyClone {
    /// The property's name or GUID.
    pub property: String,
    /// The copy's file, which is written at once.
    pub file: AssetPath,
    /// The copy's name.
    pub name: String,
}

impl Command for PropertyClone {
    const NAME: &str = "property.clone";
    const TITLE: &str = "Clone property";
    type Output = NewProperty;

    fn run(self, session: &mut Session) -> Result<NewProperty> {
        let node = session.find_property(&self.property)?;
        // What a type declares cannot be copied into a user property, so the copy inherits it.
        let (parent, values) = match named_parent(&node).filter(|_| !node.is_type) {
            Some(parent) => (session.find_property(&parent.to_string())?, node.patch),
            None => (node, Value::unit()),
        };
        Ok(NewProperty {
            guid: session.create_property(&self.file, &self.name, &parent, values)?,
        })
    }
}

/// Changes a user property's name. Wherever a scene, a property or dunlin.ron has the old name typed in, that becomes its GUID, in the same undo step.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyRename {
    /// The property's name or GUID.
    pub property: String,
    /// Its new name.
    pub name: String,
}

impl Command for PropertyRename {
    const NAME: &str = "property.rename";
    const TITLE: &str = "Rename property";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let node = session.find_property(&self.property)?;
        let free = if node.name == self.name {
            Ok(())
        } else {
            session.check_property_name(&self.name)
        };
        let (tree, renamed) = (
            session.library().properties().clone(),
            node.name != self.name,
        );
        let usages = session.usages(node.file.as_slice());
        session.edit_property(&node, |record| {
            free.map(|()| record.name = self.name.into())
        })?;
        let lasting = |link: &PropertyRef| {
            let meant = tree
                .referred(link)
                .filter(|_| renamed && node.name == link.as_str())?;
            (meant.guid == node.guid).then(|| node.reference())
        };
        let users: BTreeSet<AssetPath> = usages
            .iter()
            .filter_map(|it| it.file.parse().ok())
            .collect();
        for user in users
            .iter()
            .filter(|user| matches!(user.kind(), AssetKind::Scene | AssetKind::Property))
        {
            session.redirect_links(user, &lasting)?;
        }
        session.redirect_links_in_settings(&lasting)?;
        Ok(Done {})
    }
}

/// Gives a user property another parent. It keeps its own values, and those that the new parent has no field for are reported.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyReparent {
    /// The property's name or GUID.
    pub property: String,
    /// The name or GUID of the new parent.
    pub parent: String,
}

impl Command for PropertyReparent {
    const NAME: &str = "property.reparent";
    const TITLE: &str = "Reparent property";
    type Output = Warnings;

    fn run(self, session: &mut Session) -> Result<Warnings> {
        let (node, parent) = (
            session.find_property(&self.property)?,
            session.find_property(&self.parent)?,
        );
        let (tree, schema) = (
            session.library().properties().clone(),
            session.schema().clone(),
        );
        let component = parent
            .component
            .as_ref()
            .and_then(|path| schema.component_at(path));
        let above: Vec<_> = tree.ancestry(&parent).collect();
        session.edit_property(&node, |record| {
            if let Some(end) = above.iter().position(|ancestor| ancestor.guid == node.guid) {
                let names: Vec<_> = [&node]
                    .into_iter()
                    .chain(above[..=end].iter().copied())
                    .map(|node| node.name.as_str())
                    .collect();
                return Err(Diagnostic::error(
                    "property_cycle",
                    format!("that would be a cycle: {}", trail(names)),
                ));
            }
            if above.len() > limits::HIERARCHY_DEPTH {
                return Err(Diagnostic::error(
                    "too_deep",
                    format!(
                        "a property has at most {} ancestors",
                        limits::HIERARCHY_DEPTH
                    ),
                ));
            }
            (record.parent, record.parent_name) = (Some(parent.guid), None);
            if node.component != parent.component {
                record.component = component.map(|component| component.entry());
            }
            Ok(())
        })?;
        let misfits = component.into_iter().flat_map(|component| {
            schema
                .check(component.ty(), &node.patch)
                .into_iter()
                .map(|problem| problem.within(component.name()))
        });
        Ok(Warnings::logged(
            misfits
                .map(|misfit| {
                    format!(
                        "{} keeps a value that does not apply: {misfit}",
                        quoted(&node.name)
                    )
                })
                .collect(),
        ))
    }
}

/// Points all that refers to a missing property at another, as after a manual property is renamed: its children, the entities that it is assigned to, and the fields that name it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyRepair {
    /// The name or GUID that the missing property had.
    pub missing: PropertyRef,
    /// The name or GUID of the property that takes its place.
    pub property: String,
}

impl Command for PropertyRepair {
    const NAME: &str = "property.repair";
    const TITLE: &str = "Repair missing property";
    type Output = Changed;

    fn run(self, session: &mut Session) -> Result<Changed> {
        let (new, missing) = (session.find_property(&self.property)?, self.missing.guid());
        let (tree, schema) = (
            session.library().properties().clone(),
            session.schema().clone(),
        );
        if let Some(present) = tree.get(missing) {
            return Err(Diagnostic::error(
                "bad_arguments",
                format!("{} is not missing", quoted(&present.name)),
            ));
        }
        let component = new
            .component
            .as_ref()
            .and_then(|path| schema.component_at(path));
        let mut documents = Vec::new();
        for child in tree
            .all()
            .iter()
            .filter(|node| node.parent.is_none() && named_parent(node) == Some(missing))
        {
            let (Some(file), Some(record)) = (&child.file, &child.record) else {
                continue;
            };
            if tree.ancestry(&new).any(|above| above.guid == child.guid)
                || record.manual && new.kind == PropertyKind::User
            {
                return Err(Diagnostic::error(
                    "bad_parent",
                    format!(
                        "{} cannot inherit from {}",
                        quoted(&child.name),
                        quoted(&new.name)
                    ),
                ));
            }
            let mut record = Arc::unwrap_or_clone(record.clone());
            if record.parent_name.is_some() {
                record.parent_name = Some(new.name.clone());
            } else {
                record.parent = Some(new.guid);
            }
            if child.component != new.component && !record.manual {
                record.component = component.map(|component| component.entry());
            }
            session.put_property(file, record)?;
            documents.push(file.clone());
        }
        let scenes = session.open_scenes();
        for scene in &scenes {
            // A base that declares parameters was also a component type, under its old name.
            let old = &session.view(scene)?.scene().header;
            let mut header = old.clone();
            for (_, entry) in header.types.iter_mut() {
                if let Some(component) = component.filter(|_| Guid::of_name(&entry.key) == missing)
                {
                    *entry = component.entry();
                }
            }
            if header != *old {
                session.put_header(scene, header, false)?;
                documents.push(scene.clone());
            }
        }
        // A user property that has taken the missing one's name is still meant by it.
        let to = |link: &PropertyRef| {
            (link.guid() == missing && tree.referred(link).is_none()).then(|| new.reference())
        };
        let properties = tree.all().iter().filter_map(|node| node.file.as_ref());
        for document in properties.chain(&scenes) {
            if session.redirect_links(document, &to)? && !documents.contains(document) {
                documents.push(document.clone());
            }
        }
        if session.redirect_links_in_settings(&to)? {
            documents.push(Session::settings_document());
        }
        Ok(Changed { documents })
    }
}

/// Lists every property.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyList {}

/// The result of [`PropertyList`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Properties {
    /// The bases of component types first, and then those in files.
    pub properties: Vec<ListedProperty>,
}

/// One entry of [`Properties`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ListedProperty {
    /// Its identity.
    pub guid: Guid,
    /// Its name.
    pub name: SmolStr,
    /// Base, manual or user.
    pub kind: PropertyKind,
    /// Its parent's GUID, even if that is missing.
    pub parent: Option<Guid>,
    /// Its file, if it has one.
    pub file: Option<AssetPath>,
}

impl Command for PropertyList {
    const NAME: &str = "property.list";
    const TITLE: &str = "List properties";
    const EFFECT: Effect = Effect::Query;
    type Output = Properties;

    fn run(self, session: &mut Session) -> Result<Properties> {
        session.rescan();
        let all = session.library().properties().all().iter();
        let listed = all.map(|node| ListedProperty {
            guid: node.guid,
            name: node.name.clone(),
            kind: node.kind,
            parent: named_parent(node),
            file: node.file.clone(),
        });
        Ok(Properties {
            properties: listed.collect(),
        })
    }
}
