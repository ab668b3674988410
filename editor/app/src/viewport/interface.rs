//! The game's UI: laid out and drawn at the size of the game's window, and then laid over the eyes' pictures.
//!
//! Bevy does that last step, and not egui, so that a translucent panel blends as it does in the game.

use bevy::{
    asset::uuid_handle,
    camera::{ImageRenderTarget, RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
    ui::UiStack,
};
use dunlin_engine::{
    Authored,
    ui::{ScreenOf, scene_parent},
};
use dunlin_ui::viewport::{Interface, UiNode};

use super::{document::Shown, environment, eye};
use crate::window::Pacing;

const SHADER: Handle<Shader> = uuid_handle!("b3a4f1d7-58c2-4e69-a0d3-7c19e6f2854b");
/// The longest side of a picture that every graphics card takes.
const LONGEST_SIDE: f32 = 4096.0;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Sheet {
    #[texture(0)]
    #[sampler(1)]
    picture: Handle<Image>,
}

impl UiMaterial for Sheet {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

#[derive(Resource)]
struct Projector {
    camera: Entity,
    /// The nodes that show its picture to the editor's eye, and to the eye of a preview.
    panes: [Entity; 2],
    /// The size of the game's window, and the picture's pixels in one of that.
    size: Vec2,
    density: f32,
    wanted: bool,
}

/// On a screen of the active document.
#[derive(Component)]
struct OfDocument;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(UiMaterialPlugin::<Sheet>::default())
        .add_observer(sort_screen)
        .add_systems(Update, rest_unwanted);
    let world = app.world_mut();
    let shader = Shader::from_wgsl(include_str!("interface.wgsl"), "dunlin/interface.wgsl");
    if let Err(error) = world
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, shader)
    {
        error!("the shader of the game's UI cannot be set: {error}");
    }
    let camera = Camera {
        order: -4,
        is_active: false,
        clear_color: Color::NONE.into(),
        ..default()
    };
    // Without this camera, Bevy would draw the game's UI across the editor's own window.
    let camera = (
        camera,
        Camera2d,
        IsDefaultUiCamera,
        RenderLayers::none(),
        Msaa::Off,
    );
    let projector = Projector {
        camera: world.spawn(camera).id(),
        panes: [(); 2].map(|()| world.spawn(pane(None)).id()),
        size: Vec2::ZERO,
        density: 1.0,
        wanted: false,
    };
    world.insert_resource(projector);
    retarget(world, Vec2::ONE, 1.0);
}

/// The UI of a neighbouring room or of a thumbnail's scene is not shown.
fn sort_screen(added: On<Add, ScreenOf>, mut commands: Commands) {
    commands
        .entity(added.entity)
        .queue_silenced(|mut screen: EntityWorldMut| {
            let world = screen.world();
            let of = screen.get::<ScreenOf>().map(|of| of.0);
            let top = std::iter::successors(of, |entity| scene_parent(world, *entity)).last();
            if top == world.resource::<Shown>().root() {
                screen.insert(OfDocument);
            } else if let Some(mut node) = screen.get_mut::<Node>() {
                node.display = Display::None;
            }
        });
}

fn rest_unwanted(mut projector: ResMut<Projector>, mut cameras: Query<&mut Camera>) {
    if let Ok(camera) = cameras.get_mut(projector.camera) {
        camera
            .map_unchanged(|camera| &mut camera.is_active)
            .set_if_neq(std::mem::take(&mut projector.wanted));
    }
}

/// Lays the UI out for a window of this size.
pub(super) fn fit(world: &mut World, width: u32, height: u32) {
    let density = world.resource::<Projector>().density;
    if retarget(
        world,
        UVec2::new(width, height).max(UVec2::ONE).as_vec2(),
        density,
    ) {
        world.resource_mut::<Pacing>().stir();
    }
}

