//! What a rebuilt schema does to the values that a project stores.

use std::{collections::BTreeSet, fmt};

use dunlin_data::{
    AssetPath, FieldPath, SmolStr, TypeEntry, Value,
    schema::{Change, Component, Field, Schema, Shape, Source, Type},
};

use crate::Session;

/// One difference between two schemas that reaches stored data.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    /// The component's name.
    pub component: SmolStr,
    /// What happened to it.
    pub kind: ImpactKind,
    /// How many stored values that reaches.
    pub values: usize,
    /// The documents that hold them.
    pub documents: BTreeSet<AssetPath>,
}

/// What happened to a component.
#[derive(Clone, Debug, PartialEq)]
pub enum ImpactKind {
    /// The type is gone. Its values are kept.
    Removed,
    /// It has a new version, and its migrations carry the values.
    Migrated(u32),
    /// A field is gone. Its values are kept, and `field.carry` can move them to one of the `heirs`:
    /// the fields of the same type that appeared.
    FieldVanished {
        /// The field.
        field: FieldPath,
        /// Where its values could go.
        heirs: Vec<FieldPath>,
    },
    /// A field's values no longer fit its type.
    FieldMisfits(FieldPath),
    /// A field has another default, which those that leave it unset now take.
    DefaultChanged(FieldPath),
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            component, values, ..
        } = self;
        let values = format!(
            "{values} stored value{}",
            if *values == 1 { "" } else { "s" }
        );
        match &self.kind {
            ImpactKind::Removed => write!(f, "{component} is gone; {values} kept"),
            ImpactKind::Migrated(version) => {
                write!(f, "{component} is now version {version}; {values} migrated")
            }
            ImpactKind::FieldVanished { field, .. } => {
                write!(f, "{} is gone; {values} kept", field.within(component))
            }
            ImpactKind::FieldMisfits(field) => write!(
                f,
                "{} has another type; {values} kept, but not used",
                field.within(component)
            ),
            ImpactKind::DefaultChanged(field) => write!(
                f,
                "{} has a new default; {values} follow it",
                field.within(component)
            ),
        }
    }
}

impl Session {
    /// Compares the present schema with an earlier one. It opens every scene.
    pub fn impact_since(&mut self, old: &Schema) -> Vec<Impact> {
        self.open_scenes();
        let (new, mut found) = (self.schema(), Vec::new());
        for before in old
            .components()
            .iter()
            .filter(|component| component.source() == Source::Game)
        {
            let after = new.identify(&before.entry());
            if after.is_some_and(|after| {
                after.version == before.version
                    && fields(old, before) == fields(new, after)
                    && old.default_of(before) == new.default_of(after)
            }) {
                continue;
            }
            let stored = self.stored_values(old, before, after);
            let mut note = |kind, reaches: &dyn Fn(&Value) -> bool| {
                let reached: Vec<_> = stored
                    .iter()
                    .filter(|(_, patch)| reaches(patch))
                    .map(|(file, _)| file.clone())
                    .collect();
                let component = after.unwrap_or(before).name().clone();
                found.extend((!reached.is_empty()).then(|| Impact {
                    component,
                    kind,
                    values: reached.len(),
                    documents: reached.into_iter().collect(),
                }));
            };
            let Some(after) = after else {
                note(ImpactKind::Removed, &|_| true);
                continue;
            };
            if after.version > before.version {
                note(ImpactKind::Migrated(after.version), &|_| true);
            }
            let (was, is) = (fields(old, before), fields(new, after));
            let has = |patch: &Value, field: &FieldPath| {
                Change::Remove {
                    field: field.clone(),
                }
                .apply(patch, false)
                    != *patch
            };
            let misfits = |patch: &Value, field: &FieldPath| {
                new.check(after.ty(), patch)
                    .iter()
                    .any(|problem| problem.field.starts_with(field))
            };
            let default = |schema: &Schema, component: &Component, field| {
                schema
                    .field(component.ty(), &schema.default_of(component), field)
                    .ok()
                    .map(|field| field.value().clone())
            };
            for (field, ty) in &was {
                let is_leaf = !was
                    .iter()
                    .any(|(other, _)| other != field && other.starts_with(field));
                match is.iter().find(|(other, _)| other == field) {
                    None => {
                        let heirs = is.iter().filter(|(new, same)| {
                            same == ty && was.iter().all(|(old, _)| old != new)
                        });
                        let kind = ImpactKind::FieldVanished {
                            field: field.clone(),
                            heirs: heirs.map(|(heir, _)| heir.clone()).collect(),
                        };
                        note(kind, &|patch| has(patch, field) && misfits(patch, field));
                    }
                    Some((_, now)) if now != ty => {
                        note(ImpactKind::FieldMisfits(field.clone()), &|patch| {
                            misfits(patch, field)
                        })
                    }
                    Some(_)
                        if is_leaf && default(old, before, field) != default(new, after, field) =>
                    {
                        note(ImpactKind::DefaultChanged(field.clone()), &|patch| {
                            !has(patch, field)
                        });
                    }
                    Some(_) => {}
                }
            }
        }
        found
    }

