//! Seeded values, scenes and spellings for the property tests.

use std::{collections::BTreeSet, sync::Arc};

use dunlin_data::{Entity, EntityId, Scene, SceneFile, Value};
use fastrand::Rng;

pub use crate::seeded::{damaged, for_seeds, pick};

const NAMES: [&str; 9] = ["a", "b", "speed", "_0", "größe", "名前", "r", "true", "a.b"];
const VARIANTS: [&str; 6] = ["Fast", "Locked", "None", "Some", "inf", "Быстро"];

fn character(rng: &mut Rng) -> char {
    match rng.bool() {
        true => pick(
            rng,
            &['a', '"', '\'', '\\', '\n', '\r', '/', '*', '\0', ' '],
        ),
        false => rng.char(..),
    }
}

/// Any value that the reader can give, but for `Some`, which a file may leave out.
pub fn value(rng: &mut Rng, depth: usize) -> Value {
    let length = rng.usize(..4);
    let mut inner = rng.fork();
    let items = (0..length).map(|_| value(&mut inner, depth - 1));
    match rng.usize(..if depth == 0 { 8 } else { 14 }) {
        0 => Value::Bool(rng.bool()),
        1 => Value::Int((rng.i64(..) >> rng.u8(..64)).into()),
        2 => Value::F64(f64::from_bits(rng.u64(..) & !(1 << 52))),
        3 => Value::Char(character(rng)),
        4 => Value::Str((0..length).map(|_| character(rng)).collect()),
        5 => Value::Bytes((0..length).map(|_| rng.u8(..)).collect()),
        6 => Value::NONE,
        7 => Value::Ident(pick(rng, &VARIANTS).into()),
        8 => Value::list(items),
        9 => Value::tuple(items),
        10 => Value::map((0..).map(Value::Int).zip(items)),
        11 => Value::named(pick(rng, &VARIANTS), Value::tuple(items)),
        _ => {
            let names: BTreeSet<_> = (0..length).map(|_| pick(rng, &NAMES)).collect();
            Value::structure(names.into_iter().zip(items))
        }
    }
}

/// `old` with one part changed, added or removed.
pub fn edit(rng: &mut Rng, old: &Value) -> Value {
    fn some<T>(rng: &mut Rng, all: &mut Vec<T>, new: T, inner: fn(&mut T) -> &mut Value) {
        let at = rng.usize(..=all.len());
        match rng.usize(..4) {
            0 if at < all.len() => drop(all.remove(at)),
            1 | 2 if at < all.len() => *inner(&mut all[at]) = edit(rng, inner(&mut all[at])),
            _ => all.insert(at, new),
        }
    }
    let new = value(rng, 2);
    match old {
        Value::List(items) | Value::Tuple(items) => {
            let mut items = items.to_vec();
            some(rng, &mut items, new, |item| item);
            match old {
                Value::List(_) => Value::list(items),
                _ => Value::tuple(items),
            }
        }
        Value::Struct(fields) => {
            let (mut fields, name) = (fields.to_vec(), format!("f{}", rng.u32(..)));
            some(rng, &mut fields, (name.into(), new), |field| &mut field.1);
            Value::structure(fields)
        }
        Value::Map(pairs) => {
            let (mut pairs, key) = (pairs.to_vec(), Value::Int(rng.i64(..).into()));
            some(rng, &mut pairs, (key, new), |pair| &mut pair.1);
            Value::map(pairs)
        }
        _ => new,
    }
}

/// A value in the manner of a careless typist: any spacing, comments, and commas at the end or not.
pub fn untidy(rng: &mut Rng, value: &Value) -> String {
    let gap = |rng: &mut Rng| {
        let gaps = [
            "",
            "",
            " ",
            "\n",
            "\n  ",
            "\r\n\t",
            " // c, )\n",
            "/* ( /* , */ */",
        ];
        pick(rng, &gaps)
    };
    let name = |name: &str| Value::Ident(name.into()).to_string();
    let (open, entries, close): (_, Vec<(Option<String>, _)>, _) = match value {
        Value::Named(named) => return name(&named.0) + gap(rng) + &untidy(rng, &named.1),
        Value::List(all) => ('[', all.iter().map(|v| (None, v)).collect(), ']'),
        Value::Tuple(all) => ('(', all.iter().map(|v| (None, v)).collect(), ')'),
        Value::Map(all) => (
            '{',
            all.iter().map(|(k, v)| (Some(k.to_string()), v)).collect(),
            '}',
        ),
        Value::Struct(all) => (
            '(',
            all.iter().map(|(k, v)| (Some(name(k)), v)).collect(),
            ')',
        ),
        other => return other.to_string(),
    };
    let mut text = String::from(open);
    for (at, (key, value)) in entries.iter().enumerate() {
        if let Some(key) = key {
            text.extend([gap(rng), key, gap(rng), ":"]);
        }
        text.extend([gap(rng), &untidy(rng, value), gap(rng)]);
        if at + 1 < entries.len() || rng.bool() {
            text.push(',');
        }
    }
    format!("{text}{}{close}", gap(rng))
}

/// A value with its fields and keys sorted, as the order of a file's does not count.
pub fn sorted(value: &Value) -> Value {
    fn by_key<K: Ord + Clone>(all: &[(K, Value)]) -> Vec<(K, Value)> {
        let mut all: Vec<_> = all.iter().map(|(k, v)| (k.clone(), sorted(v))).collect();
        all.sort();
        all
    }
    match value {
        Value::List(items) => Value::list(items.iter().map(sorted)),
        Value::Tuple(items) => Value::tuple(items.iter().map(sorted)),
        Value::Struct(fields) => Value::structure(by_key(fields)),
        Value::Map(pairs) => Value::map(by_key(pairs)),
        Value::Named(named) => Value::named(named.0.clone(), sorted(&named.1)),
        other => other.clone(),
    }
}

/// Adds, deletes or changes one entity, and says which. Parents sort before their children.
pub fn edit_scene(rng: &mut Rng, scene: &mut Scene) -> EntityId {
    let id = |number: usize| format!("e{number}").parse::<EntityId>().expect("an id");
    let number = rng.usize(..10);
    let mut entity = scene
        .get(&id(number))
        .map_or_else(Entity::default, |old| (**old).clone());
    let (components, name) = (&mut entity.layer.components, pick(rng, &["A", "B", "C"]));
    match rng.usize(..8) {
        0 if scene.children(Some(&id(number))).is_empty() => {
            scene.put(id(number), None);
            return id(number);
        }
        1 => entity.layer.name = rng.bool().then(|| pick(rng, &NAMES).into()),
        2 => {
            let parent = (number > 0).then(|| id(rng.usize(..number)));
            entity.parent = parent.filter(|parent| scene.get(parent).is_some());
        }
        3 => drop(components.remove(name)),
        _ => {
            let blank = Value::structure([("a", Value::Int(1))]);
            let patch = edit(rng, components.get(name).unwrap_or(&blank));
            components.insert(name.into(), patch);
        }
    }
    scene.put(id(number), Some(Arc::new(entity)));
    id(number)
}

pub fn scene(rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    for _ in 0..rng.usize(..30) {
        edit_scene(rng, &mut scene);
    }
    scene
}

pub fn read_scene(text: impl AsRef<[u8]>) -> (Scene, SceneFile) {
    let shown = String::from_utf8_lossy(text.as_ref());
    SceneFile::read(text.as_ref().to_vec()).unwrap_or_else(|error| panic!("{error} in\n{shown}"))
}
