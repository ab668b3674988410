//! Picking a sprite from a sheet, by its cell.

mod grid;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use dunlin_core::commands::FieldSet;
use dunlin_data::{AssetPath, EntityId, FieldPath, Value};
use egui::{
    Color32, Pos2, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};
use serde_json::{Value as Json, json};

pub(crate) use self::grid::guess_cut;
use self::grid::{Cell, Grid};
use crate::{
    Context,
    actions::{Action, needs},
    create,
    dialogs::{Flow, Modal},
    panels::ids,
    picture::{self, Loaded},
    shell::Stored,
    theme::{Tone, icons, palette, size},
    widgets::{
        Button, Dialog, NumberField, Progress, PropertyRow, VectorField, dialog_buttons, notice,
        paint,
    },
};

const SPRITE: &str = "bevy.Sprite";

/// Lines closer than this would hide the image.
const FINEST_GRID: f32 = 6.0;

pub(super) fn action() -> Action {
    let pick = |cx: &mut Context| {
        image_of_selection(cx)
            .into_iter()
            .for_each(|image| open(cx, image))
    };
    Action::new("sprite.pick_cell", "Pick the sprite's cell…", pick)
        .icon(icons::GRID_FOUR)
        .menu("Edit", "arrange")
        .needs(|cx| {
            needs::that(
                image_of_selection(cx).is_some(),
                "Select a sprite that has an image",
            )
        })
}

fn sprite(cx: &Context, id: &EntityId) -> Option<Value> {
    let component = cx.session.schema().component(SPRITE)?;
    Some(cx.view()?.node(id)?.component(component)?.value())
}

fn inside_option(value: &Value) -> Option<&Value> {
    match value {
        Value::Option(inner) => inner.as_deref(),
        other => Some(other),
    }
}

fn image_of_selection(cx: &Context) -> Option<AssetPath> {
    let sprite = sprite(cx, cx.documents.selection().primary()?)?;
    inside_option(sprite.field("image")?)?
        .as_str()?
        .parse()
        .ok()
}

/// The part of `image` that the selected sprite shows.
fn rect_of_selection(cx: &Context, image: &AssetPath) -> Option<[[f32; 2]; 2]> {
    let sprite = sprite(cx, cx.documents.selection().primary()?)?;
    let rect = inside_option(sprite.field("rect")?)
        .filter(|_| image_of_selection(cx).as_ref() == Some(image))?;
    Some([
        rect.field("min")?.as_floats()?,
        rect.field("max")?.as_floats()?,
    ])
}

struct Sheet {
    image: AssetPath,
    loaded: Rc<RefCell<Option<Loaded>>>,
    /// The content of `.dunlin/sheets.ron`: how each image was last cut.
    grids: Stored<BTreeMap<AssetPath, Grid>>,
    /// Two opposite corners of the chosen block.
    chosen: Option<(Cell, Cell)>,
    zoom: f32,
    started: bool,
}

pub(super) fn open(cx: &mut Context, image: AssetPath) {
    let grids = Stored::load(Some(cx.session.project().private().join("sheets.ron")));
    let loaded = Rc::new(RefCell::new(None));
    let slot = loaded.clone();
    picture::load(
        cx,
        ("sheet", "Reading the image"),
        &image,
        move |_, read| {
            slot.replace(Some(read));
        },
    );
    cx.dialog(Sheet {
        image,
        loaded,
        grids,
        chosen: None,
        zoom: 1.0,
        started: false,
    });
}

impl Modal for Sheet {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let (title, loaded) = (
            format!("Pick a cell of {}", self.image.file_name()),
            self.loaded.borrow().clone(),
        );
        let shown = Dialog::new(&title).width(760.0).show(ctx, |ui| {
            let mut picked = false;
            match &loaded {
                None => drop(ui.add(Progress::new("Reading the image", None))),
                Some(Err(cause)) => notice(
                    ui,
                    Tone::Error,
                    &format!("The image cannot be read: {cause}"),
                    |_| (),
                ),
                Some(Ok((texture, pixels))) => picked = self.body(ui, cx, texture, *pixels),
            }
            dialog_buttons(ui, |ui| self.buttons(ui, cx, picked))
        });
        let over = shown.inner || shown.dismissed;
        if over {
            self.grids.save();
        }
        Flow::closed_if(over)
    }
}

