//! The whole editor with no window, for the benchmark and for tests that count its work.

use std::path::Path;

use bevy::{
    app::PluginsState, log::LogPlugin, prelude::*, render::RenderApp, window::PrimaryWindow,
    winit::WinitPlugin,
};
use dunlin_data::Diagnostic;
use dunlin_ui::Editor;

use super::{Pacing, frame::Interface, input::Input};

/// An editor whose frames do all that a window's do, up to handing the world to the GPU. It needs an adapter.
pub struct Windowless {
    /// Each update of it is one frame.
    pub app: App,
}

impl Windowless {
    /// An editor of 1920 by 1080 that opens `project` in its first frame. `home` is the user's own folder.
    pub fn open(project: &Path, home: &Path) -> Result<Self, Diagnostic> {
        let (mut app, mut editor, renderer) = super::assemble(Self::plugins(), Some(home.into()));
        let mut options = crate::extensions::options(false)?;
        options.home = home.into();
        editor.on_open(move |cx| dunlin_ui::extensions::install(cx, &options));
        editor.open(project);
        app.insert_non_send(Interface::new(editor, renderer))
            // A thumbnail would wait for its picture for ever.
            .add_systems(Last, crate::viewport::clear_studio);
        Self::finish(&mut app, Vec2::new(1920.0, 1080.0));
        Ok(Self { app })
    }

    /// An app with the same of Bevy's plugins and nothing else, whose window has this size.
    pub fn bare(size: Vec2) -> App {
        let mut app = App::new();
        app.add_plugins(Self::plugins());
        Self::finish(&mut app, size);
        app
    }

    fn plugins() -> impl PluginGroup {
        let plugins = super::bevy_plugins().build();
        plugins.disable::<WinitPlugin>().disable::<LogPlugin>()
    }

    fn finish(app: &mut App, size: Vec2) {
        let world = app.world_mut();
        let mut windows = world.query_filtered::<&mut Window, With<PrimaryWindow>>();
        for mut window in windows.iter_mut(world) {
            window.resolution.set(size.x, size.y);
        }
        dunlin_engine::lockstep(app);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        app.remove_sub_app(RenderApp);
    }

    /// The interface.
    pub fn editor(&mut self) -> &mut Editor {
        let interface = self.app.world_mut().non_send_mut::<Interface>();
        &mut interface.into_inner().editor
    }

    /// Queues input, as the window's events are queued.
    pub fn send(&mut self, event: egui::Event) {
        self.app.world_mut().resource_mut::<Input>().push(event);
    }

    /// Runs frames until no input waits, no job runs and the world is up to date.
    pub fn settle(&mut self) {
        self.app.world_mut().resource_mut::<Pacing>().stir();
        loop {
            self.app.update();
            let is_busy = self.editor().context().is_some_and(|cx| !cx.jobs.is_idle());
            let world = self.app.world();
            if !is_busy
                && world.resource::<Input>().is_empty()
                && world.resource::<Pacing>().is_settled()
            {
                return;
            }
        }
    }
}
