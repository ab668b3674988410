//! The tests of this crate, in one binary because each one costs a link.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

mod drawing;
mod extensions;
mod games;
mod live;
mod safety;
mod scaling;
mod shipping;
mod support;
mod window;
