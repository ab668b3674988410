//! The licence notices of a game, from a lock file and the sources that cargo has downloaded.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;

const PREFACE: &str = concat!(
    "This game is made with Dunlin and Bevy, and may hold code from the packages below.\n",
    "The source of each is at https://crates.io/crates/NAME.\n\n",
    "Dunlin (MIT OR Apache-2.0)\n\n",
    include_str!("../../../../LICENSE-MIT"),
    "\nThe fallback font, Inter (OFL-1.1)\n\n",
    include_str!("../../../../assets/fonts/OFL.txt"),
);

#[derive(Default)]
struct Locked<'a> {
    name: &'a str,
    version: &'a str,
    from_registry: bool,
    /// Each is a name, and a version too where the name alone is ambiguous.
    dependencies: Vec<&'a str>,
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.strip_prefix(key)?
        .strip_prefix(" = \"")?
        .strip_suffix('"')
}

/// Cargo writes a lock file in one fixed layout, so its lines can be read as they are.
fn packages(lock_file: &str) -> Vec<Locked<'_>> {
    let read = |entry| {
        let lines = || str::lines(entry);
        let get = |key| {
            lines()
                .find_map(|line| value_of(line, key))
                .unwrap_or_default()
        };
        let dependencies = lines()
            .filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\","))
            .collect();
        Locked {
            name: get("name"),
            version: get("version"),
            from_registry: !get("checksum").is_empty(),
            dependencies,
        }
    };
    lock_file.split("[[package]]").skip(1).map(read).collect()
}

/// The names of a lock file's packages.
pub(crate) fn package_names(lock_file: &str) -> impl Iterator<Item = &str> {
    packages(lock_file).into_iter().map(|package| package.name)
}

/// The notices for `package` and all that it depends on. Packages with one text share it.
pub(super) fn of(lock_file: &str, package: &str) -> String {
    let all = packages(lock_file);
    let (mut wanted, mut seen, mut reached) = (vec![package], BTreeSet::new(), BTreeSet::new());
    while let Some(entry) = wanted.pop() {
        let mut words = entry.split(' ');
        let (name, version) = (words.next(), words.next());
        for found in all.iter().filter(|found| {
            Some(found.name) == name && version.is_none_or(|version| version == found.version)
        }) {
            wanted.extend(
                found
                    .dependencies
                    .iter()
                    .filter(|dependency| seen.insert(**dependency)),
            );
            reached.extend(found.from_registry.then_some((found.name, found.version)));
        }
    }

    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries: Vec<_> = home
        .iter()
        .flat_map(|home| entries(&home.join("registry/src")))
        .collect();
    let (mut notices, mut texts) = (
        format!("{PREFACE}\n"),
        IndexMap::<String, (String, Vec<&str>)>::new(),
    );
    for (name, version) in reached {
        let mut folders = registries
            .iter()
            .map(|registry| registry.join(format!("{name}-{version}")));
        let Some(folder) = folders.find(|folder| folder.is_dir()) else {
            writeln!(notices, "{name} {version}").ok();
            continue;
        };
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let licence = manifest
            .lines()
            .find_map(|line| value_of(line, "license"))
            .unwrap_or("see below");
        writeln!(notices, "{name} {version} ({licence})").ok();
        for text in licence_files(&folder).into_values() {
            let words = text.split_whitespace().collect();
            texts
                .entry(words)
                .or_insert((text, Vec::new()))
                .1
                .push(name);
        }
    }
    for (text, mut names) in texts.into_values() {
        names.dedup();
        write!(
            notices,
            "\n{}\n{}\n\n{}\n",
            "-".repeat(79),
            names.join(", "),
            text.trim_end()
        )
        .ok();
    }
    notices
}

/// Whether these notices were gathered without cargo's downloads, which it clears away after a time.
pub(crate) fn lack_licences(notices: &str) -> bool {
    let mut lines = notices.lines();
    lines.any(|line| line.starts_with("bevy ") && !line.contains('('))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The licences at the top of a package, and that of a font that it embeds.
fn licence_files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let is_licence = |file: &PathBuf| {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase();
        !name.ends_with(".RS")
            && ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"]
                .iter()
                .any(|word| name.contains(word))
    };
    let files = entries(folder)
        .chain(entries(&folder.join("src")))
        .filter(is_licence);
    files
        .filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?)))
        .collect()
}
