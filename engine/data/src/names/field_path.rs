use std::{fmt, str::FromStr};

use smol_str::{SmolStr, ToSmolStr};

use super::NameError;
use crate::limits;

/// Leads to a value inside a component: `translation.y`, `outline[2].x` or `loot["gold coin"]`.
///
/// A tuple's fields are `0` and `1`, and the empty path is the whole component.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldPath(Vec<Step>);

super::serde_as_text!(FieldPath);

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// `.name`: a field, an axis, a place in a tuple, or an enum's variant.
    Field(SmolStr),
    /// `[2]`: an item of a list, or a whole-number key of a map.
    Index(usize),
    /// `["name"]`: a key of a map.
    Key(SmolStr),
}

impl Step {
    /// What the step says, whichever way it is written.
    pub fn text(&self) -> SmolStr {
        match self {
            Self::Field(name) | Self::Key(name) => name.clone(),
            Self::Index(index) => index.to_smolstr(),
        }
    }

    /// The step as a position, if it is a number.
    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Field(name) => name.parse().ok(),
            Self::Index(index) => Some(*index),
            Self::Key(_) => None,
        }
    }
}

impl FieldPath {
    /// The steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Whether this is the whole component.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This path and one more step.
    pub fn child(&self, step: Step) -> Self {
        self.0.iter().cloned().chain([step]).collect()
    }

    /// This path and then the field `name`.
    pub fn field(&self, name: impl Into<SmolStr>) -> Self {
        self.child(Step::Field(name.into()))
    }

    /// Whether this is `other`, or lies inside it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// The path as a message writes it after the name of its component: `Transform.translation.y`.
    pub fn within(&self, component: &str) -> String {
        let dot = if matches!(self.0.first(), Some(Step::Field(_))) {
            "."
        } else {
            ""
        };
        format!("{component}{dot}{self}")
    }
}

impl FromIterator<Step> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl FromStr for FieldPath {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let refuse = |reason| NameError::new("field path", text, reason);
        let malformed = || refuse("a path looks like translation.y or outline[2].x");
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            if steps.len() == limits::VALUE_DEPTH {
                return Err(refuse("it is nested too deeply"));
            }
            let (step, after) = match rest.strip_prefix('[') {
                Some(inside) => bracket(inside).ok_or_else(malformed)?,
                None => {
                    let name = if steps.is_empty() {
                        rest
                    } else {
                        rest.strip_prefix('.').ok_or_else(malformed)?
                    };
                    let (name, after) =
                        name.split_at(name.find(['.', '[', ']']).unwrap_or(name.len()));
                    if name.is_empty() {
                        return Err(malformed());
                    }
                    (Step::Field(name.into()), after)
                }
            };
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

/// Reads what follows a `[`, and returns the text after the `]`.
fn bracket(text: &str) -> Option<(Step, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((
            Step::Key(key.into()),
            text[strings.byte_offset()..].strip_prefix(']')?,
        ));
    }
    let (inside, after) = text
        .split_once(']')
        .filter(|(inside, _)| !inside.is_empty())?;
    Some((
        inside
            .parse()
            .map_or_else(|_| Step::Key(inside.into()), Step::Index),
        after,
    ))
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(at, step)| match step {
                Step::Field(name) if at == 0 => f.write_str(name),
                Step::Field(name) => write!(f, ".{name}"),
                Step::Index(index) => write!(f, "[{index}]"),
                Step::Key(key) => write!(f, "[{}]", serde_json::Value::from(key.as_str())),
            })
    }
}
