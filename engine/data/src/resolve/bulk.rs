//! Resolving many entities at once, on every core.

use std::ops::Range;

use super::{Node, View};
use crate::{Entity, EntityId, parallel};

impl<'a> View<'a> {
    /// What `work` gives for the [`node`](Self::node) of each id, where there is one.
    ///
    /// The results are in the order of `ids`. The calls are in no order, and may be on other threads.
    pub fn map_nodes<T: Send>(
        &self,
        ids: &[EntityId],
        work: impl Fn(Node<'a>) -> T + Sync,
    ) -> Vec<Option<T>> {
        self.map_ids(ids, |entity, id| {
            let id = if id.is_inner() {
                self.canonical(id)?
            } else {
                id.clone()
            };
            Node::within(entity, *self, id).map(&work)
        })
    }

    /// What `work` gives for each entity that is [`active`](Self::active), in the same order.
    ///
    /// The calls are in no order, and may be on other threads.
    pub fn map_active<T: Send>(&self, work: impl Fn(Node<'a>) -> T + Sync) -> Vec<T> {
        let mut level = self.children(None);
        let roots = 0..level.len();
        // One level of the hierarchy after another, each entity with where its children are.
        let mut tree: Vec<Option<(T, Range<usize>)>> = Vec::new();
        while !level.is_empty() {
            let results = self.map_ids(&level, |entity, id| {
                let node = Node::within(entity, *self, id.clone()).filter(Node::enabled)?;
                let children = node.children();
                Some((work(node), children))
            });
            let below = tree.len() + level.len();
            level.clear();
            tree.extend(results.into_iter().map(|result| {
                let ((made, children), first) = (result?, below + level.len());
                level.extend(children);
                Some((made, first..below + level.len()))
            }));
        }
        let (mut ordered, mut open) = (Vec::with_capacity(tree.len()), vec![roots]);
        while let Some(mut siblings) = open.pop() {
            let Some(at) = siblings.next() else { continue };
            open.push(siblings);
            if let Some((made, children)) = tree[at].take() {
                ordered.push(made);
                open.push(children);
            }
        }
        ordered
    }

    /// Calls `work` with each id and the stored entity that is it or holds it. The calls go through the
    /// scene in the order of memory, since in any other they would mostly wait for it.
    fn map_ids<T: Send>(
        &self,
        ids: &[EntityId],
        work: impl Fn(&'a Entity, &EntityId) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let scene = self.scene();
        let places =
            parallel::flat_map(ids, |ids| ids.iter().map(|id| scene.place_of(id)).collect());
        let placed = |(at, place): (usize, Option<usize>)| Some((place?, at));
        let mut order = Vec::from_iter(places.into_iter().enumerate().filter_map(placed));
        order.sort_unstable_by_key(|(place, _)| *place);
        let made = parallel::flat_map(&order, |share| {
            // Fetched in a loop of their own, the ids are waited for together.
            let ids = Vec::from_iter(share.iter().map(|(_, at)| ids[*at].clone()));
            let work = |((place, _), id): (&(usize, usize), _)| work(scene.at(*place)?, id);
            share.iter().zip(&ids).map(work).collect()
        });
        let mut results = Vec::from_iter(ids.iter().map(|_| None));
        for ((_, at), made) in order.into_iter().zip(made) {
            results[at] = made;
        }
        results
    }
}
