//! Keeping the scenes that use a prefab in step when an edit gives its entities other ids.
//!
//! Overrides, references, connections and added children all name an entity as `instance/inner`.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{AssetKind, AssetPath, Entity, EntityId, Layer, SmolStr, resolve::View, text};
use foldhash::HashMap;

use super::fragment::{IdMap, redirect};
use crate::{Result, Session, disk, spatial::TRANSFORM};

/// What follows `instance/` in an id. `None` is the instance itself.
type Inner = Option<EntityId>;

/// The scenes that use a prefab, and what they call its entities before an edit.
pub(crate) struct Users {
    prefab: AssetPath,
    root: Option<EntityId>,
    /// Those that hold it, directly or through other prefabs.
    scenes: BTreeSet<AssetPath>,
    /// What they call each entity, and its id in the prefab.
    names: Vec<(Inner, EntityId)>,
    /// The same for the scenes that cannot be seen from here, which may also use former ids.
    lasting_names: Vec<(EntityId, EntityId)>,
}

impl Session {
    /// Opens the scenes that use `prefab`. Call it before an edit that changes ids, and [`Self::follow`] after.
    pub(crate) fn users_of(&mut self, prefab: &AssetPath) -> Result<Users> {
        let root = self.view(prefab)?.last_root().cloned();
        let users = self.users_with_root(prefab, root)?;
        for scene in users.scenes.iter().chain([prefab]) {
            self.replace_former_ids(scene)?;
        }
        Ok(users)
    }

    /// Has a scene call every entity of its instances by its present id.
    fn replace_former_ids(&mut self, path: &AssetPath) -> Result {
        let view = self.view(path)?;
        let (library, scene) = (view.library(), view.scene());
        if !scene.prefabs().any(|it| library.has_former_ids(it)) {
            return Ok(());
        }
        let changed = scene.entities().filter_map(|(id, old)| {
            let mut new = view.entity(id)?.clone();
            redirect(&mut new, library, &scene.header, &|id| {
                view.canonical(id).map(Some)
            });
            (new != **old).then(|| (id.clone(), new))
        });
        let changed = Vec::from_iter(changed);
        (changed.into_iter()).try_for_each(|(id, new)| self.put_entity(path, &id, Some(new)))
    }

    /// Opens the scenes that hold `prefab`, directly or through other prefabs, and returns them.
    pub(crate) fn open_users(&mut self, prefab: &AssetPath) -> Result<BTreeSet<AssetPath>> {
        let (mut scenes, mut wanted) = (BTreeSet::new(), vec![prefab.clone()]);
        while !wanted.is_empty() {
            self.open_possible_users(&wanted)?;
            let holders = self.library().scenes().filter(|(path, scene)| {
                *path != prefab
                    && wanted
                        .iter()
                        .any(|it| scene.instances_of(it).next().is_some())
            });
            let holders = holders.map(|(path, _)| path.clone());
            wanted = holders.filter(|path| scenes.insert(path.clone())).collect();
        }
        Ok(scenes)
    }

    fn users_with_root(&mut self, prefab: &AssetPath, root: Option<EntityId>) -> Result<Users> {
        let scenes = match root {
            Some(_) => self.open_users(prefab)?,
            None => BTreeSet::new(),
        };
        scenes.iter().try_for_each(|scene| self.prepare(scene))?;
        let (view, mut names) = (self.view(prefab)?, Vec::new());
        if let Some(root) = root.as_ref().filter(|_| !scenes.is_empty()) {
            // A person may also write the whole id after `instance/`. The usual spelling comes last, and wins.
            names.extend(view.walk(None).map(|id| (Some(id.clone()), id)));
            let usual = |id| (view.scene().id_in_instance(root, &id), id);
            names.extend(view.walk(None).map(usual));
        }
        let is_level = scenes.is_empty()
            && (prefab.is_world()
                || self.project().settings().start_scene.as_ref() == Some(prefab));
        let lasting_names = (root.as_ref().filter(|_| !is_level))
            .map_or_else(Vec::new, |root| lasting_names(view, root));
        let prefab = prefab.clone();
        Ok(Users {
            lasting_names,
            prefab,
            root,
            scenes,
            names,
        })
    }

    /// Opens each closed scene whose text may name one of `prefabs`.
    fn open_possible_users(&mut self, prefabs: &[AssetPath]) -> Result {
        let escapes = ["\\u{", "\\x", "\\'"];
        let names = Vec::from_iter(prefabs.iter().map(AssetPath::file_name).chain(escapes));
        let scenes = self.assets().of_kind(AssetKind::Scene);
        let closed = scenes.filter(|path| self.document(path).is_none());
        let possible = closed.filter(|path| {
            let text = self.file_text(path).unwrap_or_default();
            names.iter().any(|name| text.contains(name))
        });
        for path in Vec::from_iter(possible.cloned()) {
            self.open_document(&path).map_err(|mut problem| {
                problem.message += "; this file may use the prefab, so mend it first";
                problem
            })?;
        }
        Ok(())
    }

    /// The text of a document's file, for a search that spares parsing it.
    pub(crate) fn file_text(&self, path: &AssetPath) -> Option<String> {
        let bytes = disk::read(&self.project().file(path).ok()?).ok()?;
        let text = text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
        Some(text.into_owned())
    }

