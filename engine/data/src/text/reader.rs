//! The structure of RON: white space, comments, names and brackets, read in one pass.

use std::{collections::BTreeSet, sync::Arc};

use smol_str::SmolStr;

use super::{position, problem};
use crate::{
    Diagnostic, Value, limits,
    wording::{quoted, shortened},
};

/// Brackets in a file: those of a value, and the records that hold it.
const DEPTH: usize = limits::VALUE_DEPTH + 16;
/// Up to this many keys are searched for a duplicate one by one.
const FEW_KEYS: usize = 16;

/// The error is boxed to keep the results of the recursion small.
pub(crate) type Read<T> = Result<T, Box<Diagnostic>>;

/// What a pair of brackets holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    List,
    Map,
    Tuple,
    Struct,
}

impl Shape {
    pub(crate) fn brackets(self) -> (char, char) {
        match self {
            Self::List => ('[', ']'),
            Self::Map => ('{', '}'),
            Self::Tuple | Self::Struct => ('(', ')'),
        }
    }
}

/// A cursor in a text. It only ever rests on the boundary of a character.
pub(crate) struct Reader<'a> {
    pub(super) text: &'a str,
    pub(crate) at: usize,
    depth: usize,
    // Open containers gather their entries here, so that each is one allocation of the exact size.
    items: Vec<Value>,
    fields: Vec<(SmolStr, Value)>,
    pairs: Vec<(Value, Value)>,
}

