//! A swatch that opens a colour picker.

use egui::{
    Color32, Id, Mesh, Popup, PopupCloseBehavior, Rect, Response, Sense, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo, WidgetType,
    ecolor::{hsv_from_rgb, rgb_from_hsv},
    vec2,
};

use super::{Edit, Edited, MIXED, PADDING, TextField, VectorField, allocate, field_fill};
use crate::{
    theme::{font, palette, size, space},
    widgets::paint,
};

const PICKER_WIDTH: f32 = 272.0;
const BAR_HEIGHT: f32 = 12.0;

/// Red, green, blue and alpha.
type Rgba = [f32; 4];
/// Hue, saturation, value and alpha.
type Hsva = [f32; 4];

/// An editor for a colour: sRGB red, green and blue, then alpha, not premultiplied.
#[must_use = "call show"]
pub struct ColorField<'a> {
    label: &'a str,
    value: Rgba,
    mixed: bool,
}

impl<'a> ColorField<'a> {
    /// A swatch called `label` that shows `value`.
    pub fn new(label: &'a str, value: [f32; 4]) -> Self {
        Self {
            label,
            value,
            mixed: false,
        }
    }

    /// Shows a dash, because the things being edited disagree.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Draws the swatch, and the picker while it is open. Each drag in the picker is one edit.
    pub fn show(self, ui: &mut Ui) -> Edited<[f32; 4]> {
        let mut rest = allocate(ui, None);
        let id = ui.id().with(("color", self.label));
        let response = ui.interact(rest, id, Sense::click());
        let text = if self.mixed {
            MIXED.to_owned()
        } else {
            hex(self.value)
        };
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(WidgetType::ColorButton, ui.is_enabled(), self.label)
        });
        paint::fill(ui, rest, field_fill(ui, response.hovered()));
        if !self.mixed {
            let width = (rest.width() - 88.0).clamp(size::FIELD, 56.0);
            let swatch = paint::take_left(&mut rest, width).shrink(3.0);
            checkers(ui, swatch);
            ui.painter().rect_filled(swatch, 0, shown(self.value));
            let [r, g, b, _] = self.value;
            ui.painter().rect_filled(
                swatch.with_max_x(swatch.center().x),
                0,
                shown([r, g, b, 1.0]),
            );
            let edge = Stroke::new(1.0, palette(ui).border_strong);
            ui.painter()
                .rect_stroke(swatch.expand(1.0), 2, edge, StrokeKind::Inside);
        }
        paint::take_left(&mut rest, PADDING);
        paint::text(ui, rest, &text, font::mono(), palette(ui).text);
        paint::focus_ring(ui, &response);

        let popup = Popup::from_toggle_button_response(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .gap(space::XS)
            .show(|ui| self.picker(ui, id));
        Edited {
            edit: popup.and_then(|popup| popup.inner),
            response,
        }
    }

    fn picker(&self, ui: &mut Ui, id: Id) -> Option<Edit<Rgba>> {
        ui.set_width(PICKER_WIDTH);
        ui.spacing_mut().item_spacing.y = space::S;
        // Grey has no hue and black no saturation, so the picker remembers where its markers were.
        let same = |hsva: &Hsva| {
            to_rgba(*hsva)
                .iter()
                .zip(self.value)
                .all(|(a, b)| (a - b).abs() < 2e-3)
        };
        let kept = ui.data(|data| data.get_temp::<Hsva>(id)).filter(same);
        let [h, s, v, a] = kept.unwrap_or_else(|| to_hsva(self.value));

        let shade = |at: Vec2| [h, at.x, 1.0 - at.y, a];
        let opaque = |[h, s, v, _]: Hsva| [h, s, v, 1.0];
        let square = pad(
            ui,
            "Saturation and brightness",
            144.0,
            vec2(s, 1.0 - v),
            |at| opaque(shade(at)),
        );
        let hue = pad(ui, "Hue", BAR_HEIGHT, vec2(h, 0.5), |at| {
            [at.x, 1.0, 1.0, 1.0]
        });
        let alpha = pad(ui, "Opacity", BAR_HEIGHT, vec2(a, 0.5), |at| {
            [h, s, v, at.x]
        });
        let dragged = square
            .map(|edit| edit.map(shade))
            .or(hue.map(|edit| edit.map(|at| [at.x, s, v, a])))
            .or(alpha.map(|edit| edit.map(|at| [h, s, v, at.x])));
        if let Some(hsva) = dragged.and_then(Edit::value) {
            ui.data_mut(|data| data.insert_temp(id, hsva));
        }

        let channels = VectorField::new(self.label, &self.value)
            .letters(["R", "G", "B", "A"])
            .each(|channel| channel.limits(Some(0.0), None).speed(0.004))
            .show(ui);
        let with_channel = |(index, channel): (usize, f32)| {
            let [r, g, b, a]: Rgba =
                std::array::from_fn(|i| if i == index { channel } else { self.value[i] });
            [r, g, b, a.min(1.0)]
        };
        let typed = TextField::new("Hex", &hex(self.value))
            .monospace()
            .show(ui)
            .committed();
        dragged
            .map(|edit| edit.map(to_rgba))
            .or(channels.edit.map(|edit| edit.map(with_channel)))
            .or(typed.and_then(|text| from_hex(&text)).map(Edit::Committed))
    }
}

