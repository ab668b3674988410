//! The cameras that draw into textures for the interface.

use bevy::{
    camera::{ImageRenderTarget, RenderTarget, ScalingMode, visibility::RenderLayers},
    prelude::*,
    render::{render_resource::TextureFormat, renderer::RenderDevice},
};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};
use dunlin_data::EntityId;
use dunlin_ui::viewport::{self, Lens, Look};
use egui::TextureId;

use super::{
    EDITOR_LAYER,
    document::Shown,
    environment::{self, Imitates},
    grid, interface,
};
use crate::window::{Pacing, is_blank};

/// A camera that lasts for as long as the interface shows its picture in every frame.
#[derive(Component)]
struct Eye {
    kind: Kind,
    picture: Option<(Handle<Image>, UVec2)>,
    wanted: bool,
}

/// What an eye cannot change without being made anew.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    preview: bool,
    flat: bool,
    imitates: Option<Entity>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, close_unwanted);
}

fn close_unwanted(mut commands: Commands, mut eyes: Query<(Entity, &mut Eye)>) {
    for (entity, mut eye) in &mut eyes {
        if !std::mem::take(&mut eye.wanted) {
            commands.entity(entity).despawn();
        }
    }
}

pub(super) fn draw(world: &mut World, lens: &Lens, pixels: UVec2, look: Look) -> Option<TextureId> {
    let flat = lens.is_flat();
    let imitates = look
        .environment
        .then(|| environment::game_camera(world, flat))
        .flatten();
    let kind = Kind {
        preview: false,
        flat,
        imitates,
    };
    let scale = pixels.y as f32 / lens.rect.height();
    let (eye, texture) = open(world, kind, pixels, scale)?;
    let screen = look
        .screen
        .map(|screen| screen.translate(-lens.rect.min.to_vec2()));
    let screen = screen.map(|it| Rect::new(it.min.x, it.min.y, it.max.x, it.max.y));
    interface::show(world, eye, screen, scale);
    let (near, far) = lens.depth_range();
    let projection = match lens.projection {
        viewport::Projection::Perspective => Projection::Perspective(PerspectiveProjection {
            fov: Lens::FIELD_OF_VIEW,
            near,
            far,
            near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -near),
            ..default()
        }),
        _ => Projection::Orthographic(OrthographicProjection {
            near,
            far,
            scaling_mode: ScalingMode::FixedVertical {
                viewport_height: lens.height,
            },
            ..OrthographicProjection::default_3d()
        }),
    };
    let transform = Transform::from_translation(lens.eye).with_rotation(lens.rotation);
    world.entity_mut(eye).insert((transform, projection));
    grid::set(world, (look.grid && !flat).then_some(lens));
    Some(texture)
}

pub(super) fn preview(world: &mut World, camera: &EntityId, pixels: UVec2) -> Option<TextureId> {
    let shown = world.resource::<Shown>();
    // At this scale the picture spans as many logical pixels as the game's window.
    let scale = pixels.x as f32 / shown.game_width.max(1) as f32;
    let source = world.get_entity(shown.entity(camera)?).ok()?;
    let transform = source.get::<GlobalTransform>()?.compute_transform();
    let projection = source.get::<Projection>()?.clone();
    let kind = Kind {
        preview: true,
        flat: source.contains::<Camera2d>(),
        imitates: Some(source.id()),
    };
    let (eye, texture) = transform
        .is_finite()
        .then(|| open(world, kind, pixels, scale))??;
    world.entity_mut(eye).insert((transform, projection));
    interface::show_in_preview(world, eye);
    Some(texture)
}

/// The eye of this kind, with a picture of this size.
fn open(
    world: &mut World,
    kind: Kind,
    pixels: UVec2,
    scale_factor: f32,
) -> Option<(Entity, TextureId)> {
    if is_blank(world) {
        return None;
    }
    let largest = world
        .get_resource::<RenderDevice>()?
        .limits()
        .max_texture_dimension_2d;
    let pixels = pixels.clamp(UVec2::ONE, UVec2::splat(largest));
    let found = world
        .query::<(Entity, &Eye)>()
        .iter(world)
        .find(|(_, eye)| eye.kind == kind);
    let (entity, picture) = match found.map(|(entity, eye)| (entity, eye.picture.clone())) {
        Some(found) => found,
        None => (spawn(world, kind), None),
    };
    let handle = match picture.filter(|(_, size)| *size == pixels) {
        Some((handle, _)) => handle,
        None => {
            world.resource_mut::<Pacing>().stir();
            new_picture(world, pixels)
        }
    };
    let texture = world
        .resource_mut::<EguiUserTextures>()
        .add_image(EguiTextureHandle::Weak(handle.id()));
    let eye = Eye {
        kind,
        picture: Some((handle.clone(), pixels)),
        wanted: true,
    };
    world.entity_mut(entity).insert((
        eye,
        RenderTarget::Image(ImageRenderTarget {
            handle,
            scale_factor,
        }),
    ));
    Some((entity, texture))
}

pub(super) fn new_picture(world: &mut World, pixels: UVec2) -> Handle<Image> {
    let mut image =
        Image::new_target_texture(pixels.x, pixels.y, TextureFormat::Rgba8UnormSrgb, None);
    (image.data, image.copy_on_resize) = (None, false);
    image.texture_descriptor.usage |= bevy::render::render_resource::TextureUsages::COPY_SRC;
    world.resource_mut::<Assets<Image>>().add(image)
}

fn spawn(world: &mut World, kind: Kind) -> Entity {
    // Each draws before the interface, which shows its picture in the same frame.
    let camera = Camera {
        order: -1 - isize::from(kind.preview),
        ..default()
    };
    let mut eye = if kind.flat {
        world.spawn((camera, Camera2d))
    } else {
        world.spawn((camera, Camera3d::default()))
    };
    if let Some(source) = kind.imitates {
        eye.insert(Imitates(source));
    }
    if !kind.preview {
        eye.insert(RenderLayers::from_layers(&[0, EDITOR_LAYER]));
    }
    if !kind.preview && !kind.flat {
        eye.with_child(environment::headlight());
    }
    eye.id()
}
