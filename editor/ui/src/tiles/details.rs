//! The page that gives the selected tiles collision, a surface and animation.

use dunlin_core::tiles::Area;
use dunlin_data::SURFACE_BASE;
use egui::{Align2, Color32, Painter, Rect, Shape, Stroke, Ui, vec2};
use serde_json::{Value as Json, json};

use super::{
    panel::advice,
    subject::{Art, Subject},
};
use crate::{
    Context,
    theme::{font, icons, size},
    viewport::colors,
    widgets::{Button, Dropdown, Edit, IconButton, NumberField, PropertyRow, caption},
    words::count,
};

const USUAL_SECONDS: f32 = 0.2;

/// The collisions that the page offers. Any other outline is typed into the inspector, or comes from Tiled.
fn collisions() -> [(&'static str, Json); 11] {
    let outline = |points: &[[f32; 2]]| json!({"Polygons": [points]});
    [
        ("None", json!("Empty")),
        ("Solid", json!("Solid")),
        ("One way", json!("OneWay")),
        ("Slope up", outline(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])),
        ("Slope down", outline(&[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]])),
        (
            "Gentle up, low",
            outline(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.5]]),
        ),
        (
            "Gentle up, high",
            outline(&[[0.0, 0.5], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]),
        ),
        (
            "Gentle down, high",
            outline(&[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.5]]),
        ),
        (
            "Gentle down, low",
            outline(&[[0.0, 0.5], [0.0, 1.0], [1.0, 1.0]]),
        ),
        (
            "Lower half",
            outline(&[[0.0, 0.5], [0.0, 1.0], [1.0, 1.0], [1.0, 0.5]]),
        ),
        (
            "Upper half",
            outline(&[[0.0, 0.0], [0.0, 0.5], [1.0, 0.5], [1.0, 0.0]]),
        ),
    ]
}

/// Whether a field of a tile has what every tile starts with.
fn is_plain(value: &Json) -> bool {
    value.is_null() || [json!("Empty"), json!(""), json!([]), json!({})].contains(value)
}

fn field<'a>(subject: &'a Subject, tile: u32, name: &str) -> Option<&'a Json> {
    subject
        .set
        .tiles
        .get(&tile)?
        .get(name)
        .filter(|value| !is_plain(value))
}

/// Sets one field of some tiles. A tile that is left plain is taken out of the list.
fn set(cx: &mut Context, subject: &Subject, tiles: &[u32], name: &str, value: &Json) {
    let mut all = subject.set.tiles.clone();
    for tile in tiles {
        all.entry(*tile).or_default()[name] = value.clone();
    }
    all.retain(|_, tile| {
        tile.as_object()
            .is_some_and(|fields| !fields.values().all(is_plain))
    });
    subject.set(cx, &format!("Set tile {name}"), [("tiles", json!(all))]);
}

#[derive(Default)]
pub(super) struct Details {
    /// The time of a frame while it is being scrubbed.
    scrubbed: Option<f32>,
}

