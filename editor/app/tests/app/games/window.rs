//! A game from a template in a real window, which is resized, with a French keyboard.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use egui::{Pos2, Rect, vec2};
use serde_json::{Value as Json, json};

use super::component;
use crate::{
    support::{MAIN, Project, color},
    window::{
        harness::{Display, Owned, PATIENCE},
        picture::Picture,
    },
};

const HERO: [u8; 3] = [232, 96, 76];
const BUTTON: [u8; 3] = [0, 0, 255];
const WAITING: [u8; 3] = [255, 0, 255];

fn node([left, top]: [u32; 2]) -> Json {
    json!({"position_type": "Absolute", "left": {"Px": left}, "top": {"Px": top}, "width": {"Px": 200}, "height": {"Px": 100}})
}

fn wire(from: [&str; 3], to: [&str; 3]) -> (&'static str, Json) {
    let [from, to] = [from, to].map(|[entity, component, field]| json!({"entity": entity, "component": component, "field": field}));
    (
        "connection.add",
        json!({"document": MAIN, "from": from, "to": to}),
    )
}

#[test]
fn a_resized_window_shows_the_same_picture_and_keys_have_their_french_names() {
    let project = Project::new("game", &["--template", "2d"]);
    let fill = |fill| json!({"0": color(fill)});
    project.add(MAIN, &[
        ("bind", json!({"Button": {}, "Node": node([1000, 600]), "BackgroundColor": fill(BUTTON), "Rebind": {"action": "jump"}})),
        ("waiting", json!({"Node": node([400, 0]), "BackgroundColor": fill(WAITING), "VisibilitySwitch": {}})),
        ("quit", json!({"Button": {}, "Node": node([0, 0]), "Quit": {}, "Rebind": {"action": "left"}})),
    ]);
    project.exec(&[
        wire(
            ["bind", "ButtonControl", "pressed"],
            ["bind", "Rebind", "listen"],
        ),
        wire(
            ["bind", "Rebind", "waiting"],
            ["waiting", "VisibilitySwitch", "visible"],
        ),
        wire(
            ["quit", "ButtonControl", "pressed"],
            ["quit", "Quit", "trigger"],
        ),
    ]);
    let (game, display) = (project.export().path(), Display::start());
    let tool = |program: &str, words: &str| {
        let status = display.command(program).args(words.split(' ')).status();
        assert!(status.is_ok_and(|it| it.success()), "{program} {words}");
    };
    // X11 takes the layout of whichever keyboard was used last, and xdotool has one of its own.
    tool("xdotool", "mousemove 5 5 key shift");
    tool("setxkbmap", "fr");
    let (dump, saves) = (project.beside("end.json"), project.beside("saves"));
    let mut player = display.command(game);
    let mut player = Owned(
        player
            .arg("--dump")
            .arg(&dump)
            .arg("--saves")
            .arg(saves)
            .spawn()
            .unwrap(),
    );
    let until = |what: &str, wanted: &dyn Fn(&Picture) -> bool| {
        let start = Instant::now();
        while !wanted(&display.picture()) {
            assert!(start.elapsed() < PATIENCE, "{what}");
            thread::sleep(Duration::from_millis(200));
        }
    };
    let whole = Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0));
    until("the start", &|it| {
        it.find(whole, HERO).and(it.find(whole, BUTTON)).is_some()
    });
    let before = [HERO, BUTTON].map(|color| (color, display.picture().find(whole, color).unwrap()));
    for (height, bar) in [(360, 0.0), (720, 180.0)] {
        tool(
            "xdotool",
            &format!("search --name ^game$ windowsize 640 {height} windowfocus"),
        );
        until("half the size", &|picture| {
            before.iter().all(|(color, was)| {
                let wanted = (*was * 0.5).translate(vec2(0.0, bar));
                let is_there =
                    |it: Rect| it.min.distance(wanted.min) + it.max.distance(wanted.max) < 5.0;
                picture.find(whole, *color).is_some_and(is_there)
            })
        });
    }
    assert_eq!(display.picture().at(Pos2::new(300.0, 100.0)), [0; 3]);
    for key in ["Escape", "z"] {
        tool("xdotool", "mousemove 550 505 sleep 0.5 click 1");
        until("waiting for a key", &|it| it.find(whole, WAITING).is_some());
        tool("xdotool", &format!("key {key}"));
        until("the end of the wait", &|it| {
            it.find(whole, WAITING).is_none()
        });
        assert_eq!(project.beside("saves/controls.ron").exists(), key == "z");
    }
    tool("xdotool", "mousemove 50 205 sleep 0.5 click 1");
    until("the end", &|_| dump.exists());
    assert!(player.0.wait().unwrap().success());
    let end: Json = serde_json::from_slice(&fs::read(&dump).unwrap()).unwrap();
    let rebind = |id| component(end["entities"].as_array().unwrap(), id, "Rebind");
    assert_eq!(
        [&rebind("bind")["label"], &rebind("bind")["taken_by"]],
        ["Z / Pad south", "up"]
    );
    assert_eq!(rebind("quit")["label"], "Q / D-pad left");
}
