//! The window's icon. Wayland and macOS take theirs from how a program is installed, and ignore this.

use bevy::{ecs::system::NonSendMarker, prelude::*, window::WindowCreated, winit::WINIT_WINDOWS};
use winit::window::Icon;

const PNG: &[u8] = include_bytes!("../../../../assets/icon.png");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, set.run_if(on_message::<WindowCreated>));
}

fn set(mut created: MessageReader<WindowCreated>, _: NonSendMarker) -> Result {
    let pixels = image::load_from_memory(PNG)?.into_rgba8();
    let icon = Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height())?;
    WINIT_WINDOWS.with_borrow(|windows| {
        for window in created
            .read()
            .filter_map(|it| windows.get_window(it.window))
        {
            window.set_window_icon(Some(icon.clone()));
        }
    });
    Ok(())
}
