//! One frame of the viewport: input, then the picture, then what is drawn over it.

use dunlin_data::{AssetPath, EntityId};
use egui::{
    Color32, CursorIcon, DragAndDrop, Event, Popup, Pos2, Rect, Response, Sense, Ui, Vec2,
    WidgetInfo, WidgetType, emath::GuiRounding, pos2,
};
use glam::Vec3;

use super::{
    Backend, Bounds, Look, Sketch, Stage, ToolEvent, actions, colors, dimension,
    drop::Dropping,
    interface, markers, opening, outlines, playback,
    pointer::Pointer,
    preview,
    settings::{Request, Shared},
    thumbnails, toolbar,
    toolbox::Toolbox,
    tools::{self, place, scenery, shape},
    view::{Camera, Navigation, grid, orientation},
    world,
};
use crate::{
    Context,
    actions::entity_menu,
    context::Spot,
    panels::{Panel, Side, ids},
    shell,
    theme::icons,
    widgets::{MenuItem, empty_state, submenu},
};

/// The panel that shows the active scene.
pub struct ViewportPanel {
    backend: Box<dyn Backend>,
    /// Whether the open undo step is the viewport's.
    editing: bool,
    /// Where the picture was last, which actions need while the panel is out of sight.
    rect: Rect,
    /// The scene that was drawn in the last frame, if one was.
    shown: Option<AssetPath>,
    /// The scene that was shown last, with the newest selected entity that was seen in it.
    noticed: Option<(AssetPath, Option<EntityId>)>,
    /// The scene whose first camera was chosen before the picture's size was known.
    unfitted: Option<AssetPath>,
    controls: Controls,
}

/// Everything that takes input.
#[derive(Default)]
struct Controls {
    navigation: Navigation,
    pointer: Pointer,
    tools: Toolbox,
    dropping: Dropping,
    /// Where the scene was right-clicked, until its menu and any dialog that came of it have closed.
    menu_at: Option<Pos2>,
}

impl ViewportPanel {
    /// A viewport whose scene `backend` draws.
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self {
            backend: Box::new(backend),
            editing: false,
            rect: Rect::from_min_max(Pos2::ZERO, pos2(640.0, 400.0)),
            shown: None,
            noticed: None,
            unfitted: None,
            controls: Controls::default(),
        }
    }

    fn stage<'a>(
        &'a mut self,
        cx: &'a mut Context,
        document: AssetPath,
    ) -> (Stage<'a>, &'a mut Controls) {
        let stage = Stage {
            lens: cx.camera().unwrap_or(Camera::new(true)).lens(self.rect),
            modifiers: cx.egui.input(|input| input.modifiers),
            cx,
            backend: self.backend.as_mut(),
            document,
            pointer: None,
            markers: Vec::new(),
            editing: &mut self.editing,
        };
        (stage, &mut self.controls)
    }

    /// Gives the scene a camera, and turns to 2D or 3D when what becomes selected shows only there.
    fn aim(&mut self, cx: &mut Context, document: &AssetPath) -> Option<()> {
        let (view, state) = (cx.view()?, cx.documents.state()?);
        let remembered = || state.recall(Camera::KEY).filter(Camera::is_usable);
        let camera = cx.camera().or_else(remembered);
        let camera = camera.or_else(|| world::first_camera(cx, self.rect));
        let mut camera = camera.unwrap_or_else(|| {
            self.unfitted = Some(document.clone());
            Camera::new(dimension::is_mostly_flat(view))
        });
        let newest = state.selection().primary();
        let before = self.noticed.replace((document.clone(), newest.cloned()));
        if before.is_some_and(|(scene, entity)| scene == *document && entity.as_ref() != newest) {
            let node = newest.and_then(|id| view.node(id));
            camera.flat = node
                .and_then(|node| dimension::is_flat(&node))
                .unwrap_or(camera.flat);
        }
        cx.set_camera(camera);
        Some(())
    }
}

impl Panel for ViewportPanel {
    fn id(&self) -> &str {
        ids::VIEWPORT
    }

    fn title(&self) -> &str {
        "Viewport"
    }

