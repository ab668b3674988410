//! One action: what it is bound to, and what has become of its present press.

use dunlin_data::Control;

use super::devices::{Devices, Source};

/// How far a stick or a trigger must go to count as pressed.
pub(super) const PRESSED: f32 = 0.5;

/// Who may still hear the present press of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Press {
    /// Everything.
    #[default]
    Fresh,
    /// It began in another scene, or during a pause. It still steers, and is no press.
    Stale,
    /// Nothing.
    Consumed,
}

/// Whether an action is down now, and was in the last frame or fixed step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    pub now: bool,
    pub before: bool,
}

#[derive(Debug, Default)]
pub(super) struct Action {
    pub defaults: Vec<Control>,
    pub controls: Vec<Control>,
    pub sources: Vec<Source>,
    /// How far its controls are pressed, which is what a recording holds.
    pub held: f32,
    /// For how many frames they have been down.
    pub frames_down: u32,
    pub press: Press,
    /// Whether it is one of the four directions, which stay down when their press is stale.
    pub steers: bool,
    /// Whether its present press began while the game was paused.
    pub began_paused: bool,
    pub frame: Edge,
    pub step: Edge,
    /// How many presses no fixed step has seen yet.
    pub unstepped: u8,
    /// Whether a second press was held over to this frame, so that the first could come up.
    owed: bool,
}

impl Action {
    pub fn new(name: &str, controls: Vec<Control>) -> Self {
        let mut action = Self {
            defaults: controls.clone(),
            steers: matches!(name, "left" | "right" | "up" | "down"),
            ..Self::default()
        };
        action.bind(controls);
        action
    }

    pub fn bind(&mut self, controls: Vec<Control>) {
        self.sources = controls.iter().filter_map(Source::of).collect();
        self.controls = controls;
    }

    /// How far the devices press it, leaving out the `ignored` controls.
    pub fn measure(&mut self, devices: &Devices, ignored: &[Source]) -> f32 {
        let sources = || self.sources.iter().filter(|it| !ignored.contains(it));
        let value = sources().map(|it| devices.value(*it)).fold(0.0, f32::max);
        let mut down = sources().filter(|it| devices.value(**it) >= PRESSED);
        // In a long frame a key can come up and go down again, which is another press.
        let again =
            self.held >= PRESSED && value >= PRESSED && down.all(|it| devices.just_pressed(*it));
        match (std::mem::replace(&mut self.owed, again), again) {
            (_, true) => 0.0,
            (true, _) => 1.0,
            // Hundredths are what a recording holds, so a replay gives exactly what the game had.
            _ => (value * 100.0).round() / 100.0,
        }
    }

    /// Begins a frame in which its controls are pressed so far.
    pub fn hold(&mut self, held: f32) {
        self.held = held;
        if held >= PRESSED {
            self.frames_down = self.frames_down.saturating_add(1);
        } else {
            (self.frames_down, self.press, self.began_paused) = (0, Press::Fresh, false);
        }
        self.frame = Edge {
            now: self.is_down(),
            before: self.frame.now,
        };
        // Presses must not pile up while no step runs.
        self.unstepped = (self.unstepped + u8::from(self.frame.now && !self.frame.before)).min(2);
    }

    fn is_down(&self) -> bool {
        let counts = self.press == Press::Fresh || (self.press == Press::Stale && self.steers);
        self.held >= PRESSED && counts
    }

    /// Takes the present press, if there is one, from those who have yet to hear it.
    pub fn spend(&mut self, press: Press) {
        self.unstepped = 0;
        if self.held >= PRESSED {
            self.press = self.press.max(press);
            if !self.is_down() {
                (self.frame.now, self.step.now) = (false, false);
            }
        }
    }

    /// Begins a fixed step. A frame may have none or several, and each press must reach exactly one.
    pub fn begin_step(&mut self) {
        let before = self.step.now;
        let now = if self.unstepped > 0 {
            !before
        } else {
            self.frame.now
        };
        self.unstepped = self.unstepped.saturating_sub(now.into());
        self.step = Edge { now, before };
    }
}
