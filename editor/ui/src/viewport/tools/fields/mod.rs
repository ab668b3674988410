//! Handles for the fields that have a `FieldHandle` attribute, in any component.

mod edit;
mod find;
mod knobs;

use std::{collections::HashMap, rc::Rc};

use dunlin_core::commands::FieldSet;
use egui::{Align2, Id, vec2};

use self::{find::Spot, knobs::Knob};
use super::near::{self, Clicks};
use crate::viewport::{Drag, Overlay, Phase, Sketch, Stage, colors, dimension};

/// With more entities selected than this, none has handles: they would hide the scene.
const MOST_ENTITIES: usize = 8;

/// A knob that is being dragged, with its field as it was when that began.
struct Held {
    spot: Rc<Spot>,
    knob: Knob,
    /// What it has set, in words. It is empty until the press becomes a drag.
    words: String,
    failed: bool,
}

#[derive(Default)]
pub(super) struct FieldHandles {
    offered: HashMap<Id, (Rc<Spot>, Knob)>,
    held: Option<Held>,
    clicks: Clicks,
    /// What a double-click has asked for, which is done once the press's own undo step is closed.
    doubled: Option<dunlin_core::Result<FieldSet>>,
}

impl Overlay for FieldHandles {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        self.offered.clear();
        if let Some(delete) = self.doubled.take() {
            let done = delete.and_then(|delete| stage.cx.session.run(delete));
            stage.cx.report(done);
        }
        for spot in spots(stage) {
            knobs::guide(stage, sketch, &spot);
            edit::offer_keys(stage, &spot);
            for (knob, handle) in knobs::of(stage, &spot) {
                self.offered.insert(handle.id, (spot.clone(), knob));
                sketch.handle(handle);
            }
        }
        if let Some((held, at)) = self.held.as_ref().zip(stage.pointer) {
            near::drag_hints(stage, edit::shift_words(stage, &held.spot, held.knob));
            if !held.words.is_empty() {
                sketch.plate(
                    at + vec2(18.0, 18.0),
                    Align2::LEFT_TOP,
                    &held.words,
                    colors().text_strong,
                );
            }
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        if drag.phase == Phase::Begin {
            let found = self.offered.get(&drag.handle.id).cloned();
            self.held = found.map(|(spot, knob)| Held {
                spot,
                knob,
                words: String::new(),
                failed: false,
            });
        }
        let Some(mut held) = self.held.take().filter(|_| drag.phase != Phase::Cancel) else {
            return;
        };
        let is_drag = !held.words.is_empty() || drag.travel.length() >= 3.0;
        if drag.phase == Phase::End {
            if let Knob::Point(Some(index)) = held.knob
                && !is_drag
                && self.clicks.is_second(stage, drag.handle.id)
            {
                self.doubled = Some(edit::without(&held.spot, index));
            }
            return;
        }
        if !held.failed && (is_drag || matches!(held.knob, Knob::Insert(..))) {
            let (commands, words) = edit::dragged(stage, &held.spot, held.knob, drag);
            let session = &mut stage.cx.session;
            session.rewind_gesture();
            let done = session.transaction("Set field", |session| {
                commands
                    .into_iter()
                    .try_for_each(|command| session.run(command).map(drop))
            });
            // Once is enough to say why it fails.
            (held.words, held.failed) = (words, stage.cx.report(done).is_none());
        }
        self.held = Some(held);
    }
}

/// The annotated fields of the selection that suit this view.
fn spots(stage: &Stage<'_>) -> Vec<Rc<Spot>> {
    let selection = stage.cx.documents.selection();
    let Some(view) = stage
        .view()
        .filter(|_| selection.len() <= MOST_ENTITIES && super::selects(stage.cx))
    else {
        return Vec::new();
    };
    let nodes = selection
        .iter()
        .filter(|id| stage.can_pick(id))
        .filter_map(|id| view.node(id));
    let shown = nodes
        .filter(|node| dimension::is_flat(node).is_none_or(|flat| flat == stage.lens.is_flat()));
    shown.flat_map(|node| find::all(&node)).collect()
}
