//! The encodings that people's editors save in.

use std::borrow::Cow;

use super::position;
use crate::{Diagnostic, limits};

/// How a file's text is stored, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8Marked,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8Marked,
            [0xff, 0xfe, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. The mark is left out.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    check_size(bytes)?;
    let text = match Encoding::of(bytes) {
        Encoding::Utf8 => utf8(bytes)?.into(),
        Encoding::Utf8Marked => utf8(&bytes[3..])?.into(),
        Encoding::Utf16Little => utf16(&bytes[2..], u16::from_le_bytes)?.into(),
        Encoding::Utf16Big => Cow::from(utf16(&bytes[2..], u16::from_be_bytes)?),
    };
    check_start(&text).map(|()| text)
}

/// As [`decode`], with no copy of a file that is plain UTF-8.
pub(crate) fn into_text(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    check_size(&bytes)?;
    match String::from_utf8(bytes) {
        Ok(text) if Encoding::of(text.as_bytes()) == Encoding::Utf8 => {
            check_start(&text).map(|()| text)
        }
        Ok(marked) => decode(marked.as_bytes()).map(Cow::into_owned),
        Err(other) => decode(other.as_bytes()).map(Cow::into_owned),
    }
}

fn check_size(bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.len() as u64 <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = limits::FILE_BYTES >> 20;
    let message = format!("the file is too large: the limit is {limit} MiB");
    Err(Diagnostic::error("too_large", message))
}

fn check_start(text: &str) -> Result<(), Diagnostic> {
    if text.bytes().take(2).all(|byte| byte != 0) {
        return Ok(());
    }
    let cause = "the file is binary, UTF-32, or UTF-16 without a byte order mark";
    Err(refuse("", cause))
}

fn refuse(valid: &str, cause: &str) -> Diagnostic {
    Diagnostic::error("encoding", format!("{cause}; save it as UTF-8"))
        .at(position(valid, valid.len()))
}

fn utf8(bytes: &[u8]) -> Result<&str, Diagnostic> {
    str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        refuse(&valid, "the file is not valid UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(refuse(&text, "the file is not valid UTF-16")),
        }
    }
    if rest.is_empty() {
        Ok(text)
    } else {
        Err(refuse(&text, "the file ends within a UTF-16 character"))
    }
}
