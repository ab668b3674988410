//! What is wrong in a document, as far as the library can tell. Files on disk are the caller's to check.

use smol_str::SmolStr;

use super::{Library, Reference, Target, View};
use crate::{
    AssetPath, Diagnostic, Entity, EntityId, Layer, Place, Property, Scene, Value,
    merge::Conflict,
    schema::Component,
    wording::{did_you_mean, quoted},
};

impl Library {
    /// Every problem in a scene or property file, apart from those in the files that it uses.
    pub fn check(&self, file: &AssetPath) -> Vec<Diagnostic> {
        match self.view(file) {
            Some(view) => {
                let mut found = view.check_header();
                found.extend(
                    view.scene()
                        .sorted()
                        .flat_map(|(id, _)| view.check_entity(id).0),
                );
                found
            }
            None => self.check_property(file),
        }
    }

    fn check_property(&self, file: &AssetPath) -> Vec<Diagnostic> {
        let tree = self.properties();
        let Some((node, record)) = tree.in_file(file).zip(self.property(file)) else {
            return Vec::new();
        };
        let mut found: Vec<_> = (record.unknown.keys())
            .map(|key| unknown_key(key, "a property", Property::KEYS))
            .chain(record.conflicts.iter().map(Conflict::diagnostic))
            .collect();
        if let Some(component) = node
            .component
            .as_ref()
            .and_then(|path| self.schema().component_at(path))
        {
            let place = || Place {
                key: Some("values".into()),
                ..Place::default()
            };
            self.check_value(component, &node.patch, place, &mut found);
            if record.component.is_none() {
                let assumed = component.assumed_version(component.name(), &record.values);
                found.extend(assumed.map(|problem| problem.on(place())));
            }
        }
        found.extend(
            self.references(file)
                .iter()
                .filter_map(|reference| self.check_reference(None, reference)),
        );
        let linking = tree.problems().iter().filter(|problem| {
            problem
                .file
                .as_ref()
                .is_some_and(|at| at.name() == file.as_str())
        });
        found
            .into_iter()
            .map(|problem| problem.in_asset(file))
            .chain(linking.cloned())
            .collect()
    }

    fn check_value(
        &self,
        component: &Component,
        patch: &Value,
        place: impl Fn() -> Place,
        found: &mut Vec<Diagnostic>,
    ) {
        for problem in self.schema().check(component.ty(), patch) {
            found.push(problem.within(component.name()).on(Place {
                field: problem.field,
                ..place()
            }));
        }
    }

    fn check_reference(
        &self,
        view: Option<&View<'_>>,
        Reference { target, place, .. }: &Reference,
    ) -> Option<Diagnostic> {
        let field = || {
            place
                .field
                .within(place.component.as_deref().unwrap_or("values"))
        };
        let tree = self.properties();
        let problem = match target {
            Target::Asset(_) => return None,
            Target::Entity(id) => match view {
                Some(view)
                    if view.canonical(id).is_some() || view.is_broken_instance(&id.split().0) =>
                {
                    return None;
                }
                Some(_) => Diagnostic::error(
                    "missing_entity",
                    format!(
                        "{} refers to the entity \"{id}\", which is missing",
                        field()
                    ),
                ),
                None => Diagnostic::error(
                    "missing_entity",
                    format!(
                        "{} refers to an entity, and a property belongs to no scene",
                        field()
                    ),
                ),
            },
            Target::Property(reference, base) => match (tree.referred(reference), base) {
                (None, _) => tree.missing(reference.as_str()),
                (Some(node), Some(base))
                    if !base.is_empty() && tree.ancestry(node).all(|above| above.name != *base) =>
                {
                    Diagnostic::error(
                        "wrong_property",
                        format!(
                            "{} takes a property that descends from {base}, and {} does not",
                            field(),
                            quoted(&node.name)
                        ),
                    )
                }
                _ => return None,
            },
        };
        Some(problem.on(place.clone()))
    }
}

