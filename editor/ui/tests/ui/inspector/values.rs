//! The widget of each type, and editing several entities at once.

use dunlin_ui::{context::DraggedAssets, inspector::words};
use egui::{Key, vec2};
use serde_json::json;

use super::Desk;
use crate::user::User;

const ENEMY: &str = r#""a": (name: "Orc", components: {"Enemy": (), "Transform": ()})"#;
const KIT: &str = r#""a": (name: "Chest", components: {"Kit": ()})"#;
const LINK: &str = r#""a": (name: "Lever", components: {"Link": ()}), "b": (name: "Gate")"#;

#[test]
fn names_read_as_words() {
    for (name, read) in [
        ("turn_speed", "Turn speed"),
        ("PointLight", "Point light"),
        ("Camera2d", "Camera 2D"),
        ("Text2dShadow", "Text 2D shadow"),
        ("flip_x", "Flip X"),
        ("HUDPanel", "HUD panel"),
        ("скорость", "Скорость"),
        ("_", "_"),
    ] {
        assert_eq!(words(name), read);
    }
}

#[test]
fn what_is_typed_reaches_the_field_as_one_step() {
    for (entities, label, typed, field, value) in [
        (ENEMY, "Health", "2*16", "Enemy.health", json!(32)),
        (ENEMY, "Health", "-5", "Enemy.health", json!(0)),
        (ENEMY, "Speed", "1,5", "Enemy.speed", json!(1.5)),
        (
            ENEMY,
            "Turn speed",
            "180/pi",
            "Enemy.turn_speed",
            json!(1.0),
        ),
        (ENEMY, "Aim", "7", "Enemy.aim", json!(1.0)),
        (
            ENEMY,
            "Translation Y",
            "4",
            "Transform.translation",
            json!([0.0, 4.0, 0.0]),
        ),
        (
            ENEMY,
            "Rotation Z",
            "180",
            "Transform.rotation",
            json!([0.0, 0.0, 1.0, 0.0]),
        ),
        (KIT, "Initial", "ж", "Kit.initial", json!("ж")),
        (KIT, "Pair 0", "300", "Kit.pair", json!([255, false])),
    ] {
        let mut desk = Desk::new(entities);
        desk.enter(label, typed);
        assert_eq!(
            (desk.field("a", field), desk.steps()),
            (value, 1),
            "{label}"
        );
    }
}

#[test]
fn the_widest_integer_keeps_every_digit() {
    let mut desk = Desk::new(KIT);
    desk.enter("Seed", &format!("{} - 1", u128::MAX));
    assert_eq!(desk.value_of("Seed"), (u128::MAX - 1).to_string());
}

#[test]
fn a_scrub_is_one_step_and_escape_leaves_none() {
    let mut desk = Desk::new(ENEMY);
    desk.drag_by("Health", vec2(-20.0, 0.0));
    assert_eq!(
        (desk.field("a", "Enemy.health"), desk.steps()),
        (json!(6), 1)
    );

    let pointer = desk.grab("Health", vec2(40.0, 0.0));
    assert_eq!(desk.field("a", "Enemy.health"), json!(14));
    desk.press(Key::Escape);
    desk.release(pointer);
    assert_eq!(
        (desk.field("a", "Enemy.health"), desk.steps()),
        (json!(6), 1)
    );
    desk.undo();
    assert_eq!(desk.value_of("Health"), "10");
}

#[test]
fn a_scrub_whose_field_vanishes_still_ends() {
    let mut desk = Desk::new(ENEMY);
    let pointer = desk.grab("Health", vec2(-20.0, 0.0));
    desk.select(&[]);
    desk.release(pointer);
    assert!(!desk.cx().session.in_gesture());
}

