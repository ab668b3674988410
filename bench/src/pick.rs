//! Clicks in the viewport, with the whole scene in view.

use crate::{
    Result,
    editor::Seat,
    scenes::{self, BLOCK, Layout, SMALL, SPRITE, Sample},
    table::{Goal, median, times},
};

pub fn run(entities: usize, runs: usize) -> Result {
    for (kind, component) in [("sprites in 2D", SPRITE), ("meshes in 3D", BLOCK)] {
        let peer = ("the same at 1,000", clicks(SMALL, component, runs)?);
        let ours = clicks(entities, component, runs)?;
        let work = format!("Click to pick ({kind})");
        times(&work, ours, peer, Goal::Within(3.0));
    }
    Ok(())
}

/// The seconds from the button's release until the hierarchy and the inspector show the entity.
fn clicks(count: usize, component: &str, runs: usize) -> Result<f64> {
    let mut seat = Seat::new(Sample::with(count, Layout::Flat, Some(component))?)?;
    // It has no handles, which might lie over the next entity.
    seat.act("tool.select")?;
    seat.act("view.frame_all")?;
    let mut turn = 0;
    median(runs, || {
        turn += 1;
        let index = turn * 7919 % count;
        let at = seat.point_at(scenes::position(index))?;
        seat.frame()?;
        seat.button(at, true);
        seat.frame()?;
        seat.button(at, false);
        let took = seat.interface_frame()? + seat.interface_frame()?;
        let wanted = seat.sample.ids[index].parse()?;
        if seat.cx()?.documents.selection().primary() != Some(&wanted) {
            return Err(format!("a click on entity {index} did not select it").into());
        }
        Ok(took)
    })
}
