//! Commands on the rooms of a world. A room is an entity, so moving one is `field.set`.

use std::collections::BTreeSet;

use dunlin_data::{AssetPath, Diagnostic, EntityId, FieldPath, resolve::View, schema::AssetRef};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Created, EntityCopy, EntityCreate, EntityDelete, FieldSet, Pasted};
use crate::{
    Command, Done, Effect, Result, Session,
    edit::PastedIds,
    spatial::{self, Pose, TRANSFORM},
};

const ROOM: &str = "dunlin.Room";
/// The side of a room on the ground that is given no size, in metres.
const GROUND_SIDE: f32 = 32.0;

/// Places a scene on a world's map, and makes its file if there is none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomCreate {
    /// The world, by its path under assets/.
    pub document: AssetPath,
    /// The room's scene.
    pub scene: AssetPath,
    /// Where its origin, the bottom left corner, lies on the map.
    pub position: Option<[f32; 2]>,
    /// Its width and height.
    pub size: Option<[f32; 2]>,
    /// Lays it on the ground of a 3D world, so that the map's two axes are x and z.
    pub on_ground: Option<bool>,
    /// Makes it the scene that is always loaded, for the player, camera and HUD.
    pub always_loaded: Option<bool>,
}

impl Command for RoomCreate {
    const NAME: &str = "room.create";
    const TITLE: &str = "Create room";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        if self.scene == self.document || self.scene.is_world() {
            return Err(Diagnostic::error(
                "bad_arguments",
                format!("{} cannot be a room: it is a world", self.scene),
            ));
        }
        let has_area = |size: [f32; 2]| size.iter().all(|side| side.is_finite() && *side > 0.0);
        if !self.size.is_none_or(has_area) {
            let message = "a room's width and height must be greater than zero";
            return Err(Diagnostic::error("out_of_range", message));
        }
        if session.asset_fault(&self.scene).is_some()
            && !session.project().file(&self.scene)?.exists()
        {
            session.create_scene(&self.scene, true)?;
        }
        session.open_document(&self.scene)?;
        let mut room = json!({ "scene": self.scene });
        let on_ground = self.on_ground == Some(true);
        if let Some(size) = self.size.or(on_ground.then_some([GROUND_SIDE; 2])) {
            room["bounds"] = json!({ "min": [0, 0], "max": size });
        }
        if on_ground {
            room["on_ground"] = true.into();
        }
        self.always_loaded
            .into_iter()
            .for_each(|always| room["always_loaded"] = always.into());
        let [x, y] = self.position.unwrap_or_default();
        let translation = if on_ground { [x, 0.0, y] } else { [x, y, 0.0] };
        let components = [
            (ROOM.into(), room),
            (TRANSFORM.into(), json!({ "translation": translation })),
        ]
        .into_iter()
        .collect();
        session.run(EntityCreate {
            document: self.document,
            name: self.scene.stem().into(),
            id: None,
            parent: None,
            components: Some(components),
        })
    }
}

/// Lists a world's rooms, with where each lies on the map and which others it overlaps.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomList {
    /// The world, by its path under assets/.
    pub document: AssetPath,
}

/// The result of [`RoomList`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rooms {
    /// In the order of the hierarchy.
    pub rooms: Vec<PlacedRoom>,
}

/// A room on the map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlacedRoom {
    /// The entity that places it.
    pub id: EntityId,
    /// Its scene.
    pub scene: Option<AssetPath>,
    /// The least corner of its bounds on the map.
    pub min: [f64; 2],
    /// The greatest corner.
    pub max: [f64; 2],
    /// Whether the map's two axes are x and z, and not x and y.
    pub on_ground: bool,
    /// Whether it never unloads, so that its bounds do not count.
    pub always_loaded: bool,
    /// The rooms whose bounds share some area with its own.
    pub overlaps: Vec<EntityId>,
}

impl PlacedRoom {
    /// Every room of a world.
    pub fn all(world: View<'_>) -> Vec<Self> {
        let mut rooms: Vec<Self> = world
            .active()
            .filter_map(|node| Self::of(world, node.id()))
            .collect();
        let streamed: Vec<_> = rooms
            .iter()
            .filter(|room| !room.always_loaded)
            .map(|room| (room.id.clone(), room.min, room.max))
            .collect();
        for room in rooms.iter_mut().filter(|room| !room.always_loaded) {
            let shares = |(min, max): (&[f64; 2], &[f64; 2])| {
                (0..2).all(|axis| {
                    max[axis].min(room.max[axis]) - min[axis].max(room.min[axis]) > 1e-3
                })
            };
            room.overlaps = streamed
                .iter()
                .filter(|(id, min, max)| *id != room.id && shares((min, max)))
                .map(|(id, ..)| id.clone())
                .collect();
        }
        rooms
    }

    fn of(world: View<'_>, id: &EntityId) -> Option<Self> {
        let room = world
            .node(id)?
            .component(world.library().schema().component(ROOM)?)?
            .value();
        let (space, on_ground) = (
            spatial::world_from_local(world, Some(id)),
            room.field("on_ground")?.as_bool()?,
        );
        let corner = |name| {
            Some(DVec2::from(
                room.field("bounds")?
                    .field(name)?
                    .as_floats::<2>()?
                    .map(f64::from),
            ))
        };
        let (a, b) = (corner("min")?, corner("max")?);
        let corners = [a, b, a.with_x(b.x), b.with_x(a.x)].map(|corner| match on_ground {
            true => space
                .transform_point3(DVec3::new(corner.x, 0.0, corner.y))
                .xz(),
            false => space.transform_point3(corner.extend(0.0)).xy(),
        });
        Some(Self {
            id: id.clone(),
            scene: AssetRef::from_value(room.field("scene")?).map(|asset| asset.path),
            min: corners.into_iter().reduce(DVec2::min)?.into(),
            max: corners.into_iter().reduce(DVec2::max)?.into(),
            on_ground,
            always_loaded: room.field("always_loaded")?.as_bool()?,
            overlaps: Vec::new(),
        })
    }
}

