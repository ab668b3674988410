//! Doc comments as tooltips.

/// Plain text: lines joined into paragraphs, with no code blocks or link targets.
///
/// `brief` keeps only the first sentence, for Bevy's comments, which go on for pages.
pub(super) fn tooltip(docs: Option<&str>, brief: bool) -> String {
    let mut text = String::new();
    let (mut in_code, mut gap) = (false, "");
    for line in docs.unwrap_or_default().lines().map(str::trim) {
        let fence = line.starts_with("```");
        in_code ^= fence;
        let link_target = line.starts_with('[') && line.contains("]: ");
        if in_code || fence || link_target || line.is_empty() {
            if brief && !text.is_empty() {
                break;
            }
            gap = "\n\n";
            continue;
        }
        if !text.is_empty() {
            let item = line.starts_with("- ") || line.starts_with("* ");
            text.push_str(if item && gap == " " { "\n" } else { gap });
        }
        text.push_str(line.trim_start_matches("# "));
        gap = " ";
    }
    let mut text = without_links(&text).replace('`', "").replace("**", "");
    if brief {
        let ends = text.match_indices(". ").map(|(at, _)| at + 1);
        let end =
            ends.filter(|end| !text[..*end].ends_with("e.g.") && !text[..*end].ends_with("i.e."));
        let end = end.chain(text.find(" <")).min();
        text.truncate(end.unwrap_or(text.len()));
    }
    text
}

/// Leaves the words of each Markdown link. Brackets that are no link, as in `[0, 1]`, stay.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once('[') {
        plain.push_str(before);
        let link = rest
            .split_once(']')
            .and_then(|(words, after)| match after.strip_prefix('(') {
                Some(target) => Some((words, target.split_once(')')?.1)),
                None => words.starts_with('`').then_some((words, after)),
            });
        let (words, after) = link.unwrap_or(("[", rest));
        plain.push_str(words);
        text = after;
    }
    plain + text
}
