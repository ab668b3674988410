//! The world that the active scene is, or is a room of.

use dunlin_core::{commands::PlacedRoom, spatial};
use dunlin_data::{AssetKind, AssetPath, EntityId};
use glam::{Affine3A, DAffine3};

use super::plan::Area;
use crate::Context;

/// A scene that is drawn with the active one and cannot be picked: a room of a world, or a room's neighbour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Backdrop {
    /// The entity of the world that places it.
    pub room: EntityId,
    /// The scene.
    pub scene: AssetPath,
    /// From its space to the active scene's.
    pub place: Affine3A,
}

#[derive(Default)]
pub(super) struct Atlas {
    /// The scene that this was worked out for.
    active: Option<AssetPath>,
    pub(super) world: Option<AssetPath>,
    pub(super) rooms: Vec<PlacedRoom>,
    /// The room that the active scene is, unless it is the world itself.
    pub(super) here: Option<PlacedRoom>,
    /// From the world's space to the active scene's.
    pub(super) active_from_world: Affine3A,
    backdrops: Vec<Backdrop>,
    /// The backdrops whose scenes are still to be opened, the next one last.
    unopened: Vec<AssetPath>,
}

impl Context {
    /// The scenes to draw with the active one. Those that are not open yet will be.
    pub fn backdrops(&self) -> &[Backdrop] {
        self.atlas().map_or(&[], |atlas| &atlas.backdrops)
    }

    /// The world that the active scene is a room of.
    pub(crate) fn world_around(&self) -> Option<&AssetPath> {
        let atlas = self.atlas().filter(|atlas| atlas.here.is_some());
        atlas?.world.as_ref()
    }

    /// The active scene, if it is a room that the player can be in.
    pub(crate) fn streamed_room(&self) -> Option<&AssetPath> {
        let here = self.atlas()?.here.as_ref();
        here.filter(|room| !room.always_loaded)?.scene.as_ref()
    }

    /// The rooms of the active scene, if it is a world.
    pub(super) fn rooms(&self) -> &[PlacedRoom] {
        let atlas = self.atlas().filter(|atlas| atlas.here.is_none());
        atlas.map_or(&[], |atlas| &atlas.rooms)
    }

    pub(super) fn atlas(&self) -> Option<&Atlas> {
        let atlas = self.stash.get::<Atlas>();
        atlas.filter(|atlas| atlas.active.as_ref() == self.documents.active())
    }
}

pub(super) fn update(cx: &mut Context) {
    let (changes, is_world) = (&cx.changes, AssetPath::is_world);
    let edited = changes.entities.keys().any(is_world);
    let replaced = !changes.scenes.is_empty() || changes.assets.iter().any(is_world);
    if cx.atlas().is_none() || edited || replaced || changes.schema {
        let atlas = survey(cx);
        cx.stash.insert(atlas);
    }
    // One a frame, so that a large world appears bit by bit and the window stays alive.
    if let Some(scene) = cx.stash.entry::<Atlas>().unopened.pop() {
        // The Problems panel reports a room that cannot be read.
        cx.session.open_document(&scene).ok();
        cx.egui.request_repaint();
    }
}

fn survey(cx: &mut Context) -> Atlas {
    let active = cx.documents.active().cloned();
    let last = cx.stash.get::<Atlas>().and_then(|it| it.world.clone());
    let worlds: Vec<AssetPath> = match &active {
        Some(active) if active.is_world() => vec![active.clone()],
        // A scene may be a room of several worlds, and the one that it was opened from goes first.
        Some(_) => (last.iter())
            .chain(cx.session.assets().of_kind(AssetKind::Scene))
            .filter(|path| path.is_world())
            .cloned()
            .collect(),
        None => Vec::new(),
    };
    let found = worlds.iter().find_map(|world| chart(cx, world));
    found.unwrap_or(Atlas {
        active,
        ..Atlas::default()
    })
}

/// `None` unless the active scene is `world` or one of its rooms.
fn chart(cx: &mut Context, world: &AssetPath) -> Option<Atlas> {
    let active = cx.documents.active()?.clone();
    let focus = cx.documents.state()?.spot.position;
    let view = cx.session.scene(world).ok()?;
    let rooms = PlacedRoom::all(view);
    let is_active = |room: &&PlacedRoom| room.scene.as_ref() == Some(&active);
    let here = match active == *world {
        true => None,
        false => Some(rooms.iter().find(is_active)?.clone()),
    };
    let space = |room: &PlacedRoom| spatial::world_from_local(view, Some(&room.id));
    let active_from_world = spatial::inverse(here.as_ref().map_or(DAffine3::IDENTITY, space))?;
    let is_shown = |room: &&PlacedRoom| {
        let beside = |here: &PlacedRoom| !is_active(room) && are_neighbours(here, room);
        here.as_ref().is_none_or(beside)
    };
    let mut backdrops: Vec<Backdrop> = (rooms.iter().filter(is_shown))
        .filter_map(|room| {
            Some(Backdrop {
                room: room.id.clone(),
                scene: room.scene.clone().filter(|scene| !scene.is_world())?,
                place: (active_from_world * space(room)).as_affine3a(),
            })
        })
        .collect();
    let distance = |backdrop: &Backdrop| focus.distance(backdrop.place.translation.into());
    backdrops.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let scenes = backdrops.iter().map(|backdrop| backdrop.scene.clone());
    let unopened = scenes.filter(|scene| view.library().view(scene).is_none());
    Some(Atlas {
        unopened: unopened.collect(),
        active: Some(active),
        world: Some(world.clone()),
        active_from_world: active_from_world.as_affine3a(),
        rooms,
        here,
        backdrops,
    })
}

/// Whether `other` comes within half of `room`'s size of it.
fn are_neighbours(room: &PlacedRoom, other: &PlacedRoom) -> bool {
    let (area, beyond) = (Area::of(room), Area::of(other));
    let gap = (beyond.min - area.max).max(area.min - beyond.max);
    !other.always_loaded && gap.cmple(area.size() / 2.0).all()
}