pub(super) fn starts_name(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

pub(super) fn in_raw_name(character: char) -> bool {
    matches!(character, '.' | '+' | '-') || unicode_ident::is_xid_continue(character)
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a str, at: usize) -> Self {
        Self {
            text,
            at,
            depth: 0,
            items: Vec::new(),
            fields: Vec::new(),
            pairs: Vec::new(),
        }
    }

    /// A second cursor at `at`, which is within the bracket that this one stands at.
    pub(crate) fn inside(&self, at: usize) -> Self {
        Self {
            depth: self.depth + 1,
            ..Self::new(self.text, at)
        }
    }

    /// Runs `read` on the one value of a text, and checks all that surrounds it.
    pub(crate) fn whole<T>(
        text: &'a str,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Result<T, Diagnostic> {
        let mut reader = Self::new(text, 0);
        let all = || {
            reader.attributes()?;
            if reader.peek().is_none() {
                return Err(reader.fail("the text is empty"));
            }
            let result = read(&mut reader)?;
            reader.skip()?;
            match reader.peek() {
                None => Ok(result),
                Some(_) => Err(reader.expected("the end of the text")),
            }
        };
        all().map_err(|error| {
            let cause = problem::left_by_git(text).or_else(|| problem::old_line_ends(text));
            cause.unwrap_or(*error)
        })
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(token.as_bytes());
        if found {
            self.at += token.len();
        }
        found
    }

    #[cold]
    pub(crate) fn fail_at(&self, at: usize, code: &'static str, cause: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(code, cause).at(position(self.text, at)))
    }

    pub(super) fn fail(&self, cause: &str) -> Box<Diagnostic> {
        self.fail_at(self.at, "syntax", cause)
    }

    #[cold]
    pub(crate) fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let (before, rest) = self.text.split_at(self.at);
        let word = rest.split(|c| !in_raw_name(c)).next().unwrap_or_default();
        let found = match rest.chars().next() {
            None => "the end of the text".to_owned(),
            Some('“' | '”' | '„' | '‘' | '’') => {
                "a curly quote; type a straight one".to_owned()
            }
            Some(c) if c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}' => {
                format!("the invisible character U+{:04X}", u32::from(c))
            }
            Some(c) if word.is_empty() => quoted(c.encode_utf8(&mut [0; 4])),
            Some(_) => quoted(word),
        };
        // The digits after a decimal comma are taken for the next field's name, or the next key.
        let digit = |c: char| c.is_ascii_digit();
        let comma = before.trim_end().trim_end_matches(digit).len();
        if let Some(whole) = self.text[..comma].strip_suffix(',')
            && whole.ends_with(digit)
            && self.text[comma..].starts_with(digit)
        {
            let start = whole.trim_end_matches(digit).len();
            let fraction = self.text[comma..].split(|c| !digit(c)).next();
            let (whole, fraction) = (&whole[start..], fraction.unwrap_or_default());
            let (whole, fraction) = (shortened(whole), shortened(fraction));
            let cause = format!("{whole},{fraction} has a decimal comma; write {whole}.{fraction}");
            return self.fail_at(start, "syntax", &cause);
        }
        self.fail(&format!("expected {wanted}, found {found}"))
    }

    /// Passes white space and comments.
    #[inline]
    pub(crate) fn skip(&mut self) -> Read<()> {
        match self.peek() {
            Some(b'!'..=b'.' | b'0'..=b'~') => Ok(()),
            _ => self.skip_some(),
        }
    }

    fn skip_some(&mut self) -> Read<()> {
        let bytes = self.text.as_bytes();
        loop {
            let mut at = self.at;
            while let Some(b' ' | b'\t'..=b'\r') = bytes.get(at) {
                at += 1;
                // Half of a file is indentation.
                while bytes[at..].starts_with(b"    ") {
                    at += 4;
                }
            }
            self.at = at;
            match bytes[self.at..] {
                [b'/', b'/', ..] => {
                    let rest = &bytes[self.at..];
                    self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                }
                [b'/', b'*', ..] => self.block_comment()?,
                [0xc2, 0x85, ..] => self.at += 2,
                [0xe2, 0x80, 0x8e | 0x8f | 0xa8 | 0xa9, ..] => self.at += 3,
                _ => return Ok(()),
            }
        }
    }

    pub(crate) fn block_comment(&mut self) -> Read<()> {
        let (mut at, mut depth) = (self.at + 2, 1_usize);
        while depth > 0 {
            match self.text.as_bytes()[at..] {
                [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [] => return Err(self.fail("this comment is never closed with */")),
                _ => at += 1,
            }
        }
        self.at = at;
        Ok(())
    }

    /// Passes `#![enable(..)]` and its like. A value is read the same way whatever they say.
    pub(crate) fn attributes(&mut self) -> Read<()> {
        self.skip()?;
        while self.eat("#") {
            for token in ["!", "["] {
                self.skip()?;
                if !self.eat(token) {
                    return Err(self.expected("#![enable(...)]; a comment starts with //"));
                }
            }
            self.skip()?;
            while !self.eat("]") {
                if !self.eat("=") {
                    self.value()?;
                }
                self.skip()?;
            }
            self.skip()?;
        }
        Ok(())
    }

    /// Reads a name, and says whether it is a raw one.
    fn name(&mut self) -> Option<(&'a str, bool)> {
        let rest = self.rest();
        let plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut length = rest.bytes().take_while(plain).count();
        match rest.as_bytes() {
            [b'0'..=b'9', ..] => return None,
            [b'r', b'#', ..] => {
                let raw = &rest[2..];
                let length = raw.find(|c| !in_raw_name(c)).unwrap_or(raw.len());
                return (length > 0).then(|| {
                    self.at += 2 + length;
                    (&raw[..length], true)
                });
            }
            [b'b' | b'r', ..] if self.at_quoted() => return None,
            bytes if bytes.get(length).is_none_or(u8::is_ascii) => {}
            _ if !rest.starts_with(starts_name) => return None,
            _ => length = (rest.find(|c| !unicode_ident::is_xid_continue(c))).unwrap_or(rest.len()),
        }
        self.at += length;
        (length > 0).then(|| (&rest[..length], false))
    }

    /// Passes an opening bracket, and any name before it, if that is what comes next.
    pub(crate) fn open(&mut self) -> Read<Option<(Option<&'a str>, Shape)>> {
        let start = self.at;
        let name = self.name().map(|(name, _)| name);
        self.skip()?;
        let shape = match self.peek() {
            Some(b'(') => self.parenthesis()?,
            Some(b'[') if name.is_none() => Shape::List,
            Some(b'{') if name.is_none() => Shape::Map,
            _ => {
                self.at = start;
                return Ok(None);
            }
        };
        self.at += 1;
        Ok(Some((name, shape)))
    }

    /// Looks past a `(` for a field's name and its colon.
    fn parenthesis(&mut self) -> Read<Shape> {
        let start = self.at;
        self.at += 1;
        self.skip()?;
        let named = self.name().is_some();
        self.skip()?;
        let fields = named && self.peek() == Some(b':');
        self.at = start;
        Ok(if fields { Shape::Struct } else { Shape::Tuple })
    }

    /// From just inside a bracket, calls `entry` at the start of each entry, and passes the other bracket.
    pub(crate) fn entries(
        &mut self,
        shape: Shape,
        mut entry: impl FnMut(&mut Self) -> Read<()>,
    ) -> Read<()> {
        let (opened, (open, close)) = (self.at - 1, shape.brackets());
        if self.depth == DEPTH {
            let limit = limits::VALUE_DEPTH;
            let cause = format!("values are nested too deeply: the limit is {limit} levels");
            return Err(self.fail_at(opened, "too_deep", &cause));
        }
        self.depth += 1;
        let mut separated = true;
        loop {
            self.skip()?;
            match self.peek() {
                Some(byte) if byte == close as u8 => break,
                Some(b',') if !separated => (self.at, separated) = (self.at + 1, true),
                None | Some(b')' | b']' | b'}') => {
                    let line = position(self.text, opened).line;
                    return Err(
                        self.expected(&format!("{close} to close the {open} on line {line}"))
                    );
                }
                Some(_) if separated => {
                    entry(self)?;
                    separated = false;
                }
                Some(_) => return Err(self.expected(&format!("a comma or {close}"))),
            }
        }
        self.at += 1;
        self.depth -= 1;
        Ok(())
    }

    #[inline]
    fn colon(&mut self) -> Read<()> {
        self.skip()?;
        if self.peek() != Some(b':') {
            return Err(self.expected("a colon"));
        }
        self.at += 1;
        self.eat(" ");
        self.skip()
    }

    /// Reads `name:`, up to the value.
    pub(crate) fn field_name(&mut self) -> Read<&'a str> {
        let Some((name, _)) = self.name() else {
            return Err(self.expected("a field's name, without quotes"));
        };
        self.colon()?;
        Ok(name)
    }

    /// Reads `key:`, up to the value.
    pub(crate) fn key(&mut self) -> Read<Value> {
        let key = self.value()?;
        self.colon()?;
        Ok(key)
    }

    #[cold]
    pub(crate) fn duplicate(&self, at: usize, what: &str, key: &str) -> Box<Diagnostic> {
        let cause = format!("duplicate {what} {}: it is given twice", shortened(key));
        self.fail_at(at, "duplicate_key", &cause)
    }

    /// Reads the value that starts here, and stops right after it.
    pub(crate) fn value(&mut self) -> Read<Value> {
        let shape = match self.peek() {
            Some(b'(') => self.parenthesis()?,
            Some(b'[') => Shape::List,
            Some(b'{') => Shape::Map,
            Some(b'0'..=b'9' | b'+' | b'-' | b'.') => return self.number_or_range(),
            _ if self.at_quoted() => return self.quoted(),
            _ => return self.word(),
        };
        self.at += 1;
        self.container(shape)
    }

    fn word(&mut self) -> Read<Value> {
        let start = self.at;
        let Some((name, raw)) = self.name() else {
            return Err(self.expected("a value"));
        };
        match name {
            _ if raw => {}
            "true" | "false" => return Ok(Value::Bool(name == "true")),
            "None" => return Ok(Value::NONE),
            _ if super::number::is_float_word(name) => {
                self.at = start;
                return self.number_or_range();
            }
            _ => {}
        }
        let end = self.at;
        self.skip()?;
        if self.peek() != Some(b'(') {
            self.at = end;
            return Ok(Value::Ident(name.into()));
        }
        let shape = self.parenthesis()?;
        self.at += 1;
        let body = self.container(shape)?;
        Ok(match (name, body.items()) {
            ("Some", Some([only])) if !raw => Value::some(only.clone()),
            // With `unwrap_variant_newtypes`, what `Some` holds shares its brackets.
            ("Some", _) if !raw => Value::some(body),
            _ => Value::named(name, body),
        })
    }

    fn container(&mut self, shape: Shape) -> Read<Value> {
        match shape {
            Shape::List => self.sequence(shape).map(Value::List),
            Shape::Tuple => self.sequence(shape).map(Value::Tuple),
            Shape::Struct => {
                let (base, mut seen) = (self.fields.len(), BTreeSet::new());
                self.entries(shape, |reader| {
                    let at = reader.at;
                    let name = SmolStr::new(reader.field_name()?);
                    if repeats(&reader.fields[base..], &mut seen, &name) {
                        return Err(reader.duplicate(at, "field", &quoted(&name)));
                    }
                    let value = reader.value()?;
                    reader.fields.push((name, value));
                    Ok(())
                })?;
                Ok(Value::Struct(self.fields.drain(base..).collect()))
            }
            Shape::Map => {
                let (base, mut seen) = (self.pairs.len(), BTreeSet::new());
                self.entries(shape, |reader| {
                    let (at, key) = (reader.at, reader.key()?);
                    if repeats(&reader.pairs[base..], &mut seen, &key) {
                        return Err(reader.duplicate(at, "key", &key.to_string()));
                    }
                    let value = reader.value()?;
                    reader.pairs.push((key, value));
                    Ok(())
                })?;
                Ok(Value::Map(self.pairs.drain(base..).collect()))
            }
        }
    }

    fn sequence(&mut self, shape: Shape) -> Read<Arc<[Value]>> {
        let base = self.items.len();
        self.entries(shape, |reader| {
            let item = reader.value()?;
            reader.items.push(item);
            Ok(())
        })?;
        Ok(self.items.drain(base..).collect())
    }
}

/// Whether `key` is among `entries`. `seen` holds the keys past the first few.
fn repeats<K: Ord + Clone>(entries: &[(K, Value)], seen: &mut BTreeSet<K>, key: &K) -> bool {
    entries.iter().take(FEW_KEYS).any(|(other, _)| other == key)
        || (entries.len() >= FEW_KEYS && !seen.insert(key.clone()))
}
