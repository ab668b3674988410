//! The editor's window: a Bevy app whose whole interface is egui.

mod frame;
mod icon;
mod input;
mod pacing;
mod paint;
mod probe;
mod size;
mod windowless;

use std::{path::PathBuf, rc::Rc};

use bevy::{
    camera::{
        CompositingSpace,
        visibility::{RenderLayers, VisibilitySystems},
    },
    log::{BoxedLayer, DEFAULT_FILTER, LogPlugin},
    prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin,
    window::{ExitCondition, WindowResizeConstraints},
};
use bevy_egui::{
    EguiClipboard, EguiContextSettings, EguiGlobalSettings, EguiPlugin, PrimaryEguiContext,
};
use dunlin_engine::{AppMode, DunlinPlugin};
use dunlin_ui::{Editor, Log};

pub(crate) use pacing::Pacing;
pub(crate) use paint::is_blank;
pub use windowless::Windowless;

use crate::viewport::{self, Renderer};

/// What the command line asks of the window.
pub(crate) struct Options {
    /// The project to open, in place of the launcher.
    pub(crate) project: Option<PathBuf>,
    /// Trusts that project for this run.
    pub(crate) trust: bool,
}

#[derive(Resource)]
struct Console(Log);

/// Opens the window, and returns when it closes. `edit_time` adds a custom editor's plugins.
pub(crate) fn open(options: Options, edit_time: impl FnOnce(&mut App)) -> Result<(), String> {
    dunlin_player::explain_graphics_failures("dunlin exec, check and export need no window");
    let (mut app, mut editor, renderer) = assemble(bevy_plugins(), dunlin_core::home());
    edit_time(&mut app);
    let trusted = options.project.as_deref().filter(|_| options.trust);
    editor.on_open(crate::extensions::in_window(trusted));
    if let Some(project) = &options.project {
        editor.open(project);
    }
    app.insert_non_send(frame::Interface::new(editor, renderer));
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("the window closed because of the error above".into()),
    }
}

fn assemble(bevy: impl PluginGroup, home: Option<PathBuf>) -> (App, Editor, Renderer) {
    let log = Log::default();
    let mut app = App::new();
    app.insert_resource(Console(log.clone()))
        // A fault in one system must not cost the user their unsaved work.
        .set_error_handler(bevy::ecs::error::error)
        .add_plugins(viewport::source::plugin)
        .add_plugins((bevy, dunlin_player::FirstFramesPlugin))
        .insert_resource(AppMode::Editing)
        .add_plugins((DunlinPlugin::default(), egui_plugin()))
        .add_plugins((
            frame::plugin,
            icon::plugin,
            input::plugin,
            pacing::plugin,
            paint::plugin,
            size::plugin,
            viewport::plugin,
        ));
    app.world_mut()
        .resource_mut::<EguiGlobalSettings>()
        .auto_create_primary_context = false;
    app.world_mut().spawn(interface_camera());
    app.add_systems(
        PostUpdate,
        (
            switch_interface_camera::<false>.before(VisibilitySystems::CheckVisibility),
            switch_interface_camera::<true>.after(VisibilitySystems::CheckVisibility),
        ),
    );

    let renderer = Renderer::default();
    let (backend, lent) = (renderer.clone(), renderer.clone());
    let read_clipboard = move || lent.world().get_resource_mut::<EguiClipboard>()?.get_text();
    let mut editor = Editor::new(dunlin_ui::Options {
        home,
        log,
        read_clipboard: Some(Rc::new(read_clipboard)),
    });
    editor
        .on_open(move |cx| cx.add_panel(dunlin_ui::viewport::ViewportPanel::new(backend.clone())));
    (app, editor, renderer)
}

fn bevy_plugins() -> impl PluginGroup {
    let window = Window {
        title: "Dunlin".into(),
        name: Some("dunlin".into()),
        resolution: size::remembered(),
        resize_constraints: WindowResizeConstraints {
            min_width: size::LEAST.x as f32,
            min_height: size::LEAST.y as f32,
            ..default()
        },
        ..default()
    };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            exit_condition: ExitCondition::OnPrimaryClosed,
            close_when_requested: false,
            ..default()
        })
        .set(AssetPlugin {
            // The session watches the disk, and says what to reload.
            watch_for_changes_override: Some(false),
            ..default()
        })
        .set(LogPlugin {
            // Bevy's news of its own start would bury what the console is for.
            filter: format!("{DEFAULT_FILTER},bevy=warn,notify=error,winit=error"),
            custom_layer: |app| {
                Some(Box::new(app.world().get_resource::<Console>()?.0.clone()) as BoxedLayer)
            },
            ..default()
        })
        // It would show every frame one frame late.
        .disable::<PipelinedRenderingPlugin>()
        // It would hold back Ctrl+C in the terminal until the next frame, which may never come.
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
}

fn egui_plugin() -> EguiPlugin {
    EguiPlugin {
        bindless_mode_array_size: None,
        ..default()
    }
}

/// The camera that the interface is drawn with. It sees nothing of the scene.
fn interface_camera() -> impl Bundle {
    (
        Camera2d,
        Camera {
            clear_color: Color::BLACK.into(),
            ..default()
        },
        RenderLayers::none(),
        Msaa::Off,
        CompositingSpace::Srgb,
        PrimaryEguiContext,
        EguiContextSettings {
            run_manually: true,
            ..default()
        },
    )
}

/// Bevy would otherwise go through every entity to find that this camera sees none.
fn switch_interface_camera<const ON: bool>(
    mut camera: Single<&mut Camera, With<PrimaryEguiContext>>,
) {
    camera.bypass_change_detection().is_active = ON;
}
