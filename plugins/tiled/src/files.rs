//! Reading a map and the files that it names, none of which may lie outside the project's assets.

use std::{
    cell::RefCell,
    fs,
    io::{self, Cursor, Read},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Component, Path, PathBuf},
};

use dunlin_sdk::{Error, Result};
use tiled::{Loader, Map, ResourceReader};

use crate::xml;

const MOST_BYTES: u64 = 256 << 20;
/// How many files may be open inside one another.
const MOST_NESTED: usize = 16;

pub struct Files {
    /// The folder `assets/`, with no links in its path.
    root: PathBuf,
    /// The files that are being read, the map first.
    open: RefCell<Vec<String>>,
    /// The layers that were found to have more cells than their size holds.
    pub overfull: RefCell<Vec<String>>,
}

impl Files {
    pub fn new(assets: &Path) -> Result<Self> {
        Ok(Self {
            root: assets.canonicalize()?,
            open: RefCell::default(),
            overfull: RefCell::default(),
        })
    }

    /// The name under `assets/` of a file that a map names. The file need not exist.
    pub fn name(&self, path: &Path) -> Result<String> {
        let outside = || {
            Error::new(
                "outside_project",
                format!("{} is outside the project's assets folder", path.display()),
            )
        };
        let mut whole = PathBuf::new();
        for part in self.root.join(path).components() {
            if part == Component::ParentDir {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        let within = whole.strip_prefix(&self.root).map_err(|_| outside())?;
        if whole
            .canonicalize()
            .is_ok_and(|real| !real.starts_with(&self.root))
        {
            return Err(outside());
        }
        let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
        Ok(parts.join("/"))
    }

    pub fn exists(&self, name: &str) -> bool {
        self.root.join(name).is_file()
    }

    pub fn map(&self, name: &str) -> Result<Map> {
        let load = || Loader::with_reader(Reader(self)).load_tmx_map(name);
        let cause = match catch_unwind(AssertUnwindSafe(load)) {
            Ok(Ok(map)) => return Ok(map),
            Ok(Err(tiled::Error::ResourceLoadingError { err, .. })) => {
                match err.downcast::<Error>() {
                    Ok(ours) => return Err(*ours),
                    Err(other) => other.to_string(),
                }
            }
            Ok(Err(tiled::Error::InvalidTileFound)) => {
                "a layer has fewer cells than its size says".to_owned()
            }
            Ok(Err(other)) => other.to_string(),
            Err(_) => "it is damaged".to_owned(),
        };
        Err(Error::new(
            "bad_map",
            format!("{name}, or a file that it names, cannot be read: {cause}"),
        ))
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let file = self.root.join(name);
        if !file.is_file() {
            return Err(Error::new(
                "missing_asset",
                format!("there is no file {name} under assets/"),
            ));
        }
        let open = self.open.borrow();
        if open.iter().any(|other| other == name) || open.len() >= MOST_NESTED {
            return Err(Error::new(
                "bad_map",
                format!(
                    "these files name one another without end: {} → {name}",
                    open.join(" → ")
                ),
            ));
        }
        if file.metadata()?.len() > MOST_BYTES {
            return Err(Error::new(
                "too_large",
                format!("{name} is larger than {} MiB", MOST_BYTES >> 20),
            ));
        }
        let (text, overfull) = xml::prepare(name, &fs::read(file)?)
            .map_err(|error| Error::new(error.code, format!("{name} {}", error.message)))?;
        self.overfull.borrow_mut().extend(overfull);
        Ok(text)
    }
}

/// A file that counts as open until it is dropped.
struct Opened<'a> {
    text: Cursor<Vec<u8>>,
    files: &'a Files,
}

struct Reader<'a>(&'a Files);

impl<'a> ResourceReader for Reader<'a> {
    type Resource = Opened<'a>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Opened<'a>> {
        let files = self.0;
        let name = files.name(path)?;
        let text = Cursor::new(files.read(&name)?);
        files.open.borrow_mut().push(name);
        Ok(Opened { text, files })
    }
}

impl Read for Opened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

impl Drop for Opened<'_> {
    fn drop(&mut self) {
        self.files.open.borrow_mut().pop();
    }
}
