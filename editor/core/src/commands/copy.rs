//! Duplicating entities, and the clipboard.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, EntityId, SceneFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Ids;
use crate::{
    Command, Effect, Result, Session,
    edit::Fragment,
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
        Ok(Clipboard {
            text: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }
}

/// Adds the entities in some clipboard text to a scene, where they were in the world.
///
/// They keep their ids where those are free, so cutting and pasting breaks no reference to them. A
/// reference to an entity that is in neither the text nor the scene is cleared.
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

impl Command for EntityPaste {
    const NAME: &str = "entity.paste";
    const TITLE: &str = "Paste";
    type Output = Ids;

    fn run(self, session: &mut Session) -> Result<Ids> {
        let document = &self.document;
        let parent = session.target(document, self.parent.as_ref())?;
        let unreadable = |problem: Diagnostic| {
            Diagnostic::error(
                problem.code,
                format!("the text to paste is not a scene: {problem}"),
            )
        };
        let (scene, _) = SceneFile::read(self.text.into_bytes()).map_err(unreadable)?;
        let (view, library) = (session.view(document)?, session.library());
        let mut pasted = Fragment::of_scene(&scene);
        pasted.migrate(library);
        pasted.redirect(library, &|id| {
            (scene.get(&id.split().0).is_none() && view.canonical(id).is_none()).then_some(None)
        });
        pasted.rename(library, |id| {
            if view.scene().get(id).is_some() {
                EntityId::random()
            } else {
                id.clone()
            }
        });
        let ids = pasted.roots();
        session.insert(document, pasted)?;
        for id in &ids {
            session
                .reparent(document, id, parent.as_ref(), None, true)?
                .into_iter()
                .for_each(|warning| tracing::warn!("{warning}"));
        }
        Ok(Ids { ids })
    }
}
