//! The brush's settings, and the plane that it paints on.

use std::f32::consts::PI;

use dunlin_sdk::prelude::*;
use serde::{Deserialize, Serialize};

const SETTING: &str = "brush";
const LENGTHS: [f64; 2] = [0.01, 100_000.0];
/// The radius and the spacing to start with: in metres for 3D, and in pixels for 2D.
const METRES: [f32; 2] = [3.0, 1.5];
const PIXELS: [f32; 2] = [96.0, 48.0];

#[derive(Deserialize, Serialize)]
#[serde(default)]
pub struct Brush {
    pub prefab: Option<String>,
    pub radius: f32,
    pub spacing: f32,
    pub turn: f32,
    pub least_scale: f32,
    pub greatest_scale: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            prefab: None,
            radius: METRES[0],
            spacing: METRES[1],
            turn: PI,
            least_scale: 0.8,
            greatest_scale: 1.2,
        }
    }
}

/// Each setting's name, label, type and meaning. The command and the panel are both made from these.
fn settings() -> [(&'static str, &'static str, Kind, &'static str); 6] {
    let number = |range, dimension: &str| Kind::Float {
        range: Some(range),
        dimension: Some(dimension.to_owned()),
    };
    let (length, scale) = (number(LENGTHS, "length"), number([0.01, 100.0], "scale"));
    [
        (
            "prefab",
            "Prefab",
            Kind::asset("scene"),
            "The prefab to paint.",
        ),
        (
            "radius",
            "Radius",
            length.clone(),
            "How far from the pointer an instance may land.",
        ),
        (
            "spacing",
            "Spacing",
            length,
            "The least distance between two instances.",
        ),
        (
            "turn",
            "Turn",
            number([0.0, PI.into()], "angle"),
            "The greatest random turn, either way.",
        ),
        (
            "least_scale",
            "Least scale",
            scale.clone(),
            "The low end of the random scale.",
        ),
        (
            "greatest_scale",
            "Greatest scale",
            scale,
            "The high end of the random scale.",
        ),
    ]
}

impl Brush {
    pub fn load(editor: &Editor) -> Self {
        editor.setting(SETTING).unwrap_or_default()
    }

    pub fn command() -> Command {
        let command = Command::new(
            "brush",
            "Changes any of the scatter brush's settings, and returns them all.",
        );
        settings()
            .into_iter()
            .fold(command, |command, (name, _, kind, meaning)| {
                command.argument(name, kind.optional(), meaning)
            })
    }

    pub fn change(&mut self, editor: &Editor, changes: Value) -> Result<Value> {
        let mut all = json!(self);
        for (name, value) in changes.as_object().into_iter().flatten() {
            all[name] = value.clone();
        }
        *self = Self::deserialize(&all)?;
        editor.set_setting(SETTING, &all)?;
        Ok(all)
    }

    /// Follows the prefab to where it has been moved.
    pub fn follow_prefab(&mut self, editor: &Editor) -> Result<()> {
        let Some(prefab) = &self.prefab else {
            return Ok(());
        };
        let mut found = editor.run("asset.locate", json!({"asset": prefab}))?;
        if found["asset"].is_string() && found["asset"] != **prefab {
            self.change(editor, json!({"prefab": found["asset"].take()}))?;
        }
        Ok(())
    }

    /// Has a brush that the user never sized suit the scene's unit.
    pub fn suit(&mut self, flat: bool) {
        if [METRES, PIXELS].contains(&[self.radius, self.spacing]) {
            [self.radius, self.spacing] = if flat { PIXELS } else { METRES };
        }
    }

    pub fn resize(&mut self, editor: &Editor, factor: f64) -> Result<()> {
        let radius = (f64::from(self.radius) * factor).clamp(LENGTHS[0], LENGTHS[1]);
        self.change(editor, json!({"radius": radius})).map(drop)
    }

    pub fn panel(&self) -> Widget {
        let all = json!(self);
        Widget::column(settings().map(|(name, label, kind, meaning)| {
            let change = Action::new("brush").with(name, "$value");
            Widget::field(label, kind, all[name].clone(), change).tooltip(meaning)
        }))
    }
}

/// The XY plane of a 2D scene, or the ground of a 3D one.
#[derive(Clone, Copy)]
pub enum Plane {
    Xy,
    Xz,
}

impl Plane {
    pub fn of(flat: bool) -> Self {
        if flat { Self::Xy } else { Self::Xz }
    }

    pub fn normal(self) -> Point {
        match self {
            Self::Xy => [0.0, 0.0, 1.0],
            Self::Xz => [0.0, 1.0, 0.0],
        }
    }

    /// The point that lies `length` from `[x, y, z]`, in the direction `angle`.
    pub fn step(self, [x, y, z]: Point, angle: f32, length: f32) -> Point {
        let (across, along) = (angle.cos() * length, angle.sin() * length);
        match self {
            Self::Xy => [x + across, y + along, z],
            Self::Xz => [x + across, y, z + along],
        }
    }

    /// A quaternion, turned further about the plane's normal.
    pub fn turn(self, [x, y, z, w]: [f32; 4], angle: f32) -> [f32; 4] {
        let (s, c) = (angle / 2.0).sin_cos();
        match self {
            Self::Xy => [c * x - s * y, c * y + s * x, c * z + s * w, c * w - s * z],
            Self::Xz => [c * x + s * z, c * y + s * w, c * z - s * x, c * w - s * y],
        }
    }
}
