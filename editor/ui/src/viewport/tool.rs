//! Tools and overlays: what can be added to the viewport.

use egui::Key;

use super::{Drag, Sketch, Stage, settings::Request};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
};

/// Something that draws over the scene and offers handles, whichever tool is in use.
pub trait Overlay {
    /// Draws it and offers its handles. Called in every frame, after the frame's input has had its effect.
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>);

    /// Hears of a drag of one of its handles. The commands that it runs make one undo step.
    fn drag(&mut self, _stage: &mut Stage<'_>, _drag: &Drag) {}
}

/// A mode of the viewport. While it is in use it is an [`Overlay`], and it gets what no handle takes.
pub trait Tool: Overlay {
    /// Hears of input. An undo step that [`Stage::begin`] opens is committed after
    /// [`ToolEvent::Release`], and has been rolled back by [`ToolEvent::Cancel`].
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent);

    /// Says with [`Context::hint`] what the mouse and keys do in its present state.
    fn hints(&self, stage: &mut Stage<'_>);
}

/// What happens to a [`Tool`]. The pointer and the modifier keys are on the [`Stage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolEvent {
    /// The user chose it.
    Activate,
    /// The user chose another.
    Deactivate,
    /// The pointer moved over the scene, with no button down.
    Hover,
    /// The primary button went down.
    Press,
    /// The pointer, the camera or a modifier key changed with the button down.
    Drag,
    /// The button came up.
    Release,
    /// The press was abandoned.
    Cancel,
    /// A key that is nobody's shortcut went down.
    Key(Key),
}

/// How a tool appears in the toolbar and the palette.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolInfo {
    /// The id of the action that chooses it, such as `tool.move`.
    pub id: String,
    /// Its name.
    pub title: String,
    /// One of [`crate::theme::icons`].
    pub icon: &'static str,
    /// The keys that choose it.
    pub shortcut: Option<Shortcut>,
}

impl ToolInfo {
    /// Gathers the four.
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        icon: &'static str,
        shortcut: Option<Shortcut>,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            icon,
            shortcut,
        }
    }
}

impl Context {
    /// Adds a tool to the viewport, in place of any that has its id.
    pub fn add_tool(&mut self, info: ToolInfo, tool: impl Tool + 'static) {
        let (id, same) = (info.id.clone(), info.id.clone());
        let action = Action::new(&info.id, info.title, move |cx| cx.choose_tool(&id))
            .icon(info.icon)
            .needs(needs::scene)
            .checked(move |cx| cx.tool() == same);
        self.actions
            .add(info.shortcut.into_iter().fold(action, Action::shortcut));
        self.ask_viewport(Request::SetTool(info.id, Some(Box::new(tool))));
    }

    /// Removes a tool. If it is in use, the first tool takes over.
    pub fn remove_tool(&mut self, id: &str) {
        self.actions.remove(id);
        self.ask_viewport(Request::SetTool(id.to_owned(), None));
    }

    /// Puts a tool to use.
    pub fn choose_tool(&mut self, id: &str) {
        self.ask_viewport(Request::Choose(id.to_owned()));
    }

    /// The id of the tool in use.
    pub fn tool(&self) -> &str {
        let shared = self.stash.get::<super::settings::Shared>();
        shared.map_or("", |shared| &shared.tool)
    }

    /// Adds an overlay to the viewport, in place of any that has its id.
    pub fn add_overlay(&mut self, id: &str, overlay: impl Overlay + 'static) {
        self.ask_viewport(Request::SetOverlay(id.to_owned(), Some(Box::new(overlay))));
    }

    /// Removes an overlay.
    pub fn remove_overlay(&mut self, id: &str) {
        self.ask_viewport(Request::SetOverlay(id.to_owned(), None));
    }
}
