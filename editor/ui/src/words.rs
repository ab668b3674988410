//! Pieces that many labels share.

use dunlin_data::resolve::Node;

/// `1 entity` or `3 entities`.
pub(crate) fn count(how_many: usize, noun: &str) -> String {
    match (how_many, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{how_many} {stem}ies"),
        (_, None) => format!("{how_many} {noun}s"),
    }
}

/// What an entity is called in a list: its name, or its id if it has none.
pub(crate) fn entity_name(node: &Node<'_>) -> String {
    match node.name().trim() {
        "" => node.id().to_string(),
        _ => node.name().to_owned(),
    }
}

/// A name as a file would have it: `heavy_enemy` for `Heavy Enemy`.
pub(crate) fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// `12 kB`, in the units that file managers use.
pub(crate) fn bytes(size: u64) -> String {
    match size {
        0..1_000 => format!("{size} bytes"),
        1_000..1_000_000 => format!("{} kB", size / 1_000),
        _ => format!("{:.1} MB", size as f64 / 1e6),
    }
}

/// A message with its first letter in capitals, unless it starts with a name from the project.
pub(crate) fn sentence(message: &str) -> String {
    let first = message.split(' ').next().unwrap_or_default();
    let mut text = message.to_owned();
    if first.bytes().all(|byte| byte.is_ascii_lowercase())
        && let Some(letter) = text.get_mut(..1)
    {
        letter.make_ascii_uppercase();
    }
    text
}
