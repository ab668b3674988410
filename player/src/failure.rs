//! Ending with a cause that a player can act on.

use std::{
    env,
    fmt::Display,
    io::{self, Write},
    panic, process,
};

/// Ends the process with status 1, which does not rely on a game's `main` to pass it on.
pub(crate) fn fail(cause: impl Display) -> ! {
    writeln!(io::stderr(), "error: {cause}").ok();
    process::exit(1)
}

/// Has the panics with which Bevy meets a missing display, GPU or library say what is missing, and exit 1.
///
/// Call it before `DefaultPlugins` are added. `advice` says how to do without a window. Every other panic
/// is reported as before.
#[doc(hidden)]
pub fn explain_graphics_failures(advice: &'static str) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        match panic.payload_as_str().and_then(explain) {
            Some(cause) => fail(format_args!("{cause}. {advice}")),
            None => usual(panic),
        }
    }));
}

/// Has Bevy's panic on a second `PhysicsPlugins` say which line to change, and exit 1.
pub(crate) fn explain_second_physics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        if message.contains("already added")
            && message.contains("::PhysicsPlugins")
            && let Some(line) = panic.location()
        {
            fail(format_args!(
                "{}:{} adds avian's PhysicsPlugins, which Dunlin has added already. Remove them from that line; \
                 or, to keep their settings, add them before dunlin_player::plugins(DefaultPlugins)",
                line.file(),
                line.line()
            ));
        }
        usual(panic);
    }));
}

fn explain(panic: &str) -> Option<String> {
    if panic.contains("libxkbcommon") {
        return Some("the library libxkbcommon-x11 is missing; on Debian or Ubuntu, install libxkbcommon-x11-0".into());
    }
    if panic.starts_with("Failed to build event loop") {
        let named = |name: &&str| {
            Some(format!(
                "{name}={}",
                env::var(name).ok().filter(|value| !value.is_empty())?
            ))
        };
        let cause = match ["WAYLAND_DISPLAY", "DISPLAY"].iter().find_map(named) {
            None if cfg!(target_os = "linux") => "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set".into(),
            _ if panic.contains("Library") => "a library for the display is missing; on Debian or Ubuntu, install libxcursor1, libxi6 and libx11-xcb1".into(),
            Some(display) => format!("the display {display} cannot be opened"),
            None => format!("the display cannot be opened: {panic}"),
        };
        return Some(cause);
    }
    (panic.starts_with("Unable to find a GPU") || panic.starts_with("Failed to create wgpu surface")).then(|| {
        let software = if cfg!(target_os = "linux") { ", or libvulkan1 and mesa-vulkan-drivers to draw in software" } else { "" };
        format!("no usable GPU was found; install your graphics card's Vulkan, Metal or DirectX driver{software}")
    })
}
