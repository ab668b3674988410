//! The panels, drawn where the layout puts them.

use std::path::Path;

use egui::{Id, Response, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, UiResponse,
};
use indexmap::IndexMap;

use super::{Stored, layout::Layout, tab::Tab, tab_strip};
use crate::{
    Context,
    actions::Action,
    panels::{Panel, ids},
    theme::{Palette, icons, size},
    widgets::empty_state,
};

type Panels = IndexMap<String, Box<dyn Panel>>;

pub(super) struct Dock {
    layout: Stored<Layout>,
    panels: Panels,
}

impl Dock {
    pub fn load(home: Option<&Path>) -> Self {
        let mut layout: Stored<Layout> = Stored::load(home.map(|home| home.join("layout.ron")));
        if !layout.value.is_sound() {
            layout.value = Layout::default();
        }
        layout.value.closed.remove(ids::VIEWPORT);
        Self {
            layout,
            panels: Panels::new(),
        }
    }

    pub fn save(&mut self) {
        self.layout.save();
    }

    pub fn add(&mut self, mut panel: Box<dyn Panel>, cx: &mut Context) {
        let id = panel.id().to_owned();
        let layout = &mut self.layout.value;
        layout.place(&id, panel.side(), panel.starts_open());
        let shown = id.clone();
        let show = move |cx: &mut Context| {
            cx.show_panel(&shown);
            cx.focused_panel = Some(shown.clone());
        };
        let action = Action::new(format!("panel.{id}"), panel.title(), show);
        cx.actions
            .add(action.icon(panel.icon()).menu("Window", "panels"));
        panel.setup(cx);
        self.panels.insert(id, panel);
    }

    pub fn remove(&mut self, id: &str, cx: &mut Context) {
        self.panels.shift_remove(id);
        cx.actions.remove(&format!("panel.{id}"));
    }

    pub fn bring_forward(&mut self, id: &str) {
        let layout = &mut self.layout.value;
        layout.closed.remove(id);
        let is_it = |_, tile: &Tile<String>| matches!(tile, Tile::Pane(panel) if panel == id);
        layout.tree.make_active(is_it);
    }

    pub fn reset(&mut self) {
        let layout = &mut self.layout.value;
        *layout = Layout::default();
        for (id, panel) in &self.panels {
            layout.place(id, panel.side(), panel.starts_open());
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.panels.values_mut().for_each(|panel| panel.update(cx));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let layout = &mut self.layout.value;
        layout.show_only(&|id| id == ids::VIEWPORT || self.panels.contains_key(id));
        let mut drawing = Drawing {
            palette: crate::theme::palette(ui),
            panels: &mut self.panels,
            cx,
            closed: None,
        };
        layout.tree.ui(&mut drawing, ui);
        if let Some(id) = drawing.closed {
            layout.closed.insert(id);
            ui.ctx().request_repaint();
        }
    }
}

struct Drawing<'a> {
    palette: &'static Palette,
    panels: &'a mut Panels,
    cx: &'a mut Context,
    closed: Option<String>,
}

impl Behavior<String> for Drawing<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, id: &mut String) -> UiResponse {
        let rect = ui.max_rect();
        ui.painter().rect_filled(rect, 0.0, self.palette.surface);
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(rect) {
            self.cx.focused_panel = Some(id.clone());
        }
        if id == ids::VIEWPORT && self.cx.documents.active().is_none() {
            let hint = "Double-click one in Assets, or make one with File > New scene.";
            empty_state(ui, icons::FILM_SLATE, "No scene is open", hint);
        } else if let Some(panel) = self.panels.get_mut(id) {
            // An id of its own keeps a panel's state when it is docked somewhere else.
            let builder = egui::UiBuilder::new().id(Id::new(("panel", &*id)));
            panel.ui(&mut ui.new_child(builder.max_rect(rect)), self.cx);
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, id: &String) -> WidgetText {
        self.panels.get(id).map_or("", |panel| panel.title()).into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<String>, tile: TileId) -> WidgetText {
        match tiles.get_pane(&tile) {
            Some(id) => self.tab_title_for_pane(id),
            None => "Panels".into(),
        }
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<String>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let name = tiles.get_pane(&tile).cloned().unwrap_or_default();
        if name == ids::VIEWPORT {
            return tab_strip::show(ui, self.cx, state.active);
        }
        let panel = self.panels.get(&name);
        let tab = Tab {
            active: state.active,
            focused: self.cx.focused_panel.as_ref() == Some(&name),
            faded: state.is_being_dragged,
            badge: panel.and_then(|panel| panel.badge(self.cx)),
            ..Tab::new(
                panel.map_or(icons::SQUARES_FOUR, |panel| panel.icon()),
                panel.map_or("Panels", |panel| panel.title()),
            )
        };
        let shown = tab.show(ui, id);
        if shown.response.clicked() {
            self.cx.focused_panel = Some(name.clone());
        }
        if shown.close && panel.is_some() {
            self.closed = Some(name);
        }
        shown.response
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        size::HEADER
    }

    fn tab_bar_color(&self, _: &Visuals) -> egui::Color32 {
        self.palette.backdrop
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        3.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        let color = match state {
            ResizeState::Idle => self.palette.backdrop,
            ResizeState::Hovering | ResizeState::Dragging => self.palette.accent,
        };
        Stroke::new(self.gap_width(style), color)
    }

    fn drag_preview_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::new(1.0, self.palette.accent_text)
    }

    fn drag_preview_color(&self, _: &Visuals) -> egui::Color32 {
        self.palette.accent.gamma_multiply(0.3)
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..SimplificationOptions::default()
        }
    }
}
