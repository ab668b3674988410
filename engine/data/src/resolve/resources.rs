//! What the `resources` of `dunlin.ron` mean with the present schema.

use std::collections::BTreeMap;

use crate::{
    Diagnostic, ProjectFile, SmolStr, TypeEntry, Value,
    schema::{Component, Schema, Source, short_name},
    wording::quoted,
};

impl ProjectFile {
    /// The resource that the file means by `name`, and the version that its values were written for.
    pub fn resource_type<'s>(
        &self,
        schema: &'s Schema,
        name: &str,
    ) -> Result<(&'s Component, u32), Diagnostic> {
        let Some(entry) = self.types.get(name) else {
            return Ok((schema.require_resource(name)?, TypeEntry::FIRST_VERSION));
        };
        let resource = schema
            .identify(entry)
            .filter(|it| it.resource)
            .ok_or_else(|| {
                let (name, key) = (quoted(name), quoted(&entry.key));
                let message =
                    format!("the resource {name} is unknown (key {key}); its data is kept");
                Diagnostic::error("unknown_resource", message)
            })?;
        Ok((resource, entry.version))
    }

    /// The resource that the file means by `name`, and what it sets in that, brought up to date.
    pub fn resource<'s>(
        &self,
        schema: &'s Schema,
        name: &str,
    ) -> Result<(&'s Component, Value), Diagnostic> {
        let (resource, version) = self.resource_type(schema, name)?;
        resource.too_new(version).map_or(Ok(()), Err)?;
        let patch = self.resources.get(name).map_or_else(Value::unit, |stored| {
            schema.with_present_names(resource.ty(), &resource.migrate(stored, version, true))
        });
        Ok((resource, patch))
    }

    /// Each resource that can be read, with its values up to date, under a name that needs no `types`.
    pub fn current_resources(&self, schema: &Schema) -> BTreeMap<SmolStr, Value> {
        let read = self
            .resources
            .keys()
            .filter_map(|name| self.resource(schema, name).ok());
        read.map(|(resource, patch)| {
            // The stock editor lacks the game's types, and would take such a name for the built-in's.
            let hides = |it: &Component| {
                it.source() == Source::Builtin
                    && it.name() == &it.path
                    && short_name(&it.path) == *resource.name()
            };
            let hides_builtin = schema.components().iter().any(hides);
            (
                if hides_builtin {
                    &resource.path
                } else {
                    resource.name()
                }
                .clone(),
                patch,
            )
        })
        .collect()
    }

    /// What the file calls a resource, if it has values for it.
    pub fn resource_name(&self, schema: &Schema, resource: &Component) -> Option<&SmolStr> {
        let means = |name: &&SmolStr| {
            self.resource_type(schema, name)
                .is_ok_and(|(it, _)| it.path == resource.path)
        };
        self.resources.keys().find(means)
    }

    /// Stores values of a resource's present version, or drops it if they set nothing.
    pub fn set_resource(&mut self, schema: &Schema, resource: &Component, patch: Value) {
        let free = Some(resource.name()).filter(|name| !self.resources.contains_key(*name));
        let name = self
            .resource_name(schema, resource)
            .or(free)
            .unwrap_or(&resource.path)
            .clone();
        if patch.is_unit() {
            self.types.remove(&name);
            self.resources.remove(&name);
        } else {
            self.types.insert(name.clone(), resource.entry());
            self.resources.insert(name, patch);
        }
    }
}
