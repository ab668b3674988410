//! What a document holds, apart from any session: for comparing and merging it whole.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Entity, EntityId, Property, PropertyFile, RecordFile, Scene,
    SceneFile, Value,
    merge::{self, Conflict, Sides},
    schema::Schema,
};

use super::{
    Edit, Op, Session,
    document::Text,
    open::not_a_document,
    settings::{about, is_settings},
};
use crate::Result;

#[derive(Clone, Debug)]
pub(super) enum Content {
    Scene(Arc<Scene>),
    /// `None` until the property has been made.
    Property(Option<Arc<Property>>),
    Settings(Arc<Value>),
}

impl Content {
    /// What a new document starts with.
    pub(super) fn blank(path: &AssetPath) -> Self {
        match path.kind() {
            AssetKind::Property => Self::Property(None),
            _ if is_settings(path) => Self::Settings(Value::unit().into()),
            _ => Self::Scene(Arc::default()),
        }
    }

    pub(super) fn read(path: &AssetPath, bytes: Vec<u8>) -> Result<(Self, Text)> {
        let read = match path.kind() {
            AssetKind::Scene => SceneFile::read(bytes)
                .map(|(scene, file)| (Self::Scene(scene.into()), Text::Scene(file))),
            AssetKind::Property => PropertyFile::read(bytes)
                .map(|(record, file)| (Self::Property(Some(record.into())), Text::Property(file))),
            _ if is_settings(path) => crate::project::read_settings(&bytes)
                .and_then(|_| RecordFile::read(bytes))
                .map(|(record, file)| (Self::Settings(record.into()), Text::Settings(file))),
            _ => return Err(not_a_document(path)),
        };
        read.map_err(|problem| about(path, problem))
    }

    /// The bytes of a file that holds this, where `ops` is how it differs from `text`.
    pub(super) fn write(&self, text: &Text, ops: &[Op]) -> Option<Vec<u8>> {
        match (self, text) {
            (Self::Scene(scene), Text::Scene(file)) => Some(file.write(scene, &touched_by(ops))),
            (Self::Property(record), Text::Property(file)) => Some(file.write(record.as_ref()?)),
            _ => None,
        }
    }

    /// This with the outcome of each operation.
    pub(super) fn with(mut self, ops: impl IntoIterator<Item = Op>) -> Self {
        for op in ops {
            match (&mut self, op) {
                (Self::Scene(scene), Op::Entity { id, new, .. }) => {
                    Arc::make_mut(scene).put(id, new);
                }
                (Self::Scene(scene), Op::Header { new, .. }) => {
                    Arc::make_mut(scene).header = Arc::unwrap_or_clone(new);
                }
                (Self::Property(record), Op::Property { new, .. }) => *record = new,
                (Self::Settings(record), Op::Settings { new, .. }) => *record = new,
                _ => {}
            }
        }
        self
    }

