//! Images, sounds, fonts and models: whether the game can use each, and converting those that Bevy cannot take.
//!
//! Each file is decoded once, with the decoder that the game uses. The verdict and any converted file
//! go into one cache, which `check`, the viewport, Play and the cook all read.

mod cache;
mod color;
mod fit;
mod font;
mod gltf_extensions;
mod inspections;
mod ktx;
mod labels;
pub(crate) mod missing_characters;
mod model;
mod model_bounds;
mod model_data;
mod model_textures;
mod picture;
mod sound;
mod tiffs;
mod typeface;
mod wave;

pub(crate) use cache::{converted, converter};
pub use cache::{load, offer_to_convert, serve};
use dunlin_data::{
    AssetKind, AssetPath, Diagnostic,
    pack::converted::{Meta, Refusal, TextureKind, is_media},
};
pub(crate) use inspections::Inspections;
pub use labels::Label;
pub(crate) use model_bounds::model_bounds;
pub use picture::{picture_size, read_picture};
use typeface::Typeface;

use crate::{AssetIndex, Project, Result, disk};

/// What is known about one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// The files that are loaded with it: a model's buffers and textures, and Bevy's `.meta` file.
    pub side_files: Vec<AssetPath>,
    /// What is wrong with it or with them. Each message names the file.
    pub problems: Vec<Diagnostic>,
    /// The names in a model that a surface can be assigned to, each with `mesh`, `node` or `material`.
    pub parts: Vec<(String, &'static str)>,
    /// The clips in a model, each by its name or else its number.
    pub clips: Vec<String>,
    /// The assets in a model that a field can refer to.
    pub labels: Vec<Label>,
    texture: TextureKind,
    typeface: Option<Typeface>,
    /// The files among it and its side files that there was no time to decode.
    undecoded: Vec<AssetPath>,
}

/// What decoding one file gave.
#[derive(Default)]
struct Decoded {
    texture: TextureKind,
    /// What Bevy gets in place of the file, if it cannot take that.
    converted: Option<Vec<u8>>,
}

impl Decoded {
    fn converted(bytes: Vec<u8>) -> Self {
        Self {
            converted: Some(bytes),
            ..Self::default()
        }
    }
}

type Decoding<T = Decoded> = std::result::Result<T, Refusal>;

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Damaged(cause.to_string())
}

fn cut_short() -> Refusal {
    damaged("it is cut short")
}

/// Inspects a file. There is nothing to tell about a document, or a file of an unknown kind.
pub fn inspect(project: &Project, assets: &AssetIndex, path: &AssetPath) -> Inspection {
    Inspector::run(project, assets, path, false)
}

/// A model as glTF parsers want it: one that was saved with a byte order mark becomes plain UTF-8.
pub fn plain_model(bytes: Vec<u8>) -> Vec<u8> {
    if matches!(bytes.first(), Some(0xef | 0xfe | 0xff))
        && let Ok(text) = dunlin_data::text::decode(&bytes)
    {
        return text.into_owned().into_bytes();
    }
    bytes
}

struct Inspector<'a> {
    project: &'a Project,
    assets: &'a AssetIndex,
    path: &'a AssetPath,
    /// Whether to pass over a large file that is not in the cache.
    hurry: bool,
    found: Inspection,
}

impl Inspector<'_> {
    fn run(project: &Project, assets: &AssetIndex, path: &AssetPath, hurry: bool) -> Inspection {
        let mut inspector = Inspector {
            project,
            assets,
            path,
            hurry,
            found: Inspection::default(),
        };
        let outcome = inspector.file();
        inspector.found.problems.extend(outcome.err());
        inspector.found
    }

    fn file(&mut self) -> Result {
        let meta = self.meta()?;
        if !is_media(self.path) || meta.as_ref().is_some_and(Meta::is_custom) {
            return Ok(());
        }
        if self.path.kind() == AssetKind::Model {
            return self.model();
        }
        self.found.texture = self.verdict(self.path)?;
        if self.path.kind() == AssetKind::Font {
            self.found.typeface = Typeface::read(&disk::read(&self.project.file(self.path)?)?);
        }
        if meta.is_some_and(|meta| meta.reshapes()) {
            self.found.texture = TextureKind::Other("reshaped by its .meta file".into());
        }
        Ok(())
    }

    fn verdict(&mut self, file: &AssetPath) -> Result<TextureKind> {
        self.project.file(file)?;
        let verdict = cache::verdict(&self.project.assets(), file, self.hurry)?;
        let undecoded = verdict.is_none().then(|| file.clone());
        self.found.undecoded.extend(undecoded);
        let verdict = verdict.unwrap_or(Ok(TextureKind::Flat));
        verdict.map_err(|refusal| refusal.of(file))
    }

    /// Bevy's `.meta` file beside the file. Another program's is not the game's concern.
    fn meta(&mut self) -> Result<Option<Meta>> {
        let file = format!("{}.meta", self.path).parse().ok();
        let Some(file) = file.filter(|file| self.assets.files().contains(file)) else {
            return Ok(None);
        };
        let Some(meta) = Meta::read(&disk::read(&self.project.file(&file)?)?) else {
            return Ok(None);
        };
        self.found.side_files.push(file.clone());
        let complete = |meta: Meta| {
            let needed = ["format", "is_srgb", "sampler", "asset_usage"].into_iter();
            let mut needed = needed.filter(|_| meta.loader == Meta::IMAGE_LOADER);
            match needed.find(|name| meta.settings.field(name).is_none()) {
                Some(name) => Err(format!("its settings lack {name}")),
                None => Ok(Some(meta)),
            }
        };
        (meta.and_then(complete)).map_err(|cause| damaged(cause).of(&file))
    }
}
