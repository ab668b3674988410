//! What the editor makes of an image, a sound, a font or a model, as it keeps that under `.dunlin/`.
//!
//! The editor writes these entries, and a game that plays a project reads them. An entry is one line of
//! JSON, followed by the converted file if Bevy cannot take the original.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{AssetKind, AssetPath, Diagnostic, Value, text};

/// The cache, from the project's folder. The number rises whenever a file would be converted differently.
pub const FOLDER: &str = ".dunlin/cache/1";
/// Tells a game which program converts the files that are not in the cache.
pub const EDITOR_VARIABLE: &str = "DUNLIN_EDITOR";

const LONGEST_HEADER: u64 = 1 << 16;
const STORED_MARK: &[u8; 8] = b"DUNLSTOR";

/// Whether files of this name go through the editor's converters.
pub fn is_media(path: &AssetPath) -> bool {
    use AssetKind::{Font, Image, Model, Sound};
    matches!(path.kind(), Image | Sound | Font | Model)
}

/// Where the entry lies for a file whose inputs have this BLAKE3 hash.
pub fn entry_file(project: &Path, path: &AssetPath, hash: &str) -> PathBuf {
    (project.join(FOLDER)).join(format!("{hash}.{}", path.extension()))
}

/// Why a file cannot be used. It does not name the file, since copies of one share an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// It is not what it claims to be, for this reason.
    Damaged(String),
    /// It is sound, and no game can use it. The words follow its name.
    Unsupported(String),
    /// The same, for a feature of glTF.
    UnsupportedGltf(String),
    /// Git has not fetched it.
    LfsPointer,
}

impl Refusal {
    /// The error for the file at `path`.
    pub fn of(&self, path: &AssetPath) -> Diagnostic {
        let file = format!("the {} {path}", path.kind().noun());
        let (code, message) = match self {
            Self::Damaged(cause) => ("damaged_asset", format!("{file} is damaged: {cause}")),
            Self::Unsupported(words) => ("unsupported_asset", format!("{file} {words}")),
            Self::UnsupportedGltf(words) => ("unsupported_gltf", format!("{file} {words}")),
            Self::LfsPointer => (
                "lfs_pointer",
                format!("{path} is a Git LFS pointer, not the file itself; run `git lfs pull`"),
            ),
        };
        Diagnostic::error(code, message)
    }
}

/// The kind of texture that an image becomes, which decides what can draw it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextureKind {
    /// One picture.
    #[default]
    Flat,
    /// One picture, in a format that only a graphics card unpacks.
    Compressed,
    /// Six faces.
    Cube,
    /// One that only a game's own shaders can use, such as "a volume".
    Other(String),
}

/// What the editor found.
pub type Verdict = Result<TextureKind, Refusal>;

/// One entry of the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Whether the file can be used.
    pub verdict: Verdict,
    /// What Bevy gets in place of the file, if it cannot take that.
    pub converted: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    verdict: Verdict,
    /// The length and the CRC-32 of the converted file.
    converted: Option<(u64, u32)>,
}

