//! The few entities of a scene that other entities and scenes must agree with: its spawn points, rooms
//! and cameras, and the parts that send the player somewhere.

mod checks;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    sync::Arc,
};

use dunlin_data::{
    AssetPath, EntityId, SceneFile, SmolStr, Value,
    resolve::{Affected, Changes, Library, Node, View},
    schema::AssetRef,
};
use foldhash::HashMap;

use crate::{Session, disk, edit::key_in, examine, known_names::mentions, shapes::value};

const SPAWN_POINT: &str = "dunlin.SpawnPoint";
const ROOM: &str = "dunlin.Room";
const CAMERA_2D: &str = "bevy.Camera2d";
const CAMERA_3D: &str = "bevy.Camera3d";
const CHANGE_SCENE: &str = "dunlin.ChangeScene";
const RESPAWN: &str = "dunlin.Respawn";
const KEYS: [&str; 6] = [
    SPAWN_POINT,
    ROOM,
    CAMERA_2D,
    CAMERA_3D,
    CHANGE_SCENE,
    RESPAWN,
];

#[derive(Clone, Debug, PartialEq)]
enum Landmark {
    SpawnPoint(String),
    Room {
        scene: AssetPath,
        always_loaded: bool,
    },
    Camera(Camera),
    Destination(Destination),
}

/// A camera that draws.
#[derive(Clone, Debug, PartialEq)]
struct Camera {
    name: String,
    is_3d: bool,
    follows: bool,
    order: Option<Value>,
    /// The least and the greatest corner of its part of the window.
    viewport: [[f32; 2]; 2],
}

/// A spawn point that a part names.
#[derive(Clone, Debug, PartialEq)]
struct Destination {
    name: String,
    /// The scene that a `ChangeScene` leads to. A `Respawn` stays in the world that it is in.
    scene: Option<AssetPath>,
    /// What the scene calls the component, if it sets something of it.
    stored: Option<SmolStr>,
}

#[derive(Clone, Debug, Default)]
struct SceneLandmarks {
    /// By stored entity, each with its own id, which may lie inside an instance.
    found: BTreeMap<EntityId, Vec<(EntityId, Landmark)>>,
    /// For each stored entity, those under it that have had landmarks, which go when it is switched off.
    below: HashMap<EntityId, BTreeSet<EntityId>>,
    /// Its own file and its prefabs'.
    files: BTreeSet<AssetPath>,
    is_open: bool,
}

/// The landmarks of the scenes that have been asked for, open or not.
#[derive(Debug, Default)]
pub(crate) struct Landmarks {
    scenes: HashMap<AssetPath, Rc<SceneLandmarks>>,
}

impl Landmarks {
    /// Takes in what changed, and says whether any landmark may have.
    pub(crate) fn update(&mut self, session: &Session, changes: &Changes) -> bool {
        let library = session.library();
        let mut changed =
            changes.schema || !changes.scenes.is_empty() || !changes.assets.is_empty();
        self.scenes.retain(|path, scene| {
            let kept = match library.view(path).filter(|_| scene.is_open) {
                Some(view) => match library.affected(path, changes) {
                    Affected::All => false,
                    Affected::Entities(ids) => {
                        changed |= !ids.is_empty() && Rc::make_mut(scene).update(view, ids);
                        true
                    }
                },
                None => {
                    let is_touched = |file: &AssetPath| {
                        changes.assets.contains(file)
                            || changes.scenes.contains(file)
                            || changes.entities.contains_key(file)
                    };
                    !changes.schema
                        && changes.properties.is_empty()
                        && !scene.files.iter().any(is_touched)
                }
            };
            changed |= !kept;
            kept
        });
        changed
    }

    fn of(&mut self, session: &Session, path: &AssetPath) -> Rc<SceneLandmarks> {
        let read = || match session.library().view(path) {
            Some(view) => SceneLandmarks {
                is_open: true,
                ..SceneLandmarks::of(view)
            },
            None => match with_closed(session, path).view(path) {
                Some(view) => SceneLandmarks::of(view),
                None => SceneLandmarks {
                    files: [path.clone()].into(),
                    ..SceneLandmarks::default()
                },
            },
        };
        self.scenes
            .entry(path.clone())
            .or_insert_with(|| Rc::new(read()))
            .clone()
    }
}

/// The session's library, with a scene that is not open and its prefabs, as far as they can be read.
fn with_closed(session: &Session, path: &AssetPath) -> Library {
    let (mut library, mut wanted) = (session.library().clone(), vec![path.clone()]);
    while let Some(path) = wanted.pop() {
        let read = || SceneFile::read(disk::read(&session.project().file(&path)?)?);
        if library.scene(&path).is_none()
            && let Ok((scene, _)) = read()
        {
            wanted.extend(scene.prefabs().cloned());
            library.set_scene(&path, Some(Arc::new(scene)));
        }
    }
    library
}

impl SceneLandmarks {
    fn of(view: View<'_>) -> Self {
        let mut scene = Self::default();
        scene.update(view, examine::all_ids(view));
        scene
    }

