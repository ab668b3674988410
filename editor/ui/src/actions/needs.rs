//! The conditions that many actions share, for [`super::Action::needs`].

use crate::Context;

/// Passes if `holds`, and otherwise gives `reason`.
pub fn that(holds: bool, reason: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| reason.to_owned())
}

/// A scene is open.
pub fn scene(cx: &Context) -> Result<(), String> {
    that(cx.view().is_some(), "Open a scene first")
}

/// At least one entity is selected.
pub fn selection(cx: &Context) -> Result<(), String> {
    scene(cx)?;
    let any = !cx.documents.selection().is_empty();
    that(any, "Select an entity first")
}

/// A document of any kind is being edited.
pub fn document(cx: &Context) -> Result<(), String> {
    that(cx.edited_document().is_some(), "No document is open")
}
