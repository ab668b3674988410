//! What a tool or an overlay works with in one frame.

use dunlin_core::spatial;
use dunlin_data::{AssetPath, EntityId, resolve::View};
use egui::{Modifiers, Pos2};
use glam::{Affine3A, Vec3};

use super::{
    Backend, Bounds, Hit, Lens, Marker, MarkerKind, geometry::round_to, interface, markers, world,
};
use crate::Context;

/// The scene in the viewport, the camera on it, and the pointer.
#[non_exhaustive]
pub struct Stage<'a> {
    /// The open project.
    pub cx: &'a mut Context,
    /// What draws the scene, and knows its shapes.
    pub backend: &'a mut dyn Backend,
    /// The scene.
    pub document: AssetPath,
    /// The camera.
    pub lens: Lens,
    /// The pointer, while it is over the scene or held there.
    pub pointer: Option<Pos2>,
    /// The modifier keys that are down.
    pub modifiers: Modifiers,
    /// The icons in view.
    pub(super) markers: Vec<Marker>,
    /// Whether the viewport opened the undo step that is open.
    pub(super) editing: &'a mut bool,
}

impl Stage<'_> {
    /// The scene, resolved.
    pub fn view(&self) -> Option<View<'_>> {
        self.cx.session.library().view(&self.document)
    }

    /// Opens an undo step that lasts until the button is released. Returns whether one is open.
    pub fn begin(&mut self, title: &str) -> bool {
        *self.editing = *self.editing || self.cx.session.begin_gesture(title);
        *self.editing
    }

    pub(super) fn commit(&mut self) {
        if std::mem::take(self.editing) {
            let committed = self.cx.session.commit_gesture();
            self.cx.report(committed);
        }
    }

    pub(super) fn roll_back(&mut self) {
        if std::mem::take(self.editing) {
            self.cx.session.cancel_gesture();
            self.cx.egui.request_repaint();
        }
    }

    /// From an entity's space to the world.
    pub fn world_from_local(&self, entity: &EntityId) -> Affine3A {
        let found = self
            .view()
            .map(|view| spatial::world_from_local(view, Some(entity)));
        found.map_or(Affine3A::IDENTITY, |space| space.as_affine3a())
    }

    /// What an entity and everything under it cover in the world. One that draws nothing is a point.
    pub fn world_bounds(&mut self, entity: &EntityId) -> Bounds {
        if let Some(room) = world::bounds(self.cx, Some(entity)) {
            return room;
        }
        if let Some(node) = interface::bounds(self, entity) {
            return node;
        }
        let local = self.backend.bounds(entity);
        let local = local.unwrap_or(Bounds::around(Vec3::ZERO, Vec3::ZERO));
        local.transformed(&self.world_from_local(entity))
    }

    /// Whether to snap: as the toolbar says, unless Ctrl is held to reverse that.
    pub fn snaps(&self) -> bool {
        self.cx.preferences.snapping.enabled != self.modifiers.command
    }

    /// The step of the grid.
    pub fn grid_step(&self) -> f32 {
        let snapping = &self.cx.preferences.snapping;
        if self.lens.is_flat() {
            snapping.grid_2d
        } else {
            snapping.grid_3d
        }
    }

    /// What a length at `point` is rounded to: the grid's step, or else a round number below a pixel.
    pub fn step_at(&self, point: Vec3) -> f32 {
        if self.snaps() {
            self.grid_step()
        } else {
            super::geometry::decade(self.lens.point_size(point))
        }
    }

    /// Rounds a point to [`Self::step_at`], within the plane of the ground.
    pub fn snap(&self, point: Vec3) -> Vec3 {
        let rounded = point.map(|axis| round_to(axis, self.step_at(point)));
        Vec3::select(self.lens.ground().cmpeq(Vec3::ZERO), rounded, point)
    }

    /// Whether the viewport may select an entity: it is neither hidden nor locked.
    pub fn can_pick(&self, entity: &EntityId) -> bool {
        can_pick(self.cx, entity)
    }

    /// Whether a change to an entity's transform is allowed, and would show.
    pub(super) fn can_move(&self, entity: &EntityId) -> bool {
        self.can_pick(entity)
            && !self
                .view()
                .is_some_and(|view| interface::is_node(view, entity))
    }

    /// Up to `most` of the entities at a point of the screen that can be picked: game UI, icons, then nearest first.
    pub fn pick(&mut self, at: Pos2, most: usize) -> Vec<Hit> {
        let wanted = |entity: &EntityId| can_pick(self.cx, entity);
        let mut icons = markers::under(&self.markers, &self.lens, at);
        icons.retain(|hit| wanted(&hit.entity));
        let mut hits = self
            .backend
            .cast(&self.lens.ray(at), self.lens.is_flat(), most, &wanted);
        // A group or a 2D camera often has its icon right on something that is drawn, and that is
        // what a first click there means.
        let gives_way = |icon: &Hit, front: &Hit| {
            let is_camera = |marker: &Marker| {
                marker.entity == icon.entity && marker.kind == MarkerKind::Camera2d
            };
            let is_above = |view: View<'_>| {
                view.ancestors(&front.entity)
                    .any(|above| above == icon.entity)
            };
            self.markers.iter().any(is_camera) || self.view().is_some_and(is_above)
        };
        let yields = hits
            .first()
            .is_some_and(|front| icons.iter().all(|icon| gives_way(icon, front)));
        let place = usize::from(yields);
        hits.splice(place..place, icons);
        for room in world::rooms_at(self, at) {
            if hits.iter().all(|hit| hit.entity != room.entity) {
                hits.push(room);
            }
        }
        hits.splice(..0, interface::under(self, at));
        hits.truncate(most);
        hits
    }

    /// Where something would be put at a point of the screen: on what is there, apart from `ignored`
    /// and all that is under them, or else on the ground. In 2D that is always at z = 0.
    pub fn surface(&mut self, at: Pos2, ignored: &[EntityId]) -> Vec3 {
        let (lens, ray) = (self.lens, self.lens.ray(at));
        if lens.is_flat() {
            return lens.unproject(at);
        }
        let view = self.cx.session.library().view(&self.document);
        let wanted = |entity: &EntityId| !view.is_some_and(|view| is_within(view, entity, ignored));
        let hit = self.backend.cast(&ray, false, 1, &wanted).pop();
        // Near the horizon the ground is too far off to be meant.
        let ground = ray.meet_plane(Vec3::ZERO, lens.ground());
        let ground = ground.filter(|point| lens.depth(*point) < lens.distance * 20.0);
        hit.map(|hit| hit.point)
            .or(ground)
            .unwrap_or_else(|| lens.unproject(at))
    }
}

pub(super) fn can_pick(cx: &Context, entity: &EntityId) -> bool {
    cx.view()
        .zip(cx.documents.state())
        .is_some_and(|(view, state)| {
            view.node(entity).is_some()
                && !state.is_locked(view, entity)
                && !state.is_hidden(view, entity)
        })
}

/// Whether `entity` is one of `roots`, or under one.
pub(super) fn is_within(view: View<'_>, entity: &EntityId, roots: &[EntityId]) -> bool {
    roots.contains(entity) || view.ancestors(entity).any(|above| roots.contains(&above))
}
