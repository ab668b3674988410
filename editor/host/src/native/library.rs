//! Opens a private copy of a library, so that the original can be rebuilt while the editor runs.
//!
//! A library is never closed. Its threads, thread-local destructors and exit handlers may outlive the
//! extension, and they would jump into unmapped memory.

use std::{
    error::Error as _,
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use dunlin_sdk::abi;
use libloading::Library;
use memchr::memmem;

use super::elf;
use crate::discovery;

/// Opens `library` from a copy under `scratch`, and returns its table.
///
/// With `neighbours`, the libraries beside it are put beside the copy too. `entering` is called
/// just before any of the library's code can run.
pub(super) fn open(
    library: &Path,
    scratch: &Path,
    neighbours: bool,
    entering: impl FnOnce(),
) -> Result<abi::Table, String> {
    let shown = library.display();
    if !library.is_file() {
        return Err(format!("its library {shown} is missing"));
    }
    let (copy, mut beside) = copy(library, scratch, neighbours)
        .map_err(|error| format!("cannot load its library {shown}: {error}"))?;
    entering();
    let opened = load_with(&copy, &mut beside).map_err(|error| {
        let error = error.replace(&format!("{}: ", copy.display()), "");
        format!("cannot open its library {shown}: {error}")
    })?;
    // SAFETY: the header gives the symbol this type, and `api` leads the table in every version.
    unsafe {
        let entry = opened.get::<unsafe extern "C" fn() -> *const abi::Table>(abi::ENTRY);
        let entry = entry.map_err(|_| format!("{shown} does not export dunlin_extension"))?;
        let table = entry();
        match table.cast::<u32>().as_ref() {
            Some(&abi::API) => Ok(*table),
            Some(api) => Err(format!(
                "{shown} is compiled for API {api}, and this editor has API {}",
                abi::API
            )),
            None => Err(format!("dunlin_extension in {shown} returned NULL")),
        }
    }
}

/// Returns the copy, and the neighbours that were put beside it.
fn copy(library: &Path, scratch: &Path, neighbours: bool) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    // The system's loader answers a path that it has seen with the old library, so none is used twice.
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let folder = scratch.join(COPIES.fetch_add(1, Ordering::Relaxed).to_string());
    fs::create_dir(&folder)?;
    let place = |file: &Path| folder.join(file.file_name().unwrap_or_default());
    let mut others = match neighbours {
        true => discovery::libraries_beside(&std::path::absolute(library)?),
        false => Vec::new(),
    };
    let beside = others.iter().map(|other| place(other)).collect();

    // What is mapped must be a copy, since the process dies if a mapped file is cut short.
    let mut needed = vec![library.to_owned()];
    while let Some(file) = needed.pop() {
        let bytes = fs::read(&file)?;
        if elf::is_unfinished(&bytes) {
            let name = file.file_name().unwrap_or_default().display();
            return Err(io::Error::other(format!(
                "{name} is cut short or is still being written; it loads once it is whole"
            )));
        }
        fs::write(place(&file), &bytes)?;
        let is_named = |other: &mut PathBuf| {
            let name = other.file_name().unwrap_or_default();
            memmem::find(&bytes, name.as_encoded_bytes()).is_some()
        };
        needed.extend(others.extract_if(.., is_named));
    }
    // The extension may still open one of the rest by a name that it puts together.
    for other in others {
        cfg_select! {
            unix => { std::os::unix::fs::symlink(&other, place(&other))?; }
            _ => { fs::copy(&other, place(&other))?; }
        }
    }
    Ok((place(library), beside))
}

/// Loads `path`. When the loader misses one of `beside`, that is loaded first, which serves libraries
/// that were linked with no search path of their own.
fn load_with(path: &Path, beside: &mut Vec<PathBuf>) -> Result<&'static Library, String> {
    loop {
        let error = match load(path) {
            Ok(library) => return Ok(Box::leak(Box::new(library))),
            Err(error) => error.source().map_or(error.to_string(), |e| e.to_string()),
        };
        let missed = |other: &PathBuf| {
            let name = other.file_name().unwrap_or_default().to_string_lossy();
            error.starts_with(&format!("{name}:"))
        };
        let Some(index) = beside.iter().position(missed) else {
            return Err(error);
        };
        load_with(&beside.swap_remove(index), beside)?;
    }
}

fn load(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: this runs the library's initialisers, which is what trusting an extension means.
    unsafe {
        cfg_select! {
            unix => {{
                use libloading::os::unix;
                // Binding at once makes a missing symbol an error here, not a crash at its first use.
                unix::Library::open(Some(path), unix::RTLD_NOW | unix::RTLD_LOCAL).map(Into::into)
            }}
            _ => {{
                use libloading::os::windows;
                windows::Library::load_with_flags(path, windows::LOAD_WITH_ALTERED_SEARCH_PATH)
                    .map(Into::into)
            }}
        }
    }
}