impl View<'_> {
    /// The problems of the scene as a whole.
    pub fn check_header(&self) -> Vec<Diagnostic> {
        let header = &self.scene().header;
        let mut found: Vec<_> = header
            .unknown
            .keys()
            .map(|key| unknown_key(key, "a scene", Scene::KEYS))
            .collect();
        found.extend(header.conflicts.iter().map(Conflict::diagnostic));
        let wired: std::collections::BTreeSet<_> = self
            .scene()
            .wired()
            .filter_map(|id| Some((id, self.scene().get(id)?)))
            .flat_map(|(id, entity)| {
                entity
                    .layers()
                    .map(move |(inner, _)| inner.map_or_else(|| id.clone(), |inner| id.join(inner)))
            })
            .collect();
        found.extend(self.wire_cycles(&wired));
        found
            .into_iter()
            .map(|problem| problem.in_asset(self.path))
            .chain(self.past_limit())
            .collect()
    }

    /// The problems of one stored entity, with its overrides, and [what it refers to](Self::references_of).
    pub fn check_entity(&self, id: &EntityId) -> (Vec<Diagnostic>, Vec<Reference>) {
        let Some(entity) = self.scene().get(id) else {
            return Default::default();
        };
        let at = |id: &EntityId, key: Option<&str>| Place {
            entity: Some(id.clone()),
            key: key.map(SmolStr::from),
            ..Place::default()
        };
        let mut found = Vec::new();
        found.extend(
            self.strays()
                .get(id)
                .and_then(|stray| Some(stray.problem.clone()?.on(at(id, Some("parent"))))),
        );
        found.extend(
            entity
                .prefab
                .as_ref()
                .and_then(|prefab| Some(self.prefab_fault(prefab)?.on(at(id, Some("prefab"))))),
        );
        let present = self.with_present_ids(id, entity);
        for (inner, layer) in entity.layers() {
            let target = inner.map_or_else(|| id.clone(), |inner| id.join(inner));
            let keys = if inner.is_some() {
                Layer::KEYS
            } else {
                Entity::KEYS
            };
            for key in layer.unknown.keys() {
                found.push(unknown_key(key, "an entity", keys).on(at(&target, Some(key))));
            }
            if inner.is_some_and(|inner| present.overrides.contains(inner))
                && !self.is_broken_instance(id)
                && self.canonical(&target).as_ref() != Some(&target)
            {
                let message = format!(
                    "the override of \"{target}\" is an orphan: that entity is no longer in the prefab"
                );
                found.push(Diagnostic::warning("orphan_override", message).on(at(&target, None)));
            }
            self.check_layer(layer, &target, &mut found);
            self.check_wires(&target, layer, &mut found);
        }
        let references = self.entity_references(id, entity);
        for reference in &references {
            let fault = self.library.check_reference(Some(self), reference);
            found.extend(fault.filter(|_| !self.is_optional(&reference.place)));
        }
        let found = found.into_iter().map(|problem| problem.in_asset(self.path));
        (found.collect(), references)
    }

    fn check_layer(&self, layer: &Layer, id: &EntityId, found: &mut Vec<Diagnostic>) {
        let (library, header) = (self.library, &self.scene().header);
        let at = |key: &str, name: &SmolStr| Place {
            entity: Some(id.clone()),
            key: Some(key.into()),
            component: Some(name.clone()),
            ..Place::default()
        };
        for (name, stored) in layer.components.iter() {
            match library.usable_type(header, name) {
                Some((component, version)) => {
                    let patch = component.current(stored, version, false);
                    library.check_value(component, &patch, || at("components", name), found);
                    if version < component.version && !header.types.contains(name) {
                        let assumed = component.assumed_version(name, stored);
                        found.extend(assumed.map(|problem| problem.on(at("components", name))));
                    }
                    let empty = self.empty_relationship(id, component);
                    found.extend(empty.map(|problem| problem.on(at("components", name))));
                }
                None => found.extend(
                    self.type_fault(name)
                        .map(|problem| problem.on(at("components", name))),
                ),
            }
        }
        for (name, reference) in layer.properties.iter() {
            let property = library
                .properties()
                .referred(reference)
                .and_then(|node| Some((&node.name, node.component.as_ref()?)));
            let problem = match (library.usable_type(header, name), property) {
                (None, _) if !layer.components.contains(name) => self.type_fault(name),
                (Some((component, _)), Some((property, holds))) if *holds != component.path => {
                    Some(Diagnostic::error(
                        "wrong_property",
                        format!(
                            "the property {} holds values for {holds}, not for {name}",
                            quoted(property)
                        ),
                    ))
                }
                _ => None,
            };
            found.extend(problem.map(|problem| problem.on(at("properties", name))));
        }
    }

    /// The warning for a relationship with no target, which the game leaves out.
    fn empty_relationship(&self, id: &EntityId, component: &Component) -> Option<Diagnostic> {
        let path = crate::FieldPath::default().field(component.relationship.clone()?);
        let node = self.node(id)?;
        let value = node.component(component)?.value();
        let target = self.library.schema().field(component.ty(), &value, &path);
        target.ok()?.value().as_str().is_none().then_some(())?;
        let name = Some(node.name()).filter(|name| !name.is_empty());
        let message = format!(
            "the relationship {} of {} has no target, so the game leaves it out; choose an entity for it",
            component.name(),
            quoted(name.unwrap_or(id.as_str()))
        );
        Some(Diagnostic::warning("missing_target", message))
    }

    /// Why the scene's values for the component that it calls `name` cannot be read.
    pub fn type_fault(&self, name: &str) -> Option<Diagnostic> {
        let header = &self.scene().header;
        match (
            self.library.stored_type(header, name),
            header.types.get(name),
        ) {
            (Some((component, version)), _) => {
                component.too_new(version).or_else(|| component.refusal())
            }
            (None, Some(entry)) => {
                let from = entry
                    .provider
                    .as_ref()
                    .map(|provider| format!(", from the crate {provider}"))
                    .unwrap_or_default();
                let message = format!(
                    "the component type {} is unknown (key {}{from}); its data is kept",
                    quoted(name),
                    quoted(&entry.key)
                );
                Some(Diagnostic::error("unknown_component", message))
            }
            (None, None) => Some(self.library.schema().unknown(name)),
        }
    }
}

fn unknown_key(key: &SmolStr, record: &str, known: &[&str]) -> Diagnostic {
    let hint = did_you_mean(key, known.iter().copied());
    let message = format!("{record} has no key {}{hint}", quoted(key));
    Diagnostic::error("unknown_key", message).on(Place {
        key: Some(key.clone()),
        ..Place::default()
    })
}
