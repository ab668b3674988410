//! The text of a saved game.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, SaveSettings, Severity, Value,
    schema::{Schema, Type},
    text,
    wording::quoted,
};

use super::{
    Fate, Kept, Memory,
    persistent::identify,
    spawned::SpawnedPrefab,
    visitors::{Origin, Visit},
};
use crate::{Properties, reflect::Plain, rooms::Location};

pub(crate) struct SavedGame {
    pub scene: AssetPath,
    pub entrance: String,
    pub checkpoint: Option<Location>,
    pub position: Option<Location>,
    pub memory: Memory,
}

/// The project's record of the scenes that have moved.
#[derive(Resource)]
pub(super) struct SaveHistory(pub SaveSettings);

fn by_name<'a, K: AsRef<str> + 'a, T: 'a>(
    map: impl IntoIterator<Item = (&'a K, &'a T)>,
    spell: impl Fn(&T) -> Value,
) -> Value {
    Value::map(
        map.into_iter()
            .map(|(name, item)| (name.as_ref().into(), spell(item))),
    )
}

fn named<K: for<'a> From<&'a str> + Ord, T>(
    value: &Value,
    read: impl Fn(&Value) -> Option<T>,
) -> Option<BTreeMap<K, T>> {
    let Value::Map(entries) = value else {
        return None;
    };
    entries
        .iter()
        .map(|(name, item)| Some((name.as_str()?.into(), read(item)?)))
        .collect()
}

fn list<T>(value: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.items()?.iter().map(read).collect()
}

fn scene_path(value: &Value) -> Option<AssetPath> {
    let path: AssetPath = value.as_str()?.parse().ok()?;
    (path.kind() == AssetKind::Scene).then_some(path)
}

fn point(value: &Value) -> Option<Option<Vec3>> {
    match value {
        Value::Option(None) => Some(None),
        Value::Option(Some(value)) => point(value),
        _ => value
            .as_floats()
            .map(Vec3::from_array)
            .filter(|point| point.is_finite())
            .map(Some),
    }
}

fn field<T>(save: &Value, name: &str, read: impl Fn(&Value) -> Option<T>) -> Result<T, Diagnostic> {
    let cause = || {
        Diagnostic::error(
            "bad_save",
            format!("its field {} is missing or wrong", quoted(name)),
        )
    };
    save.field(name).and_then(read).ok_or_else(cause)
}

/// A field that is left out when it holds nothing.
fn optional<T: Default>(
    save: &Value,
    name: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<T, Diagnostic> {
    match save.field(name) {
        Some(_) => field(save, name, read),
        None => Ok(T::default()),
    }
}

/// A struct of the fields that are there.
fn record<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    Value::structure((fields.into_iter()).filter_map(|(name, value)| Some((name, value?))))
}

impl Fate {
    fn to_value(&self) -> Value {
        match self {
            Self::Gone => Value::Ident("Gone".into()),
            Self::Changed(components) => by_name(components, Kept::to_value),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Ident(name) if name == "Gone" => Some(Self::Gone),
            _ => named(value, Kept::from_value).map(Self::Changed),
        }
    }
}

impl Kept {
    fn to_value(&self) -> Value {
        match self {
            Self::Removed => Value::Ident("Removed".into()),
            Self::Changed {
                version,
                patch,
                state,
            } => record([
                ("version", Some(version.to_value())),
                ("value", patch.clone()),
                ("state", state.clone()),
            ]),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        if matches!(value, Value::Ident(name) if name == "Removed") {
            return Some(Self::Removed);
        }
        let [patch, state] = ["value", "state"].map(|name| value.field(name).cloned());
        (patch.is_some() || state.is_some()).then_some(Self::Changed {
            version: u32::from_value(value.field("version")?)?,
            patch,
            state,
        })
    }
}

impl SpawnedPrefab {
    fn to_value(&self, number: u64) -> Value {
        let components = self.components.iter().map(Plain::to_value);
        // A number that is not one would make the whole file unreadable.
        let transform = Some(self.transform).filter(Transform::is_finite);
        let transform = transform.unwrap_or_default();
        record([
            ("number", Some(number.to_value())),
            ("prefab", Some(self.prefab.as_str().into())),
            ("parent", self.parent.as_ref().map(Plain::to_value)),
            ("translation", Some(transform.translation.to_value())),
            ("rotation", Some(transform.rotation.to_value())),
            ("scale", Some(transform.scale.to_value())),
            ("components", Some(Value::list(components))),
        ])
    }

