//! Making menus, triggers and input actions out of stock parts.

use dunlin_data::EntityId;
use egui::Key;
use serde_json::json;

use crate::{
    desk::{AtDesk, Desk, MAIN, desk, id, path, png, scene},
    user::User,
};

#[test]
fn ui_is_created_inside_the_selected_container() {
    let mut desk = desk(&[]);
    for entry in ["screen", "label", "panel", "button", "button"] {
        desk.act(&format!("create.ui_{entry}"));
    }
    assert_eq!(
        desk.tree(),
        "Screen(Label Panel(Button(Label) Button 2(Label)))"
    );
    assert_eq!(desk.component("Transform"), json!(null));
    assert_eq!(desk.component("Node")["width"], json!({"Px": 220.0}));
}

#[test]
fn a_length_of_a_node_shares_a_row_with_its_unit() {
    let entities = r#""box": (components: {"Node": (width: Percent(50.0))})"#;
    let mut desk = desk(&[(MAIN, &scene(entities))]);
    desk.cx().documents.select().set([id("box")]);
    desk.settle();
    assert_eq!(
        desk.center_of("Width").y,
        desk.center_of("Width in Percent").y
    );
    desk.enter("Width in Percent", "75");
    assert_eq!(desk.component("Node")["width"], json!({"Percent": 75.0}));
}

#[test]
fn an_exit_asks_for_its_scene_and_comes_wired() {
    let mut desk = desk(&[("cave.scene.ron", &scene(""))]);
    desk.act("create.exit");
    desk.write("cave");
    desk.press(Key::Enter);
    assert_eq!(desk.component("ChangeScene")["scene"], "cave.scene.ron");
    assert!(desk.component("Collider2d").is_object());
    let wires = desk.exec("connection.list", json!({})).to_string();
    assert!(
        wires.contains("occupied") && wires.contains("trigger"),
        "{wires}"
    );
}

#[test]
fn clips_and_actions_are_chosen_from_those_that_exist() {
    let entities = r#"
        "hero": (components: {"SpriteAnimation": (clips: {"idle": (), "wave": ()})}),
        "cue": (parent: "hero", components: {"InputAction": (), "PlayClip": ()}),"#;
    let mut desk = desk(&[(MAIN, &scene(entities))]);
    desk.cx().documents.select().set([id("cue")]);
    desk.settle();
    for (component, field, name) in [
        ("PlayClip", "clip", "wave"),
        ("InputAction", "action", "pause"),
    ] {
        desk.click(&format!("Choose the {field}"));
        desk.click(name);
        assert_eq!(desk.component(component)[field], name);
    }
}

#[test]
fn the_project_settings_add_bind_reset_and_delete_actions() {
    let mut desk = desk(&[]);
    let saved = |desk: &mut crate::desk::Desk| {
        desk.click("Save settings");
        json!(desk.cx().session.project().settings().input.actions)
    };
    desk.act("project.settings");
    desk.click("Input");
    desk.enter("New action", "air dash");
    assert!(desk.mentions("is made of letters"));
    desk.enter("New action", "dash");
    desk.click("Bind dash");
    desk.write("ShiftLeft");
    desk.press(Key::Enter);
    desk.click("Escape");
    assert_eq!(
        saved(&mut desk),
        json!({"dash": ["ShiftLeft"], "pause": ["PadStart"]})
    );
    assert!(desk.read("../dunlin.ron").starts_with("// Ours."));

    desk.act("project.settings");
    for label in ["Input", "Reset pause", "Delete dash"] {
        desk.click(label);
    }
    assert_eq!(saved(&mut desk), json!({}));
}

#[test]
fn long_labels_are_whole_in_the_smallest_usual_window() {
    let mut desk = desk(&[]);
    desk.act("create.point_light");
    let labels = desk
        .output()
        .shapes
        .iter()
        .filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) if text.galley.text().contains("hadow") => Some(&text.galley),
            _ => None,
        });
    let (wrapped, cut): (Vec<_>, Vec<_>) = labels
        .map(|label| (label.rows.len() == 2, label.elided))
        .unzip();
    assert!(
        wrapped.contains(&true) && !cut.contains(&true),
        "{wrapped:?} {cut:?}"
    );
}

