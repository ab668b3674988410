//! The page that says which tiles make up each terrain, and where its ground goes on from each.

use dunlin_core::tiles::{Area, Neighbours, TileTerrain};
use egui::{Painter, Rect, Ui, vec2};
use glam::{IVec2, Vec2};
use serde_json::json;

use super::{
    Kit,
    panel::advice,
    subject::{Art, Subject},
};
use crate::{
    Context,
    theme::{Tone, icons, size, space},
    viewport::colors,
    widgets::{Button, Dropdown, IconButton, PropertyRow, TextField},
};

#[derive(Default)]
pub(super) struct Terrains {
    /// The index of the one that is being edited.
    index: usize,
}

fn change(
    cx: &mut Context,
    subject: &Subject,
    title: &str,
    edit: impl FnOnce(&mut Vec<TileTerrain>),
) {
    let mut all = subject.set.terrains.clone();
    edit(&mut all);
    subject.set(cx, title, [("terrains", json!(all))]);
}

/// Takes the tiles for a patch of ground: each is joined to those beside it in the block.
fn add_block(terrain: &mut TileTerrain, art: &Art, block: Area) {
    for place in block.cells() {
        let joined = Neighbours::of(|way| block.contains(place + way));
        terrain
            .tiles
            .insert(art.sheet.number(place.as_uvec2()), joined.to_string());
    }
}

impl Terrains {
    fn current<'a>(&self, subject: &'a Subject) -> Option<&'a TileTerrain> {
        subject.set.terrains.get(self.index)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        subject: &Subject,
        art: &Art,
        chosen: Option<Area>,
    ) {
        let names: Vec<&str> = subject
            .set
            .terrains
            .iter()
            .map(|terrain| &*terrain.name)
            .collect();
        self.index = self.index.min(names.len().saturating_sub(1));
        let index = self.index;
        ui.add_space(space::XS);
        if let Some(terrain) = self.current(subject) {
            PropertyRow::new("Terrain").show(ui, |ui| {
                let width = ui.available_width() - size::FIELD - ui.spacing().item_spacing.x;
                self.index = Dropdown::new("Terrain", &names, index)
                    .width(width)
                    .show(ui)
                    .committed()
                    .unwrap_or(index);
                if ui
                    .add(IconButton::new(icons::TRASH, "Delete the terrain").small())
                    .clicked()
                {
                    change(cx, subject, "Delete terrain", |all| drop(all.remove(index)));
                }
            });
            let row = PropertyRow::new("Name").show(ui, |ui| {
                TextField::new("Terrain name", &terrain.name).show(ui)
            });
            match row.inner.committed().filter(|name| *name != terrain.name) {
                Some(name) if name.is_empty() || names.contains(&&*name) => {
                    cx.toast(Tone::Warning, "Each terrain needs a name of its own.")
                }
                Some(name) => {
                    let painted = &mut cx.stash.entry::<Kit>().terrain;
                    if painted.as_ref() == Some(&terrain.name) {
                        *painted = Some(name.clone());
                    }
                    change(cx, subject, "Rename terrain", |all| all[index].name = name);
                }
                None => {}
            }
        }
        ui.add_space(space::XS);
        let refusal = chosen
            .is_none()
            .then_some("Drag across a patch of ground first");
        ui.horizontal(|ui| {
            ui.add_space(space::S);
            let new = Button::new("New terrain")
                .icon(icons::PLUS)
                .small()
                .tooltip("Makes a terrain of the selected tiles");
            if let (true, Some(block)) = (ui.add(new.disabled_because(refusal)).clicked(), chosen) {
                let name = (1..)
                    .map(|number| format!("Terrain {number}"))
                    .find(|name| !names.contains(&&**name))
                    .unwrap_or_default();
                let mut terrain = TileTerrain {
                    name: name.clone(),
                    ..TileTerrain::default()
                };
                add_block(&mut terrain, art, block);
                change(cx, subject, "Add terrain", |all| all.push(terrain));
                (self.index, cx.stash.entry::<Kit>().terrain) = (names.len(), Some(name));
            }
            let add = Button::new("Add selected tiles")
                .small()
                .disabled_because(refusal);
            if let (true, Some(block)) = (!names.is_empty() && ui.add(add).clicked(), chosen) {
                change(cx, subject, "Add tiles to terrain", |all| {
                    add_block(&mut all[index], art, block)
                });
            }
        });
        advice(
            ui,
            match names.is_empty() {
                true => {
                    "Drag across a patch of ground with its edges, such as three tiles by three, and make a terrain of it."
                }
                false => {
                    "Click the sides and corners where the ground goes on. A click in the middle takes a tile out."
                }
            },
        );
    }

    /// Acts on a click in one ninth of a tile, and returns whether that tile is the terrain's.
    pub fn toggle(&self, cx: &mut Context, subject: &Subject, tile: u32, within: Vec2) -> bool {
        let Some(text) = self
            .current(subject)
            .and_then(|terrain| terrain.tiles.get(&tile))
        else {
            return false;
        };
        let (before, clicked) = (
            text.parse::<Neighbours>().unwrap_or_default(),
            (within * 3.0)
                .as_ivec2()
                .clamp(IVec2::ZERO, IVec2::splat(2))
                - 1,
        );
        change(cx, subject, "Change terrain", |all| {
            let tiles = &mut all[self.index].tiles;
            match clicked {
                IVec2::ZERO => tiles.remove(&tile),
                _ => tiles.insert(
                    tile,
                    Neighbours::of(|way| before.has(way) != (way == clicked)).to_string(),
                ),
            };
        });
        true
    }

    pub fn mark(&self, painter: &Painter, subject: &Subject, tile: u32, rect: Rect) {
        let Some(text) = self
            .current(subject)
            .and_then(|terrain| terrain.tiles.get(&tile))
        else {
            return;
        };
        let (joined, ninth) = (
            text.parse::<Neighbours>().unwrap_or_default(),
            rect.size() / 3.0,
        );
        for way in Neighbours::WAYS
            .into_iter()
            .filter(|way| joined.has(*way))
            .chain([IVec2::ZERO])
        {
            let part = Rect::from_center_size(
                rect.center() + vec2(way.x as f32, way.y as f32) * ninth,
                ninth,
            );
            painter.rect_filled(
                part.shrink(0.5),
                0,
                colors()
                    .accent
                    .gamma_multiply(if way == IVec2::ZERO { 0.9 } else { 0.55 }),
            );
        }
    }
}
