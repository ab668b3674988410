//! Adds entries to a container's text and removes others, in the manner of their neighbours.

use std::collections::BTreeSet;

use super::{
    outline::{Item, Outline},
    splice::Splice,
};
use crate::text::{
    print::{self, Entry},
    reader::Reader,
};

const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Default)]
pub(super) struct Changes<'v> {
    pub(super) removed: BTreeSet<usize>,
    /// Each with the number of old entries that come before it.
    pub(super) added: Vec<(usize, Entry<'v>)>,
}

impl Splice<'_> {
    /// `margin` lays out the entries of a container that is left with none of its own to follow.
    pub(super) fn rearrange(
        &mut self,
        outline: &Outline,
        changes: Changes<'_>,
        margin: Option<&str>,
    ) {
        let Changes { removed, mut added } = changes;
        if removed.is_empty() && added.is_empty() {
            return;
        }
        let items = &outline.items;
        let last_kept = (0..items.len()).rfind(|at| !removed.contains(at));
        let Some(last) = items
            .last()
            .filter(|_| last_kept.is_some() || self.has_comments(outline))
        else {
            let entries: Vec<_> = added.into_iter().map(|(_, entry)| entry).collect();
            return self.fill(outline, &entries, margin);
        };
        for (gap, _) in &mut added {
            if last_kept.is_none_or(|kept| *gap > kept) {
                *gap = items.len();
            }
        }
        added.sort_by_key(|(gap, _)| *gap);
        let appends = added.last().is_some_and(|(gap, _)| *gap == items.len());
        let last_removed = removed.contains(&(items.len() - 1));
        let trailing_comma = last.after > last.end;
        match last_kept.map(|at| &items[at]) {
            _ if trailing_comma => {}
            _ if appends && !last_removed => self.insert(last.end, ",".to_owned()),
            Some(kept) if !appends && last_removed && self.line_end(kept.after).is_none() => {
                let comma = kept.after - 1..self.past_blanks(kept.after);
                self.edits.push((comma, String::new()));
            }
            _ => {}
        }
        for &at in &removed {
            self.remove(&items[at]);
        }
        for (at, &(gap, entry)) in added.iter().enumerate() {
            let is_last = gap == items.len() && at + 1 == added.len();
            let comma = if is_last && !trailing_comma { "" } else { "," };
            let before = gap.checked_sub(1).map(|at| &items[at]);
            let neighbours = before.into_iter().chain(items.get(gap));
            let margin = { neighbours }.find_map(|item| self.source.margin(item.start));
            let line_end = self.line_end(before.map_or(outline.open, |item| item.after));
            let mut text = String::new();
            print::entry(&mut text, entry, self.layout(line_end.and(margin)));
            match (line_end.zip(margin), items.get(gap)) {
                (Some((at, margin)), _) => {
                    self.insert(
                        at,
                        [self.source.style.line_end, margin, &text, comma].concat(),
                    );
                }
                (None, Some(next)) => self.insert(next.start, text + ", "),
                (None, None) => {
                    let spaced = last_removed && (at == 0 || added[at - 1].0 < gap);
                    self.insert(
                        last.after,
                        [if spaced { "" } else { " " }, &text, comma].concat(),
                    );
                }
            }
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// Writes the entries of a container that keeps none of its old ones.
    fn fill(&mut self, outline: &Outline, entries: &[Entry<'_>], margin: Option<&str>) {
        let (mut text, mut start) = (String::new(), outline.open);
        let commented = self.has_comments(outline);
        if commented {
            start += self.source.text[start..outline.close].trim_end().len();
        }
        // New entries cannot share the line of a comment.
        let margin = margin.or(commented.then_some(""));
        print::inside(&mut text, entries, self.layout(margin));
        self.edits.push((start..outline.close, text));
    }

    /// Takes out an entry, with its lines if it has them to itself. Comments around it stay.
    fn remove(&mut self, item: &Item) {
        let (text, end) = (&self.source.text, self.past_blanks(item.after));
        let start = match self.source.margin(item.start) {
            Some(margin) if self.line_end(end) == Some(end) => {
                let above = &text[..item.start - margin.len() - 1];
                above.strip_suffix('\r').unwrap_or(above).len()
            }
            _ => item.start,
        };
        self.edits.push((start..end, String::new()));
    }

    fn past_blanks(&self, at: usize) -> usize {
        let text = &self.source.text;
        text.len() - text[at..].trim_start_matches(BLANKS).len()
    }

    /// Where the line ends, if only comments follow `at` on it.
    fn line_end(&self, mut at: usize) -> Option<usize> {
        let text = &self.source.text;
        loop {
            at = self.past_blanks(at);
            match text.as_bytes()[at..] {
                [b'\n', ..] | [b'\r', b'\n', ..] => return Some(at),
                [b'/', b'/', ..] => {
                    let (comment, _) = text[at..].split_once('\n')?;
                    return Some(at + comment.strip_suffix('\r').unwrap_or(comment).len());
                }
                [b'/', b'*', ..] => {
                    let mut reader = Reader::new(text, at);
                    reader.block_comment().ok()?;
                    at = reader.at;
                }
                _ => return None,
            }
        }
    }

    /// Whether there are comments between the entries.
    fn has_comments(&self, outline: &Outline) -> bool {
        let items = outline.items.iter();
        let starts = [outline.open]
            .into_iter()
            .chain(items.clone().map(|item| item.end));
        let ends = items.map(|item| item.start).chain([outline.close]);
        (starts.zip(ends)).any(|(start, end)| self.source.text[start..end].contains('/'))
    }
}
