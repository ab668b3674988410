//! Bevy's colours, in any of its colour spaces, edited as sRGB.

use dunlin_data::{
    Value,
    schema::{Schema, Shape, Type, short_name},
};
use egui::{Ui, ecolor::rgb_from_hsv};
use glam::{Mat3, Vec3};

use super::{Node, Outcome};
use crate::widgets::ColorField;

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];

/// How a colour type stores what the picker gives.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// `Color`, which may hold any space.
    Any,
    Srgba,
    LinearRgba,
}

impl Spelling {
    /// A type that is fixed to another space is edited by its fields, which says more than RGB would.
    pub fn of(schema: &Schema, ty: &Type) -> Option<Self> {
        let (def, Type::Named(path)) = (schema.def(ty).filter(|def| def.color)?, ty) else {
            return None;
        };
        match (&def.shape, short_name(path).as_str()) {
            (Shape::Enum(_), _) => Some(Self::Any),
            (_, "Srgba") => Some(Self::Srgba),
            (_, "LinearRgba") => Some(Self::LinearRgba),
            _ => None,
        }
    }

    fn read(self, value: &Value) -> Option<[f32; 4]> {
        let (space, channels) = match self {
            Self::Any => value
                .variant()
                .and_then(|(name, body)| Some((name.as_str(), body?.items()?.first()?)))?,
            Self::Srgba => ("Srgba", value),
            Self::LinearRgba => ("LinearRgba", value),
        };
        let channels: Vec<f32> = channels
            .fields()?
            .iter()
            .filter_map(|(_, value)| value.as_f32())
            .collect();
        let [a, b, c, alpha] = channels.try_into().ok()?;
        let [red, green, blue] = srgb(space, [a, b, c])?;
        Some([red, green, blue, alpha])
    }

    fn write(self, [red, green, blue, alpha]: [f32; 4]) -> Value {
        let spell = |[r, g, b]: [f32; 3]| {
            Value::structure(CHANNELS.into_iter().zip([r, g, b, alpha].map(Value::F32)))
        };
        match self {
            Self::Any => Value::named("Srgba", Value::tuple([spell([red, green, blue])])),
            Self::Srgba => spell([red, green, blue]),
            Self::LinearRgba => spell([red, green, blue].map(linear)),
        }
    }
}

pub(super) fn inline(ui: &mut Ui, node: &Node<'_>, spelling: Spelling) -> Outcome {
    let color = spelling.read(node.value()).unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let edit = ColorField::new(&node.label, color)
        .mixed(node.mixed())
        .show(ui)
        .edit;
    node.edit(edit.map(|edit| edit.map(|color| spelling.write(color))))
}

fn linear(channel: f32) -> f32 {
    if channel <= 0.04045 {
        channel / 12.92
    } else {
        ((channel + 0.055) / 1.055).powf(2.4)
    }
}

/// Rounded, so that linear white is written as 1 and not as 0.99999994.
fn gamma(channel: f32) -> f32 {
    let encoded = if channel <= 0.003_130_8 {
        channel * 12.92
    } else {
        1.055 * channel.powf(1.0 / 2.4) - 0.055
    };
    (encoded.max(0.0) * 1e5).round() / 1e5
}

/// The three channels of a colour in `space`, as sRGB.
fn srgb(space: &str, [a, b, c]: [f32; 3]) -> Option<[f32; 3]> {
    let rows =
        |rows: [[f32; 3]; 3], color: Vec3| Mat3::from_cols_array_2d(&rows).transpose() * color;
    let from_polar = || [a, b * c.to_radians().cos(), b * c.to_radians().sin()];
    let from_value = |value: f32, least: f32| {
        rgb_from_hsv((
            a / 360.0,
            if value > 0.0 {
                1.0 - least / value
            } else {
                0.0
            },
            value,
        ))
    };
    match space {
        "Srgba" => Some([a, b, c]),
        "LinearRgba" => Some([a, b, c].map(gamma)),
        "Hsva" => Some(rgb_from_hsv((a / 360.0, b, c))),
        "Hsla" => Some(from_value(c + b * c.min(1.0 - c), c - b * c.min(1.0 - c))),
        "Hwba" => Some(from_value(1.0 - c, b)),
        "Oklcha" => srgb("Oklaba", from_polar()),
        "Lcha" => srgb("Laba", from_polar()),
        "Oklaba" => {
            let cones = [
                [1.0, 0.39634, 0.2158],
                [1.0, -0.10556, -0.06385],
                [1.0, -0.08948, -1.29149],
            ];
            let light = [
                [4.07674, -3.30771, 0.23097],
                [-1.26844, 2.60976, -0.34132],
                [-0.0042, -0.70342, 1.70761],
            ];
            let root = rows(cones, Vec3::new(a, b, c));
            srgb("LinearRgba", rows(light, root * root * root).into())
        }
        "Laba" => {
            // Bevy scales all three channels by a hundredth.
            let y = (a * 100.0 + 16.0) / 116.0;
            let undo = |f: f32| {
                if f > 6.0 / 29.0 {
                    f.powi(3)
                } else {
                    (f - 4.0 / 29.0) * 108.0 / 841.0
                }
            };
            srgb(
                "Xyza",
                [
                    undo(y + b / 5.0) * 0.95047,
                    undo(y),
                    undo(y - c / 2.0) * 1.08883,
                ],
            )
        }
        "Xyza" => {
            let light = [
                [3.24045, -1.53714, -0.49853],
                [-0.96927, 1.87601, 0.04156],
                [0.05564, -0.20403, 1.05723],
            ];
            srgb("LinearRgba", rows(light, Vec3::new(a, b, c)).into())
        }
        _ => None,
    }
}
