//! Pieces that many messages share.

/// `text`, cut short if it would swamp a message.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's text in quotes, with control characters escaped so that it stays on one line.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(shortened(text)).to_string()
}

/// The candidate that `wrong` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = shortened(wrong).to_lowercase();
    let allowed = (wrong.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= 4 * allowed)
        .map(|candidate| {
            let lower = candidate.to_lowercase();
            // People seldom mistype the first letter, so that settles a tie.
            let starts_otherwise = lower.chars().next() != wrong.chars().next();
            let distance = strsim::osa_distance(&wrong, &lower);
            (distance, starts_otherwise, candidate)
        })
        .filter(|(distance, ..)| *distance <= allowed)
        .min()
        .map(|(.., candidate)| candidate)
}

/// `; did you mean "range"?` to end a message with, or nothing if no candidate is close.
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wrong, candidates).map_or_else(String::new, |near| {
        format!("; did you mean {}?", quoted(near))
    })
}

/// `a → b → c`, without the middle of a way that would swamp a message.
pub fn trail(steps: impl IntoIterator<Item = impl ToString>) -> String {
    /// How many steps are kept at each end.
    const KEPT: usize = 4;
    let mut steps: Vec<String> = steps.into_iter().map(|step| step.to_string()).collect();
    if steps.len() > 2 * KEPT + 1 {
        let middle = KEPT..steps.len() - KEPT;
        let gap = format!("({} more)", middle.len());
        steps.splice(middle, [gap]);
    }
    steps.join(" → ")
}
