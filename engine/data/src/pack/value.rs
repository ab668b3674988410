//! A value in binary: a tag for each value, and each distinct string written once.

use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::wire::{Input, put_bytes, put_count, put_number};
use crate::{Diagnostic, Property, PropertyFile, Value, limits};

/// No text file starts with these bytes, in any encoding.
const MAGIC: &[u8] = b"\x89DLN\x01";

/// A name and its brackets are one level of text and two of values, and records add a few more.
const DEPTH: usize = 2 * limits::VALUE_DEPTH + 16;

mod tag {
    pub const FALSE: u8 = 0;
    pub const TRUE: u8 = 1;
    pub const INT: u8 = 2;
    pub const BIG_INT: u8 = 3;
    pub const F32: u8 = 4;
    pub const F64: u8 = 5;
    /// A double that four bytes hold exactly.
    pub const SHORT_F64: u8 = 6;
    pub const CHAR: u8 = 7;
    pub const STR: u8 = 8;
    pub const BYTES: u8 = 9;
    pub const NONE: u8 = 10;
    pub const SOME: u8 = 11;
    pub const LIST: u8 = 12;
    pub const MAP: u8 = 13;
    pub const TUPLE: u8 = 14;
    pub const STRUCT: u8 = 15;
    pub const IDENT: u8 = 16;
    pub const NAMED: u8 = 17;
}

/// Whether `bytes` are what [`encode`] gives, not text.
pub fn is_encoded(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The binary form of a property file's value.
pub fn encode(value: &Value) -> Vec<u8> {
    let mut encoder = Encoder::after(MAGIC);
    encoder.value(value);
    encoder.out
}

/// The value that [`encode`] was given.
pub fn decode(bytes: &[u8]) -> Result<Value, Diagnostic> {
    let whole = |body| {
        let mut decoder = Decoder::new(body);
        decoder.value().filter(|_| decoder.input.0.is_empty())
    };
    (bytes.strip_prefix(MAGIC).and_then(whole)).ok_or_else(damaged)
}

pub(super) fn damaged() -> Diagnostic {
    Diagnostic::error("damaged_pack", "the packed document is damaged")
}

/// Reads a property from a pack or from a project's text.
pub fn read_property(bytes: Vec<u8>) -> Result<Property, Diagnostic> {
    if is_encoded(&bytes) {
        Property::from_value(&decode(&bytes)?)
    } else {
        Ok(PropertyFile::read(bytes)?.0)
    }
}

#[derive(Default)]
pub(super) struct Encoder {
    pub out: Vec<u8>,
    strings: HashMap<SmolStr, usize>,
}

impl Encoder {
    pub fn after(magic: &[u8]) -> Self {
        Self {
            out: magic.to_vec(),
            strings: HashMap::default(),
        }
    }

    pub fn count(&mut self, count: usize) {
        put_count(&mut self.out, count);
    }

    fn counted(&mut self, tag: u8, number: u128) {
        self.out.push(tag);
        put_number(&mut self.out, number);
    }

    fn fixed(&mut self, tag: u8, bytes: &[u8]) {
        self.out.push(tag);
        self.out.extend_from_slice(bytes);
    }

    /// An odd number is a string that came before; an even one is the length of a new one.
    pub fn string(&mut self, text: &SmolStr) {
        let next = self.strings.len();
        let index = *self.strings.entry(text.clone()).or_insert(next);
        if index < next {
            put_number(&mut self.out, (index as u128) << 1 | 1);
        } else {
            put_number(&mut self.out, (text.len() as u128) << 1);
            self.out.extend_from_slice(text.as_bytes());
        }
    }

    fn name(&mut self, tag: u8, text: &SmolStr) {
        self.out.push(tag);
        self.string(text);
    }

    fn items(&mut self, tag: u8, items: &[Value]) {
        self.counted(tag, items.len() as u128);
        items.iter().for_each(|item| self.value(item));
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Bool(false) => self.out.push(tag::FALSE),
            Value::Bool(true) => self.out.push(tag::TRUE),
            Value::Int(n) => self.counted(tag::INT, ((n << 1) ^ (n >> 127)).cast_unsigned()),
            Value::BigInt(n) => self.counted(tag::BIG_INT, *n),
            Value::F32(n) => self.fixed(tag::F32, &n.to_le_bytes()),
            Value::F64(n) if f64::from(*n as f32) == *n => {
                self.fixed(tag::SHORT_F64, &(*n as f32).to_le_bytes());
            }
            Value::F64(n) => self.fixed(tag::F64, &n.to_le_bytes()),
            Value::Char(c) => self.counted(tag::CHAR, u128::from(*c)),
            Value::Str(text) => self.name(tag::STR, text),
            Value::Bytes(bytes) => {
                self.out.push(tag::BYTES);
                put_bytes(&mut self.out, bytes);
            }
            Value::Option(None) => self.out.push(tag::NONE),
            Value::Option(Some(inner)) => {
                self.out.push(tag::SOME);
                self.value(inner);
            }
            Value::List(items) => self.items(tag::LIST, items),
            Value::Tuple(items) => self.items(tag::TUPLE, items),
            Value::Map(entries) => {
                self.counted(tag::MAP, entries.len() as u128);
                for (key, value) in entries.iter() {
                    self.value(key);
                    self.value(value);
                }
            }
            Value::Struct(fields) => {
                self.counted(tag::STRUCT, fields.len() as u128);
                for (name, value) in fields.iter() {
                    self.string(name);
                    self.value(value);
                }
            }
            Value::Ident(name) => self.name(tag::IDENT, name),
            Value::Named(named) => {
                self.name(tag::NAMED, &named.0);
                self.value(&named.1);
            }
        }
    }
}

