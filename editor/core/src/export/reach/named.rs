//! The files that the game's code names, and those that its shaders and data files name in turn.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use dunlin_data::{AssetKind, AssetPath};
use globset::Glob;
use walkdir::{DirEntry, WalkDir};

use crate::{AssetIndex, Project, disk, game};

/// A larger file is not searched for names.
const LARGEST_TEXT: u64 = 16 << 20;
/// The folders of a crate whose code is not in the game, unless a manifest names them.
const NOT_GAME_CODE: [&str; 7] = [
    "assets", "benches", "examples", "plugins", "prebuilt", "target", "tests",
];

/// Each file that a string in the game's Rust source names, with that source file.
pub(super) fn by_code(project: &Project, assets: &AssetIndex) -> Vec<(AssetPath, String)> {
    let sources = sources(project);
    let reads_folders = sources
        .iter()
        .any(|(_, text)| text.contains("load_folder") || text.contains("read_directory"));
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    for (file, text) in &sources {
        // An absolute path would say where the project lies.
        let name = file
            .strip_prefix(project.root())
            .ok()
            .or(file.file_name().map(Path::new));
        let name = name.unwrap_or(file).to_string_lossy().replace('\\', "/");
        for string in strings(text)
            .into_iter()
            .filter(|it| seen.insert(it.clone()))
        {
            let files = matching(&string, assets, reads_folders);
            found.extend(files.into_iter().map(|file| (file, name.clone())));
        }
    }
    found
}

/// The files that a text file names in quotes, as a shader's `#import` does: from `assets/`, or from its own folder.
pub(super) fn by_asset(project: &Project, assets: &AssetIndex, file: &AssetPath) -> Vec<AssetPath> {
    let text = (file.kind() == AssetKind::Other).then(|| read_text(&project.file(file).ok()?));
    let strings = strings(&text.flatten().unwrap_or_default());
    let paths = strings.iter().flat_map(|string| {
        let name = without_label(string);
        [name.parse().ok(), file.sibling(name).ok()]
    });
    paths
        .flatten()
        .filter(|path| assets.files().contains(path))
        .collect()
}

fn read_text(file: &Path) -> Option<String> {
    file.metadata()
        .ok()
        .filter(|about| about.len() <= LARGEST_TEXT)?;
    String::from_utf8(disk::read(file).ok()?).ok()
}

/// The text of the game's crate, of the crates that it names by path, and of what they `include_str!`.
fn sources(project: &Project) -> Vec<(PathBuf, String)> {
    let manifest = project.settings().game.clone().unwrap_or_default().manifest;
    let mut manifests =
        Vec::from_iter(game::has_crate(project).then(|| project.root().join(manifest)));
    let (mut seen, mut sources) = (BTreeSet::new(), Vec::new());
    while let Some(manifest) = manifests.pop() {
        let real = manifest
            .canonicalize()
            .ok()
            .filter(|real| seen.insert(real.clone()));
        let Some((folder, text)) = real
            .as_ref()
            .and_then(|real| real.parent().zip(read_text(real)))
        else {
            continue;
        };
        if text.contains("\nname = \"dunlin") {
            continue;
        }
        let named = text
            .split(['"', '\''])
            .filter(|it| !it.is_empty() && !it.contains('\n'));
        manifests.extend(named.map(|name| folder.join(name).join("Cargo.toml")));
        let is_code = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let beside_manifest = || entry.path().with_file_name("Cargo.toml").is_file();
            entry.depth() == 0
                || !(name.starts_with('.') || NOT_GAME_CODE.contains(&&*name) && beside_manifest())
        };
        let entries = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_code);
        for file in entries.flatten().map(DirEntry::into_path) {
            if file.ends_with("Cargo.toml") {
                manifests.push(file);
            } else if file.extension().is_some_and(|it| it == "rs") && seen.insert(file.clone()) {
                let text = read_text(&file).unwrap_or_default();
                let included = text.split("include_str!").skip(1).filter_map(|call| {
                    let included = file.parent()?.join(call.split('"').nth(1)?);
                    Some((file.clone(), read_text(&included)?))
                });
                sources.extend(included);
                sources.push((file, text));
            }
        }
    }
    sources
}

