//! The project-wide values of resources, and the modules, in `dunlin.ron`.

use dunlin_data::{
    AssetPath, Diagnostic, FieldPath, Value,
    schema::{AssetRef, Component, Type},
    wording::{did_you_mean, quoted},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::{ProjectConfigure, field};
use crate::{Command, Done, Effect, Result, Session};

/// Lists the reflected resources with their project-wide values, and the modules.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceList {}

impl Command for ResourceList {
    const NAME: &str = "resource.list";
    const TITLE: &str = "List resources and modules";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let (schema, off) = (session.schema(), &session.project().settings().modules_off);
        let resources = schema
            .components()
            .iter()
            .filter(|it| it.resource)
            .map(|resource| {
                let value = session.resource_value(resource);
                (
                    resource.name().to_string(),
                    schema.to_json(resource.ty(), &value),
                )
            });
        let modules = schema.modules().iter().map(|module| {
            json!({ "name": module.name, "enabled": off.iter().all(|name| *name != module.name) })
        });
        Ok(json!({
            "resources": resources.collect::<Map<_, _>>(),
            "modules": modules.collect::<Json>(),
        }))
    }
}

/// Sets a field of a resource for the whole project, and writes dunlin.ron at once. For one scene, add
/// the resource to an entity as a component.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceSet {
    /// The resource's name.
    pub resource: String,
    /// The field's path; `""` is the whole resource.
    pub field: FieldPath,
    /// The value, as field.set takes it.
    #[serde(deserialize_with = "Json::deserialize")]
    pub value: Json,
}

impl Command for ResourceSet {
    const NAME: &str = "resource.set";
    const TITLE: &str = "Set a project resource";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let schema = session.schema().clone();
        let resource = schema.require_resource(&self.resource)?;
        let (resolved, stored) = (
            session.resource_value(resource),
            session.resource_patch(resource),
        );
        let patch = field::set(
            &schema,
            resource,
            &resolved,
            stored,
            &self.field,
            &self.value,
        )?;
        store(session, resource, &patch)
    }
}

/// Drops what dunlin.ron sets for a field of a resource, and writes it at once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceRevert {
    /// The resource's name.
    pub resource: String,
    /// The field's path; `""` is the whole resource.
    pub field: FieldPath,
}

impl Command for ResourceRevert {
    const NAME: &str = "resource.revert";
    const TITLE: &str = "Reset a project resource";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let schema = session.schema().clone();
        let resource = schema.require_resource(&self.resource)?;
        let stored = session
            .resource_patch(resource)
            .cloned()
            .unwrap_or_else(Value::unit);
        let resolved = session.resource_value(resource);
        let patch = field::revert(&schema, resource, &resolved, &stored, &self.field)?;
        store(session, resource, &patch)
    }
}

/// Switches a module on or off, and writes dunlin.ron at once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModuleEnable {
    /// The module's name, as resource.list gives it.
    pub module: String,
    /// Whether it runs.
    pub enabled: bool,
}

impl Command for ModuleEnable {
    const NAME: &str = "module.enable";
    const TITLE: &str = "Switch a module on or off";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let mut off = session.project().settings().modules_off.clone();
        if !off.contains(&self.module) {
            let unknown = session.unknown_module(&self.module);
            unknown.map_or(Ok(()), |it| Err(Diagnostic::error("unknown_module", it)))?;
        }
        off.retain(|name| *name != self.module);
        off.extend((!self.enabled).then_some(self.module));
        let settings = Map::from_iter([("modules_off".to_owned(), json!(off))]);
        ProjectConfigure { settings }.run(session)
    }
}

fn store(session: &mut Session, resource: &Component, patch: &Value) -> Result<Done> {
    let name = session
        .stored_resource(resource)
        .map_or(resource.name().as_str(), |it| it.0);
    let text = (!patch.is_unit()).then(|| patch.to_string());
    let settings = Map::from_iter([("resources".to_owned(), json!({ name: text }))]);
    ProjectConfigure { settings }.run(session)
}

impl Session {
    fn stored_resource(&self, resource: &Component) -> Option<(&str, &Value)> {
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

    fn unknown_module(&self, name: &str) -> Option<String> {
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

    /// The files that project-wide resources use: assets, and those of properties.
    pub(crate) fn resource_files(&self) -> Vec<AssetPath> {
        let (schema, stored) = (self.schema(), &self.project().settings().resources);
        let references = stored.iter().filter_map(|(name, patch)| {
            Some(schema.references(schema.component(name)?.ty(), patch))
        });
        let file = |(_, ty, target): (FieldPath, Type, Value)| match ty {
            Type::Asset(_) => Some(AssetRef::from_value(&target)?.path),
            Type::Property(_) => {
                let tree = self.library().properties();
                tree.referred(&target.as_str()?.parse().ok()?)?.file.clone()
            }
            _ => None,
        };
        references.flatten().filter_map(file).collect()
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
