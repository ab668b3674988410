//! The animation of a tile that is placed as an object.

use std::iter::repeat_n;

use dunlin_sdk::prelude::*;
use tiled::{Frame, Tileset};

const MOST_CELLS: u64 = 256;

/// A `SpriteAnimation` that shows the frames, if one can. A clip has one rate, so a longer frame is repeated.
pub fn clip(set: &Tileset, frames: &[Frame]) -> Option<Value> {
    let width = u32::try_from(set.image.as_ref()?.width).ok()?;
    let columns = (width.saturating_sub(2 * set.margin) + set.spacing)
        .checked_div(set.tile_width + set.spacing)?;
    let step = frames
        .iter()
        .map(|frame| frame.duration)
        .fold(0, common_divisor);
    let length: u64 = frames.iter().map(|frame| u64::from(frame.duration)).sum();
    if columns != set.columns || length.checked_div(step.into())? > MOST_CELLS {
        return None;
    }
    let cells = frames
        .iter()
        .flat_map(|frame| repeat_n(frame.tile_id, (frame.duration / step) as usize));
    Some(json!({
        "cell_size": [set.tile_width, set.tile_height],
        "margin": set.margin,
        "spacing": set.spacing,
        "clips": {"loop": {"cells": cells.collect::<Vec<_>>(), "rate": 1000.0 / f64::from(step)}},
    }))
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