fn without_label(string: &str) -> &str {
    string.split('#').next().unwrap_or(string)
}

/// The files that a string can stand for: one file, a folder's, or those that fit a `format!` pattern.
fn matching(string: &str, assets: &AssetIndex, reads_folders: bool) -> Vec<AssetPath> {
    let parsed = |name: &str| name.parse::<AssetPath>().ok();
    let names = || {
        [string, without_label(string)]
            .into_iter()
            .filter_map(parsed)
    };
    if let Some(file) = names().find(|path| assets.files().contains(path)) {
        return vec![file];
    }
    let files = assets.files().iter();
    // A bare word, such as the volume group "music", is most often not meant as a folder.
    let is_path = reads_folders || string.contains('/');
    if let Some(folder) = parsed(string).filter(|path| is_path && assets.folders().contains(path)) {
        let start = format!("{folder}/");
        return files
            .filter(|file| file.as_str().starts_with(&start))
            .cloned()
            .collect();
    }
    let Some(pattern) = pattern(without_label(string)) else {
        return Vec::new();
    };
    let pattern = pattern.compile_matcher();
    files
        .filter(|file| pattern.is_match(file.as_str()))
        .cloned()
        .collect()
}

/// `levels/{n}.scene.ron` as a glob. It must give a folder or an extension, or it would fit any file.
fn pattern(string: &str) -> Option<Glob> {
    let mut pieces = string.split('{');
    let first = pieces.next()?;
    let rest: Option<Vec<_>> = pieces.map(|piece| Some(piece.split_once('}')?.1)).collect();
    let rest = rest?;
    let has_extension = rest
        .last()?
        .rsplit_once('.')
        .is_some_and(|(_, end)| !end.is_empty());
    let has_folder = rest
        .iter()
        .chain([&first])
        .any(|piece| piece.contains('/') && piece.len() > 1);
    let pieces = [first].into_iter().chain(rest).map(globset::escape);
    let mut glob = pieces.collect::<Vec<_>>().join("*");
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    Glob::new(&glob)
        .ok()
        .filter(|_| has_extension || has_folder)
}

/// The strings in Rust, RON, JSON or shader code, leaving out what is in comments.
fn strings(mut rest: &str) -> Vec<String> {
    let after = |text: &'_ str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let mut found = Vec::new();
    while let Some(start) = rest.find(['"', '\'', '/']) {
        let (before, token) = rest.split_at(start);
        let length = match token.as_bytes() {
            [b'/', b'/', ..] => after(token, "\n"),
            [b'/', b'*', ..] => 2 + after(&token[2..], "*/"),
            [b'\'', b'"', b'\'', ..] => 3,
            [b'\'', b'\\', b'"' | b'\'', b'\'', ..] => 4,
            [b'"', ..] => {
                let (prefix, body) = (before.trim_end_matches('#'), &token[1..]);
                let (string, length) = match prefix.ends_with('r') {
                    true => raw_string(body, &before[prefix.len()..]),
                    false => escaped_string(body),
                };
                found.push(string);
                1 + length
            }
            _ => 1,
        };
        rest = &token[length..];
    }
    found
}

/// The content of the string that `body` starts in, and how many bytes it takes to its end.
fn raw_string(body: &str, hashes: &str) -> (String, usize) {
    match body.split_once(&format!("\"{hashes}")) {
        Some((string, _)) => (string.to_owned(), string.len() + 1 + hashes.len()),
        None => (String::new(), body.len()),
    }
}

/// The same, where `\` escapes. No file's name has a use for `\n` and its like.
fn escaped_string(body: &str) -> (String, usize) {
    let (mut string, mut characters) = (String::new(), body.char_indices());
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return (string, at + 1),
            '\\' => string.extend(characters.next().map(|(_, escaped)| escaped)),
            _ => string.push(character),
        }
    }
    (String::new(), body.len())
}
