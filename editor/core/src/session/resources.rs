//! What `dunlin.ron` says of resources and modules, and what is wrong with that.

use dunlin_data::{
    AssetPath, Diagnostic, PropertyRef, Value,
    schema::{AssetRef, Component, Type},
    wording::{did_you_mean, quoted},
};

use super::Session;

impl Session {
    /// What `dunlin.ron` calls a resource, and what it sets in it.
    pub(crate) fn stored_resource(&self, resource: &Component) -> Option<(&str, &Value)> {
        let mut stored = self.project().settings().resources.iter();
        let means = |name: &str| {
            self.schema()
                .component(name)
                .is_some_and(|it| it.path == resource.path)
        };
        let (name, patch) = stored.find(|(name, _)| means(name))?;
        Some((name, patch))
    }

    /// What `dunlin.ron` sets in a resource.
    pub fn resource_patch(&self, resource: &Component) -> Option<&Value> {
        Some(self.stored_resource(resource)?.1)
    }

    /// A resource's project-wide value, with every field.
    pub fn resource_value(&self, resource: &Component) -> Value {
        let (schema, patch) = (self.schema(), self.resource_patch(resource));
        let default = schema.default_of(resource);
        schema.apply(resource.ty(), &default, patch.unwrap_or(&Value::unit()))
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
    fn resource_references(&self) -> impl Iterator<Item = (Type, Value)> {
        let (schema, stored) = (self.schema(), &self.project().settings().resources);
        let references = stored.iter().filter_map(|(name, patch)| {
            Some(schema.references(schema.component(name)?.ty(), patch))
        });
        references.flatten().map(|(_, ty, target)| (ty, target))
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
        let values = project
            .settings()
            .resources
            .iter()
            .flat_map(|(name, patch)| match schema.require_resource(name) {
                Ok(resource) => (schema.check(resource.ty(), patch).iter())
                    .map(|problem| problem.within(name))
                    .collect(),
                Err(unknown) => vec![unknown],
            });
        let files = self.resource_files();
        let files = files.iter().filter_map(|file| self.asset_fault(file));
        let resources = values
            .chain(files)
            .map(|it| project.at_setting("resources", it));
        modules.chain(resources).collect()
    }
}
