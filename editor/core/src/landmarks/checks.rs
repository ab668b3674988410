//! Spawn points that lead nowhere, and cameras that draw over one another.

use std::collections::{BTreeMap, BTreeSet};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, EntityId, FieldPath, Place,
    wording::{did_you_mean, quoted},
};

use super::{Camera, Destination, Landmark, Landmarks};
use crate::Session;

/// What can be reached from one scene, through its rooms.
#[derive(Default)]
struct Reach {
    /// Every name that the player can be sent to: spawn points, and rooms' scenes.
    names: BTreeSet<String>,
    /// The scenes and prefabs that it is made of.
    files: BTreeSet<AssetPath>,
}

/// The reach of each scene that has been asked for, during one check.
#[derive(Default)]
struct Reaches(BTreeMap<AssetPath, Reach>);

impl Landmarks {
    /// The problems of some scenes, without their lines.
    pub(crate) fn check<'a>(
        &mut self,
        session: &Session,
        scenes: impl Iterator<Item = &'a AssetPath>,
    ) -> Vec<Diagnostic> {
        let (mut found, mut reaches) = (Vec::new(), Reaches::default());
        for path in scenes {
            for (id, landmark) in self.of(session, path).all() {
                if let Landmark::Destination(to) = landmark {
                    found.extend(self.check_destination(session, path, id, to, &mut reaches));
                }
            }
            found.extend(self.check_cameras(session, path));
        }
        found
    }

    fn reach<'r>(
        &mut self,
        session: &Session,
        top: &AssetPath,
        known: &'r mut Reaches,
    ) -> &'r Reach {
        known.0.entry(top.clone()).or_insert_with(|| {
            let (mut reach, mut open) = (Reach::default(), vec![top.clone()]);
            while let Some(path) = open.pop() {
                let scene = self.of(session, &path);
                reach.files.extend(scene.files.iter().cloned());
                for (_, landmark) in scene.all() {
                    match landmark {
                        Landmark::SpawnPoint(name) => drop(reach.names.insert(name.clone())),
                        Landmark::Room { scene, .. } if reach.names.insert(scene.to_string()) => {
                            open.push(scene.clone())
                        }
                        _ => {}
                    }
                }
            }
            reach
        })
    }

    fn check_destination(
        &mut self,
        session: &Session,
        path: &AssetPath,
        id: &EntityId,
        Destination {
            name,
            scene,
            stored,
        }: &Destination,
        reaches: &mut Reaches,
    ) -> Option<Diagnostic> {
        let own = scene.as_ref().unwrap_or(path);
        let is_point =
            |(_, it): &(_, Landmark)| matches!(it, Landmark::SpawnPoint(it) if it == name);
        // A scene that is missing has a problem of its own.
        if session.asset_fault(own).is_some() || self.of(session, own).all().any(is_point) {
            return None;
        }
        // A room or a prefab may name any place of a world that it is used in.
        let others = session
            .assets()
            .of_kind(AssetKind::Scene)
            .filter(|_| scene.is_none() && !own.is_world());
        let mut others: Vec<_> = others.collect();
        others.sort_by_key(|other| !other.is_world());
        let mut known = BTreeSet::new();
        for top in [own].into_iter().chain(others) {
            let reach = self.reach(session, top, reaches);
            if reach.files.contains(own) {
                if reach.names.contains(name) {
                    return None;
                }
                known.extend(reach.names.iter().cloned());
            }
        }
        let (component, within) = match scene {
            Some(scene) => ("ChangeScene", format!("{scene} or its rooms")),
            None => ("Respawn", "this scene or its world".into()),
        };
        let message = format!(
            "{component}.spawn_point of \"{id}\" is {}, which is no spawn point in {within}{}",
            quoted(name),
            did_you_mean(name, known.iter().map(String::as_str))
        );
        let place = Place {
            entity: Some(id.clone()),
            key: stored.as_ref().map(|_| "components".into()),
            component: stored.clone(),
            field: FieldPath::default().field("spawn_point"),
        };
        Some(
            Diagnostic::warning("unknown_spawn_point", message)
                .in_asset(path)
                .on(place),
        )
    }

    fn check_cameras(&mut self, session: &Session, path: &AssetPath) -> Vec<Diagnostic> {
        // Each with the entity that brings it, and its room's scene and whether that streams.
        let mut cameras: Vec<(EntityId, Camera, Option<(AssetPath, bool)>)> = Vec::new();
        for (id, landmark) in self.of(session, path).all() {
            match landmark {
                Landmark::Camera(camera) => cameras.push((id.clone(), camera.clone(), None)),
                // A window has no time to read every room. A check of the project has opened them all.
                Landmark::Room {
                    scene,
                    always_loaded,
                } if *always_loaded || session.library().scene(scene).is_some() => {
                    for (_, inner) in self.of(session, scene).all() {
                        if let Landmark::Camera(camera) = inner {
                            cameras.push((
                                id.clone(),
                                camera.clone(),
                                Some((scene.clone(), !always_loaded)),
                            ));
                        }
                    }
                }
                _ => {}
            }
        }
        let streams = |room: &Option<(AssetPath, bool)>| room.as_ref().is_some_and(|it| it.1);
        cameras.sort_by_key(|(_, camera, room)| (streams(room), room.is_some(), !camera.follows));
        let is_played =
            path.is_world() || session.project().settings().start_scene.as_ref() == Some(path);
        let lasting = cameras.partition_point(|(.., room)| !streams(room));
        let describe = |camera: &Camera, room: &Option<(AssetPath, bool)>| match room {
            Some((scene, _)) => format!("{} in {scene}", quoted(&camera.name)),
            None => quoted(&camera.name),
        };
        let clashes = cameras.iter().enumerate().filter_map(|(at, (id, camera, room))| {
            // Two rooms that stream need never be loaded together, and one room reports its own cameras.
            let (_, other, its_room) = cameras[..at.min(lasting)].iter().find(|(other_id, other, _)| {
                // A scene that only code spawns may hold a 2D and a 3D camera for that to choose from.
                let compete = camera.is_3d == other.is_3d || is_played || camera.follows || other.follows;
                other_id != id && compete && camera.order == other.order && overlap(camera, other)
            })?;
            let message = format!(
                "the cameras {} and {} have the same order, so either may be drawn over the other; remove one, switch it off or change its order",
                describe(other, its_room),
                describe(camera, room)
            );
            let place = Place { entity: Some(id.clone()), ..Place::default() };
            Some(Diagnostic::warning("cameras_clash", message).in_asset(path).on(place))
        });
        clashes.collect()
    }
}

fn overlap(a: &Camera, b: &Camera) -> bool {
    let ([a_min, a_max], [b_min, b_max]) = (a.viewport, b.viewport);
    (0..2).all(|axis| a_min[axis] < b_max[axis] && b_min[axis] < a_max[axis])
}
