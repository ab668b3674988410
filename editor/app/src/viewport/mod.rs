//! The viewport's renderer: a Bevy world that mirrors the active document, and cameras on it.

mod backdrop;
mod dimming;
mod document;
mod environment;
mod eye;
mod filling;
mod grid;
mod index;
mod interface;
mod picking;
mod playback;
pub(crate) mod source;
mod studio;

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use bevy::prelude::*;
use dunlin_data::{AssetPath, EntityId, resolve::View};
use dunlin_engine::components::DrawOrder;
use dunlin_ui::viewport::{
    Backend, Bounds, Hit, Interface, Lens, Look, Marker, Piece, Ray, Thumbnail,
};
use egui::TextureId;

pub(crate) use document::follow;
pub(crate) use studio::clear as clear_studio;

/// The render layer of what only the editor's own camera sees.
const EDITOR_LAYER: usize = 30;
/// The render layer of what is having its thumbnail made.
const STUDIO_LAYER: usize = 31;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<document::Shown>()
        .init_resource::<DrawOrder>();
    app.add_plugins((
        dimming::plugin,
        environment::plugin,
        eye::plugin,
        grid::plugin,
        index::plugin,
        interface::plugin,
        studio::plugin,
    ));
}

/// The viewport's backend. It holds the app's world while the interface runs, and only then.
#[derive(Clone, Default)]
pub(crate) struct Renderer(Rc<RefCell<World>>);

impl Renderer {
    /// Runs `work` with `world` in the renderer's hands.
    pub(crate) fn lend<R>(&self, world: &mut World, work: impl FnOnce() -> R) -> R {
        std::mem::swap(world, &mut self.world());
        let result = work();
        std::mem::swap(world, &mut self.world());
        result
    }

    pub(crate) fn world(&self) -> RefMut<'_, World> {
        self.0.borrow_mut()
    }
}

impl Backend for Renderer {
    fn draw(&mut self, lens: &Lens, pixels: [u32; 2], look: Look) -> Option<TextureId> {
        eye::draw(&mut self.world(), lens, pixels.into(), look)
    }

    fn preview(&mut self, camera: &EntityId, pixels: [u32; 2]) -> Option<TextureId> {
        eye::preview(&mut self.world(), camera, pixels.into())
    }

    fn cast(
        &mut self,
        ray: &Ray,
        flat: bool,
        most: usize,
        wanted: &dyn Fn(&EntityId) -> bool,
    ) -> Vec<Hit> {
        self.world()
            .resource_scope(|world, mut order: Mut<DrawOrder>| {
                picking::cast(world, &mut order, ray, flat, most, wanted)
            })
    }

    fn pieces(&mut self, flat: bool, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece> {
        let world = self.world();
        picking::pieces(&world, world.resource::<index::Index>().drawn(flat), near)
    }

    fn scenery(&mut self, flat: bool, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece> {
        let world = self.world();
        picking::pieces(&world, world.resource::<index::Index>().scenery(flat), near)
    }

    fn markers(&mut self, most: usize, near: &dyn Fn(&Bounds) -> bool) -> Vec<Marker> {
        picking::markers(&self.world(), most, near)
    }

    fn bounds(&mut self, entity: &EntityId) -> Option<Bounds> {
        let mut world = self.world();
        let entity = world.resource::<document::Shown>().entity(entity)?;
        index::bounds_under(&mut world, entity)
    }

    fn extent(&mut self, flat: bool) -> Option<Bounds> {
        self.world().resource::<index::Index>().drawn(flat).extent()
    }

    fn filled(&mut self) -> Option<f32> {
        self.world().resource::<document::Shown>().filled()
    }

    fn interface(&mut self) -> Interface {
        interface::read(&mut self.world())
    }

    fn animate(&mut self, entities: &[EntityId]) -> bool {
        playback::animate(&mut self.world(), entities)
    }

    fn listen(&mut self, sound: Option<&AssetPath>) -> bool {
        playback::listen(&mut self.world(), sound)
    }

    fn start_thumbnail(&mut self, scene: View<'_>) {
        studio::start(&mut self.world(), scene);
    }

    fn thumbnail(&mut self) -> Thumbnail {
        studio::progress(&mut self.world())
    }
}
