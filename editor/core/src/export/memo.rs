//! What an export has learnt of its player, so that the next one with the same player only copies it.

use std::{env, fs, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::left_out::LeftOut;
use crate::{
    Project,
    disk::{self, Stamp},
    game::Player,
};

/// Each part is filled in by the first export that needs it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memo {
    /// The player's executable and the editor's, as they were.
    of: Option<(Stamp, Stamp)>,
    /// Whether cargo has said that the game links none of the editor.
    pub free_of_editor: bool,
    /// Whether it has no symbols to strip.
    pub stripped: bool,
    pub left_out: Option<LeftOut>,
    pub notices: Option<String>,
}

impl Memo {
    fn file(project: &Project) -> PathBuf {
        project.private().join("game/exported.json")
    }

    /// What is known of this player, which may be nothing.
    pub(super) fn of(project: &Project, player: &Player) -> Self {
        let editor = env::current_exe().ok().and_then(|own| Stamp::of(&own));
        let of = Stamp::of(&player.executable).zip(editor);
        let bytes = fs::read(Self::file(project)).unwrap_or_default();
        let last = serde_json::from_slice::<Self>(&bytes).ok();
        last.filter(|last| of.is_some() && last.of == of)
            .unwrap_or(Self {
                of,
                ..Self::default()
            })
    }

    /// Without it the next export is only slower, so a failure is passed over.
    pub(super) fn keep(&self, project: &Project) {
        if let Ok(bytes) = serde_json::to_vec(self) {
            disk::write(&Self::file(project), &bytes).ok();
        }
    }
}
