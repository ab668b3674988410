//! What an extension draws over the viewport.

use serde::{Deserialize, Serialize};

use super::{Action, text_setters};

/// A position or a direction. In 2D, z is 0.
pub type Point = [f32; 3];

/// Shapes over the viewport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Overlay {
    /// Tells it from the extension's other overlays.
    pub name: String,
    /// The component that it is for. Empty draws it once for the scene, in world space.
    pub component: String,
}

impl Overlay {
    /// An overlay for the whole scene.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            component: String::new(),
        }
    }

    text_setters! {
        /// Draws it for each selected entity that has this component, in that entity's own space.
        component,
    }
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// What it is.
    #[serde(flatten)]
    pub figure: Figure,
    /// Red, green, blue and alpha in sRGB, from 0 to 1. The default is the theme's accent.
    #[serde(default)]
    pub color: Option<[f32; 4]>,
}

/// What a [`Shape`] is. [`Shape`]'s functions of the same names say what the fields mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant has a documented constructor")]
#[non_exhaustive]
pub enum Figure {
    #[non_exhaustive]
    Line { points: Vec<Point> },
    #[non_exhaustive]
    Circle {
        center: Point,
        normal: Point,
        radius: f32,
    },
    #[non_exhaustive]
    Label { at: Point, text: String },
    #[non_exhaustive]
    Handle {
        at: Point,
        axis: Option<Point>,
        action: Action,
    },
    /// A shape that is newer than the editor.
    #[serde(other)]
    Unknown,
}

impl From<Figure> for Shape {
    fn from(figure: Figure) -> Self {
        Self {
            figure,
            color: None,
        }
    }
}

impl Shape {
    /// A line through the points.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().collect();
        Figure::Line { points }.into()
    }

    /// A circle that faces along `normal`.
    pub fn circle(center: Point, normal: Point, radius: f32) -> Self {
        Figure::Circle {
            center,
            normal,
            radius,
        }
        .into()
    }

    /// Text at a point.
    pub fn label(at: Point, text: impl Into<String>) -> Self {
        let text = text.into();
        Figure::Label { at, text }.into()
    }

    /// A point that can be dragged along `axis`, or across the view if there is none.
    ///
    /// Each move runs `action` with the new point as `$value`. The whole drag is one undo step.
    pub fn handle(at: Point, axis: Option<Point>, action: Action) -> Self {
        Figure::Handle { at, axis, action }.into()
    }

    /// Gives it a colour.
    pub fn color(self, color: [f32; 4]) -> Self {
        let color = Some(color);
        Self { color, ..self }
    }
}