#[test]
fn half_typed_text_goes_to_the_entity_it_was_typed_for() {
    let mut desk = Desk::new(&format!(r#"{ENEMY}, "b": (components: {{"Enemy": ()}})"#));
    desk.click("Health");
    desk.write("77");
    desk.select(&["b"]);
    assert_eq!(
        (
            desk.field("a", "Enemy.health"),
            desk.field("b", "Enemy.health")
        ),
        (json!(77), json!(10))
    );
}

#[test]
fn angles_stay_as_they_were_typed() {
    let mut desk = Desk::new(ENEMY);
    desk.enter("Rotation X", "120");
    desk.enter("Rotation Y", "370");
    let shown = ["X", "Y", "Z"].map(|axis| desk.value_of(&format!("Rotation {axis}")));
    assert_eq!(shown, ["120", "370", "0"]);
    assert_eq!(desk.value_of("Turn speed"), "90");
}

#[test]
fn attributes_hide_lock_and_explain_fields() {
    let mut desk = Desk::new(ENEMY);
    assert!(!desk.shows("Secret"));
    desk.drag_by("Kills", vec2(30.0, 0.0));
    desk.click("Alarmed");
    assert!(desk.shows("Outputs"));
    assert_eq!(desk.steps(), 0);
    desk.dwell("Health:");
    assert!(desk.shows("Hits that it takes, before Armor.") && desk.shows("From the default"));
}

#[test]
fn several_entities_change_only_in_the_edited_field() {
    let mut desk = Desk::new(
        r#""a": (components: {"Transform": (translation: (1.0, 2.0, 0.0)), "Enemy": ()}),
        "b": (components: {"Transform": (translation: (5.0, 6.0, 0.0), rotation: (0.0, 0.0, 1.0, 0.0))})"#,
    );
    desk.select(&["a", "b"]);
    assert_eq!(
        ["X", "Z"].map(|axis| desk.value_of(&format!("Translation {axis}"))),
        ["—", "0"]
    );
    assert!(!desk.shows("Health") && desk.shows("1 more component is on only some of them"));
    desk.enter("Translation Y", "9");
    assert_eq!(
        desk.field("a", "Transform.translation"),
        json!([1.0, 9.0, 0.0])
    );
    assert_eq!(
        (desk.field("b", "Transform.translation"), desk.steps()),
        (json!([5.0, 9.0, 0.0]), 1)
    );

    desk.enter("Rotation Y", "30");
    assert_eq!(desk.steps(), 2);
    desk.select(&["b"]);
    assert_eq!(desk.value_of("Rotation Y"), "30");
    assert_eq!(desk.value_of("Rotation Z").trim_start_matches('-'), "180");
}

#[test]
fn an_option_starts_within_its_range() {
    let mut desk = Desk::new(KIT);
    desk.click("Use Fuse");
    assert_eq!(desk.field("a", "Kit.fuse"), json!(2.0));
    desk.enter("Fuse", "3");
    assert_eq!(desk.field("a", "Kit.fuse"), json!(3.0));
    desk.click("Use Fuse");
    assert_eq!(desk.field("a", "Kit.fuse"), json!(null));
}

#[test]
fn an_enum_shows_the_data_of_its_variant() {
    let mut desk = Desk::new(KIT);
    desk.click("Lock");
    desk.click("Timed");
    desk.click("Loud");
    assert_eq!(
        desk.field("a", "Kit.lock"),
        json!({"Timed": {"seconds": 0.0, "loud": true}})
    );
    desk.click("Lock");
    desk.click("Code");
    desk.enter("Code", "42");
    assert_eq!(desk.field("a", "Kit.lock"), json!({"Code": 42}));
}

#[test]
fn a_colour_in_any_space_is_shown_and_edited_as_srgb() {
    for color in [
        "Hsla((hue: 0.0, saturation: 1.0, lightness: 0.5, alpha: 1.0))",
        "Hwba((hue: 0.0, whiteness: 0.0, blackness: 0.0, alpha: 1.0))",
        "Oklcha((lightness: 0.627955, chroma: 0.257683, hue: 29.2339, alpha: 1.0))",
        "Laba((lightness: 0.532408, a: 0.800925, b: 0.672032, alpha: 1.0))",
    ] {
        let mut desk = Desk::new(&format!(r#""a": (components: {{"Kit": (tint: {color})}})"#));
        assert_eq!(desk.value_of("Tint"), "#FF0000", "{color}");
        desk.click("Tint");
        desk.enter("Hex", "00ff00");
        assert_eq!(
            desk.field("a", "Kit.tint"),
            json!({"Srgba": {"red": 0.0, "green": 1.0, "blue": 0.0, "alpha": 1.0}})
        );
    }
}

#[test]
fn a_list_grows_reorders_and_shrinks() {
    let mut desk = Desk::new(r#""a": (components: {"Kit": (route: [(1.0, 0.0), (2.0, 0.0)])})"#);
    desk.click("Add to Route");
    desk.enter("Route 2 X", "3");
    desk.drag_by("0:", vec2(0.0, 54.0));
    assert_eq!(
        desk.field("a", "Kit.route"),
        json!([[2.0, 0.0], [3.0, 0.0], [1.0, 0.0]])
    );
    desk.click("Remove Route 1");
    desk.context_menu("1:", "Move up");
    assert_eq!(
        (desk.field("a", "Kit.route"), desk.steps()),
        (json!([[1.0, 0.0], [2.0, 0.0]]), 5)
    );
}

#[test]
fn a_long_list_shows_one_page() {
    let mut desk = Desk::new(&format!(
        r#""a": (components: {{"Kit": (route: [{}])}})"#,
        "(0.0, 0.0),".repeat(120)
    ));
    desk.click("Route:");
    desk.enter("Page", "3");
    assert!(desk.shows("Route 119 X") && !desk.shows("Route 99 X"));
}

#[test]
fn a_map_takes_new_keys_and_refuses_a_repeat() {
    let mut desk = Desk::new(r#""a": (components: {"Kit": (prices: {"sword": 9})})"#);
    desk.enter("New key of Prices", "axe");
    desk.enter("Prices value 0", "4");
    assert_eq!(desk.field("a", "Kit.prices"), json!({"axe": 4, "sword": 9}));
    desk.enter("Prices key 0", "sword");
    assert_eq!(desk.toasts(), [r#"Prices already has "sword""#]);
    desk.enter("Prices key 0", "wand");
    desk.click("Remove Prices key 0");
    assert_eq!(desk.field("a", "Kit.prices"), json!({"wand": 4}));

    desk.enter("New key of Tags", "rare");
    assert_eq!(desk.field("a", "Kit.tags"), json!(["rare"]));
}

#[test]
fn an_asset_is_picked_or_dropped_if_it_is_of_the_right_kind() {
    let mut desk = Desk::new(LINK);
    desk.pick("Icon", "crate");
    assert_eq!(desk.field("a", "Link.icon"), json!("crate.png"));
    desk.pick("Icon", "none");
    for (asset, value) in [
        ("guard.scene.ron", json!(null)),
        ("crate.png", json!("crate.png")),
    ] {
        let way = desk.center_of("Icon") - desk.center_of("Target:");
        let at = desk.grab("Target:", way);
        egui::DragAndDrop::set_payload(&desk.ctx, DraggedAssets(vec![asset.parse().unwrap()]));
        desk.release(at);
        assert_eq!(desk.field("a", "Link.icon"), value);
    }
}

#[test]
fn the_picker_of_a_clip_offers_the_clips_in_each_model() {
    let schema = include_str!("game.schema.ron").replace("Asset(Image)", "Asset(Animation)");
    let clip = |name| json!({ "name": name, "channels": [], "samplers": [] });
    let fox = json!({ "asset": { "version": "2.0" }, "animations": [clip("Walk"), clip("Run")] });
    let files = [
        ("../dunlin.schema.ron", schema),
        ("fox.gltf", fox.to_string()),
    ];
    let mut desk = Desk::with_files(LINK, &files);
    desk.pick("Icon", "run");
    let picked = json!({ "path": "fox.gltf", "label": "Animation1" });
    assert_eq!(desk.field("a", "Link.icon"), picked);
}

#[test]
fn an_entity_is_picked_dropped_or_taken_with_the_eyedropper() {
    let mut desk = Desk::new(LINK);
    desk.pick("Target", "gate");
    assert_eq!(desk.field("a", "Link.target"), json!("b"));
    desk.undo();
    desk.drag_onto("Gate", "Target");
    assert_eq!(desk.field("a", "Link.target"), json!("b"));
    desk.undo();
    desk.click("Pick Target in the scene");
    desk.click("Gate");
    assert_eq!(
        (desk.field("a", "Link.target"), desk.value_of("Target")),
        (json!("b"), "Gate".into())
    );
}

#[test]
fn a_property_field_offers_only_its_own_family() {
    let mut desk = Desk::new(LINK);
    desk.click("Surface");
    assert!(!desk.shows("heavy"));
    desk.click("surface_base");
    assert_eq!(desk.value_of("Surface"), "surface_base");
}