/// Returns whether that took a new picture.
fn retarget(world: &mut World, size: Vec2, density: f32) -> bool {
    let density = density.min(LONGEST_SIDE / size.max_element());
    let mut projector = world.resource_mut::<Projector>();
    if (projector.size, projector.density) == (size, density) {
        return false;
    }
    (projector.size, projector.density) = (size, density);
    let (camera, panes) = (projector.camera, projector.panes);
    let picture = eye::new_picture(world, (size * density).round().as_uvec2().max(UVec2::ONE));
    world
        .entity_mut(camera)
        .insert(RenderTarget::Image(ImageRenderTarget {
            handle: picture.clone(),
            scale_factor: density,
        }));
    // Otherwise Bevy learns the new size a frame late.
    if let Some(mut projection) = world.get_mut::<Projection>(camera) {
        projection.set_changed();
    }
    let sheet = world.resource_mut::<Assets<Sheet>>().add(Sheet { picture });
    for pane in panes {
        world.entity_mut(pane).insert(MaterialNode(sheet.clone()));
    }
    true
}

fn pane(place: Option<Rect>) -> Node {
    let rect = place.unwrap_or_default();
    Node {
        display: place.map_or(Display::None, |_| Display::Flex),
        position_type: PositionType::Absolute,
        left: px(rect.min.x),
        top: px(rect.min.y),
        width: px(rect.width()),
        height: px(rect.height()),
        ..default()
    }
}

fn has_screens(world: &mut World) -> bool {
    world.query::<&OfDocument>().iter(world).next().is_some()
}

fn project(world: &mut World, at: usize, eye: Entity, place: Option<Rect>) {
    let place = place.filter(|_| has_screens(world));
    let mut projector = world.resource_mut::<Projector>();
    projector.wanted |= place.is_some();
    let entity = projector.panes[at];
    let mut entity = world.entity_mut(entity);
    let (node, camera) = (pane(place), UiTargetCamera(eye));
    if entity.get() != Some(&node) || entity.get() != Some(&camera) {
        entity.insert((node, camera));
    }
}

/// Shows the UI to the editor's eye for this frame, at a place in its picture, which has `scale` pixels to a point.
pub(super) fn show(world: &mut World, eye: Entity, place: Option<Rect>, scale: f32) {
    let size = world.resource::<Projector>().size;
    if let Some(place) = place {
        let enlarged = place.width() * scale > size.x * 1.25;
        if retarget(world, size, if enlarged { 2.0 } else { 1.0 }) {
            world.resource_mut::<Pacing>().stir();
        }
    }
    project(world, 0, eye, place);
}

/// Shows the UI to a preview's eye for this frame.
pub(super) fn show_in_preview(world: &mut World, eye: Entity) {
    let whole = Rect::from_corners(Vec2::ZERO, world.resource::<Projector>().size);
    project(world, 1, eye, Some(whole));
}

pub(super) fn read(world: &mut World) -> Interface {
    if !has_screens(world) {
        return Interface::default();
    }
    let camera = environment::game_camera(world, true);
    let stack = world.resource::<UiStack>().uinodes.iter();
    Interface {
        nodes: stack
            .filter_map(|entity| node(world, world.get_entity(*entity).ok()?))
            .collect(),
        camera: camera.and_then(|camera| Some(world.get::<Authored>(camera)?.id().clone())),
    }
}

fn node(world: &World, entity: EntityRef<'_>) -> Option<UiNode> {
    let (id, layout) = (
        entity.get::<Authored>()?.id(),
        entity.get::<ComputedNode>()?,
    );
    let shown = world.resource::<Shown>().entity(id) == Some(entity.id())
        && entity.get::<InheritedVisibility>()?.get()
        && layout.size != Vec2::ZERO;
    let center = entity.get::<UiGlobalTransform>()?.translation;
    let [center, size] =
        [center, layout.size].map(|pixels| (pixels * layout.inverse_scale_factor).to_array());
    let draws = entity.contains::<Text>()
        || entity.contains::<ImageNode>()
        || entity.contains::<Button>()
        || entity
            .get::<BackgroundColor>()
            .is_some_and(|fill| !fill.0.is_fully_transparent())
        || entity
            .get::<BorderColor>()
            .is_some_and(|border| !border.is_fully_transparent());
    shown.then(|| UiNode {
        entity: id.clone(),
        rect: egui::Rect::from_center_size(center.into(), size.into()),
        draws,
    })
}
