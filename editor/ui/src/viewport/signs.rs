//! Names on the map, which give way to each other where there is no room for all.

use egui::{Align2, Color32, Pos2, Rect};

use super::Sketch;

/// Which of two signs that overlap is shown: the one that is first here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Selected,
    Room,
    Place,
}

/// A name at a point of the screen.
pub(super) struct Sign {
    pub rank: Rank,
    pub at: Pos2,
    pub anchor: Align2,
    pub text: String,
    pub color: Color32,
}

/// Draws each sign that covers none of a better rank, and none that came before it.
pub(super) fn paint(sketch: &Sketch<'_>, mut signs: Vec<Sign>) {
    signs.sort_by_key(|sign| sign.rank);
    let mut taken: Vec<Rect> = Vec::new();
    for sign in signs {
        let (plate, _) = sketch.lay_out(sign.at, sign.anchor, &sign.text, sign.color);
        if !taken.iter().any(|other| other.intersects(plate)) {
            sketch.plate(sign.at, sign.anchor, &sign.text, sign.color);
            taken.push(plate);
        }
    }
}
