//! Where the entries of one container lie in a text.

use super::stored::key_text;
use crate::{
    Step, Value,
    text::{
        print::Key,
        reader::{Read, Reader, Shape},
    },
};

/// One level of a text. Deeper levels are read when they are needed, so no tree is ever kept.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub(super) name: Option<smol_str::SmolStr>,
    pub(super) shape: Shape,
    /// Just inside the opening bracket.
    pub(super) open: usize,
    /// The closing bracket.
    pub(super) close: usize,
    pub(super) items: Vec<Item>,
}

/// One entry, by its byte offsets.
#[derive(Clone, Debug)]
pub(super) struct Item {
    /// A map's key, or a field's name as an identifier.
    pub(super) key: Option<Value>,
    pub(super) start: usize,
    pub(super) value: usize,
    pub(super) end: usize,
    /// Past its comma, or `end` if it has none.
    pub(super) after: usize,
}

impl Outline {
    /// Reads the container that starts here, if one does. `value` must pass each entry's value, and
    /// is given its key and where the entry starts.
    pub(super) fn read(
        reader: &mut Reader<'_>,
        mut value: impl FnMut(&mut Reader<'_>, Option<&Value>, usize) -> Read<()>,
    ) -> Read<Option<Self>> {
        let mut items = Vec::new();
        let outline = Self::around(reader, |reader, shape| {
            items.push(Item::read(reader, shape, &mut value)?.0);
            Ok(())
        })?;
        Ok(outline.map(|outline| Self { items, ..outline }))
    }

    /// As [`Self::read`], without the items. `entries` must pass one entry or more.
    pub(super) fn around(
        reader: &mut Reader<'_>,
        mut entries: impl FnMut(&mut Reader<'_>, Shape) -> Read<()>,
    ) -> Read<Option<Self>> {
        let Some((name, shape)) = reader.open()? else {
            return Ok(None);
        };
        let open = reader.at;
        reader.entries(shape, |reader| entries(reader, shape))?;
        Ok(Some(Self {
            name: name.map(Into::into),
            shape,
            open,
            close: reader.at - 1,
            items: Vec::new(),
        }))
    }

    /// The container at an offset in a text that has been read before.
    pub(super) fn at(text: &str, offset: usize) -> Option<Self> {
        let pass = |reader: &mut Reader<'_>, _: Option<&Value>, _| reader.value().map(drop);
        Self::read(&mut Reader::new(text, offset), pass).ok()?
    }

    pub(super) fn key_of<'a>(&self, item: &'a Item) -> Option<Key<'a>> {
        match (self.shape, item.key.as_ref()?) {
            (Shape::Struct, Value::Ident(name)) => Some(Key::Field(name)),
            (_, key) => Some(Key::of_map(key)),
        }
    }

    /// The one entry of `Some(x)` or `Name(x)`.
    pub(super) fn only(&self) -> Option<&Item> {
        match &self.items[..] {
            [only] if self.shape == Shape::Tuple => Some(only),
            _ => None,
        }
    }

    /// Where the entry that `steps` lead to starts, or the last one on the way that exists.
    pub(super) fn find(&self, text: &str, steps: &[Step]) -> Option<usize> {
        let (step, mut rest) = steps.split_first()?;
        let wanted = step.text();
        if !rest.is_empty() && self.name.as_ref() == Some(&wanted) {
            return self.find(text, rest);
        }
        let item = match self.shape {
            _ if self.name.as_deref() == Some("Some") && self.only().is_some() => None,
            Shape::Struct | Shape::Map => (self.items.iter())
                .find(|item| item.key.as_ref().is_some_and(|key| key_text(key) == wanted)),
            Shape::List | Shape::Tuple => {
                let axis = || ["x", "y", "z", "w"].iter().position(|axis| *axis == wanted);
                let spelt = Value::Str(wanted.clone()).to_string();
                let named = || (self.items.iter()).find(|item| text[item.value..item.end] == spelt);
                let index = step.index().or_else(axis);
                index.map_or_else(named, |index| self.items.get(index))
            }
        };
        let item = item.or_else(|| {
            rest = steps;
            self.only()
        })?;
        Some(item.find(text, rest))
    }
}

impl Item {
    /// Reads the entry that starts here, up to its comma. `value` is as for [`Outline::read`].
    pub(super) fn read<T>(
        reader: &mut Reader<'_>,
        shape: Shape,
        value: impl FnOnce(&mut Reader<'_>, Option<&Value>, usize) -> Read<T>,
    ) -> Read<(Self, T)> {
        let start = reader.at;
        let key = match shape {
            Shape::Struct => Some(Value::Ident(reader.field_name()?.into())),
            Shape::Map => Some(reader.key()?),
            Shape::List | Shape::Tuple => None,
        };
        let at = reader.at;
        let read = value(reader, key.as_ref(), start)?;
        let end = reader.at;
        reader.skip()?;
        let comma = reader.peek() == Some(b',');
        let item = Self {
            key,
            start,
            value: at,
            end,
            after: if comma { reader.at + 1 } else { end },
        };
        Ok((item, read))
    }

    /// Its key, if that is a string.
    pub(super) fn text_key(&self) -> &str {
        self.key
            .as_ref()
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// Follows `steps` into its value as far as they go.
    pub(super) fn find(&self, text: &str, steps: &[Step]) -> usize {
        let inner = || Outline::at(text, self.value)?.find(text, steps);
        let inner = if steps.is_empty() { None } else { inner() };
        inner.unwrap_or(self.start)
    }
}
