//! RON text, read and written without loss.
//!
//! `ron::Value` forgets the names of enum variants, which would destroy the data of an unknown
//! component, so documents have a reader of their own. The `ron` crate reads the typed files.
//!
//! ```
//! use dunlin_data::text;
//!
//! let door = text::parse("(key: r\"red\", /* why not */ mode: Locked(0x2),)")?;
//! assert_eq!(door.to_string(), r#"(key: "red", mode: Locked(2))"#);
//! # Ok::<(), dunlin_data::Diagnostic>(())
//! ```

pub(crate) mod encoding;
mod number;
pub(crate) mod print;
mod problem;
mod quoted;
pub(crate) mod reader;
mod typed;

use std::str::FromStr;

pub use encoding::decode;
pub use problem::is_lfs_pointer;
pub(crate) use problem::{check_format, position};
pub use typed::read_typed;

use crate::{Diagnostic, Value};

/// The `format` of the files that this version writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// Reads a text that holds one value.
pub fn parse(text: &str) -> Result<Value, Diagnostic> {
    reader::Reader::whole(text, reader::Reader::value)
}

/// Spells a value as a file does: one field a line, with vectors and small variants kept together.
/// There is no line end after it.
pub fn pretty(value: &Value) -> String {
    print::document(value, &print::Style::default())
}

impl FromStr for Value {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        parse(text)
    }
}
