//! One component of one entity: its value, and where each field of that comes from.

use std::borrow::Cow;

use super::Library;
use crate::{
    AssetPath, FieldPath, PropertyNode, PropertyRef, Value,
    schema::{Component, FieldRef},
};

/// Why an entity has a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The viewed scene adds it.
    Own,
    /// A prefab gives it, whether or not the viewed scene overrides some fields.
    Inherited,
    /// Nothing stores it, but another component requires it.
    Required,
}

/// The last thing that set a field.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// The type's default.
    Default,
    /// The component that requires this one.
    Required(&'a Component),
    /// A property in the chain of the assigned one.
    Property(&'a PropertyNode),
    /// A prefab.
    Prefab(&'a AssetPath),
    /// The viewed scene.
    Here,
}

/// A resolved component.
#[derive(Clone, Debug)]
pub struct Slot<'a> {
    library: &'a Library,
    pub(super) component: &'a Component,
    pub(super) presence: Presence,
    required: Option<(&'a Component, &'a Value)>,
    property: Option<&'a PropertyRef>,
    /// The innermost prefab's first: the frame's depth, its file, and what it sets in the viewed scene's ids.
    pub(super) patches: Vec<(usize, &'a AssetPath, Cow<'a, Value>)>,
    /// What another component of the entity sets over all the rest, as a clone does its shape's vertices.
    pub(super) derived: Option<(&'a Component, Value)>,
}

impl<'a> Slot<'a> {
    pub(super) fn new(library: &'a Library, component: &'a Component) -> Self {
        Self {
            library,
            component,
            presence: Presence::Required,
            required: None,
            property: None,
            patches: Vec::new(),
            derived: None,
        }
    }

    fn introduce(&mut self, presence: Presence) {
        if self.presence == Presence::Required {
            self.presence = presence;
        }
    }

    pub(super) fn assign(&mut self, property: &'a PropertyRef, presence: Presence) {
        self.introduce(presence);
        self.property = Some(property);
    }

    pub(super) fn push(
        &mut self,
        depth: usize,
        file: &'a AssetPath,
        patch: Cow<'a, Value>,
        presence: Presence,
    ) {
        self.introduce(presence);
        self.patches.push((depth, file, patch));
    }

    /// Of several components that require this one, the first that gives a value counts.
    pub(super) fn require(&mut self, by: &'a Component, value: &'a Value) {
        if self
            .required
            .is_none_or(|(_, given)| given.is_unit() && !value.is_unit())
        {
            self.required = Some((by, value));
        }
    }

    /// Its type.
    pub fn component(&self) -> &'a Component {
        self.component
    }

    /// Why the entity has it.
    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// A component of the same entity that requires it.
    pub fn required_by(&self) -> Option<&'a Component> {
        self.required.map(|(by, _)| by)
    }

    /// The assigned property as it is stored, even if that is missing.
    pub fn property_ref(&self) -> Option<&'a PropertyRef> {
        self.property
    }

    /// The assigned property, if it exists and holds values for this type.
    pub fn property(&self) -> Option<&'a PropertyNode> {
        let property = self.library.properties().referred(self.property?)?;
        (property.component.as_ref() == Some(&self.component.path)).then_some(property)
    }

    /// What the file of frame `depth` sets, up to date and in the viewed scene's ids. The viewed scene is 0.
    pub fn patch(&self, depth: usize) -> Option<&Value> {
        self.patches
            .iter()
            .rev()
            .find(|(at, ..)| *at == depth)
            .map(|(.., patch)| &**patch)
    }

    /// Each patch over the type's default, in the order in which they apply.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (Origin<'a>, &Value)> {
        let required = self
            .required
            .map(|(by, value)| (Origin::Required(by), value));
        let chain = self
            .property()
            .map(|property| self.library.properties().chain(property))
            .unwrap_or_default();
        let chain = chain
            .into_iter()
            .map(|property| (Origin::Property(property), &property.patch));
        let files = (self.patches.iter()).map(|(depth, file, patch)| {
            (
                if *depth == 0 {
                    Origin::Here
                } else {
                    Origin::Prefab(file)
                },
                &**patch,
            )
        });
        let derived = (self.derived.iter()).map(|(by, patch)| (Origin::Required(by), patch));
        (required.into_iter().chain(chain).chain(files)).chain(derived)
    }

    /// Its value, with every field.
    pub fn value(&self) -> Value {
        self.fold(self.layers())
    }

    /// The value that it would have if the viewed scene set nothing.
    pub fn inherited(&self) -> Value {
        self.fold(
            self.layers()
                .filter(|(origin, _)| !matches!(origin, Origin::Here)),
        )
    }

    fn fold<'v>(&self, layers: impl Iterator<Item = (Origin<'a>, &'v Value)>) -> Value {
        let patches = layers.map(|(_, patch)| patch);
        self.library.schema().resolve(self.component.ty(), patches)
    }

    /// The last thing that set any part of a field, which was found in [`Self::value`].
    pub fn origin_of(&self, field: &FieldRef<'_>) -> Origin<'a> {
        self.layers()
            .rev()
            .find(|(_, patch)| field.extract(patch).is_some())
            .map_or(Origin::Default, |(origin, _)| origin)
    }

    /// As [`Self::origin_of`], for a path. One that leads nowhere has the default as its origin.
    pub fn origin(&self, path: &FieldPath) -> Origin<'a> {
        let field = self
            .library
            .schema()
            .field(self.component.ty(), &self.value(), path);
        field.map_or(Origin::Default, |field| self.origin_of(&field))
    }
}
