//! Takes the folders of the machine that built an executable out of it.
//!
//! The compiler puts the path of each source file into panics and log lines. Its own remedy is a flag that
//! compiles Bevy anew, so the folders are overwritten in the finished file, with text of the same length.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Component, Path, PathBuf},
    process::Command,
};

use dunlin_data::Diagnostic;
use memchr::memmem::Finder;

use super::{process, toolkit};
use crate::{Result, disk, job::Progress};

const CHUNK_BYTES: usize = 1 << 20;
/// The longest folder that is looked for.
const FOLDER_BYTES: usize = 1024;

/// What follows cargo's folder, rustup's folder and a build folder in the path of a source file.
const MARKERS: [&str; 5] = [
    "/registry/src/",
    "/git/checkouts/",
    "/toolchains/",
    "/debug/build/",
    "/release/build/",
];

/// Overwrites the builder's folders in `executable`, which is a copy that nothing has open.
///
/// `known` are the folders that it was built from. Those of cargo are found in the file itself, since
/// a player may have been built by somebody else.
pub(crate) fn scrub(executable: &Path, known: &[PathBuf], progress: &Progress) -> Result {
    progress.step("Removing this machine's paths", None)?;
    let failed = |error| disk::io_error("write", executable, &error);
    let mut start = Vec::new();
    let read = File::open(executable).and_then(|file| file.take(4).read_to_end(&mut start));
    read.map_err(failed)?;
    // macOS runs no file whose signature does not fit, and only it has the tool that signs one again.
    let is_for_macos = matches!(
        start[..],
        [0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe]
    );
    if is_for_macos && !cfg!(target_os = "macos") {
        let message = "a macOS player keeps the paths of the machine that built it, unless it is exported or shared on macOS";
        progress.problem(Diagnostic::warning("paths_kept", message));
        return Ok(());
    }

    let mut folders = found_in(executable, start.starts_with(b"MZ")).map_err(failed)?;
    folders.extend(of_this_machine(known));
    if overwrite(executable, &folders).map_err(failed)? && is_for_macos {
        let mut sign = Command::new("/usr/bin/codesign");
        sign.args(["--force", "--sign", "-"]).arg(executable);
        let signed = process::capture(&mut sign, None, progress)?;
        if !signed.status.success() {
            return Err(failed(io::Error::other(signed.last_words())));
        }
    }
    Ok(())
}

/// The folders here that a build can have read or written, as they are named and as they really are.
fn of_this_machine(known: &[PathBuf]) -> Vec<String> {
    let chosen = ["CARGO_HOME", "RUSTUP_HOME"]
        .into_iter()
        .filter_map(env::var_os);
    let folders = (known.iter().cloned())
        .chain(chosen.map(PathBuf::from))
        .chain(env::home_dir())
        .chain(toolkit::folders_built_in());
    let spellings = folders
        .filter(|folder| folder.is_absolute() && !folder.is_file())
        .flat_map(|folder| [dunce::canonicalize(&folder).ok(), Some(folder)])
        .flatten()
        .filter(|folder| *folder != env::temp_dir() && !folder.starts_with("/dev"));
    let texts = spellings.flat_map(|folder| distinctive(&folder));
    texts
        .filter_map(|folder| folder.into_os_string().into_string().ok())
        .collect()
}

/// A name as short as `/root` may be part of a game's own text, so what is in the folder stands for it.
fn distinctive(folder: &Path) -> Vec<PathBuf> {
    let names = folder
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    match names.count() {
        0 => Vec::new(),
        1 => (fs::read_dir(folder).into_iter().flatten().flatten())
            .map(|entry| entry.path())
            .chain(cfg!(windows).then(|| folder.to_owned()))
            .collect(),
        _ => vec![folder.components().collect()],
    }
}