impl Command for RoomList {
    const NAME: &str = "room.list";
    const TITLE: &str = "List rooms";
    const EFFECT: Effect = Effect::Query;
    type Output = Rooms;

    fn run(self, session: &mut Session) -> Result<Rooms> {
        Ok(Rooms {
            rooms: PlacedRoom::all(session.scene(&self.document)?),
        })
    }
}

/// Gives a room other bounds on the map. Its content stays where it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomResize {
    /// The world, by its path under assets/.
    pub document: AssetPath,
    /// The entity that places the room.
    pub entity: EntityId,
    /// The least corner, on the map.
    pub min: [f32; 2],
    /// The greatest corner.
    pub max: [f32; 2],
}

impl Command for RoomResize {
    const NAME: &str = "room.resize";
    const TITLE: &str = "Resize room";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let world = session.scene(&self.document)?;
        let name = world.require(&self.entity)?.name().to_owned();
        let refuse = |code, cause| Diagnostic::error(code, format!("\"{name}\" {cause}"));
        let room = PlacedRoom::of(world, &self.entity)
            .ok_or_else(|| refuse("not_a_room", "is not a room"))?;
        let local_from_world =
            spatial::inverse(spatial::world_from_local(world, Some(&self.entity)))
                .ok_or_else(|| refuse("zero_scale", "has zero scale"))?;
        let [a, b] = [self.min, self.max].map(|corner| {
            let [x, y] = corner.map(f64::from);
            match room.on_ground {
                true => local_from_world
                    .transform_point3(DVec3::new(x, 0.0, y))
                    .xz(),
                false => local_from_world
                    .transform_point3(DVec3::new(x, y, 0.0))
                    .xy(),
            }
        });
        session.run(FieldSet {
            document: self.document,
            entities: vec![self.entity],
            component: ROOM.into(),
            field: FieldPath::default().field("bounds"),
            value: json!({ "min": a.min(b).to_array(), "max": a.max(b).to_array() }),
        })?;
        Ok(Done {})
    }
}

/// Moves entities from one room's scene to another's, as one undo step. They stay where they are on the map.
/// A connection between them and an entity that stays behind is removed, with a warning.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomTransfer {
    /// The world that has both rooms.
    pub world: AssetPath,
    /// The scene that they are in.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The scene that they go to.
    pub to: AssetPath,
}

impl Command for RoomTransfer {
    const NAME: &str = "room.transfer";
    const TITLE: &str = "Move to room";
    type Output = Pasted;

    fn run(self, session: &mut Session) -> Result<Pasted> {
        if self.to == self.document {
            let message = format!("the entities are in {} already", self.to);
            return Err(Diagnostic::error("bad_arguments", message));
        }
        let world = session.scene(&self.world)?;
        let rooms = PlacedRoom::all(world);
        let space = |scene: &AssetPath| -> Result<DAffine3> {
            let room = rooms.iter().find(|room| room.scene.as_ref() == Some(scene));
            let missing = || {
                Diagnostic::error(
                    "not_a_room",
                    format!("{scene} is not a room of {}", self.world),
                )
            };
            Ok(spatial::world_from_local(
                world,
                Some(&room.ok_or_else(missing)?.id),
            ))
        };
        let flat =
            || Diagnostic::error("zero_scale", format!("the room {} has zero scale", self.to));
        let new_from_old =
            spatial::inverse(space(&self.to)?).ok_or_else(flat)? * space(&self.document)?;
        let entities = session.targets(&self.document, &self.entities)?;
        let text = session
            .run(EntityCopy {
                document: self.document.clone(),
                entities: entities.clone(),
            })?
            .text;
        let others = rooms.iter().filter_map(|room| room.scene.as_ref());
        let others = others.filter(|scene| **scene != self.document && **scene != self.to);
        let taken = ids_also_in(session, &self.document, &entities, others)?;
        session.run(EntityDelete {
            document: self.document,
            entities,
        })?;
        let moved = session.paste(&self.to, text, None, PastedIds::KeepExcept(&taken))?;
        for id in &moved.ids {
            let pose = Pose::of(&session.view(&self.to)?.require(id)?).unwrap_or(Pose::IDENTITY);
            session.set_pose(&self.to, id, pose.carried(new_from_old).0)?;
        }
        Ok(moved)
    }
}

/// The ids of `roots` and of what is under them that one of the `rooms` has too. Another branch could
/// move that room's entity to the same place, and a merge would take the two for one.
fn ids_also_in<'a>(
    session: &Session,
    document: &AssetPath,
    roots: &[EntityId],
    rooms: impl Iterator<Item = &'a AssetPath>,
) -> Result<BTreeSet<EntityId>> {
    let view = session.view(document)?;
    let under = roots.iter().flat_map(|root| view.walk(Some(root)));
    let moving: BTreeSet<_> = roots.iter().cloned().chain(under).collect();
    let mut found = BTreeSet::new();
    for room in rooms {
        if let Some(scene) = session.library().scene(room) {
            found.extend(moving.iter().filter(|id| scene.get(id).is_some()).cloned());
        } else if let Some(text) = session.file_text(room) {
            // A new id does no harm, so any quoted text counts, and the room need not be parsed.
            found.extend(text.split('"').filter_map(|it| moving.get(it)).cloned());
        }
    }
    Ok(found)
}