/// A gradient with a marker to drag. Positions run from 0 to 1 across and down.
fn pad(
    ui: &mut Ui,
    label: &str,
    height: f32,
    marker: Vec2,
    color_at: impl Fn(Vec2) -> Hsva,
) -> Option<Edit<Vec2>> {
    const COLUMNS: u32 = 24;
    let (_, rect) = ui.allocate_space(vec2(PICKER_WIDTH, height));
    let response = ui.interact(rect, ui.id().with(label), Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, marker.x.into(), label));
    checkers(ui, rect);
    let rows = if height > BAR_HEIGHT { 12 } else { 1 };
    let mut mesh = Mesh::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=COLUMNS).map(move |column| (row, column))) {
        let at = vec2(column as f32 / COLUMNS as f32, row as f32 / rows as f32);
        mesh.colored_vertex(rect.lerp_inside(at), shown(to_rgba(color_at(at))));
        if row < rows && column < COLUMNS {
            let (here, below) = (
                row * (COLUMNS + 1) + column,
                (row + 1) * (COLUMNS + 1) + column,
            );
            mesh.add_triangle(here, here + 1, below);
            mesh.add_triangle(here + 1, below, below + 1);
        }
    }
    ui.painter().add(mesh);
    let center = rect.lerp_inside(marker.clamp(Vec2::ZERO, Vec2::splat(1.0)));
    ui.painter().circle_stroke(
        center,
        6.0,
        Stroke::new(1.0, Color32::from_black_alpha(160)),
    );
    ui.painter()
        .circle_stroke(center, 4.0, Stroke::new(2.0, Color32::WHITE));
    drag(ui, &response)
}

fn drag(ui: &Ui, response: &Response) -> Option<Edit<Vec2>> {
    let rect = response.rect;
    let place = |pointer: egui::Pos2| {
        ((pointer - rect.min) / rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0))
    };
    let at = ui.ctx().pointer_interact_pos().map(place);
    if response.dragged() {
        let moved = response.drag_started() || response.drag_delta() != Vec2::ZERO;
        return at.filter(|_| moved).map(Edit::Changing);
    }
    if response.drag_stopped() && ui.input(|input| input.pointer.any_down()) {
        return Some(Edit::Cancelled);
    }
    // On a slow frame the press and the release arrive together, and no drag is seen.
    let tapped = response.contains_pointer()
        && ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
    at.filter(|_| response.drag_stopped() || tapped)
        .map(Edit::Committed)
}

fn checkers(ui: &Ui, rect: Rect) {
    let painter = ui.painter().with_clip_rect(rect);
    painter.rect_filled(rect, 0, Color32::from_gray(200));
    let side = rect.height() / 2.0;
    for column in 0..(rect.width() / side).ceil() as u32 {
        let corner = rect.min + vec2(column as f32, (column % 2) as f32) * side;
        painter.rect_filled(
            Rect::from_min_size(corner, Vec2::splat(side)),
            0,
            Color32::from_gray(130),
        );
    }
}

fn to_hsva([r, g, b, a]: Rgba) -> Hsva {
    let (h, s, v) = hsv_from_rgb([r, g, b]);
    [h, s, v, a]
}

/// Three decimals tell all 256 levels apart and keep files readable.
fn to_rgba([h, s, v, a]: Hsva) -> Rgba {
    let [r, g, b] = rgb_from_hsv((h, s, v));
    [r, g, b, a].map(|channel| (channel * 1000.0).round() / 1000.0)
}

fn bytes(color: Rgba) -> [u8; 4] {
    color.map(|channel| (channel * 255.0).round() as u8)
}

fn shown(color: Rgba) -> Color32 {
    let [r, g, b, a] = bytes(color);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

fn hex(color: Rgba) -> String {
    match bytes(color) {
        [r, g, b, 255] => format!("#{r:02X}{g:02X}{b:02X}"),
        [r, g, b, a] => format!("#{r:02X}{g:02X}{b:02X}{a:02X}"),
    }
}

fn from_hex(text: &str) -> Option<Rgba> {
    let digits = text
        .trim()
        .trim_start_matches('#')
        .chars()
        .map(|c| c.to_digit(16));
    let digits: Vec<u32> = digits.collect::<Option<_>>()?;
    let levels: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits
            .chunks(2)
            .map(|pair| pair.iter().fold(0, |n, digit| n * 16 + digit))
            .collect(),
        _ => return None,
    };
    Some(std::array::from_fn(|i| {
        levels.get(i).map_or(1.0, |level| *level as f32 / 255.0)
    }))
}
