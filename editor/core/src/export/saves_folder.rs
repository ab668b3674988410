//! Giving a game that is exported a folder of its own for its players' saves.

use dunlin_data::Diagnostic;
use serde_json::{Map, json};

use crate::{Project, Session, commands::ProjectConfigure, job::Progress};

/// Writes the folder that an export has used into `dunlin.ron`, if that names none.
pub(super) fn record(stored: &Project, progress: &Progress) {
    if stored.settings().saves.folder.is_some() {
        return;
    }
    let pinned = stored.pinned_saves();
    let saves = json!({ "folder": pinned.folder, "former_names": pinned.former_names });
    let settings = Map::from_iter([("saves".to_owned(), saves.clone())]);
    let written = Session::open(stored.root())
        .and_then(|mut session| session.run(ProjectConfigure { settings }));
    let message = match written {
        Ok(_) => "dunlin.ron now names the folder of players' saves; commit it, so that every later export finds them".into(),
        Err(problem) => format!(
            "dunlin.ron cannot be given the folder of players' saves ({problem}); give `saves` the value {saves}, so that every later export finds them"
        ),
    };
    progress.problem(Diagnostic::warning("new_saves_folder", message));
}
