//! The text styles: Inter in two weights, a monospace and the icons.

use std::sync::{Arc, LazyLock};

use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};

static STRONG: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("strong".into()));
static ICONS: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("icons".into()));

/// Names, labels and values.
pub fn body() -> FontId {
    FontId::proportional(12.5)
}

/// Captions, units and shortcuts.
pub fn small() -> FontId {
    FontId::proportional(11.0)
}

/// Code, paths in logs and raw values.
pub fn mono() -> FontId {
    FontId::monospace(11.5)
}

/// The title of a section.
pub fn strong(ctx: &Context) -> FontId {
    semibold(ctx, body().size)
}

/// The title of a dialog or a page.
pub fn heading(ctx: &Context) -> FontId {
    semibold(ctx, 15.0)
}

/// The heavier weight at any size.
pub fn semibold(ctx: &Context, size: f32) -> FontId {
    FontId::new(size, loaded(ctx, &STRONG))
}

/// An icon by itself, whose line is as high as the icon and so centres exactly.
pub fn icon(ctx: &Context, size: f32) -> FontId {
    FontId::new(size, loaded(ctx, &ICONS))
}

/// egui panics on a family that it has not loaded, as in the pass that applies the theme.
fn loaded(ctx: &Context, family: &FontFamily) -> FontFamily {
    if ctx.fonts(|fonts| fonts.definitions().families.contains_key(family)) {
        family.clone()
    } else {
        FontFamily::Proportional
    }
}

/// The families that show users' text.
pub(super) fn text_families() -> [FontFamily; 3] {
    [
        FontFamily::Proportional,
        FontFamily::Monospace,
        STRONG.clone(),
    ]
}

pub(super) fn definitions() -> FontDefinitions {
    let files: [(&str, &'static [u8]); 3] = [
        (
            "Inter",
            include_bytes!("../../../../assets/fonts/Inter-Regular.otf"),
        ),
        (
            "Inter SemiBold",
            include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"),
        ),
        ("Phosphor", egui_phosphor::Variant::Regular.font_bytes()),
    ];
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in files {
        let data = Arc::new(FontData::from_static(bytes));
        fonts.font_data.insert(name.to_owned(), data);
    }
    let stock = fonts
        .families
        .remove(&FontFamily::Proportional)
        .unwrap_or_default();
    let chain = |first: &[&str]| -> Vec<String> {
        let first = first.iter().map(|name| (*name).to_owned());
        first.chain(stock.iter().cloned()).collect()
    };
    fonts.families.extend([
        (FontFamily::Proportional, chain(&["Inter", "Phosphor"])),
        (STRONG.clone(), chain(&["Inter SemiBold", "Phosphor"])),
        (ICONS.clone(), chain(&["Phosphor", "Inter"])),
    ]);
    let monospace = fonts.families.entry(FontFamily::Monospace).or_default();
    monospace.push("Inter".to_owned());
    fonts
}
