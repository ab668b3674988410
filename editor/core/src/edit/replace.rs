//! Giving instances another prefab, with what is said of their entities carried over by name.

use dunlin_data::{AssetPath, EntityId, resolve::View};
use foldhash::{HashMap, HashSet};

use super::IdMap;
use crate::{Result, Session};

impl Session {
    /// Makes stored instances those of `prefab`. An entity whose id that lacks is taken to be the one with
    /// the same name under the same parent, and overrides, references and added children go to that.
    pub(crate) fn replace_prefab(
        &mut self,
        document: &AssetPath,
        instances: &[EntityId],
        prefab: &AssetPath,
    ) -> Result {
        let (scene, new) = (self.view(document)?.scene(), self.view(prefab)?);
        let (mut by_prefab, mut moved) = (HashMap::default(), IdMap::default());
        for id in instances {
            let old = scene
                .get(id)
                .and_then(|it| self.library().view(it.prefab.as_ref()?));
            let Some(old) = old else { continue };
            let pairs = by_prefab
                .entry(old.path())
                .or_insert_with(|| namesakes(old, new).unwrap_or_default());
            moved
                .0
                .extend(pairs.iter().map(|(old, new)| (id.join(old), id.join(new))));
        }
        let users = (!moved.0.is_empty())
            .then(|| self.users_of(document))
            .transpose()?;
        for id in instances {
            self.edit_entity(document, id, |entity| {
                entity.prefab = Some(prefab.clone());
                let overrides = std::mem::take(&mut entity.overrides).into_iter();
                let new_id = |inner: &EntityId| moved.0.get(&id.join(inner))?.split().1;
                let taken = HashSet::from_iter(overrides.as_slice().iter().map(|it| it.0.clone()));
                entity.overrides = overrides
                    .map(|(inner, layer)| {
                        (
                            new_id(&inner)
                                .filter(|it| !taken.contains(it))
                                .unwrap_or(inner),
                            layer,
                        )
                    })
                    .collect();
            })?;
        }
        let Some(users) = users else { return Ok(()) };
        self.redirect(document, &|id| moved.0.get(id).cloned().map(Some))?;
        self.follow(users, &moved)
    }
}

/// For each entity of the `old` prefab whose id the `new` one lacks, the one that has its name and place
/// there, if no sibling has that name too. Both are given as what follows `instance/`.
fn namesakes(old: View<'_>, new: View<'_>) -> Option<Vec<(EntityId, EntityId)>> {
    let roots = (old.scene().root()?, new.scene().root()?);
    let inner = |view: View<'_>, root, id: &EntityId| view.scene().id_in_instance(root, id);
    let ids = |view: View<'_>, root| {
        HashSet::from_iter(view.walk(None).filter_map(|id| inner(view, root, &id)))
    };
    let (old_ids, new_ids) = (ids(old, roots.0), ids(new, roots.1));
    let (mut pairs, mut open) = (Vec::new(), vec![(roots.0.clone(), roots.1.clone())]);
    while let Some((old_parent, new_parent)) = open.pop() {
        let theirs = children_by_name(new, &new_parent);
        for (name, ours) in children_by_name(old, &old_parent) {
            let Some((ours, theirs)) = ours.zip(theirs.get(name).cloned().flatten()) else {
                continue;
            };
            let pair = inner(old, roots.0, &ours).zip(inner(new, roots.1, &theirs));
            pairs
                .extend(pair.filter(|(from, to)| !new_ids.contains(from) && !old_ids.contains(to)));
            open.push((ours, theirs));
        }
    }
    Some(pairs)
}

/// The child with each name, or `None` where several have it.
fn children_by_name<'a>(view: View<'a>, parent: &EntityId) -> HashMap<&'a str, Option<EntityId>> {
    let mut found = HashMap::default();
    let children = view
        .children(Some(parent))
        .into_iter()
        .filter_map(|id| view.node(&id));
    for child in children.filter(|child| !child.name().is_empty()) {
        let place = found.entry(child.name());
        place
            .and_modify(|it| *it = None)
            .or_insert(Some(child.id().clone()));
    }
    found
}
