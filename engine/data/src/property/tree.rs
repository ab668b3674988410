//! Every property of a project, linked to its parent.

use std::{collections::BTreeMap, iter::successors, sync::Arc};

use foldhash::HashMap;
use serde::Serialize;
use smol_str::SmolStr;

use super::Property;
use crate::{
    AssetPath, Diagnostic, Guid, PropertyRef, Value,
    schema::{Component, Schema},
    wording::{did_you_mean, quoted},
};

/// How a property came to be, which decides whether the editor may change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PropertyKind {
    /// A root: a component type, a built-in base, or a manual property without a parent.
    Base,
    /// Written by hand.
    Manual,
    /// Made in the editor.
    User,
}

/// One property in the [`PropertyTree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PropertyNode {
    /// Its identity.
    pub guid: Guid,
    /// Its name.
    pub name: SmolStr,
    /// Base, manual or user.
    pub kind: PropertyKind,
    /// Its file, unless it is built in or is a Rust type.
    pub file: Option<AssetPath>,
    /// What the file stores.
    pub record: Option<Arc<Property>>,
    /// Its parent, unless it is a base or its parent cannot be used.
    pub parent: Option<Guid>,
    /// The path of the component type that it holds values for, if that is known.
    pub component: Option<SmolStr>,
    /// Whether it is that type, so that its values are the type's default.
    pub is_type: bool,
    /// What it sets, brought up to the type's present version.
    pub patch: Value,
}

impl PropertyNode {
    /// How a file refers to it.
    pub fn reference(&self) -> PropertyRef {
        let by_name = self.kind != PropertyKind::User && self.record.is_some();
        let name = self
            .name
            .parse()
            .ok()
            .filter(|name: &PropertyRef| by_name && name.guid() == self.guid);
        name.unwrap_or_else(|| self.guid.into())
    }
}

/// The hierarchy of properties. It is small, so it is linked anew after each change to one of them.
#[derive(Clone, Debug, Default)]
pub struct PropertyTree {
    pub(super) nodes: Vec<PropertyNode>,
    pub(super) by_guid: HashMap<Guid, usize>,
    pub(super) by_file: BTreeMap<AssetPath, usize>,
    pub(super) children: HashMap<Guid, Vec<usize>>,
    pub(super) problems: Vec<Diagnostic>,
}

impl PropertyTree {
    /// Every property, with the copies whose GUID is taken.
    pub fn all(&self) -> &[PropertyNode] {
        &self.nodes
    }

    /// The property with this GUID.
    pub fn get(&self, guid: Guid) -> Option<&PropertyNode> {
        self.nodes.get(*self.by_guid.get(&guid)?)
    }

    /// The property that a file holds.
    pub fn in_file(&self, file: &AssetPath) -> Option<&PropertyNode> {
        self.nodes.get(*self.by_file.get(file)?)
    }

    /// The property that a stored reference means. A person may write any property's name there.
    pub fn referred(&self, reference: &PropertyRef) -> Option<&PropertyNode> {
        self.get(reference.guid())
            .or_else(|| self.named(reference.as_str()).next())
    }

    /// The properties with this name, those in files first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &PropertyNode> {
        let all = self
            .nodes
            .iter()
            .filter(|node| node.file.is_some())
            .chain(self.nodes.iter().filter(|node| node.file.is_none()));
        all.filter(move |node| node.name == name)
    }

    /// The one property with this name or GUID.
    pub fn require(&self, name: &str) -> Result<&PropertyNode, Diagnostic> {
        if let Some(node) = name.parse().ok().and_then(|guid| self.get(guid)) {
            return Ok(node);
        }
        let mut named = self.named(name);
        match (
            named.next(),
            named.next().and_then(|second| second.file.as_ref()),
        ) {
            (
                Some(PropertyNode {
                    file: Some(first), ..
                }),
                Some(second),
            ) => {
                let message = format!(
                    "{first} and {second} are both called {}; use a GUID",
                    quoted(name)
                );
                Err(Diagnostic::error("duplicate_name", message))
            }
            (Some(node), _) => Ok(node),
            (None, _) => self
                .get(Guid::of_name(name))
                .ok_or_else(|| self.missing(name)),
        }
    }

    pub(crate) fn missing(&self, name: &str) -> Diagnostic {
        let hint = did_you_mean(name, self.nodes.iter().map(|node| node.name.as_str()));
        Diagnostic::error(
            "missing_property",
            format!("there is no property {}{hint}", quoted(name)),
        )
    }

    /// The properties that inherit directly from this one.
    pub fn children(&self, guid: Guid) -> impl Iterator<Item = &PropertyNode> {
        self.children
            .get(&guid)
            .into_iter()
            .flatten()
            .map(|at| &self.nodes[*at])
    }

    /// A property and all that inherit from it.
    pub fn descendants(&self, guid: Guid) -> Vec<Guid> {
        let mut found = vec![guid];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            // A copy shares its GUID with the original, whose children are not its own.
            let owners = self
                .children
                .get(&parent)
                .into_iter()
                .flatten()
                .map(|at| (at, self.nodes[*at].guid));
            found.extend(
                owners
                    .filter(|(at, guid)| self.by_guid.get(guid) == Some(at))
                    .map(|(_, guid)| guid),
            );
            next += 1;
        }
        found
    }

    /// A property, its parent, and so on up to its base.
    pub fn ancestry<'a>(
        &'a self,
        node: &'a PropertyNode,
    ) -> impl Iterator<Item = &'a PropertyNode> {
        successors(Some(node), |node| self.get(node.parent?))
    }

    /// The properties whose patches give this one its values, in the order in which they apply.
    pub fn chain<'a>(&'a self, node: &'a PropertyNode) -> Vec<&'a PropertyNode> {
        let mut chain: Vec<_> = self
            .ancestry(node)
            .take_while(|node| !node.is_type)
            .collect();
        chain.reverse();
        chain
    }

    /// A property's type, and the value of each of its fields.
    pub fn resolve<'s>(
        &self,
        node: &PropertyNode,
        schema: &'s Schema,
    ) -> Option<(&'s Component, Value)> {
        let component = schema.component_at(node.component.as_ref()?)?;
        let apply = |value, node: &PropertyNode| schema.apply(component.ty(), &value, &node.patch);
        Some((
            component,
            self.chain(node)
                .into_iter()
                .fold(schema.default_of(component), apply),
        ))
    }

    /// What is wrong with the way the files fit together.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }
}
