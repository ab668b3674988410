//! The settings in `dunlin.ron`.

use dunlin_core::commands::ProjectConfigure;
use dunlin_data::{AssetKind, AssetPath, Filter, ProjectFile};
use egui::{ScrollArea, Ui};
use serde_json::Value as Json;

use super::{
    Flow, Modal, asset_choice, input_settings,
    preferences::{checkbox, dropdown},
};
use crate::{
    Context,
    shell::press,
    theme::Tone,
    widgets::{
        Button, Choice, Dialog, NumberField, Picker, PickerField, PropertyRow, Segment, TextField,
        caption, dialog_buttons, notice, segmented,
    },
    words::sentence,
};

/// The settings while a dialog edits them.
pub(crate) struct Draft {
    opened_with: ProjectFile,
    edited: ProjectFile,
    /// The last state that was complete, and not the middle of a drag.
    settled: ProjectFile,
    done: Vec<ProjectFile>,
    undone: Vec<ProjectFile>,
}

impl Draft {
    pub(crate) fn of(cx: &Context) -> Self {
        let settings = cx.session.project().settings();
        Self {
            opened_with: settings.clone(),
            edited: settings.clone(),
            settled: settings.clone(),
            done: Vec::new(),
            undone: Vec::new(),
        }
    }

    /// Makes a step of what has just been changed, and answers the keys of Undo and Redo.
    fn follow_history(&mut self, ui: &Ui, cx: &Context) {
        if ui.input(|input| input.pointer.any_down()) {
            return;
        }
        if self.edited != self.settled {
            let before = std::mem::replace(&mut self.settled, self.edited.clone());
            self.done.push(before);
            self.undone.clear();
        }
        // Text that is being typed has its own undo.
        if ui.ctx().text_edit_focused() {
            return;
        }
        let is_pressed = |id: &str| {
            let action = cx.actions.iter().find(|action| action.id == id);
            let keys = action.map(|action| action.keys(cx)).unwrap_or_default();
            let is_one = |event| press(event).is_some_and(|(it, _)| keys.contains(&it));
            ui.input(|input| input.events.clone()).iter().any(is_one)
        };
        let (from, to) = match (is_pressed("edit.undo"), is_pressed("edit.redo")) {
            (true, _) => (&mut self.done, &mut self.undone),
            (_, true) => (&mut self.undone, &mut self.done),
            _ => return,
        };
        if let Some(state) = from.pop() {
            self.edited = state.clone();
            to.push(std::mem::replace(&mut self.settled, state));
        }
    }

    /// Shows the rows that decide how an export looks and what it holds.
    pub(crate) fn show_for_export(&mut self, ui: &mut Ui, cx: &Context) {
        self.follow_history(ui, cx);
        ui.spacing_mut().item_spacing.y = 0.0;
        game_fields(ui, cx, &mut self.edited);
        export_fields(ui, &mut self.edited);
    }

    /// Writes what has changed to `dunlin.ron`, or says why not.
    pub(crate) fn save(&mut self, cx: &mut Context) -> Result<(), String> {
        let json = |settings| serde_json::to_value(settings).unwrap_or_default();
        let settings = difference(&json(&self.opened_with), &json(&self.edited));
        if settings.is_empty() {
            return Ok(());
        }
        let saved = cx.session.run(ProjectConfigure { settings });
        cx.problems.recheck_project();
        saved.map_err(|problem| sentence(&problem.to_string()))?;
        *self = Self::of(cx);
        Ok(())
    }
}

struct Form {
    draft: Draft,
    on_input: bool,
    refusal: Option<String>,
}

pub(crate) fn open(cx: &mut Context) {
    let draft = Draft::of(cx);
    cx.dialog(Form {
        draft,
        on_input: false,
        refusal: None,
    });
}

impl Modal for Form {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let shown = Dialog::new("Project settings")
            .width(520.0)
            .show(ctx, |ui| {
                self.draft.follow_history(ui, cx);
                let pages = [Segment::new(false, "General"), Segment::new(true, "Input")];
                let page = ui.horizontal(|ui| segmented(ui, &self.on_input, pages));
                self.on_input = page.inner.unwrap_or(self.on_input);
                let height = ctx.content_rect().height() - 240.0;
                let area = ScrollArea::vertical()
                    .id_salt(self.on_input)
                    .max_height(height)
                    .min_scrolled_height(height);
                let edited = &mut self.draft.edited;
                area.show(ui, |ui| match self.on_input {
                    true => input_settings::show(ui, &mut edited.input, &mut self.refusal),
                    false => fields(ui, cx, edited),
                });
                if let Some(refusal) = &self.refusal {
                    notice(ui, Tone::Error, refusal, |_| ());
                }
                dialog_buttons(ui, |ui| {
                    let save = ui.add(Button::primary("Save settings")).clicked();
                    (save, ui.add(Button::new("Cancel")).clicked())
                })
            });
        let (save, cancel) = shown.inner;
        if save {
            self.refusal = self.draft.save(cx).err();
        }
        Flow::closed_if((save && self.refusal.is_none()) || cancel || shown.dismissed)
    }
}

