//! The entities that take a shape's vertices: its clones, and the instances of its prefab.
//!
//! They store edge data by number, so that must follow when the shape's edges get other numbers.

use std::collections::BTreeMap;

use dunlin_data::{AssetPath, EntityId, resolve::View};
use indexmap::IndexSet;

use super::{EdgeData, EdgeId, Rings, SHAPE, SOLID, Shape, has};
use crate::{Result, Session};

/// An entity of a scene.
pub(crate) type Follower = (AssetPath, EntityId);

/// The clones that follow an entity directly.
fn clones(view: View<'_>, id: &EntityId) -> Vec<EntityId> {
    let Some(node) = view.node(id) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (depth, frame) in node.frames().iter().enumerate() {
        let scene = frame.view.scene();
        for stored in scene.sourced_from(&frame.id.split().0) {
            let layers = scene.get(stored).into_iter().flat_map(|it| it.layers());
            found.extend(layers.map(|(inner, _)| {
                let id = inner.map_or_else(|| stored.clone(), |inner| stored.join(inner));
                node.id_from_frame(depth, &id)
            }));
        }
    }
    found.retain(|clone| {
        let source = view.node(clone).and_then(|clone| clone.clone_source());
        source.is_some_and(|source| source.id() == node.id())
    });
    found
}

impl Session {
    /// Those of `ids` that are shapes, and then all that follow them in the open scenes, nearest first.
    pub(crate) fn followers(&self, document: &AssetPath, ids: &[EntityId]) -> IndexSet<Follower> {
        let library = self.library();
        let is_shape = |id: &&EntityId| {
            let node = library.view(document).and_then(|view| view.node(id));
            node.is_some_and(|node| has(&node, SHAPE))
        };
        let shapes = ids.iter().filter(is_shape);
        let mut found = IndexSet::from_iter(shapes.map(|id| (document.clone(), id.clone())));
        let mut next = 0;
        while let Some((path, id)) = found.get_index(next).cloned() {
            let own = library.view(&path).map(|view| clones(view, &id));
            found.extend(own.into_iter().flatten().map(|clone| (path.clone(), clone)));
            for (user, scene) in library.scenes() {
                // An instance that closes a cycle of prefabs has no second frame.
                let instances = (scene.instances_of(&path))
                    .filter_map(|instance| library.view(user)?.node(instance))
                    .filter(|instance| instance.frames().len() > 1);
                found.extend(instances.map(|it| (user.clone(), it.id_from_frame(1, &id))));
            }
            next += 1;
        }
        found
    }

    /// Opens the closed scenes that use a document as a prefab. A drag repeats its commands in every
    /// frame, so the files are searched once for each revision.
    pub(crate) fn open_instances(&mut self, document: &AssetPath) {
        let now = (self.document(document)).map(|open| (document.clone(), open.revision()));
        let is_prefab = self
            .view(document)
            .is_ok_and(|it| it.scene().root().is_some());
        if is_prefab && std::mem::replace(&mut self.instances_opened, now) != self.instances_opened
        {
            // A scene that cannot be read has its own error, which is no reason to refuse this edit.
            self.open_users(document).ok();
        }
    }

    /// Runs an edit that may renumber a shape's edges or change their data. Each follower's own data
    /// stays on its edges, and an instance takes the new data of the edges that it left alone.
    pub(crate) fn keeping_followers(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        edit: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.open_instances(document);
        let followers = self.followers(document, std::slice::from_ref(id));
        let mut before = Vec::new();
        for (path, follower) in followers.into_iter().skip(1) {
            let view = self.view(&path)?;
            // Storing data whose edge is lost would end its error, with the data on another edge.
            let is_lost = view.node(&follower).is_some_and(|it| it.has_lost_edges());
            if has_own_edges(view, &follower) && !is_lost {
                before.extend(Shape::of(view, &follower).map(|shape| (path, follower, shape)));
            }
        }
        let source = |session: &Self| Shape::of(session.view(document).ok()?, id).ok();
        let old_source = (!before.is_empty()).then(|| source(self)).flatten();
        edit(self)?;
        let Some((old_source, new_source)) = old_source.and_then(|old| Some((old, source(self)?)))
        else {
            return Ok(());
        };
        for (path, follower, old) in before {
            let Ok(new) = Shape::of(self.view(&path)?, &follower) else {
                continue;
            };
            let mut rings = Rings::carried(&new.polygon, &old);
            if new.source == follower {
                take_changes(&mut rings, &old_source, &new_source);
            }
            self.prepare(&path)?;
            self.store_edges(&path, &follower, &rings)?;
        }
        Ok(())
    }
}

/// Whether an entity's edge data and its vertices are stored in different places.
fn has_own_edges(view: View<'_>, id: &EntityId) -> bool {
    let (schema, Some(node)) = (view.library().schema(), view.node(id)) else {
        return false;
    };
    let depths = if node.clone_source().is_some() {
        node.frames().len()
    } else {
        1
    };
    let sets = |key, name| {
        let slot = schema.component(key).and_then(|it| node.component(it));
        slot.is_some_and(|slot| {
            (0..depths).any(|at| slot.patch(at).and_then(|it| it.field(name)).is_some())
        })
    };
    has(&node, SOLID)
        && (sets(SOLID, "edges")
            || (node.clone_source().is_none() && (sets(SHAPE, "outline") || sets(SHAPE, "holes"))))
}

/// Gives each edge that has the data that the prefab had for it what the prefab has now.
fn take_changes(rings: &mut Rings, old: &Shape, new: &Shape) {
    let polygon = rings.polygon();
    let renumbered = new.polygon.edge_origins(&old.polygon).into_iter();
    let successors = BTreeMap::<EdgeId, EdgeId>::from_iter(renumbered.map(|(new, old)| (old, new)));
    let data = |shape: &Shape, id| shape.edge(id).cloned().unwrap_or_else(EdgeData::default);
    for (id, origin) in polygon.edge_origins(&old.polygon) {
        let successor = match polygon == new.polygon {
            true => Some(id),
            false => successors.get(&origin).copied(),
        };
        if let (Some(successor), Ok(vertex)) = (successor, rings.vertex(id))
            && vertex.edge == data(old, origin)
        {
            vertex.edge = data(new, successor);
        }
    }
}
