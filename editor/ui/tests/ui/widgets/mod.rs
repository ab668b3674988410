//! The theme and the widgets, with no document behind them.

mod fields;
mod gallery;
mod lists;
