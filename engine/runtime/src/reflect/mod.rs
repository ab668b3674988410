//! Between Rust values and [`dunlin_data::Value`].
//!
//! Each Rust type is classified once, as a [`Form`]. The schema, reading and writing all follow the
//! form, so they cannot disagree about how a type is spelt.

mod build;
mod classify;
mod form;
mod leaf;
mod read;
mod rewrite;
mod stamp;
mod write;

pub(crate) use build::build;
pub(crate) use form::{AssetForm, Body, Form, Forms, Member, Members, Named};
pub(crate) use leaf::{Plain, bounds};
pub(crate) use rewrite::{among, changed_fields, copy_fields};
pub(crate) use stamp::Stamp;
pub(crate) use write::Links;
