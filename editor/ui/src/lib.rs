//! The editor's interface in egui: theme, widgets and panels. It knows nothing of Bevy.

pub mod theme;
pub mod widgets;