    fn from_value(value: &Value) -> Option<(u64, Self)> {
        let prefab = Self {
            prefab: scene_path(value.field("prefab")?)?,
            parent: value.field("parent").and_then(String::from_value),
            transform: transform(value)?,
            components: list(value.field("components")?, String::from_value)?,
        };
        Some((u64::from_value(value.field("number")?)?, prefab))
    }
}

fn transform(value: &Value) -> Option<Transform> {
    Some(Transform {
        translation: Plain::from_value(value.field("translation")?)?,
        rotation: Plain::from_value(value.field("rotation")?)?,
        scale: Plain::from_value(value.field("scale")?)?,
    })
}

impl Visit {
    fn to_value(&self, (room, id): &Origin) -> Value {
        Value::structure([
            ("room", room.to_value()),
            ("id", id.to_value()),
            ("scene", self.scene.as_str().into()),
            ("host", self.host.to_value()),
            ("translation", self.space.translation.to_value()),
            ("rotation", self.space.rotation.to_value()),
            ("scale", self.space.scale.to_value()),
        ])
    }

    fn from_value(value: &Value) -> Option<(Origin, Self)> {
        let text = |name| String::from_value(value.field(name)?);
        let visit = Self {
            scene: scene_path(value.field("scene")?)?,
            host: text("host")?,
            space: transform(value)?,
        };
        Some(((text("room")?, text("id")?), visit))
    }
}

/// The field with a location's point, and the one with its place in each room.
fn location_values(location: Option<&Location>) -> [Option<Value>; 2] {
    let location = location.filter(|location| location.point.is_finite());
    let point = location.map_or(Value::NONE, |it| Value::some(it.point.to_value()));
    let room = |(id, point): &(String, Vec3)| Value::tuple([id.to_value(), point.to_value()]);
    let rooms = location.filter(|it| !it.is_loose).map(|it| &it.rooms);
    [
        Some(point),
        rooms.map(|rooms| Value::list(rooms.iter().map(room))),
    ]
}

fn location(save: &Value, name: &str) -> Result<Option<Location>, Diagnostic> {
    let room = |room: &Value| match room.items()? {
        [id, local] => Some((String::from_value(id)?, point(local)??)),
        _ => None,
    };
    let rooms = optional(save, &format!("{name}_in_room"), |it| {
        list(it, room).map(Some)
    })?;
    Ok(field(save, name, point)?.map(|point| Location {
        point,
        is_loose: rooms.is_none(),
        rooms: rooms.unwrap_or_default(),
    }))
}

impl SavedGame {
    pub(super) fn to_text(&self, world: &World) -> String {
        let Memory {
            flags,
            rooms,
            spawned,
            visits,
            ..
        } = &self.memory;
        let moves = &world.resource::<SaveHistory>().0.moved;
        let [checkpoint, checkpoint_in_room] = location_values(self.checkpoint.as_ref());
        let [position, position_in_room] = location_values(self.position.as_ref());
        let prefabs = |room: &BTreeMap<u64, SpawnedPrefab>| {
            Value::list(room.iter().map(|(number, it)| it.to_value(*number)))
        };
        let known_moves = || Value::list(moves.keys().map(Plain::to_value));
        let fields = record([
            ("format", Some(Value::Int(text::FORMAT.into()))),
            ("known_moves", (!moves.is_empty()).then(known_moves)),
            ("scene", Some(self.scene.as_str().into())),
            ("entrance", Some(self.entrance.as_str().into())),
            ("checkpoint", checkpoint),
            ("checkpoint_in_room", checkpoint_in_room),
            ("position", position),
            ("position_in_room", position_in_room),
            ("flags", Some(by_name(flags, i32::to_value))),
            (
                "rooms",
                Some(by_name(rooms, |room| by_name(room, Fate::to_value))),
            ),
            (
                "spawned",
                (!spawned.is_empty()).then(|| by_name(spawned, prefabs)),
            ),
            (
                "visits",
                (!visits.is_empty())
                    .then(|| Value::list(visits.iter().map(|(origin, it)| it.to_value(origin)))),
            ),
        ]);
        text::pretty(&Value::named("Save", fields)) + "\n"
    }

