//! The text that a file was read from, and its habits.

use std::{ops::Range, sync::OnceLock};

use super::outline::Outline;
use crate::{
    Diagnostic, Place, Position, Step,
    text::{
        self,
        encoding::{Encoding, into_text},
        print::Style,
    },
};

/// Bytes between two marks of the index of positions.
const MARK_SPACING: usize = 1024;

/// Text to put in the place of a range.
pub(crate) type Edit = (Range<usize>, String);

#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub(crate) text: String,
    pub(crate) style: Style,
    encoding: Encoding,
    /// Positions at even distances, so that finding many does not count the lines each time.
    marks: OnceLock<Vec<Position>>,
}

impl Source {
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let encoding = Encoding::of(&bytes);
        let text = into_text(bytes)?;
        let mut style = Style::default();
        if (text.split_once('\n')).is_some_and(|(line, _)| line.ends_with('\r')) {
            style.line_end = "\r\n";
        }
        Ok(Self {
            text,
            style,
            encoding,
            marks: OnceLock::new(),
        })
    }

    /// Takes the file's indentation from the fields of its outermost record.
    pub(super) fn learn_indent(&mut self, root: &Outline) {
        let margin = root.items.iter().find_map(|item| self.margin(item.start));
        if let Some(margin) = margin.filter(|margin| !margin.is_empty()) {
            self.style.indent = margin.to_owned();
        }
    }

    /// The white space before an offset, if nothing else precedes it on its line.
    pub(super) fn margin(&self, offset: usize) -> Option<&str> {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        (before.ends_with('\n')).then(|| &self.text[before.len()..offset])
    }

    /// The file's bytes with the edits made. An insertion within a removed range follows it.
    pub(crate) fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let added: usize = edits.iter().map(|(_, text)| text.len()).sum();
        let mut out = String::with_capacity(self.text.len() + added + 3);
        if self.encoding != Encoding::Utf8 {
            out.push('\u{feff}');
        }
        let mut copied = 0;
        for (range, text) in &edits {
            out.extend([&self.text[copied..range.start.max(copied)], text]);
            copied = copied.max(range.end);
        }
        out.push_str(&self.text[copied..]);
        match self.encoding {
            Encoding::Utf8 | Encoding::Utf8Marked => out.into_bytes(),
            Encoding::Utf16Little => out.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => out.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let boundary = |mark: usize| self.text.floor_char_boundary(mark * MARK_SPACING);
        let advance = |from: Position, range: Range<usize>| {
            let step = text::position(&self.text[range], usize::MAX);
            let carried = if step.line == 1 { from.column - 1 } else { 0 };
            Position {
                line: from.line + step.line - 1,
                column: carried + step.column,
            }
        };
        let marks = self.marks.get_or_init(|| {
            let mut marks = vec![Position { line: 1, column: 1 }];
            for mark in 0..self.text.len() / MARK_SPACING {
                marks.push(advance(marks[mark], boundary(mark)..boundary(mark + 1)));
            }
            marks
        });
        let mark = offset / MARK_SPACING;
        advance(marks[mark], boundary(mark)..offset)
    }

    /// Gives a position to a fault whose `place.field` is its path from the value at `offset`.
    pub(super) fn placed(&self, offset: usize, problem: Diagnostic) -> Diagnostic {
        let steps = problem.place.field.steps();
        let found = Outline::at(&self.text, offset).and_then(|root| root.find(&self.text, steps));
        let position = self.position(found.unwrap_or(offset));
        problem.on(Place::default()).at(position)
    }
}

/// The way to a place from the record of its entity or layer, or from the file's if it has no entity.
pub(super) fn steps(place: &Place) -> Vec<Step> {
    let implied = place.component.as_ref().map(|_| "components".into());
    let key = place.key.clone().or(implied).map(Step::Field);
    (key.into_iter())
        .chain(place.component.clone().map(Step::Key))
        .chain(place.field.steps().iter().cloned())
        .collect()
}