    fn icon(&self) -> &'static str {
        icons::CUBE_FOCUS
    }

    fn side(&self) -> Side {
        Side::Center
    }

    fn setup(&mut self, cx: &mut Context) {
        // The tools that come with the editor go first in the toolbar.
        let earlier = std::mem::take(&mut cx.stash.entry::<Shared>().requests);
        tools::register(cx);
        cx.stash.entry::<Shared>().requests.extend(earlier);
        actions::register(cx);
        world::register(cx);
    }

    fn update(&mut self, cx: &mut Context) {
        thumbnails::serve(cx, self.backend.as_mut());
        playback::serve(cx, self.backend.as_mut(), self.shown.is_some());
        scenery::forget(cx);
        world::update(cx);
        let active = cx.view().map(|view| view.path().clone());
        let last = self.noticed.as_ref().map(|(scene, _)| scene.clone());
        // A drag cannot outlive the sight of its scene.
        if (self.shown.take() != active || active.is_none())
            && let Some(last) = last
        {
            let (mut stage, controls) = self.stage(cx, last);
            controls.abandon(&mut stage);
            controls.pointer.layer.clear();
        }
        let Some(document) = active else { return };
        self.aim(cx, &document);
        let (mut stage, controls) = self.stage(cx, document);
        for request in std::mem::take(&mut stage.cx.stash.entry::<Shared>().requests) {
            controls.answer(&mut stage, request);
        }
        let is_asking = Popup::is_any_open(&stage.cx.egui) || !stage.cx.keys_are_free;
        controls.menu_at.take_if(|_| !is_asking);
        let spot = Spot {
            position: spot(&mut stage, controls.menu_at),
            is_3d: !stage.lens.is_flat(),
        };
        if let Some(state) = cx.documents.state_mut() {
            state.spot = spot;
        }
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (Some(document), Some(camera)) =
            (cx.view().map(|view| view.path().clone()), cx.camera())
        else {
            if let Some(document) = cx.opening() {
                return opening::show(ui, ui.available_rect_before_wrap(), document, None);
            }
            let hint = "Open one from the assets, or make one from the File menu.";
            return empty_state(ui, icons::CUBE_FOCUS, "No scene is open", hint);
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        toolbar::show(ui, cx, &self.controls.tools, camera);
        let area = ui
            .available_rect_before_wrap()
            .round_to_pixels(ui.pixels_per_point());
        if area.size().min_elem() < 2.0 {
            return;
        }
        ui.shrink_clip_rect(area);
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Scene"));
        // With an even size the middle falls between pixels, as in the game, so sprites stay sharp.
        let pixels = ((area.size() * ui.pixels_per_point()).round() / 2.0).ceil() * 2.0;
        self.rect = Rect::from_min_size(area.min, pixels / ui.pixels_per_point());
        self.shown = Some(document.clone());

        let (rect, controls) = (self.rect, &mut self.controls);
        let busy = controls.pointer.is_held();
        let mut camera = cx.camera().unwrap_or(camera);
        if self.unfitted.take().is_some_and(|scene| scene == document) {
            dimension::fit(cx, &mut camera, rect);
        }
        controls
            .navigation
            .update(ui, &response, &mut camera, rect, busy);
        cx.set_camera(camera);

        let (mut stage, controls) = self.stage(cx, document);
        stage.markers = markers::gather(&mut stage);
        controls.take_input(ui, &response, &mut stage);
        paint_scene(ui, &mut stage, pixels);
        controls.paint_overlays(ui, &response, &mut stage);
        preview::show(ui, &mut stage);
        if let Some(fraction) = stage.backend.filled() {
            opening::show(ui, area, &stage.document, Some(fraction));
        }
        if !camera.flat {
            cx.change_camera(|camera| orientation::show(ui, area, camera));
        }
        let mut menu = Popup::context_menu(&response);
        if response.secondary_clicked() && !self.controls.navigation.asks_for_menu(&response) {
            menu = menu.open_memory(None);
        }
        menu.show(|ui| {
            if shape::menu(ui, cx) {
                return;
            }
            if !cx.documents.selection().is_empty() {
                let here = MenuItem::new("Create here").icon(icons::MAP_PIN_PLUS);
                submenu(ui, here, |ui| shell::menu(ui, cx, "Create"));
            }
            entity_menu(ui, cx);
        });
    }
}

/// Where a new entity goes: where its menu was opened, or else in the middle of the picture, on the ground.
fn spot(stage: &mut Stage<'_>, menu_at: Option<Pos2>) -> Vec3 {
    if let Some(at) = menu_at {
        let point = stage.surface(at, &[]);
        return stage.snap(point);
    }
    let lens = stage.lens;
    let ground = lens
        .ray(lens.rect.center())
        .meet_plane(Vec3::ZERO, lens.ground());
    let near =
        ground.filter(|point| !lens.is_flat() && lens.depth(*point).abs() < lens.distance * 3.0);
    stage.snap(near.unwrap_or(lens.focus()))
}

fn paint_scene(ui: &Ui, stage: &mut Stage<'_>, pixels: Vec2) {
    let (lens, switches) = (stage.lens, stage.cx.switches());
    let look = Look {
        grid: switches.grid,
        environment: switches.environment,
        screen: interface::screen(stage),
    };
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    match stage
        .backend
        .draw(&lens, [pixels.x as u32, pixels.y as u32], look)
    {
        Some(texture) => ui
            .painter()
            .image(texture, lens.rect, whole, Color32::WHITE),
        None => ui.painter().rect_filled(lens.rect, 0.0, colors().canvas),
    };
    if lens.is_flat() && switches.grid {
        grid::paint(ui.painter(), &lens, stage.grid_step());
    }
}

