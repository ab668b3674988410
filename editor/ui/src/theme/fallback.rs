//! Borrows a font from the system when text has a character that the editor's own fonts lack.
//!
//! System fonts are large and slow to list, so nothing is read until such a character is drawn, and
//! then it is read on another thread.

use std::{
    collections::HashSet,
    sync::{Arc, OnceLock},
};

use egui::{
    Context, FontData, Shape,
    epaint::{
        ClippedShape,
        text::{FontInsert, FontPriority, InsertFontFamily},
    },
};
use skrifa::{FontRef, MetadataProvider as _};

#[derive(Default)]
pub(super) struct Fallback {
    seen: HashSet<char>,
    system: Arc<OnceLock<fontdb::Database>>,
}

impl Fallback {
    /// Starts looking for the characters in `shapes` that no loaded font has.
    pub(super) fn cover(&mut self, ctx: &Context, shapes: &[ClippedShape]) {
        let mut missing = Vec::new();
        for clipped in shapes {
            self.collect_unseen(&clipped.shape, &mut missing);
        }
        if missing.is_empty() {
            return;
        }
        ctx.fonts(|fonts| {
            for data in fonts.definitions().font_data.values() {
                missing = lacking(&data.font, data.index, &missing);
            }
        });
        if missing.is_empty() {
            return;
        }
        let (ctx, system) = (ctx.clone(), Arc::clone(&self.system));
        let search = move || borrow_fonts(&ctx, system.get_or_init(system_fonts), missing);
        if let Err(error) = std::thread::Builder::new()
            .name("fonts".into())
            .spawn(search)
        {
            tracing::warn!("cannot search the system's fonts: {error}");
        }
    }

    fn collect_unseen(&mut self, shape: &Shape, unseen: &mut Vec<char>) {
        match shape {
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                let drawn = text.galley.text().chars().filter(|c| !c.is_control());
                unseen.extend(drawn.filter(|c| self.seen.insert(*c)));
            }
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.collect_unseen(shape, unseen);
                }
            }
            _ => {}
        }
    }
}

fn system_fonts() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
}

/// Those of `wanted` that a font cannot draw. egui draws outlines only, so a bitmap does not count.
fn lacking(font: &[u8], index: u32, wanted: &[char]) -> Vec<char> {
    let Ok(font) = FontRef::from_index(font, index) else {
        return wanted.to_vec();
    };
    let (map, outlines) = (font.charmap(), font.outline_glyphs());
    let has = |c: char| {
        map.map(c)
            .is_some_and(|glyph| outlines.get(glyph).is_some())
    };
    wanted.iter().copied().filter(|c| !has(*c)).collect()
}

fn borrow_fonts(ctx: &Context, system: &fontdb::Database, mut missing: Vec<char>) {
    let mut faces: Vec<_> = system.faces().collect();
    // The faces that sit best beside Inter come first.
    faces.sort_by_key(|face| {
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(fontdb::Weight::NORMAL.0),
            face.monospaced,
            !face.post_script_name.contains("Sans"),
            face.post_script_name.clone(),
        )
    });
    for face in faces {
        if missing.is_empty() {
            break;
        }
        system.with_face_data(face.id, |bytes, index| {
            let rest = lacking(bytes, index, &missing);
            if rest.len() == missing.len() {
                return;
            }
            missing = rest;
            let mut data = FontData::from_owned(bytes.to_vec());
            data.index = index;
            let families = super::font::text_families().map(|family| InsertFontFamily {
                family,
                priority: FontPriority::Lowest,
            });
            ctx.add_font(FontInsert::new(
                &face.post_script_name,
                data,
                families.into(),
            ));
            ctx.request_repaint();
        });
    }
}
