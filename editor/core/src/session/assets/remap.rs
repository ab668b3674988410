//! Giving the references in a document the new paths of files that move.

use std::{collections::BTreeMap, sync::Arc};

use dunlin_data::{
    AssetPath, Entity, Header, Property, Severity, SmolStr, Value,
    resolve::Library,
    schema::{Component, Type},
    text,
};

use super::scene_moves::SceneMoves;
use crate::session::{Op, content::Content};

/// Keys whose text is never an asset's path, though it might look like one.
const NOT_PATHS: [&str; 8] = [
    "name",
    "title",
    "description",
    "types",
    "game",
    "editor",
    "plugin_folders",
    "saves",
];

/// The files and folders that move. Each method gives `None` where nothing refers to them.
pub(super) struct Remap<'a> {
    pub moves: BTreeMap<AssetPath, AssetPath>,
    /// Those of `moves` that are folders.
    pub folders: Vec<AssetPath>,
    pub library: &'a Library,
    /// What the settings are to record of it.
    pub scene_moves: Option<SceneMoves>,
}

/// `items` with those that `change` changes, if it changes any.
fn any_changed<T: Clone>(items: &[T], change: impl Fn(&T) -> Option<T>) -> Option<Vec<T>> {
    let mut changed: Option<Vec<T>> = None;
    for (at, item) in items.iter().enumerate() {
        if let Some(new) = change(item) {
            changed.get_or_insert_with(|| items.to_vec())[at] = new;
        }
    }
    changed
}

