//! Artists' files in Play and in an export, and the files that only code names.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use dunlin_data::pack::Pack;
use image::{ImageBuffer, Luma, RgbImage};
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, run, screenshot};

const GREEN: [u8; 3] = [0, 200, 0];

/// A KTX2 file of 4 by 4 green pixels, or of six such faces.
pub fn ktx(faces: u32) -> Vec<u8> {
    const R8G8B8A8_SRGB: u32 = 43;
    let length = 64 * faces;
    let header = [
        R8G8B8A8_SRGB,
        1,
        4,
        4,
        0,
        0,
        faces,
        1,
        0,
        104,
        4,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    let level = [108, 0, length, 0, length, 0, 4];
    let numbers = header.iter().chain(&level).flat_map(|it| it.to_le_bytes());
    let start = b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(numbers);
    start
        .chain([0, 200, 0, 255].repeat(16 * faces as usize))
        .collect()
}

/// A row of sprites, 100 pixels apart, of which each has the colour that comes with its file's name.
pub fn gallery() -> (Project, Vec<(&'static str, [u8; 3])>) {
    let files = vec![
        ("deep.png", [100; 3]),
        ("unity.png", GREEN),
        ("a.tga", GREEN),
        ("LOUD.PNG", GREEN),
        ("lie.jpg", GREEN),
        ("flat.ktx2", GREEN),
    ];
    let project = Project::with(&[("camera", json!({ "Camera2d": {} }))]);
    let deep = ImageBuffer::from_pixel(4, 4, Luma([100_u16 * 257]));
    deep.save(project.asset("deep.png")).unwrap();
    project.paint("unity.png", 4, GREEN);
    project.write("unity.png.meta", "fileFormatVersion: 2\nguid: 0123\n");
    project.paint("a.tga", 4, GREEN);
    for copy in ["LOUD.PNG", "lie.jpg"] {
        fs::copy(project.asset("unity.png"), project.asset(copy)).unwrap();
    }
    project.write("flat.ktx2", ktx(1));
    let ids: Vec<_> = (0..files.len()).map(|at| format!("s{at}")).collect();
    let sprites = files
        .iter()
        .enumerate()
        .map(|(at, (file, _))| (ids[at].as_str(), sprite(file, at as f32 * 100.0)));
    project.add(MAIN, &sprites.collect::<Vec<_>>());
    (project, files)
}

pub fn sprite(file: &str, x: f32) -> Json {
    json!({ "Sprite": { "image": file, "custom_size": [80, 80] }, "Transform": { "translation": [x, 0, 0] } })
}

#[track_caller]
fn assert_drawn(picture: &RgbImage, files: &[(&str, [u8; 3])]) {
    for (at, (file, color)) in files.iter().enumerate() {
        let found = picture[(picture.width() / 2 + at as u32 * 100, picture.height() / 2)].0;
        assert!(
            (0..3).all(|at| found[at].abs_diff(color[at]) <= 1),
            "{file} is {found:?}"
        );
    }
}

fn packed(game: &Path) -> Vec<String> {
    let pack = Pack::open(&game.with_file_name("game.pack")).unwrap();
    pack.files().map(|(path, _)| path.to_string()).collect()
}

#[test]
fn what_check_passes_is_drawn_by_play_and_by_the_export() {
    let (project, files) = gallery();
    assert_eq!(project.diagnostics(), [Json::Null; 0]);
    let game = project.export().path();
    assert!(!packed(&game).contains(&"unity.png.meta".to_owned()));
    assert_drawn(&screenshot(&game, 2), &files);
    assert_eq!(project.played(0), project.saved());

    // Play converts what is not in the cache, and outlives an image that no sprite can draw.
    fs::remove_dir_all(project.path().join(".dunlin/cache")).unwrap();
    project.write("cube.ktx2", ktx(6));
    project.add(MAIN, &[("cube", sprite("cube.ktx2", -100.0))]);
    project.export().ends(1, &["cube.ktx2 is a cube map"]);
    let (shot, mut play) = (project.beside("shot.png"), project.command("xvfb-run"));
    play.args(["-a", env!("CARGO_BIN_EXE_dunlin"), "play"])
        .arg(project.path());
    run(
        play.args(["--", "--frames", "2", "--screenshot"])
            .arg(&shot),
        "",
    )
    .ends(0, &["cube.ktx2"]);
    assert_drawn(&image::open(shot).unwrap().to_rgb8(), &files);
}

#[test]
fn an_image_that_is_also_used_as_data_keeps_its_colours() {
    let material = json!({ "PbrMaterial": { "normal_texture": "a.bmp" } });
    let project = Project::with(&[("a", material), ("camera", json!({ "Camera2d": {} }))]);
    project.paint("a.bmp", 4, [100; 3]);
    project.add(MAIN, &[("z", sprite("a.bmp", 0.0))]);
    assert_eq!(project.played(0), project.saved());
    assert_drawn(
        &screenshot(&project.export().path(), 2),
        &[("a.bmp", [100; 3])],
    );
}

#[test]
fn a_file_that_changes_during_play_is_converted_again() {
    let project = Project::with(&[("a", sprite("a.bmp", 0.0))]);
    project.write("a.bmp", "BM, cut short");
    let mut play = project.dunlin("play", &["--", "--headless"]);
    let mut play = play.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(play.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(log.any(|line| line.contains("the image a.bmp is damaged")));
    RgbImage::new(20_000, 1)
        .save(project.asset("a.bmp"))
        .unwrap();
    assert!(log.any(|line| line.contains("a.bmp is 20000 by 1 pixels")));
    play.kill().unwrap();
    play.wait().unwrap();
}

#[test]
fn a_file_that_only_code_names_ships_and_the_rest_are_named() {
    let project = Project::with(&[]);
    project.write("../Cargo.toml", "[package]\nname = \"game\"\n");
    let code = r##"
        // load("old.txt")
        fn setup(server: Res<AssetServer>, n: u32) {
            let (quote, group) = ('"', "music");
            server.load("shaders/glow.wgsl");
            server.load(r#"data/table.json#Rows"#);
            server.load(format!("levels/{n:02}.txt"));
        }"##;
    project.write("../src/main.rs", code);
    project.write(
        "shaders/glow.wgsl",
        "#import \"shaders/noise.wgsl\"::noise\n",
    );
    project.write("data/table.json", r#"{"next": "more.json"}"#);
    for name in [
        "shaders/noise.wgsl",
        "data/more.json",
        "levels/01.txt",
        "old.txt",
        "music/notes.txt",
    ] {
        project.write(name, "text");
    }
    let player = Path::new(env!("CARGO_BIN_EXE_dunlin")).with_file_name("dunlin-player");
    let out = project.beside("out");
    let mut export = project.dunlin("export", &["--out"]);
    let ran = run(export.arg(out).arg("--player").arg(player), "");
    let ran = ran.ends(0, &["left out: music/notes.txt", "left out: old.txt"]);
    assert!(
        ran.stdout
            .contains("shaders/noise.wgsl  (from src/main.rs → shaders/glow.wgsl)")
    );
    let wanted = [
        "data/more.json",
        "data/table.json",
        "levels/01.txt",
        MAIN,
        "shaders/glow.wgsl",
        "shaders/noise.wgsl",
    ];
    assert_eq!(packed(&ran.path()), wanted);
}
