//! Keeps the world a mirror of the active document.

use std::collections::BTreeSet;

use bevy::prelude::*;
use dunlin_data::{
    AssetKind, AssetPath, EntityId,
    resolve::{Affected, Changes},
};
use dunlin_engine::physics::CollidersWait;
use dunlin_engine::{ImageFilters, Mirror, ProjectResources};
use dunlin_ui::Context;

use super::{backdrop::Backdrops, filling::Filling, source::Source, studio};
use crate::window::Pacing;

/// How many frames Bevy takes to let go of a model with its materials and their images.
const RELEASE_FRAMES: u8 = 8;

/// The document in the world.
#[derive(Resource, Default)]
pub(super) struct Shown {
    mirror: Option<(AssetPath, Entity, Mirror)>,
    filling: Option<Filling>,
    backdrops: Backdrops,
    hidden: BTreeSet<EntityId>,
    /// The entities that are hidden in the editor, with the visibility that the document gives them.
    concealed: Vec<(Entity, Visibility)>,
    /// Frames left until the last project's assets are gone, and cannot be taken for this one's.
    releasing: u8,
    /// The width of the game's window.
    pub(super) game_width: u32,
}

/// Takes in what a frame of the interface changed.
pub(crate) fn follow(world: &mut World, cx: Option<&Context>, changes: &Changes) {
    // Cutting a shape into convex parts takes several times as long as the rest of a drag's step.
    if cx.is_some_and(|cx| cx.session.in_gesture()) {
        world.insert_resource(CollidersWait);
    } else {
        world.remove_resource::<CollidersWait>();
    }
    world.resource_scope(|world, mut shown: Mut<Shown>| {
        if shown.follow(world, cx, changes) {
            world.resource_mut::<Pacing>().stir();
        }
    });
}

impl Shown {
    pub(super) fn entity(&self, id: &EntityId) -> Option<Entity> {
        self.mirror.as_ref()?.2.entity(id)
    }

    /// The entity that the document's top entities are under.
    pub(super) fn root(&self) -> Option<Entity> {
        Some(self.mirror.as_ref()?.1)
    }

    /// The share of a large scene that is in the world, until all of it is.
    pub(super) fn filled(&self) -> Option<f32> {
        self.mirror.as_ref()?.2.filled()
    }

    /// Returns whether the world changed.
    fn follow(&mut self, world: &mut World, cx: Option<&Context>, changes: &Changes) -> bool {
        let folder = cx.map(|cx| cx.session.project().assets());
        let source = world.resource::<Source>();
        if source.folder() != folder {
            self.releasing = if source.folder().is_some() {
                RELEASE_FRAMES
            } else {
                self.releasing
            };
            source.set_folder(folder);
            self.clear(world);
            self.backdrops.clear(world);
            studio::clear(world);
        }
        if self.releasing > 0 {
            self.releasing -= 1;
            return true;
        }
        let Some(cx) = cx else { return false };
        let settings = cx.session.project().settings();
        self.game_width = settings.window.width;
        super::interface::fit(world, settings.window.width, settings.window.height);
        let refiltered = world.resource::<ImageFilters>().0 != settings.images;
        if refiltered {
            world.insert_resource(ImageFilters(settings.images.clone()));
        }
        let resources = settings.current_resources(cx.session.schema());
        if world.resource::<ProjectResources>().0 != resources {
            world.insert_resource(ProjectResources(resources));
            world.resource_mut::<Pacing>().stir();
        }
        for asset in &changes.assets {
            dunlin_engine::reload_asset(world, asset);
            // A glTF's buffers are files of no known kind, which lie beside it.
            if asset.kind() == AssetKind::Other {
                let models = cx.session.assets().of_kind(AssetKind::Model);
                for model in models.filter(|model| model.parent() == asset.parent()) {
                    dunlin_engine::reload_asset(world, model);
                }
            }
        }
        let around = self.backdrops.follow(world, cx, changes);
        let changed = self.mirror_document(world, cx, changes) || around;
        if let Some((.., mirror)) = self.mirror.as_ref().filter(|_| changed) {
            self.backdrops.order_by(world, mirror);
        }
        changed || refiltered || !changes.assets.is_empty()
    }

    fn mirror_document(&mut self, world: &mut World, cx: &Context, changes: &Changes) -> bool {
        let (Some(view), Some(state)) = (cx.view(), cx.documents.state()) else {
            return self.clear(world);
        };
        let is_shown = |(path, ..): &(AssetPath, _, _)| path == view.path();
        let goes_on = self
            .filling
            .as_ref()
            .is_none_or(|_| Filling::survives(view, changes));
        if !(self.mirror.as_ref().is_some_and(is_shown) && goes_on) {
            self.clear(world);
        }
        let is_new = self.mirror.is_none();
        let (.., mirror) = self.mirror.get_or_insert_with(|| {
            let root = world
                .spawn((Transform::IDENTITY, Visibility::Inherited))
                .id();
            let mut mirror = Mirror::new(root).without_cameras();
            self.filling = Some(Filling::start(&mut mirror, world, view));
            (view.path().clone(), root, mirror)
        });
        let mut put_off = None;
        if let Some(filling) = &mut self.filling {
            if !is_new {
                filling.go_on(mirror, world, view, changes);
            }
            if mirror.filled().is_some() {
                return true;
            }
            put_off = self.filling.take().map(Filling::into_changes);
        } else if changes.is_empty() && self.hidden == state.hidden {
            return false;
        }
        let changes = put_off.as_ref().unwrap_or(changes);
        let affected = view.library().affected(view.path(), changes);
        for (entity, visibility) in &self.concealed {
            if let Some(mut present) = world.get_mut::<Visibility>(*entity) {
                *present = *visibility;
            }
        }
        mirror.sync(world, view, &affected);
        let anew = put_off.is_some()
            || self.hidden != state.hidden
            || changes.structure
            || affected == Affected::All;
        self.hidden.clone_from(&state.hidden);
        self.conceal(world, anew);
        true
    }

    fn conceal(&mut self, world: &mut World, anew: bool) {
        let mut entities: Vec<Entity> =
            self.concealed.drain(..).map(|(entity, _)| entity).collect();
        if anew {
            entities = self
                .hidden
                .iter()
                .filter_map(|id| self.entity(id))
                .collect();
            // What is set to be visible does not follow its parent, so it is hidden in its own right.
            let below = entities
                .iter()
                .flat_map(|entity| super::index::subtree(world, *entity).skip(1));
            let defiant: Vec<_> = below
                .filter(|entity| world.get(*entity) == Some(&Visibility::Visible))
                .collect();
            entities.extend(defiant);
            entities.sort_unstable();
            entities.dedup();
        }
        for entity in entities {
            if let Some(mut visibility) = world.get_mut::<Visibility>(entity) {
                self.concealed.push((
                    entity,
                    std::mem::replace(&mut *visibility, Visibility::Hidden),
                ));
            }
        }
    }

    /// Returns whether there was anything to clear.
    fn clear(&mut self, world: &mut World) -> bool {
        self.concealed.clear();
        self.filling = None;
        self.mirror.take().is_some_and(|(_, root, mut mirror)| {
            mirror.despawn(world);
            world.despawn(root)
        })
    }
}