    fn all(&self) -> impl Iterator<Item = &(EntityId, Landmark)> {
        self.found.values().flatten()
    }

    /// Looks at these stored entities again, and says whether that has changed anything.
    fn update(&mut self, view: View<'_>, ids: impl IntoIterator<Item = EntityId>) -> bool {
        let mut ids = Vec::from_iter(ids);
        ids.extend(Vec::from_iter(
            ids.iter()
                .filter_map(|id| self.below.get(id))
                .flatten()
                .cloned(),
        ));
        let files = view.library().prefabs_under(view.path());
        let mut changed = std::mem::replace(&mut self.files, files) != self.files;
        let mut prefabs = HashMap::default();
        for id in ids {
            let mut found = Vec::new();
            if may_have_any(view, &id, &mut prefabs) {
                for above in view.ancestors(&id) {
                    self.below
                        .entry(above.split().0)
                        .or_default()
                        .insert(id.clone());
                }
                let nodes = [id.clone()].into_iter().chain(view.inside(&id));
                for node in nodes
                    .filter(|id| view.is_active(id))
                    .filter_map(|id| view.node(&id))
                {
                    found.extend(landmarks(&node).map(|it| (node.id().clone(), it)));
                }
            }
            changed |= self.found.remove(&id).unwrap_or_default() != found;
            if !found.is_empty() {
                self.found.insert(id, found);
            }
        }
        changed
    }
}

/// Whether a stored entity or its prefab mentions one of the components. It resolves nothing.
fn may_have_any(view: View<'_>, id: &EntityId, prefabs: &mut HashMap<AssetPath, bool>) -> bool {
    let prefab = view
        .scene()
        .get(id)
        .and_then(|entity| entity.prefab.as_ref());
    mentions(view, id, &KEYS)
        || prefab.is_some_and(|prefab| {
            *prefabs.entry(prefab.clone()).or_insert_with(|| {
                let files = view.library().prefabs_under(prefab);
                let mut views = files.iter().filter_map(|file| view.library().view(file));
                views.any(|view| {
                    view.scene()
                        .entities()
                        .any(|(id, _)| mentions(view, id, &KEYS))
                })
            })
        })
}

fn landmarks(node: &Node<'_>) -> impl Iterator<Item = Landmark> {
    let scene_in = |part: &Value| Some(AssetRef::from_value(part.field("scene")?)?.path);
    let room = || {
        let room = value(node, ROOM)?;
        Some(Landmark::Room {
            scene: scene_in(&room)?,
            always_loaded: room.field("always_loaded")?.as_bool()?,
        })
    };
    let destination = |key: &str| {
        let (part, view) = (value(node, key)?, node.view());
        let name = part
            .field("spawn_point")?
            .as_str()
            .filter(|name| !name.is_empty())?;
        let scene = if key == CHANGE_SCENE {
            Some(scene_in(&part)?)
        } else {
            None
        };
        let stored = key_in(
            view,
            node.frames()[0].layer,
            view.library().schema().component(key)?,
        );
        // A change of scene that an instance only inherits is checked in its prefab.
        (scene.is_none() || stored.is_some()).then(|| {
            Landmark::Destination(Destination {
                name: name.into(),
                scene,
                stored,
            })
        })
    };
    let point = value(node, SPAWN_POINT).map(|_| Landmark::SpawnPoint(node.name().into()));
    let camera = camera(node).map(Landmark::Camera);
    [
        point,
        room(),
        camera,
        destination(CHANGE_SCENE),
        destination(RESPAWN),
    ]
    .into_iter()
    .flatten()
}

fn camera(node: &Node<'_>) -> Option<Camera> {
    let is_3d = value(node, CAMERA_3D).is_some();
    let camera =
        value(node, "bevy.Camera").filter(|_| is_3d || value(node, CAMERA_2D).is_some())?;
    let viewport = || {
        let Value::Option(Some(viewport)) = camera.field("viewport")? else {
            return None;
        };
        let [x, y] = viewport.field("physical_position")?.as_floats()?;
        let [width, height] = viewport.field("physical_size")?.as_floats()?;
        Some([[x, y], [x + width, y + height]])
    };
    camera.field("is_active")?.as_bool()?.then(|| Camera {
        name: node.name().into(),
        is_3d,
        follows: value(node, "dunlin.FollowCamera").is_some(),
        order: camera.field("order").cloned(),
        viewport: viewport().unwrap_or([[0.0; 2], [f32::INFINITY; 2]]),
    })
}

/// The camera that a scene is shown by: of those that draw in the whole window, in 2D or in 3D, one that
/// follows, or else the first.
pub fn main_camera(view: View<'_>, is_3d: bool) -> Option<EntityId> {
    let scene = SceneLandmarks::of(view);
    let cameras = scene.all().filter_map(|(id, landmark)| match landmark {
        Landmark::Camera(it) if it.is_3d == is_3d && it.viewport[1][0].is_infinite() => {
            Some((id, it.follows))
        }
        _ => None,
    });
    cameras
        .min_by_key(|(_, follows)| !follows)
        .map(|(id, _)| id.clone())
}
