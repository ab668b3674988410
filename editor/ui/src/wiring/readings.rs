//! The values that outputs have in the running game.

use std::collections::HashMap;

use dunlin_data::{
    AssetPath, Value,
    link::{Reply, Request},
};

use super::Pin;
use crate::{
    Context,
    live::{self, Poll},
};

#[derive(Default)]
pub(super) struct Readings {
    poll: Poll,
    asked: Vec<Pin>,
    values: HashMap<Pin, Value>,
}

impl Readings {
    /// Call it in each frame that shows the values. There are none unless the game runs.
    pub fn refresh<'a>(
        &mut self,
        cx: &mut Context,
        scene: &AssetPath,
        pins: impl Iterator<Item = &'a Pin>,
    ) {
        if live::has_begun(cx).is_err() {
            return *self = Self::default();
        }
        let answer = self.poll.run(cx, || {
            self.asked = pins.cloned().collect();
            let fields = self
                .asked
                .iter()
                .cloned()
                .map(|it| (it.entity, it.component, it.field));
            Request::Fields(scene.clone(), fields.collect())
        });
        if let Some(Ok(Reply::Fields(values))) = answer {
            let read = self.asked.drain(..).zip(values);
            self.values = read
                .filter_map(|(pin, value)| Some((pin, Value::clone(&value?.0))))
                .collect();
        }
    }

    /// Whether a truth value is on.
    pub fn is_on(&self, pin: &Pin) -> bool {
        self.values.get(pin) == Some(&Value::Bool(true))
    }

    /// The value in a few characters.
    pub fn text(&self, pin: &Pin) -> Option<String> {
        self.values.get(pin).map(brief)
    }
}

fn brief(value: &Value) -> String {
    match value {
        Value::Bool(on) => if *on { "on" } else { "off" }.to_owned(),
        Value::F32(_) | Value::F64(_) => format!("{:.2}", value.as_f64().unwrap_or_default()),
        Value::Tuple(items) if items.len() <= 4 => {
            items.iter().map(brief).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string().chars().take(24).collect(),
    }
}
