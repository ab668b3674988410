//! What a library and the editor must agree on, beyond the API version.

use std::env::consts::{ARCH, OS};

use crate::workshop::HEADER;

const C_RUNTIME: &str = cfg_select! {
    target_env = "gnu" => "gnu",
    target_env = "musl" => "musl",
    target_env = "msvc" => "msvc",
    _ => "system",
};

/// This editor's fingerprint: its target, its C runtime and a digest of the header's declarations.
///
/// The compiler is no part of it, because nothing that crosses a C interface depends on the compiler.
pub fn fingerprint() -> String {
    let mut digest = sha1_smol::Sha1::new();
    let mut rest = HEADER;
    // Comments and layout are left out, so that rewording the header breaks no extension.
    while !rest.is_empty() {
        let (code, comment) = rest.split_once("/*").unwrap_or((rest, ""));
        code.split_whitespace()
            .for_each(|word| digest.update(word.as_bytes()));
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    format!(
        "{ARCH}-{OS}-{C_RUNTIME}-{:.12}",
        digest.digest().to_string()
    )
}
