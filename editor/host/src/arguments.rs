//! Describes and checks the arguments of extensions' commands.

use dunlin_data::wording::{did_you_mean, quoted, shortened};
use dunlin_sdk::message::{Kind, Member};
use serde_json::{Map, Value, json};

use crate::{Error, Result};

/// The JSON Schema of an object with these members.
pub fn json_schema(members: &[Member]) -> Value {
    let property = |member: &Member| {
        let mut schema = schema(&member.kind);
        schema["description"] = member.description.as_str().into();
        (member.name.clone(), schema)
    };
    let required = members.iter().filter(|member| is_required(member));
    json!({
        "type": "object",
        "properties": members.iter().map(property).collect::<Map<_, _>>(),
        "required": required.map(|member| &member.name).collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}

fn is_required(member: &Member) -> bool {
    !matches!(member.kind, Kind::Optional { .. })
}

fn axes(kind: &Kind) -> Option<usize> {
    match kind {
        Kind::Vec2 => Some(2),
        Kind::Vec3 => Some(3),
        Kind::Vec4 | Kind::Rotation => Some(4),
        _ => None,
    }
}

fn schema(kind: &Kind) -> Value {
    if let Some(axes) = axes(kind) {
        return json!({"type": "array", "items": {"type": "number"}, "minItems": axes, "maxItems": axes});
    }
    match kind {
        Kind::Bool => json!({"type": "boolean"}),
        Kind::Int { range: None } => json!({"type": "integer"}),
        Kind::Int {
            range: Some([a, b]),
        } => json!({"type": "integer", "minimum": a, "maximum": b}),
        Kind::Float { range: None, .. } => json!({"type": "number"}),
        Kind::Float {
            range: Some([a, b]),
            ..
        } => json!({"type": "number", "minimum": a, "maximum": b}),
        Kind::Text | Kind::Multiline | Kind::Document => json!({"type": "string"}),
        Kind::Asset { .. } | Kind::Entity => json!({"type": ["string", "null"]}),
        Kind::Color => json!({"type": "object"}),
        Kind::Choice { options } => json!({"type": "string", "enum": options}),
        Kind::Optional { of } => json!({"anyOf": [schema(of), {"type": "null"}]}),
        Kind::List { of } => json!({"type": "array", "items": schema(of)}),
        Kind::Map { of } => json!({"type": "object", "additionalProperties": schema(of)}),
        Kind::Struct { members } => json_schema(members),
        _ => json!({}),
    }
}

/// Checks `args` against the members that `command` declares.
pub(crate) fn check(command: &str, members: &[Member], args: &Value) -> Result<()> {
    check_members(members, args, command).map_err(|message| Error::new("bad_arguments", message))
}

fn check_members(members: &[Member], value: &Value, at: &str) -> Result<(), String> {
    let given = value.as_object();
    let given = given.ok_or_else(|| mismatch(at, "an object", value))?;
    let names = || members.iter().map(|member| member.name.as_str());
    if let Some(stray) = given.keys().find(|key| !names().any(|name| name == *key)) {
        let hint = did_you_mean(stray, names());
        return Err(format!("{at} takes no {}{hint}", quoted(stray)));
    }
    members
        .iter()
        .try_for_each(|member| match given.get(&member.name) {
            Some(value) => check_value(&member.kind, value, &format!("{at}: {}", member.name)),
            None if is_required(member) => Err(format!("{at} needs {}", quoted(&member.name))),
            None => Ok(()),
        })
}

fn check_value(kind: &Kind, value: &Value, at: &str) -> Result<(), String> {
    let expect = |fits: bool, wanted: &str| {
        fits.then_some(())
            .ok_or_else(|| mismatch(at, wanted, value))
    };
    if let Some(axes) = axes(kind) {
        let fits = |items: &Vec<Value>| items.len() == axes && items.iter().all(Value::is_number);
        return expect(
            value.as_array().is_some_and(fits),
            &format!("{axes} numbers"),
        );
    }
    match (kind, value) {
        (Kind::Bool, _) => expect(value.is_boolean(), "true or false"),
        (Kind::Int { range: None }, _) => expect(value.is_i64(), "a whole number"),
        (
            Kind::Int {
                range: Some([a, b]),
            },
            _,
        ) => expect(
            value.as_i64().is_some_and(|n| (*a..=*b).contains(&n)),
            &format!("a whole number from {a} to {b}"),
        ),
        (Kind::Float { range: None, .. }, _) => expect(value.is_number(), "a number"),
        (
            Kind::Float {
                range: Some([a, b]),
                ..
            },
            _,
        ) => expect(
            value.as_f64().is_some_and(|n| (*a..=*b).contains(&n)),
            &format!("a number from {a} to {b}"),
        ),
        (Kind::Asset { .. } | Kind::Entity | Kind::Optional { .. }, Value::Null) => Ok(()),
        (Kind::Text | Kind::Multiline, _) => expect(value.is_string(), "text"),
        (Kind::Document | Kind::Asset { .. }, _) => {
            expect(value.is_string(), "a path under assets/")
        }
        (Kind::Entity, _) => expect(value.is_string(), "an entity's id"),
        (Kind::Color, _) => expect(value.is_object(), "a colour"),
        (Kind::Choice { options }, _) => expect(
            options.iter().any(|option| value == option),
            &format!("one of {}", options.join(", ")),
        ),
        (Kind::Optional { of }, _) => check_value(of, value, at),
        (Kind::List { of }, Value::Array(items)) => (items.iter().enumerate())
            .try_for_each(|(index, item)| check_value(of, item, &format!("{at}[{index}]"))),
        (Kind::List { .. }, _) => expect(false, "a list"),
        (Kind::Map { of }, Value::Object(entries)) => (entries.iter())
            .try_for_each(|(key, item)| check_value(of, item, &format!("{at}[{}]", quoted(key)))),
        (Kind::Map { .. }, _) => expect(false, "an object"),
        (Kind::Struct { members }, _) => check_members(members, value, at),
        _ => Ok(()),
    }
}

fn mismatch(at: &str, wanted: &str, value: &Value) -> String {
    format!("{at} takes {wanted}, not {}", shortened(&value.to_string()))
}
