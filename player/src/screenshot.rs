//! `--screenshot`: with gameplay stopped, draw until the picture is complete, and save it.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::PipelineCache,
        view::screenshot::{Screenshot, ScreenshotCaptured, trigger_screenshots},
    },
};
use dunlin_engine::is_loading;
use image::ImageFormat;

use crate::{failure::fail, frames::Run, offscreen, reader::Requested};

/// A loaded mesh takes this many frames to be spawned, uploaded, and to ask for its pipelines.
const QUIET_FRAMES: u32 = 5;
/// After this, the picture is taken as it is.
const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct ScreenshotPlugin {
    pub file: PathBuf,
    pub requested: Requested,
}

#[derive(Resource)]
struct Shot {
    /// Taken once the picture has been asked for.
    file: Option<PathBuf>,
    requested: Requested,
    compiling: Arc<AtomicBool>,
    quiet_frames: u32,
    since: Option<Instant>,
}

impl Plugin for ScreenshotPlugin {
    fn build(&self, app: &mut App) {
        let compiling = Arc::new(AtomicBool::new(true));
        let shot = Shot {
            file: Some(self.file.clone()),
            requested: self.requested.clone(),
            compiling: compiling.clone(),
            quiet_frames: 0,
            since: None,
        };
        // Bevy delivers screenshots in `Update`, which no longer runs by then.
        app.insert_resource(shot)
            .add_systems(Last, (take_when_complete, trigger_screenshots));
        let Some(renderer) = app.get_sub_app_mut(RenderApp) else {
            fail("--screenshot needs Bevy's renderer, and this game has none")
        };
        let watch = move |cache: Res<PipelineCache>| {
            compiling.store(
                cache.waiting_pipelines().next().is_some(),
                Ordering::Relaxed,
            )
        };
        renderer.add_systems(Render, watch.in_set(RenderSystems::Cleanup));
    }
}

fn take_when_complete(world: &mut World) {
    let Some(exit) = world.resource::<Run>().exit() else {
        return;
    };
    let shot = world.resource::<Shot>();
    let busy = shot.compiling.load(Ordering::Relaxed)
        || is_loading(world)
        || shot.requested.any_loading(world.resource());
    let busy = busy || shot.quiet_frames == QUIET_FRAMES && offscreen::supply_camera(world);
    let mut shot = world.resource_mut::<Shot>();
    shot.quiet_frames = if busy { 0 } else { shot.quiet_frames + 1 };
    let is_due = shot.since.get_or_insert_with(Instant::now).elapsed() > PATIENCE
        || shot.quiet_frames > QUIET_FRAMES;
    let Some(file) = shot.file.take_if(|_| is_due) else {
        return;
    };
    if busy {
        warn!(
            "the screenshot may be incomplete: files or shaders were still loading after {} s",
            PATIENCE.as_secs()
        );
    }
    let screenshot = Screenshot(offscreen::target(world));
    world.spawn(screenshot).observe(
        move |captured: On<ScreenshotCaptured>, mut exits: MessageWriter<AppExit>| {
            save(captured.image.clone(), &file).unwrap_or_else(|error| {
                fail(format_args!("cannot write {}: {error}", file.display()))
            });
            exits.write(exit.clone());
        },
    );
}

/// As a JPEG if the name says so, and otherwise as a PNG.
fn save(picture: Image, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let format = ImageFormat::from_path(file)
        .ok()
        .filter(|format| *format == ImageFormat::Jpeg);
    // With HDR the alpha channel holds brightness, not opacity.
    Ok(picture
        .try_into_dynamic()?
        .to_rgb8()
        .save_with_format(file, format.unwrap_or(ImageFormat::Png))?)
}
