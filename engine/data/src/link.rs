//! What the editor and the game that it plays say to each other.
//!
//! Each message is one line of JSON. The editor writes to the game's standard input, and the game
//! answers on its standard output, after a mark that tells an answer from what the game prints.
//! Both sides pass over a line that they cannot read.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;

use crate::{
    AssetPath, Diagnostic, Entity, EntityId, FieldPath, Header, ProjectFile, Property, Scene,
    Value, text,
};

/// Set for a game that is to answer. With the value [`PAUSED`] it waits before its first frame.
pub const VARIABLE: &str = "DUNLIN_LINK";
/// See [`VARIABLE`].
pub const PAUSED: &str = "paused";
/// What comes before each [`Answer`].
pub const MARK: &str = "\u{1e}dunlin-link ";

/// A line from the editor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToGame {
    /// The project has changed.
    Edit(Edit),
    /// A request, with the number that its answer repeats.
    Ask(u64, Request),
}

/// The new state of part of the project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    /// All of a scene.
    Scene(AssetPath, Spelt<Scene>),
    /// A scene's header, and some stored entities. `None` is one that is gone.
    Entities(
        AssetPath,
        Spelt<Header>,
        Vec<(EntityId, Option<Spelt<Entity>>)>,
    ),
    /// A property file, or its absence.
    Property(AssetPath, Option<Spelt<Property>>),
    /// `dunlin.ron`.
    Settings(Box<ProjectFile>),
}

/// Something that the game does between two frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Nothing but answer.
    Status,
    /// Holds the game still, or lets it go on.
    Pause(bool),
    /// Pauses after this many more frames, and answers then.
    Step(u32),
    /// Lists the entities.
    Outline {
        /// Only how they differ from the last such list, and nothing if a list is not yet due.
        changes: bool,
    },
    /// Reads an entity.
    Get(Target),
    /// Reads single fields of the entities of one scene.
    Fields(AssetPath, Vec<(EntityId, SmolStr, FieldPath)>),
    /// Writes an input.
    Set {
        /// The entity.
        target: Target,
        /// The component's name.
        component: SmolStr,
        /// The field.
        field: FieldPath,
        /// Its new value, which may be sparse.
        value: Spelt<Value>,
    },
}

/// An entity of the running game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// By [`Row::key`].
    Key(u64),
    /// The first to be spawned with this id: from this scene, or from any.
    Id(Option<AssetPath>, EntityId),
}

/// A line from the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// The number of the request.
    pub to: u64,
    /// How many frames of gameplay have run.
    pub frame: u64,
    /// Whether the editor holds the game still.
    pub paused: bool,
    /// What was asked for.
    pub reply: Reply,
}

/// The outcome of a [`Request`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// It is done.
    Done,
    /// It cannot be done, and why.
    Refused(Refusal, String),
    /// For [`Request::Outline`].
    Outline {
        /// The entities that are new or have changed.
        rows: Vec<Row>,
        /// The keys of those that are gone.
        gone: Vec<u64>,
    },
    /// For [`Request::Get`]: the entity, and the value of each component by name.
    Entity(Row, Vec<(SmolStr, Spelt<Value>)>),
    /// For [`Request::Fields`]: each value that the game has.
    Fields(Vec<Option<Spelt<Value>>>),
}

/// Why a [`Request`] cannot be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// There is no such entity.
    Entity,
    /// The entity has no such component.
    Component,
    /// The field is a parameter or an output.
    Role,
    /// The component has no such field, or the value does not fit it.
    Value,
}

/// An entity's place in the running game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Identifies it for as long as it lives.
    pub key: u64,
    /// Its parent's key.
    pub parent: Option<u64>,
    /// Its place among its siblings, which sort by this.
    pub order: u32,
    /// Its name, which may be empty.
    pub name: String,
    /// Its scene and its id there, unless code spawned it.
    pub source: Option<(AssetPath, EntityId)>,
}

/// Something that travels as the RON text that a file would hold, and so loses nothing.
#[derive(Clone, Debug)]
pub struct Spelt<T>(pub Arc<T>);

impl From<Value> for Spelt<Value> {
    fn from(value: Value) -> Self {
        Self(Arc::new(value))
    }
}

macro_rules! spelt {
    ($($record:ty: $write:expr, $read:expr;)*) => {$(
        impl Serialize for Spelt<$record> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(&$write(&*self.0))
            }
        }

        impl<'de> Deserialize<'de> for Spelt<$record> {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let record = text::parse(&String::deserialize(from)?).and_then(|value| $read(&value));
                record.map(|record| Self(Arc::new(record))).map_err(de::Error::custom)
            }
        }
    )*};
}

spelt! {
    Scene: Scene::to_value, Scene::from_value;
    Header: Header::to_value, Header::from_value;
    Entity: Entity::to_value, Entity::from_value;
    Property: Property::to_value, Property::from_value;
    Value: Value::clone, |value: &Value| Ok::<_, Diagnostic>(value.clone());
}
