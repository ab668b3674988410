//! The game's window, as `dunlin.ron` describes it.

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{PresentMode, PrimaryWindow, WindowMode},
    winit::WINIT_WINDOWS,
};
use dunlin_data::{AssetPath, ProjectFile};
use dunlin_engine::bevy_path;
use winit::window::Icon;

/// The largest surface that every graphics card takes.
const LONGEST_SIDE: u32 = 8192;

pub(crate) fn plugin(project: &ProjectFile) -> WindowPlugin {
    let settings = &project.window;
    let title = settings.title.as_ref().unwrap_or(&project.name);
    let window = Window {
        // X11 takes no null character.
        title: title.replace(char::is_control, " "),
        resolution: (
            settings.width.clamp(1, LONGEST_SIDE),
            settings.height.clamp(1, LONGEST_SIDE),
        )
            .into(),
        resizable: settings.resizable,
        mode: if settings.fullscreen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        },
        present_mode: if settings.vsync {
            PresentMode::AutoVsync
        } else {
            PresentMode::AutoNoVsync
        },
        ..default()
    };
    WindowPlugin {
        primary_window: Some(window),
        ..default()
    }
}

/// Gives the window this image as its icon.
pub(crate) struct IconPlugin(pub Option<AssetPath>);

#[derive(Resource)]
struct WantedIcon(Handle<Image>);

impl Plugin for IconPlugin {
    fn build(&self, app: &mut App) {
        if let Some(path) = self.0.as_ref().map(bevy_path) {
            let load = move |mut commands: Commands, server: Res<AssetServer>| {
                commands.insert_resource(WantedIcon(server.load(path.clone())))
            };
            app.add_systems(Startup, load).add_systems(Last, set_icon);
        }
    }
}

fn set_icon(
    wanted: If<Res<WantedIcon>>,
    images: Res<Assets<Image>>,
    window: Single<Entity, With<PrimaryWindow>>,
    mut commands: Commands,
    _: NonSendMarker,
) {
    WINIT_WINDOWS.with_borrow(|windows| {
        let (Some(image), Some(window)) = (images.get(&wanted.0.0), windows.get_window(*window))
        else {
            return;
        };
        let pixels = image
            .clone()
            .try_into_dynamic()
            .map(|picture| picture.thumbnail(256, 256).to_rgba8());
        window.set_window_icon(pixels.ok().and_then(|pixels| {
            Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height()).ok()
        }));
        commands.remove_resource::<WantedIcon>();
    });
}
