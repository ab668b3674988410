//! Dragging a vertex of a large shape.

use std::{f32::consts::TAU, fs};

use bevy::prelude::*;
use dunlin_engine::shapes::{Polygon, ShapeGeometry};

use crate::{
    Result,
    editor::Seat,
    scenes::{Layout, MAIN, Sample},
    table::{Goal, medians, time, times},
};

const VERTICES: usize = 1000;

/// An island with bays. Its first vertex is the furthest to the right.
fn coast() -> Vec<Vec2> {
    let vertex = |index| {
        let angle = TAU * index as f32 / VERTICES as f32;
        let radius = 240.0 + 40.0 * (7.0 * angle).cos() + 10.0 * (31.0 * angle).cos();
        Vec2::from_angle(angle) * radius
    };
    (0..VERTICES).map(vertex).collect()
}

pub fn run(runs: usize) -> Result {
    let (sample, outline) = (Sample::new(0, Layout::Flat)?, coast());
    let points = Vec::from_iter(outline.iter().map(|point| (point.x, point.y)));
    let components = format!(r#""WorldShape": (outline: {points:?}), "WorldShapeSolid": ()"#);
    let text = format!(r#"Scene(format: 1, entities: {{"land": (components: {{{components}}})}})"#);
    fs::write(sample.root().join("assets").join(MAIN), text)?;
    let mut seat = Seat::new(sample)?;
    seat.cx()?.documents.select().set(["land".parse()?]);
    let start = outline[0].extend(0.0);
    let at = seat.point_at(start)?;
    seat.editor.settle();
    seat.button(at, true);
    seat.editor.settle();

    let mut turn = 0;
    let [moving, resting, triangulator] = medians(runs, || {
        // The panels take in an edit a frame late, so the second frame of each kind is the one that counts.
        let (mut moving, mut to) = (0.0, start);
        for _ in 0..2 {
            turn += 1;
            to = start + Vec3::X * (10 + turn % 50) as f32;
            seat.point_at(to)?;
            moving = seat.frame()?;
        }
        seat.frame()?;
        let (resting, shown) = (seat.frame()?, shown(&mut seat)?);
        if shown.outline[0].distance(to.truncate()) > 1.0 {
            return Err("the vertex does not follow the pointer".into());
        }
        Ok([moving, resting, time(|| Ok(shown.triangles()))?])
    })?;
    times(
        "Dragging a vertex of 1,000",
        moving - resting,
        ("the triangulator alone", triangulator),
        Goal::Within(2.0),
    );
    Ok(())
}

fn shown(seat: &mut Seat) -> Result<Polygon> {
    let world = seat.editor.app.world_mut();
    let mut shapes = world.query_filtered::<&ShapeGeometry, With<Mesh2d>>();
    Ok(shapes.single(world)?.polygon().clone())
}
