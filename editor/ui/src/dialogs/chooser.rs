//! Choosing files and folders anywhere on the computer.

use std::path::PathBuf;

use egui::{Align2, Vec2, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{Flow, Modal};
use crate::{
    Context,
    theme::{Palette, icons},
};

/// A browser of the computer's disks.
pub struct Chooser(Box<FileDialog>);

impl Chooser {
    /// Asks for one folder, starting in `start`.
    pub fn folder(title: &str, start: Option<PathBuf>) -> Self {
        let mut chooser = Self::new(title, start);
        chooser.0.pick_directory();
        chooser
    }

    /// Asks for one file, starting in `start`.
    pub(crate) fn file(title: &str, start: Option<PathBuf>) -> Self {
        let mut chooser = Self::new(title, start);
        chooser.0.pick_file();
        chooser
    }

    /// Asks for any number of files and folders, starting in `start`.
    pub fn files(title: &str, start: Option<PathBuf>) -> Self {
        let mut chooser = Self::new(title, start);
        chooser.0.pick_multiple();
        chooser
    }

    fn new(title: &str, start: Option<PathBuf>) -> Self {
        let mut dialog = FileDialog::new()
            .title(title)
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .default_size(vec2(720.0, 420.0))
            // Elsewhere a device is only another name for a folder.
            .show_devices(cfg!(windows))
            .show_search(false)
            .err_icon(icons::WARNING)
            .default_file_icon(icons::FILE)
            .default_folder_icon(icons::FOLDER)
            .device_icon(icons::HARD_DRIVE)
            .removable_device_icon(icons::USB)
            .parent_directory_icon(icons::ARROW_UP)
            .back_icon(icons::ARROW_LEFT)
            .forward_icon(icons::ARROW_RIGHT)
            .new_folder_icon(icons::FOLDER_PLUS)
            .menu_icon(icons::DOTS_THREE)
            .path_edit_icon(icons::PENCIL_SIMPLE);
        let existing = start
            .iter()
            .flat_map(|start| start.ancestors())
            .find(|it| it.is_dir());
        if let Some(folder) = existing {
            dialog = dialog.initial_directory(folder.to_owned());
        }
        // The stock labels begin with emoji, which the editor's fonts lack.
        let labels = dialog.labels_mut();
        for (label, icon) in [
            (&mut labels.home_dir, icons::HOUSE),
            (&mut labels.desktop_dir, icons::DESKTOP),
            (&mut labels.documents_dir, icons::FILES),
            (&mut labels.downloads_dir, icons::DOWNLOAD_SIMPLE),
            (&mut labels.audio_dir, icons::SPEAKER_HIGH),
            (&mut labels.pictures_dir, icons::IMAGE),
            (&mut labels.videos_dir, icons::FILM_STRIP),
            (&mut labels.reload, icons::ARROWS_CLOCKWISE),
            (&mut labels.working_directory, icons::TERMINAL_WINDOW),
            (&mut labels.select_all, icons::SELECTION_ALL),
            (&mut labels.pin_folder, icons::PUSH_PIN),
            (&mut labels.unpin_folder, icons::PUSH_PIN_SLASH),
            (&mut labels.rename_pinned_folder, icons::PENCIL_SIMPLE),
        ] {
            let words = label.trim_start_matches(|it: char| !it.is_ascii_alphabetic());
            *label = format!("{icon}  {words}");
        }
        (labels.open_button, labels.cancel_button) = ("Choose".into(), "Cancel".into());
        Self(Box::new(dialog))
    }

    /// Draws it, and returns what was chosen once it is over, which is nothing if it was cancelled.
    pub(crate) fn show(&mut self, ctx: &egui::Context) -> Option<Vec<PathBuf>> {
        self.0.config_mut().modal_overlay_color = Palette::of(ctx.theme()).shadow;
        match self.0.update(ctx).state() {
            DialogState::Open => None,
            DialogState::Picked(path) => Some(vec![path.clone()]),
            DialogState::PickedMultiple(paths) => Some(paths.clone()),
            DialogState::Closed | DialogState::Cancelled => Some(Vec::new()),
        }
    }

    /// Makes it a dialog that runs `accept` if anything is chosen.
    pub fn then(mut self, mut accept: impl FnMut(&mut Context, Vec<PathBuf>)) -> impl Modal {
        move |ctx: &egui::Context, cx: &mut Context| {
            let chosen = self.show(ctx);
            let flow = Flow::closed_if(chosen.is_some());
            if let Some(paths) = chosen.filter(|paths| !paths.is_empty()) {
                accept(cx, paths);
            }
            flow
        }
    }
}
