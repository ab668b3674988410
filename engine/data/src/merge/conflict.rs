//! A choice that a merge leaves to a person.

use serde::{Deserialize, Serialize};

use super::Sides;
use crate::{
    Diagnostic, EntityId, FieldPath, Place, Step, Value,
    file::stored::{Stored, key_text},
    wording::{quoted, shortened},
};

/// One of the two versions that were merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The version that the other was merged into: your branch, or your unsaved edits.
    Ours,
    /// The version that came in.
    Theirs,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }
}

/// One entry of a file's `conflicts`: `(at: (entities, "lamp", name), ours: "Lamp", theirs: "Light")`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// `at`: the way to the value from the top of the file. A field is a bare name, a list of one item
    /// stands for that item of a set, and anything else is the key of a map.
    pub at: Vec<Value>,
    /// `ours`, which is left out if our side has nothing there.
    pub ours: Option<Value>,
    /// `theirs`, which is left out if their side has nothing there.
    pub theirs: Option<Value>,
    /// `ours_version`: the version of the component that `ours` was written for, if that is older
    /// than the file's.
    pub ours_version: Option<u32>,
    /// `theirs_version`: the same for `theirs`.
    pub theirs_version: Option<u32>,
    /// `also`: values elsewhere that make sense only with this one, and so are settled for the same side.
    pub also: Vec<Conflict>,
}

pub(super) fn field(name: &str) -> Value {
    Value::Ident(name.into())
}

impl Conflict {
    pub(super) fn new(at: Vec<Value>, ours: Option<Value>, theirs: Option<Value>) -> Self {
        Self {
            at,
            ours,
            theirs,
            ours_version: None,
            theirs_version: None,
            also: Vec::new(),
        }
    }

    /// Itself, and then each value that is settled with it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.also)
    }

    /// Whether settling it decides the value at the end of `way`.
    pub(super) fn covers(&self, way: &[Value]) -> bool {
        way.starts_with(&self.at)
    }

    /// The way to each value that the base lists as undecided, and that neither side does. Git
    /// makes such a base when two branches have each merged the other.
    pub(super) fn settled_by_both(lists: Sides<&[Self]>) -> Vec<Vec<Value>> {
        let is_open =
            |old: &Self| (lists.ours.iter().chain(lists.theirs)).any(|it| it.at == old.at);
        let settled = lists.base.iter().filter(|old| !is_open(old));
        settled.map(|conflict| conflict.at.clone()).collect()
    }

    /// Stands for an undecided value. It is text that could be an id, so that it fits most keys.
    pub(super) fn no_value() -> Value {
        "-undecided-".into()
    }

    /// The conflicts that the value of a record file lists.
    pub fn listed_in(record: &Value) -> Result<Vec<Self>, Diagnostic> {
        record.field("conflicts").map_or(Ok(Vec::new()), Vec::read)
    }

    /// The value of a record file, with these conflicts in the place of those that it listed.
    pub fn list_in(record: &Value, conflicts: &[Self]) -> Value {
        let list = (!conflicts.is_empty()).then(|| Value::list(conflicts.iter().map(Self::write)));
        put(Some(record), &[field("conflicts")], list).unwrap_or_else(Value::unit)
    }

    /// What one side has there.
    pub fn value(&self, side: Side) -> Option<&Value> {
        match side {
            Side::Ours => self.ours.as_ref(),
            Side::Theirs => self.theirs.as_ref(),
        }
    }

    /// The stored entity that it is about, and the rest of the way from that entity's record.
    pub fn in_entity(&self) -> Option<(EntityId, &[Value])> {
        super::ways::in_entity(&self.at)
    }

    /// Puts one side's value into `record`, which is the entity's if the conflict is
    /// [in one](Self::in_entity), and otherwise the whole file's. `None` is a deleted entity.
    ///
    /// `migrate` brings a value up to date from the version that it is given.
    pub fn choose(
        &self,
        side: Side,
        record: Option<&Value>,
        migrate: impl FnOnce(&Value, u32) -> Result<Value, Diagnostic>,
    ) -> Result<Option<Value>, Diagnostic> {
        let chosen = match (self.value(side), self.version(side)) {
            (Some(value), Some(version)) => Some(migrate(value, version)?),
            (value, _) => value.cloned(),
        };
        let way = self.in_entity().map_or(&self.at[..], |(_, way)| way);
        Ok(match record {
            None if !way.is_empty() => None,
            _ => put(record, way, chosen),
        })
    }

    /// The part of the document that it is about.
    pub fn place(&self) -> Place {
        let (mut entity, mut way) = match self.in_entity() {
            Some((id, way)) => (Some(id), way),
            None => (None, &self.at[..]),
        };
        if let (Some(id), [key, Value::Str(inner), rest @ ..]) = (&entity, way)
            && *key == field("overrides")
            && let Ok(inner) = inner.parse()
        {
            (entity, way) = (Some(id.join(&inner)), rest);
        }
        let mut way = way.iter().peekable();
        let key = way.next().map(key_text);
        let component = way.next_if(|next| next.as_str().is_some()).map(key_text);
        let step = |key: &Value| match key {
            Value::Ident(name) => Step::Field(name.clone()),
            other => Step::Key(key_text(other)),
        };
        Place {
            entity,
            key,
            component,
            field: way.map(step).collect::<FieldPath>(),
        }
    }

    /// What it is about, in words: `PointLight.range of entity "lamp"`.
    pub fn subject(&self) -> String {
        let place = self.place();
        let holder = match (place.key.as_deref(), &place.component) {
            (Some("components"), Some(component)) => component.to_string(),
            (key, Some(entry)) => format!("{}[{}]", key.unwrap_or_default(), quoted(entry)),
            (key, None) => key.unwrap_or_default().to_owned(),
        };
        let path = shortened(&place.field.within(&holder));
        match place.entity.map(|id| quoted(id.as_str())) {
            Some(id) if path.is_empty() => format!("entity {id}"),
            Some(id) => format!("{path} of entity {id}"),
            None => path,
        }
    }

    /// What one side does there, in words: `has 12.5`, or `deletes it`.
    pub fn describe(&self, side: Side) -> String {
        let whole_entity = self.in_entity().is_some_and(|(_, way)| way.is_empty());
        let spelt = self.value(side).map(|value| shortened(&value.to_string()));
        let prefabs =
            [Side::Ours, Side::Theirs].map(|side| Some(self.value(side)?.field("prefab")));
        match (spelt, self.version(side)) {
            _ if whole_entity && prefabs.iter().all(Option::is_some) => {
                match self.value(side).and_then(|entity| entity.field("prefab")) {
                    Some(prefab) => format!("has an instance of {prefab}"),
                    None => "has plain entities".to_owned(),
                }
            }
            (None, _) if whole_entity => "deletes it".to_owned(),
            (Some(_), _) if whole_entity => "changes it, or something under it".to_owned(),
            (None, _) => "has nothing there".to_owned(),
            (Some(value), None) => format!("has {value}"),
            (Some(value), Some(version)) => format!("has {value} for version {version}"),
        }
    }

    fn version(&self, side: Side) -> Option<u32> {
        match side {
            Side::Ours => self.ours_version,
            Side::Theirs => self.theirs_version,
        }
    }

    /// The error that stands until a side is chosen.
    pub fn diagnostic(&self) -> Diagnostic {
        let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| self.describe(side));
        let message = format!(
            "merge conflict in {}: ours {ours}, theirs {theirs}",
            self.subject()
        );
        Diagnostic::error("merge_conflict", message).on(self.place())
    }
}

