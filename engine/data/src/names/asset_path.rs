use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::NameError;

const WORLD: &str = ".world.ron";

/// A file or folder under a project's `assets/`, with `/` between the parts.
///
/// It cannot climb out of that folder. Parsing understands `\`, and drops `.` and doubled separators.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetPath(SmolStr);

super::text_name!(AssetPath);

/// What a file holds, as its extension tells; or what a field takes, which may be a part of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum AssetKind {
    /// A scene, a prefab or a world.
    Scene,
    /// A property.
    Property,

    /// A picture or texture.
    Image,
    /// A glTF file.
    Model,
    /// A sound or music.
    Sound,
    /// A typeface.
    Font,
    /// Any other file. As the kind that a field allows: any file at all.
    Other,

    /// One primitive of a model's mesh.
    Mesh,
    /// A model's material.
    Material,
    /// A model's animation clip.
    Animation,
    /// A model's scene.
    ModelScene,
}

impl AssetKind {
    const KNOWN: [Self; 6] = [
        Self::Scene,
        Self::Property,
        Self::Image,
        Self::Model,
        Self::Sound,
        Self::Font,
    ];

    /// The endings of such files, in lower case.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &[".scene.ron", WORLD],
            Self::Property => &[".prop.ron"],

            Self::Image => &[
                ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".tga", ".gif", ".tif", ".tiff",
                ".hdr", ".ktx2",
            ],
            Self::Model | Self::Mesh | Self::Material | Self::Animation | Self::ModelScene => {
                &[".glb", ".gltf"]
            }
            Self::Sound => &[
                ".ogg", ".oga", ".wav", ".mp3", ".flac", ".aif", ".aiff", ".aifc", ".m4a", ".aac",
            ],
            Self::Font => &[".ttf", ".otf"],
            Self::Other => &[],
        }
    }

    /// The word for it in a message.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Property => "property",

            Self::Image => "image",
            Self::Model => "model",
            Self::Sound => "sound",
            Self::Font => "font",
            Self::Other => "file",

            Self::Mesh => "mesh",
            Self::Material => "material",
            Self::Animation => "animation clip",
            Self::ModelScene => "glTF scene",
        }
    }

    /// Whether it is a part of a model, which a label names, and never a whole file.
    pub fn is_part(self) -> bool {
        matches!(
            self,
            Self::Mesh | Self::Material | Self::Animation | Self::ModelScene
        )
    }
}

impl AssetPath {
    /// The name of `file`, if it lies under the folder `assets` and is valid Unicode.
    pub fn under(assets: &Path, file: &Path) -> Option<Self> {
        file.strip_prefix(assets).ok()?.to_str()?.parse().ok()
    }

    /// Where the file lies, given the project's `assets` folder.
    pub fn to_path(&self, assets: &Path) -> PathBuf {
        let mut path = assets.to_owned();
        path.extend(self.0.split('/'));
        path
    }

    /// The last part.
    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The last part without its extension: `goblin` for `enemies/goblin.scene.ron`.
    pub fn stem(&self) -> &str {
        let name = self.file_name();
        match self.known_extension() {
            Some((_, length)) => &name[..name.len() - length],
            None => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
        }
    }

    /// What follows the last dot, in lower case.
    pub fn extension(&self) -> String {
        let parts = self.file_name().rsplit_once('.');
        parts.map_or("", |(_, end)| end).to_ascii_lowercase()
    }

    /// The folder that holds this, unless that is `assets/` itself.
    pub fn parent(&self) -> Option<Self> {
        self.0
            .rsplit_once('/')
            .map(|(folder, _)| Self(folder.into()))
    }

    /// Follows `relative` from the folder of this file, as a glTF file names its side files.
    pub fn sibling(&self, relative: &str) -> Result<Self, NameError> {
        match self.parent() {
            Some(folder) if !is_absolute(relative) => format!("{folder}/{relative}").parse(),
            _ => relative.parse(),
        }
    }

    /// What the extension says that the file holds, in any letter case.
    pub fn kind(&self) -> AssetKind {
        self.known_extension()
            .map_or(AssetKind::Other, |(kind, _)| kind)
    }

    /// Whether it names a world: a scene that is edited as a map of rooms.
    pub fn is_world(&self) -> bool {
        self.file_name().to_ascii_lowercase().ends_with(WORLD)
    }

    fn known_extension(&self) -> Option<(AssetKind, usize)> {
        let name = self.file_name().as_bytes();
        let ends_with = |extension: &&&str| {
            let start = name.len().checked_sub(extension.len());
            start.is_some_and(|start| name[start..].eq_ignore_ascii_case(extension.as_bytes()))
        };
        AssetKind::KNOWN
            .into_iter()
            .find_map(|kind| Some((kind, kind.extensions().iter().find(ends_with)?.len())))
    }
}

fn is_absolute(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

impl FromStr for AssetPath {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let refuse = |reason| NameError::new("asset path", text, reason);
        if is_absolute(text) || (cfg!(windows) && text.contains(':')) {
            return Err(refuse(
                "it is absolute, and files are named by their path under assets/",
            ));
        }
        if text.contains(char::is_control) {
            return Err(refuse("it holds a control character"));
        }
        let mut parts = Vec::new();
        for part in text.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => {
                    parts
                        .pop()
                        .ok_or_else(|| refuse("it leads outside assets/"))?;
                }
                part if part.len() > 255 => {
                    return Err(refuse("a name in it is longer than a disk allows"));
                }
                part => parts.push(part),
            }
        }
        if parts.is_empty() {
            return Err(refuse("it names no file"));
        }
        Ok(Self(parts.join("/").into()))
    }
}
