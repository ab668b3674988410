//! The panel: a palette to paint from, and the pages that edit the tile set.

use std::rc::Rc;

use dunlin_core::tiles::{Area, Cell, Stamp};
use egui::{Align, Layout, Painter, Rect, ScrollArea, Stroke, Ui, UiBuilder, vec2};

use super::{
    Kit, MODES, PANEL, TOOL,
    details::{self, Details},
    sheet::{self, Touch},
    subject::{self, Art, Subject},
    terrains::Terrains,
};
use crate::{
    Context,
    panels::{Panel, Side},
    theme::{Tone, icons, palette, size, space},
    widgets::{
        Button, IconButton, ListRow, Progress, Segment, caption, empty_state, notice, paint,
        segmented, toolbar,
    },
    words::{count, entity_name},
};

const SIDEBAR: f32 = 288.0;
const ZOOMS: [f32; 2] = [0.25, 8.0];

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Paint,
    Details,
    Terrains,
}

pub(super) struct TilesPanel {
    page: Page,
    zoom: f32,
    details: Details,
    terrains: Terrains,
}

impl Default for TilesPanel {
    fn default() -> Self {
        Self {
            page: Page::default(),
            zoom: 1.0,
            details: Details::default(),
            terrains: Terrains::default(),
        }
    }
}

impl Panel for TilesPanel {
    fn id(&self) -> &str {
        PANEL
    }

    fn title(&self) -> &str {
        "Tiles"
    }

    fn icon(&self) -> &'static str {
        icons::GRID_NINE
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn starts_open(&self) -> bool {
        false
    }

    fn update(&mut self, cx: &mut Context) {
        subject::update(cx);
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(subject) = subject::get(cx) else {
            let hint =
                "Select a tile layer that has a tile set, or choose Create > Level > Tile layer.";
            return empty_state(ui, icons::GRID_NINE, "Nothing to paint on", hint);
        };
        let problem = match subject.art(cx) {
            Some(Ok(art)) if art.sheet.counts().min_element() > 0 => {
                return self.body(ui, cx, &subject, &art);
            }
            Some(Ok(_)) => (
                Tone::Warning,
                "No whole tile fits in the image. Check the tile set's size and margin.".to_owned(),
            ),
            Some(Err(cause)) => (
                Tone::Error,
                format!("The tile set's image cannot be read: {cause}"),
            ),
            None if subject.set.image.is_none() => (
                Tone::Info,
                "This tile set needs an image to cut into tiles.".to_owned(),
            ),
            None => return drop(ui.add(Progress::new("Reading the tile set", None))),
        };
        let padded = UiBuilder::new().max_rect(ui.available_rect_before_wrap().shrink(space::S));
        if notice(&mut ui.new_child(padded), problem.0, &problem.1, |ui| {
            ui.add(Button::primary("Choose an image…")).clicked()
        }) {
            Rc::clone(&subject).choose_image(cx);
        }
    }
}