pub(super) struct Decoder<'a> {
    pub input: Input<'a>,
    strings: Vec<SmolStr>,
    // Open containers gather their entries here, so that each is one allocation of the exact size.
    items: Vec<Value>,
    fields: Vec<(SmolStr, Value)>,
    pairs: Vec<(Value, Value)>,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            input: Input(bytes),
            strings: Vec::new(),
            items: Vec::new(),
            fields: Vec::new(),
            pairs: Vec::new(),
        }
    }

    pub fn string(&mut self) -> Option<SmolStr> {
        let number: usize = self.input.number()?;
        if number & 1 == 1 {
            return self.strings.get(number >> 1).cloned();
        }
        let text = SmolStr::new(str::from_utf8(self.input.take(number >> 1)?).ok()?);
        self.strings.push(text.clone());
        Some(text)
    }

    fn many<T>(
        &mut self,
        open: impl Fn(&mut Self) -> &mut Vec<T>,
        one: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Arc<[T]>> {
        let base = open(self).len();
        for _ in 0..self.input.number::<usize>()? {
            let entry = one(self)?;
            open(self).push(entry);
        }
        Some(open(self).drain(base..).collect())
    }

    pub fn value(&mut self) -> Option<Value> {
        self.nested(DEPTH)
    }

    fn nested(&mut self, depth: usize) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        let [tag] = self.input.array()?;
        Some(match tag {
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::INT => {
                let n: u128 = self.input.number()?;
                Value::Int((n >> 1).cast_signed() ^ -(n & 1).cast_signed())
            }
            tag::BIG_INT => Value::BigInt(self.input.number()?),
            tag::F32 => Value::F32(f32::from_le_bytes(self.input.array()?)),
            tag::F64 => Value::F64(f64::from_le_bytes(self.input.array()?)),
            tag::SHORT_F64 => Value::F64(f32::from_le_bytes(self.input.array()?).into()),
            tag::CHAR => Value::Char(char::from_u32(self.input.number()?)?),
            tag::STR => Value::Str(self.string()?),
            tag::BYTES => Value::Bytes(self.input.bytes()?.into()),
            tag::NONE => Value::NONE,
            tag::SOME => Value::some(self.nested(depth)?),
            tag::LIST => Value::List(self.many(|d| &mut d.items, |d| d.nested(depth))?),
            tag::TUPLE => Value::Tuple(self.many(|d| &mut d.items, |d| d.nested(depth))?),
            tag::MAP => Value::Map(self.many(
                |d| &mut d.pairs,
                |d| Some((d.nested(depth)?, d.nested(depth)?)),
            )?),
            tag::STRUCT => Value::Struct(
                self.many(|d| &mut d.fields, |d| Some((d.string()?, d.nested(depth)?)))?,
            ),
            tag::IDENT => Value::Ident(self.string()?),
            tag::NAMED => Value::named(self.string()?, self.nested(depth)?),
            _ => return None,
        })
    }
}
