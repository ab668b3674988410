//! The scene as the designer sees and handles it.
//!
//! This module owns the editor's camera, the selection's outlines, the handles and the tools, and draws
//! them with egui's painter. A [`Backend`] draws the scene beneath and answers questions about its shapes.
//!
//! To add to the viewport, give [`crate::Context::add_tool`] a [`Tool`], or [`crate::Context::add_overlay`]
//! an [`Overlay`]. Both draw on a [`Sketch`], offer [`Handle`]s there, and hear of each [`Drag`].

mod actions;
mod backend;
mod dimension;
mod drop;
mod geometry;
mod handles;
mod interface;
mod markers;
mod opening;
mod outlines;
mod panel;
mod playback;
mod pointer;
mod preview;
mod reach;
mod settings;
mod signs;
mod sketch;
mod stage;
mod thumbnails;
mod tool;
mod toolbar;
mod toolbox;
mod tools;
mod view;
mod world;

pub use backend::{Backend, Hit, Interface, Look, Marker, MarkerKind, Piece, Thumbnail, UiNode};
pub use geometry::{Bounds, Ray, Volume};
pub use handles::{Constraint, Drag, Handle, HandleShape, Phase};
pub(crate) use interface::is_node as is_ui_node;
pub use panel::ViewportPanel;
pub(crate) use sketch::circle;
pub use sketch::{Sketch, colors};
pub use stage::Stage;
pub use tool::{Overlay, Tool, ToolEvent, ToolInfo};
pub(crate) use tools::shape::{Picked, delete_picked};
pub use view::{Lens, Projection};
pub use world::Backdrop;
