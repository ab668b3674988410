use std::str::FromStr;

use smol_str::SmolStr;

use super::NameError;

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Appending counts in this many digits, so millions of siblings keep keys of that length.
const STEP_DIGITS: usize = 4;

/// A fractional position among siblings. Keys sort as text, and a new one fits between two without
/// changing either, so reordering touches one entity and two people's additions merge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderKey(SmolStr);

super::text_name!(OrderKey);

impl OrderKey {
    /// A key above `before` and below `after`, where `None` is an open end.
    ///
    /// There is none if the two are equal, are the wrong way round, or differ only by trailing zeros.
    pub fn between(before: Option<&Self>, after: Option<&Self>) -> Option<Self> {
        let digits = match (before.map(Self::digits), after.map(Self::digits)) {
            (None, None) => vec![31],
            (Some(low), None) => step(&low, true).unwrap_or_else(|| [low, vec![1]].concat()),
            (None, Some(high)) => step(&high, false).or_else(|| middle(&[], &high))?,
            (Some(low), Some(high)) => middle(&low, &high)?,
        };
        let length = digits.iter().rposition(|&digit| digit != 0)? + 1;
        let key = Self(
            digits[..length]
                .iter()
                .map(|&d| char::from(DIGITS[usize::from(d)]))
                .collect(),
        );
        (before.is_none_or(|low| *low < key) && after.is_none_or(|high| key < *high)).then_some(key)
    }

    /// A number that sorts as the key does, but for keys that start with the same eight digits.
    pub(crate) fn rank(&self) -> u64 {
        let padded = self.0.bytes().chain([0; 8]).take(8);
        padded.fold(0, |rank, byte| rank << 8 | u64::from(byte))
    }

    fn digits(&self) -> Vec<u8> {
        self.0
            .bytes()
            .map(|byte| DIGITS.partition_point(|&digit| digit < byte) as u8)
            .collect()
    }
}

/// Counts the leading digits up or down by one, unless they run out.
fn step(digits: &[u8], up: bool) -> Option<Vec<u8>> {
    let mut digits = digits.to_vec();
    digits.resize(STEP_DIGITS, 0);
    let (last, wrapped) = if up { (61, 0) } else { (0, 61) };
    let at = digits.iter().rposition(|&digit| digit != last)?;
    digits[at] = if up { digits[at] + 1 } else { digits[at] - 1 };
    digits[at + 1..].fill(wrapped);
    digits.iter().any(|&digit| digit != 0).then_some(digits)
}

fn middle(low: &[u8], high: &[u8]) -> Option<Vec<u8>> {
    let digit = |digits: &[u8], at: usize| digits.get(at).copied().unwrap_or(0);
    let mut at = (0..high.len()).find(|&at| digit(low, at) != high[at])?;
    let mut key = high[..at].to_vec();
    let mut ceiling = high[at];
    loop {
        let floor = digit(low, at);
        if ceiling.checked_sub(floor)? > 1 {
            key.push(floor.midpoint(ceiling));
            return Some(key);
        }
        key.push(floor);
        (at, ceiling) = (at + 1, 62);
    }
}

impl FromStr for OrderKey {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(NameError::new(
                "order key",
                text,
                "a key is one or more of 0-9 A-Z a-z",
            ));
        }
        Ok(Self(text.into()))
    }
}
