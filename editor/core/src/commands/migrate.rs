//! Bringing stored values in line with changed code.

use dunlin_data::{AssetKind, AssetPath, Entity, FieldPath, Value, schema::Change};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Changed;
use crate::{Command, Result, Session};

/// Brings every document up to the current component versions, as one undo step. `project.save` then writes them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectMigrate {
    /// Only lists what would change.
    pub dry_run: Option<bool>,
}

/// The result of [`ProjectMigrate`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Migrated {
    /// The documents that change.
    pub documents: Vec<MigratedDocument>,
    /// Why each file that cannot be read was passed over.
    pub unreadable: Vec<String>,
}

/// What migrating does to one document.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MigratedDocument {
    /// The file.
    pub document: AssetPath,
    /// The changes, in words.
    pub changes: Vec<String>,
}

impl Command for ProjectMigrate {
    const NAME: &str = "project.migrate";
    const TITLE: &str = "Migrate project";
    type Output = Migrated;

    fn run(self, session: &mut Session) -> Result<Migrated> {
        let (apply, mut documents) = (self.dry_run != Some(true), Vec::new());
        for document in session.open_scenes() {
            let view = session.view(&document)?;
            let (upgrade, old) = (view.upgrade(), &view.scene().header.types);
            let types = old
                .iter()
                .filter_map(|(name, old)| Some((name, old, upgrade.header.types.get(name)?)));
            let mut changes: Vec<_> = types
                .filter_map(|(name, old, new)| type_change(name, old, new))
                .collect();
            changes.extend((!upgrade.entities.is_empty()).then(|| {
                format!(
                    "values change in {} of its entities",
                    upgrade.entities.len()
                )
            }));
            let sheets = session.sheets_without_columns(view).into_iter();
            changes.extend(
                sheets.map(|(id, _)| format!("the sheet of \"{id}\" gets its number of columns")),
            );
            if !changes.is_empty() {
                documents.push(MigratedDocument { document, changes });
            }
        }
        // Every scene is upgraded by itself, since the resolver reads a prefab the same before and after.
        for MigratedDocument { document, .. } in documents.iter().filter(|_| apply) {
            session.upgrade(document, false)?;
            for (id, key) in session.sheets_without_columns(session.view(document)?) {
                session.fix_columns(document, &id, key)?;
            }
        }
        let library = session.library().clone();
        for (document, old) in library
            .properties()
            .all()
            .iter()
            .filter_map(|node| node.file.as_ref().zip(node.record.as_ref()))
        {
            let Some(new) = library.upgraded_property(document) else {
                continue;
            };
            let mut changes: Vec<_> = old
                .component
                .iter()
                .zip(&new.component)
                .filter_map(|(old, new)| type_change("its type", old, new))
                .collect();
            changes.extend((new.values != old.values).then(|| "its values change".to_owned()));
            if !changes.is_empty() {
                documents.push(MigratedDocument {
                    document: document.clone(),
                    changes,
                });
                if apply {
                    session.put_property(document, new)?;
                }
            }
        }
        documents.extend(migrate_resources(session, apply)?);
        Ok(Migrated {
            documents,
            unreadable: session.unreadable().map(ToString::to_string).collect(),
        })
    }
}

/// Brings the resources in `dunlin.ron` up to date, and says what that changes.
fn migrate_resources(session: &mut Session, apply: bool) -> Result<Option<MigratedDocument>> {
    let (schema, old) = (session.schema(), session.project().settings());
    let (mut new, mut changes) = (old.clone(), Vec::new());
    for (name, stored) in &old.resources {
        let Ok((resource, patch)) = old.resource(schema, name) else {
            continue;
        };
        let entry = old.types.get(name);
        let mut found =
            Vec::from_iter(entry.and_then(|it| type_change(name, it, &resource.entry())));
        found.extend((patch != *stored).then(|| format!("the values of {name} change")));
        if !found.is_empty() {
            new.set_resource(schema, resource, patch);
        }
        changes.extend(found);
    }
    if apply && !changes.is_empty() {
        session.put_settings(&new)?;
    }
    let document = Session::settings_document();
    Ok((!changes.is_empty()).then_some(MigratedDocument { document, changes }))
}

