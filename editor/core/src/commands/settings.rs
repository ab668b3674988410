//! Changing `dunlin.ron`.

use dunlin_data::{Diagnostic, ProjectFile, RecordFile, Value, text, wording::quoted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::{Command, Done, Effect, Result, Session, disk};

/// Changes settings in dunlin.ron and writes it at once. Its comments and other settings stay as they are.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectConfigure {
    /// The settings to change, nested as in the file: `{"window": {"width": 640}}`. `null` gives one its default.
    pub settings: Map<String, Json>,
}

impl Command for ProjectConfigure {
    const NAME: &str = "project.configure";
    const TITLE: &str = "Change project settings";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.with_write_lock(|session| self.write(session))
    }
}

impl ProjectConfigure {
    fn write(self, session: &mut Session) -> Result<Done> {
        let file = session.project().root().join(ProjectFile::NAME);
        let bytes = session.project().settings_bytes()?;
        let old = ProjectFile::read(&bytes)?;
        let mut json = serde_json::to_value(&old).map_err(refused)?;
        patch(&mut json, self.settings.into());
        let new: ProjectFile = serde_path_to_error::deserialize(json).map_err(refused)?;
        if new == old {
            return Ok(Done {});
        }
        let mut added = (new.plugin_folders.iter()).filter(|it| !old.plugin_folders.contains(it));
        if let Some(folder) = added.find(|folder| !session.project().holds(folder)) {
            let message = format!(
                "{} is outside the project; to load extensions from there, write it in dunlin.ron",
                quoted(folder)
            );
            return Err(Diagnostic::error("outside_project", message));
        }
        let (stored, text) = RecordFile::read(bytes)?;
        let bytes = text.write(&rewritten(&stored, &spelt(&old)?, &spelt(&new)?));
        ProjectFile::read(&bytes)?;
        disk::write(&file, &bytes)?;
        session.reload_settings();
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

fn spelt(settings: &ProjectFile) -> Result<Value> {
    text::parse(&ron::to_string(settings).map_err(refused)?)
}

/// What the file says, with only the fields that differ between `old` and `new` replaced.
fn rewritten(stored: &Value, old: &Value, new: &Value) -> Value {
    if let Some((name, Some(body))) = stored.variant() {
        return Value::named(name.clone(), rewritten(body, old, new));
    }
    let mut fields = stored.fields().unwrap_or_default().to_vec();
    for (key, new) in new.fields().unwrap_or_default() {
        let Some(old) = old.field(key).filter(|old| *old != new) else {
            continue;
        };
        let at = fields.iter().position(|(other, _)| other == key);
        let value = match new {
            Value::Struct(_) => rewritten(at.map_or(&Value::unit(), |at| &fields[at].1), old, new),
            // People write an optional setting without `Some`.
            Value::Option(Some(inner)) => Value::clone(inner),
            _ => new.clone(),
        };
        match at {
            Some(at) => fields[at].1 = value,
            None => fields.push((key.clone(), value)),
        }
    }
    Value::structure(fields)
}
