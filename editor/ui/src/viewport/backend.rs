//! What the viewport needs from a renderer.

use dunlin_data::{AssetPath, EntityId, resolve::View};
use egui::{ColorImage, Rect, TextureId};
use glam::{Affine3A, Vec3};

use super::{Bounds, Lens, Ray};

/// Draws the active document, and knows the shapes of what it draws.
///
/// Queries cost what they find, not what the scene holds. Each takes `flat`, which chooses between
/// what a 2D camera and what a 3D camera would see, and none finds what is invisible or hidden.
pub trait Backend {
    /// The scene as `lens` sees it in this frame.
    fn draw(&mut self, lens: &Lens, pixels: [u32; 2], look: Look) -> Option<TextureId>;

    /// The scene as one of its own cameras sees it in this frame.
    fn preview(&mut self, camera: &EntityId, pixels: [u32; 2]) -> Option<TextureId>;

    /// Where `ray` first meets each entity that `wanted` accepts, nearest first and no more than `most`.
    fn cast(
        &mut self,
        ray: &Ray,
        flat: bool,
        most: usize,
        wanted: &dyn Fn(&EntityId) -> bool,
    ) -> Vec<Hit>;

    /// What is drawn where `near` accepts. It is asked about boxes of the world, larger ones first.
    fn pieces(&mut self, flat: bool, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece>;

    /// As [`Self::pieces`], and free to leave out all but the world shapes, colliders, bodies and spawn points.
    fn scenery(&mut self, flat: bool, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece> {
        self.pieces(flat, near)
    }

    /// Up to `most` of the entities that draw nothing, where `near` accepts. Empty ones come last.
    fn markers(&mut self, most: usize, near: &dyn Fn(&Bounds) -> bool) -> Vec<Marker>;

    /// What an entity and everything under it draw, in the entity's own space.
    fn bounds(&mut self, entity: &EntityId) -> Option<Bounds>;

    /// What the whole scene draws.
    fn extent(&mut self, flat: bool) -> Option<Bounds>;

    /// The share of a large scene that is in the picture, until all of it is.
    fn filled(&mut self) -> Option<f32> {
        None
    }

    /// The game's UI, as it was last laid out.
    fn interface(&mut self) -> Interface {
        Interface::default()
    }

    /// Plays the animations of these entities and of what is under them, and no others. Returns whether any moves.
    fn animate(&mut self, _entities: &[EntityId]) -> bool {
        false
    }

    /// Plays this sound, and no other. Returns whether it goes on.
    fn listen(&mut self, _sound: Option<&AssetPath>) -> bool {
        false
    }

    /// Starts on a small picture of a scene.
    fn start_thumbnail(&mut self, scene: View<'_>);

    /// How the picture that was started last is getting on. It is [`Thumbnail::Done`] only once.
    fn thumbnail(&mut self) -> Thumbnail;
}

/// What is drawn besides the scene's entities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// Whether the 3D view has a grid.
    pub grid: bool,
    /// Whether the sky, fog, bloom and tonemapping of the scene's camera are shown.
    pub environment: bool,
    /// Where in the panel the game's UI is drawn, if it is.
    pub screen: Option<Rect>,
}

/// The UI of a scene, in a window of the game's size.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The nodes that are shown, from back to front.
    pub nodes: Vec<UiNode>,
    /// The 2D camera that the game would draw with.
    pub camera: Option<EntityId>,
}

/// One node of an [`Interface`].
#[derive(Clone, Debug)]
pub struct UiNode {
    /// The entity.
    pub entity: EntityId,
    /// Its box, in pixels from the window's top left corner.
    pub rect: Rect,
    /// Whether it shows anything itself, and does not only hold others.
    pub draws: bool,
}

/// Where a ray meets an entity.
#[derive(Clone, Debug)]
pub struct Hit {
    /// The entity.
    pub entity: EntityId,
    /// The point of its surface.
    pub point: Vec3,
}

/// One sprite, text or mesh. A model may have many.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The entity that it belongs to.
    pub entity: EntityId,
    /// Where it is.
    pub world_from_local: Affine3A,
    /// Its box, in its own space.
    pub bounds: Bounds,
}

/// An entity that draws nothing, and so is shown by an icon.
#[derive(Clone, Debug)]
pub struct Marker {
    /// The entity.
    pub entity: EntityId,
    /// What it is.
    pub kind: MarkerKind,
    /// Where it is.
    pub position: Vec3,
}

/// What a [`Marker`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarkerKind {
    /// A 2D camera.
    Camera2d,
    /// A 3D camera.
    Camera3d,
    /// A light that shines every way.
    PointLight,
    /// A light that shines in a cone.
    SpotLight,
    /// A light from far away.
    DirectionalLight,
    /// A source of sound.
    Sound,
    /// Anything else.
    Empty,
}

/// The state of the one thumbnail that a [`Backend`] makes at a time.
#[derive(Debug)]
pub enum Thumbnail {
    /// None is being made.
    Idle,
    /// One is being made.
    Busy,
    /// The asset's picture, unless it has nothing to show.
    Done(AssetPath, Option<ColorImage>),
}
