//! Asking where to export to, and showing what was made.

use std::{cell::RefCell, path::PathBuf, rc::Rc};

use dunlin_core::export::{self, ExportOptions, Report};
use serde::{Deserialize, Serialize};

use super::{EXPORT, finish};
use crate::{
    Context, actions,
    dialogs::{Chooser, Flow, Modal, entered, folder_field, list},
    shell::Stored,
    theme::{Tone, icons},
    widgets::{Button, Checkbox, Dialog, TextInput, dialog_buttons, notice},
    words::{bytes, count},
};

/// The content of `.dunlin/export.ron`: what was chosen last time.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    folder: String,
    debug: bool,
    zip: bool,
    /// Empty for this system.
    target: String,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            folder: "export".to_owned(),
            debug: false,
            zip: false,
            target: String::new(),
        }
    }
}

struct Form(Rc<RefCell<Stored<Choices>>>);

pub(super) fn open(cx: &mut Context) {
    let stored = Stored::load(Some(cx.session.project().private().join("export.ron")));
    cx.dialog(Form(Rc::new(RefCell::new(stored))));
}

impl Modal for Form {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let mut stored = self.0.borrow_mut();
        let choices = &mut stored.value;
        let unsaved = cx.unsaved().count();
        let shown = Dialog::new("Export the game").width(480.0).show(ctx, |ui| {
            ui.label(
                "Writes a folder that runs by itself, with everything that the start scene uses.",
            );
            ui.weak("Folder, relative to the project");
            let browse = folder_field(ui, "Export folder", &mut choices.folder);
            ui.weak("System to run on");
            let example = "This one, or a Rust target such as x86_64-pc-windows-gnu";
            ui.add(TextInput::new("Target system", &mut choices.target).hint(example));
            for (label, value) in [
                (
                    "Development build: ready sooner, but slower and larger",
                    &mut choices.debug,
                ),
                ("Also make a zip archive", &mut choices.zip),
            ] {
                *value = Checkbox::new(label, *value)
                    .with_text()
                    .show(ui)
                    .value()
                    .unwrap_or(*value);
            }
            if unsaved > 0 {
                let text = format!("{} will be saved first.", count(unsaved, "document"));
                notice(ui, Tone::Info, &text, |_| ());
            }
            dialog_buttons(ui, |ui| {
                let empty = choices
                    .folder
                    .trim()
                    .is_empty()
                    .then_some("Choose a folder first");
                let words = if unsaved > 0 {
                    "Save and export"
                } else {
                    "Export now"
                };
                let accepted = ui
                    .add(Button::primary(words).disabled_because(empty))
                    .clicked();
                let accepted = accepted || (empty.is_none() && entered(ui));
                (browse, accepted, ui.add(Button::new("Cancel")).clicked())
            })
        });
        let (browse, accepted, cancelled) = shown.inner;
        let folder = cx.session.project().root().join(choices.folder.trim());
        if browse {
            let form = self.0.clone();
            cx.dialog(
                Chooser::folder("Export to", Some(folder)).then(move |_, folders| {
                    form.borrow_mut().value.folder = folders[0].display().to_string();
                }),
            );
        } else if accepted && actions::save_all(cx) {
            start(cx, folder, choices);
            stored.save();
        }
        Flow::closed_if(accepted || cancelled || shown.dismissed)
    }
}

fn start(cx: &mut Context, folder: PathBuf, choices: &Choices) {
    let project = cx.session.project().clone();
    let mut options = ExportOptions::new(folder);
    (options.debug, options.zip) = (choices.debug, choices.zip);
    options.target = Some(choices.target.trim().to_owned()).filter(|target| !target.is_empty());
    let work = move |progress: &_| export::export(&project, &options, progress);
    cx.jobs
        .start(EXPORT, "Exporting the game", work, |cx, outcome| {
            // Problems lists open documents, so those that stopped the export are opened for it.
            for problem in &outcome.problems {
                if let Some(dunlin_data::SourceFile::Asset(file)) = &problem.file {
                    cx.session.open_document(file).ok();
                }
            }
            if let Some(report) = finish(cx, outcome) {
                cx.log.tell(
                    Tone::Success,
                    &format!("Exported {}", report.executable.display()),
                );
                cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
                    show_report(ctx, cx, &report)
                });
            }
        });
}

fn show_report(ctx: &egui::Context, cx: &mut Context, report: &Report) -> Flow {
    let shown = Dialog::new("The game is exported")
        .width(480.0)
        .show(ctx, |ui| {
            notice(
                ui,
                Tone::Success,
                &report.executable.display().to_string(),
                |_| (),
            );
            let size = report.files.iter().map(|file| file.bytes).sum();
            ui.weak(format!(
                "{}, {}",
                count(report.files.len(), "file"),
                bytes(size)
            ));
            list(ui, &report.files, |file| {
                format!("{}  ·  {}", file.path, bytes(file.bytes))
            });
            dialog_buttons(ui, |ui| {
                let done = ui.add(Button::primary("Done")).clicked() || entered(ui);
                if ui
                    .add(Button::new("Open the folder").icon(icons::FOLDER_OPEN))
                    .clicked()
                    && let Some(folder) = report.executable.parent()
                {
                    cx.open_outside(folder);
                }
                done
            })
        });
    Flow::closed_if(shown.inner || shown.dismissed)
}
