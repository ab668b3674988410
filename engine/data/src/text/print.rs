//! Spells values as RON, on one line or laid out for a file.

use std::fmt::{self, Write};

use super::{
    number::is_float_word,
    reader::{Shape, in_raw_name, starts_name},
};
use crate::Value;

/// A vector, colour or variant with at most this many parts stays on one line.
const ONE_LINE_PARTS: usize = 16;

/// The habits of a file, which new text in it follows.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) line_end: &'static str,
    pub(crate) indent: String,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            line_end: "\n",
            indent: "    ".to_owned(),
        }
    }
}

/// Where text that may take several lines goes: the file's style, and the margin of its first line.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) style: &'a Style,
    pub(crate) margin: &'a str,
}

/// What stands before the colon of an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key<'a> {
    Field(&'a str),
    Text(&'a str),
    Other(&'a Value),
}

impl<'a> Key<'a> {
    pub(crate) fn of_map(key: &'a Value) -> Self {
        key.as_str().map_or(Self::Other(key), Self::Text)
    }
}

/// One entry of any container.
pub(crate) type Entry<'a> = (Option<Key<'a>>, &'a Value);

/// The brackets of a container and its entries. A struct with a field that RON has no spelling for,
/// such as a parameter called `gold coins`, is a map.
pub(crate) fn entries(value: &Value) -> Option<(Shape, Vec<Entry<'_>>)> {
    Some(match value {
        Value::List(items) => (Shape::List, items.iter().map(|v| (None, v)).collect()),
        Value::Tuple(items) => (Shape::Tuple, items.iter().map(|v| (None, v)).collect()),
        Value::Map(pairs) => {
            let pairs = pairs.iter().map(|(k, v)| (Some(Key::of_map(k)), v));
            (Shape::Map, pairs.collect())
        }
        Value::Struct(fields) if fields.iter().all(|(name, _)| is_name(name)) => {
            let fields = fields.iter().map(|(k, v)| (Some(Key::Field(k)), v));
            (Shape::Struct, fields.collect())
        }
        Value::Struct(fields) => {
            let fields = fields.iter().map(|(k, v)| (Some(Key::Text(k)), v));
            (Shape::Map, fields.collect())
        }
        _ => return None,
    })
}

impl fmt::Display for Value {
    /// The value as RON, on one line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        value(&mut text, self, None);
        f.pad(&text)
    }
}

/// A whole file's value, whose own fields take a line each however few they are.
pub(crate) fn document(root: &Value, style: &Style) -> String {
    let (mut out, layout) = (String::new(), Some(Layout { style, margin: "" }));
    if root.fields().is_some() {
        spell(&mut out, root, layout);
    } else {
        value(&mut out, root, layout);
    }
    out
}

/// Appends a value. With no layout, it takes one line.
pub(crate) fn value(out: &mut String, value: &Value, layout: Option<Layout<'_>>) {
    let mut parts = ONE_LINE_PARTS;
    let layout = layout.filter(|_| !is_small(value, false, &mut parts));
    spell(out, value, layout);
}

/// Appends `key: value`.
pub(crate) fn entry(out: &mut String, (key, item): Entry<'_>, layout: Option<Layout<'_>>) {
    if let Some(key) = key {
        match key {
            Key::Field(field) => name(out, field, false),
            Key::Text(text) => string(out, text),
            Key::Other(key) => value(out, key, None),
        }
        out.push_str(": ");
    }
    value(out, item, layout);
}

/// Appends what stands between two brackets.
pub(crate) fn inside(out: &mut String, all: &[Entry<'_>], layout: Option<Layout<'_>>) {
    let Some(Layout { style, margin }) = layout.filter(|_| !all.is_empty()) else {
        for (at, item) in all.iter().enumerate() {
            out.push_str(if at == 0 { "" } else { ", " });
            entry(out, *item, None);
        }
        return;
    };
    let inner = [margin, &style.indent].concat();
    for item in all {
        out.extend([style.line_end, &inner]);
        let margin = &inner;
        entry(out, *item, Some(Layout { style, margin }));
        out.push(',');
    }
    out.extend([style.line_end, margin]);
}

/// Whether a value reads as one thing, and so keeps to one line.
pub(crate) fn is_one_line(value: &Value) -> bool {
    is_small(value, false, &mut { ONE_LINE_PARTS })
}

fn is_small(value: &Value, in_variant: bool, parts: &mut usize) -> bool {
    match value {
        Value::List(items) => items.is_empty(),
        Value::Map(pairs) => pairs.is_empty(),
        Value::Option(Some(inner)) => is_small(inner, in_variant, parts),
        Value::Named(named) => is_small(&named.1, true, parts),
        Value::Tuple(items) => items.iter().all(|item| is_small(item, in_variant, parts)),
        Value::Struct(fields) => {
            let among = |names: &[&str]| fields.iter().all(|(name, _)| names.contains(&&**name));
            let one_thing = (in_variant && fields.len() <= 4)
                || among(&["x", "y", "z", "w"])
                || (fields.len() > 1
                    && (among(&["key", "version", "crate"])
                        || among(&["path", "label"])
                        || among(&["entity", "component", "field"])));
            one_thing
                && fields
                    .iter()
                    .all(|(_, field)| is_small(field, false, parts))
        }
        _ => parts.checked_sub(1).map(|left| *parts = left).is_some(),
    }
}

fn spell(out: &mut String, spelt: &Value, layout: Option<Layout<'_>>) {
    // Writing to a string cannot fail.
    let mut show = |shown: fmt::Arguments<'_>| out.write_fmt(shown).unwrap_or_default();
    match spelt {
        Value::Bool(truth) => show(format_args!("{truth}")),
        Value::Int(number) => show(format_args!("{number}")),
        Value::BigInt(number) => show(format_args!("{number}")),
        Value::F32(number) => show(format_args!("{number:?}")),
        Value::F64(number) => show(format_args!("{number:?}")),
        Value::Char(character) => show(format_args!("{character:?}")),
        Value::Bytes(bytes) => show(format_args!("b\"{}\"", bytes.escape_ascii())),
        Value::Str(text) => string(out, text),
        Value::Option(None) => out.push_str("None"),
        Value::Option(Some(inner)) => {
            out.push_str("Some(");
            value(out, inner, layout);
            out.push(')');
        }
        Value::Ident(word) if is_name(word) => name(out, word, true),
        Value::Ident(word) => string(out, word),
        Value::Named(named) if is_name(&named.0) => {
            name(out, &named.0, true);
            match entries(&named.1) {
                Some((Shape::Tuple | Shape::Struct, _)) => spell(out, &named.1, layout),
                _ => spell(out, &Value::tuple([named.1.clone()]), layout),
            }
        }
        Value::Named(named) => {
            let tagged = Value::map([(Value::Str(named.0.clone()), named.1.clone())]);
            spell(out, &tagged, layout);
        }
        Value::List(_) | Value::Map(_) | Value::Tuple(_) | Value::Struct(_) => {
            let Some((shape, all)) = entries(spelt) else {
                return;
            };
            let (open, close) = shape.brackets();
            out.push(open);
            match all[..] {
                [(None, only)] if shape == Shape::Tuple => value(out, only, layout),
                _ => inside(out, &all, layout),
            }
            out.push(close);
        }
    }
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(in_raw_name)
}

fn name(out: &mut String, word: &str, as_value: bool) {
    let reserved = matches!(word, "true" | "false" | "None" | "Some") || is_float_word(word);
    if (as_value && reserved) || !word.starts_with(starts_name) || word.contains(['.', '+', '-']) {
        out.push_str("r#");
    }
    out.push_str(word);
}

/// Escapes only what must be, so that text in any script stays readable.
fn string(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                out.extend(character.escape_unicode());
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}
