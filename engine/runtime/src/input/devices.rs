//! Reading controls from Bevy's keyboard, mouse and gamepads.

use std::hash::Hash;

use bevy::{
    input::{keyboard::Key, mouse::AccumulatedMouseScroll},
    prelude::*,
};
use dunlin_data::Control;
use serde::de::DeserializeOwned;

/// A stick that is tilted less than this is at rest.
const DEAD_ZONE: f32 = 0.15;

/// A [`Control`] as Bevy knows it. A number is the sign of the way that counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Key(KeyCode),
    Mouse(MouseButton),
    Wheel(f32),
    Button(GamepadButton),
    Stick(GamepadAxis, f32),
}

impl Source {
    pub fn of(control: &Control) -> Option<Self> {
        fn variant<T: DeserializeOwned>(name: &str) -> Option<T> {
            serde_json::from_value(name.into()).ok()
        }
        let name = control.name();
        let sign = if name.ends_with("Up") || name.ends_with("Right") {
            1.0
        } else {
            -1.0
        };
        if let Some(pad) = name.strip_prefix("Pad") {
            let Some((side, way)) = pad.split_once("Stick") else {
                return variant(pad).map(Self::Button);
            };
            let axis = if matches!(way, "Left" | "Right") {
                'X'
            } else {
                'Y'
            };
            variant(&format!("{side}Stick{axis}")).map(|axis| Self::Stick(axis, sign))
        } else if let Some(button) = name.strip_prefix("Mouse") {
            variant(button).map(Self::Mouse)
        } else if name.starts_with("Wheel") {
            Some(Self::Wheel(sign))
        } else {
            variant(name).map(Self::Key)
        }
    }
}

pub(super) struct Devices<'w> {
    world: &'w World,
    pads: Vec<&'w Gamepad>,
}

impl<'w> Devices<'w> {
    pub fn of(world: &'w mut World) -> Self {
        let mut pads = world.query::<&Gamepad>();
        let world: &'w World = world;
        Self {
            world,
            pads: pads.iter(world).collect(),
        }
    }

    /// How far a control is pressed, from 0 to 1.
    pub fn value(&self, source: Source) -> f32 {
        let on_any_pad = |read: &dyn Fn(&Gamepad) -> f32| {
            self.pads.iter().map(|pad| read(pad)).fold(0.0, f32::max)
        };
        match source {
            Source::Key(key) => self.button(key),
            Source::Mouse(button) => self.button(button),
            Source::Wheel(sign) => {
                let scroll = self.world.get_resource::<AccumulatedMouseScroll>();
                scroll
                    .is_some_and(|scroll| scroll.delta.y * sign > 0.0)
                    .into()
            }
            Source::Button(button) => {
                on_any_pad(&|pad| (pad.pressed(button) || pad.just_pressed(button)).into())
            }
            Source::Stick(axis, sign) => on_any_pad(&|pad| {
                ((pad.get(axis).unwrap_or(0.0) * sign - DEAD_ZONE) / (1.0 - DEAD_ZONE)).min(1.0)
            }),
        }
    }

    /// Whether a key or button has gone down since the last frame.
    pub fn just_pressed(&self, source: Source) -> bool {
        match source {
            Source::Key(key) => self.went_down(key),
            Source::Mouse(button) => self.went_down(button),
            Source::Button(button) => self.pads.iter().any(|pad| pad.just_pressed(button)),
            Source::Wheel(_) | Source::Stick(..) => false,
        }
    }

    /// Whether a control is still down by an earlier press. A worn stick never comes quite to rest.
    pub fn is_held(&self, source: Source) -> bool {
        self.value(source) > 0.3 && !self.just_pressed(source)
    }

    /// Whether a control that has just gone down cancels a rebinding. A layout may put Escape anywhere.
    pub fn cancels(&self, source: Source) -> bool {
        matches!(
            source,
            Source::Key(KeyCode::Escape) | Source::Button(GamepadButton::Start)
        ) || self.went_down(Key::Escape)
    }

    fn went_down<T: Clone + Eq + Hash + Send + Sync + 'static>(&self, button: T) -> bool {
        let input = self.world.get_resource::<ButtonInput<T>>();
        input.is_some_and(|input| input.just_pressed(button))
    }

    /// A tap that begins and ends between two frames counts for one.
    fn button<T: Copy + Eq + Hash + Send + Sync + 'static>(&self, button: T) -> f32 {
        let input = self.world.get_resource::<ButtonInput<T>>();
        input
            .is_some_and(|input| input.pressed(button) || input.just_pressed(button))
            .into()
    }
}
