//! The project-wide values of resources, and the modules, in `dunlin.ron`.

use dunlin_data::{Diagnostic, FieldPath, Value, schema::Component};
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
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let schema = session.schema().clone();
        let resource = schema.require_resource(&self.resource)?;
        let (resolved, stored) = (
            session.resource_value(resource),
            session.resource_patch(resource)?,
        );
        let patch = field::set(
            &schema,
            resource,
            &resolved,
            Some(&stored),
            &self.field,
            &self.value,
        )?;
        session.require_fitting(resource, &resolved, &patch)?;
        let patch = session.with_lasting_links(resource, patch);
        store(session, resource, patch)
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
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let schema = session.schema().clone();
        let resource = schema.require_resource(&self.resource)?;
        let stored = session.resource_patch(resource)?;
        let resolved = session.resource_value(resource);
        let patch = field::revert(&schema, resource, &resolved, &stored, &self.field)?;
        store(session, resource, patch)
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

fn store(session: &mut Session, resource: &Component, patch: Value) -> Result<Done> {
    crate::edit::check_nesting(&patch)?;
    let mut settings = session.project().settings().clone();
    settings.set_resource(session.schema(), resource, patch);
    session.put_settings(&settings)?;
    session.save_settings_on_commit();
    Ok(Done {})
}
