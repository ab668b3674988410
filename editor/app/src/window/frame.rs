//! One frame of the interface.

use std::time::Duration;

use bevy::{
    prelude::*,
    render::renderer::RenderDevice,
    window::{PrimaryWindow, WindowCloseRequested, WindowTheme},
};
use bevy_egui::{EguiContext, EguiFullOutput, EguiInput, PrimaryEguiContext};
use dunlin_ui::Editor;

use super::{Pacing, input::Input, probe::Probe};
use crate::viewport::{self, Renderer};

/// The editor, which stays on the main thread and out of reach of a custom editor's systems.
pub(super) struct Interface {
    pub(super) editor: Editor,
    renderer: Renderer,
    started: bool,
    probe: Option<Probe>,
}

impl Interface {
    pub(super) fn new(editor: Editor, renderer: Renderer) -> Self {
        Self {
            editor,
            renderer,
            started: false,
            probe: Probe::from_environment(),
        }
    }
}

/// The interface runs before `Update`, so that the frame's edits are in the world for its systems.
pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (ask_to_close, run).chain().after(super::input::Gather),
    );
}

fn ask_to_close(
    mut requests: MessageReader<WindowCloseRequested>,
    mut interface: NonSendMut<Interface>,
) {
    if requests.read().count() > 0 {
        interface.editor.request_close();
    }
}

fn run(world: &mut World) -> Result {
    let mut contexts = world
        .query_filtered::<(Entity, &mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>();
    let (camera, mut egui, mut input) = contexts.single_mut(world)?;
    let (egui, mut input) = (egui.get_mut().clone(), input.take());
    let (window, system_theme) = match world
        .query_filtered::<(Entity, &Window), With<PrimaryWindow>>()
        .single(world)
    {
        Ok((entity, window)) => {
            let size = egui::vec2(window.width(), window.height()) / egui.zoom_factor();
            input.screen_rect = Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                size.max(egui::Vec2::splat(1.0)),
            ));
            input
                .viewports
                .entry(egui::ViewportId::ROOT)
                .or_default()
                .native_pixels_per_point = Some(window.scale_factor());
            (entity, window.window_theme)
        }
        Err(_) => return Ok(()),
    };
    input.system_theme =
        system_theme.map(|theme| egui::Theme::from_dark_mode(theme == WindowTheme::Dark));
    input.max_texture_side = world
        .get_resource::<RenderDevice>()
        .map(|device| device.limits().max_texture_dimension_2d as usize);
    world
        .resource_mut::<Input>()
        .feed(&mut input, egui.zoom_factor());

    let mut interface = world
        .remove_non_send::<Interface>()
        .ok_or("the interface is missing")?;
    let output = interface.frame(world, &egui, input);
    let (title, exit) = (interface.editor.title(), interface.editor.wants_exit());
    world.insert_non_send(interface);
    world
        .entity_mut(camera)
        .insert(EguiFullOutput(Some(output)));
    if let Some(mut window) = world
        .get_mut::<Window>(window)
        .filter(|window| window.title != title)
    {
        window.title = title;
    }
    if exit {
        world.write_message(AppExit::Success);
    }
    Ok(())
}

impl Interface {
    fn frame(
        &mut self,
        world: &mut World,
        egui: &egui::Context,
        input: egui::RawInput,
    ) -> egui::FullOutput {
        let wake = world.resource::<Pacing>().waker();
        if !std::mem::replace(&mut self.started, true) {
            // Fonts that are set during a frame come only with the next.
            dunlin_ui::theme::apply(egui);
            let wake = world.resource::<Pacing>().waker();
            egui.set_request_repaint_callback(move |request| wake(request.delay));
            if self.probe.is_some() {
                egui.enable_accesskit();
            }
        }
        let quiet = input.events.is_empty();
        let output = self
            .renderer
            .lend(world, || egui.run_ui(input, |ui| self.editor.show(ui)));
        let changes = self.editor.take_changes();
        viewport::follow(world, self.editor.context(), &changes);

        let asked = output.viewport_output.get(&egui::ViewportId::ROOT);
        let mut delay = asked.map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        if !world.resource::<Input>().is_empty() || self.probe.is_some() && !quiet {
            delay = Duration::ZERO;
        }
        wake(delay);
        let pauses = world.resource::<Input>().pauses;
        let idle = !delay.is_zero() && world.resource::<Pacing>().is_settled();
        if let Some(Err(error)) = self
            .probe
            .as_mut()
            .map(|probe| probe.write(&output, pauses, idle))
        {
            error!("the file that DUNLIN_PROBE names cannot be written: {error}");
            self.probe = None;
        }
        output
    }
}
