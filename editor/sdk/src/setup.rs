//! What an extension implements, and how it registers what it adds.

use std::collections::HashMap;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Editor, Error, Result, message::*};

/// An editor extension. [`export!`](crate::export) makes a library of it.
///
/// A panic in any method or handler switches the extension off, and the editor carries on.
pub trait Extension: Sized + 'static {
    /// Registers what the extension adds, and returns its state. Its dependencies are running by now.
    fn init(setup: &mut Setup<Self>) -> Result<Self>;

    /// Called at the interval given to [`Editor::tick_every`], to pick up a worker thread's results.
    fn tick(&mut self, _editor: &Editor) -> Result<()> {
        Ok(())
    }

    /// Called before the extension is dropped: at exit, on a reload, or when it is switched off.
    fn shutdown(&mut self, _editor: &Editor) {}
}

type Handler<E> = Box<dyn Fn(&mut E, &Editor, &[u8]) -> Result<String>>;
/// Handlers by the method and name of the message that they answer.
pub(crate) type Handlers<E> = HashMap<(String, String), Handler<E>>;

/// Registers an extension's parts during [`Extension::init`].
///
/// Names are given without the extension's id: the command `create` of `example.beacon` is known to
/// everyone else as `example.beacon.create`.
pub struct Setup<'a, E> {
    pub(crate) editor: &'a Editor,
    pub(crate) info: Info,
    pub(crate) handlers: &'a mut Handlers<E>,
}

impl<E: Extension> Setup<'_, E> {
    /// The editor, to read settings or ask for ticks.
    pub fn editor(&self) -> &Editor {
        self.editor
    }

    /// Who this extension is, and where it and the project are.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Adds a command. All that it edits is one undo step, rolled back if it returns an error.
    pub fn command<A: DeserializeOwned, R: Serialize>(
        &mut self,
        mut command: Command,
        run: impl Fn(&mut E, &Editor, A) -> Result<R> + 'static,
    ) -> Result<()> {
        command.name = format!("{}.{}", self.info.id, command.name);
        self.add("command", &command.name, &command, run)
    }

    /// Adds a menu item, a toolbar button or a shortcut.
    pub fn item(&mut self, item: Item) -> Result<()> {
        self.editor.send("register", "item", item)
    }

    /// Adds a panel. `view` is asked again whenever what it shows may have changed, and cannot edit.
    pub fn panel(
        &mut self,
        panel: Panel,
        view: impl Fn(&mut E, &Editor, Context) -> Result<Widget> + 'static,
    ) -> Result<()> {
        self.add("panel", &panel.name, &panel, view)
    }

    /// Adds to a component's inspector, replaces it, or draws the fields of one type.
    pub fn inspector(
        &mut self,
        inspector: Inspector,
        view: impl Fn(&mut E, &Editor, Inspected) -> Result<Widget> + 'static,
    ) -> Result<()> {
        self.add("inspector", &inspector.name, &inspector, view)
    }

    /// Draws lines, labels and handles over the viewport.
    pub fn overlay(
        &mut self,
        overlay: Overlay,
        view: impl Fn(&mut E, &Editor, Inspected) -> Result<Vec<Shape>> + 'static,
    ) -> Result<()> {
        self.add("overlay", &overlay.name, &overlay, view)
    }

    /// Adds a viewport tool. All that it edits from a press to the release is one undo step.
    pub fn tool(
        &mut self,
        tool: Tool,
        handle: impl Fn(&mut E, &Editor, ToolInput) -> Result<ToolOutput> + 'static,
    ) -> Result<()> {
        self.add("tool", &tool.name, &tool, handle)
    }

    /// Adds diagnostics for the scene in the context's `document`.
    pub fn validator(
        &mut self,
        name: &str,
        check: impl Fn(&mut E, &Editor, Context) -> Result<Vec<Finding>> + 'static,
    ) -> Result<()> {
        self.add("validator", name, Named::new(name), check)
    }

    /// Hears an event: `selection`, `document`, `save`, `play`, or the full name of a dependency's.
    pub fn on<A: DeserializeOwned>(
        &mut self,
        event: &str,
        hear: impl Fn(&mut E, &Editor, A) -> Result<()> + 'static,
    ) -> Result<()> {
        self.add("event", event, Named::new(event), hear)
    }

    fn add<A: DeserializeOwned, R: Serialize>(
        &mut self,
        method: &str,
        name: &str,
        description: impl Serialize,
        handle: impl Fn(&mut E, &Editor, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.editor.send::<()>("register", method, description)?;
        let handler = move |state: &mut E, editor: &Editor, json: &[u8]| {
            let params = serde_json::from_slice(json)
                .map_err(|error| Error::new("bad_arguments", error.to_string()))?;
            Ok(serde_json::to_string(&handle(state, editor, params)?)?)
        };
        self.handlers
            .insert((method.to_owned(), name.to_owned()), Box::new(handler));
        Ok(())
    }
}
