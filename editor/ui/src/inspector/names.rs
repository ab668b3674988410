//! What types and fields are called on screen.

use dunlin_data::schema::{Component, short_name};

const ACRONYMS: [&str; 14] = [
    "2d", "3d", "ai", "fov", "hdr", "hp", "id", "ior", "pbr", "ui", "uv", "x", "y", "z",
];

/// A Rust name as words: "Turn speed" for `turn_speed`, and "Camera 2D" for `Camera2d`.
pub fn words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().copied().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let opens_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let new_word = (letter.is_uppercase()
            && (before.is_lowercase() || before.is_alphanumeric() && opens_word))
            || (letter.is_ascii_digit() && before.is_lowercase());
        if new_word {
            spaced.push(' ');
        }
        spaced.push(if letter == '_' { ' ' } else { letter });
    }
    let spell = |word: &str| {
        let lower = word.to_lowercase();
        let shouted = word.chars().count() > 1 && word == word.to_uppercase();
        if shouted || ACRONYMS.contains(&lower.as_str()) {
            word.to_uppercase()
        } else {
            lower
        }
    };
    let sentence = spaced
        .split_whitespace()
        .map(spell)
        .collect::<Vec<_>>()
        .join(" ");
    let mut rest = sentence.chars();
    rest.next().map_or_else(
        || name.to_owned(),
        |first| first.to_uppercase().chain(rest).collect(),
    )
}

/// What a component type is called. Where two share a name, each keeps its full path.
pub fn component_title(component: &Component) -> String {
    match &component.display {
        Some(display) => display.to_string(),
        None if *component.name() == short_name(&component.path)
            && !component.name().contains('<') =>
        {
            words(component.name())
        }
        None => component.name().to_string(),
    }
}

/// The start of a doc comment as plain text: Bevy's run to pages, with links and examples.
pub(super) fn summary(doc: &str) -> String {
    let is_prose = |paragraph: &&str| {
        !paragraph.trim_start().starts_with(['#', '<'])
            && !paragraph.contains("```")
            && !paragraph.contains("]: ")
    };
    let doc = doc.split("<div").next().unwrap_or(doc);
    let mut text = String::new();
    for paragraph in doc.trim().split("\n\n").take_while(is_prose) {
        if !text.is_empty() && text.len() + paragraph.len() > 400 {
            break;
        }
        text.push_str(if text.is_empty() { "" } else { "\n" });
        text.push_str(&paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    // Rustdoc's links, [`Name`] and [words](target), keep only what they show.
    while let Some((before, (_, after))) = text
        .split_once("](")
        .and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    {
        let (start, shown) = before.rsplit_once('[').unwrap_or((before, ""));
        text = format!("{start}{shown}{after}");
    }
    text.replace("[`", "").replace("`]", "").replace('`', "")
}
