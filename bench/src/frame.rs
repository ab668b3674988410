//! What a frame of the editor takes beyond a frame of the same world in Bevy alone.

use bevy::prelude::*;
use dunlin::Windowless;

use crate::{
    Result,
    editor::{self, Seat},
    scenes::{self, Layout, SMALL, SPRITE, Sample},
    table::{Goal, medians, times},
};

pub fn run(entities: usize, runs: usize) -> Result {
    let (small, large) = (frames(SMALL, runs)?, frames(entities, runs)?);
    for (at, state) in ["tree expanded", "all selected"].into_iter().enumerate() {
        let work = format!("The editor's frame less Bevy's, {state}");
        let peer = ("the same at 1,000", small[at]);
        times(&work, large[at], peer, Goal::Within(2.0));
    }
    Ok(())
}

/// With nothing selected, and with everything.
fn frames(count: usize, runs: usize) -> Result<[f64; 2]> {
    let mut seat = Seat::new(Sample::with(count, Layout::Grouped, Some(SPRITE))?)?;
    // The hierarchy unfolds to show what is selected.
    for member in seat.sample.ids.clone().iter().skip(1).step_by(100) {
        seat.cx()?.documents.select().set([member.parse()?]);
        seat.frame()?;
    }
    seat.cx()?.documents.select().clear();
    seat.point_at(scenes::position(3))?;
    seat.editor.settle();
    let size = seat.lens()?.rect.size();
    let mut bare = bare(count, Vec2::new(size.x, size.y));
    let mut excess = |seat: &mut Seat| -> Result<f64> {
        let [ours, bevy] = medians(runs, || Ok([seat.frame()?, editor::frame(&mut bare)?]))?;
        Ok(ours - bevy)
    };
    let expanded = excess(&mut seat)?;
    seat.act("edit.select_all")?;
    if seat.cx()?.documents.selection().len() != count {
        return Err("not everything was selected".into());
    }
    Ok([expanded, excess(&mut seat)?])
}

/// The same entities, and a camera that sees what the viewport's does.
fn bare(count: usize, size: Vec2) -> App {
    let mut app = Windowless::bare(size);
    let world = app.world_mut();
    world.spawn(Camera2d);
    let root = world.spawn((Transform::IDENTITY, Visibility::Inherited));
    let (root, mut group) = (root.id(), Entity::PLACEHOLDER);
    for index in 0..count {
        let (is_group, sprite) = (index % 100 == 0, Sprite::sized(Vec2::new(8.0, 4.0)));
        let parent = ChildOf(if is_group { root } else { group });
        let made = world.spawn((scenes::by_hand(index), sprite, parent)).id();
        if is_group {
            group = made;
        }
    }
    (0..5).for_each(|_| app.update());
    app
}