impl TilesPanel {
    fn body(&mut self, ui: &mut Ui, cx: &mut Context, subject: &Subject, art: &Art) {
        toolbar(ui, |ui| self.toolbar(ui, cx, subject));
        let mut room = ui.available_rect_before_wrap();
        let width = SIDEBAR.min(room.width() / 2.0);
        let side = paint::take_right(&mut room, width);
        let kit = cx.stash.entry::<Kit>();
        let counts = art.sheet.counts().as_ivec2();
        kit.chosen.take_if(|chosen| chosen.max.cmpge(counts).any());
        let chosen = kit
            .chosen
            .filter(|_| self.page != Page::Paint || kit.terrain.is_none());
        let painted = subject
            .set
            .terrains
            .iter()
            .find(|terrain| Some(&terrain.name) == kit.terrain.as_ref());
        let colors = palette(ui);
        let mark = |painter: &Painter, tile: u32, rect: Rect| match self.page {
            Page::Paint if painted.is_some_and(|terrain| !terrain.tiles.contains_key(&tile)) => {
                painter.rect_filled(rect, 0, colors.canvas.gamma_multiply(0.7));
            }
            Page::Paint => {}
            Page::Details => details::mark(painter, subject, tile, rect),
            Page::Terrains => self.terrains.mark(painter, subject, tile, rect),
        };
        match sheet::show(
            &mut ui.new_child(UiBuilder::new().id_salt("sheet").max_rect(room)),
            art,
            self.zoom,
            chosen,
            mark,
        ) {
            Some(Touch::Click(place, within))
                if self.page == Page::Terrains
                    && self.terrains.toggle(
                        cx,
                        subject,
                        art.sheet.number(place.as_uvec2()),
                        within,
                    ) => {}
            Some(Touch::Click(place, _)) => {
                self.choose(cx, subject, art, Area::between(place, place))
            }
            Some(Touch::Drag(area)) => self.choose(cx, subject, art, area),
            None => {}
        }

        ui.painter()
            .vline(side.left(), side.y_range(), Stroke::new(1.0, colors.border));
        let mut ui = ui.new_child(
            UiBuilder::new()
                .id_salt("side")
                .max_rect(side.shrink2(vec2(space::XS, 0.0))),
        );
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(&mut ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                match self.page {
                    Page::Paint => brushes(ui, cx, subject),
                    Page::Details => self.details.show(ui, cx, subject, art, chosen),
                    Page::Terrains => self.terrains.show(ui, cx, subject, art, chosen),
                }
            });
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context, subject: &Subject) {
        let pages = [
            Segment::new(Page::Paint, "Paint"),
            Segment::new(Page::Details, "Details"),
            Segment::new(Page::Terrains, "Terrains"),
        ];
        self.page = segmented(ui, &self.page, pages).unwrap_or(self.page);
        let modes = MODES.map(|(_, id, ..)| id);
        for group in [
            &modes[..],
            &["tiles.erase"],
            &["tiles.flip_x", "tiles.flip_y", "tiles.turn"],
        ] {
            ui.add_space(space::S);
            for id in group {
                cx.action_button(ui, id);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() < 4.0 * size::HEADER {
                return;
            }
            for (icon, label, factor) in [
                (icons::MAGNIFYING_GLASS_PLUS, "Enlarge the sheet", 1.5),
                (icons::MAGNIFYING_GLASS_MINUS, "Shrink the sheet", 1.0 / 1.5),
            ] {
                if ui.add(IconButton::new(icon, label)).clicked() {
                    self.zoom = (self.zoom * factor).clamp(ZOOMS[0], ZOOMS[1]);
                }
            }
            cx.action_button(ui, "tiles.add_layer");
            let node = cx
                .view()
                .and_then(|view| view.node(subject.layer.as_ref()?));
            if let Some(name) = node.map(|node| entity_name(&node)) {
                ui.add(
                    egui::Label::new(egui::RichText::new(format!("On {name}")).weak()).truncate(),
                );
            }
        });
    }

    fn choose(&self, cx: &mut Context, subject: &Subject, art: &Art, area: Area) {
        let kit = cx.stash.entry::<Kit>();
        kit.chosen = Some(area);
        kit.stamp = Stamp::of(area, |place| {
            Some(Cell::new(art.sheet.number(place.as_uvec2())))
        });
        if self.page == Page::Paint {
            paint_with(cx, subject, None);
        }
    }
}

fn paint_with(cx: &mut Context, subject: &Subject, terrain: Option<String>) {
    let kit = cx.stash.entry::<Kit>();
    kit.terrain = terrain;
    kit.resume();
    if subject.layer.is_some() && cx.tool() != TOOL {
        cx.choose_tool(TOOL);
    }
}

/// The stamp and each terrain, of which one is painted.
fn brushes(ui: &mut Ui, cx: &mut Context, subject: &Subject) {
    caption(ui, "Paint with");
    let kit = cx.stash.entry::<Kit>();
    let detail = match kit.stamp.size().to_array() {
        [1, 1] => format!("tile {}", kit.stamp.rows().concat()),
        [across, down] => format!("{across} × {down}"),
    };
    let row = ListRow::new("stamp", "Selected tiles")
        .icon(icons::SELECTION)
        .detail(&detail);
    let mut picked = row
        .selected(kit.terrain.is_none())
        .show(ui)
        .response
        .clicked()
        .then_some(None);
    for (index, terrain) in subject.set.terrains.iter().enumerate() {
        let detail = count(terrain.tiles.len(), "tile");
        let row = ListRow::new(index, &terrain.name)
            .icon(icons::MOUNTAINS)
            .detail(&detail);
        if row
            .selected(kit.terrain.as_ref() == Some(&terrain.name))
            .show(ui)
            .response
            .clicked()
        {
            picked = Some(Some(terrain.name.clone()));
        }
    }
    if subject.set.terrains.is_empty() {
        advice(
            ui,
            "A terrain chooses its own edges and corners. Make one on the Terrains page.",
        );
    }
    if let Some(terrain) = picked {
        paint_with(cx, subject, terrain);
    }
}

/// Faint words that say what to do.
pub(super) fn advice(ui: &mut Ui, text: &str) {
    egui::Frame::NONE
        .inner_margin(space::S)
        .show(ui, |ui| ui.weak(text));
}