/// What lies at the end of `way`.
pub(super) fn get<'a>(holder: &'a Value, way: &[Value]) -> Option<&'a Value> {
    way.iter()
        .try_fold(holder, |holder, key| match (holder, key) {
            (Value::Map(pairs), _) => Some(&pairs.iter().find(|(other, _)| other == key)?.1),
            (_, Value::Ident(name)) => holder.field(name),
            _ => None,
        })
}

/// Sets or removes what lies at the end of `way`, making the containers that lead there.
pub(super) fn put(holder: Option<&Value>, way: &[Value], new: Option<Value>) -> Option<Value> {
    let Some((key, rest)) = way.split_first() else {
        return new;
    };
    if holder.is_none() && new.is_none() {
        return None;
    }
    if let (None | Some(Value::List(_)), Value::List(item)) = (holder, key) {
        let others = holder.and_then(Value::items).unwrap_or_default().iter();
        let others = others.filter(|other| !item.contains(other)).cloned();
        return Some(Value::list(others.chain(new)));
    }
    let mut entries: Vec<(Value, Value)> = match (holder, key) {
        (Some(Value::Named(named)), _) => {
            return put(Some(&named.1), way, new).map(|body| Value::named(named.0.clone(), body));
        }
        (Some(Value::Struct(fields)), Value::Ident(_)) => {
            let fields = fields.iter();
            (fields.map(|(name, value)| (field(name), value.clone()))).collect()
        }
        (Some(Value::Map(pairs)), _) => pairs.to_vec(),
        _ => Vec::new(),
    };
    let at = entries.iter().position(|(other, _)| other == key);
    let old = at.map(|at| entries.remove(at).1);
    if let Some(value) = put(old.as_ref(), rest, new) {
        entries.insert(at.unwrap_or(entries.len()), (key.clone(), value));
    }
    Some(match (holder, key) {
        (None | Some(Value::Struct(_) | Value::Tuple(_)), Value::Ident(_)) => {
            Value::structure(entries.into_iter().map(|(k, v)| (key_text(&k), v)))
        }
        _ => Value::map(entries),
    })
}