fn type_change(
    name: &str,
    old: &dunlin_data::TypeEntry,
    new: &dunlin_data::TypeEntry,
) -> Option<String> {
    let moved = (old.key != new.key).then(|| format!("from {} to {}", old.key, new.key));
    let newer = (old.version != new.version)
        .then(|| format!("from version {} to {}", old.version, new.version));
    let both: Vec<_> = moved.into_iter().chain(newer).collect();
    (!both.is_empty()).then(|| format!("{name} goes {}", both.join(", and ")))
}

/// Moves the stored values of a field that a component no longer has to another of its fields, in every scene and user property, and in dunlin.ron.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldCarry {
    /// The component's name.
    pub component: String,
    /// The field that vanished.
    pub from: FieldPath,
    /// The field that takes its values.
    pub to: FieldPath,
}

impl Command for FieldCarry {
    const NAME: &str = "field.carry";
    const TITLE: &str = "Carry values over";
    type Output = Changed;

    fn run(self, session: &mut Session) -> Result<Changed> {
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        schema
            .field(component.ty(), &schema.default_of(component), &self.to)
            .map_err(|problem| problem.within(component.name()))?;
        let change = Change::Move {
            from: self.from,
            to: self.to,
        };
        let moves = |patch: &Value| change.apply(patch, false) != *patch;
        let mut documents = Vec::new();
        for path in session.open_scenes() {
            let (library, scene) = (session.library(), session.view(&path)?.scene());
            let version = |name: &str| {
                library
                    .usable_type(&scene.header, name)
                    .filter(|(meant, _)| meant.path == component.path)
                    .map(|(_, version)| version)
            };
            let mut found = Vec::new();
            for (id, entity) in scene.entities() {
                let mut stored = entity
                    .layers()
                    .flat_map(|(_, layer)| layer.components.iter());
                let name = stored.find(|(name, patch)| {
                    version(name)
                        .is_some_and(|version| moves(&component.migrate(patch, version, false)))
                });
                found.extend(name.map(|(name, _)| (id.clone(), name.clone())));
            }
            for (id, key) in &found {
                session.prepare(&path)?;
                session.edit_entity(&path, id, |entity: &mut Entity| {
                    let stored = entity
                        .layers_mut()
                        .flat_map(|layer| layer.components.iter_mut());
                    stored
                        .filter(|(name, _)| *name == key)
                        .for_each(|(_, patch)| *patch = change.apply(patch, false));
                })?;
            }
            documents.extend((!found.is_empty()).then_some(path));
        }
        let tree = session.library().properties().clone();
        let users = tree
            .all()
            .iter()
            .filter(|node| node.kind == dunlin_data::PropertyKind::User);
        for node in users
            .filter(|node| node.component.as_ref() == Some(&component.path) && moves(&node.patch))
        {
            session.edit_property(node, |record| {
                record.values = change.apply(&record.values, false);
                Ok(())
            })?;
            documents.extend(node.file.clone());
        }
        let carried = session.edit_resources(|resource, patch| {
            (resource.path == component.path && moves(patch)).then(|| change.apply(patch, false))
        })?;
        documents.extend(carried.then(Session::settings_document));
        Ok(Changed { documents })
    }
}

impl Session {
    /// Opens every scene that can be read, and lists them.
    pub(crate) fn open_scenes(&mut self) -> Vec<AssetPath> {
        self.rescan();
        let mut scenes: std::collections::BTreeSet<_> =
            self.assets().of_kind(AssetKind::Scene).cloned().collect();
        scenes.extend(self.library().scenes().map(|(path, _)| path.clone()));
        scenes
            .into_iter()
            .filter(|path| self.open_document(path).is_ok())
            .collect()
    }
}