impl Header {
    fn read(input: &mut impl BufRead) -> Option<Self> {
        let mut line = String::new();
        input.take(LONGEST_HEADER).read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

/// Only a plain file is opened, since a project may come with a cache that holds links or pipes.
fn open(file: &Path) -> Option<BufReader<File>> {
    file.symlink_metadata().ok().filter(|it| it.is_file())?;
    File::open(file).ok().map(BufReader::new)
}

impl Entry {
    /// The entry in `file`, if that is there and whole.
    pub fn open(file: &Path) -> Option<Self> {
        Self::read(&mut open(file)?)
    }

    /// Only the verdict of the entry in `file`.
    pub fn verdict_in(file: &Path) -> Option<Verdict> {
        Some(Header::read(&mut open(file)?)?.verdict)
    }

    /// The next entry, if it is whole.
    pub fn read(input: &mut impl BufRead) -> Option<Self> {
        let Header { verdict, converted } = Header::read(input)?;
        let converted = match converted {
            Some((length, checksum)) => {
                let mut bytes = Vec::new();
                input.take(length).read_to_end(&mut bytes).ok()?;
                Some((crc32fast::hash(&bytes) == checksum).then_some(bytes)?)
            }
            None => None,
        };
        Some(Self { verdict, converted })
    }

    /// Writes what [`Self::read`] reads.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let bytes = self.converted.as_deref();
        let header = Header {
            verdict: self.verdict.clone(),
            converted: bytes.map(|bytes| (bytes.len() as u64, crc32fast::hash(bytes))),
        };
        out.write_all((serde_json::to_string(&header)? + "\n").as_bytes())?;
        out.write_all(bytes.unwrap_or_default())?;
        out.flush()
    }

    /// What Bevy gets for the file at `path`, which holds `original`.
    pub fn into_bytes(self, path: &AssetPath, original: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        self.verdict.map_err(|refusal| refusal.of(path))?;
        Ok(self.converted.unwrap_or(original))
    }
}

/// Puts an image's values as they are stored behind the picture that a viewer shows, where decoders
/// pass over them. Only its loader knows whether an image is wanted as colour or as data.
pub fn join_pictures(mut shown: Vec<u8>, stored: &[u8]) -> Vec<u8> {
    let start = shown.len() as u64;
    shown.extend_from_slice(stored);
    shown.extend_from_slice(&start.to_le_bytes());
    shown.extend_from_slice(STORED_MARK);
    shown
}

/// An image as it is shown and as it is stored, which for most are the same bytes.
pub fn split_pictures(bytes: &[u8]) -> (&[u8], &[u8]) {
    let split = || {
        let (both, start) = bytes.strip_suffix(STORED_MARK)?.split_last_chunk()?;
        both.split_at_checked(u64::from_le_bytes(*start).try_into().ok()?)
    };
    split().unwrap_or((bytes, bytes))
}

/// A `.meta` file of Bevy's, which names the loader of the file beside it, and that loader's settings.
#[derive(Clone, Debug)]
pub struct Meta {
    /// The loader's type path.
    pub loader: String,
    /// Its settings.
    pub settings: Value,
}

impl Meta {
    /// The type path of the loader that Bevy has for most images.
    pub const IMAGE_LOADER: &'static str = "bevy_image::image_loader::ImageLoader";

    /// `None` for another program's file, such as Unity's. The error says why Bevy would load nothing.
    pub fn read(bytes: &[u8]) -> Option<Result<Self, String>> {
        let text = str::from_utf8(bytes).ok();
        let text = text.filter(|text| text.contains("meta_format_version"))?;
        let read = |value: Value| {
            let (action, body) = value.field("asset")?.variant()?;
            let body = body.filter(|_| action == "Load")?;
            Some(Self {
                loader: body.field("loader")?.as_str()?.to_owned(),
                settings: body.field("settings")?.clone(),
            })
        };
        let wanted = "its asset must be Load(loader: ..., settings: ...)";
        let value = text::parse(text).map_err(|problem| problem.message);
        Some(value.and_then(|value| read(value).ok_or_else(|| wanted.to_owned())))
    }

    /// Whether it names a loader of the game's own, which then gets the file unconverted.
    pub fn is_custom(&self) -> bool {
        let crates = ["bevy_image::", "bevy_audio::", "bevy_gltf::", "bevy_text::"];
        !crates.iter().any(|name| self.loader.starts_with(name))
    }

    /// Whether it makes an image a texture that only a game's own shaders can use.
    pub fn reshapes(&self) -> bool {
        let is_set = |name| {
            self.settings
                .field(name)
                .is_some_and(|it| *it != Value::NONE)
        };
        is_set("array_layout") || is_set("texture_format")
    }
}