impl Details {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        subject: &Subject,
        art: &Art,
        chosen: Option<Area>,
    ) {
        let Some(chosen) = chosen else {
            return advice(ui, "Click a tile, or drag across several.");
        };
        let tiles: Vec<u32> = chosen
            .cells()
            .map(|place| art.sheet.number(place.as_uvec2()))
            .collect();
        caption(
            ui,
            &if let [only] = tiles[..] {
                format!("Tile {only}")
            } else {
                count(tiles.len(), "tile")
            },
        );
        let choice = |ui: &mut Ui,
                      cx: &mut Context,
                      label: &str,
                      name: &str,
                      mut options: Vec<(String, Json)>| {
            let held = field(subject, tiles[0], name);
            let found = held.map_or(Some(0), |held| {
                options.iter().position(|(_, value)| value == held)
            });
            let current = found.unwrap_or(options.len());
            options.extend(
                held.filter(|_| found.is_none())
                    .map(|held| (held.as_str().unwrap_or("Custom").to_owned(), held.clone())),
            );
            let labels: Vec<&str> = options.iter().map(|(label, _)| &**label).collect();
            let mixed = tiles.iter().any(|tile| field(subject, *tile, name) != held);
            let row = PropertyRow::new(label).show(ui, |ui| {
                Dropdown::new(label, &labels, current).mixed(mixed).show(ui)
            });
            if let Some((_, value)) = row.inner.committed().and_then(|at| options.get(at)) {
                set(cx, subject, &tiles, name, value);
            }
        };
        choice(
            ui,
            cx,
            "Collision",
            "collision",
            collisions()
                .map(|(label, value)| (label.to_owned(), value))
                .into(),
        );
        let surfaces = surfaces(cx);
        choice(ui, cx, "Surface", "surface", surfaces);
        self.animation(ui, cx, subject, art, &tiles);
    }

    /// The animation of the first of the tiles.
    fn animation(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        subject: &Subject,
        art: &Art,
        tiles: &[u32],
    ) {
        let frames = field(subject, tiles[0], "frames").and_then(Json::as_array);
        let shown: Vec<u32> = frames
            .into_iter()
            .flatten()
            .filter_map(|frame| Some(frame["tile"].as_u64()? as u32))
            .collect();
        let timed = |tiles: &[u32], seconds: f32| {
            tiles
                .iter()
                .map(|tile| json!({"tile": tile, "seconds": seconds}))
                .collect::<Json>()
        };
        let mut new = None;
        PropertyRow::new("Animation").show(ui, |ui| {
            if shown.is_empty() {
                let button = Button::new("Animate")
                    .small()
                    .tooltip("The first selected tile shows each of them in turn");
                if ui
                    .add(button.disabled_because(
                        (tiles.len() < 2).then_some("Drag across the frames first"),
                    ))
                    .clicked()
                {
                    new = Some(timed(tiles, USUAL_SECONDS));
                }
                return;
            }
            if ui
                .add(IconButton::new(icons::TRASH, "Remove the animation").small())
                .clicked()
            {
                new = Some(json!([]));
            }
            for uv in shown.iter().filter_map(|tile| art.uv(*tile)) {
                if ui.available_width() >= size::FIELD {
                    let (_, rect) = ui.allocate_space(vec2(size::FIELD, size::FIELD));
                    ui.painter()
                        .image(art.texture.id(), rect, uv, Color32::WHITE);
                }
            }
        });
        if let Some(frames @ [first, ..]) = frames.map(Vec::as_slice) {
            let mixed = self.scrubbed.is_none()
                && frames
                    .iter()
                    .any(|frame| frame["seconds"] != first["seconds"]);
            let seconds = self
                .scrubbed
                .take()
                .unwrap_or(first["seconds"].as_f64().unwrap_or_default() as f32);
            let number = NumberField::new("Frame time", seconds)
                .range(0.01..=60.0)
                .speed(0.005)
                .unit("s")
                .mixed(mixed);
            match PropertyRow::new("Frame time")
                .show(ui, |ui| number.show(ui))
                .inner
                .edit
            {
                Some(Edit::Changing(seconds)) => self.scrubbed = Some(seconds),
                Some(Edit::Committed(seconds)) => new = Some(timed(&shown, seconds)),
                None if ui.ctx().dragged_id().is_some() => self.scrubbed = Some(seconds),
                _ => {}
            }
        }
        if let Some(frames) = new {
            set(cx, subject, &tiles[..1], "frames", &frames);
        }
    }
}

/// The layer's own surface, and then each surface property.
fn surfaces(cx: &Context) -> Vec<(String, Json)> {
    let tree = cx.session.library().properties();
    let mut found: Vec<_> = (tree.all().iter())
        .filter(|property| {
            tree.ancestry(property)
                .skip(1)
                .any(|above| above.name == SURFACE_BASE)
        })
        .map(|property| (property.name.to_string(), json!(property.reference())))
        .collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    [("The layer's".to_owned(), Json::Null)]
        .into_iter()
        .chain(found)
        .collect()
}

/// Shows on a tile of the sheet what sets it apart.
pub(super) fn mark(painter: &Painter, subject: &Subject, tile: u32, rect: Rect) {
    let (color, inner) = (colors().accent_text, rect.shrink(1.0));
    let fill = colors().accent.gamma_multiply(0.45);
    match field(subject, tile, "collision") {
        Some(solid) if solid == "Solid" => {
            painter.rect(
                inner,
                0,
                fill,
                Stroke::new(1.0, color),
                egui::StrokeKind::Inside,
            );
        }
        Some(ledge) if ledge == "OneWay" => {
            painter.rect_filled(inner.with_max_y(inner.top() + 4.0), 0, color);
        }
        Some(other) => {
            let outlines: Vec<Vec<[f32; 2]>> =
                serde_json::from_value(other["Polygons"].clone()).unwrap_or_default();
            for outline in outlines {
                let points = outline.into_iter().map(|point| {
                    inner.lerp_inside(egui::Vec2::from(point.map(|axis| axis.clamp(0.0, 1.0))))
                });
                painter.add(Shape::closed_line(
                    points.collect(),
                    Stroke::new(2.0, color),
                ));
            }
        }
        None => {}
    }
    for (name, icon, corner) in [
        ("frames", icons::PLAY, Align2::RIGHT_BOTTOM),
        ("surface", icons::SWATCHES, Align2::LEFT_BOTTOM),
    ] {
        if field(subject, tile, name).is_some() {
            let badge = corner.align_size_within_rect(vec2(12.0, 12.0), inner);
            painter.rect_filled(badge, 2, colors().backdrop);
            painter.text(
                badge.center(),
                Align2::CENTER_CENTER,
                icon,
                font::icon(painter.ctx(), 10.0),
                colors().text_strong,
            );
        }
    }
}
