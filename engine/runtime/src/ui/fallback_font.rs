//! The font for the characters that a text's own font lacks. Bevy's default font has only ASCII.

use std::sync::Arc;

use bevy::{
    prelude::*,
    text::{FontCx, detect_text_needs_rerender, load_font_assets_into_font_collection},
};
use fontique::{Blob, FontInfoOverride, Script};

static INTER: &[u8] = include_bytes!("../../../../assets/fonts/Inter-Regular.otf");

/// Not "Inter", or it would join a family of that name among the game's own fonts.
const FAMILY: &str = "Dunlin fallback";

/// The scripts that it covers, and Han, whose fonts the layout tries last for a text in any script.
const SCRIPTS: [&[u8; 4]; 4] = [b"Latn", b"Grek", b"Cyrl", b"Hani"];

pub(super) fn plugin(app: &mut App) {
    let register = register
        .after(load_font_assets_into_font_collection)
        .before(detect_text_needs_rerender);
    app.add_systems(PostUpdate, register);
}

/// Runs in every frame, since Bevy empties the collection whenever a font is unloaded.
fn register(mut fonts: If<ResMut<FontCx>>) {
    let collection = &mut fonts.bypass_change_detection().collection;
    if collection.family_id(FAMILY).is_some() {
        return;
    }
    let renamed = FontInfoOverride {
        family_name: Some(FAMILY),
        ..default()
    };
    let families = collection.register_fonts(Blob::new(Arc::new(INTER)), Some(renamed));
    for script in SCRIPTS {
        let ids = families.iter().map(|(id, _)| *id);
        collection.append_fallbacks(Script::from_bytes(*script), ids);
    }
}
