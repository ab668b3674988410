//! Where a text went wrong, and the causes that lie outside RON's grammar.

use super::FORMAT;
use crate::{Diagnostic, Position, Value, wording::shortened};

/// The line and column of a byte offset.
pub(crate) fn position(text: &str, offset: usize) -> Position {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let starts_character = |byte: &&u8| **byte & 0xc0 != 0x80;
    Position {
        line: memchr::memchr_iter(b'\n', before).count() + 1,
        column: before[line_start..].iter().filter(starts_character).count() + 1,
    }
}

/// Whether a file that starts with these bytes is the pointer that Git LFS leaves for its content.
pub fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// The real cause of a syntax error, if git put something into the text that is not RON at all.
pub(super) fn left_by_git(text: &str) -> Option<Diagnostic> {
    let bytes = text.as_bytes();
    if is_lfs_pointer(bytes) {
        let message = "this is a Git LFS pointer, not the file itself; run `git lfs pull`";
        return Some(Diagnostic::error("lfs_pointer", message).at(position(text, 0)));
    }
    let marker = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
        .into_iter()
        .find_map(|marker| {
            memchr::memmem::find_iter(bytes, marker).find(|&at| {
                (at == 0 || bytes[at - 1] == b'\n')
                    && bytes.get(at + 7).is_none_or(u8::is_ascii_whitespace)
            })
        })?;
    let message = "the file holds the markers of an unresolved merge conflict; \
        keep one side and delete the markers";
    Some(Diagnostic::error("merge_conflict", message).at(position(text, marker)))
}

/// The real cause of a syntax error, if a comment has run on because no line ends in LF.
pub(super) fn old_line_ends(text: &str) -> Option<Diagnostic> {
    let comment = text.find("//")?;
    let (cr, lf) = (text[comment..].find('\r')?, text[comment..].find('\n'));
    let message = "the lines end in CR alone, so this comment never ends; \
        save the file with LF or CR LF line ends";
    lf.is_none_or(|lf| lf > cr + 1)
        .then(|| Diagnostic::error("encoding", message).at(position(text, comment)))
}

/// Refuses a `format` that this version cannot read.
pub(crate) fn check_format(format: &Value) -> Result<(), Diagnostic> {
    match format.as_f64() {
        Some(number) if number == f64::from(FORMAT) => Ok(()),
        Some(number) if number > f64::from(FORMAT) => Err(Diagnostic::error(
            "newer_format",
            format!(
                "the file has format {format}, from a newer version of Dunlin; \
                this version reads format {FORMAT}"
            ),
        )),
        _ => Err(Diagnostic::error(
            "type_mismatch",
            format!(
                "format is the number {FORMAT}, not {}",
                shortened(&format.to_string())
            ),
        )),
    }
}
