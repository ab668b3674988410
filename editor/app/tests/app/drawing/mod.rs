//! What the game draws, judged by its pixels.

mod materials;
mod mirrored;
mod order;
mod quad;
mod text;

use std::{fs, path::Path, process::Command, thread};

use image::{RgbImage, imageops};

use crate::support::{MAIN, Project, run};

/// The side of a cell of a picture, in pixels.
const CELL: u32 = 64;
const BACKGROUND: [u8; 3] = [60, 60, 60];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// What every camera here has, so that colours come out as they are written.
const PLAIN_CAMERA: &str = r##""Camera": (clear_color: Custom("#3c3c3c")), "Tonemapping": None"##;

/// A project whose window is this many cells wide and high.
fn project(columns: usize, rows: usize) -> Project {
    let project = Project::new("Drawing", &[]);
    for (old, cells) in [("width: 1280", columns), ("height: 720", rows)] {
        let (key, _) = old.split_once(' ').unwrap();
        let new = format!("{key} {}", cells as u32 * CELL);
        project.replace("dunlin.ron", old, &new);
    }
    project
}

fn scene(entities: &str) -> String {
    format!("Scene(format: 1, entities: {{{entities}}})")
}

/// What `dunlin play` draws of a start scene with these entities, which must have no problems.
fn played(project: &Project, entities: &str) -> RgbImage {
    project.write(MAIN, scene(entities));
    assert_eq!(project.diagnostics(), [serde_json::Value::Null; 0]);
    picture(project, &mut project.dunlin("play", &["--"]))
}

/// The picture is also kept in Cargo's folder for tests' files, under the name of the test.
fn picture(project: &Project, player: &mut Command) -> RgbImage {
    let flags = ["--offscreen", "--frames", "20", "--screenshot", "shot.png"];
    let ran = run(player.args(flags), "").ok();
    let is_quiet = !ran.stderr.contains("ERROR") && !ran.stderr.contains("incomplete");
    assert!(is_quiet, "{}", ran.stderr);
    let picture = image::open(project.beside("shot.png")).unwrap().to_rgb8();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let name = thread::current().name().unwrap().replace("::", "-");
    fs::create_dir_all(folder).unwrap();
    picture.save(folder.join(name + ".png")).unwrap();
    picture
}

fn cell(picture: &RgbImage, column: usize, row: usize) -> RgbImage {
    let [x, y] = [column, row].map(|at| at as u32 * CELL);
    imageops::crop_imm(picture, x, y, CELL, CELL).to_image()
}

fn middle(cell: &RgbImage) -> [u8; 3] {
    cell[(CELL / 2, CELL / 2)].0
}

/// Dithering changes a colour a little.
fn alike(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 4)
}

/// Whether all but a few pixels, which may lie on an edge, are alike.
fn look_alike(a: &RgbImage, b: &RgbImage) -> bool {
    let pairs = a.pixels().zip(b.pixels());
    pairs.filter(|(a, b)| !alike(a.0, b.0)).count() < 16
}