#[test]
fn a_new_collider_fits_what_each_entity_draws() {
    let rectangle = |size: [f32; 2]| json!({"Rectangle": {"size": size}});
    let flat = [
        (
            r#""Shape2d": (shape: Capsule(radius: 8.0, length: 20.0))"#,
            json!({"Capsule": {"radius": 8.0, "height": 36.0}}),
        ),
        (
            r#""Shape2d": (shape: Polygon(radius: 24.0, sides: 5))"#,
            json!({"Circle": {"radius": 24.0}}),
        ),
        (r#""Sprite": (image: "a.png")"#, rectangle([48.0, 32.0])),
        (r#""Sprite": (image: "lost.png")"#, rectangle([100.0; 2])),
        (
            r#""Sprite": (image: "a.png", rect: Some((min: (16.0, 0.0), max: (32.0, 8.0))))"#,
            rectangle([16.0, 8.0]),
        ),
        (
            r#""Sprite": (image: "a.png"), "SpriteAnimation": (cell_size: (12, 16))"#,
            rectangle([12.0, 16.0]),
        ),
        (
            r#""Shape2d": (), "Collider2d": (shape: Circle(radius: 3.0))"#,
            json!({"Circle": {"radius": 3.0}}),
        ),
    ];
    let spatial = [
        (
            r#""Shape3d": (shape: Cuboid(size: (1.0, 2.0, 4.0)))"#,
            json!({"Cuboid": {"size": [1.0, 2.0, 4.0]}}),
        ),
        (r#""Model": ()"#, json!("Mesh")),
        (r#""Model": (), "RigidBody3d": ()"#, json!("ConvexHull")),
    ];
    for (collider, cases) in [("Collider2d", &flat[..]), ("Collider3d", &spatial[..])] {
        let entity = |(at, (parts, _)): (usize, &(&str, _))| {
            format!(r#""e{at}": (components: {{{parts}}})"#)
        };
        let entities = Vec::from_iter(cases.iter().enumerate().map(entity));
        let mut desk = desk(&[(MAIN, &scene(&entities.join(",")))]);
        desk.put("a.png", &png([48, 32]));
        let ids = Vec::from_iter((0..cases.len()).map(|at| id(&format!("e{at}"))));
        add(&mut desk, &ids, collider);
        for (id, (parts, shape)) in ids.iter().zip(cases) {
            desk.cx().documents.select().set([id.clone()]);
            assert_eq!(desk.component(collider)["shape"], *shape, "{parts}");
        }
        desk.act("edit.undo");
        assert!(!desk.cx().is_dirty(&path(MAIN)));
    }
}

#[test]
fn a_new_collider_lies_where_the_anchor_puts_the_sprite() {
    let parts = r#""Sprite": (custom_size: Some((10.0, 40.0))), "Anchor": ((0.0, -0.5))"#;
    let mut desk = desk(&[(MAIN, &scene(&format!(r#""a": (components: {{{parts}}})"#)))]);
    add(&mut desk, &[id("a")], "Collider2d");
    assert_eq!(desk.component("Collider2d")["offset"], json!([0.0, 20.0]));
}

#[test]
fn gameplay_triggers_answer_to_characters_however_they_are_made() {
    let mut desk = desk(&[("cave.scene.ron", &scene(""))]);
    let mask = |desk: &mut Desk| desk.component("CollisionSettings")["mask"].clone();
    for entry in ["pickup", "checkpoint", "hazard", "exit"] {
        desk.act(&format!("create.{entry}"));
        if entry == "exit" {
            desk.write("cave");
            desk.press(Key::Enter);
        }
        assert_eq!(mask(&mut desk), json!(["character"]), "{entry}");
    }
    for (parts, wanted) in [
        (
            &["TriggerVolume", "SetFlag", "Despawner"][..],
            json!(["character"]),
        ),
        (&["Checkpoint", "TriggerVolume"], json!(["character"])),
        // A pressure plate is for crates too.
        (&["TriggerVolume", "SetFlag"], json!(null)),
    ] {
        desk.act("create.collider_2d");
        let made = [id(&desk.selected()[0])];
        parts.iter().for_each(|part| add(&mut desk, &made, part));
        assert_eq!(mask(&mut desk), wanted, "{parts:?}");
    }
}

#[test]
fn a_character_that_is_added_to_a_sprite_is_as_high_as_its_picture() {
    let mut desk = desk(&[(
        MAIN,
        &scene(r#""a": (components: {"Sprite": (image: "a.png")})"#),
    )]);
    desk.put("a.png", &png([96, 96]));
    add(&mut desk, &[id("a")], "CharacterController2d");
    let capsule = json!({"Capsule": {"radius": 24.0, "height": 96.0}});
    assert_eq!(desk.component("Collider2d")["shape"], capsule);
}

fn add(desk: &mut Desk, entities: &[EntityId], component: &str) {
    desk.cx().documents.select().set(entities.iter().cloned());
    desk.act("entity.add_component");
    desk.write(component);
    desk.press(Key::Enter);
}
