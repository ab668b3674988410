//! Makes thumbnails of models and scenes, one at a time, out of the viewport's sight.

use bevy::{
    camera::{
        RenderTarget, ScalingMode,
        visibility::{RenderLayers, VisibilitySystems},
    },
    prelude::*,
    render::gpu_readback::{Readback, ReadbackComplete},
};
use dunlin_data::{
    AssetPath,
    resolve::{Affected, View},
};
use dunlin_engine::Mirror;
use dunlin_ui::{
    context::Thumbnails,
    viewport::{Bounds, Thumbnail},
};
use egui::ColorImage;

use super::{STUDIO_LAYER, environment, eye, index};
use crate::window::{Pacing, is_blank};

const SIZE: u32 = Thumbnails::SIZE;
/// How many frames with nothing loading or compiling end a step.
const CALM_FRAMES: u8 = 3;

/// On everything that is there only to have its picture taken.
#[derive(Component)]
pub(super) struct InStudio;

#[derive(Resource)]
struct Sitting {
    asset: AssetPath,
    /// Holds the subject, and later the camera.
    root: Entity,
    step: Step,
    calm: u8,
}

enum Step {
    Loading,
    Drawing(Handle<Image>),
    Reading,
    Done(Option<ColorImage>),
}

pub(super) fn plugin(app: &mut App) {
    let before = seclude
        .after(VisibilitySystems::CalculateBounds)
        .before(VisibilitySystems::CheckVisibility);
    app.add_systems(PostUpdate, before.run_if(resource_exists::<Sitting>));
}

pub(super) fn start(world: &mut World, scene: View<'_>) {
    clear(world);
    let root = world
        .spawn((Transform::IDENTITY, Visibility::Inherited))
        .id();
    Mirror::new(root)
        .without_cameras()
        .sync(world, scene, &Affected::All);
    world.insert_resource(Sitting {
        asset: scene.path().clone(),
        root,
        step: Step::Loading,
        calm: 0,
    });
    seclude(world);
    world.resource_mut::<Pacing>().stir();
}

pub(crate) fn clear(world: &mut World) {
    if let Some(sitting) = world.remove_resource::<Sitting>() {
        world.despawn(sitting.root);
    }
}

/// Moves whatever has appeared under the root to the studio's layer.
fn seclude(world: &mut World) {
    let root = world.resource::<Sitting>().root;
    let new: Vec<Entity> = index::subtree(world, root)
        .filter(|entity| world.get::<InStudio>(*entity).is_none())
        .collect();
    for entity in new {
        world
            .entity_mut(entity)
            .insert((InStudio, RenderLayers::layer(STUDIO_LAYER)));
        world.resource_mut::<Sitting>().calm = 0;
    }
}

pub(super) fn progress(world: &mut World) -> Thumbnail {
    if is_blank(world) {
        return Thumbnail::Busy;
    }
    let Some(mut sitting) = world.remove_resource::<Sitting>() else {
        return Thumbnail::Idle;
    };
    world.resource_mut::<Pacing>().stir();
    let waiting = dunlin_engine::is_loading(world) || world.resource::<Pacing>().is_compiling();
    sitting.calm = if waiting {
        0
    } else {
        sitting.calm.saturating_add(1)
    };
    sitting.step = match sitting.step {
        Step::Done(picture) => {
            world.despawn(sitting.root);
            return Thumbnail::Done(sitting.asset, picture);
        }
        step if sitting.calm < CALM_FRAMES => step,
        Step::Loading => match index::measure(world, sitting.root) {
            Some(bounds) => Step::Drawing(set_up_camera(world, sitting.root, bounds)),
            None => Step::Done(None),
        },
        Step::Drawing(picture) => {
            world
                .spawn((Readback::texture(picture), ChildOf(sitting.root)))
                .observe(develop);
            Step::Reading
        }
        Step::Reading => Step::Reading,
    };
    world.insert_resource(sitting);
    Thumbnail::Busy
}

fn set_up_camera(world: &mut World, root: Entity, bounds: Bounds) -> Handle<Image> {
    let spatial = index::subtree(world, root).any(|entity| world.get::<Mesh3d>(entity).is_some());
    let lit =
        index::subtree(world, root).any(|entity| world.get::<DirectionalLight>(entity).is_some());
    let heading = if spatial {
        Vec3::new(-0.6, -0.5, -1.0)
    } else {
        Vec3::NEG_Z
    };
    let transform = Transform::from_translation(bounds.center()).looking_to(heading, Vec3::Y);
    let seen = bounds
        .transformed(&transform.compute_affine().inverse())
        .size();
    let (side, depth) = (seen.x.max(seen.y).max(1e-6) * 1.04, seen.z + 1.0);
    let projection = Projection::Orthographic(OrthographicProjection {
        near: -depth,
        far: depth,
        scaling_mode: ScalingMode::Fixed {
            width: side,
            height: side,
        },
        ..OrthographicProjection::default_3d()
    });
    let picture = eye::new_picture(world, UVec2::splat(SIZE));
    let camera = Camera {
        order: -3,
        clear_color: Color::NONE.into(),
        ..default()
    };
    let camera = (
        camera,
        RenderTarget::from(picture.clone()),
        transform,
        projection,
        ChildOf(root),
    );
    let mut camera = if spatial {
        world.spawn((
            camera,
            Camera3d::default(),
            AmbientLight {
                brightness: 400.0,
                ..default()
            },
        ))
    } else {
        world.spawn((camera, Camera2d))
    };
    if spatial && !lit {
        camera.with_child(environment::key_light());
    }
    picture
}

fn develop(read: On<ReadbackComplete>, sitting: Option<ResMut<Sitting>>) {
    let side = SIZE as usize;
    if let Some(mut sitting) = sitting.filter(|sitting| matches!(sitting.step, Step::Reading)) {
        let pixels = read.data.get(..side * side * 4);
        sitting.step = Step::Done(
            pixels.map(|pixels| ColorImage::from_rgba_premultiplied([side, side], pixels)),
        );
    }
}
