//! The tests of the game runtime.

mod builtin;
