//! Gives extensions' errors the form of the editor's own.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use dunlin_data::Diagnostic;

/// Codes are kept for the life of the process, so their number and length are bounded.
const MOST_CODES: usize = 1024;
const CODE_BYTES: usize = 64;

/// The diagnostic for an error from an extension or from the host.
pub fn diagnostic(error: dunlin_host::Error) -> Diagnostic {
    static CODES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut codes = CODES.lock().unwrap_or_else(PoisonError::into_inner);
    let code = match codes.get(error.code.as_str()) {
        Some(known) => known,
        None if codes.len() < MOST_CODES && (1..=CODE_BYTES).contains(&error.code.len()) => {
            let code: &str = error.code.leak();
            codes.insert(code);
            code
        }
        None => "extension_failed",
    };
    Diagnostic::error(code, error.message)
}
