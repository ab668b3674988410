//! What a document refers to.

use super::{Library, View};
use crate::{
    AssetKind, AssetPath, Entity, EntityId, FieldPath, Place, PropertyRef, SmolStr, Value,
    schema::{AssetRef, Component, Source, Type},
};

/// One use of something, and where that is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// What is used.
    pub target: Target,
    /// Where in the document.
    pub place: Place,
    /// What the field takes, if it takes an asset.
    pub kind: Option<AssetKind>,
    /// The part of the file that is used.
    pub label: Option<SmolStr>,
    /// The key of the component that has the field, if that is one of the engine's.
    pub builtin: Option<SmolStr>,
}

impl Reference {
    fn new(target: Target, place: Place) -> Self {
        Self {
            target,
            place,
            kind: None,
            label: None,
            builtin: None,
        }
    }
}

/// What a [`Reference`] leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A prefab, an image or any other file.
    Asset(AssetPath),
    /// A property, and the name of the base that it must descend from, if any.
    Property(PropertyRef, Option<SmolStr>),
    /// An entity of the same scene.
    Entity(EntityId),
}

impl Library {
    /// Everything that a scene or property file refers to by itself, leaving aside what its prefabs do.
    pub fn references(&self, file: &AssetPath) -> Vec<Reference> {
        let mut found = Vec::new();
        if let Some(view) = self.view(file) {
            let entities = view.scene().sorted();
            found.extend(entities.flat_map(|(id, entity)| view.entity_references(id, entity)));
        }
        if let Some(node) = self.properties().in_file(file) {
            let at = |key: &str| Place {
                key: Some(key.into()),
                ..Place::default()
            };
            let parent = node.parent.and_then(|parent| self.properties().get(parent));
            found.extend(parent.map(|parent| {
                Reference::new(Target::Property(parent.reference(), None), at("parent"))
            }));
            if let Some((component, value)) = self.properties().resolve(node, self.schema()) {
                // No other file stands for the type's default, which may itself name one.
                let is_first = parent.is_none_or(|parent| parent.file.is_none());
                self.value_references(
                    component,
                    if node.is_type || is_first {
                        &value
                    } else {
                        &node.patch
                    },
                    &at("values"),
                    &mut found,
                );
            }
        }
        found
    }

    fn value_references(
        &self,
        component: &Component,
        value: &Value,
        place: &Place,
        found: &mut Vec<Reference>,
    ) {
        let references = if component.refers() {
            self.schema().references(component.ty(), value)
        } else {
            Vec::new()
        };
        let target = |ty: &Type, value: &Value| match ty {
            Type::Entity => value.as_str()?.parse().ok().map(Target::Entity),
            Type::Property(base) => Some(Target::Property(
                value.as_str()?.parse().ok()?,
                Some(base.clone()),
            )),
            _ => AssetRef::from_value(value).map(|asset| Target::Asset(asset.path)),
        };
        let reference = |(field, ty, value): (FieldPath, Type, Value)| {
            let place = Place {
                field,
                ..place.clone()
            };
            let mut reference = Reference::new(target(&ty, &value)?, place);
            if let Type::Asset(kind) = ty {
                reference.kind = Some(kind);
                reference.label = AssetRef::from_value(&value).and_then(|asset| asset.label);
                reference.builtin =
                    (component.source() == Source::Builtin).then(|| component.identity().clone());
            }
            Some(reference)
        };
        found.extend(references.into_iter().filter_map(reference));
    }
}

impl View<'_> {
    /// Everything that one stored entity refers to, with its overrides.
    pub fn references_of(&self, id: &EntityId) -> Vec<Reference> {
        let entity = self.scene().get(id);
        entity.map_or_else(Vec::new, |entity| self.entity_references(id, entity))
    }

    pub(super) fn entity_references(&self, id: &EntityId, entity: &Entity) -> Vec<Reference> {
        let (library, mut found) = (self.library, Vec::new());
        if let Some(prefab) = &entity.prefab {
            let place = Place {
                entity: Some(id.clone()),
                key: Some("prefab".into()),
                ..Place::default()
            };
            found.push(Reference::new(Target::Asset(prefab.clone()), place));
        }
        for (inner, layer) in entity.layers() {
            let place = |key: &str, name: &SmolStr| Place {
                entity: Some(inner.map_or_else(|| id.clone(), |inner| id.join(inner))),
                key: Some(key.into()),
                component: Some(name.clone()),
                field: FieldPath::default(),
            };
            for (name, property) in layer.properties.iter() {
                found.push(Reference::new(
                    Target::Property(property.clone(), None),
                    place("properties", name),
                ));
            }
            for (name, stored) in layer.components.iter() {
                let Some((component, version)) = library.usable_type(&self.scene().header, name)
                else {
                    continue;
                };
                if component.source() == Source::Property
                    && let Ok(declaration) = component.path.parse()
                {
                    found.push(Reference::new(
                        Target::Property(declaration, None),
                        place("components", name),
                    ));
                }
                if component.refers() {
                    // Laid over the default, since a game's default may itself name a file.
                    let patch = component.current(stored, version, true);
                    let value = library.schema().resolve(component.ty(), [&*patch]);
                    library.value_references(
                        component,
                        &value,
                        &place("components", name),
                        &mut found,
                    );
                }
            }
        }
        found
    }
}
