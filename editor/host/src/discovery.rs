//! Finding manifests. A library that has none is never looked at.

use std::{
    collections::HashSet,
    env::consts::DLL_SUFFIX,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use dunlin_data::{Diagnostic, text};
use walkdir::{DirEntry, WalkDir};

use crate::{Manifest, fingerprint, manifest::SUFFIX};

/// The largest manifest that is read.
const MANIFEST_BYTES: u64 = 1 << 20;

/// Where extensions are looked for.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    /// The project. Its `plugins` folder is searched.
    pub project: PathBuf,
    /// The further folders that the project names, from the project's folder.
    pub further: Vec<PathBuf>,
    /// The user's own Dunlin folder. Its `plugins` folder is searched.
    pub home: PathBuf,
    /// The folder of the editor's executable. Its `plugins` folder is searched.
    pub installed: Option<PathBuf>,
    /// The manifests of the extensions that are compiled along with the editor.
    pub bundled: &'static [&'static str],
}

/// Whose an extension is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The project's. It loads only once the user trusts the project.
    Project,
    /// The user's, for every project.
    User,
    /// The editor's. Any other extension with its id takes its place.
    Installed,
}

/// A manifest, as it was found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    /// The id, or the best guess at it if the manifest is broken.
    pub id: String,
    pub origin: Origin,
    /// The manifest's file. A bundled manifest has none.
    pub file: Option<PathBuf>,
    pub manifest: Result<Manifest, Diagnostic>,
    pub library: PathBuf,
    /// Tells one build of the library from the next. Empty if there is no library.
    pub stamp: String,
}

impl Folders {
    /// The manifests in the project's own folders.
    pub(crate) fn project_manifests(&self) -> Vec<PathBuf> {
        let further = self.further.iter().map(|folder| self.project.join(folder));
        let folders = [self.project.join("plugins")].into_iter().chain(further);
        folders.flat_map(|folder| manifests(&folder)).collect()
    }

    /// A value that is another whenever a manifest or a library has changed.
    pub fn snapshot(&self) -> impl PartialEq + use<> {
        let found = self.discover();
        let neighbours: Vec<_> = found.iter().map(Found::neighbour_stamps).collect();
        (found, neighbours)
    }

    /// Every extension, each file once even if folders overlap.
    pub(crate) fn discover(&self) -> Vec<Found> {
        let installed = self.installed.iter().map(|folder| folder.join("plugins"));
        let files = [
            (Origin::Project, self.project_manifests()),
            (Origin::User, manifests(&self.home.join("plugins"))),
            (
                Origin::Installed,
                installed.flat_map(|folder| manifests(&folder)).collect(),
            ),
        ];
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for (origin, files) in files {
            let new = |file: &PathBuf| seen.insert(file.canonicalize().unwrap_or(file.clone()));
            found.extend(files.into_iter().filter(new).map(|f| Found::at(f, origin)));
        }
        for bundled in self.bundled.iter().filter_map(|text| self.bundle(text)) {
            let same = |other: &Found| other.origin == Origin::Installed && other.id == bundled.id;
            if !found.iter().any(same) {
                found.push(bundled);
            }
        }
        found
    }

    fn bundle(&self, text: &str) -> Option<Found> {
        let mut manifest = Manifest::read(text.as_bytes()).ok()?;
        manifest.fingerprint = fingerprint();
        let folder = self.installed.as_ref()?;
        // Cargo leaves a library that it built as the editor's dependency in `deps`.
        let places = [folder.join("plugins"), folder.join("deps"), folder.clone()]
            .map(|folder| folder.join(manifest.library_file()));
        // `cargo install` keeps no library, so `dunlin plugin build` makes one for this user.
        // Each commit has a source folder of its own, so an upgrade does not take the old one's library.
        let source = sha1_smol::Sha1::from(env!("CARGO_MANIFEST_DIR")).digest();
        let build = format!("{}-{:.12}", env!("CARGO_PKG_VERSION"), source.to_string());
        let own = self.home.join("bundled").join(build);
        let library = places.into_iter().find(|file| file.is_file());
        let library = library.unwrap_or(own.join(fingerprint()).join(manifest.library_file()));
        Some(Found {
            id: manifest.id.clone(),
            origin: Origin::Installed,
            file: None,
            manifest: Ok(manifest),
            stamp: stamp(&library),
            library,
        })
    }
}

impl Found {
    /// Whether it comes with the editor, and its library is yet to be built.
    pub(crate) fn is_unbuilt(&self) -> bool {
        self.file.is_none() && self.stamp.is_empty()
    }

    /// The stamps of the libraries beside its own, any of which it may need.
    pub(crate) fn neighbour_stamps(&self) -> Vec<String> {
        let beside = self
            .file
            .iter()
            .flat_map(|_| libraries_beside(&self.library));
        beside.map(|library| stamp(&library)).collect()
    }

    pub(crate) fn at(file: PathBuf, origin: Origin) -> Self {
        let bytes = read(&file);
        let manifest = bytes.clone().and_then(|bytes| Manifest::read(&bytes));
        let (id, library) = match &manifest {
            Ok(manifest) => (
                manifest.id.clone(),
                file.with_file_name(manifest.library_file()),
            ),
            Err(_) => {
                let id = bytes.ok().and_then(|bytes| salvage_id(&bytes));
                (id.unwrap_or_else(|| stem(&file)), PathBuf::new())
            }
        };
        Self {
            id,
            origin,
            file: Some(file),
            manifest,
            stamp: stamp(&library),
            library,
        }
    }
}

/// The other libraries in a library's folder, sorted.
pub(crate) fn libraries_beside(library: &Path) -> Vec<PathBuf> {
    let entries = library
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok());
    let mut others: Vec<_> = (entries.into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_string_lossy().contains(DLL_SUFFIX))
        .map(|entry| entry.path())
        .filter(|other| other != library && other.is_file())
        .collect();
    others.sort();
    others
}

/// `beacon`, for `plugins/beacon.plugin.ron`.
pub(crate) fn stem(manifest: &Path) -> String {
    let name = manifest.file_name().unwrap_or_default().to_string_lossy();
    without_suffix(&name).unwrap_or(&name).to_owned()
}

fn without_suffix(name: &str) -> Option<&str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(SUFFIX.len())?)?;
    end.eq_ignore_ascii_case(SUFFIX).then_some(stem)
}

fn read(file: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |message: String| Diagnostic::error("invalid_manifest", message);
    match fs::metadata(file) {
        Ok(about) if !about.is_file() => Err(unreadable("it is not an ordinary file".into())),
        Ok(about) if about.len() > MANIFEST_BYTES => Err(unreadable("it is over 1 MiB".into())),
        _ => fs::read(file).map_err(|error| unreadable(error.to_string())),
    }
}

fn salvage_id(bytes: &[u8]) -> Option<String> {
    let value = text::parse(&text::decode(bytes).ok()?).ok()?;
    Some(value.field("id")?.as_str()?.to_owned())
}

fn manifests(folder: &Path) -> Vec<PathBuf> {
    let wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let walk = WalkDir::new(folder).follow_links(true).max_depth(3);
    walk.sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
        .filter_map(Result::ok)
        .filter(|entry| without_suffix(&entry.file_name().to_string_lossy()).is_some())
        .map(DirEntry::into_path)
        .collect()
}

fn stamp(library: &Path) -> String {
    let Ok(about) = fs::metadata(library) else {
        return String::new();
    };
    let age = about.modified().ok();
    let age = age.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    format!("{}-{}", about.len(), age.unwrap_or_default().as_nanos())
}
