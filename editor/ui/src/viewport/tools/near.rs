//! What the handles of shapes and of fields share: what keys work on, double-clicks and hints.

use dunlin_core::{
    Result,
    commands::{FieldSet, ShapeSplitEdge},
    shapes::EdgeId,
};
use egui::{Id, Pos2};

use crate::viewport::Stage;

/// How many points from a vertex, and from a line, the pointer counts as near it.
pub(super) const POINT_REACH: f32 = 12.0;
pub(super) const LINE_REACH: f32 = 14.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;

/// What the pointer is near in this frame. It is in the stash, for the actions that split and delete.
#[expect(clippy::large_enum_variant, reason = "there is only one")]
pub(super) enum Near {
    Shape {
        vertex: Option<EdgeId>,
        split: Option<ShapeSplitEdge>,
    },
    /// A path or a polygon in some field.
    Field {
        split: Option<FieldSet>,
        delete: Result<FieldSet>,
    },
}

/// The pointer, while it is over the scene with no button down.
pub(super) fn idle_pointer(stage: &Stage<'_>) -> Option<Pos2> {
    stage
        .pointer
        .filter(|_| !stage.cx.egui.input(|input| input.pointer.any_down()))
}

/// Tells the second of two quick clicks on one handle.
#[derive(Default)]
pub(super) struct Clicks(Option<(Id, f64)>);

impl Clicks {
    pub fn is_second(&mut self, stage: &Stage<'_>, handle: Id) -> bool {
        let now = stage.cx.egui.input(|input| input.time);
        let is_second = self
            .0
            .is_some_and(|(id, then)| id == handle && now - then < DOUBLE_CLICK_SECONDS);
        self.0 = (!is_second).then_some((handle, now));
        is_second
    }
}

/// Puts these hints in place of any others. An input that is an action's id stands for its shortcut.
pub(super) fn hints(stage: &mut Stage<'_>, hints: &[(&str, &str)]) {
    stage.cx.hints.clear();
    for (input, effect) in hints {
        let input = if input.contains('.') {
            stage.cx.shortcut_label(input)
        } else {
            Some((*input).to_owned())
        };
        input
            .into_iter()
            .for_each(|input| stage.cx.hint(input, *effect));
    }
}

pub(crate) fn snap_words(stage: &Stage<'_>) -> &'static str {
    if stage.cx.preferences.snapping.enabled {
        "Do not snap"
    } else {
        "Snap"
    }
}

/// The hints of a drag, with what Shift does in it.
pub(super) fn drag_hints(stage: &mut Stage<'_>, shift: Option<&str>) {
    let all = [
        Some(("Ctrl", snap_words(stage))),
        shift.map(|effect| ("Shift", effect)),
        Some(("Esc", "Cancel")),
    ];
    hints(stage, &all.into_iter().flatten().collect::<Vec<_>>());
}
