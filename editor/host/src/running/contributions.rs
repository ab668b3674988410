//! What one extension has registered, and the rules for registering.

use dunlin_data::wording::quoted;
use dunlin_sdk::message::{Action, Command, Context, Inspector, Item, Named, Overlay, Panel, Tool};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result, manifest::check_id};

/// What one extension adds to the editor.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contributions {
    /// Its commands.
    pub commands: Vec<Command>,
    /// Its menu items, toolbar buttons and shortcuts.
    pub items: Vec<Item>,
    /// Its panels and windows.
    pub panels: Vec<Panel>,
    /// Its inspectors.
    pub inspectors: Vec<Inspector>,
    /// Its viewport overlays.
    pub overlays: Vec<Overlay>,
    /// Its viewport tools.
    pub tools: Vec<Tool>,
    /// Its validators.
    pub validators: Vec<Named>,
    events: Vec<Named>,
}

impl Contributions {
    pub(super) fn command(&self, name: &str) -> Option<&Command> {
        self.commands.iter().find(|command| command.name == name)
    }

    pub(super) fn hears(&self, event: &str) -> bool {
        self.events.iter().any(|heard| heard.name == event)
    }

    /// The full name of the command that an action of the extension `id` calls, which must be its own.
    pub fn owned(&self, id: &str, action: &Action) -> Result<&str> {
        let own = self.command(&action.command);
        let own = own.or_else(|| self.command(&format!("{id}.{}", action.command)));
        own.map(|command| command.name.as_str()).ok_or_else(|| {
            let command = quoted(&action.command);
            Error::new(
                "not_owned",
                format!("a control of {id} calls {command}, which is not one of its own commands"),
            )
        })
    }

    /// Adds one part of the extension `id`. `taken` says that a command already has its name.
    pub(super) fn register(
        &mut self,
        id: &str,
        what: &str,
        json: Value,
        taken: bool,
    ) -> Result<()> {
        let added = match what {
            "command" => read(json).and_then(|command| self.add_command(id, command, taken)),
            "item" => read(json).map(|item| self.items.push(item)),
            "panel" => add(&mut self.panels, json, |part| &part.name),
            "inspector" => add(&mut self.inspectors, json, |part| &part.name),
            "overlay" => add(&mut self.overlays, json, |part| &part.name),
            "tool" => add(&mut self.tools, json, |part| &part.name),
            "validator" => add(&mut self.validators, json, |part| &part.name),
            "event" => add(&mut self.events, json, |part| &part.name),
            _ => {
                let message = format!("this editor has no place for a {}", quoted(what));
                return Err(Error::new("unsupported", message));
            }
        };
        added.map_err(|why| {
            Error::new(
                "invalid_registration",
                format!("cannot register the {what}: {why}"),
            )
        })
    }

    fn add_command(&mut self, id: &str, command: Command, taken: bool) -> Result<(), String> {
        let name = &command.name;
        check_id(name)?;
        if !name.starts_with(&format!("{id}.")) {
            return Err(format!(
                "{name} must begin with the extension's id, \"{id}.\""
            ));
        }
        if taken {
            return Err(format!("there is already a command {name}"));
        }
        self.commands.push(command);
        Ok(())
    }
}

fn read<T: DeserializeOwned>(json: Value) -> Result<T, String> {
    serde_json::from_value(json).map_err(|error| error.to_string())
}

fn add<T: DeserializeOwned>(
    parts: &mut Vec<T>,
    json: Value,
    name: fn(&T) -> &String,
) -> Result<(), String> {
    let part = read(json)?;
    check_id(name(&part))?;
    if parts.iter().any(|other| name(other) == name(&part)) {
        return Err(format!("there is already one called {}", name(&part)));
    }
    parts.push(part);
    Ok(())
}

/// An action's arguments, with `$document`, `$selection` and `$value` replaced.
pub fn fill(action: &Action, context: &Context, value: &Value) -> Result<Value> {
    let mut args = Value::Object(action.args.clone());
    let mut todo = vec![&mut args];
    while let Some(node) = todo.pop() {
        match node.as_str() {
            Some("$document") => {
                let none = || Error::new("no_document", "Open a scene first.");
                *node = context.document.clone().ok_or_else(none)?.into();
            }
            Some("$selection") => *node = context.selection.clone().into(),
            Some("$value") => *node = value.clone(),
            _ => match node {
                Value::Array(items) => todo.extend(items),
                Value::Object(members) => todo.extend(members.values_mut()),
                _ => {}
            },
        }
    }
    Ok(args)
}
