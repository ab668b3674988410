//! Commands, and the controls that run them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Kind, Member, text_setters};

/// A command that an extension adds. It works in the window, in `dunlin exec` and over MCP.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Command {
    /// The name. When it reaches the editor it begins with the extension's id and a dot.
    pub name: String,
    /// What the undo history calls it. Empty stands for its name.
    pub title: String,
    /// What it does, in a sentence.
    pub description: String,
    /// Its arguments. The editor checks them before the command runs.
    pub arguments: Vec<Member>,
}

impl Command {
    /// A command with no arguments yet.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            ..Self::default()
        }
    }

    text_setters! {
        /// Says what the undo history calls it.
        title,
    }

    /// Adds an argument. One of [`Kind::optional`] may be left out.
    pub fn argument(mut self, name: &str, kind: Kind, description: &str) -> Self {
        self.arguments.push(Member::new(name, kind, description));
        self
    }
}

/// A call of one of the extension's own commands.
///
/// Anywhere in the arguments, the text `$document` stands for the active document, `$selection` for
/// the selected entities, and `$value` for what the control holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// The command, with or without the extension's id.
    pub command: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Map<String, Value>,
}

impl Action {
    /// A call with no arguments yet.
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            args: Map::new(),
        }
    }

    /// Adds an argument.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.args.insert(name.to_owned(), value.into());
        self
    }
}

/// An entry in the command palette, which may also be in a menu, on the toolbar and on a shortcut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// What it is called.
    pub label: String,
    /// What it runs.
    pub action: Action,
    /// The menu that shows it, or empty.
    #[serde(default)]
    pub menu: String,
    /// The icon of its toolbar button, or empty for no button.
    #[serde(default)]
    pub toolbar: String,
    /// Its keys, or empty.
    #[serde(default)]
    pub shortcut: String,
}

impl Item {
    /// An item that is only in the palette so far.
    pub fn new(label: impl Into<String>, action: Action) -> Self {
        Self {
            label: label.into(),
            action,
            menu: String::new(),
            toolbar: String::new(),
            shortcut: String::new(),
        }
    }

    text_setters! {
        /// Puts it in a menu, such as `Tools`.
        menu,
        /// Puts it on the toolbar, with the Phosphor icon of this name, such as `lighthouse`.
        toolbar,
        /// Gives it keys, such as `Ctrl+Shift+B`.
        shortcut,
    }
}