    /// Gives the `users` the new ids of the entities that `moved` within their prefab, in the same undo step.
    pub(crate) fn follow(&mut self, users: Users, moved: &IdMap) -> Result {
        let prefab = self.view(&users.prefab)?.scene();
        let Some(root) = prefab.root().or(users.root.as_ref()) else {
            return Ok(());
        };
        let renamed = |(old, id): &(Inner, EntityId)| {
            let new = moved.get(id).unwrap_or_else(|| id.clone());
            (old.clone(), prefab.id_in_instance(root, &new))
        };
        let former_ids = users.lasting_names.iter().filter_map(|(old, id)| {
            let new = renamed(&(None, id.clone())).1?;
            Some((old.clone(), new))
        });
        let mut header = prefab.header.clone();
        // Of two entries for one id the first is kept.
        header.former_ids = former_ids.chain(header.former_ids).collect();
        header.former_ids.retain(|old, new| old != new);
        let header = Some(header).filter(|header| *header != prefab.header);
        let mut renames = Renames {
            users: &users,
            inner: users.names.iter().map(renamed).collect(),
        };
        renames.inner.retain(|old, new| old != new);
        for path in users.scenes.iter().filter(|_| !renames.inner.is_empty()) {
            let view = self.view(path)?;
            let changed = view.scene().entities().filter_map(|(id, old)| {
                let new = renames.entity(view, id, old);
                (new != **old).then(|| (id.clone(), new))
            });
            for (id, new) in Vec::from_iter(changed) {
                self.put_entity(path, &id, Some(new))?;
            }
        }
        header.map_or(Ok(()), |header| {
            self.put_header(&users.prefab, header, false)
        })
    }

    /// Runs `work`. If that gives a prefab another root, what its instances say of the old root follows that entity.
    pub(crate) fn following_root<T>(
        &mut self,
        document: &AssetPath,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let old = self.view(document)?.last_root().cloned();
        let outcome = work(self)?;
        let new = self.view(document)?.scene().root();
        if old.is_some() && new.is_some() && new != old.as_ref() {
            let users = self.users_with_root(document, old)?;
            self.follow(users, &IdMap::default())?;
        }
        Ok(outcome)
    }
}

/// What an instance calls each entity of a prefab, or once did, and that entity's id in the prefab.
fn lasting_names(view: View<'_>, root: &EntityId) -> Vec<(EntityId, EntityId)> {
    let scene = view.scene();
    let named = |id| Some((scene.id_in_instance(root, &id)?, id));
    let mut names = BTreeMap::from_iter(view.walk(None).filter_map(named));
    for (old, new) in scene.header.former_ids.iter() {
        let id = view.canonical(new);
        if let Some(id) = id.or_else(|| view.canonical(&root.join(new))) {
            names.entry(old.clone()).or_insert(id);
        }
    }
    Vec::from_iter(names)
}

struct Renames<'a> {
    users: &'a Users,
    /// Old to new, for the entities of the prefab that are now called otherwise.
    inner: HashMap<Inner, Inner>,
}

impl Renames<'_> {
    /// The new id of an entity of a scene that uses the prefab, if it has one.
    fn id(&self, view: View<'_>, id: &EntityId) -> Option<EntityId> {
        let (instance, inner) = id.split();
        let prefab = view.scene().get(&instance)?.prefab.as_ref()?;
        if *prefab == self.users.prefab {
            let new = self.inner.get(&inner).cloned().or_else(|| {
                // An orphan stays with the nested instance that it belongs to.
                let (nested, rest) = inner?.split();
                Some(Some(self.inner.get(&Some(nested))?.as_ref()?.join(&rest?)))
            })?;
            return Some(new.map_or_else(|| instance.clone(), |new| instance.join(&new)));
        }
        self.users.scenes.get(prefab)?;
        let node = view.node(&instance)?;
        let new = self.id(node.frames().get(1)?.view, &node.id_in_frame(1, id)?)?;
        Some(node.id_from_frame(1, &new))
    }

    fn entity(&self, view: View<'_>, id: &EntityId, old: &Entity) -> Entity {
        let mut entity = old.clone();
        let to = |id: &EntityId| self.id(view, id).map(Some);
        redirect(&mut entity, view.library(), &view.scene().header, &to);
        let mut moved = Vec::new();
        if let Some(former_root) = self.id(view, id) {
            moved.push((former_root, take_from_root(view, &mut entity.layer)));
        }
        entity.overrides.retain(|inner, layer| {
            let new = self.id(view, &id.join(inner));
            let stays = new.is_none();
            moved.extend(new.map(|new| (new, std::mem::take(layer))));
            stays
        });
        for (new, mut layer) in moved.into_iter().filter(|(_, layer)| !layer.is_empty()) {
            let Some(inner) = new.split().1 else {
                view.lay_over(&mut entity.layer, layer);
                continue;
            };
            let orphan = entity.overrides.remove(&inner).unwrap_or_default();
            view.lay_over(&mut layer, orphan);
            entity.overrides.insert(inner, layer);
        }
        entity
    }
}

/// Takes out of an instance's own layer what is about the entity that was its root. The rest is about
/// the instance as a whole: its name, its place, and whether it is switched on and visible.
fn take_from_root(view: View<'_>, layer: &mut Layer) -> Layer {
    let stays = |name: &SmolStr| {
        let stored = view.library().stored_type(&view.scene().header, name);
        stored
            .is_some_and(|(it, _)| matches!(it.identity().as_str(), TRANSFORM | "bevy.Visibility"))
    };
    let mut taken = layer.clone();
    (taken.name, taken.enabled, taken.unknown) = Default::default();
    layer.edges_set_on = None;
    for (part, staying) in [(layer, true), (&mut taken, false)] {
        part.components.retain(|name, _| stays(name) == staying);
        part.properties.retain(|name, _| stays(name) == staying);
        part.removed.retain(|name| stays(name) == staying);
        part.connections
            .retain(|input, _| stays(&input.component) == staying);
    }
    taken
}
