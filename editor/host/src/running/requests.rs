//! The messages that extensions send to the editor.

use std::time::{Duration, Instant};

use dunlin_data::wording::quoted;
use serde_json::{Value, json};

use super::{Driver, Entry, Event, entry::Tick};
use crate::{Error, Result, manifest::check_id};

/// The shortest and the longest time between ticks, in seconds.
const TICK_SECONDS: (f64, f64) = (0.01, 86_400.0);

impl Driver<'_> {
    /// Answers the extension `id`, which is in a call. `starting` says that the call is `init`.
    pub(super) fn serve(
        &mut self,
        id: &str,
        starting: bool,
        method: &str,
        name: &str,
        params: Value,
    ) -> Result<Value> {
        let invalid = |why: String| Error::new("invalid_message", why);
        let extensions = self.0.extensions();
        match method {
            "command" => {
                let may_edit = extensions.active.last().is_some_and(|call| call.may_edit);
                let args = if params.is_null() { json!({}) } else { params };
                return self.0.run_for_extension(name, args, may_edit);
            }
            "context" => return Ok(json!(extensions.context)),
            "register" if starting => self.register(id, name, params)?,
            "register" => {
                let message = format!("{id} can register a {name} only during init");
                return Err(Error::new("invalid_registration", message));
            }
            "setting.get" => {
                let record = extensions.memory().map(|memory| memory.read());
                let value = record.and_then(|mut record| record.settings.get_mut(id)?.remove(name));
                return Ok(value.unwrap_or_default());
            }
            "setting.set" => extensions.memory().map_or(Ok(()), |memory| {
                memory.change(|record| {
                    let settings = record.settings.entry(id.to_owned()).or_default();
                    settings.insert(name.to_owned(), params);
                })
            })?,
            "emit" => {
                check_id(name).map_err(invalid)?;
                extensions.events.push_back(Event {
                    from: Some((id.to_owned(), extensions.emitted)),
                    name: format!("{id}.{name}"),
                    data: params,
                });
                extensions.emitted += 1;
            }
            "tick" => {
                let seconds: Option<f64> = serde_json::from_value(params)
                    .map_err(|_| invalid("tick takes a number of seconds, or null".to_owned()))?;
                if let Some(entry) = extensions.loaded(id) {
                    entry.tick = seconds.map(|seconds| {
                        let interval =
                            Duration::from_secs_f64(seconds.clamp(TICK_SECONDS.0, TICK_SECONDS.1));
                        let due = Instant::now() + interval;
                        Tick { interval, due }
                    });
                }
            }
            "log" => {
                let text = params.as_str();
                let text = text.ok_or_else(|| invalid("log takes a string".to_owned()))?;
                match name {
                    "error" => tracing::error!("{id}: {text}"),
                    "warning" => tracing::warn!("{id}: {text}"),
                    _ => tracing::info!("{id}: {text}"),
                }
            }
            _ => {
                let message = format!("this editor has no method {}", quoted(method));
                return Err(Error::new("unsupported", message));
            }
        }
        Ok(Value::Null)
    }

    fn register(&mut self, id: &str, what: &str, json: Value) -> Result<()> {
        let name = json["name"].as_str().unwrap_or_default();
        // MCP spells a dot as an underscore, so two names must differ in more than that.
        let flat = |name: &str| name.replace('.', "_");
        let has = |entry: &Entry| {
            (entry.added.commands.iter()).any(|other| flat(&other.name) == flat(name))
        };
        let taken = self.0.is_built_in(name) || self.0.extensions().entries.iter().any(has);
        match self.0.extensions().loaded(id) {
            Some(entry) => entry.added.register(id, what, json, taken),
            None => Ok(()),
        }
    }
}
