//! The steps that commands are made of. Each runs inside the command's transaction.

mod flatten;
mod fragment;
mod hierarchy;
mod layer;
mod property;
mod property_links;

pub(crate) use fragment::Fragment;
pub(crate) use layer::{key_for, key_in, missing_component};
