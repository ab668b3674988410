//! The state of each action.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{Control, InputSettings};

use super::{
    action::{Action, Edge, PRESSED, Press},
    devices::{Devices, Source},
    recording::Frame,
};

/// The actions of `dunlin.ron`, as the devices or a [`Replay`](super::Replay) hold them in this frame.
///
/// It is set just before the fixed schedules run. In those, "this frame" means this step, so a press is
/// seen once at any frame rate. A name that is no action reads as not pressed.
#[derive(Resource, Debug, Default)]
pub struct Actions {
    actions: BTreeMap<String, Action>,
    /// The action that waits for a control, and the controls that were down in the last frame.
    listening: Option<(String, Vec<Control>)>,
    /// What was down while an action waited. It does nothing until it has come up.
    ignored: Vec<Source>,
    /// The ids of the buttons that were clicked in this frame.
    pub(crate) clicks: Vec<String>,
    /// Whether the devices press actions and buttons in this frame.
    live: bool,
    in_step: bool,
    pub(super) rebound: bool,
}

impl Actions {
    /// The actions of a project, with nothing pressed.
    pub fn new(settings: &InputSettings) -> Self {
        let action = |(name, controls): (String, _)| (name.clone(), Action::new(&name, controls));
        Self {
            actions: settings.all_actions().into_iter().map(action).collect(),
            ..default()
        }
    }