    /// This without some entities.
    pub(super) fn without<'a>(self, ids: impl IntoIterator<Item = &'a EntityId>) -> Self {
        self.with(ids.into_iter().map(|id| Op::Entity {
            id: id.clone(),
            old: None,
            new: None,
        }))
    }

    /// The operations that turn this into `later`.
    pub(super) fn diff(&self, later: &Self) -> Vec<Op> {
        let mut ops = match (self, later) {
            (Self::Scene(old), Self::Scene(new)) => {
                let ids = old.entities().chain(new.entities()).map(|(id, _)| id);
                let changed: BTreeSet<_> = ids.filter(|id| old.get(id) != new.get(id)).collect();
                let entities = changed.into_iter().map(|id| Op::Entity {
                    id: id.clone(),
                    old: old.get(id).cloned(),
                    new: new.get(id).cloned(),
                });
                let [old, new] = [old, new].map(|scene| Arc::new(scene.header.clone()));
                [Op::Header { old, new }]
                    .into_iter()
                    .chain(entities)
                    .collect()
            }
            (Self::Property(old), Self::Property(new)) => {
                let (old, new) = (old.clone(), new.clone());
                vec![Op::Property { old, new }]
            }
            (Self::Settings(old), Self::Settings(new)) => {
                let (old, new) = (old.clone(), new.clone());
                vec![Op::Settings { old, new }]
            }
            _ => Vec::new(),
        };
        ops.retain(|op| !op.changes_nothing());
        ops
    }

    /// The merged content, and the conflicts that the merge added to it.
    pub(super) fn merge(sides: Sides<&Self>, schema: &Schema) -> Result<(Self, Vec<Conflict>)> {
        match (sides.base, sides.ours, sides.theirs) {
            (Self::Scene(base), Self::Scene(ours), Self::Scene(theirs)) => {
                let merged = merge::scenes(Sides { base, ours, theirs }.map(|s| &**s), schema)?;
                Ok((Self::Scene(merged.document.into()), merged.conflicts))
            }
            (Self::Property(base), Self::Property(Some(ours)), Self::Property(Some(theirs))) => {
                let blank = Property::new("");
                let (base, ours, theirs) = (base.as_deref().unwrap_or(&blank), &**ours, &**theirs);
                let merged = merge::properties(Sides { base, ours, theirs }, schema)?;
                Ok((
                    Self::Property(Some(merged.document.into())),
                    merged.conflicts,
                ))
            }
            (Self::Settings(base), Self::Settings(ours), Self::Settings(theirs)) => {
                let merged = merge::records(Sides { base, ours, theirs }.map(|it| &**it));
                Ok((Self::Settings(merged.document.into()), merged.conflicts))
            }
            (_, Self::Property(Some(_)), _) => Ok((sides.ours.clone(), Vec::new())),
            _ => Ok((sides.theirs.clone(), Vec::new())),
        }
    }

    /// This with a change that was made to another state of it. Where the two differ over one value
    /// this wins, and an entity that it has changed or deleted meanwhile stays as it has it.
    pub(super) fn replay(self, path: &AssetPath, ops: &[Op], schema: &Schema) -> Result<Self> {
        let has_subject = |op: &&Op| match op {
            Op::Entity { id, old, .. } => old.is_none() || self.entity(id).is_some(),
            _ => true,
        };
        let ops: Vec<_> = ops.iter().filter(has_subject).cloned().collect();
        if self.is_start_of(&ops) {
            return Ok(self.with(ops.into_iter().filter(|op| op.entity().is_some())));
        }
        let base = &Self::blank(path).with(ops.iter().cloned().map(Op::reversed));
        let (ours, theirs) = (&self, &Self::blank(path).with(ops));
        let (mut merged, added) = Self::merge(Sides { base, ours, theirs }, schema)?;
        let is_older = |conflict: &Conflict| !added.contains(conflict);
        match &mut merged {
            Self::Scene(scene) => Arc::make_mut(scene).header.conflicts.retain(is_older),
            Self::Property(Some(record)) => Arc::make_mut(record).conflicts.retain(is_older),
            Self::Property(None) => {}
            Self::Settings(record) => *record = Conflict::list_in(record, &self.conflicts()).into(),
        }
        Ok(merged)
    }

    /// Whether operations on a scene's entities apply as they are, which spares a merge of all of it.
    fn is_start_of(&self, ops: &[Op]) -> bool {
        let Self::Scene(scene) = self else {
            return false;
        };
        let fits = |op: &Op| match op {
            Op::Entity { id, old, .. } => scene.get(id) == old.as_ref(),
            Op::Header { old, new } => {
                let mut types = old.types.iter();
                old == new && types.all(|(name, it)| scene.header.types.get(name) == Some(it))
            }
            _ => false,
        };
        ops.iter().all(fits) && !self.would_orphan(&ops.iter().filter_map(Op::deleted).collect())
    }

    /// Whether any other entity lies under one of these.
    pub(super) fn would_orphan(&self, deleted: &BTreeSet<&EntityId>) -> bool {
        let Self::Scene(scene) = self else {
            return false;
        };
        let parents = scene.parents().filter(|id| deleted.contains(&id.split().0));
        let mut children = parents.flat_map(|parent| scene.children(Some(parent)));
        !deleted.is_empty() && children.any(|(_, child)| !deleted.contains(child))
    }

    /// A stored entity of a scene.
    pub(super) fn entity(&self, id: &EntityId) -> Option<&Arc<Entity>> {
        match self {
            Self::Scene(scene) => scene.get(id),
            _ => None,
        }
    }

    /// The conflicts that it lists.
    pub(super) fn conflicts(&self) -> Vec<Conflict> {
        match self {
            Self::Scene(scene) => scene.header.conflicts.clone(),
            Self::Property(record) => record.iter().flat_map(|it| it.conflicts.clone()).collect(),
            Self::Settings(record) => Conflict::listed_in(record).unwrap_or_default(),
        }
    }
}

pub(super) fn touched_by(ops: &[Op]) -> BTreeSet<EntityId> {
    ops.iter().filter_map(Op::entity).cloned().collect()
}

impl Session {
    /// What an open document holds. Drop it before editing, or the edit has to copy the scene.
    pub(super) fn content(&self, path: &AssetPath) -> Result<Content> {
        let document = self.documents.get(path);
        let content = document.and_then(|document| match document.text {
            Text::Scene(_) => self.library.scene(path).cloned().map(Content::Scene),
            Text::Property(_) => Some(Content::Property(self.library.property(path).cloned())),
            Text::Settings(_) => Some(Content::Settings(self.settings.clone())),
        });
        content.ok_or_else(|| Diagnostic::error("not_open", format!("{path} is not open")))
    }

    /// Makes an open document hold `content`, as part of the open transaction.
    pub(super) fn set_content(&mut self, path: &AssetPath, content: &Content) -> Result {
        let ops = self.content(path)?.diff(content);
        if let Some(document) = self.documents.get_mut(path) {
            document.current_for = Default::default();
        }
        for op in ops {
            self.perform(Edit {
                document: path.clone(),
                op,
                incidental: false,
            })?;
        }
        self.open_prefabs(path);
        Ok(())
    }
}
