//! The mouse and keys that move the camera.

use egui::{CursorIcon, Event, InputState, Key, MouseWheelUnit, PointerButton, Rect, Response, Ui};
use glam::Vec3;

use super::Camera;

/// Four clicks of the wheel double the size of things.
const WHEEL_STEP: f32 = 1.189_207_1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Pan,
    Orbit,
    Fly,
}

/// What the user is doing to the camera.
#[derive(Debug)]
pub(crate) struct Navigation {
    held: Option<(PointerButton, Mode, egui::Pos2)>,
    fly_speed: f32,
    /// Whether the right button's last press has flown, or cancelled a drag.
    right_is_spent: bool,
}

impl Default for Navigation {
    fn default() -> Self {
        Self {
            held: None,
            fly_speed: 1.0,
            right_is_spent: false,
        }
    }
}

impl Navigation {
    /// Whether a button is held to move the camera.
    pub(crate) fn is_active(&self) -> bool {
        self.held.is_some()
    }

    /// Whether the scene was right-clicked for its menu, and for nothing else.
    pub(crate) fn asks_for_menu(&self, response: &Response) -> bool {
        response.secondary_clicked() && !self.right_is_spent
    }

    /// Moves the camera. While `tool_is_busy`, the picture only zooms.
    pub(crate) fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        camera: &mut Camera,
        rect: Rect,
        tool_is_busy: bool,
    ) {
        let (hovered, typing) = (response.hovered(), ui.ctx().text_edit_focused());
        let moving = ui.input(|input| {
            if input.pointer.secondary_pressed() {
                self.right_is_spent = tool_is_busy;
            }
            if self.held.is_none() && hovered && !tool_is_busy {
                self.held = begin(input, camera.flat, typing);
            }
            if hovered || self.held.is_some() {
                self.scroll(input, camera, rect);
            }
            self.drag(input, camera, rect)
        });
        if moving {
            self.right_is_spent = true;
            ui.ctx().request_repaint();
        }
        match self.held {
            Some((_, Mode::Pan, _)) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
            Some(_) => ui.ctx().set_cursor_icon(CursorIcon::AllScroll),
            None => {}
        }
    }

    /// Returns whether the camera goes on moving with no more input.
    fn drag(&mut self, input: &InputState, camera: &mut Camera, rect: Rect) -> bool {
        let Some((button, mode, last)) = self.held else {
            return false;
        };
        let now = input.pointer.latest_pos().unwrap_or(last);
        self.held = input
            .pointer
            .button_down(button)
            .then_some((button, mode, now));
        match mode {
            Mode::Pan => camera.pan(rect, now - last),
            Mode::Orbit => camera.orbit(now - last),
            Mode::Fly => camera.look(now - last),
        }
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let heading = Vec3::new(
            axis(Key::A, Key::D),
            axis(Key::Q, Key::E),
            axis(Key::W, Key::S),
        );
        let flying = mode == Mode::Fly && heading != Vec3::ZERO;
        if flying {
            let speed = self.fly_speed * if input.modifiers.shift { 3.0 } else { 1.0 };
            camera.fly(heading.normalize() * speed * input.stable_dt.min(0.1));
        }
        flying
    }

    fn scroll(&mut self, input: &InputState, camera: &mut Camera, rect: Rect) {
        let about = input.pointer.latest_pos().unwrap_or(rect.center());
        for event in &input.events {
            let factor = match *event {
                Event::Zoom(factor) => factor,
                // Two fingers on a touchpad.
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } => {
                    if modifiers.command {
                        WHEEL_STEP.powf(delta.y / 40.0)
                    } else if camera.flat || modifiers.shift {
                        camera.pan(rect, delta);
                        continue;
                    } else {
                        camera.orbit(delta);
                        continue;
                    }
                }
                Event::MouseWheel { delta, .. } => WHEEL_STEP.powf(delta.y),
                _ => continue,
            };
            if matches!(self.held, Some((_, Mode::Fly, _))) {
                self.fly_speed = (self.fly_speed * factor).clamp(0.02, 50.0);
            } else {
                camera.zoom(rect, about, factor);
            }
        }
    }

    /// What the mouse and keys do for the camera now.
    pub(crate) fn hints(&self, flat: bool) -> &'static [(&'static str, &'static str)] {
        match self.held {
            Some((_, Mode::Fly, _)) => &[
                ("W A S D", "Fly"),
                ("Q E", "Down, up"),
                ("Shift", "Faster"),
                ("Wheel", "Speed"),
            ],
            Some(_) => &[("Wheel", "Zoom")],
            None if flat => &[("Middle drag", "Pan"), ("Wheel", "Zoom")],
            None => &[
                ("Middle drag", "Orbit"),
                ("Shift+Middle", "Pan"),
                ("Right drag", "Fly"),
            ],
        }
    }
}

fn begin(
    input: &InputState,
    flat: bool,
    typing: bool,
) -> Option<(PointerButton, Mode, egui::Pos2)> {
    input.events.iter().find_map(|event| {
        let Event::PointerButton {
            pos,
            button,
            pressed: true,
            modifiers,
        } = *event
        else {
            return None;
        };
        let orbit = if flat || modifiers.shift {
            Mode::Pan
        } else {
            Mode::Orbit
        };
        let mode = match button {
            PointerButton::Primary if input.key_down(Key::Space) && !typing => Mode::Pan,
            PointerButton::Primary if modifiers.alt => orbit,
            PointerButton::Middle => orbit,
            PointerButton::Secondary if flat => Mode::Pan,
            PointerButton::Secondary => Mode::Fly,
            _ => return None,
        };
        Some((button, mode, pos))
    })
}
