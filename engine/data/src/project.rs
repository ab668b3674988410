//! `dunlin.ron`: a project's settings, which the editor and the player both read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AssetPath, Diagnostic, SmolStr, Value, text};

/// The content of `dunlin.ron`. Every key may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Project", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectFile {
    /// The version of the file format.
    pub format: u32,
    /// The game's name.
    pub name: String,
    /// The scene that the game starts in.
    pub start_scene: Option<AssetPath>,
    /// The named actions, and their keys and buttons.
    pub input: crate::InputSettings,
    /// The game's window.
    pub window: WindowSettings,
    /// How images are sampled.
    pub images: ImageSettings,
    /// The names of the modules that are switched off.
    pub modules_off: Vec<String>,
    /// The fields that are set in each reflected resource, such as a module's settings. In JSON, each is RON text.
    #[serde(with = "patches")]
    #[cfg_attr(feature = "schemars", schemars(with = "BTreeMap<String, String>"))]
    pub resources: BTreeMap<SmolStr, Value>,
    /// For each name in `resources`, its type and the version that its values were written for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(
        feature = "schemars",
        schemars(with = "BTreeMap<String, crate::TypeEntry>")
    )]
    pub types: BTreeMap<SmolStr, crate::TypeEntry>,
    /// Folders of extensions besides `plugins`, from the project's folder.
    pub plugin_folders: Vec<String>,
    /// The game's crate. Left out, it is the `Cargo.toml` in the project's folder, if there is one.
    pub game: Option<GameSettings>,
    /// The cargo binary of a custom editor, which `dunlin PROJECT` starts in place of the stock one.
    pub editor: Option<String>,
    /// What an export holds besides the start scene.
    pub export: ExportSettings,
    /// Where players' saves are kept.
    pub saves: crate::SaveSettings,
}

impl ProjectFile {
    /// The file's name.
    pub const NAME: &'static str = "dunlin.ron";

    /// Reads the file's content.
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        text::read_typed(bytes).map_err(|problem| problem.in_file(Self::NAME))
    }
}

impl Default for ProjectFile {
    fn default() -> Self {
        Self {
            format: 1,
            name: "Game".into(),
            start_scene: None,
            input: crate::InputSettings::default(),
            window: WindowSettings::default(),
            images: ImageSettings::default(),
            modules_off: Vec::new(),
            resources: BTreeMap::new(),
            types: BTreeMap::new(),
            plugin_folders: Vec::new(),
            game: None,
            editor: None,
            export: ExportSettings::default(),
            saves: crate::SaveSettings::default(),
        }
    }
}

/// Where cargo finds the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Game", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameSettings {
    /// The manifest of the crate or of its workspace, from the project's folder.
    pub manifest: String,
    /// The binary that is the game, where there are several.
    pub bin: Option<String>,
    /// Cargo features to switch on.
    pub features: Vec<String>,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            manifest: "Cargo.toml".into(),
            bin: None,
            features: Vec::new(),
        }
    }
}

/// What an export holds besides the start scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Export", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The game's version, which `--version` prints and an archive's name holds.
    pub version: Option<String>,
    /// Patterns such as `music/*.ogg`, for the files under `assets/` that code loads by name.
    pub include: Vec<String>,
}

/// The game's window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Window", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The title, where that is not the game's name.
    pub title: Option<String>,
    /// The image in the title bar and the task bar.
    pub icon: Option<AssetPath>,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Whether the player can resize it.
    pub resizable: bool,
    /// Whether a window of another size shows the same picture, scaled to fit between black bars.
    pub scale_to_fit: bool,
    /// Whether it fills the screen.
    pub fullscreen: bool,
    /// Whether frames wait for the display.
    pub vsync: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            title: None,
            icon: None,
            width: 1280,
            height: 720,
            resizable: true,
            scale_to_fit: false,
            fullscreen: false,
            vsync: true,
        }
    }
}

/// How images are sampled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Images", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ImageSettings {
    /// The filter for every image that has none of its own.
    pub filter: Filter,
    /// The filters of single images.
    pub filters: BTreeMap<AssetPath, Filter>,
}

/// How an image is sampled between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum Filter {
    /// Blended, for painted art and photographs.
    #[default]
    Linear,
    /// Sharp, for pixel art.
    Nearest,
}

/// Writes each [`Value`] of a map in place, as the RON that it is.
mod patches {
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Deserialize, Serialize, SmolStr, Value};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Patch(#[serde(with = "crate::schema::raw")] Value);

    type Patches = BTreeMap<SmolStr, Value>;

    pub fn serialize<S: Serializer>(patches: &Patches, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(patches.iter().map(|(name, it)| (name, Patch(it.clone()))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Patches, D::Error> {
        let read = BTreeMap::<SmolStr, Patch>::deserialize(from)?;
        Ok(read.into_iter().map(|(name, it)| (name, it.0)).collect())
    }
}
