//! Names that every system can hold, so that a project can be checked out on any of them.

use dunlin_data::Diagnostic;
use icu_normalizer::ComposingNormalizerBorrowed;

const FORBIDDEN: [char; 8] = ['<', '>', ':', '"', '|', '?', '*', '\\'];

/// Whether Windows keeps this name for a device, which it does whatever extension follows.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end_matches(' ').to_ascii_lowercase();
    let port = stem
        .strip_prefix("com")
        .or_else(|| stem.strip_prefix("lpt"));
    let number = port.and_then(|port| port.parse::<char>().ok());
    number.is_some_and(|number| matches!(number, '0'..='9' | '¹' | '²' | '³'))
        || ["aux", "con", "nul", "prn", "conin$", "conout$"].contains(&stem.as_str())
}

fn is_forbidden(character: char) -> bool {
    FORBIDDEN.contains(&character) || character.is_control()
}

/// Why a file or folder cannot have this name on every system.
pub(crate) fn name_fault(name: &str) -> Option<String> {
    Some(
        match name.chars().find(|character| is_forbidden(*character)) {
            Some(character) => format!("Windows allows no {character:?} in a name"),
            None if name.ends_with(['.', ' ']) => {
                "Windows drops a dot or a space from the end of a name".into()
            }
            None if is_device(name) => "Windows keeps that name for a device".into(),
            None => return None,
        },
    )
}

/// The nearest name that every system can hold: `a_b.png` for `a:b.png`, and `_aux.png` for `aux.png`.
pub(crate) fn portable_name(name: &str) -> String {
    let name = name.trim_end_matches(['.', ' ']).replace(is_forbidden, "_");
    match name.is_empty() || is_device(&name) {
        true => format!("_{name}"),
        false => name,
    }
}

/// The same text for all names that are one on Windows or macOS: those that differ only in letter
/// case, or in how their accents are encoded.
pub(crate) fn folded(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => ComposingNormalizerBorrowed::new_nfc()
            .normalize(name)
            .to_lowercase(),
    }
}

/// Why `other` keeps a name from being used.
pub(crate) fn clash(other: impl std::fmt::Display) -> String {
    format!("on Windows and macOS it is the same name as {other}")
}

/// The warning for a file or folder that is there, by its path under `assets/`.
pub(super) fn warning(path: &str, fault: &str) -> Diagnostic {
    let message = format!("{path} cannot be checked out on every system: {fault}; rename it");
    Diagnostic::warning("unportable_name", message).in_file(format!("assets/{path}"))
}
