//! One scene's hierarchy, with its instances expanded.

use std::iter::successors;

use serde_json::{Value as Json, json};

use super::{Library, Node, library::Shelved, prefabs::Scope, strays::Strays};
use crate::{AssetPath, Diagnostic, EntityId, Scene, wording::did_you_mean};

/// A scene as the editor shows it and the game spawns it.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(super) library: &'a Library,
    pub(super) path: &'a AssetPath,
    pub(super) shelved: &'a Shelved,
}

impl<'a> View<'a> {
    /// The library that it reads.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The scene's file.
    pub fn path(&self) -> &'a AssetPath {
        self.path
    }

    /// What the scene stores.
    pub fn scene(&self) -> &'a Scene {
        &self.shelved.scene
    }

    pub(super) fn strays(&self) -> &'a Strays {
        self.shelved.strays.get_or_init(|| Strays::find(*self))
    }

    /// See [`Strays::height`].
    pub(super) fn height(&self) -> usize {
        *self.shelved.height.get_or_init(|| Strays::height(*self))
    }

    /// The scene's one root. While it has none or several, the one that it last had.
    pub fn last_root(&self) -> Option<&'a EntityId> {
        self.shelved.last_root.as_ref()
    }

    /// The entity with this id, stored or inside an instance.
    pub fn node(&self, id: &EntityId) -> Option<Node<'a>> {
        let canonical = if id.is_inner() {
            self.canonical(id)?
        } else {
            id.clone()
        };
        Node::find(*self, canonical)
    }

    /// As [`Self::node`], with the reason if there is none.
    pub fn require(&self, id: &EntityId) -> Result<Node<'a>, Diagnostic> {
        let message = || {
            format!(
                "{} has no entity \"{id}\"{}",
                self.path,
                self.suggest_id(id)
            )
        };
        self.node(id)
            .ok_or_else(|| Diagnostic::error("unknown_entity", message()))
    }

    pub(super) fn suggest_id(&self, wrong: &EntityId) -> String {
        // Ids that a person typed are in small scenes, and a search of a large one would be slow.
        let entities = self.scene().entities();
        if entities.len() > 1000 {
            String::new()
        } else {
            did_you_mean(wrong.as_str(), entities.map(|(id, _)| id.as_str()))
        }
    }

    /// The id that the view itself uses for an entity, if it exists. `instance/root` also names an instance,
    /// and a former id names its entity.
    pub fn canonical(&self, id: &EntityId) -> Option<EntityId> {
        match id.split() {
            (stored, None) => self.scene().get(&stored).map(|_| stored),
            (instance, rest) => {
                let scope = self.scope(&instance)?;
                Some(scope.outer(&scope.find(rest.as_ref())?))
            }
        }
    }

    pub(super) fn is_broken_instance(&self, id: &EntityId) -> bool {
        self.scene()
            .get(id)
            .is_some_and(|entity| entity.prefab.is_some())
            && self.scope(id).is_none()
    }

    /// The entity that `id` is shown under.
    pub fn parent(&self, id: &EntityId) -> Option<EntityId> {
        match id.split() {
            (stored, None) => match self.strays().get(&stored) {
                Some(stray) => stray.parent.clone(),
                None => self.scene().get(&stored)?.parent.clone(),
            },
            (instance, rest) => {
                let scope = self.scope(&instance)?;
                Some(
                    scope
                        .prefab
                        .parent(&scope.inner(rest.as_ref()))
                        .map_or(instance, |parent| scope.outer(&parent)),
                )
            }
        }
    }

    /// The entity's parent, its parent's parent, and so on.
    pub fn ancestors(&self, id: &EntityId) -> impl Iterator<Item = EntityId> + use<'a> {
        let view = *self;
        successors(view.parent(id), move |id| view.parent(id))
    }

    /// The entities directly under `parent`, in order: first those from its prefab, then the scene's own.
    pub fn children(&self, parent: Option<&EntityId>) -> Vec<EntityId> {
        let scope = parent.and_then(|parent| self.scope(&parent.split().0));
        self.children_in(scope.as_ref(), parent)
    }

    /// As [`Self::children`], given the instance that `parent` is or is inside.
    pub(super) fn children_in(
        &self,
        scope: Option<&Scope<'a>>,
        parent: Option<&EntityId>,
    ) -> Vec<EntityId> {
        let mut children = Vec::new();
        if let Some((scope, (_, rest))) = scope.and_then(|scope| Some((scope, parent?.split()))) {
            let mut inherited = scope.prefab.children(Some(&scope.inner(rest.as_ref())));
            if rest.is_none() {
                inherited.extend(scope.prefab.strays().under(None).cloned());
            }
            children.extend(inherited.iter().map(|id| scope.outer(id)));
        }
        let strays = self.strays();
        let stored = self
            .scene()
            .children(parent)
            .iter()
            .map(|(_, id)| id)
            .filter(|id| strays.get(id).is_none());
        children.extend(stored.chain(strays.under(parent)).cloned());
        children
    }

    /// Everything under `parent`, each entity before its children.
    pub fn walk(&self, parent: Option<&EntityId>) -> impl Iterator<Item = EntityId> + use<'a> {
        self.descend(parent, |id| Some(id.clone()))
    }

    /// What `visit` gives for each entity under `parent`. If that is nothing, its children are passed over.
    fn descend<T, F: Fn(&EntityId) -> Option<T>>(
        &self,
        parent: Option<&EntityId>,
        visit: F,
    ) -> impl Iterator<Item = T> + use<'a, T, F> {
        let view = *self;
        let mut open = vec![view.children(parent).into_iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(id) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if let Some(found) = visit(&id) {
                    open.push(view.children(Some(&id)).into_iter());
                    return Some(found);
                }
            }
        })
    }

    /// The entities that an instance's prefab gives it, each before its children.
    pub fn inside(&self, instance: &EntityId) -> Vec<EntityId> {
        let Some(scope) = self.scope(instance) else {
            return Vec::new();
        };
        scope
            .prefab
            .walk(None)
            .filter(|id| id != scope.root)
            .map(|id| scope.outer(&id))
            .collect()
    }

    /// Whether the entity is in the game: neither it nor anything above it is switched off.
    pub fn is_active(&self, id: &EntityId) -> bool {
        let enabled = |id: &EntityId| self.node(id).is_some_and(|node| node.enabled());
        enabled(id) && self.ancestors(id).all(|id| enabled(&id))
    }

    /// Every entity that is in the game, each before its children. [`Self::map_active`] is faster for many.
    pub fn active(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let view = *self;
        self.descend(None, move |id| {
            Node::find(view, id.clone()).filter(Node::enabled)
        })
    }

    /// The entities that are in the game, sorted by id, with every field resolved.
    pub fn dump(&self) -> Json {
        let mut entities = self.map_active(|node| (node.id().clone(), node.to_json()));
        entities.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut dump = json!({});
        dump["entities"] = entities.into_iter().map(|(_, entity)| entity).collect();
        dump
    }
}
