//! The JSON that crosses the interface.
//!
//! A reader ignores fields that it does not know, and reads an unknown `type` as `Unknown`. That lets
//! the editor and an extension of different ages work together within one API version.

mod command;
mod context;
mod kind;
mod tool;
mod view;
mod viewport;
mod widget;

pub use command::{Action, Command, Item};
pub use context::{Context, Finding, Info, Inspected, Level, Named};
pub use kind::{Kind, Member};
pub use tool::{Modifiers, Pointer, Tool, ToolEvent, ToolInput, ToolOutput};
pub use view::{Dock, Inspector, Panel, Target};
pub use viewport::{Figure, Overlay, Point, Shape};
pub use widget::{Control, TextStyle, Widget};

/// Methods that each set one text field and return the value.
macro_rules! text_setters {
    ($($(#[$doc:meta])* $field:ident),* $(,)?) => {$(
        $(#[$doc])*
        pub fn $field(mut self, text: impl Into<String>) -> Self {
            self.$field = text.into();
            self
        }
    )*};
}

use text_setters;
