//! Turns changes of documents into events, whatever made them: a command, an undo or a reload.

use std::collections::BTreeMap;

use dunlin_data::AssetPath;
use serde_json::json;

use crate::Session;

/// Each open document's revision and whether it was dirty, as extensions last heard.
pub(super) type Heard = BTreeMap<AssetPath, (u64, bool)>;

impl Session {
    pub(super) fn announce_changes(&mut self) {
        if !["document", "save"]
            .iter()
            .any(|event| self.extensions().is_heard(event))
        {
            return self.hosted.heard.clear();
        }
        let now: Heard = self
            .documents()
            .map(|(path, open)| (path.clone(), (open.revision(), open.is_dirty())))
            .collect();
        let before = std::mem::replace(&mut self.hosted.heard, now);
        for (path, &(revision, dirty)) in &self.hosted.heard {
            let (old_revision, was_dirty) = before
                .get(path)
                .copied()
                .unwrap_or((if dirty { u64::MAX } else { revision }, dirty));
            if revision != old_revision {
                self.hosted.extensions.announce(
                    "document",
                    || json!({"document": path, "revision": revision}),
                );
            } else if was_dirty && !dirty {
                self.hosted
                    .extensions
                    .announce("save", || json!({"document": path}));
            }
        }
    }
}
