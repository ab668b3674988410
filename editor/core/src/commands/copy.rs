//! Duplicating entities, and the clipboard.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, EntityId, SceneFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Ids;
use crate::{
    Command, Effect, Result, Session,
    edit::{CopySource, Fragment, PastedIds},
    spatial::{self, Pose, TRANSFORM},
};

/// Copies entities with all that is under them. References among them lead to the copies.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityDuplicate {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
}

impl Command for EntityDuplicate {
    const NAME: &str = "entity.duplicate";
    const TITLE: &str = "Duplicate";
    type Output = Ids;

    fn run(self, session: &mut Session) -> Result<Ids> {
        let document = &self.document;
        let roots = session.targets(document, &self.entities)?;
        let roots = session.topmost(document, &roots)?;
        let limits = session.guard_limits(document)?;
        let mut copy = Fragment::copy(session.view(document)?, &roots);
        copy.rename(session.library(), |_| EntityId::random());
        let ids: Vec<_> = roots.iter().filter_map(|root| copy.ids.get(root)).collect();
        session.insert(document, copy)?;
        for (original, id) in roots.iter().zip(&ids) {
            // The copy has its original's order key, so it is beside that on one side or the other.
            let next = session.next_sibling(document, original);
            let next = if next.as_ref() == Some(id) {
                session.next_sibling(document, id)
            } else {
                next
            };
            let parent = session.view(document)?.parent(original);
            let before = next.filter(|next| {
                session
                    .library()
                    .scene(document)
                    .and_then(|scene| scene.get(next))
                    .is_some_and(|next| next.parent == parent)
            });
            session.reparent(document, id, parent.as_ref(), before.as_ref(), false)?;
        }
        limits.check(session)?;
        Ok(Ids { ids })
    }
}

/// Gives entities, with all that is under them, as text for the clipboard.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityCopy {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
}

/// The result of [`EntityCopy`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Clipboard {
    /// A scene in RON, whose top-level entities have their world transforms.
    pub text: String,
}

impl Command for EntityCopy {
    const NAME: &str = "entity.copy";
    const TITLE: &str = "Copy";
    const EFFECT: Effect = Effect::Query;
    type Output = Clipboard;

    fn run(self, session: &mut Session) -> Result<Clipboard> {
        let view = session.scene(&self.document)?;
        let ids = self
            .entities
            .iter()
            .map(|id| Ok(view.require(id)?.id().clone()))
            .collect::<Result<Vec<_>>>()?;
        let roots = session.topmost(&self.document, &ids)?;
        let (view, schema) = (session.view(&self.document)?, session.schema());
        let transform = schema.require(TRANSFORM)?;
        let mut copy = Fragment::copy(view, &roots);
        copy.keep_outlines(view);
        let originals: foldhash::HashMap<_, _> = roots
            .iter()
            .filter_map(|root| Some((copy.ids.get(root)?, root)))
            .collect();
        for (id, entity) in &mut copy.entities {
            let Some(original) = originals.get(id) else {
                continue;
            };
            entity.parent = None;
            let Some(pose) = Pose::of(&view.require(original)?) else {
                continue;
            };
            let (world, _) = pose.carried(spatial::world_from_parent(view, original));
            if let Some(change) =
                schema.difference(transform.ty(), &pose.to_value(), &world.to_value())
            {
                let patch = schema.merge(
                    transform.ty(),
                    entity.layer.components.get(transform.name()),
                    &change,
                );
                entity
                    .layer
                    .components
                    .insert(transform.name().clone(), patch);
                copy.header
                    .types
                    .insert(transform.name().clone(), transform.entry());
            }
        }
        let bytes = SceneFile::default().write(&copy.to_scene(), &BTreeSet::new());
        let source = CopySource::of(session, view, &copy).comment();
        Ok(Clipboard {
            text: String::from_utf8_lossy(&bytes).into_owned() + &source,
        })
    }
}

/// Adds the entities in some clipboard text to a scene, where they were in the world.
///
/// They get new ids, unless they were cut from this scene: then they keep their ids and their connections.
/// A connection or reference to an entity that is in neither the text nor the scene is removed, with a warning.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityPaste {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// What `entity.copy` gave, or the text of any scene.
    pub text: String,
    /// The entity that they go under.
    pub parent: Option<EntityId>,
}

/// The result of a command that brings entities into a scene.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pasted {
    /// The topmost of them.
    pub ids: Vec<EntityId>,
    /// Each connection and reference that could not come along.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Command for EntityPaste {
    const NAME: &str = "entity.paste";
    const TITLE: &str = "Paste";
    type Output = Pasted;

    fn run(self, session: &mut Session) -> Result<Pasted> {
        let parent = self.parent.as_ref();
        session.paste(&self.document, self.text, parent, PastedIds::KeepIfCut)
    }
}
