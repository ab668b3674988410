//! JSON text and JSON values, with every number at full precision.
//!
//! `serde_json` rounds an integer that is wider than 64 bits. Between [`parse`] and [`print()`], such a
//! number travels as a string that starts with a marker which no other text can hold.

use serde_json::Value as Json;

use crate::Value;

/// U+FFFF is a noncharacter, reserved for a program's own use.
const WIDE: &str = "\u{ffff}#";

/// Reads JSON text.
pub fn parse(text: &str) -> Result<Json, serde_json::Error> {
    let plain = serde_json::from_str(text)?;
    let (mut marked, mut copied) = (String::new(), 0);
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' => {
                while bytes.get(at).is_some_and(|byte| *byte != b'"') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            b'-' | b'0'..=b'9' => {
                while bytes
                    .get(at)
                    .is_some_and(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
                {
                    at += 1;
                }
                let number = &text[start..at];
                if number.parse::<i64>().is_err()
                    && number.parse::<u64>().is_err()
                    && wide(number).is_some()
                {
                    marked.extend([&text[copied..start], "\"", WIDE, number, "\""]);
                    copied = at;
                }
            }
            _ => {}
        }
    }
    if copied == 0 {
        Ok(plain)
    } else {
        serde_json::from_str(&(marked + &text[copied..]))
    }
}

/// Writes JSON text on one line.
pub fn print(json: &Json) -> String {
    let text = json.to_string();
    let opening = format!("\"{WIDE}");
    let mut parts = text.split(&opening);
    let mut printed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('"')
            .filter(|(number, _)| wide(number).is_some() && !printed.ends_with('\\'))
        {
            Some((number, rest)) => printed.extend([number, rest]),
            None => printed.extend([opening.as_str(), part]),
        }
    }
    printed
}

fn wide(number: &str) -> Option<Value> {
    number
        .parse()
        .map(Value::Int)
        .or_else(|_| number.parse().map(Value::BigInt))
        .ok()
}

/// Spells a value whose type is not known, as nearly as serde would.
pub fn from_value(value: &Value) -> Json {
    let float = |number: f64| {
        if number.is_finite() {
            Json::from(number)
        } else {
            Json::from(number.to_string())
        }
    };
    match value {
        Value::Bool(truth) => Json::from(*truth),
        Value::Int(number) => serde_json::Number::from_i128(*number)
            .map_or_else(|| format!("{WIDE}{number}").into(), Json::Number),
        Value::BigInt(number) => format!("{WIDE}{number}").into(),
        // Through its text, so that 0.1 does not become 0.10000000149011612.
        Value::F32(number) => float(number.to_string().parse().unwrap_or(f64::NAN)),
        Value::F64(number) => float(*number),
        Value::Char(character) => character.to_string().into(),
        Value::Str(text) | Value::Ident(text) => text.as_str().into(),
        Value::Bytes(bytes) => bytes.iter().copied().collect(),
        Value::Option(held) => held.as_deref().map_or(Json::Null, from_value),
        Value::Tuple(items) if items.is_empty() => Json::Object(serde_json::Map::new()),
        Value::List(items) | Value::Tuple(items) => items.iter().map(from_value).collect(),
        Value::Map(entries) => {
            let key = |key: &Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            entries
                .iter()
                .map(|(name, value)| (key(name), from_value(value)))
                .collect()
        }
        Value::Struct(fields) => fields
            .iter()
            .map(|(name, value)| (name.as_str(), from_value(value)))
            .collect(),
        Value::Named(named) => {
            let body = if let Some([only]) = named.1.items() {
                only
            } else {
                &named.1
            };
            Json::from_iter([(named.0.as_str(), from_value(body))])
        }
    }
}

/// Reads JSON whose type is not known: an object as a struct, and an array as a list.
pub fn to_value(json: &Json) -> Value {
    match json {
        Json::Null => Value::NONE,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => number.as_i128().map_or_else(
            || Value::F64(number.as_f64().unwrap_or(f64::NAN)),
            Value::Int,
        ),
        Json::String(text) => text
            .strip_prefix(WIDE)
            .and_then(wide)
            .unwrap_or_else(|| text.as_str().into()),
        Json::Array(items) => Value::list(items.iter().map(to_value)),
        Json::Object(fields) => {
            Value::structure(fields.iter().map(|(name, json)| (name, to_value(json))))
        }
    }
}
