//! Reading the values that have no parts: numbers, text and references.

use smol_str::SmolStr;

use super::{Int, Type};
use crate::{AssetKind, AssetPath, EntityId, Value, wording::shortened};

/// Why a value does not fit: a code, and the words that follow the field's name.
pub(super) type Misfit = (&'static str, String);

/// The value of an asset field that is not `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AssetRef {
    /// The file.
    pub path: AssetPath,
    /// One of the assets inside the file, such as `Mesh0/Primitive0`.
    pub label: Option<SmolStr>,
}

impl AssetRef {
    /// Refers to a file, or to a labelled part of it.
    pub fn new(path: AssetPath, label: Option<SmolStr>) -> Self {
        Self { path, label }
    }

    /// Reads the stored or resolved value of an asset field.
    pub fn from_value(value: &Value) -> Option<Self> {
        let value = unwrapped(value)?;
        let path = value
            .field("path")
            .unwrap_or(value)
            .as_str()?
            .parse()
            .ok()?;
        let label = value
            .field("label")
            .and_then(unwrapped)
            .and_then(Value::as_str);
        Some(Self::new(path, label.map(SmolStr::from)))
    }

    /// The resolved value.
    pub fn to_value(&self) -> Value {
        match &self.label {
            None => Value::from(&self.path),
            Some(label) => Value::structure([
                ("path", Value::from(&self.path)),
                ("label", Value::Str(label.clone())),
            ]),
        }
    }
}

/// The `x` of `Some(x)` or of a bare `x`.
pub(super) fn unwrapped(value: &Value) -> Option<&Value> {
    match value {
        Value::Option(inner) => inner.as_deref(),
        bare => Some(bare),
    }
}

#[cold]
pub(super) fn mismatch(wanted: &str, found: &Value) -> Misfit {
    (
        "type_mismatch",
        format!("takes {wanted}, not {}", shortened(&found.to_string())),
    )
}

/// The resolved spelling of a stored value, or `None` if `ty` has parts.
pub(super) fn read(ty: &Type, stored: &Value) -> Option<Result<Value, Misfit>> {
    let wrong = |wanted| mismatch(wanted, stored);
    Some(match ty {
        Type::Bool => stored
            .as_bool()
            .map(Value::Bool)
            .ok_or_else(|| wrong("true or false")),
        Type::Int(width) => integer(*width, stored),
        Type::F32 => float(stored).and_then(|wide| match stored.as_f32() {
            Some(narrow) if narrow.is_finite() == wide.is_finite() => Ok(Value::F32(narrow)),
            _ => Err((
                "out_of_range",
                format!("takes a 32-bit number, and {stored} is too large for one"),
            )),
        }),
        Type::F64 => float(stored).map(Value::F64),
        Type::Char => character(stored)
            .map(Value::Char)
            .ok_or_else(|| wrong("one character")),
        Type::String => stored
            .as_str()
            .map(|_| stored.clone())
            .ok_or_else(|| wrong("text")),
        Type::Entity | Type::Asset(_) | Type::Property(_) => match unwrapped(stored) {
            None => Ok(Value::NONE),
            Some(target) => reference(ty, target),
        },
        Type::Opaque(_) if stored.is_unit() => Ok(Value::unit()),
        Type::Opaque(path) => Err((
            "opaque_field",
            format!("is a {path}, which cannot be authored"),
        )),
        _ => return None,
    })
}

fn float(stored: &Value) -> Result<f64, Misfit> {
    stored
        .as_f64()
        .filter(|number| !number.is_nan())
        .ok_or_else(|| mismatch("a number", stored))
}

fn character(stored: &Value) -> Option<char> {
    match stored {
        Value::Char(character) => Some(*character),
        other => other.as_str()?.parse().ok(),
    }
}

fn integer(width: Int, stored: &Value) -> Result<Value, Misfit> {
    let whole = match (stored, stored.as_f64()) {
        (Value::Int(_) | Value::BigInt(_), _) => stored.clone(),
        (_, Some(n)) if n.fract() == 0.0 && n.abs() < i128::MAX as f64 => Value::Int(n as i128),
        _ => return Err(mismatch("a whole number", stored)),
    };
    let (least, most) = width.bounds();
    match whole {
        Value::Int(n) if n >= least && (n < 0 || n.unsigned_abs() <= most) => Ok(whole),
        Value::BigInt(n) if n <= most => Ok(whole),
        _ => Err((
            "out_of_range",
            format!("takes a whole number from {least} to {most}, not {stored}"),
        )),
    }
}

fn reference(ty: &Type, target: &Value) -> Result<Value, Misfit> {
    let invalid = |error: crate::NameError| ("type_mismatch", format!("cannot take that: {error}"));
    match (ty, target.as_str()) {
        (Type::Entity, Some(id)) => id
            .parse::<EntityId>()
            .map(|_| target.clone())
            .map_err(invalid),
        (Type::Entity, None) => Err(mismatch("an entity's id", target)),
        (Type::Asset(kind), _) => {
            let known = |(name, value): &(SmolStr, Value)| {
                (name == "path" || name == "label")
                    && unwrapped(value).is_none_or(|text| text.as_str().is_some())
            };
            let path = target.field("path").unwrap_or(target).as_str();
            let path = path.filter(|_| {
                target
                    .fields()
                    .is_none_or(|fields| fields.iter().all(known))
            });
            let path: AssetPath = path
                .ok_or_else(|| mismatch("a path under assets/", target))?
                .parse()
                .map_err(invalid)?;
            let asset = AssetRef::from_value(target).unwrap_or_else(|| AssetRef::new(path, None));
            // Whether a file has the part that a field takes is known only to the editor, which reads it.
            let is_whole = *kind != AssetKind::Other && !kind.is_part();
            if is_whole && asset.label.is_none() && asset.path.kind() != *kind {
                return Err(mismatch(
                    &format!("a file that ends in {}", kind.extensions().join(" or ")),
                    target,
                ));
            }
            Ok(asset.to_value())
        }
        (_, Some(name)) if !name.is_empty() => Ok(target.clone()),
        _ => Err(mismatch("a property's name or GUID", target)),
    }
}

/// Reads `"#ff8800"` or three or four numbers as sRGB.
pub(super) fn color(stored: &Value) -> Option<Value> {
    let mut channels: Vec<f32> = match stored.as_str() {
        Some(text) => {
            let digits = text
                .strip_prefix('#')?
                .chars()
                .map(|digit| digit.to_digit(16))
                .collect::<Option<Vec<_>>>()?;
            let width = if digits.len() <= 4 { 1 } else { 2 };
            let byte = |pair: &[u32]| {
                pair.iter()
                    .cycle()
                    .take(2)
                    .fold(0, |sum, digit| sum * 16 + digit)
            };
            (digits.len() % width == 0).then(|| {
                digits
                    .chunks(width)
                    .map(|pair| byte(pair) as f32 / 255.0)
                    .collect()
            })?
        }
        None => stored
            .items()?
            .iter()
            .map(Value::as_f32)
            .collect::<Option<_>>()?,
    };
    if channels.len() == 3 {
        channels.push(1.0);
    }
    let names = ["red", "green", "blue", "alpha"];
    (channels.len() == 4)
        .then(|| Value::structure(names.into_iter().zip(channels.into_iter().map(Value::F32))))
}