impl Sheet {
    /// Returns whether a cell was double-clicked.
    fn body(
        &mut self,
        ui: &mut Ui,
        cx: &Context,
        texture: &TextureHandle,
        pixels: [u32; 2],
    ) -> bool {
        let shown = rect_of_selection(cx, &self.image);
        let usual = || match shown {
            Some([min, max]) => Grid {
                size: [0, 1].map(|axis| (max[axis] - min[axis]) as u32),
                ..Grid::guess(pixels)
            },
            None => Grid::guess(pixels),
        };
        let before = self
            .grids
            .value
            .get(&self.image)
            .copied()
            .unwrap_or_else(usual)
            .fitted(pixels);
        let mut grid = before;
        if !std::mem::replace(&mut self.started, true) {
            let last = |max: [f32; 2]| grid.cell_at(pixels, max.map(|edge| edge - 1.0));
            self.chosen = shown.map(|[min, max]| (grid.cell_at(pixels, min), last(max)));
        }
        let height = (ui.ctx().content_rect().height() - 200.0).clamp(size::ROW * 5.0, 460.0);
        let picked = ui.horizontal_top(|ui| {
            let room = vec2((ui.available_width() - 260.0).max(size::ROW), height);
            let picked = ui
                .allocate_ui(room, |ui| self.canvas(ui, texture, pixels, grid, room))
                .inner;
            ui.vertical(|ui| self.settings(ui, &mut grid, pixels));
            picked
        });
        if grid.fitted(pixels) != before {
            self.chosen = None;
        }
        self.grids
            .value
            .insert(self.image.clone(), grid.fitted(pixels));
        picked.inner
    }

    fn settings(&mut self, ui: &mut Ui, grid: &mut Grid, pixels: [u32; 2]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let [across, down] = grid.counts(pixels);
        for (label, pair) in [
            ("Cell size", &mut grid.size),
            ("Offset", &mut grid.offset),
            ("Gap", &mut grid.gap),
        ] {
            let row =
                PropertyRow::new(label).show(ui, |ui| VectorField::new(label, &pair[..]).show(ui));
            if let Some((axis, value)) = row.inner.value() {
                pair[axis] = value;
            }
        }
        let zoom = NumberField::new("Zoom", self.zoom)
            .slider(1.0..=8.0)
            .range(1.0..=8.0)
            .unit("×");
        self.zoom = PropertyRow::new("Zoom")
            .show(ui, |ui| zoom.show(ui))
            .inner
            .value()
            .unwrap_or(self.zoom);
        ui.add_space(size::INDENT);
        ui.weak(format!(
            "{} × {} pixels, {across} × {down} cells",
            pixels[0], pixels[1]
        ));
        ui.add_space(size::INDENT);
        ui.weak("Click a cell, or drag across several.");
    }

