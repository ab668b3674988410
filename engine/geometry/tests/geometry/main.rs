//! Tests of the public API.

mod booleans;
mod covering;
mod fixtures;
mod measures;
mod problems;
mod random;
mod support;
