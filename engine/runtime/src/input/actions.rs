//! The state of each action.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{Control, InputSettings};

use super::{
    devices::{Devices, Source},
    recording::Frame,
};

/// How far a stick or a trigger must go to count as pressed.
const PRESSED: f32 = 0.5;

/// The actions of `dunlin.ron`, as the devices or a [`Replay`](super::Replay) hold them in this frame.
///
/// It is set just before the fixed schedules run. A name that is no action reads as not pressed.
#[derive(Resource, Debug)]
pub struct Actions {
    actions: BTreeMap<String, Action>,
    listening: Listening,
    /// The ids of the buttons that were clicked in this frame.
    pub(crate) clicks: Vec<String>,
    replaying: bool,
    pub(super) rebound: bool,
}

#[derive(Debug)]
struct Action {
    defaults: Vec<Control>,
    controls: Vec<Control>,
    sources: Vec<Source>,
    value: f32,
    before: f32,
}

#[derive(Debug)]
enum Listening {
    No,
    /// For a control for this action, other than those that are down already.
    For(String, Vec<Control>),
    /// For the control that was chosen to come up, so that choosing it does nothing else.
    Release(Source),
}

impl Actions {
    /// The actions of a project, with nothing pressed.
    pub fn new(settings: &InputSettings) -> Self {
        let action = |(name, controls): (String, Vec<Control>)| {
            let sources = controls.iter().filter_map(Source::of).collect();
            (
                name,
                Action {
                    defaults: controls.clone(),
                    controls,
                    sources,
                    value: 0.0,
                    before: 0.0,
                },
            )
        };
        Self {
            actions: settings.all_actions().into_iter().map(action).collect(),
            listening: Listening::No,
            clicks: Vec::new(),
            replaying: false,
            rebound: false,
        }
    }

    /// Every action's name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.actions.keys().map(String::as_str)
    }

    /// How far an action is pressed, from 0 to 1.
    pub fn value(&self, action: &str) -> f32 {
        self.actions.get(action).map_or(0.0, |action| action.value)
    }

    /// From -1 while only `less` is pressed to 1 while only `more` is.
    pub fn axis(&self, less: &str, more: &str) -> f32 {
        self.value(more) - self.value(less)
    }

    /// Whether an action is down.
    pub fn pressed(&self, action: &str) -> bool {
        self.value(action) >= PRESSED
    }

    /// Whether an action went down in this frame.
    pub fn just_pressed(&self, action: &str) -> bool {
        self.pressed(action) && !self.was_pressed(action)
    }

    /// Whether an action came up in this frame.
    pub fn just_released(&self, action: &str) -> bool {
        !self.pressed(action) && self.was_pressed(action)
    }

    fn was_pressed(&self, action: &str) -> bool {
        self.actions
            .get(action)
            .is_some_and(|action| action.before >= PRESSED)
    }

    /// What an action is bound to.
    pub fn controls(&self, action: &str) -> &[Control] {
        self.actions
            .get(action)
            .map_or(&[], |action| &action.controls)
    }

    /// Binds an action to other controls, for this run and later ones. Returns whether there is such an action.
    pub fn rebind(&mut self, action: &str, controls: Vec<Control>) -> bool {
        let Some(action) = self.actions.get_mut(action) else {
            return false;
        };
        action.sources = controls.iter().filter_map(Source::of).collect();
        action.controls = controls;
        self.rebound = true;
        true
    }

    /// Gives an action the controls that the project has for it.
    pub fn reset(&mut self, action: &str) {
        if let Some(defaults) = self
            .actions
            .get(action)
            .map(|action| action.defaults.clone())
        {
            self.rebind(action, defaults);
        }
    }

    /// Binds an action to the next control that goes down, in place of its others on the gamepad or on
    /// the keyboard and mouse. No action is pressed until then.
    pub fn listen(&mut self, action: &str) {
        if self.actions.contains_key(action) {
            self.listening = Listening::For(action.to_owned(), Control::all().collect());
        }
    }

    /// The action that is waiting for a control.
    pub fn listening(&self) -> Option<&str> {
        match &self.listening {
            Listening::For(action, _) => Some(action),
            _ => None,
        }
    }

    /// Whether the pointer may click buttons.
    pub(crate) fn is_live(&self) -> bool {
        !self.replaying && matches!(self.listening, Listening::No)
    }

    /// The actions whose controls are not the project's.
    pub(super) fn chosen(&self) -> impl Iterator<Item = (&str, &[Control])> {
        let changed = self
            .actions
            .iter()
            .filter(|(_, action)| action.controls != action.defaults);
        changed.map(|(name, action)| (name.as_str(), action.controls.as_slice()))
    }

    pub(super) fn read(&mut self, devices: &Devices) {
        self.replaying = false;
        self.clicks.clear();
        self.listening = match std::mem::replace(&mut self.listening, Listening::No) {
            Listening::For(action, before) => self.hear(action, &before, devices),
            Listening::Release(source) if devices.value(source) > 0.0 => Listening::Release(source),
            _ => Listening::No,
        };
        let live = self.is_live();
        for action in self.actions.values_mut() {
            let values = action
                .sources
                .iter()
                .filter(|_| live)
                .map(|source| devices.value(*source));
            // Hundredths are what a recording holds, so a replay gives exactly what the game had.
            let value = (values.fold(0.0, f32::max) * 100.0).round() / 100.0;
            action.before = std::mem::replace(&mut action.value, value);
        }
    }

    fn hear(&mut self, action: String, before: &[Control], devices: &Devices) -> Listening {
        let is_down = |control: &Control| {
            Source::of(control).is_some_and(|source| devices.value(source) >= PRESSED)
        };
        let down: Vec<Control> = Control::all().filter(is_down).collect();
        let new = down.iter().find(|control| !before.contains(control));
        let Some((new, source)) = new.and_then(|new| Some((new.clone(), Source::of(new)?))) else {
            return Listening::For(action, down);
        };
        let others = self
            .controls(&action)
            .iter()
            .filter(|old| old.is_gamepad() != new.is_gamepad());
        let mut controls: Vec<Control> = others.cloned().collect();
        controls.push(new);
        controls.sort_by_key(Control::is_gamepad);
        self.rebind(&action, controls);
        Listening::Release(source)
    }

    pub(super) fn replay(&mut self, frame: Frame) {
        (self.replaying, self.listening, self.clicks) = (true, Listening::No, frame.clicks);
        for (name, action) in &mut self.actions {
            let value = frame.values.get(name).copied().unwrap_or(0.0);
            action.before = std::mem::replace(&mut action.value, value);
        }
    }

    pub(super) fn frame(&self) -> Frame {
        let held = self.actions.iter().filter(|(_, action)| action.value > 0.0);
        Frame {
            values: held
                .map(|(name, action)| (name.clone(), action.value))
                .collect(),
            clicks: self.clicks.clone(),
        }
    }
}
