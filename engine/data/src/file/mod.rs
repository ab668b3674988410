//! Documents as files: read into records, and written back by changing only the text that must change.
//!
//! Each kind of file keeps the text that it was read from as a baseline that never changes. Writing
//! compares the records with that text, so undoing every edit gives the original bytes again.

mod entities;
mod outline;
mod rearrange;
mod record_file;
mod records;
pub(crate) mod same;
mod scene_file;
pub(crate) mod source;
mod splice;
pub(crate) mod stored;

pub use record_file::{PropertyFile, RecordFile};
pub use scene_file::SceneFile;
