//! Integers, floats and ranges.

use std::borrow::Cow;

use super::reader::{Read, Reader};
use crate::{Value, wording::quoted};

const INTEGER_SUFFIXES: [&str; 10] = [
    "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128",
];
const FLOAT_SUFFIXES: [&str; 2] = ["f32", "f64"];

fn without<'a>(text: &'a str, suffixes: &[&str]) -> &'a str {
    let stripped = suffixes.iter().find_map(|suffix| text.strip_suffix(suffix));
    stripped.unwrap_or(text)
}

/// Whether a word that looks like a name is a float.
pub(super) fn is_float_word(word: &str) -> bool {
    matches!(without(word, &FLOAT_SUFFIXES), "inf" | "NaN")
}

impl Reader<'_> {
    /// A range such as `1..5` reads as the struct that it stands for.
    pub(super) fn number_or_range(&mut self) -> Read<Value> {
        if let Some(number) = self.short_decimal() {
            return Ok(Value::F64(number));
        }
        let mut start = None;
        if !self.rest().starts_with("..") {
            let number = self.number()?;
            if !self.rest().starts_with("..") {
                return Ok(number);
            }
            start = Some(("start", number));
        }
        let bounded = self.eat("..=")
            || (self.eat("..") && self.peek().is_some_and(|byte| in_number(byte, b'e')));
        let end = bounded.then(|| self.number()).transpose()?;
        let end = end.map(|end| ("end", end));
        Ok(Value::structure(start.into_iter().chain(end)))
    }

    /// Reads a float such as `-12.5`, as most numbers are, if it has at most 15 digits. Both those digits
    /// and the power of ten are then exact as doubles, so one division rounds correctly.
    fn short_decimal(&mut self) -> Option<f64> {
        let bytes = &self.text.as_bytes()[self.at..];
        let sign = usize::from(bytes.first() == Some(&b'-'));
        let (mut digits, mut scale, mut point) = (0_i64, 1_i64, false);
        for (length, &byte) in bytes[sign..].iter().enumerate().take(17) {
            match byte {
                b'0'..=b'9' => {
                    digits = digits * 10 + i64::from(byte - b'0');
                    scale *= if point { 10 } else { 1 };
                }
                b'.' if !point => point = true,
                b',' | b')' if scale > 1 => {
                    self.at += sign + length;
                    let number = digits as f64 / scale as f64;
                    return Some(if sign == 1 { -number } else { number });
                }
                _ => break,
            }
        }
        None
    }

    fn number(&mut self) -> Read<Value> {
        let rest = self.rest();
        let bytes = rest.as_bytes();
        let (mut length, mut previous) = (0, b'e');
        while let Some(&byte) = bytes.get(length) {
            if !in_number(byte, previous) || bytes[length..].starts_with(b"..") {
                break;
            }
            (length, previous) = (length + 1, byte);
        }
        let token = &rest[..length];
        let Some(number) = read(token) else {
            return Err(self.fail(&format!("{} is not a number", quoted(token))));
        };
        self.at += length;
        Ok(number)
    }
}

fn in_number(byte: u8, previous: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(
            (byte, previous),
            (b'.' | b'_', _) | (b'+' | b'-', b'e' | b'E')
        )
}

fn read(token: &str) -> Option<Value> {
    let negative = token.starts_with('-');
    let body = token.strip_prefix(['+', '-']).unwrap_or(token);
    let float = |number: f64| Value::F64(if negative { -number } else { number });
    let integer = |number: u128| match negative {
        true => 0_i128.checked_sub_unsigned(number).map(Value::Int),
        false => Some(number.into()),
    };
    let plain = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    if body.bytes().all(plain) {
        let whole = body.parse().ok().and_then(integer);
        return whole.or_else(|| body.parse().ok().map(float));
    }
    if is_float_word(body) {
        return without(body, &FLOAT_SUFFIXES).parse().ok().map(float);
    }
    if !body.bytes().next().is_some_and(plain) {
        return None;
    }
    let body = match body.contains('_') {
        true => Cow::from(body.replace('_', "")),
        false => Cow::from(body),
    };
    let (radix, digits) = match body.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &*body),
    };
    match u128::from_str_radix(without(digits, &INTEGER_SUFFIXES), radix) {
        Ok(number) => integer(number),
        Err(_) if radix == 10 => without(digits, &FLOAT_SUFFIXES).parse().ok().map(float),
        Err(_) => None,
    }
}
