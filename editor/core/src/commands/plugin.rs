//! Commands on extensions.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    Command, Done, Effect, Result, Session,
    extensions::{Entry, diagnostic},
};

/// Lists the extensions in load order, failed ones last, and gives this editor's fingerprint.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PluginList {}

impl Command for PluginList {
    const NAME: &str = "plugin.list";
    const TITLE: &str = "List extensions";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let describe = |entry: &Entry| {
            let version = entry
                .manifest()
                .map(|manifest| manifest.version.to_string());
            json!({"id": entry.id(), "version": version.unwrap_or_default(), "state": entry.state().name(), "error": entry.error()})
        };
        let plugins: Json = session.extensions().list().map(describe).collect();
        Ok(json!({"plugins": plugins, "fingerprint": dunlin_host::fingerprint()}))
    }
}

/// Switches an extension on or off for this project. Off, its panels and commands go and its data stays in the scenes. On also forgives a panic or a crash.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PluginEnable {
    /// The extension's id.
    pub plugin: String,
    /// Whether it runs.
    pub enabled: bool,
}

impl Command for PluginEnable {
    const NAME: &str = "plugin.enable";
    const TITLE: &str = "Switch an extension on or off";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session
            .with_extensions(|driver| driver.set_enabled(&self.plugin, self.enabled))
            .map_err(diagnostic)?;
        Ok(Done {})
    }
}