    /// Every patch that the project stores for a type, brought up to its present version.
    fn stored_values(
        &self,
        old: &Schema,
        before: &Component,
        after: Option<&Component>,
    ) -> Vec<(AssetPath, Value)> {
        let mut found = Vec::new();
        for (path, scene) in self.library().scenes() {
            for (name, patch) in scene
                .entities()
                .flat_map(|(_, entity)| entity.layers())
                .flat_map(|(_, layer)| layer.components.iter())
            {
                let entry = scene.header.types.get(name);
                if entry
                    .map_or_else(|| old.component(name), |entry| old.identify(entry))
                    .is_some_and(|meant| meant.path == before.path)
                {
                    let version = entry.map_or(TypeEntry::FIRST_VERSION, |entry| entry.version);
                    let migrated = after.map(|after| after.migrate(patch, version, false));
                    found.push((path.clone(), migrated.unwrap_or_else(|| patch.clone())));
                }
            }
        }
        let settings = self.project().settings();
        for (name, patch) in &settings.resources {
            let stored = settings.resource_type(old, name).ok();
            if let Some((_, version)) = stored.filter(|(meant, _)| meant.path == before.path) {
                let migrated = after.map(|after| after.migrate(patch, version, true));
                found.push((
                    Self::settings_document(),
                    migrated.unwrap_or_else(|| patch.clone()),
                ));
            }
        }
        for node in self.library().properties().all() {
            let entry = node
                .record
                .as_ref()
                .and_then(|record| record.component.as_ref());
            let holds = entry
                .and_then(|entry| old.identify(entry))
                .is_some_and(|meant| meant.path == before.path);
            found.extend(
                node.file
                    .clone()
                    .filter(|_| holds)
                    .map(|file| (file, node.patch.clone())),
            );
        }
        found
    }
}

/// A component's fields, with those of the structs in it.
fn fields(schema: &Schema, component: &Component) -> Vec<(FieldPath, Type)> {
    let of = |ty: &Type| -> &[Field] {
        match schema
            .def(ty)
            .filter(|def| !def.color)
            .map(|def| &def.shape)
        {
            Some(Shape::Struct(fields)) => fields,
            _ => &[],
        }
    };
    let mut found = vec![(FieldPath::default(), component.ty().clone())];
    let mut next = 0;
    // A struct cannot hold itself, but a damaged schema could say so.
    while let Some((path, ty)) = found.get(next).cloned().filter(|_| next < 10_000) {
        found.extend(
            of(&ty)
                .iter()
                .map(|field| (path.field(field.name.clone()), field.ty.clone())),
        );
        next += 1;
    }
    found.split_off(1)
}
