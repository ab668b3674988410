//! What the Create menu offers.

use std::f32::consts::FRAC_PI_2;

use dunlin_data::AssetKind;
use glam::{EulerRot, Quat, Vec3};
use serde_json::{Value as Json, json};

use crate::theme::icons;

/// One kind of entity to create.
#[derive(Clone)]
pub(super) struct Entry {
    pub id: &'static str,
    pub name: &'static str,
    pub icon: &'static str,
    /// The submenu, or `""` for the menu itself.
    pub group: &'static str,
    /// The components, each with perhaps a field and the value that it starts with.
    pub parts: Vec<(&'static str, Option<(&'static str, Json)>)>,
    /// The kind of file that it shows, which the user is asked for.
    pub asset: Option<AssetKind>,
    /// The component and the field that take that file. With none, the file is placed as a dropped one is.
    pub file_field: Option<(&'static str, &'static str)>,
    /// The components that are triggered when a body enters it. It gets a collider for that.
    pub on_touch: Vec<&'static str>,
    pub children: Vec<Entry>,
    /// From where the viewport looks to where it goes.
    pub offset: Vec3,
    pub rotation: Quat,
    /// Whether it goes to the origin wherever the viewport looks, as a grid that others line up with.
    pub at_origin: bool,
}

impl Entry {
    pub fn new(id: &'static str, name: &'static str, icon: &'static str) -> Self {
        Self {
            id,
            name,
            icon,
            group: "",
            parts: Vec::new(),
            asset: None,
            file_field: None,
            on_touch: Vec::new(),
            children: Vec::new(),
            offset: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            at_origin: false,
        }
    }

    pub fn with(mut self, component: &'static str) -> Self {
        self.parts.push((component, None));
        self
    }

    pub fn set(mut self, component: &'static str, field: &'static str, value: Json) -> Self {
        self.parts.push((component, Some((field, value))));
        self
    }

    fn showing(mut self, kind: AssetKind) -> Self {
        self.asset = Some(kind);
        self
    }

    pub fn filling(
        mut self,
        kind: AssetKind,
        component: &'static str,
        field: &'static str,
    ) -> Self {
        self.file_field = Some((component, field));
        self.showing(kind)
    }

    pub fn posed(mut self, offset: [f32; 3], yaw: f32, pitch: f32) -> Self {
        self.offset = offset.into();
        self.rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        self
    }
}

/// The submenus, and their icons.
pub(super) const GROUPS: [(&str, &str); 8] = [
    ("Level", icons::POLYGON),
    ("Physics", icons::ATOM),
    ("2D shape", icons::SHAPES),
    ("3D shape", icons::CUBE),
    ("Light", icons::LIGHTBULB),
    ("Camera", icons::VIDEO_CAMERA),
    (super::game::UI, icons::LAYOUT),
    ("Gameplay", icons::GAME_CONTROLLER),
];

pub(super) fn entries() -> Vec<Entry> {
    let grouped = GROUPS.iter().zip([
        super::level::shapes(),
        super::level::physics(),
        flat(),
        solid(),
        lights(),
        cameras(),
        super::game::interface(),
        super::game::gameplay(),
    ]);
    let grouped = grouped.flat_map(|((group, _), entries)| {
        entries
            .into_iter()
            .map(move |entry| Entry { group, ..entry })
    });
    general().into_iter().chain(grouped).collect()
}

fn general() -> Vec<Entry> {
    vec![
        Entry::new("empty", "Empty", icons::CIRCLE_DASHED),
        Entry::new("sprite", "Sprite", icons::IMAGE)
            .set("Sprite", "custom_size", json!([100.0, 100.0]))
            .showing(AssetKind::Image),
        Entry::new("animated_sprite", "Animated sprite", icons::FILM_STRIP)
            .set(
                "SpriteAnimation",
                "clips",
                json!({"idle": {"cells": [0, 1], "rate": 6.0, "looping": true}}),
            )
            .filling(AssetKind::Image, "Sprite", "image"),
        Entry::new("model", "Model", icons::CUBE_TRANSPARENT)
            .with("Model")
            .showing(AssetKind::Model),
        Entry::new("text", "Text", icons::TEXT_T).set("Text2d", "0", json!("Text")),
        Entry::new("sound", "Sound", icons::SPEAKER_HIGH)
            .with("SoundSource")
            .showing(AssetKind::Sound),
    ]
}

fn flat() -> Vec<Entry> {
    let shape = |id, name, icon, shape| Entry::new(id, name, icon).set("Shape2d", "shape", shape);
    vec![
        Entry::new("rectangle", "Rectangle", icons::SQUARE).with("Shape2d"),
        shape(
            "circle",
            "Circle",
            icons::CIRCLE,
            json!({"Circle": {"radius": 50.0}}),
        ),
        shape(
            "capsule_2d",
            "Capsule",
            icons::PILL,
            json!({"Capsule": {"radius": 25.0, "length": 50.0}}),
        ),
        shape(
            "hexagon",
            "Hexagon",
            icons::HEXAGON,
            json!({"Polygon": {"radius": 50.0, "sides": 6}}),
        ),
    ]
}

fn solid() -> Vec<Entry> {
    let shape = |id, name, icon, shape| {
        let entry = Entry::new(id, name, icon).set("Shape3d", "shape", shape);
        entry.with("PbrMaterial")
    };
    vec![
        shape(
            "cube",
            "Cube",
            icons::CUBE,
            json!({"Cuboid": {"size": [1.0, 1.0, 1.0]}}),
        ),
        shape(
            "sphere",
            "Sphere",
            icons::SPHERE,
            json!({"Sphere": {"radius": 0.5}}),
        ),
        shape(
            "plane",
            "Plane",
            icons::PARALLELOGRAM,
            json!({"Plane": {"size": [10.0, 10.0]}}),
        ),
        shape(
            "cylinder",
            "Cylinder",
            icons::CYLINDER,
            json!({"Cylinder": {"radius": 0.5, "height": 1.0}}),
        ),
        shape(
            "capsule_3d",
            "Capsule",
            icons::PILL,
            json!({"Capsule": {"radius": 0.5, "length": 1.0}}),
        ),
        shape(
            "cone",
            "Cone",
            icons::TRIANGLE,
            json!({"Cone": {"radius": 0.5, "height": 1.0}}),
        ),
        shape(
            "torus",
            "Torus",
            icons::DISC,
            json!({"Torus": {"radius": 0.5, "thickness": 0.25}}),
        ),
    ]
}

fn lights() -> Vec<Entry> {
    vec![
        Entry::new("directional_light", "Directional light", icons::SUN)
            .with("DirectionalLight")
            .posed([0.0, 4.0, 0.0], 30_f32.to_radians(), -50_f32.to_radians()),
        Entry::new("point_light", "Point light", icons::LIGHTBULB)
            .with("PointLight")
            .posed([0.0, 3.0, 0.0], 0.0, 0.0),
        Entry::new("spot_light", "Spot light", icons::FLASHLIGHT)
            .with("SpotLight")
            .posed([0.0, 4.0, 0.0], 0.0, -FRAC_PI_2),
    ]
}

fn cameras() -> Vec<Entry> {
    vec![
        Entry::new("camera_2d", "2D camera", icons::CAMERA).with("Camera2d"),
        Entry::new("camera_3d", "3D camera", icons::VIDEO_CAMERA)
            .with("Camera3d")
            .with("Sky")
            .posed([0.0, 3.0, 8.0], 0.0, -20_f32.to_radians()),
    ]
}
