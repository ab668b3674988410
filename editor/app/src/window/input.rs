//! The window's events, as egui's.
//!
//! `bevy_egui` sorts a frame's events by kind and gives them all the modifiers of the frame's end. On a
//! slow frame that turns Ctrl+S into S, and a drag into a click. Here events keep their order and their
//! modifiers, and each press or release gets a frame to itself.

use std::collections::VecDeque;

use bevy::{
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::MouseScrollUnit,
    },
    prelude::*,
    window::{PrimaryWindow, WindowEvent},
};
use bevy_egui::{EguiClipboard, EguiGlobalSettings, EguiPreUpdateSet, helpers};
use egui::{Event, Modifiers, PointerButton, Pos2};

/// A click or a shortcut may open a dialog, whose text field takes this many frames to get the keyboard.
const FRAMES_TO_FOCUS: u8 = 2;

/// The events that egui has yet to be given, each with the time when it came.
#[derive(Resource, Default)]
pub(super) struct Input {
    waiting: VecDeque<(f64, Event)>,
    modifiers: Modifiers,
    pointer: Pos2,
    buttons_down: u8,
    pointer_outside: bool,
    /// For how many more frames typing is held back.
    typing_waits: u8,
    /// When the window's events were last read.
    now: f64,
    /// The time of egui's last frame, which never goes back.
    time: f64,
    /// How often the Pause key has been released, which marks a place in the events for the probe.
    pub(super) pauses: u64,
}

/// The system that reads the window's events.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gather;

pub(super) fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    let systems = &mut settings.input_system_settings;
    systems.run_write_modifiers_keys_state_system = false;
    systems.run_write_window_pointer_moved_messages = false;
    systems.run_write_pointer_button_messages = false;
    systems.run_write_mouse_wheel_messages_system = false;
    systems.run_write_keyboard_input_messages_system = false;
    app.init_resource::<Input>().add_systems(
        PreUpdate,
        gather.in_set(Gather).after(EguiPreUpdateSet::BeginPass),
    );
}

impl Input {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Queues an event that no window has sent.
    pub(super) fn push(&mut self, event: Event) {
        self.waiting.push_back((self.now, event));
    }

    /// Adds this frame's share of the events to `raw`. `zoom` is the interface's scale.
    pub(super) fn feed(&mut self, raw: &mut egui::RawInput, zoom: f32) {
        raw.events
            .retain(|event| !matches!(event, Event::ModifiersChanged(_)));
        let (mut time, mut acted) = (None, false);
        let too_early = self.typing_waits > 0;
        self.typing_waits -= u8::from(too_early);
        while let Some((came, mut event)) = self.waiting.pop_front() {
            let alone = match &event {
                Event::PointerButton { .. } => true,
                Event::Key {
                    key,
                    pressed,
                    modifiers,
                    ..
                } => *pressed && (modifiers.command || !is_typed(*key)),
                _ => false,
            };
            let changes_modifiers = matches!(event, Event::ModifiersChanged(_));
            let types = !alone
                && matches!(
                    event,
                    Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_)
                );
            if (acted && (alone || changes_modifiers)) || (too_early && types) {
                self.waiting.push_front((came, event));
                break;
            }
            if let Event::PointerMoved(at) | Event::PointerButton { pos: at, .. } = &mut event {
                *at = *at / zoom;
            }
            acted |= !changes_modifiers && !matches!(event, Event::Key { pressed: false, .. });
            time = Some(came);
            raw.events.push(event);
            if alone {
                self.typing_waits = FRAMES_TO_FOCUS;
                break;
            }
        }
        // A click that waited its turn is still as short, and as soon after the last, as it really was.
        self.time = time.unwrap_or(self.now).max(self.time + 1e-3);
        raw.time = Some(self.time);
    }
}

/// Whether a key only writes a character, so that several may share a frame.
fn is_typed(key: egui::Key) -> bool {
    key == egui::Key::Space || key.symbol_or_name().is_ascii() && key.symbol_or_name().len() == 1
}