/// Only what the user has changed, so that what a pull has changed meanwhile stays.
fn difference(old: &Json, new: &Json) -> serde_json::Map<String, Json> {
    let changed = new
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, new)| old[*key] != **new);
    let patch = changed.map(|(key, new)| match new {
        Json::Object(_) => (key.clone(), difference(&old[key], new).into()),
        _ => (key.clone(), new.clone()),
    });
    let keys = old.as_object().into_iter().flat_map(serde_json::Map::keys);
    let removed = keys.filter(|key| new.get(key).is_none());
    patch
        .chain(removed.map(|key| (key.clone(), Json::Null)))
        .collect()
}

fn fields(ui: &mut Ui, cx: &Context, settings: &mut ProjectFile) {
    ui.spacing_mut().item_spacing.y = 0.0;
    game_fields(ui, cx, settings);

    caption(ui, "Images");
    let names = ["Linear, for painted art", "Nearest, for pixel art"];
    let now = usize::from(settings.images.filter == Filter::Nearest);
    if let Some(chosen) = dropdown(ui, "Filter", &names, now) {
        settings.images.filter = [Filter::Linear, Filter::Nearest][chosen];
    }

    export_fields(ui, settings);
}

fn game_fields(ui: &mut Ui, cx: &Context, settings: &mut ProjectFile) {
    caption(ui, "Game");
    if let Some(name) = text(ui, "Name", &settings.name, "").filter(|name| !name.is_empty()) {
        settings.name = name;
    }
    asset(
        ui,
        cx,
        "Start scene",
        AssetKind::Scene,
        &mut settings.start_scene,
    );

    caption(ui, "Window");
    let window = &mut settings.window;
    optional_text(ui, "Title", &mut window.title, &settings.name);
    asset(ui, cx, "Icon", AssetKind::Image, &mut window.icon);
    for (label, pixels) in [("Width", &mut window.width), ("Height", &mut window.height)] {
        let field = NumberField::new(label, *pixels).unit("px").range(1..=16384);
        *pixels = PropertyRow::new(label)
            .show(ui, |ui| field.show(ui))
            .inner
            .value()
            .unwrap_or(*pixels);
    }
    checkbox(ui, "Resizable", &mut window.resizable);
    checkbox(ui, "Scale to fit", &mut window.scale_to_fit);
    checkbox(ui, "Full screen", &mut window.fullscreen);
    checkbox(ui, "Vertical sync", &mut window.vsync);
}

fn export_fields(ui: &mut Ui, settings: &mut ProjectFile) {
    caption(ui, "Export");
    optional_text(ui, "Version", &mut settings.export.version, "None");
    let patterns = settings.export.include.join("; ");
    if let Some(patterns) = text(ui, "Also include", &patterns, "music/*.ogg; levels/**") {
        let patterns = patterns
            .split(';')
            .map(str::trim)
            .filter(|pattern| !pattern.is_empty());
        settings.export.include = patterns.map(str::to_owned).collect();
    }
}

fn text(ui: &mut Ui, label: &str, value: &str, hint: &str) -> Option<String> {
    let row =
        PropertyRow::new(label).show(ui, |ui| TextField::new(label, value).hint(hint).show(ui));
    row.inner.committed().map(|text| text.trim().to_owned())
}

fn optional_text(ui: &mut Ui, label: &str, value: &mut Option<String>, hint: &str) {
    if let Some(typed) = text(ui, label, value.as_deref().unwrap_or_default(), hint) {
        *value = Some(typed).filter(|typed| !typed.is_empty());
    }
}

fn asset(ui: &mut Ui, cx: &Context, label: &str, kind: AssetKind, value: &mut Option<AssetPath>) {
    let row = PropertyRow::new(label).show(ui, |ui| {
        let field =
            PickerField::new(label, value.as_ref().map_or("None", AssetPath::as_str)).show(ui);
        Picker::new("Search files").popup(&field, || {
            let files = cx.session.assets().of_kind(kind);
            let files = files.map(|file| asset_choice(Some(file.clone()), file));
            [Choice::new(None, "None")]
                .into_iter()
                .chain(files)
                .collect()
        })
    });
    if let Some(picked) = row.inner {
        *value = picked;
    }
}
