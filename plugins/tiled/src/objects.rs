//! Objects: tiles, shapes, points and text.

use dunlin_sdk::prelude::*;
use tiled::{
    DrawOrder, FillMode, HorizontalAlignment, Object, ObjectAlignment, ObjectLayer, ObjectShape,
    ObjectTile, Properties, VerticalAlignment,
};

use crate::{
    animation::clip,
    import::{Import, transform, upright},
    shapes::{outline, turned},
    values::{Rgba, color, opacity, rgba, times, tint},
};

/// An entity in the making.
struct Draft {
    /// What it is called if the object has neither a name nor a class.
    kind: String,
    components: Value,
    /// From the object's position to the entity's, before the rotation.
    offset: [f32; 2],
    /// A further turn clockwise, in degrees.
    turn: f32,
}

impl Draft {
    fn new(kind: &str, components: Value) -> Self {
        Self {
            kind: kind.to_owned(),
            components,
            offset: [0.0; 2],
            turn: 0.0,
        }
    }
}

impl Import<'_> {
    pub fn objects(&mut self, layer: ObjectLayer<'_>, parent: &str, tint: Rgba) -> Result<()> {
        let mut objects: Vec<Object<'_>> = layer.objects().collect();
        if layer.draw_order == DrawOrder::TopDown {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        // A power of two spells briefly, and keeps them all behind the next layer.
        let step = self.depth_step / 2.0 / (objects.len() + 1).next_power_of_two() as f32;
        for (index, object) in objects.iter().enumerate() {
            self.object(
                object,
                parent,
                index as f32 * step,
                times(tint, opacity(object.opacity)),
            )?;
            self.summary.objects += 1;
        }
        Ok(())
    }

    fn object(&mut self, object: &Object<'_>, parent: &str, z: f32, tint: Rgba) -> Result<()> {
        let what = match &*object.name {
            "" => format!("the object {}", object.id()),
            name => format!("the object {} ({name:?})", object.id()),
        };
        let (mut class, mut properties) = (object.user_type.clone(), Properties::new());
        let mut draft = match object.get_tile() {
            Some(tile) => {
                if let Some(tile) = tile.get_tile() {
                    properties.clone_from(&tile.properties);
                    class = if class.is_empty() {
                        tile.user_type.clone()
                    } else {
                        class
                    };
                }
                self.sprite(object, &tile, tint, &what)
                    .unwrap_or_else(|| Draft::new("Tile", json!({})))
            }
            None => self.shape(&object.shape, tint, &what),
        };
        properties.extend(object.properties.clone());
        let components = &mut draft.components;
        let [x, y] = turned(draft.offset, object.rotation);
        components["Transform"] = transform([object.x + x, object.y + y], z);
        if object.rotation + draft.turn != 0.0 {
            let (sine, cosine) =
                (f64::from(object.rotation + draft.turn).to_radians() / -2.0).sin_cos();
            components["Transform"]["rotation"] = json!([0.0, 0.0, sine, cosine]);
        }
        if !object.visible {
            components["Visibility"] = "Hidden".into();
        }
        self.add_metadata(components, &class, &properties, &what);
        if let ObjectShape::Polyline { points } = &object.shape {
            let points = points.iter().map(|point| json!({"List": upright((*point).into()).map(|axis| json!({"Float": axis}))}));
            components["Metadata"]["values"]["polyline"] =
                json!({"List": points.collect::<Value>()});
            self.skip(format!(
                "the line of {what}; its points are kept in its Metadata, as \"polyline\""
            ));
        }
        let name = [&object.name, &class]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or(&draft.kind);
        let id = self.unmade.remove(&object.id());
        self.create(id, Some(parent), name, draft.components)
            .map(drop)
    }

    fn shape(&mut self, shape: &ObjectShape, tint: Rgba, what: &str) -> Draft {
        let kind = match shape {
            ObjectShape::Text { .. } => return self.text(shape, tint, what),
            ObjectShape::Rect { .. } => "Rectangle",
            ObjectShape::Ellipse { .. } => "Ellipse",
            ObjectShape::Capsule { .. } => "Capsule",
            ObjectShape::Polygon { .. } => "Polygon",
            ObjectShape::Polyline { .. } => "Polyline",
            ObjectShape::Point(..) => "Point",
        };
        let mut components = json!({});
        if let Some(points) = outline(shape) {
            // As in a game made with Tiled, a shape marks a place and is not itself drawn.
            components["WorldShape"] = json!({"outline": points.into_iter().map(upright).collect::<Vec<_>>(), "debug_mesh": false});
            if self.solid {
                components["WorldShapeSolid"] = json!({});
            }
        }
        Draft::new(kind, components)
    }

    fn text(&mut self, shape: &ObjectShape, tint: Rgba, what: &str) -> Draft {
        let ObjectShape::Text {
            font_family,
            pixel_size,
            wrap,
            color: ink,
            bold,
            italic,
            underline,
            strikeout,
            halign,
            valign,
            text,
            width,
            height,
            ..
        } = shape
        else {
            return Draft::new("Text", json!({}));
        };
        let styles = [
            (font_family != "sans-serif", &**font_family),
            (*bold, "bold"),
            (*italic, "italic"),
            (*underline, "underline"),
            (*strikeout, "strikeout"),
        ];
        let styles: Vec<_> = styles
            .into_iter()
            .filter_map(|(on, name)| on.then_some(name))
            .collect();
        if !styles.is_empty() {
            self.skip(format!("the font of {what}: {}", styles.join(", ")));
        }
        let (across, justify) = match halign {
            HorizontalAlignment::Left => (0.0, "Left"),
            HorizontalAlignment::Justify => (0.0, "Justified"),
            HorizontalAlignment::Center => (0.5, "Center"),
            HorizontalAlignment::Right => (1.0, "Right"),
        };
        let down = match valign {
            VerticalAlignment::Top => 0.0,
            VerticalAlignment::Center => 0.5,
            VerticalAlignment::Bottom => 1.0,
        };
        let mut components = json!({
            "Text2d": text,
            "TextFont": {"font_size": {"Px": pixel_size}},
            "TextColor": color(times(tint, rgba(*ink))),
            "TextLayout": {"justify": justify},
            "Anchor": [across - 0.5, 0.5 - down],
        });
        if *wrap {
            components["TextBounds"] = json!({"width": width.max(0.0)});
        }
        Draft {
            offset: [width * across, height * down],
            ..Draft::new("Text", components)
        }
    }

    fn sprite(
        &mut self,
        object: &Object<'_>,
        placed: &ObjectTile<'_>,
        color: Rgba,
        what: &str,
    ) -> Option<Draft> {
        let (set, tile) = (placed.get_tileset(), placed.get_tile());
        let image = tile
            .as_ref()
            .and_then(|tile| tile.image.as_ref().or(set.image.as_ref()));
        let (Some(tile), Some(image)) = (&tile, image) else {
            self.skip(format!(
                "the picture of {what}, since the tile set {:?} lacks the tile {}",
                set.name,
                placed.id()
            ));
            return None;
        };
        let [left, top, width, height] = match tile.image_rect {
            Some(rect) => [rect.x, rect.y, rect.width, rect.height].map(|number| number as f32),
            None => {
                let start = |index: u32, side: u32| {
                    set.margin as f32 + index as f32 * (side + set.spacing) as f32
                };
                let (column, row) = (
                    placed.id() % set.columns.max(1),
                    placed.id() / set.columns.max(1),
                );
                [
                    start(column, set.tile_width),
                    start(row, set.tile_height),
                    set.tile_width as f32,
                    set.tile_height as f32,
                ]
            }
        };
        let animation = tile.animation.as_ref().map(|frames| clip(set, frames));
        for (has, lack) in [
            (matches!(animation, Some(None)), "animation"),
            (tile.collision.is_some(), "collision"),
        ] {
            if has {
                self.skip(format!(
                    "the {lack} of the tile {} of {:?}, where that is an object",
                    placed.id(),
                    set.name
                ));
            }
        }
        let path = self.image(image)?;
        let mut sprite = json!({"image": path});
        if [left, top, width, height] != [0.0, 0.0, image.width as f32, image.height as f32] {
            sprite["rect"] = json!({"min": [left, top], "max": [left + width, top + height]});
        }
        let natural = [width.max(1.0), height.max(1.0)];
        let frame = match object.shape {
            ObjectShape::Rect { width, height } if width > 0.0 && height > 0.0 => [width, height],
            _ => natural,
        };
        let mut scale = [0, 1].map(|axis| frame[axis] / natural[axis]);
        let mut size = frame;
        if set.fill_mode == FillMode::PreserveAspectFit {
            scale = [scale[0].min(scale[1]); 2];
            size = natural.map(|side| side * scale[0]);
        }
        let (pivot, shift) = (
            alignment(set.object_alignment),
            upright([set.offset_x as f32, set.offset_y as f32]),
        );
        let mut anchor =
            [0, 1].map(|axis| (pivot[axis] * frame[axis] - shift[axis] * scale[axis]) / size[axis]);
        let (mut flips, mut turn) = ([placed.flip_h, placed.flip_v], 0.0);
        if placed.flip_d {
            // A sprite has no diagonal flip, which is a mirror and then a quarter turn.
            (flips, turn) = ([placed.flip_v, !placed.flip_h], 90.0);
            (size, anchor) = ([size[1], size[0]], [0.0 - anchor[1], anchor[0]]);
        }
        sprite["custom_size"] = json!(size);
        for (field, _) in ["flip_x", "flip_y"]
            .into_iter()
            .zip(flips)
            .filter(|(_, on)| *on)
        {
            sprite[field] = true.into();
        }
        tint(&mut sprite, "color", color);
        let kind = tile
            .image
            .as_ref()
            .and_then(|image| image.source.file_stem()?.to_str())
            .unwrap_or("Tile");
        let mut components = json!({"Sprite": sprite, "Anchor": anchor});
        if let Some(animation) = animation.flatten() {
            components["SpriteAnimation"] = animation;
        }
        Some(Draft {
            turn,
            ..Draft::new(kind, components)
        })
    }
}

/// The point of a tile object that lies at its position, as an `Anchor` has it.
fn alignment(alignment: ObjectAlignment) -> [f32; 2] {
    match alignment {
        ObjectAlignment::TopLeft => [-0.5, 0.5],
        ObjectAlignment::Top => [0.0, 0.5],
        ObjectAlignment::TopRight => [0.5, 0.5],
        ObjectAlignment::Left => [-0.5, 0.0],
        ObjectAlignment::Center => [0.0, 0.0],
        ObjectAlignment::Right => [0.5, 0.0],
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => [-0.5, -0.5],
        ObjectAlignment::Bottom => [0.0, -0.5],
        ObjectAlignment::BottomRight => [0.5, -0.5],
    }
}
