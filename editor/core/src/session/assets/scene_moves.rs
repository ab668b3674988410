//! Recording in the settings which scenes have moved, so that players' saves find them.

use std::{
    collections::BTreeMap,
    time::{SystemTime, UNIX_EPOCH},
};

use dunlin_data::{AssetKind, AssetPath, Value};

use super::Move;
use crate::Session;

/// One entry of `saves.moved`.
pub(super) struct SceneMoves {
    time: u64,
    paths: BTreeMap<AssetPath, AssetPath>,
}

impl Session {
    /// The scenes that these moves take along, or that they have taken already, if there are any.
    pub(super) fn scene_moves(&self, moves: &[Move]) -> Option<SceneMoves> {
        let mut paths = BTreeMap::new();
        for step in moves {
            let (from, to) = (step.to.clone(), step.from.clone());
            let back = Move { from, to };
            for scene in self.assets.of_kind(AssetKind::Scene) {
                paths.extend(step.after(scene).map(|to| (scene.clone(), to)));
                paths.extend(back.after(scene).map(|from| (from, scene.clone())));
            }
        }
        // By the time, two branches make different keys. Each is later than the last, whatever the clock says.
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let now = now.map_or(0, |now| now.as_millis().try_into().unwrap_or(u64::MAX));
        let last = self.project.settings().saves.moved.keys().next_back();
        let time = now.max(last.map_or(0, |last| last.saturating_add(1)));
        (!paths.is_empty()).then_some(SceneMoves { time, paths })
    }
}

impl SceneMoves {
    /// The value of `dunlin.ron` with this entry added.
    pub(super) fn added_to(&self, settings: &Value) -> Value {
        let paths = self.paths.iter().map(|(from, to)| (from.into(), to.into()));
        let entry = (Value::Int(self.time.into()), Value::map(paths));
        with_field(settings, "saves", |saves| {
            with_field(saves, "moved", |moved| match moved {
                Value::Map(earlier) => Value::map(earlier.iter().cloned().chain([entry])),
                _ => Value::map([entry]),
            })
        })
    }
}

/// A struct with one field changed. A field that it lacks starts as `()`.
fn with_field(record: &Value, name: &str, change: impl FnOnce(&Value) -> Value) -> Value {
    if let Some((kind, Some(body))) = record.variant() {
        return Value::named(kind.clone(), with_field(body, name, change));
    }
    let mut fields = record.fields().unwrap_or_default().to_vec();
    match fields.iter_mut().find(|(key, _)| key == name) {
        Some((_, value)) => *value = change(value),
        None => fields.push((name.into(), change(&Value::unit()))),
    }
    Value::structure(fields)
}
