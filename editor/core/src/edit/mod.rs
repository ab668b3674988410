//! The steps that commands are made of. Each runs inside the command's transaction.

pub mod character;
mod flatten;
mod follow;
mod fragment;
mod hierarchy;
mod keep;
mod layer;
mod limits;
mod paste;
mod property;
mod property_links;
mod replace;

pub(crate) use fragment::{Fragment, IdMap};
pub(crate) use layer::{key_for, key_in, missing_component};
pub(crate) use limits::check_nesting;
pub(crate) use paste::{CopySource, PastedIds};
