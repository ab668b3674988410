//! Which characters a font has.

use std::sync::LazyLock;

use skrifa::{FontRef, MetadataProvider, string::StringId};

/// The first font in a font file, which is the one that a text is drawn in.
#[derive(Clone, Debug, Default)]
pub(super) struct Typeface {
    /// The names of its family, in lower case.
    families: Vec<String>,
    /// In order.
    characters: Vec<u32>,
}

impl Typeface {
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let font = FontRef::from_index(bytes, 0).ok()?;
        let mapped = font.charmap().mappings();
        let drawn = mapped.filter(|(_, glyph)| glyph.to_u32() != 0);
        // A damaged table may map every number there is.
        let mut characters: Vec<u32> = drawn.map(|it| it.0).take(char::MAX as usize).collect();
        characters.sort_unstable();
        let names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
        let families = names.into_iter().flat_map(|id| font.localized_strings(id));
        Some(Self {
            families: families.map(|it| it.to_string().to_lowercase()).collect(),
            characters,
        })
    }

    /// The font that the engine falls back on. It has all of ASCII, which is all that Bevy's default font has.
    pub(super) fn fallback() -> &'static Self {
        static INTER: LazyLock<Typeface> = LazyLock::new(|| {
            let bytes = include_bytes!("../../../../assets/fonts/Inter-Regular.otf");
            Typeface::read(bytes).unwrap_or_default()
        });
        &INTER
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.characters.binary_search(&character.into()).is_ok()
    }

    pub(super) fn is_of_family(&self, name: &str) -> bool {
        self.families.contains(&name.to_lowercase())
    }
}