    pub(super) fn read(bytes: &[u8], world: &World) -> Result<Self, Diagnostic> {
        let save = text::parse(&text::decode(bytes)?)?;
        if field(&save, "format", u32::from_value)? > text::FORMAT {
            return Err(Diagnostic::error(
                "newer_format",
                "it is from a newer version of the game",
            ));
        }
        let prefabs = |room: &Value| list(room, SpawnedPrefab::from_value).map(BTreeMap::from_iter);
        let spawned = optional(&save, "spawned", |rooms| named(rooms, prefabs))?;
        let numbers = spawned.values().flat_map(BTreeMap::keys);
        let mut game = Self {
            scene: field(&save, "scene", scene_path)?,
            entrance: field(&save, "entrance", String::from_value)?,
            checkpoint: location(&save, "checkpoint")?,
            position: location(&save, "position")?,
            memory: Memory {
                flags: field(&save, "flags", |flags| named(flags, i32::from_value))?,
                rooms: field(&save, "rooms", |rooms| {
                    named(rooms, |room| named(room, Fate::from_value))
                })?,
                visits: BTreeMap::from_iter(optional(&save, "visits", |it| {
                    list(it, Visit::from_value)
                })?),
                last_spawned: numbers.max().copied().unwrap_or(0),
                spawned,
            },
        };
        let known = optional(&save, "known_moves", |it| list(it, u64::from_value))?;
        let history = &world.resource::<SaveHistory>().0;
        let present = |path: &AssetPath| history.present_path(path, &known);
        game.follow_moves(&present);
        game.upgrade(&world.resource::<Properties>().schema, &present)?;
        Ok(game)
    }

    /// Gives each scene that the save names its present path.
    fn follow_moves(&mut self, present: &impl Fn(&AssetPath) -> AssetPath) {
        // A room's name is a scene's path and then some ids. A path may hold `#`, and an id cannot hold a dot.
        let renamed = |room: String| {
            let dot = room.rfind('.').unwrap_or(0);
            let end = room[dot..].find('#').map_or(room.len(), |at| dot + at);
            match room[..end].parse() {
                Ok(path) => format!("{}{}", present(&path), &room[end..]),
                Err(_) => room,
            }
        };
        let Memory {
            rooms,
            spawned,
            visits,
            ..
        } = &mut self.memory;
        *visits = (std::mem::take(visits).into_iter())
            .map(|((room, id), visit)| {
                let (scene, host) = (present(&visit.scene), renamed(visit.host));
                (
                    (renamed(room), id),
                    Visit {
                        scene,
                        host,
                        ..visit
                    },
                )
            })
            .collect();
        self.scene = present(&self.scene);
        *rooms = (std::mem::take(rooms).into_iter())
            .map(|(room, entities)| (renamed(room), entities))
            .collect();
        *spawned = (std::mem::take(spawned).into_iter())
            .map(|(room, prefabs)| (renamed(room), prefabs))
            .collect();
        for saved in spawned.values_mut().flat_map(BTreeMap::values_mut) {
            saved.prefab = present(&saved.prefab);
        }
    }

    /// Brings each component's values to its present version, and the scenes in them to their present paths.
    ///
    /// A field or a type that the game no longer has is no damage, as it is none in a scene.
    fn upgrade(
        &mut self,
        schema: &Schema,
        present: &impl Fn(&AssetPath) -> AssetPath,
    ) -> Result<(), Diagnostic> {
        let fates = (self.memory.rooms.values_mut()).flat_map(BTreeMap::values_mut);
        let stored = fates.filter_map(|fate| match fate {
            Fate::Changed(components) => Some(components),
            Fate::Gone => None,
        });
        for (key, kept) in stored.flatten() {
            let (Some(component), Kept::Changed { version, patch, .. }) =
                (identify(schema, key), kept)
            else {
                continue;
            };
            if *version > component.version {
                let cause = format!(
                    "its {} is from a newer version of the game",
                    component.name()
                );
                return Err(Diagnostic::error("newer_version", cause));
            }
            let written_for = std::mem::replace(version, component.version);
            let Some(patch) = patch else { continue };
            let migrated = component.migrate(patch, written_for, false);
            let problems = schema.check(component.ty(), &migrated);
            let mut misfits = problems
                .iter()
                .filter(|problem| problem.severity == Severity::Error);
            if let Some(problem) = misfits.find(|problem| problem.code == "type_mismatch") {
                return Err(problem.within(component.name()));
            }
            *patch = schema.map_references(component.ty(), &migrated, |ty, target, _| {
                let path = scene_path(target).filter(|_| matches!(ty, Type::Asset(_)))?;
                Some(Value::from(&present(&path)))
            });
        }
        Ok(())
    }
}
