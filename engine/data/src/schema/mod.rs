//! What the components are: their fields, defaults and versions, and every operation on a value that
//! needs its type.
//!
//! A stored component is a sparse patch. [`Schema::apply`] lays one over a resolved value,
//! [`Schema::field`] edits one, and [`Schema::check`] says what is wrong with one.

mod apply;
mod component;
pub mod duration;
mod field;
mod file;
mod json;
mod leaf;
mod members;
mod migration;
mod patch;
mod points;
mod port;
mod rewrite;
mod start;
mod types;
mod unit_length;

use std::sync::Arc;

pub use apply::Problem;
pub use component::{Component, Manager, Requirement, Source, short_name};
pub use field::FieldRef;
pub use file::SchemaFile;
pub(crate) use file::raw;
use foldhash::{HashMap, HashSet};
pub use leaf::AssetRef;
pub use migration::{Change, Migration, Wider};
pub use port::{Role, Terminal};
use smol_str::SmolStr;
pub use types::{Dimension, Field, FieldHandle, Int, Shape, Type, TypeDef, Variant};

use crate::{
    Diagnostic, TypeEntry, Value,
    wording::{did_you_mean, quoted},
};

/// Every component type that a project can use.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    types: HashMap<SmolStr, Arc<TypeDef>>,
    /// Sorted by name.
    components: Vec<Component>,
    by_name: HashMap<SmolStr, usize>,
    /// By key, path and former path.
    by_identity: HashMap<SmolStr, usize>,
    /// Sorted by name.
    modules: Vec<Manager>,
}

impl Schema {
    /// Joins the engine's components and a game's.
    ///
    /// Where both have a short name, the game's type keeps it, so that a type added to the engine
    /// never changes what a project means.
    pub fn new(builtin: &SchemaFile, game: &SchemaFile) -> Self {
        let mut schema = Self::default();
        schema.add(builtin, Source::Builtin);
        schema.add(game, Source::Game);
        schema
    }

    /// Adds the types that are not yet known.
    pub(crate) fn add(&mut self, file: &SchemaFile, source: Source) {
        self.add_types(&file.types);
        let managers = file.components.iter().flat_map(|it| &it.modules);
        self.modules.extend(managers.chain(&file.modules).cloned());
        self.modules.sort();
        self.modules.dedup();
        let mut known: HashSet<SmolStr> = self
            .components
            .iter()
            .map(|known| known.path.clone())
            .collect();
        for component in file
            .components
            .iter()
            .filter(|component| known.insert(component.path.clone()))
        {
            let mut component = component.clone();
            let ty = Type::Named(component.path.clone());
            component.derived.refers = self.reaches(&ty, |ty| {
                matches!(ty, Type::Entity | Type::Asset(_) | Type::Property(_))
            });
            component.derived.renames = self.reaches(&ty, |ty| {
                self.def(ty).is_some_and(TypeDef::has_former_names)
            });
            component.derived.ty = Some(ty);
            component.derived.source = source;
            self.components.push(component);
        }
        self.index();
    }

    fn index(&mut self) {
        let rank = |component: &Component| component.source() != Source::Builtin;
        let mut claims: HashMap<(SmolStr, bool), usize> = HashMap::default();
        for component in &self.components {
            *claims
                .entry((short_name(&component.path), rank(component)))
                .or_default() += 1;
        }
        for component in &mut self.components {
            let short = short_name(&component.path);
            let claimed = |rank| claims.get(&(short.clone(), rank)).copied().unwrap_or(0);
            let rivals = claimed(true) + if rank(component) { 0 } else { claimed(false) };
            component.derived.name = if rivals == 1 {
                short
            } else {
                component.path.clone()
            };
        }
        self.components.sort_by(|a, b| a.name().cmp(b.name()));
        let all = || self.components.iter().enumerate().rev();
        let former = all().flat_map(|(at, c)| c.former.iter().map(move |old| (old.clone(), at)));
        let paths = all().map(|(at, c)| (c.path.clone(), at));
        let keys = all().map(|(at, c)| (c.identity().clone(), at));
        self.by_identity = former.chain(paths).chain(keys).collect();
        self.by_name = all().map(|(at, c)| (c.name().clone(), at)).collect();
    }

    /// Every component, sorted by name.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// Every module, sorted by name.
    pub fn modules(&self) -> &[Manager] {
        &self.modules
    }

    /// The resource with this name, key or type path, or the reason why there is none.
    pub fn require_resource(&self, name: &str) -> Result<&Component, Diagnostic> {
        let found = self.component(name).filter(|component| component.resource);
        found.ok_or_else(|| {
            let resources = self.components.iter().filter(|it| it.resource);
            let hint = did_you_mean(name, resources.map(|it| it.name().as_str()));
            let message = format!("no resource is called {}{hint}", quoted(name));
            Diagnostic::error("unknown_resource", message)
        })
    }

    /// The struct or enum that `ty` names.
    pub fn def(&self, ty: &Type) -> Option<&TypeDef> {
        match ty {
            Type::Named(path) => self.types.get(path).map(Arc::as_ref),
            _ => None,
        }
    }

    /// The component with this name, key or type path.
    pub fn component(&self, name: &str) -> Option<&Component> {
        let at = self
            .by_name
            .get(name)
            .or_else(|| self.by_identity.get(name))?;
        self.components.get(*at)
    }

    /// The component with this type path, whatever has that as its name.
    pub fn component_at(&self, path: &str) -> Option<&Component> {
        self.components.get(*self.by_identity.get(path)?)
    }

    /// As [`Self::component`], with the reason if there is none.
    pub fn require(&self, name: &str) -> Result<&Component, Diagnostic> {
        self.component(name).ok_or_else(|| self.unknown(name))
    }

    /// The component that a file's type table means: by key, then path, then a unique short name.
    pub fn identify(&self, entry: &TypeEntry) -> Option<&Component> {
        if let Some(at) = self.by_identity.get(&entry.key) {
            return self.components.get(*at);
        }
        // Only a type without a factory key is followed to another module, and never into the engine.
        let moved = entry
            .key
            .contains("::")
            .then(|| self.component(&short_name(&entry.key)))?;
        moved.filter(|component| component.source() == Source::Game)
    }

    /// Says that no component has this name, or that several do.
    pub(crate) fn unknown(&self, name: &str) -> Diagnostic {
        let paths = self
            .components
            .iter()
            .map(|component| component.path.as_str());
        let rivals: Vec<&str> = paths.filter(|path| short_name(path) == name).collect();
        if rivals.len() > 1 {
            let message = format!(
                "{} could be {}; use the full path",
                quoted(name),
                rivals.join(" or ")
            );
            return Diagnostic::error("ambiguous_component", message);
        }
        let hint = did_you_mean(
            name,
            self.components
                .iter()
                .map(|component| component.name().as_str()),
        );
        Diagnostic::error(
            "unknown_component",
            format!("no component type is called {}{hint}", quoted(name)),
        )
    }

    /// The value of a component that sets nothing.
    pub fn default_of(&self, component: &Component) -> Value {
        self.start(component.ty())
    }

    /// What is wrong with the types themselves.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut holders: HashMap<&SmolStr, &Component> = HashMap::default();
        let mut found = Vec::new();
        for component in &self.components {
            if let Some(other) = holders.insert(component.identity(), component) {
                let (key, a, b) = (quoted(component.identity()), &other.path, &component.path);
                let message = format!("{a} and {b} both have the key {key}; give one a new UUID");
                found.push(Diagnostic::error("duplicate_key", message));
            }
            found.extend(component.migration_faults());
        }
        found
    }
}
