//! Keeping the numbers in Bevy's own components within what Bevy can lay out and draw.
//!
//! Beyond these bounds it panics, hangs or runs out of memory, in the editor as in the game. Systems keep
//! them, and not the reader of scenes, since connections and code write these fields too.

use std::num::NonZero;

use bevy::{
    ecs::component::Mutable,
    prelude::*,
    reflect::ReflectMut,
    text::{FontSize, LineHeight, TextBounds},
};

use crate::DunlinSystems;

/// The greatest length in a layout, in any unit.
const LONGEST: f32 = 1e6;
/// The greatest line, span or count of repeats in a grid.
const GRID_LINES: u16 = 1000;
/// The greatest size of a font: in pixels, and in units that are relative to the window or the root font.
const FONT_SIZES: (f32, f32) = (2048.0, 100.0);
/// The most copies of its image that a tiled sprite is drawn with.
const MOST_TILES: f32 = 1e6;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        keep::<Node>(node),
        keep::<TextFont>(font),
        keep::<LineHeight>(|height| bound(height)),
        keep::<TextBounds>(|bounds| bound(bounds)),
        keep::<Camera>(camera),
        tiled_sprites,
    );
    app.add_systems(SpawnScene, systems.in_set(DunlinSystems::Derive))
        .add_observer(mark_sliced);
}

/// The component has changed already, so Bevy's systems have yet to read it.
fn keep<C: Component<Mutability = Mutable>>(
    repair: fn(&mut C),
) -> impl Fn(Query<&mut C, Changed<C>>) {
    move |mut changed| {
        for mut component in &mut changed {
            repair(component.bypass_change_detection());
        }
    }
}

/// Bounds every number in a value of a layout.
fn bound(value: &mut dyn PartialReflect) {
    let lines = GRID_LINES.cast_signed();
    if let Some(length) = value.try_downcast_mut::<f32>() {
        *length = length.clamp(-LONGEST, LONGEST);
    } else if let Some(count) = value.try_downcast_mut::<u16>() {
        *count = GRID_LINES.min(*count);
    } else if let Some(span) = value.try_downcast_mut::<NonZero<u16>>() {
        *span = NonZero::new(span.get().min(GRID_LINES)).unwrap_or(*span);
    } else if let Some(line) = value.try_downcast_mut::<NonZero<i16>>() {
        *line = NonZero::new(line.get().clamp(-lines, lines)).unwrap_or(*line);
    }
    let mut parts = value.reflect_mut();
    for at in 0.. {
        let part = match &mut parts {
            ReflectMut::Struct(fields) => fields.field_at_mut(at),
            ReflectMut::Enum(fields) => fields.field_at_mut(at),
            ReflectMut::List(items) => items.get_mut(at),
            _ => None,
        };
        let Some(part) = part else { return };
        bound(part);
    }
}

fn node(node: &mut Node) {
    bound(node);
    // As in CSS, these cannot be negative.
    for UiRect {
        left,
        right,
        top,
        bottom,
    } in [&mut node.padding, &mut node.border]
    {
        for side in [left, right, top, bottom] {
            if let Val::Px(length)
            | Val::Percent(length)
            | Val::Vw(length)
            | Val::Vh(length)
            | Val::VMin(length)
            | Val::VMax(length) = side
            {
                *length = length.max(0.0);
            }
        }
    }
}

fn font(font: &mut TextFont) {
    let (pixels, relative) = FONT_SIZES;
    match &mut font.font_size {
        FontSize::Px(size) => *size = size.min(pixels),
        FontSize::Vw(size)
        | FontSize::Vh(size)
        | FontSize::VMin(size)
        | FontSize::VMax(size)
        | FontSize::Rem(size) => *size = size.min(relative),
    }
}

/// Bevy fits a viewport into the window by adding these two.
fn camera(camera: &mut Camera) {
    if let Some(viewport) = &mut camera.viewport {
        for pixels in [&mut viewport.physical_position, &mut viewport.physical_size] {
            *pixels = pixels.min(UVec2::splat(LONGEST as u32));
        }
    }
}

/// About how many pieces Bevy cuts a sprite into, given the size of its image.
fn tiles(sprite: &Sprite, image: Vec2) -> f32 {
    let image = sprite.rect.map_or(image, |rect| rect.size());
    let size = sprite.custom_size.unwrap_or(image).abs();
    let along = |tile: Vec2, stretch: f32| (size / (tile * stretch).max(Vec2::ONE)).max(Vec2::ONE);
    match &sprite.image_mode {
        SpriteImageMode::Tiled {
            tile_x,
            tile_y,
            stretch_value,
        } => {
            let tiled = BVec2::new(*tile_x, *tile_y);
            Vec2::select(tiled, along(image, *stretch_value), Vec2::ONE).element_product()
        }
        SpriteImageMode::Sliced(slicer) => {
            let middle = image - slicer.border.min_inset - slicer.border.max_inset;
            let counts = |mode| match mode {
                SliceScaleMode::Tile { stretch_value } => along(middle, stretch_value),
                SliceScaleMode::Stretch => Vec2::ONE,
            };
            counts(slicer.center_scale_mode).element_product()
                + 2.0 * counts(slicer.sides_scale_mode).element_sum()
        }
        _ => 1.0,
    }
}

/// Marks a sprite that is tiled or sliced, so that a frame need not look at the others.
#[derive(Component)]
struct Sliced;

fn mark_sliced(inserted: On<Insert, Sprite>, sprites: Query<&Sprite>, mut commands: Commands) {
    if (sprites.get(inserted.entity)).is_ok_and(|sprite| sprite.image_mode.uses_slices()) {
        commands.entity(inserted.entity).try_insert(Sliced);
    }
}

fn tiled_sprites(
    mut sprites: Query<(NameOrEntity, &mut Sprite), With<Sliced>>,
    images: If<Res<Assets<Image>>>,
) {
    for (name, mut sprite) in &mut sprites {
        if let Some(image) = images.get(&sprite.image)
            && tiles(&sprite, image.size_f32()) > MOST_TILES
        {
            warn!("the sprite {name} is stretched, because it would take over {MOST_TILES} tiles");
            sprite.image_mode = SpriteImageMode::Auto;
        }
    }
}