impl Controls {
    fn abandon(&mut self, stage: &mut Stage<'_>) {
        self.dropping.withdraw(stage);
        self.pointer.cancel(stage, &mut self.tools);
    }

    fn answer(&mut self, stage: &mut Stage<'_>, request: Request) {
        self.abandon(stage);
        match request {
            Request::SetTool(id, tool) => self.tools.set(stage, &id, tool),
            Request::SetOverlay(id, Some(overlay)) => drop(self.tools.overlays.insert(id, overlay)),
            Request::SetOverlay(id, None) => drop(self.tools.overlays.shift_remove(&id)),
            Request::Choose(id) => self.tools.choose(stage, &id),
            Request::FrameSelection => frame(stage, stage.cx.documents.selection().to_vec()),
            Request::FrameAll => frame(stage, Vec::new()),
            Request::DropToSurface => place::drop_to_surface(stage),
            Request::AlignToView => place::align_to_view(stage),
            Request::Restack { to_front } => place::restack(stage, to_front),
            Request::Nudge(direction) => place::nudge(stage, direction),
        }
    }

    fn take_input(&mut self, ui: &Ui, response: &Response, stage: &mut Stage<'_>) {
        let dragging_in = DragAndDrop::has_any_payload(ui.ctx());
        let pointing = response.hovered() && !self.navigation.is_active() && !dragging_in;
        if pointing || self.pointer.is_held() {
            stage.pointer = ui.input(|input| input.pointer.interact_pos());
        }
        self.dropping.update(response, stage);
        self.pointer.update(ui, response, stage, &mut self.tools);
        if self.navigation.asks_for_menu(response)
            && !shape::aim_menu(stage, response.interact_pointer_pos())
        {
            self.menu_at = response.interact_pointer_pos();
            let hit = self.menu_at.and_then(|at| stage.pick(at, 1).pop());
            let selection = stage.cx.documents.selection();
            let outside =
                |id: &EntityId| !selection.contains(id) && !selection.contains(&tools::whole(id));
            if let Some(hit) = hit.filter(|hit| outside(&hit.entity)) {
                stage.cx.documents.select().set([tools::whole(&hit.entity)]);
            }
        }
        if stage.cx.has_keys(ids::VIEWPORT) {
            for event in ui.input(|input| input.events.clone()) {
                if let Event::Key {
                    key, pressed: true, ..
                } = event
                {
                    self.tools.tell(stage, ToolEvent::Key(key));
                }
            }
        }
        if stage.pointer.is_some() && stage.cx.eyedropper.owner().is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            stage.cx.hint("Click", "Choose this entity for the field");
            return;
        }
        if stage.pointer.is_some() {
            self.tools.hints(stage);
        }
        if (pointing && !self.pointer.is_held()) || self.navigation.is_active() {
            for (input, effect) in self.navigation.hints(stage.lens.is_flat()) {
                stage.cx.hint(*input, *effect);
            }
        }
    }

    fn paint_overlays(&mut self, ui: &Ui, response: &Response, stage: &mut Stage<'_>) {
        let (lens, held) = (stage.lens, self.pointer.is_held());
        let free = response.hovered() && !held && self.pointer.hot(stage).is_none();
        let hovered = stage
            .pointer
            .filter(|_| free)
            .and_then(|at| stage.pick(at, 1).pop());
        let hovered = hovered.map(|hit| tools::whole(&hit.entity));
        let sketch = Sketch::new(ui.painter(), &lens);
        outlines::paint(stage, &sketch, hovered.as_ref());
        markers::paint(stage, &sketch, hovered.as_ref());
        self.dropping.paint(stage, &sketch);

        self.pointer.layer.clear();
        self.tools
            .sketch(stage, ui.painter(), &mut self.pointer.layer);
        let hot = self.pointer.hot(stage);
        let hot = hot.as_ref().map(|(owner, id)| (owner.as_str(), *id));
        self.pointer.layer.paint(ui, ui.painter(), &lens, hot, held);
    }
}

/// Frames `entities`, or the whole scene if there are none.
fn frame(stage: &mut Stage<'_>, entities: Vec<EntityId>) {
    let lens = stage.lens;
    let bounds = entities
        .iter()
        .map(|id| stage.world_bounds(id))
        .reduce(Bounds::union);
    let bounds = bounds.or_else(|| world::bounds(stage.cx, None));
    let bounds = bounds.or_else(|| stage.backend.extent(lens.is_flat()));
    let bounds = bounds.unwrap_or(Bounds::around(Vec3::ZERO, Vec3::ZERO));
    stage
        .cx
        .change_camera(|camera| camera.frame(lens.rect, bounds));
}
