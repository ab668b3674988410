//! Runs extensions' validators on the active scene, once the user pauses.

use std::time::Duration;

use dunlin_data::AssetPath;

use crate::Context;

/// A validator may read the whole scene, so it waits for this many seconds without an edit.
const PAUSE: f64 = 0.5;

#[derive(Default)]
pub(super) struct Validators {
    generation: u64,
    /// The active scene, and the sum of all documents' revisions, when they last changed.
    seen: Option<(Option<AssetPath>, u64)>,
    due: Option<f64>,
}

impl Validators {
    pub fn update(&mut self, cx: &mut Context) {
        let extensions = cx.session.extensions();
        if std::mem::replace(&mut self.generation, extensions.generation()) != self.generation {
            *self = Self {
                generation: self.generation,
                ..Self::default()
            };
            cx.problems.forget_findings();
        }
        if extensions
            .running()
            .all(|entry| entry.added().validators.is_empty())
        {
            return;
        }
        let revisions = cx
            .session
            .documents()
            .map(|(_, document)| document.revision());
        let (state, now) = (
            Some((cx.documents.active().cloned(), revisions.sum())),
            cx.egui.input(|input| input.time),
        );
        if self.seen != state {
            (self.seen, self.due) = (state, Some(now + PAUSE));
        }
        if let (Some(_), Some(scene)) = (self.due.take_if(|due| *due <= now), cx.documents.active())
        {
            cx.problems
                .set_findings(scene.clone(), cx.session.validate(scene));
        }
        if let Some(due) = self.due {
            cx.egui
                .request_repaint_after(Duration::from_secs_f64(due - now));
        }
    }
}
