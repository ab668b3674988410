//! One row of the overlay: what a foreign type would say about itself if it could.

use std::{any::TypeId, sync::LazyLock};

use bevy::reflect::{GetTypeRegistration, Reflect, TypeRegistry, attributes::CustomAttributes};

use crate::attributes::FactoryKey;

pub(crate) struct Note {
    pub id: TypeId,
    pub register: fn(&mut TypeRegistry),
    /// Whether it is one of the built-in components.
    pub builtin: bool,
    /// Stands in for the type's own.
    pub attributes: Option<CustomAttributes>,
    pub doc: Option<&'static str>,
    pub color: bool,
    /// The fields that are derived, and the variants that cannot be authored.
    pub omitted: &'static [&'static str],
    pub fields: Vec<FieldNote>,
    /// Stands in for a reflected `Default`.
    pub start: Option<fn() -> Box<dyn Reflect>>,
    /// What choosing each of some variants gives.
    pub variants: Vec<Box<dyn Reflect>>,
}

/// Stands in for the doc comment and attributes of each field of its name, or for a variant's doc comment.
pub(crate) struct FieldNote {
    pub name: &'static str,
    pub doc: &'static str,
    pub attributes: CustomAttributes,
}

impl Note {
    pub fn all() -> &'static [Self] {
        static OVERLAY: LazyLock<Vec<Note>> = LazyLock::new(super::overlay::table);
        &OVERLAY
    }

    pub fn find(id: TypeId) -> Option<&'static Self> {
        Self::all().iter().find(|note| note.id == id)
    }

    pub fn about(&self, name: &str) -> Option<&FieldNote> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn omits(&self, name: &str) -> bool {
        self.omitted.contains(&name)
    }

    /// A type that components hold.
    pub(crate) fn part<T: GetTypeRegistration>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            register: TypeRegistry::register::<T>,
            builtin: false,
            attributes: None,
            doc: None,
            color: false,
            omitted: &[],
            fields: Vec::new(),
            start: None,
            variants: Vec::new(),
        }
    }

    pub(crate) fn color<T: GetTypeRegistration>() -> Self {
        Self {
            color: true,
            ..Self::part::<T>()
        }
    }

    /// One of Dunlin's components, which has attributes of its own.
    pub(crate) fn ours<T: GetTypeRegistration>() -> Self {
        Self {
            builtin: true,
            ..Self::part::<T>()
        }
    }

    /// One of Dunlin's components, and the module that manages it.
    pub(crate) fn managed<T: GetTypeRegistration, M: crate::Module>() -> Self {
        Self {
            register: |registry| drop(crate::modules::mark::<M>(registry)),
            ..Self::ours::<T>()
        }
    }

    /// Makes every field of a foreign component an input.
    pub(crate) fn inputs(self) -> Self {
        Self {
            attributes: self
                .attributes
                .map(|attributes| attributes.with_attribute(crate::attributes::InputField)),
            ..self
        }
    }

    /// One of Bevy's components.
    pub(crate) fn foreign<T: GetTypeRegistration>(
        key: &'static str,
        category: &'static str,
        doc: &'static str,
    ) -> Self {
        let attributes =
            CustomAttributes::default().with_attribute(FactoryKey::new(key).category(category));
        Self {
            attributes: Some(attributes),
            doc: Some(doc),
            ..Self::ours::<T>()
        }
    }

    pub(crate) fn field(mut self, name: &'static str, doc: &'static str) -> Self {
        self.fields.push(FieldNote {
            name,
            doc,
            attributes: CustomAttributes::default(),
        });
        self
    }

    /// Adds an attribute to the field that was named last.
    pub(crate) fn with(mut self, attribute: impl Reflect) -> Self {
        if let Some(field) = self.fields.last_mut() {
            field.attributes = std::mem::take(&mut field.attributes).with_attribute(attribute);
        }
        self
    }

    pub(crate) fn omit(self, omitted: &'static [&'static str]) -> Self {
        Self { omitted, ..self }
    }

    pub(crate) fn start(self, start: fn() -> Box<dyn Reflect>) -> Self {
        Self {
            start: Some(start),
            ..self
        }
    }

    pub(crate) fn variants<T: Reflect>(mut self, variants: impl IntoIterator<Item = T>) -> Self {
        self.variants
            .extend(variants.into_iter().map(|variant| Box::new(variant) as _));
        self
    }
}