impl Remap<'_> {
    pub(super) fn path(&self, path: &AssetPath) -> Option<AssetPath> {
        let mut outwards = std::iter::successors(Some(path.clone()), AssetPath::parent);
        let (from, to) = outwards.find_map(|outer| self.moves.get_key_value(&outer))?;
        format!("{to}{}", &path.as_str()[from.as_str().len()..])
            .parse()
            .ok()
    }

    pub(super) fn path_or_same(&self, path: &AssetPath) -> AssetPath {
        self.path(path).unwrap_or_else(|| path.clone())
    }

    /// Whether a file's text could refer to anything that moves. It spares parsing most files.
    pub(super) fn may_be_in(&self, bytes: &[u8]) -> bool {
        let text = text::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
        let names = self.moves.keys().map(AssetPath::file_name);
        (["\\u{", "\\x", "\\\"", "\\'"].into_iter().chain(names)).any(|name| text.contains(name))
    }

    /// For a value whose type is not known: any text that is the path of a file that moves is one.
    fn untyped(&self, value: &Value) -> Option<Value> {
        let item = |item: &Value| self.untyped(item);
        match value {
            Value::Str(text) => {
                let path = text
                    .parse()
                    .ok()
                    .filter(|path| !self.folders.contains(path))?;
                self.path(&path).map(|path| (&path).into())
            }
            Value::Option(inner) => item(inner.as_ref()?).map(Value::some),
            Value::Named(named) => Some(Value::named(named.0.clone(), item(&named.1)?)),
            Value::List(items) => any_changed(items, item).map(Value::list),
            Value::Tuple(items) => any_changed(items, item).map(Value::tuple),
            Value::Struct(fields) => {
                let field = |(name, value): &(SmolStr, Value)| Some((name.clone(), item(value)?));
                any_changed(fields, field).map(Value::structure)
            }
            Value::Map(pairs) => {
                let pair = |(key, value): &(Value, Value)| match (item(key), item(value)) {
                    (None, None) => None,
                    (k, v) => Some((k.unwrap_or(key.clone()), v.unwrap_or(value.clone()))),
                };
                any_changed(pairs, pair).map(Value::map)
            }
            _ => None,
        }
    }

    /// For the value of a world, of `dunlin.ron` or of a header.
    pub(super) fn record(&self, record: &Value) -> Option<Value> {
        if let Value::Named(named) = record {
            return Some(Value::named(named.0.clone(), self.record(&named.1)?));
        }
        let field = |(name, value): &(SmolStr, Value)| match value.fields() {
            _ if NOT_PATHS.contains(&name.as_str()) => None,
            Some(_) => Some((name.clone(), self.record(value)?)),
            None => Some((name.clone(), self.untyped(value)?)),
        };
        any_changed(record.fields()?, field).map(Value::structure)
    }

    /// For the value of `dunlin.ron`.
    pub(super) fn settings(&self, record: &Value) -> Option<Value> {
        let new = self.record(record);
        match &self.scene_moves {
            Some(moves) => Some(moves.added_to(new.as_ref().unwrap_or(record))),
            None => new,
        }
    }

    /// A patch that fits its type keeps the text in its plain string fields.
    fn patch(&self, component: Option<&Component>, patch: &Value) -> Option<Value> {
        let guessed = self.untyped(patch)?;
        let schema = self.library.schema();
        let fits = |component: &&Component| {
            let problems = schema.check(component.ty(), patch);
            problems
                .iter()
                .all(|problem| problem.severity != Severity::Error)
        };
        let Some(component) = component.filter(fits) else {
            return Some(guessed);
        };
        let mut refers = false;
        let typed = schema.map_references(component.ty(), patch, |ty, target, _| {
            let new = self
                .untyped(target)
                .filter(|_| matches!(ty, Type::Asset(_)));
            refers |= new.is_some();
            new
        });
        refers.then_some(typed)
    }

    fn entity(&self, header: &Header, entity: &Arc<Entity>) -> Option<Arc<Entity>> {
        let prefab = entity.prefab.as_ref().and_then(|prefab| self.path(prefab));
        let patch = |name: &str, patch: &Value| {
            let component = self.library.stored_type(header, name);
            self.patch(component.map(|(component, _)| component), patch)
        };
        let mut patches = entity
            .layers()
            .flat_map(|(_, layer)| layer.components.iter());
        if prefab.is_none() && patches.all(|(name, old)| patch(name, old).is_none()) {
            return None;
        }
        let mut entity = Entity::clone(entity);
        entity.prefab = prefab.or(entity.prefab);
        for (name, old) in entity
            .layers_mut()
            .flat_map(|layer| layer.components.iter_mut())
        {
            *old = patch(name, old).unwrap_or_else(|| old.clone());
        }
        Some(entity.into())
    }

    fn header(&self, header: &Header) -> Option<Arc<Header>> {
        Header::from_value(&self.record(&header.to_value())?)
            .ok()
            .map(Arc::new)
    }

    fn property(&self, file: &AssetPath, old: &Arc<Property>) -> Option<Arc<Property>> {
        let node = self.library.properties().in_file(file);
        let component =
            node.and_then(|node| self.library.schema().component_at(node.component.as_ref()?));
        let mut new = Property::clone(old);
        let values = self.patch(component, &old.values);
        let mut refers = values.is_some();
        new.values = values.unwrap_or(new.values);
        let parameters = new.parameters.iter_mut().map(|(_, parameter)| parameter);
        let defaults = parameters.filter(|parameter| !parameter.ty.to_string().contains("String"));
        let sides = new
            .conflicts
            .iter_mut()
            .flat_map(|c| [&mut c.ours, &mut c.theirs]);
        for value in defaults
            .map(|parameter| &mut parameter.default)
            .chain(sides)
            .flatten()
        {
            if let Some(moved) = self.untyped(value) {
                (*value, refers) = (moved, true);
            }
        }
        refers.then(|| new.into())
    }

    /// The operations that bring a document's references up to date.
    pub(super) fn content(&self, file: &AssetPath, content: &Content) -> Vec<Op> {
        match content {
            Content::Scene(scene) => {
                let entities = scene.entities().filter_map(|(id, old)| {
                    let new = Some(self.entity(&scene.header, old)?);
                    let (id, old) = (id.clone(), Some(old.clone()));
                    Some(Op::Entity { id, old, new })
                });
                let header = self.header(&scene.header).map(|new| {
                    let old = Arc::new(scene.header.clone());
                    Op::Header { old, new }
                });
                header.into_iter().chain(entities).collect()
            }
            Content::Property(old) => {
                let new = old.as_ref().and_then(|old| self.property(file, old));
                let old = old.clone();
                Vec::from_iter(new.is_some().then_some(Op::Property { old, new }))
            }
            Content::Settings(old) => {
                let new = self.settings(old).map(Arc::new);
                let old = old.clone();
                Vec::from_iter(new.map(|new| Op::Settings { old, new }))
            }
        }
    }

    /// An operation of a history or a journal, as it would be had the files always been in their new places.
    pub(super) fn op(&self, file: &AssetPath, op: &Op) -> Op {
        fn update<'t, T: 't>(
            states: impl IntoIterator<Item = &'t mut Arc<T>>,
            change: impl Fn(&Arc<T>) -> Option<Arc<T>>,
        ) {
            for state in states {
                *state = change(state).unwrap_or_else(|| state.clone());
            }
        }
        let (mut op, blank) = (op.clone(), Header::default());
        let header = self
            .library
            .scene(file)
            .map_or(&blank, |scene| &scene.header);
        match &mut op {
            Op::Entity { old, new, .. } => {
                update(old.iter_mut().chain(new), |entity| {
                    self.entity(header, entity)
                });
            }
            Op::Header { old, new } => update([old, new], |header| self.header(header)),
            Op::Settings { old, new } => {
                update([old, new], |record| self.settings(record).map(Arc::new));
            }
            Op::Property { old, new } => {
                update(old.iter_mut().chain(new), |record| {
                    self.property(file, record)
                });
            }
        }
        op
    }
}
