//! Keeping the comments of both sides.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Sides,
    lines::{Hunk, hunks, shifted},
};
use crate::{Diagnostic, file::source::Source, text::reader::Reader};

fn has_comment(text: &str) -> bool {
    text.contains("//") || text.contains("/*")
}

/// Each comment of a readable file, with the number of the line on which it starts.
fn comments(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut line, mut counted) = (Vec::new(), 0, 0);
    let places = has_comment(text).then(|| Reader::new(text, 0).comments());
    for Range { start, end } in places.unwrap_or_default() {
        line += text[counted..start].matches('\n').count();
        found.push((line, text[start..end].trim_end()));
        counted = start;
    }
    found
}

/// A comment as it is compared, since the sides may differ in their line ends and indentation.
fn words(comment: &str) -> Vec<&str> {
    comment.split_whitespace().collect()
}

fn all_words(text: &str) -> BTreeSet<Vec<&str>> {
    let all = comments(text).into_iter();
    all.map(|(_, comment)| words(comment)).collect()
}

fn own_line(margin: &str, comment: &str, line_end: &str) -> String {
    let lines = comment.lines().flat_map(|line| [line, line_end]);
    [margin].into_iter().chain(lines).collect()
}

fn sources(sides: Sides<&[u8]>) -> Option<Sides<Source>> {
    let sources = sides.map(|bytes| Source::new(bytes.to_vec()).ok());
    sources.transpose()
}

/// Our text with their changes to the lines that we left alone, and with their new comments above
/// the lines that both changed.
///
/// It is only a starting point, which carries their comments: the merged document is written over
/// it, so whatever a merge by lines gets wrong is put right.
pub(super) fn with_their_lines<T>(
    sides: Sides<&[u8]>,
    read: fn(Vec<u8>) -> Result<T, Diagnostic>,
) -> Option<T> {
    let sources = sources(sides)?;
    if !has_comment(&sources.base.text) && !has_comment(&sources.theirs.text) {
        return None;
    }
    let lines = (sources.each_ref()).map(|source| source.text.lines().collect::<Vec<_>>());
    let (ours, theirs) = (
        hunks(&lines.base, &lines.ours),
        hunks(&lines.base, &lines.theirs),
    );
    let mut starts = vec![0];
    starts.extend(sources.ours.text.match_indices('\n').map(|(at, _)| at + 1));
    let start_of = |line: usize| starts.get(line).copied().unwrap_or(sources.ours.text.len());
    let line_end = sources.ours.style.line_end;
    let known = &all_words(&sources.base.text) | &all_words(&sources.ours.text);
    let mut added = comments(&sources.theirs.text);
    added.retain(|(_, comment)| !known.contains(&words(comment)));

    let edit = |(old, new): &Hunk| {
        let before = ours.partition_point(|(other, _)| other.end <= old.start);
        if let Some((_, own)) = ours.get(before).filter(|(other, _)| other.start < old.end) {
            let line = lines.ours.get(own.start).copied().unwrap_or_default();
            let margin = &line[..line.len() - line.trim_start().len()];
            let [from, to] = [new.start, new.end].map(|at| added.partition_point(|it| it.0 < at));
            let above = added[from..to].iter();
            let above = above.map(|(_, comment)| own_line(margin, comment, line_end));
            return Some((start_of(own.start)..start_of(own.start), above.collect()));
        }
        let first = shifted(old.start, &ours[..before]);
        let new = &lines.theirs[new.clone()];
        // Both sides may have made the same change.
        let made = !new.is_empty() && old.is_empty() && lines.ours[..first].ends_with(new);
        let ended = new.iter().flat_map(|line| [line, line_end]);
        (!made).then(|| {
            (
                start_of(first)..start_of(first + old.len()),
                ended.collect(),
            )
        })
    };
    let commented = |(old, new): &&Hunk| {
        let mut touched = lines.base[old.clone()]
            .iter()
            .chain(&lines.theirs[new.clone()]);
        touched.any(|line| has_comment(line))
    };
    let all = theirs.iter().filter_map(edit).collect();
    let comments = theirs.iter().filter(commented).filter_map(edit).collect();
    let mut attempts = [all, comments].into_iter();
    attempts.find_map(|edits| read(sources.ours.edited(edits)).ok())
}

/// The merged file, followed by each comment that a side added and that found no place in it.
pub(super) fn with_stray_comments(sides: Sides<&[u8]>, merged: Vec<u8>) -> Vec<u8> {
    let with_strays = || {
        let sources = sources(sides)?;
        let mut added = [&sources.ours, &sources.theirs]
            .map(|side| comments(&side.text))
            .concat();
        let file = (!added.is_empty()).then(|| Source::new(merged.clone()).ok())??;
        let mut known = &all_words(&sources.base.text) | &all_words(&file.text);
        added.retain(|(_, comment)| known.insert(words(comment)));
        let (end, line_end) = (file.text.len(), file.style.line_end);
        let unended = (!file.text.ends_with('\n')).then(|| line_end.to_owned());
        let strays = (added.iter()).map(|(_, comment)| own_line("", comment, line_end));
        let text = unended.into_iter().chain(strays).collect();
        (!added.is_empty()).then(|| file.edited(vec![(end..end, text)]))
    };
    with_strays().unwrap_or(merged)
}
