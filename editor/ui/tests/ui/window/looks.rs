use dunlin_ui::theme::Tone;
use egui::{Key, Modifiers};

use super::{CART, YARD, assets::studio};
use crate::{
    desk::{AtDesk, Desk, MAIN, id, launcher, path, png, scene},
    user::User,
};

/// Takes away the actions and panels that are not named here, so that a new one changes no picture.
fn strip(desk: &mut Desk) {
    let panels = [
        "assets",
        "console",
        "hierarchy",
        "history",
        "inspector",
        "problems",
        "properties",
    ];
    let actions = [
        "assets.import",
        "assets.new_folder",
        "create.empty",
        "edit.duplicate",
        "edit.group",
        "edit.hide",
        "edit.redo",
        "edit.undo",
        "file.new_scene",
        "file.save",
        "game.build",
        "game.export",
        "game.play",
        "game.play_scene",
        "game.stop",
        "help.about",
        "prefab.create",
        "prefab.place",
        "project.check",
        "window.palette",
        "window.preferences",
        "window.reset_layout",
    ];
    let cx = desk.cx();
    for id in cx.actions.ids().map(str::to_owned).collect::<Vec<_>>() {
        if let Some(panel) = id
            .strip_prefix("panel.")
            .filter(|panel| !panels.contains(panel))
        {
            cx.remove_panel(panel);
        }
        if !actions.contains(&id.as_str()) {
            cx.actions.remove(&id);
        }
    }
    desk.settle();
}

fn busy() -> Desk {
    let more = r#"
        "cart": (prefab: "cart.scene.ron", order: "d"),
        "flag": (name: "Flag", order: "e", components: {"Sprite": (image: "lost.png")}),
        "sun": (name: "Sun", order: "f", enabled: false, components: {"DirectionalLight": ()}),"#;
    let main = scene(&format!("{YARD}{more}"));
    let mut desk = launcher(&[
        (MAIN, &main),
        ("cart.scene.ron", &scene(CART)),
        ("sounds/jump.ogg", ""),
        ("horn.wav", ""),
    ]);
    desk.put("a_sheet_with_a_long_name_01.png", &png([64, 48]));
    desk.open_project();
    strip(&mut desk);
    desk.wait_until(|desk| {
        desk.cx()
            .thumbnails
            .get(&path("a_sheet_with_a_long_name_01.png"))
            .is_some()
    });
    desk.click("Expand Cart");
    desk.click("Gate");
    desk.act("edit.hide");
    desk.act("edit.group");
    desk.cx().documents.select().set([id("lamp")]);
    desk.click("History tab");
    desk
}

#[test]
fn window() {
    busy().snapshot_themes("window");
}

#[test]
fn problems_and_palette() {
    let mut desk = busy();
    desk.click("Problems tab");
    desk.chord(Modifiers::COMMAND, Key::P);
    desk.write("la");
    desk.snapshot_themes("window_palette");
}

#[test]
fn console_and_preferences() {
    let mut desk = busy();
    desk.cx()
        .log
        .push(Tone::Info, "build", "Compiling harbour v0.1.0");
    desk.cx()
        .log
        .push(Tone::Warning, "game", "The cart has no driver");
    desk.click("Console tab");
    desk.act("window.preferences");
    desk.snapshot_themes("window_preferences");
}

#[test]
fn sheet() {
    let mut desk = studio();
    strip(&mut desk);
    desk.double_click("sheet.png");
    desk.wait_until(|desk| {
        desk.shows("Sheet") && desk.cx().thumbnails.get(&path("sheet.png")).is_some()
    });
    desk.click("Sheet");
    desk.snapshot_themes("window_sheet");
}

#[test]
fn launcher_page() {
    let mut desk = launcher(&[]);
    desk.settle();
    desk.enter("Project location", "/games");
    desk.snapshot_themes("launcher");
}
