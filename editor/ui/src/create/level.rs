//! The entries that block out a level: shapes, bodies and characters.

use serde_json::{Value as Json, json};

use super::catalog::Entry;
use crate::theme::icons;

pub(super) fn color(red: f32, green: f32, blue: f32, alpha: f32) -> Json {
    json!({"Srgba": {"red": red, "green": green, "blue": blue, "alpha": alpha}})
}

/// What tells a one-way platform from solid ground in the game.
pub(crate) fn platform_tint() -> Json {
    color(0.42, 0.64, 0.5, 1.0)
}

pub(super) fn shapes() -> Vec<Entry> {
    vec![
        Entry::new("ground", "Ground", icons::WALL).with("WorldShape").with("WorldShapeSolid"),
        Entry::new("platform", "One-way platform", icons::ARROW_LINE_UP)
            .set("WorldShape", "", json!({"outline": [[-96, -8], [96, -8], [96, 8], [-96, 8]], "tint": platform_tint()}))
            .set("WorldShapeSolid", "edges", json!([{"index": 2, "one_way": true}])),
        Entry::new("spawn_point", "Spawn point", icons::FLAG).with("SpawnPoint"),
        Entry { offset: glam::Vec3::Z, ..Entry::new("trigger", "Trigger", icons::LIGHTNING) }.set("WorldShape", "tint", color(0.7, 0.45, 0.95, 0.4)).with("WorldShapeTrigger"),
        Entry::new("world_shape", "Plain shape", icons::POLYGON).with("WorldShape"),
        Entry { at_origin: true, ..Entry::new("tile_layer", "Tile layer", icons::GRID_NINE) }.with("TileLayer").with("TileSet"),
    ]
}

pub(super) fn physics() -> Vec<Entry> {
    let look = json!({"shape": {"Capsule": {"radius": 16.0, "length": 32.0}}, "color": color(0.98, 0.72, 0.3, 1.0)});
    let raised = |entry: Entry, height| Entry {
        offset: glam::Vec3::Y * height,
        ..entry
    };
    vec![
        // In front of the level's shapes, also those that are made later.
        Entry::new("character_2d", "2D character", icons::PERSON_SIMPLE_RUN)
            .posed([0.0, 0.0, 1.0], 0.0, 0.0)
            .set("Shape2d", "", look)
            .with("CharacterController2d"),
        Entry::new("body_2d", "2D body", icons::SQUARE)
            .with("Shape2d")
            .with("Collider2d")
            .with("RigidBody2d"),
        Entry::new("collider_2d", "2D collider", icons::BOUNDING_BOX).with("Collider2d"),
        Entry::new("follow_camera_2d", "2D follow camera", icons::CAMERA)
            .with("Camera2d")
            .with("FollowCamera"),
        raised(
            Entry::new("character_3d", "3D character", icons::PERSON_SIMPLE_RUN),
            0.9,
        )
        .set(
            "Shape3d",
            "shape",
            json!({"Capsule": {"radius": 0.4, "length": 1.0}}),
        )
        .with("CharacterController3d"),
        raised(Entry::new("body_3d", "3D body", icons::CUBE), 0.5)
            .with("Shape3d")
            .with("Collider3d")
            .with("RigidBody3d"),
        Entry::new("collider_3d", "3D collider", icons::BOUNDING_BOX).with("Collider3d"),
        Entry::new("trigger_3d", "3D trigger", icons::LIGHTNING)
            .with("Collider3d")
            .with("TriggerVolume"),
        Entry::new("follow_camera_3d", "3D follow camera", icons::VIDEO_CAMERA)
            .with("Camera3d")
            .with("Sky")
            .with("FollowCamera")
            .posed([0.0, 3.0, 8.0], 0.0, -20_f32.to_radians()),
    ]
}
