//! Asking X11 what each key types, so that a game names keys rightly before they have been pressed.

use bevy::prelude::*;
use dunlin_engine::input::KeyNames;
use x11rb::protocol::xproto::ConnectionExt;

use KeyCode::*;

/// The runs of keys that type something, each with the X11 code of its first.
const ROWS: [(u8, &[KeyCode]); 5] = [
    (
        10,
        &[
            Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus,
            Equal,
        ],
    ),
    (
        24,
        &[
            KeyQ,
            KeyW,
            KeyE,
            KeyR,
            KeyT,
            KeyY,
            KeyU,
            KeyI,
            KeyO,
            KeyP,
            BracketLeft,
            BracketRight,
        ],
    ),
    (
        38,
        &[
            KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote,
        ],
    ),
    (
        51,
        &[
            Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash,
        ],
    ),
    (94, &[IntlBackslash]),
];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut names: ResMut<KeyNames>| {
        read(&mut names);
    });
}

fn read(names: &mut KeyNames) -> Option<()> {
    let (server, _) = x11rb::connect(None).ok()?;
    for (first, keys) in ROWS {
        let asked = server.get_keyboard_mapping(first, keys.len().try_into().ok()?);
        let mapping = asked.ok()?.reply().ok()?;
        let plain = mapping
            .keysyms
            .iter()
            .step_by(mapping.keysyms_per_keycode.max(1).into());
        for (key, keysym) in keys.iter().zip(plain) {
            if let Some(typed) = character(*keysym) {
                names.set(*key, typed);
            }
        }
    }
    Some(())
}

/// The character of a Latin-1, a Unicode or a dead key. Keyboards for other scripts bear the US letters too.
fn character(keysym: u32) -> Option<char> {
    match keysym {
        0x21..=0xff => char::from_u32(keysym),
        0x0100_0100.. => char::from_u32(keysym - 0x0100_0000),
        0xfe50..=0xfe57 => "`´^~¯˘˙¨".chars().nth((keysym - 0xfe50) as usize),
        _ => None,
    }
}
