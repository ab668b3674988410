//! Asking where to export to, and showing what was made.

use std::{cell::RefCell, path::Path, rc::Rc};

use dunlin_core::export::{self, ExportOptions, Report};
use egui::{ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use super::{EXPORT, finish};
use crate::{
    Context, actions,
    dialogs::{Chooser, Flow, Modal, entered, folder_field, list, project_settings::Draft},
    shell::Stored,
    theme::{Tone, icons},
    widgets::{Button, Checkbox, Dialog, Segment, TextInput, dialog_buttons, notice, segmented},
    words::{bytes, count, sentence},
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
    /// Empty for the one that is found or built.
    player: String,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            folder: "export".to_owned(),
            debug: false,
            zip: false,
            target: String::new(),
            player: String::new(),
        }
    }
}

/// A field that holds a path, and can be browsed for.
#[derive(Clone, Copy)]
enum Browse {
    Folder,
    Player,
}

struct Form {
    stored: Rc<RefCell<Stored<Choices>>>,
    settings: Draft,
    on_settings: bool,
    refusal: Option<String>,
}

pub(super) fn open(cx: &mut Context) {
    let stored = Stored::load(Some(cx.session.project().private().join("export.ron")));
    let settings = Draft::of(cx);
    cx.dialog(Form {
        stored: Rc::new(RefCell::new(stored)),
        settings,
        on_settings: false,
        refusal: None,
    });
}

impl Modal for Form {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let mut stored = self.stored.borrow_mut();
        let choices = &mut stored.value;
        let unsaved = cx.unsaved().count();
        let mut browse = None;
        let shown = Dialog::new("Export the game").width(480.0).show(ctx, |ui| {
            let pages = [
                Segment::new(false, "Output"),
                Segment::new(true, "Title, window and files"),
            ];
            let page = ui.horizontal(|ui| segmented(ui, &self.on_settings, pages));
            self.on_settings = page.inner.unwrap_or(self.on_settings);
            // One height for both pages, so that their tabs stay under the pointer.
            let height = (ctx.content_rect().height() - 260.0).clamp(96.0, 364.0);
            let area = ScrollArea::vertical()
                .id_salt(self.on_settings)
                .auto_shrink(false)
                .max_height(height)
                .min_scrolled_height(height);
            area.show(ui, |ui| {
                if self.on_settings {
                    ui.weak("These are saved in the project's settings.");
                    self.settings.show_for_export(ui, cx);
                } else {
                    browse = output_fields(ui, choices);
                }
            });
            if unsaved > 0 {
                let text = format!("{} will be saved first.", count(unsaved, "document"));
                notice(ui, Tone::Info, &text, |_| ());
            }
            if let Some(refusal) = &self.refusal {
                notice(ui, Tone::Error, refusal, |_| ());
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
                // Among the settings, Enter only ends the typing in a field.
                let accepted = accepted || (empty.is_none() && !self.on_settings && entered(ui));
                (accepted, ui.add(Button::new("Cancel")).clicked())
            })
        });
        let (accepted, cancelled) = shown.inner;
        if let Some(field) = browse {
            let root = cx.session.project().root();
            let chooser = match field {
                Browse::Folder => {
                    Chooser::folder("Export to", Some(root.join(choices.folder.trim())))
                }
                Browse::Player => {
                    Chooser::file("The player to ship", Some(root.join(choices.player.trim())))
                }
            };
            let stored = self.stored.clone();
            cx.dialog(chooser.then(move |_, paths| {
                let choices = &mut stored.borrow_mut().value;
                let chosen = paths[0].display().to_string();
                match field {
                    Browse::Folder => choices.folder = chosen,
                    Browse::Player => choices.player = chosen,
                }
            }));
        } else if accepted {
            self.refusal = self.settings.save(cx).err();
            if self.refusal.is_none() && actions::save_all(cx) {
                start(cx, choices);
                stored.save();
            }
        }
        Flow::closed_if((accepted && self.refusal.is_none()) || cancelled || shown.dismissed)
    }
}

fn output_fields(ui: &mut Ui, choices: &mut Choices) -> Option<Browse> {
    ui.label("Writes a folder that runs by itself, with everything that the start scene uses.");
    ui.weak("Folder, relative to the project");
    let folder = folder_field(ui, "Export folder", &mut choices.folder);
    ui.weak("System to run on");
    let example = "This one, or a Rust target such as x86_64-pc-windows-gnu";
    ui.add(TextInput::new("Target system", &mut choices.target).hint(example));
    ui.weak("A prebuilt player for that system, if it is not to be built here");
    let player = folder_field(ui, "Prebuilt player", &mut choices.player);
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
    folder
        .then_some(Browse::Folder)
        .or(player.then_some(Browse::Player))
}

fn start(cx: &mut Context, choices: &Choices) {
    let project = cx.session.project().clone();
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let mut options = ExportOptions::new(project.root().join(choices.folder.trim()));
    (options.debug, options.zip) = (choices.debug, choices.zip);
    options.trusted = cx.session.extensions().is_trusted();
    options.target = given(&choices.target);
    options.player = given(&choices.player).map(|file| project.root().join(file));
    let work = move |progress: &_| export::export(&project, &options, progress);
    cx.jobs
        .start(EXPORT, "Exporting the game", work, |cx, outcome| {
            // Problems lists open documents, so those that stopped the export are opened for it.
            for problem in &outcome.problems {
                if let Some(dunlin_data::SourceFile::Asset(file)) = &problem.file {
                    cx.session.open_document(file).ok();
                }
            }
            let warnings =
                Vec::from_iter(outcome.problems.iter().map(|it| sentence(&it.to_string())));
            if let Some(report) = finish(cx, outcome) {
                cx.log.tell(
                    Tone::Success,
                    &format!("Exported {}", report.executable.display()),
                );
                let sizes = sizes(&report);
                cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
                    show_report(ctx, cx, &report, &sizes, &warnings)
                });
            }
        });
}

/// The size of each thing that was made, in words.
fn sizes(report: &Report) -> String {
    let size = |file: &Path| bytes(file.metadata().map_or(0, |about| about.len()));
    let archive = report.archive.as_deref().map(size);
    format!(
        "Executable: {}  ·  {}Pack: {} in {}",
        size(&report.executable),
        archive
            .map(|size| format!("Zip archive: {size}  ·  "))
            .unwrap_or_default(),
        bytes(report.files.iter().map(|file| file.bytes).sum()),
        count(report.files.len(), "file"),
    )
}

fn show_report(
    ctx: &egui::Context,
    cx: &mut Context,
    report: &Report,
    sizes: &str,
    warnings: &[String],
) -> Flow {
    let shown = Dialog::new("The game is exported")
        .width(720.0)
        .show(ctx, |ui| {
            notice(
                ui,
                Tone::Success,
                &report.executable.display().to_string(),
                |_| (),
            );
            if let [first, rest @ ..] = warnings {
                let text = match rest.len() {
                    0 => first.clone(),
                    more => format!("{first}. The console has {more} more."),
                };
                notice(ui, Tone::Warning, &text, |_| ());
            }
            ui.weak(sizes);
            list(ui, &report.files, |file| {
                format!(
                    "{}  ·  {}  ·  {}",
                    file.path,
                    bytes(file.bytes),
                    file.reason()
                )
            });
            if !report.left_out.is_empty() {
                let files = count(report.left_out.len(), "file");
                ui.weak(format!("Left out: {files} that no scene and no code names"));
                ui.push_id("left out", |ui| {
                    list(ui, &report.left_out, ToString::to_string)
                });
            }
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
