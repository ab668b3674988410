//! Keeping a clone's outline when it and its source are parted.
//!
//! The clone gets a copy of the vertices and keeps its `source`, so it follows again if that comes back.

use dunlin_data::{AssetPath, EntityId, Value, resolve::View};
use foldhash::HashMap;
use indexmap::IndexSet;

use super::{CLONE, Polygon, Rings, SHAPE, SOLID, Shape, has, polygon};
use crate::{Result, Session, edit::Fragment};

impl Session {
    /// Runs an edit that may take the shapes of `ids`, or of what is under them, away. Their clones
    /// keep their outlines and edge data.
    pub(crate) fn keeping_clones<T>(
        &mut self,
        document: &AssetPath,
        ids: &[EntityId],
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let view = self.view(document)?;
        let under = ids.iter().flat_map(|id| view.walk(Some(id)));
        let mut ids = Vec::from_iter(ids.iter().cloned().chain(under));
        ids.retain(|id| view.node(id).is_some_and(|node| has(&node, SHAPE)));
        if !ids.is_empty() {
            self.open_instances(document);
        }
        let mut before = Vec::new();
        for (path, id) in self.followers(document, &ids) {
            let view = self.view(&path)?;
            if view.node(&id).is_some_and(|it| it.clone_source().is_some()) {
                before.extend(Shape::of(view, &id).map(|shape| (path, id, shape)));
            }
        }
        let outcome = edit(self)?;
        for (path, id, old) in before {
            self.keep_shape(&path, &id, &old)?;
        }
        Ok(outcome)
    }

    fn keep_shape(&mut self, document: &AssetPath, id: &EntityId, old: &Shape) -> Result {
        let view = self.view(document)?;
        let Some(node) = view.node(id).filter(|node| has(node, SHAPE)) else {
            return Ok(());
        };
        let is_parted = node.clone_source().is_none();
        // Where only a clone in between has gone, the shape at the end of the chain is followed directly.
        let can_follow = has(&node, CLONE) && Shape::of(view, &old.source).is_ok();
        let is_kept = node.has_own_outline()
            && Shape::of(view, id).is_ok_and(|new| new.polygon == old.polygon);
        let is_solid = has(&node, SOLID);
        self.prepare(document)?;
        if is_parted && can_follow {
            self.store_field(document, id, CLONE, "source", (&old.source).into())?;
        } else if is_parted && !is_kept {
            for (name, rings) in vertices(&old.polygon) {
                self.store_field(document, id, SHAPE, name, rings)?;
            }
        }
        let new = Shape::of(self.view(document)?, id);
        if is_solid && new.is_ok_and(|new| new.polygon == old.polygon) {
            self.store_edges(document, id, &Rings::of(old))?;
        }
        Ok(())
    }

    /// Joins pasted clones to the sources that they find in a scene, and the scene's clones to pasted
    /// sources. In another scene than it was copied from, an id alone does not make a shape the source.
    pub(crate) fn rejoin_clones(
        &mut self,
        document: &AssetPath,
        pasted: &[EntityId],
        is_same_scene: bool,
    ) -> Result {
        let view = self.view(document)?;
        let inside = pasted.iter().flat_map(|id| view.inside(id));
        let pasted = Vec::from_iter(pasted.iter().cloned().chain(inside));
        let followers = self.followers(document, &pasted).into_iter();
        let pasted = IndexSet::<_>::from_iter(pasted);
        for (_, id) in followers.filter(|(path, _)| path == document) {
            let view = self.view(document)?;
            let node = view.require(&id)?;
            let crosses = |source: &EntityId| pasted.contains(source) != pasted.contains(&id);
            let slot = node.component(self.schema().require(SHAPE)?);
            let kept = (slot.as_ref().and_then(|slot| slot.patch(0)))
                .filter(|patch| patch.field("outline").is_some());
            let (Some(kept), Some(source), Ok(mut shape)) =
                (kept, node.clone_source(), Shape::of(view, &id))
            else {
                continue;
            };
            if !crosses(source.id()) {
                continue;
            }
            let followed = std::mem::replace(&mut shape.polygon, polygon(kept));
            if followed != shape.polygon && !is_same_scene {
                self.store_field(document, &id, CLONE, "source", Value::NONE)?;
                continue;
            }
            let slot = node.component(self.schema().require(SOLID)?);
            if slot.is_some_and(|it| it.patch(0).and_then(|it| it.field("edges")).is_some()) {
                let rings = Rings::carried(&followed, &shape);
                match rings == Rings::stored(view, &shape.source)? {
                    true => self.store_field(document, &id, SOLID, "edges", Value::list([]))?,
                    false => self.store_edges(document, &id, &rings)?,
                }
            }
        }
        Ok(())
    }
}

/// The fields of a `WorldShape` that give it this polygon.
pub(super) fn vertices(polygon: &Polygon) -> [(&'static str, Value); 2] {
    let points = |ring: &Vec<glam::Vec2>| {
        Value::list(ring.iter().map(|point| Value::floats(point.to_array())))
    };
    [
        ("outline", points(&polygon.outline)),
        ("holes", Value::list(polygon.holes.iter().map(points))),
    ]
}

impl Fragment {
    /// Gives each copied clone whose source stays behind its vertices and edge data.
    pub(crate) fn keep_outlines(&mut self, view: View<'_>) {
        let schema = view.library().schema();
        if self.header.types.values().all(|entry| entry.key != CLONE) {
            return;
        }
        let mut kept = HashMap::default();
        for (old, new) in &self.ids.0 {
            let Some(node) = view.node(old) else { continue };
            let stays = node
                .clone_source()
                .map(|it| self.ids.get(it.id()).is_none());
            if let (Some(true), Ok(shape)) = (stays, Shape::of(view, old)) {
                let mut patches = vec![(SHAPE, Value::structure(vertices(&shape.polygon)))];
                let edges = Some(Rings::of(&shape).listed()).filter(|_| !shape.edges.is_empty());
                patches.extend(edges.map(|edges| (SOLID, Value::structure([("edges", edges)]))));
                kept.insert(new.clone(), patches);
            }
        }
        for (id, entity) in &mut self.entities {
            let overrides = entity.overrides.iter_mut();
            let overrides = overrides.map(|(inner, layer)| (id.join(inner), layer));
            for (id, layer) in overrides.chain([(id.clone(), &mut entity.layer)]) {
                for (key, patch) in kept.remove(&id).unwrap_or_default() {
                    let Some(component) = schema.component(key) else {
                        continue;
                    };
                    let name = Self::name_for(&mut self.header, component);
                    let patch = schema.merge(component.ty(), layer.components.get(&name), &patch);
                    layer.components.insert(name, patch);
                }
            }
        }
    }
}
