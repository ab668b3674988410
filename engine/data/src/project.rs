//! `dunlin.ron`: a project's settings, which the editor and the player both read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AssetPath, Diagnostic, text};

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
    /// The game's window.
    pub window: WindowSettings,
    /// How images are sampled.
    pub images: ImageSettings,
    /// Folders of extensions besides `plugins`, from the project's folder.
    pub plugin_folders: Vec<String>,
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
            window: WindowSettings::default(),
            images: ImageSettings::default(),
            plugin_folders: Vec::new(),
        }
    }
}

/// The game's window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Window", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The title, where that is not the game's name.
    pub title: Option<String>,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Whether the player can resize it.
    pub resizable: bool,
    /// Whether it fills the screen.
    pub fullscreen: bool,
    /// Whether frames wait for the display.
    pub vsync: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            title: None,
            width: 1280,
            height: 720,
            resizable: true,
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
