//! What `dunlin.ron` says of resources and modules, and what is wrong with that.

use dunlin_data::{
    AssetPath, Diagnostic, PropertyRef, Value,
    schema::{AssetRef, Component, Type},
    wording::{did_you_mean, quoted},
};

use super::Session;
use crate::Result;

impl Session {
    /// What `dunlin.ron` sets in a resource, brought up to date. It is `()` if that is nothing.
    pub fn resource_patch(&self, resource: &Component) -> Result<Value> {
        let (schema, settings) = (self.schema(), self.project().settings());
        match settings.resource_name(schema, resource) {
            Some(name) => Ok(settings.resource(schema, name)?.1),
            None => Ok(Value::unit()),
        }
    }

    /// Each resource that `dunlin.ron` has values for that can be read, and those values up to date.
    fn resource_patches(&self) -> impl Iterator<Item = (&Component, Value)> {
        let (schema, settings) = (self.schema(), self.project().settings());
        let names = settings.resources.keys();
        names.filter_map(|name| settings.resource(schema, name).ok())
    }

    /// Stores what `change` gives for the values of each project-wide resource, as part of the open
    /// transaction, and says whether it gave any.
    pub(crate) fn edit_resources(
        &mut self,
        change: impl Fn(&Component, &Value) -> Option<Value>,
    ) -> Result<bool> {
        let mut settings = self.project().settings().clone();
        for (resource, patch) in self.resource_patches() {
            if let Some(new) = change(resource, &patch) {
                settings.set_resource(self.schema(), resource, new);
            }
        }
        if settings == *self.project().settings() {
            return Ok(false);
        }
        self.put_settings(&settings).map(|()| true)
    }

    /// A resource's project-wide value, with every field.
    pub fn resource_value(&self, resource: &Component) -> Value {
        let (schema, patch) = (self.schema(), self.resource_patch(resource));
        let default = schema.default_of(resource);
        schema.apply(
            resource.ty(),
            &default,
            &patch.unwrap_or_else(|_| Value::unit()),
        )
    }

    /// The complaint, if no module has this name.
    pub(crate) fn unknown_module(&self, name: &str) -> Option<String> {
        let known = || self.schema().modules().iter().map(|it| it.name.as_str());
        let message = || {
            format!(
                "no module is called {}{}",
                quoted(name),
                did_you_mean(name, known())
            )
        };
        known().all(|it| it != name).then(message)
    }

    /// The type and the target of each reference in a project-wide resource.
    pub(crate) fn resource_references(&self) -> impl Iterator<Item = (Type, Value)> {
        let patches = self.resource_patches();
        patches
            .flat_map(|(resource, patch)| self.schema().references(resource.ty(), &patch))
            .map(|(_, ty, target)| (ty, target))
    }

    /// The properties that project-wide resources name.
    fn resource_links(&self) -> impl Iterator<Item = PropertyRef> {
        let links = self
            .resource_references()
            .filter(|(ty, _)| matches!(ty, Type::Property(_)));
        links.filter_map(|(_, target)| target.as_str()?.parse().ok())
    }

    /// The files that project-wide resources use: assets, and those of properties.
    pub(crate) fn resource_files(&self) -> Vec<AssetPath> {
        let assets = self
            .resource_references()
            .filter(|(ty, _)| matches!(ty, Type::Asset(_)));
        let assets = assets.filter_map(|(_, target)| Some(AssetRef::from_value(&target)?.path));
        let tree = self.library().properties();
        let properties = self
            .resource_links()
            .filter_map(|link| tree.referred(&link)?.file.clone());
        assets.chain(properties).collect()
    }

    /// What is wrong with `modules_off` and `resources`.
    pub(crate) fn check_resources(&self) -> Vec<Diagnostic> {
        let (project, schema) = (self.project(), self.schema());
        let modules = project.settings().modules_off.iter().filter_map(|name| {
            let warning = Diagnostic::warning("unknown_module", self.unknown_module(name)?);
            Some(project.at_setting("modules_off", warning))
        });
        let settings = project.settings();
        let values = settings.resources.iter().flat_map(|(name, stored)| {
            let (resource, patch) = match settings.resource(schema, name) {
                Ok(read) => read,
                Err(unreadable) => return vec![unreadable],
            };
            let problems = schema.check(resource.ty(), &patch);
            let assumed = resource
                .assumed_version(name, stored)
                .filter(|_| !settings.types.contains_key(name));
            problems
                .iter()
                .map(|problem| problem.within(name))
                .chain(assumed)
                .collect()
        });
        let files = self.resource_files();
        let files = files.iter().filter_map(|file| self.asset_fault(file));
        let resources = values
            .chain(files)
            .map(|it| project.at_setting("resources", it));
        modules.chain(resources).collect()
    }
}
