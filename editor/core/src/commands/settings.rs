//! Changing `dunlin.ron`.

use dunlin_data::{Diagnostic, ProjectFile, wording::quoted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::{Command, Done, Result, Session};

/// Changes settings in dunlin.ron and writes it at once. Its comments and other settings stay as they are. `document.undo` on `dunlin.ron` takes it back.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectConfigure {
    /// The settings to change, nested as in the file: `{"window": {"width": 640}}`. `null` gives one its default.
    pub settings: Map<String, Json>,
}

impl Command for ProjectConfigure {
    const NAME: &str = "project.configure";
    const TITLE: &str = "Change project settings";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let old = session.project().settings();
        let mut json = serde_json::to_value(old).map_err(refused)?;
        patch(&mut json, self.settings.into());
        let mut new: ProjectFile = serde_path_to_error::deserialize(json).map_err(refused)?;
        if new.name != old.name && new.saves == old.saves {
            new.saves = session.project().pinned_saves();
        }
        let mut added = (new.plugin_folders.iter()).filter(|it| !old.plugin_folders.contains(it));
        if let Some(folder) = added.find(|folder| !session.project().holds(folder)) {
            let message = format!(
                "{} is outside the project; to load extensions from there, write it in dunlin.ron",
                quoted(folder)
            );
            return Err(Diagnostic::error("outside_project", message));
        }
        session.put_settings(&new)?;
        session.save_settings_on_commit();
        Ok(Done {})
    }
}

fn refused(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad_arguments", format!("these are not settings: {cause}"))
}

fn patch(target: &mut Json, change: Json) {
    match (target.as_object_mut(), change) {
        (Some(fields), Json::Object(changes)) => {
            for (key, change) in changes {
                if change.is_null() {
                    fields.shift_remove(&key);
                } else {
                    patch(fields.entry(key).or_insert(Json::Null), change);
                }
            }
        }
        (_, change) => *target = change,
    }
}
