//! Strings, byte strings and characters.

use std::{borrow::Cow, ops::Range};

use super::reader::{Read, Reader};
use crate::Value;

impl<'a> Reader<'a> {
    /// Where each comment lies in the rest of a text that can be read. What is in quotes is none.
    pub(crate) fn comments(mut self) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        while let Some(next) = self.rest().chars().next() {
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
                found.push(start..self.at);
            } else if rest.starts_with("/*") && self.block_comment().is_ok() {
                found.push(start..self.at);
            } else if !(self.at_quoted() && self.quoted().is_ok()) {
                self.at = start + next.len_utf8();
            }
        }
        found
    }

    /// Whether a literal in quotes starts here.
    pub(super) fn at_quoted(&self) -> bool {
        let rest = &self.text.as_bytes()[self.at..];
        match rest.strip_prefix(b"b").unwrap_or(rest) {
            [b'"' | b'\'', ..] => true,
            [b'r', raw @ ..] => raw.iter().find(|&&byte| byte != b'#') == Some(&b'"'),
            _ => false,
        }
    }

    pub(super) fn quoted(&mut self) -> Read<Value> {
        let start = self.at;
        if let Some(rest) = self.rest().strip_prefix('"')
            && let Some(end) = rest
                .bytes()
                .position(|byte| matches!(byte, b'"' | b'\\' | b'\r'))
            && rest.as_bytes()[end] == b'"'
        {
            self.at += end + 2;
            return Ok(Value::Str(rest[..end].into()));
        }
        let binary = self.eat("b");
        let character = self.peek() == Some(b'\'');
        let bytes = match self.peek() {
            Some(b'r') => self.raw()?,
            _ if self.eat("'''") => Cow::from(b"'"),
            _ => self.escaped(if character { b'\'' } else { b'"' })?,
        };
        let refuse = |cause| Err(self.fail_at(start, "syntax", cause));
        if binary {
            return match *bytes {
                _ if !character => Ok(Value::Bytes(bytes.into())),
                [byte] => Ok(Value::Int(byte.into())),
                _ => refuse("a byte is one ASCII character or one escape"),
            };
        }
        let Ok(text) = str::from_utf8(&bytes) else {
            return refuse("the escapes in this string are not valid UTF-8");
        };
        if !character {
            return Ok(Value::Str(text.into()));
        }
        match text.parse() {
            Ok(character) => Ok(Value::Char(character)),
            Err(_) => refuse("single quotes hold one character; a string takes double quotes"),
        }
    }

    fn raw(&mut self) -> Read<Cow<'a, [u8]>> {
        let after_r = &self.rest()[1..];
        let (hashes, body) = after_r.split_once('"').unwrap_or((after_r, ""));
        let Some((content, rest)) = body.split_once(&format!("\"{hashes}")) else {
            return Err(self.fail("this raw string is never closed"));
        };
        self.at = self.text.len() - rest.len();
        Ok(match content.contains("\r\n") {
            true => content.replace("\r\n", "\n").into_bytes().into(),
            false => content.as_bytes().into(),
        })
    }

    /// A line end in a string reads as `\n`, so that a checkout with CRLF changes no value.
    fn escaped(&mut self, quote: u8) -> Read<Cow<'a, [u8]>> {
        let start = self.at;
        self.at += 1;
        let mut built = Vec::new();
        loop {
            let rest = self.rest().as_bytes();
            let Some(length) = memchr::memchr3(quote, b'\\', b'\r', rest) else {
                return Err(self.fail_at(start, "syntax", "this quote is never closed"));
            };
            self.at += length + 1;
            if rest[length] == quote && built.is_empty() {
                return Ok(rest[..length].into());
            }
            built.extend_from_slice(&rest[..length]);
            match rest[length] {
                b'\\' => self.escape(&mut built)?,
                b'\r' if self.peek() == Some(b'\n') => {}
                b'\r' => built.push(b'\r'),
                _ => return Ok(built.into()),
            }
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, built: &mut Vec<u8>) -> Read<()> {
        let rest = self.rest();
        let hex = |digits: &str| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            u32::from_str_radix(digits, 16).ok().filter(|_| plain)
        };
        let mut one = |byte: u8, length: usize| {
            built.push(byte);
            Some(length)
        };
        let length = match rest.as_bytes() {
            [byte @ (b'\'' | b'"' | b'\\'), ..] => one(*byte, 1),
            [b'n', ..] => one(b'\n', 1),
            [b'r', ..] => one(b'\r', 1),
            [b't', ..] => one(b'\t', 1),
            [b'0', ..] => one(0, 1),
            [b'x', ..] => (rest.get(1..3).and_then(hex)).and_then(|byte| one(byte as u8, 3)),
            [b'u', b'{', ..] => rest[2..].split_once('}').and_then(|(digits, _)| {
                let character = char::from_u32(hex(digits)?)?;
                built.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                Some(digits.len() + 3)
            }),
            [b'\n', ..] | [b'\r', b'\n', ..] => {
                Some(rest.len() - rest.trim_start_matches([' ', '\t', '\r', '\n']).len())
            }
            _ => None,
        };
        let Some(length) = length else {
            let cause = r"this is not a valid escape; write \\ for a backslash, or / in a path";
            return Err(self.fail_at(self.at - 1, "syntax", cause));
        };
        self.at += length;
        Ok(())
    }
}
