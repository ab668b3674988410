//! Three-way merges of documents.

mod conflict;

pub use conflict::Conflict;