/// The folders that the paths in a file start with, before each of the markers.
fn found_in(executable: &Path, is_for_windows: bool) -> io::Result<BTreeSet<String>> {
    let backslashed = MARKERS.iter().filter(|_| is_for_windows);
    let markers: Vec<_> = (MARKERS.map(String::from).into_iter())
        .chain(backslashed.map(|marker| marker.replace('/', "\\")))
        .collect();
    let finders: Vec<_> = markers.iter().map(Finder::new).collect();
    let mut counts = vec![BTreeMap::<String, usize>::new(); finders.len()];
    for_each_chunk(&File::open(executable)?, |_, chunk| {
        for (finder, counts) in finders.iter().zip(&mut counts) {
            for at in finder.find_iter(chunk) {
                let before = &chunk[at.saturating_sub(FOLDER_BYTES)..at];
                let text = memchr::memrchr(0, before)
                    .and_then(|end| str::from_utf8(&before[end + 1..]).ok());
                if let Some(folder) = text.filter(|text| is_folder(text)) {
                    *counts.entry(folder.to_owned()).or_default() += 1;
                }
            }
        }
    })?;
    // Only the paths for panics end in a zero. Other text runs into what follows it, each in its own way.
    let commonest = counts.into_iter().filter_map(|counts| {
        let most = counts
            .into_iter()
            .max_by_key(|(folder, count)| (*count, usize::MAX - folder.len()));
        most.map(|(folder, _)| folder)
    });
    let with_homes = commonest.flat_map(|folder| {
        let home = ["/.cargo", "\\.cargo"]
            .into_iter()
            .find_map(|end| folder.strip_suffix(end));
        [home.map(str::to_owned), Some(folder)]
    });
    let is_distinctive = |folder: &String| folder.matches(['/', '\\']).count() > 1;
    Ok(with_homes.flatten().filter(is_distinctive).collect())
}

/// Whether text is a whole path, on any system.
fn is_folder(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'/', _, ..] | [_, b':', b'\\' | b'/', _, ..]
    ) && !text.contains(char::is_control)
}

/// Returns whether the file had any of the folders.
fn overwrite(executable: &Path, folders: &BTreeSet<String>) -> io::Result<bool> {
    let is_within = |folder: &String, other: &String| folder != other && folder.starts_with(other);
    let outermost =
        (folders.iter()).filter(|folder| !folders.iter().any(|other| is_within(folder, other)));
    let finders: Vec<_> = outermost.map(Finder::new).collect();
    let mut spans = BTreeMap::<u64, usize>::new();
    for_each_chunk(&File::open(executable)?, |offset, chunk| {
        for at in finders.iter().flat_map(|finder| finder.find_iter(chunk)) {
            let present = folders
                .iter()
                .filter(|folder| chunk[at..].starts_with(folder.as_bytes()));
            let length = present.map(String::len).max().unwrap_or_default();
            // The root stays, since Bevy finds its embedded shaders by a path that it expects to be absolute.
            let root = if chunk[at] == b'/' { 1 } else { 3 };
            let known = spans.entry(offset + (at + root) as u64).or_default();
            *known = length.saturating_sub(root).max(*known);
        }
    })?;
    if !spans.is_empty() {
        let mut file = File::options().write(true).open(executable)?;
        for (&at, &length) in &spans {
            file.seek(SeekFrom::Start(at))?;
            file.write_all(&vec![b'_'; length])?;
        }
    }
    Ok(!spans.is_empty())
}

/// Reads a file in chunks that overlap, so that any folder is whole in one of them, with its marker.
fn for_each_chunk(mut file: &File, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
    let (mut chunk, mut offset) = (Vec::with_capacity(CHUNK_BYTES), 0);
    loop {
        chunk.clear();
        file.seek(SeekFrom::Start(offset))?;
        file.take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
        visit(offset, &chunk);
        if chunk.len() < CHUNK_BYTES {
            return Ok(());
        }
        offset += (CHUNK_BYTES - 2 * FOLDER_BYTES) as u64;
    }
}
