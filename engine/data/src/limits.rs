//! The largest input that Dunlin accepts. Each limit is far above real use, and keeps time, memory
//! and stack bounded on input that is past it.

/// Bytes in one text file.
pub const FILE_BYTES: u64 = 1 << 30;
/// Levels of nesting in one value.
pub const VALUE_DEPTH: usize = 128;
/// Ancestors of one entity, or of one property.
pub const HIERARCHY_DEPTH: usize = 1024;
/// Prefabs nested in one another.
pub const PREFAB_DEPTH: usize = 64;
/// Entities that one scene expands to, with those inside its instances.
pub const EXPANDED_ENTITIES: usize = 10_000_000;
/// Bytes in one request to `dunlin exec`.
pub const REQUEST_BYTES: usize = 64 << 20;
