//! Fonts. Bevy loads any bytes as one, and then draws no text.

use dunlin_data::pack::converted::Refusal;
use skrifa::{
    FontRef, Tag,
    raw::{ReadError, TableProvider},
};

use super::{Decoded, Decoding, cut_short, damaged};

/// The tables that hold glyphs, as outlines or as pictures.
const GLYPHS: [&[u8; 4]; 6] = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"EBDT", b"sbix"];

pub(super) fn decode(bytes: &[u8]) -> Decoding {
    if bytes.starts_with(b"wOF") {
        let words = "is a web font (WOFF), which Bevy does not read; use its TTF or OTF file";
        return Err(Refusal::Unsupported(words.into()));
    }
    let font = FontRef::from_index(bytes, 0).map_err(|error| match error {
        ReadError::OutOfBounds => cut_short(),
        _ => damaged("it is neither TrueType nor OpenType"),
    })?;
    let tables = font.table_directory().table_records();
    let mut ends = tables
        .iter()
        .map(|it| u64::from(it.offset()) + u64::from(it.length()));
    if tables.is_empty() || ends.any(|end| end > bytes.len() as u64) {
        return Err(cut_short());
    }
    let needed = [
        font.head().err(),
        font.maxp().err(),
        font.cmap().err(),
        font.hhea().err(),
        font.hmtx().err(),
    ];
    if let Some(error) = needed.into_iter().flatten().next() {
        return Err(damaged(error));
    }
    match GLYPHS
        .iter()
        .any(|tag| font.table_data(Tag::new(tag)).is_some())
    {
        true => Ok(Decoded::default()),
        false => Err(damaged("it has no glyphs")),
    }
}
