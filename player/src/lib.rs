//! Runs a Dunlin game, from a project's files or from an export's pack.
//!
//! A new game hands its plugin to [`run`]:
//!
//! ```no_run
//! use bevy::prelude::*;
//!
//! fn main() {
//!     dunlin_player::run(|app: &mut App| {
//!         app.add_systems(Startup, || info!("Hello"));
//!     });
//! }
//! ```
//!
//! A game that has its own `App` puts [`plugins`] around `DefaultPlugins` instead.
//!
//! The pipeline, in order:
//!
//! 1. The flags are read, and the game's data is found: the pack beside the executable, or a project.
//! 2. That data becomes Bevy's default asset source.
//! 3. The start scene loads. `Update` and the fixed schedules wait until it has spawned.
//! 4. The game runs, until it exits or `--frames` have passed.
//! 5. The dump and the screenshot are written.

mod content;
mod failure;
mod first_frames;
mod flags;
mod frames;
#[cfg(target_os = "linux")]
mod keyboard_layout;
mod link;
mod offscreen;
mod reader;
mod recording;
mod screenshot;
mod window;

use std::{
    env,
    io::{self, IsTerminal, Write},
    panic::{self, AssertUnwindSafe},
    process, thread,
};

use bevy::{
    app::{PluginGroupBuilder, Plugins},
    log::{DEFAULT_FILTER, LogPlugin, tracing_subscriber::fmt},
    prelude::*,
};
use content::Content;
use dunlin_engine::DunlinPlugin;
pub use dunlin_engine::{self as engine, prelude};
pub use failure::explain_graphics_failures;
use failure::fail;
pub use first_frames::FirstFramesPlugin;
use flags::Flags;

/// Runs the project with `game`'s plugins, in the window that `dunlin.ron` describes.
///
/// The process ends with the game: with status 0, with 1 after a failure or a panic, with 2 for wrong
/// flags, or with the code of the game's own `AppExit`.
pub fn run<M>(game: impl Plugins<M>) -> ! {
    let flags = Flags::all();
    let content = Content::find(&flags);
    let log = LogPlugin {
        filter: format!("{DEFAULT_FILTER},bevy=warn,winit=error"),
        fmt_layer: |_| {
            Some(Box::new(
                fmt::layer()
                    .with_writer(io::stderr)
                    .with_ansi(io::stderr().is_terminal())
                    .log_internal_errors(false),
            ))
        },
        ..default()
    };
    let bevy = DefaultPlugins
        .set(log)
        .set(window::plugin(content.settings()));
    let plugins = assemble(bevy.build(), flags, content);
    let exit = panic::catch_unwind(AssertUnwindSafe(|| {
        App::new().add_plugins(plugins).add_plugins(game).run()
    }));
    io::stdout().flush().ok();
    process::exit(match exit {
        Ok(AppExit::Success) => 0,
        Ok(AppExit::Error(code)) => code.get().into(),
        Err(_) => 1,
    })
}

/// Adds Dunlin to a game's own `DefaultPlugins`: scenes, the player's flags, `--schema`, and the pack.
///
/// ```no_run
/// # use bevy::prelude::*;
/// App::new().add_plugins(dunlin_player::plugins(DefaultPlugins)).run();
/// ```
///
/// The game keeps its own window, and any argument that is not a player's flag is left to it. If the
/// game's data cannot be found or its start scene cannot be read, the process ends with status 1.
pub fn plugins(bevy: impl PluginGroup) -> PluginGroupBuilder {
    let flags = Flags::among_others();
    let content = Content::find(&flags);
    assemble(bevy.build(), flags, content)
}

fn assemble(bevy: PluginGroupBuilder, mut flags: Flags, content: Content) -> PluginGroupBuilder {
    let settings = content.settings().clone();
    let engine = DunlinPlugin::new(&settings);
    // An exported game listens to no editor, whatever its environment says.
    let is_set = |name| !content.is_export() && !flags.schema && env::var_os(name).is_some();
    let link = is_set(dunlin_data::link::VARIABLE).then_some(link::LinkPlugin {
        headless: flags.headless,
    });
    if link.is_none() && is_set("DUNLIN_ATTACHED") {
        thread::spawn(frames::end_with_editor);
    }
    if flags.version {
        print_and_exit(
            format!(
                "{} {}",
                settings.name,
                settings.export.version.unwrap_or_default()
            )
            .trim(),
        );
    }
    let start = flags
        .scene
        .clone()
        .or(settings.start_scene)
        .filter(|_| !flags.schema);
    if let Some(scene) = &start {
        content.require_scene(scene);
    }
    flags.saves = flags.saves.or_else(|| content.project_saves());
    failure::explain_second_physics();
    let recording = recording::RecordingPlugin::new(&mut flags, &settings.input);
    let source = reader::SourcePlugin::new(content);
    let requested = source.requested();
    let bevy = if flags.headless || flags.schema {
        dunlin_engine::headless(bevy)
    } else if flags.offscreen {
        explain_graphics_failures("A game runs without a window with --headless");
        offscreen::plugins(bevy)
    } else {
        explain_graphics_failures("A game runs without a window with --headless");
        #[cfg(target_os = "linux")]
        let bevy = bevy.add(keyboard_layout::plugin);
        bevy.add(window::IconPlugin(settings.window.icon))
            .add(FirstFramesPlugin)
    };
    if !bevy.contains::<AssetPlugin>() {
        fail(
            "dunlin_player::plugins needs plugins that include AssetPlugin, such as DefaultPlugins",
        );
    }
    let all = bevy
        .add_before::<AssetPlugin>(source)
        .add(engine)
        .add(recording);
    let all = match flags.screenshot.clone() {
        _ if flags.schema => all.add(SchemaPlugin),
        Some(file) => all
            .add(screenshot::ScreenshotPlugin { file, requested })
            .add(frames::FramesPlugin { start, flags }),
        None => all.add(frames::FramesPlugin { start, flags }),
    };
    link.into_iter().fold(all, PluginGroupBuilder::add)
}

fn print_and_exit(text: &str) -> ! {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(format_args!("cannot write to standard output: {error}"))
        }
        _ => process::exit(0),
    }
}

/// Prints the game's components once every plugin has registered its own, before any system runs.
struct SchemaPlugin;

impl Plugin for SchemaPlugin {
    fn build(&self, _: &mut App) {}

    fn cleanup(&self, app: &mut App) {
        // An export asks for these, since a game may leave out parts of the engine.
        let schema = match env::var_os("DUNLIN_BUILTIN") {
            Some(_) => dunlin_engine::schema::builtin(),
            None => dunlin_engine::schema::game(&app.world().resource::<AppTypeRegistry>().read()),
        };
        print_and_exit(
            schema
                .write()
                .unwrap_or_else(|problem| fail(problem))
                .trim_end(),
        );
    }
}