fn gather(
    mut input: ResMut<Input>,
    mut events: MessageReader<WindowEvent>,
    mut clipboard: ResMut<EguiClipboard>,
    time: Res<Time<Real>>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let mut out = Vec::new();
    for event in events.read() {
        let modifiers = input.modifiers;
        match event {
            WindowEvent::CursorMoved(moved) => {
                input.pointer = helpers::vec2_into_egui_pos2(moved.position);
                out.push(Event::PointerMoved(input.pointer));
            }
            WindowEvent::CursorEntered(_) => input.pointer_outside = false,
            WindowEvent::CursorLeft(_) => input.pointer_outside = true,
            WindowEvent::MouseButtonInput(click) => {
                let Some(button) = pointer_button(click.button) else {
                    continue;
                };
                let (pos, pressed, bit) =
                    (input.pointer, click.state.is_pressed(), 1 << button as u8);
                input.buttons_down = input.buttons_down & !bit | if pressed { bit } else { 0 };
                out.push(Event::PointerButton {
                    pos,
                    button,
                    pressed,
                    modifiers,
                });
            }
            WindowEvent::MouseWheel(wheel) => {
                let (unit, size) = match wheel.unit {
                    MouseScrollUnit::Line => (egui::MouseWheelUnit::Line, 1.0),
                    MouseScrollUnit::Pixel => (egui::MouseWheelUnit::Point, window.scale_factor()),
                };
                out.push(Event::MouseWheel {
                    unit,
                    delta: egui::vec2(wheel.x, wheel.y) / size,
                    phase: egui::TouchPhase::Move,
                    modifiers,
                });
            }
            WindowEvent::KeyboardInput(key) if key.key_code == KeyCode::Pause => {
                input.pauses += u64::from(!key.state.is_pressed());
            }
            // Repeats that piled up behind slow frames would go on acting after the key is let go.
            WindowEvent::KeyboardInput(key)
                if key.repeat && !(input.is_empty() && out.is_empty()) => {}
            WindowEvent::KeyboardInput(key) => {
                translate_key(key, &mut input.modifiers, &mut clipboard, &mut out)
            }
            WindowEvent::WindowFocused(focus) => {
                input.modifiers = Modifiers::NONE;
                out.extend([
                    Event::ModifiersChanged(Modifiers::NONE),
                    Event::WindowFocused(focus.focused),
                ]);
            }
            _ => {}
        }
        // A drag goes on outside the window.
        if input.buttons_down == 0 && std::mem::take(&mut input.pointer_outside) {
            out.push(Event::PointerGone);
        }
    }
    // Bevy's own time is that of the end of the last frame, which in an idle editor is long ago.
    let now = time.startup().elapsed().as_secs_f64();
    input.now = now;
    input
        .waiting
        .extend(out.into_iter().map(|event| (now, event)));
}

fn pointer_button(button: MouseButton) -> Option<PointerButton> {
    Some(match button {
        MouseButton::Left => PointerButton::Primary,
        MouseButton::Right => PointerButton::Secondary,
        MouseButton::Middle => PointerButton::Middle,
        MouseButton::Back => PointerButton::Extra1,
        MouseButton::Forward => PointerButton::Extra2,
        MouseButton::Other(_) => return None,
    })
}

fn translate_key(
    input: &KeyboardInput,
    modifiers: &mut Modifiers,
    clipboard: &mut EguiClipboard,
    out: &mut Vec<Event>,
) {
    let (pressed, mac) = (input.state.is_pressed(), cfg!(target_os = "macos"));
    let before = *modifiers;
    // With Shift down, X11 calls the Alt key Meta, and a layout switch renames others, so the place decides too.
    match (&input.logical_key, input.key_code) {
        (Key::AltGraph, _) => {}
        (Key::Control, _) => modifiers.ctrl = pressed,
        (Key::Shift, _) | (_, KeyCode::ShiftLeft | KeyCode::ShiftRight) => {
            modifiers.shift = pressed
        }
        (Key::Alt, _) | (_, KeyCode::AltLeft) => modifiers.alt = pressed,
        (Key::Super, _) => modifiers.mac_cmd = pressed && mac,
        (_, KeyCode::ControlLeft | KeyCode::ControlRight) => modifiers.ctrl &= pressed,
        _ => {}
    }
    modifiers.command = if mac {
        modifiers.mac_cmd
    } else {
        modifiers.ctrl
    };
    let modifiers = *modifiers;
    if modifiers != before {
        return out.push(Event::ModifiersChanged(modifiers));
    }
    let physical_key = helpers::bevy_to_egui_physical_key(&input.key_code);
    let key = helpers::bevy_to_egui_key(&input.logical_key).or(physical_key);
    // Windows reports AltGr as Ctrl and Alt.
    let is_shortcut = modifiers.mac_cmd || modifiers.ctrl && !modifiers.alt;
    let plain_command = pressed && modifiers.command && !modifiers.alt && !modifiers.shift;
    match key.filter(|_| plain_command) {
        Some(egui::Key::C) => return out.push(Event::Copy),
        Some(egui::Key::X) => return out.push(Event::Cut),
        Some(egui::Key::V) => {
            let text = clipboard.get_text().unwrap_or_default();
            return out.push(Event::Paste(text.replace("\r\n", "\n")));
        }
        _ => {}
    }
    out.extend(key.map(|key| Event::Key {
        key,
        physical_key,
        pressed,
        repeat: false,
        modifiers,
    }));
    let text = input
        .text
        .as_deref()
        .filter(|text| pressed && !is_shortcut && !text.contains(char::is_control));
    out.extend(text.map(|text| Event::Text(text.to_owned())));
}
