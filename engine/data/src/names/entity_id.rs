use std::str::FromStr;

use smol_str::SmolStr;

use super::NameError;

/// The bytes that an id may have. Ids are random, so the processor would guess a chain of tests wrongly.
static ALLOWED: [bool; 256] = {
    let (mut allowed, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        allowed[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        byte += 1;
    }
    allowed
};

/// Names an entity within one scene.
///
/// A stored entity's id is 1 to 64 of `A-Z a-z 0-9 _ -`. An entity inside a prefab instance is
/// `instance/inner`, to any depth.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(SmolStr);

super::text_name!(EntityId);

impl EntityId {
    /// A new id of twelve lower-case letters and digits, about 62 bits of chance.
    pub fn random() -> Self {
        Self((0..12).map(|_| fastrand::digit(36)).collect())
    }

    /// An id like a [random](Self::random) one that is the same for the same `parts`, so that two
    /// branches which make the same entity agree on its id.
    pub fn derived(parts: &[&str]) -> Self {
        let digest = sha1_smol::Sha1::from(parts.join("\n")).digest().bytes();
        let digit = |byte: &u8| char::from_digit(u32::from(*byte) % 36, 36);
        Self(digest.iter().take(12).filter_map(digit).collect())
    }

    /// The id of `inner` inside this instance.
    pub fn join(&self, inner: &Self) -> Self {
        Self([self.as_str(), "/", inner.as_str()].into_iter().collect())
    }

    /// The stored entity that holds this one, and the rest of the path if this one is inside it.
    pub fn split(&self) -> (Self, Option<Self>) {
        match self.slash().map(|at| (&self.0[..at], &self.0[at + 1..])) {
            Some((head, rest)) => (Self(head.into()), Some(Self(rest.into()))),
            None => (self.clone(), None),
        }
    }

    /// Whether this names an entity inside an instance.
    pub fn is_inner(&self) -> bool {
        self.slash().is_some()
    }

    /// The first half of [`Self::split`], as text.
    pub(crate) fn stored(&self) -> &str {
        &self.0[..self.slash().unwrap_or(self.0.len())]
    }

    fn slash(&self) -> Option<usize> {
        self.0.bytes().position(|byte| byte == b'/')
    }
}

impl FromStr for EntityId {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let is_part = |part: &[u8]| {
            (1..=64).contains(&part.len()) && part.iter().all(|byte| ALLOWED[usize::from(*byte)])
        };
        if text.as_bytes().split(|byte| *byte == b'/').all(is_part) {
            Ok(Self(text.into()))
        } else {
            Err(NameError::new(
                "entity id",
                text,
                "an id is 1 to 64 of A-Z a-z 0-9 _ -",
            ))
        }
    }
}
