//! The pack: one file that holds all the data of an exported game.
//!
//! ```text
//! "DUNLINPK"  version: u32      the header
//! bytes ...                     each file, one after another
//! index                         the game's settings; then each file's path, length and CRC-32
//! offset: u64  CRC-32: u32      where the index starts, and its checksum
//! ```
//!
//! Numbers are little-endian. Nothing in a pack depends on the time or the machine, so the same
//! files give the same bytes. Scenes are stored as [`cook`] gives them, properties as [`encode`] does,
//! and other files as they are, or as the editor has [`converted`] them.

pub mod converted;
mod reader;
mod scene;
mod value;
mod wire;
mod writer;

pub use reader::Pack;
pub use scene::{CookedScene, Part, Record, Records, cook};
pub use value::{decode, encode, is_encoded, read_property};
pub use writer::PackWriter;

/// The name of the pack beside an exported executable.
pub const FILE_NAME: &str = "game.pack";

const MAGIC: &[u8; 8] = b"DUNLINPK";
const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 12;
const FOOTER_BYTES: u64 = 12;
