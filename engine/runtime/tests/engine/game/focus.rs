//! The focus goes by where buttons lie, and what is on top takes it and the pointer.

use bevy::{prelude::*, ui::ComputedNode};
use dunlin_data::ProjectFile;
use dunlin_engine::{prelude::*, ui::ButtonControl};

use super::{Play, button, part, placed, under};
use crate::support::{Game, MAIN};

fn tint(alpha: f32) -> String {
    format!(r#""BackgroundColor": (Srgba((red: 0, green: 0, blue: 0, alpha: {alpha})))"#)
}

fn focused(play: &mut Play) -> String {
    let world = play.world();
    let mut all = world.query::<(&Authored, &ButtonControl)>();
    let focused = all.iter(world).filter(|(_, it)| it.focused);
    focused.map(|(it, _)| it.id().to_string()).collect()
}

/// The button that has the focus after each of these directions.
fn walk(play: &mut Play, ways: &str) -> String {
    let step = |way| {
        play.run(&format!("1 {way}, 1"));
        focused(play)
    };
    ways.split(' ').map(step).collect()
}

#[test]
fn the_focus_moves_by_where_buttons_lie() {
    let sized = |width| format!(r#""Node": (width: Px({width}), height: Px(40))"#);
    // Two rows of three that touch, and then a column whose buttons differ in width. There is no camera.
    let mut main = vec![
        part("grid", r#""Node": (width: Px(300), flex_wrap: Wrap)"#, &[]),
        part(
            "column",
            r#""Node": (display: None, flex_direction: ColumnReverse, align_items: Start)"#,
            &[],
        ),
    ];
    main.extend(["a", "b", "c", "d", "e", "f"].map(|id| under("grid", &button(id, &sized(100)))));
    main.extend(
        [("x", 80), ("y", 400), ("z", 120)]
            .map(|(id, width)| under("column", &button(id, &sized(width)))),
    );
    let mut play = Play::new(&[(MAIN, &main)]);
    assert_eq!(
        walk(&mut play, "down right up right right left down down"),
        "debcacfc"
    );
    play.get_mut::<Node>("grid").display = Display::None;
    play.get_mut::<Node>("column").display = Display::Flex;
    play.run("2");
    assert_eq!(walk(&mut play, "right up left up up down"), "xyyzxz");
}

#[test]
fn a_dialog_takes_the_pointer_and_the_focus_and_gives_them_back() {
    let hidden = |id: &str, at, alpha| {
        part(
            id,
            &format!(r#""Visibility": Hidden, {}, {}"#, placed(at), tint(alpha)),
            &[],
        )
    };
    let main = [
        part("eye", r#""Camera2d": ()"#, &[]),
        part("menu", &placed([0, 0, 200, 300]), &[]),
        under("menu", &button("a", &placed([0, 0, 200, 50]))),
        under("menu", &button("b", &placed([0, 100, 200, 50]))),
        under(
            "b",
            &part(
                "icon",
                &format!("{}, {}", placed([0, 0, 200, 50]), tint(1.0)),
                &[],
            ),
        ),
        hidden("notice", [0, 90, 300, 100], 1.0),
        hidden("over", [0, 0, 150, 70], 0.3),
        under("over", &button("ok", &placed([10, 55, 20, 10]))),
        hidden("side", [600, 0, 200, 200], 1.0),
        under("side", &button("yes", &placed([0, 0, 100, 50]))),
        part(
            "tint",
            &format!("{}, {}", placed([0, 0, 1280, 720]), tint(0.2)),
            &[],
        ),
    ];
    let mut play = Play::new(&[(MAIN, &main)]);
    let show = |play: &mut Play, id: &str, shown: bool| {
        *play.get_mut(id) = if shown {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        };
        play.run("3");
        focused(play)
    };
    let counts = |play: &Play| ["a", "b", "ok"].map(|id| play.count(id));
    play.click([100.0, 125.0]);
    assert_eq!((counts(&play), focused(&mut play)), ([0, 1, 0], "b".into()));

    assert_eq!(show(&mut play, "notice", true), "");
    play.click([100.0, 125.0]);
    play.run("1 accept, 1, 1 @b, 1");
    assert_eq!(counts(&play), [0, 1, 0]);
    assert_eq!(show(&mut play, "notice", false), "b");

    assert_eq!(show(&mut play, "over", true), "ok");
    assert_eq!(walk(&mut play, "down up"), "okok");
    play.click([100.0, 25.0]);
    play.tap("accept");
    assert_eq!(counts(&play), [0, 1, 1]);
    play.click([180.0, 25.0]);
    assert_eq!(
        counts(&play),
        [1, 1, 1],
        "the part that shows can be clicked"
    );
    assert_eq!(show(&mut play, "over", false), "b");

    assert_eq!(show(&mut play, "side", true), "yes");
    assert_eq!(show(&mut play, "side", false), "b");
    play.run("1 @a, 1 @a, 1 @a, 1");
    assert_eq!(play.count("a"), 4);
}

#[test]
fn a_window_of_any_size_shows_the_same_picture_if_the_project_scales_to_fit() {
    let main = [
        part("eye", r#""Camera2d": ()"#, &[]),
        part(
            "map",
            r#""Camera2d": (), "Camera": (order: -1, viewport: Some((physical_position: (100, 0), physical_size: (200, 100))))"#,
            &[],
        ),
        button("a", &placed([1080, 620, 200, 100])),
    ];
    let seen = |play: &Play, id| match play.get::<Projection>(id) {
        Projection::Orthographic(view) => view.area.size().round().to_array(),
        _ => unreachable!(),
    };
    let project = ProjectFile::read(b"Project(window: (scale_to_fit: true))").unwrap();
    let mut play = Play::with(&[]);
    play.game = Game::of_project(&project);
    play.game.write(MAIN, crate::support::scene(&main.concat()));
    let mut play = play.start();
    for (width, height, factor, corner) in [
        (640, 360, 0.5, [635.0, 355.0]),
        (1920, 1080, 1.5, [1900.0, 1070.0]),
        (640, 720, 0.5, [635.0, 535.0]),
        (2000, 720, 1.0, [1630.0, 715.0]),
        (1280, 720, 1.0, [1275.0, 715.0]),
    ] {
        play.window().resolution.set_physical_resolution(0, 0);
        play.frames(1);
        play.window()
            .resolution
            .set_physical_resolution(width, height);
        play.frames(2);
        assert_eq!(
            [seen(&play, "eye"), seen(&play, "map")],
            [[1280.0, 720.0], [200.0, 100.0]]
        );
        assert_eq!(
            play.get::<ComputedNode>("a").size(),
            Vec2::new(200.0, 100.0) * factor
        );
        let before = play.count("a");
        play.click(corner);
        assert_eq!(play.count("a"), before + 1, "{width} by {height}");
    }
    assert!(play.get::<Camera>("eye").viewport.is_none());

    let mut play = Play::new(&[(MAIN, &main)]);
    play.window().resolution.set_physical_resolution(640, 360);
    play.frames(2);
    assert_eq!(seen(&play, "eye"), [640.0, 360.0]);
}
