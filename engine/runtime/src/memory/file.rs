//! The text of a saved game.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Severity, Value, schema::Schema, text, wording::quoted,
};

use super::{Fate, Memory, persistent::identify};

pub(crate) struct SavedGame {
    pub scene: AssetPath,
    pub entrance: String,
    pub checkpoint: Option<Vec3>,
    pub position: Option<Vec3>,
    pub memory: Memory,
}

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

fn whole<T: TryFrom<i128>>(value: &Value) -> Option<T> {
    if let Value::Int(number) = value {
        T::try_from(*number).ok()
    } else {
        None
    }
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

impl Fate {
    fn to_value(&self) -> Value {
        match self {
            Self::Gone => Value::Ident("Gone".into()),
            Self::Changed(components) => by_name(components, |(version, patch)| {
                Value::structure([
                    ("version", Value::Int((*version).into())),
                    ("value", patch.clone()),
                ])
            }),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Ident(name) if name == "Gone" => Some(Self::Gone),
            _ => named(value, |stored| {
                Some((
                    whole(stored.field("version")?)?,
                    stored.field("value")?.clone(),
                ))
            })
            .map(Self::Changed),
        }
    }
}

impl SavedGame {
    pub(super) fn to_text(&self) -> String {
        let point = |point: Option<Vec3>| {
            point
                .filter(|point| point.is_finite())
                .map_or(Value::NONE, |point| {
                    Value::some(Value::floats(point.to_array()))
                })
        };
        let fields = [
            ("format", Value::Int(text::FORMAT.into())),
            ("scene", self.scene.as_str().into()),
            ("entrance", self.entrance.as_str().into()),
            ("checkpoint", point(self.checkpoint)),
            ("position", point(self.position)),
            (
                "flags",
                by_name(&self.memory.flags, |flag| Value::Int((*flag).into())),
            ),
            (
                "rooms",
                by_name(&self.memory.rooms, |room| by_name(room, Fate::to_value)),
            ),
        ];
        text::pretty(&Value::named("Save", Value::structure(fields))) + "\n"
    }

    pub(super) fn read(bytes: &[u8], schema: &Schema) -> Result<Self, Diagnostic> {
        let save = text::parse(&text::decode(bytes)?)?;
        if field(&save, "format", whole::<u32>)? > text::FORMAT {
            return Err(Diagnostic::error(
                "newer_format",
                "it is from a newer version of the game",
            ));
        }
        let scene = |value: &Value| {
            value
                .as_str()?
                .parse()
                .ok()
                .filter(|path: &AssetPath| path.kind() == AssetKind::Scene)
        };
        let game = Self {
            scene: field(&save, "scene", scene)?,
            entrance: field(&save, "entrance", |name| name.as_str().map(String::from))?,
            checkpoint: field(&save, "checkpoint", point)?,
            position: field(&save, "position", point)?,
            memory: Memory {
                flags: field(&save, "flags", |flags| named(flags, whole))?,
                rooms: field(&save, "rooms", |rooms| {
                    named(rooms, |room| named(room, Fate::from_value))
                })?,
            },
        };
        game.check(schema).map(|()| game)
    }

    /// A field or a type that the game no longer has is no damage, as it is none in a scene.
    fn check(&self, schema: &Schema) -> Result<(), Diagnostic> {
        let fates = self.memory.rooms.values().flat_map(BTreeMap::values);
        let stored = fates.filter_map(|fate| {
            if let Fate::Changed(components) = fate {
                Some(components)
            } else {
                None
            }
        });
        for (key, (version, patch)) in stored.flatten() {
            let Some(component) = identify(schema, key) else {
                continue;
            };
            if *version > component.version {
                let cause = format!(
                    "its {} is from a newer version of the game",
                    component.name()
                );
                return Err(Diagnostic::error("newer_version", cause));
            }
            let problems = schema.check(component.ty(), &component.migrate(patch, *version, false));
            let mut misfits = problems
                .iter()
                .filter(|problem| problem.severity == Severity::Error);
            if let Some(problem) = misfits.find(|problem| problem.code == "type_mismatch") {
                return Err(problem.within(component.name()));
            }
        }
        Ok(())
    }
}