    fn canvas(
        &mut self,
        ui: &mut Ui,
        texture: &TextureHandle,
        pixels: [u32; 2],
        grid: Grid,
        room: Vec2,
    ) -> bool {
        let (palette, whole) = (palette(ui), Vec2::from(pixels.map(|side| side as f32)));
        let scale = (room / whole).min_elem() * self.zoom;
        paint::fill(
            ui,
            Rect::from_min_size(ui.cursor().min, room),
            palette.canvas,
        );
        let area = ScrollArea::both().auto_shrink(false).max_height(room.y);
        let shown = area.show(ui, |ui| {
            let (_, space) = ui.allocate_space((whole * scale).max(room - Vec2::ONE));
            let rect = Rect::from_center_size(space.center(), whole * scale);
            let response = ui.interact(rect, ui.id().with("sheet"), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Sheet"));
            let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter().image(texture.id(), rect, all, Color32::WHITE);
            let on_screen = |a, b| {
                let [min, max] = grid
                    .corners(a, b)
                    .map(|corner| rect.min + Vec2::from(corner) * scale);
                Rect::from_min_max(min, max)
            };
            lines(ui, grid.counts(pixels), &on_screen);
            let cell_at = |at: Pos2| grid.cell_at(pixels, ((at - rect.min) / scale).into());
            let pressed = ui.input(|input| input.pointer.press_origin()).map(cell_at);
            if let Some(cell) = response.interact_pointer_pos().map(cell_at) {
                let kept = self
                    .chosen
                    .filter(|_| response.drag_stopped())
                    .map(|(first, _)| first);
                self.chosen = Some((pressed.or(kept).unwrap_or(cell), cell));
            } else if let Some(cell) = response.hover_pos().map(cell_at) {
                ui.painter().rect_filled(
                    on_screen(cell, cell),
                    0,
                    palette.accent.gamma_multiply(0.3),
                );
            }
            if let Some((a, b)) = self.chosen {
                ui.painter().rect_stroke(
                    on_screen(a, b),
                    0,
                    Stroke::new(2.0, palette.outline),
                    StrokeKind::Inside,
                );
            }
            response.double_clicked()
        });
        shown.inner
    }

    /// Returns whether the dialog is over.
    fn buttons(&self, ui: &mut Ui, cx: &mut Context, picked: bool) -> bool {
        let cut = self.grids.value.get(&self.image).zip(self.chosen);
        let rect = cut
            .map(|(grid, (a, b))| grid.corners(a, b))
            .map(|[min, max]| json!({"min": min, "max": max}));
        let refusal = needs::scene(cx)
            .err()
            .or(rect.is_none().then(|| "Click a cell first".to_owned()));
        let selected = cx.documents.selection().iter();
        let sprites: Vec<_> = selected
            .filter(|id| sprite(cx, id).is_some())
            .cloned()
            .collect();
        // A double click changes a sprite only if that shows this sheet already.
        let changes = image_of_selection(cx).as_ref() == Some(&self.image);
        let mut button = |label, is_main: bool| {
            let button = if is_main {
                Button::primary(label)
            } else {
                Button::new(label)
            };
            ui.add(button.disabled_because(refusal.as_deref()))
                .clicked()
                || (is_main && picked)
        };
        let change = !sprites.is_empty() && button("Use for the selected sprite", changes);
        let place = button("Place a new sprite", !changes);
        match rect {
            Some(rect) if change => self.change(cx, sprites, rect),
            Some(rect) if place => {
                create::place_cell(cx, &self.image, rect);
                cx.focus(ids::VIEWPORT);
            }
            _ => return ui.add(Button::new("Close")).clicked(),
        }
        true
    }

    fn change(&self, cx: &mut Context, entities: Vec<EntityId>, rect: Json) {
        let Some(document) = cx.documents.active().cloned() else {
            return;
        };
        let done = cx.session.transaction("Pick a cell", |session| {
            for (field, value) in [("image", json!(self.image)), ("rect", rect)] {
                session.run(FieldSet {
                    document: document.clone(),
                    entities: entities.clone(),
                    component: SPRITE.to_owned(),
                    field: FieldPath::default().field(field),
                    value,
                })?;
            }
            Ok(())
        });
        cx.report(done);
    }
}

fn lines(ui: &Ui, [across, down]: [u32; 2], on_screen: &dyn Fn(Cell, Cell) -> Rect) {
    if on_screen([0, 0], [0, 0]).size().min_elem() < FINEST_GRID || across == 0 || down == 0 {
        return;
    }
    let stroke = Stroke::new(1.0, palette(ui).text_faint.gamma_multiply(0.5));
    let columns = (0..across).map(|column| on_screen([column, 0], [column, down - 1]));
    let rows = (0..down).map(|row| on_screen([0, row], [across - 1, row]));
    for strip in columns.chain(rows) {
        ui.painter()
            .rect_stroke(strip, 0, stroke, StrokeKind::Middle);
    }
}
