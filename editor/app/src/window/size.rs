//! Opens the window at the size that it was closed with.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowResolution},
};

/// The least size that the interface fits in, in logical pixels.
pub(super) const LEAST: UVec2 = UVec2::new(640, 400);
/// A stored size beyond this is damaged, and no GPU would draw it.
const MOST: UVec2 = UVec2::splat(8192);

fn file() -> Option<PathBuf> {
    Some(dunlin_core::home()?.join("window.json"))
}

pub(super) fn remembered() -> WindowResolution {
    let text = file().and_then(|file| std::fs::read(file).ok());
    let size = text.and_then(|text| serde_json::from_slice::<[u32; 2]>(&text).ok());
    size.map_or_else(default, |size| UVec2::from(size).clamp(LEAST, MOST).into())
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, remember.run_if(on_message::<AppExit>));
}

fn remember(window: Single<&Window, With<PrimaryWindow>>) {
    let text = format!("[{:.0}, {:.0}]\n", window.width(), window.height());
    if let Some(Err(problem)) = file().map(|file| dunlin_core::disk::write(&file, text.as_bytes()))
    {
        warn!("{problem}");
    }
}
