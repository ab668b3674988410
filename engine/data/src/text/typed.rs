//! Files that have a Rust type: the project, manifests and schemas.

use ron::{Error, Options, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{check_format, decode, parse, position};
use crate::{
    Diagnostic, Position, Value, limits,
    merge::Conflict,
    wording::{did_you_mean, quoted, shortened},
};

/// Reads a file into a `T`. `Some(x)` may be written as `x`.
///
/// A misspelt field is reported, with a suggestion, if `T` has `#[serde(deny_unknown_fields)]`.
pub fn read_typed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Diagnostic> {
    let text = decode(bytes)?;
    // Our own reader goes first, so that syntax errors and limits are the same in every file.
    let value = parse(&text)?;
    let at = |key| position(&text, text.find(key).unwrap_or(0));
    if let Some(format) = value.field("format") {
        check_format(format).map_err(|problem| problem.at(at("format")))?;
    }
    let options = Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        // `ron` counts several steps for one pair of brackets.
        .with_recursion_limit(4 * limits::VALUE_DEPTH);
    options
        .from_str(&text.replace("\r\n", "\n"))
        .or_else(|error| {
            let respelt = with_integers(&value).to_string();
            options.from_str(&respelt).map_err(|_| error)
        })
        .map_err(|error| {
            if let Ok([conflict, ..]) = Conflict::listed_in(&value).as_deref() {
                return conflict.diagnostic().at(at("conflicts"));
            }
            describe(&error.code).at(Position {
                line: error.span.start.line,
                column: error.span.start.col,
            })
        })
}

/// `ron` takes `1` for a float, but neither `1.0` nor `1e3` for an integer.
fn with_integers(value: &Value) -> Value {
    match value {
        Value::F64(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            Value::Int(*number as i128)
        }
        Value::Option(Some(inner)) => Value::some(with_integers(inner)),
        Value::List(items) => Value::list(items.iter().map(with_integers)),
        Value::Tuple(items) => Value::tuple(items.iter().map(with_integers)),
        Value::Map(pairs) => Value::map(pairs.iter().map(|(k, v)| (k.clone(), with_integers(v)))),
        Value::Struct(fields) => {
            Value::structure(fields.iter().map(|(k, v)| (k.clone(), with_integers(v))))
        }
        Value::Named(named) => Value::named(named.0.clone(), with_integers(&named.1)),
        other => other.clone(),
    }
}

fn describe(error: &Error) -> Diagnostic {
    let unknown = |code, what: &str, found: &str, expected: &[&str]| {
        let mut hint = did_you_mean(found, expected.iter().copied());
        if hint.is_empty() && !expected.is_empty() {
            hint = format!("; expected one of {}", shortened(&expected.join(", ")));
        }
        Diagnostic::error(code, format!("unknown {what} {}{hint}", quoted(found)))
    };
    match error {
        Error::NoSuchStructField {
            expected, found, ..
        } => unknown("unknown_field", "field", found, expected),
        Error::NoSuchEnumVariant {
            expected, found, ..
        } => unknown("unknown_variant", "variant", found, expected),
        Error::MissingStructField { field, .. } => Diagnostic::error(
            "missing_field",
            format!("the field {} is missing", quoted(field)),
        ),
        Error::ExceededRecursionLimit => {
            Diagnostic::error("too_deep", "values are nested too deeply")
        }
        Error::Message(message) => Diagnostic::error("invalid_value", message),
        other => {
            let mut message = other.to_string();
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            Diagnostic::error("type_mismatch", message)
        }
    }
}
