//! The room that an entity's sprite, shape or model takes up in its own space.

use std::path::Path;

use dunlin_data::{AssetPath, Value, resolve::Node};
use glam::{Affine3A, Vec2, Vec3};

use crate::{media, shapes::value};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
}

impl Bounds {
    fn centred(size: Vec3) -> Self {
        let half = size.abs() / 2.0;
        Self {
            min: -half,
            max: half,
        }
    }

    /// The box around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let each = points.into_iter().map(|point| Self {
            min: point,
            max: point,
        });
        each.reduce(|a, b| Self {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
        })
    }

    /// Its width, height and depth.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its corners, in another space.
    pub fn corners(self, space: Affine3A) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            let picks = [1, 2, 4].map(|bit| at & bit != 0);
            space.transform_point3(Vec3::select(picks.into(), self.max, self.min))
        })
    }

    /// Those of an entity's sprite, whose image is in the folder `assets`.
    pub fn of_sprite(node: &Node<'_>, assets: &Path) -> Option<Self> {
        let sprite = value(node, "bevy.Sprite")?;
        let cell = || pair(value(node, "dunlin.SpriteAnimation")?.field("cell_size")?);
        let part = || {
            let corner = |name| pair(given(&sprite, "rect")?.field(name)?);
            Some(corner("max")? - corner("min")?)
        };
        let picture = || {
            let [width, height] = media::picture_size(&file(&sprite, "image")?.to_path(assets))?;
            Some(Vec2::new(width as f32, height as f32))
        };
        let size = given(&sprite, "custom_size").and_then(pair);
        let size = size.or_else(cell).or_else(part).or_else(picture)?.abs();
        let anchor = value(node, "bevy.Anchor");
        let anchor = anchor.and_then(|anchor| pair(anchor.items()?.first()?));
        let centre = Vec2::ZERO - anchor.unwrap_or_default() * size;
        Self::around([centre - size / 2.0, centre + size / 2.0].map(|corner| corner.extend(0.0)))
    }

    /// Those of an entity's model at rest, whose file is in the folder `assets`.
    pub fn of_model(node: &Node<'_>, assets: &Path) -> Option<Self> {
        let model = value(node, "dunlin.Model")?;
        let scene = given(&model, "scene").and_then(Value::as_f32);
        media::model_bounds(assets, &file(&model, "path")?, scene.map(|it| it as usize))
    }

    /// Those of an entity's `Shape2d` or `Shape3d`, by that one's key.
    pub fn of_shape(node: &Node<'_>, key: &str) -> Option<Self> {
        let drawn = value(node, key)?;
        let fields = drawn.field("shape")?.variant()?.1?;
        let number = |name| fields.field(name)?.as_f32();
        if let Some(size) = fields.field("size") {
            let flat = || Some(pair(size).filter(|_| key == "dunlin.Shape2d")?.extend(0.0));
            return Some(Self::centred(
                size.as_floats().map(Vec3::from).or_else(flat)?,
            ));
        }
        let width = 2.0 * number("radius")?;
        let height = number("height").unwrap_or(width + number("length").unwrap_or(0.0));
        Some(Self::centred(Vec3::new(width, height, width)))
    }
}

fn pair(value: &Value) -> Option<Vec2> {
    value.as_floats().map(Vec2::from)
}

/// A field, unless it is `None`.
fn given<'a>(fields: &'a Value, name: &str) -> Option<&'a Value> {
    match fields.field(name)? {
        Value::Option(value) => value.as_deref(),
        value => Some(value),
    }
}

fn file(fields: &Value, name: &str) -> Option<AssetPath> {
    given(fields, name)?.as_str()?.parse().ok()
}