    /// Every action's name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.actions.keys().map(String::as_str)
    }

    /// How far an action is pressed, from 0 to 1.
    pub fn value(&self, action: &str) -> f32 {
        let action = self.actions.get(action);
        let free = action.filter(|action| action.press != Press::Consumed);
        free.map_or(0.0, |action| action.held)
    }

    /// From -1 while only `less` is pressed to 1 while only `more` is.
    pub fn axis(&self, less: &str, more: &str) -> f32 {
        self.value(more) - self.value(less)
    }

    /// Whether an action is down. Unless it is a direction, a press ends with its scene or its pause.
    pub fn pressed(&self, action: &str) -> bool {
        self.edge(action).now
    }

    /// Whether an action went down in this frame.
    pub fn just_pressed(&self, action: &str) -> bool {
        let Edge { now, before } = self.edge(action);
        now && !before
    }

    /// Whether an action came up in this frame.
    pub fn just_released(&self, action: &str) -> bool {
        let Edge { now, before } = self.edge(action);
        let is_spent = |action: &Action| action.press != Press::Fresh;
        !now && before && !self.actions.get(action).is_some_and(is_spent)
    }

    fn edge(&self, action: &str) -> Edge {
        let edge = |it: &Action| if self.in_step { it.step } else { it.frame };
        self.actions.get(action).map(edge).unwrap_or_default()
    }

    /// Whether an action is down by a press that began in this scene, and in no pause that has ended.
    pub(super) fn freshly_pressed(&self, action: &str) -> bool {
        let is_fresh = |action: &Action| action.press == Press::Fresh;
        self.pressed(action) && self.actions.get(action).is_some_and(is_fresh)
    }

    /// Whether an action's controls are down, whoever has the press.
    pub(crate) fn is_held(&self, action: &str) -> bool {
        (self.actions.get(action)).is_some_and(|action| action.held >= PRESSED)
    }

    /// Takes an action's present press, so that it reads as up until it is pressed again. So do the
    /// actions that the same key or button has pressed.
    pub fn consume(&mut self, action: &str) {
        let Some(taken) = self.actions.get(action).filter(|it| it.held >= PRESSED) else {
            return;
        };
        let (sources, frames_down) = (taken.sources.clone(), taken.frames_down);
        for (name, other) in &mut self.actions {
            let shares = other.sources.iter().any(|it| sources.contains(it));
            if name == action || (shares && other.frames_down == frames_down) {
                other.spend(Press::Consumed);
            }
        }
    }

    /// A button has been clicked, and that click is nothing else's.
    pub(crate) fn consume_click(&mut self) {
        let click = Source::Mouse(MouseButton::Left);
        let all = self.actions.values_mut();
        all.filter(|it| it.frames_down == 1 && it.sources.contains(&click))
            .for_each(|it| it.spend(Press::Consumed));
    }

    /// The scene has changed. What is down now was pressed for the old one.
    pub(crate) fn leave_scene(&mut self) {
        self.stop_listening();
        (self.actions.values_mut()).for_each(|action| action.spend(Press::Stale));
    }

    /// Keeps what is pressed during a pause from the game that follows it. Call it before the frame is read.
    pub(super) fn follow_pause(&mut self, was_paused: bool, is_paused: bool) {
        for action in self.actions.values_mut() {
            if was_paused {
                action.began_paused |= action.frames_down == 1;
                action.unstepped = 0;
            }
            if !is_paused && std::mem::take(&mut action.began_paused) {
                action.spend(Press::Stale);
            }
        }
    }

    pub(super) fn begin_step(&mut self) {
        self.in_step = true;
        self.actions.values_mut().for_each(Action::begin_step);
    }

    pub(super) fn end_step(&mut self) {
        self.in_step = false;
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
        action.bind(controls);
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

    /// The other actions that have one of this one's controls, unless the project binds them so.
    pub fn conflicts(&self, action: &str) -> Vec<&str> {
        let Some(own) = self.actions.get(action) else {
            return Vec::new();
        };
        let clashes = |other: &Action| {
            let mut shared = own.controls.iter().filter(|it| other.controls.contains(it));
            shared.any(|it| !own.defaults.contains(it) || !other.defaults.contains(it))
        };
        (self.actions.iter())
            .filter(|(name, other)| *name != action && clashes(other))
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// Binds an action to the next control that goes down, in place of its others on the gamepad or on
    /// the keyboard and mouse. No action is pressed until then. Escape, or a gamepad's Start, cancels.
    pub fn listen(&mut self, action: &str) {
        if self.actions.contains_key(action) {
            self.listening = Some((action.to_owned(), Control::all().collect()));
        }
    }

    /// Cancels [`Self::listen`], and leaves the action as it was.
    pub fn stop_listening(&mut self) {
        self.listening = None;
    }

    /// The action that is waiting for a control.
    pub fn listening(&self) -> Option<&str> {
        self.listening.as_ref().map(|(action, _)| action.as_str())
    }

    /// Whether the pointer may click buttons.
    pub(crate) fn is_live(&self) -> bool {
        self.live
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
        self.live = self.listening.is_none();
        self.clicks.clear();
        self.ignored.retain(|source| devices.is_held(*source));
        if let Some((action, before)) = self.listening.take() {
            self.hear(action, &before, devices);
        }
        for action in self.actions.values_mut() {
            let held = action.measure(devices, &self.ignored);
            action.hold(if self.live { held } else { 0.0 });
        }
    }

    fn hear(&mut self, action: String, before: &[Control], devices: &Devices) {
        let sources = Control::all().filter_map(|control| Some((Source::of(&control)?, control)));
        let down = sources.filter(|(source, _)| devices.value(*source) >= PRESSED);
        let down: Vec<_> = down.collect();
        self.ignored = down.iter().map(|(source, _)| *source).collect();
        let Some((source, new)) = down.iter().find(|(_, control)| !before.contains(control)) else {
            let down = down.into_iter().map(|(_, control)| control);
            self.listening = Some((action, down.collect()));
            return;
        };
        if devices.cancels(*source) {
            return;
        }
        let others = self
            .controls(&action)
            .iter()
            .filter(|old| old.is_gamepad() != new.is_gamepad());
        let mut controls: Vec<Control> = others.cloned().collect();
        controls.push(new.clone());
        controls.sort_by_key(Control::is_gamepad);
        self.rebind(&action, controls);
    }

    pub(super) fn replay(&mut self, frame: Frame) {
        (self.live, self.listening, self.clicks) = (false, None, frame.clicks);
        for (name, action) in &mut self.actions {
            action.hold(frame.values.get(name).copied().unwrap_or(0.0));
        }
    }

    pub(super) fn frame(&self) -> Frame {
        let held = self.actions.iter().filter(|(_, action)| action.held > 0.0);
        Frame {
            values: held
                .map(|(name, action)| (name.clone(), action.held))
                .collect(),
            clicks: self.clicks.clone(),
        }
    }
}
