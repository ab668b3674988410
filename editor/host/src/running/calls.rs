//! The messages that the editor sends to extensions.

use std::time::Instant;

use dunlin_data::wording::quoted;
use dunlin_sdk::message::{Context, Finding, Inspected, Shape, ToolInput, ToolOutput, Widget};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Active, Driver, Entry, State};
use crate::{Error, Result, arguments, native::Outcome};

/// Rounds of events that may follow from one another before the rest are dropped.
const EVENT_ROUNDS: usize = 16;

impl Driver<'_> {
    /// Runs an extension's command. The editor wraps it in a transaction.
    pub fn command(&mut self, name: &str, args: &Value) -> Result<Value> {
        let extensions = &*self.0.extensions();
        let (owner, command) = extensions.command(name).ok_or_else(|| {
            Error::new(
                "unknown_command",
                format!("there is no command {}", quoted(name)),
            )
        })?;
        let id = owner.id().to_owned();
        if let Some(Active { id: caller, .. }) = extensions.active.last()
            && *caller != id
            && !(extensions.entries.iter())
                .any(|entry| entry.id() == caller && entry.depends_on(&id))
        {
            let message =
                format!("{caller} cannot call {name}, because it does not depend on {id}");
            return Err(Error::new("not_a_dependency", message));
        }
        arguments::check(name, &command.arguments, args)?;
        self.send(&id, "command", name, args)
    }

    /// What a panel shows.
    pub fn panel(&mut self, id: &str, name: &str) -> Result<Widget> {
        let context = self.0.extensions().context.clone();
        self.ask(id, "panel", name, context)
    }

    /// What an inspector shows.
    pub fn inspector(&mut self, id: &str, name: &str, subject: &Inspected) -> Result<Widget> {
        self.ask(id, "inspector", name, subject)
    }

    /// What an overlay draws.
    pub fn overlay(&mut self, id: &str, name: &str, subject: &Inspected) -> Result<Vec<Shape>> {
        self.ask(id, "overlay", name, subject)
            .map(Option::unwrap_or_default)
    }

    /// Gives a tool an event.
    pub fn tool(&mut self, id: &str, name: &str, input: &ToolInput) -> Result<ToolOutput> {
        self.ask(id, "tool", name, input)
            .map(Option::unwrap_or_default)
    }

    /// What each validator finds in a scene, with the id of its extension.
    pub fn validate(&mut self, document: &str) -> Vec<(String, Result<Vec<Finding>>)> {
        let mut context = Context::default();
        context.document = Some(document.to_owned());
        let validators = |entry: &Entry| {
            let names = entry.added.validators.iter();
            let pairs = names.map(|named| (entry.id().to_owned(), named.name.clone()));
            pairs.collect::<Vec<_>>()
        };
        let all: Vec<_> = self.0.extensions().running().flat_map(validators).collect();
        let run = |(id, name): (String, String)| {
            let findings = self.ask(&id, "validator", &name, &context);
            (id, findings.map(Option::unwrap_or_default))
        };
        all.into_iter().map(run).collect()
    }

    /// Sends the ticks that are due, then settles.
    pub fn tick(&mut self) {
        let now = Instant::now();
        let mut due = Vec::new();
        for entry in &mut self.0.extensions().entries {
            if let Some(tick) = entry.tick.as_mut().filter(|tick| tick.due <= now) {
                tick.due = now + tick.interval;
                due.push(entry.id().to_owned());
            }
        }
        for id in due {
            self.notify(&id, "tick", "", &Value::Null);
        }
        self.settle();
    }

    /// Does what had to wait for the calls in progress: delivers events, and stops the dependents of
    /// an extension that panicked.
    pub fn settle(&mut self) {
        for _ in 0..EVENT_ROUNDS {
            let extensions = self.0.extensions();
            if extensions.is_busy() || (extensions.events.is_empty() && !extensions.stale) {
                return;
            }
            if extensions.stale {
                self.refresh();
            }
            for event in std::mem::take(&mut self.0.extensions().events) {
                let listens = |entry: &&Entry| {
                    entry.added.hears(&event.name)
                        && event
                            .from
                            .as_ref()
                            .is_none_or(|(id, _)| entry.depends_on(id))
                };
                let listeners = self.0.extensions().running().filter(listens);
                for id in listeners
                    .map(|entry| entry.id().to_owned())
                    .collect::<Vec<_>>()
                {
                    self.notify(&id, "event", &event.name, &event.data);
                }
            }
        }
        if let Some(event) = std::mem::take(&mut self.0.extensions().events).front() {
            let name = &event.name;
            tracing::warn!("extensions keep answering events with more events; dropped {name}");
        }
    }

    fn notify(&mut self, id: &str, method: &str, name: &str, data: &Value) {
        if let Err(error) = self.send(id, method, name, data) {
            tracing::warn!(
                "{id} failed in {}: {error}",
                format!("{method} {name}").trim_end()
            );
        }
    }

    fn ask<R: DeserializeOwned>(
        &mut self,
        id: &str,
        method: &str,
        name: &str,
        params: impl Serialize,
    ) -> Result<R> {
        let reply = self.send(id, method, name, &serde_json::to_value(params)?)?;
        serde_json::from_value(reply).map_err(|error| {
            let message = format!("{id} sent a malformed reply for its {method} {name}: {error}");
            Error::new("invalid_reply", message)
        })
    }

    pub(super) fn send(
        &mut self,
        id: &str,
        method: &str,
        name: &str,
        params: &Value,
    ) -> Result<Value> {
        let extensions = self.0.extensions();
        let entry = extensions.loaded(id).filter(|entry| !entry.faulty);
        let instance = entry.and_then(|entry| entry.instance.clone());
        let instance =
            instance.ok_or_else(|| Error::new("not_running", format!("{id} is not running")))?;
        let is_view = matches!(method, "panel" | "inspector" | "overlay" | "validator");
        let may_edit = !is_view && extensions.active.last().is_none_or(|outer| outer.may_edit);
        extensions.active.push(Active {
            id: id.to_owned(),
            may_edit,
        });

        let mut broken_rule = None;
        let outcome = instance.call(method, name, params, &mut |request, name, params| {
            let result = self.serve(id, method == "init", request, name, params);
            if let Err(error) = &result
                && error.code == "invalid_registration"
            {
                broken_rule.get_or_insert_with(|| error.clone());
            }
            result
        });

        let extensions = self.0.extensions();
        extensions.active.pop();
        extensions.activity += u64::from(may_edit);
        match outcome {
            // An extension that ignores a refused registration would run with a part missing.
            Outcome::Replied(result) => broken_rule.map_or(result, Err),
            Outcome::Panicked(cause) => {
                let error = format!("{id} panicked, and is switched off: {cause}");
                if let Some(entry) = extensions.loaded(id) {
                    entry.fail(State::Disabled, error.clone());
                }
                extensions.stale = true;
                Err(Error::new("extension_panicked", error))
            }
        }
    }
}
