//! The tools that run the game. Each blocks, and reports its progress.

use std::{
    collections::{BTreeMap, VecDeque},
    ffi::OsString,
    path::PathBuf,
};

use dunlin_core::{
    Project, Result, disk,
    export::{self, ExportOptions},
    game::{self, PlayOptions},
    job::Progress,
};
use dunlin_data::{AssetPath, Diagnostic, json};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::tools::OwnTool;

/// The text of each document that has unsaved edits.
pub(crate) type Unsaved = BTreeMap<AssetPath, String>;

/// What a tool that runs the game has to work with.
pub(crate) struct Workplace {
    pub project: Project,
    /// Whether the project may run its own code.
    pub trusted: bool,
    pub unsaved: Unsaved,
    pub progress: Progress,
}

/// Runs the game, unsaved edits included, and returns the last lines that it printed. A headless run also
/// returns the entities as they are at the end.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Play {
    /// The scene, in place of the start scene.
    document: Option<AssetPath>,
    /// Ends after this many frames. The default is 60 when headless, and otherwise no limit.
    frames: Option<u32>,
    /// Runs with no window, at exactly 1/60 s a frame. The default is true.
    headless: Option<bool>,
}

impl OwnTool for Play {
    const NAME: &str = "game_play";
    const READ_ONLY: bool = false;

    fn is_endless(&self) -> bool {
        self.headless == Some(false) && self.frames.is_none()
    }
}

impl Play {
    pub fn run(self, at: Workplace) -> Result<Json> {
        if self.headless == Some(false) {
            let flags = self
                .frames
                .map(|frames| format!("--frames={frames}").into());
            return at
                .play(self.document, flags.into_iter().collect())
                .map(|()| json!({}));
        }
        let frames = format!("--frames={}", self.frames.unwrap_or(60));
        let dump = at.play_into(
            "dump.json",
            self.document,
            &["--headless", &frames, "--dump"],
        )?;
        json::parse(&String::from_utf8_lossy(&dump)).map_err(|error| {
            Diagnostic::error(
                "game_failed",
                format!("the game's dump is not JSON: {error}"),
            )
        })
    }
}

/// Gives a picture of a scene, unsaved edits included: through its own camera, or of all of it if it has none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Picture {
    /// The scene, in place of the start scene.
    document: Option<AssetPath>,
    /// Frames of gameplay to run first. The default is none.
    frames: Option<u32>,
}

impl OwnTool for Picture {
    const NAME: &str = "scene_picture";
    const READ_ONLY: bool = false;
}

impl Picture {
    /// Returns a PNG file.
    pub fn run(self, at: Workplace) -> Result<Vec<u8>> {
        let frames = format!("--frames={}", self.frames.unwrap_or_default());
        at.play_into(
            "picture.png",
            self.document,
            &[&frames, "--offscreen", "--screenshot"],
        )
    }
}

/// Writes the standalone game to a folder, and returns the path of its executable. Save first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Export {
    /// The folder: absolute, or from the project's folder.
    out: PathBuf,
    /// Exports a build that is quicker to make and slower to run.
    #[serde(default)]
    debug: bool,
}

impl OwnTool for Export {
    const NAME: &str = "game_export";
    const READ_ONLY: bool = false;
}

impl Export {
    pub fn run(self, at: Workplace) -> Result<Json> {
        if let Some(document) = at.unsaved.keys().next() {
            let message = format!(
                "{document} has unsaved edits, which an export would leave out; call project_save first"
            );
            return Err(Diagnostic::error("unsaved_edits", message));
        }
        let mut options = ExportOptions::new(at.project.root().join(self.out));
        (options.debug, options.trusted) = (self.debug, at.trusted);
        let report = export::export(&at.project, &options, &at.progress)?;
        let files: Json = report
            .files
            .iter()
            .map(|file| json!({"path": file.path, "bytes": file.bytes}))
            .collect();
        Ok(json!({"executable": report.executable.to_string_lossy(), "files": files}))
    }
}

impl Workplace {
    fn play(self, scene: Option<AssetPath>, flags: Vec<OsString>) -> Result {
        if let Some(scene) = &scene {
            self.project.file(scene)?;
        }
        let unsaved = self
            .unsaved
            .into_iter()
            .map(|(path, text)| (path, text.into_bytes()));
        let mut options = PlayOptions::with_unsaved(unsaved.collect());
        (options.scene, options.flags, options.trusted) = (scene, flags, self.trusted);
        game::play(&self.project, &options, &self.progress)
    }

    /// Plays with `flags` and then the path of a scratch file, and returns what the game wrote there.
    fn play_into(self, name: &str, scene: Option<AssetPath>, flags: &[&str]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()
            .map_err(|error| disk::io_error("make a folder in", &std::env::temp_dir(), &error))?;
        let file = folder.path().join(name);
        self.play(
            scene,
            flags
                .iter()
                .map(OsString::from)
                .chain([file.clone().into()])
                .collect(),
        )?;
        disk::read(&file)
    }
}

/// The end of what the game and its build printed.
#[derive(Default)]
pub(crate) struct Tail(VecDeque<String>);

impl Tail {
    pub fn push(&mut self, line: String) {
        if self.0.len() == 100 {
            self.0.pop_front();
        }
        self.0.push_back(line);
    }

    /// Adds the lines to a result, as `output`, if there are any.
    pub fn add_to(&self, result: &mut Json) {
        if let Some(members) = result.as_object_mut().filter(|_| !self.0.is_empty()) {
            members.insert("output".to_owned(), json!(self.0));
        }
    }
}
