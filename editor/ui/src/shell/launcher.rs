//! What the window shows while no project is open: recent projects, and a form for a new one.

use std::path::{Path, PathBuf};

use dunlin_core::{Result, extensions::Memory};
use dunlin_data::{Diagnostic, ProjectFile};
use egui::{
    Align, CentralPanel, Frame, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, Vec2, vec2,
};

use super::new_project::NewProject;
use crate::{
    dialogs::Chooser,
    preferences::Preferences,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{Button, ListRow, RowIcon, dialog_buttons, empty_state, notice, paint},
    words::sentence,
};

const CARD_HEIGHT: f32 = 360.0;

#[derive(Default)]
pub(crate) struct Launcher {
    form: NewProject,
    failure: Option<String>,
    chooser: Option<Chooser>,
}

impl Launcher {
    pub fn failed(problem: &Diagnostic) -> Self {
        Self {
            failure: Some(sentence(&problem.to_string())),
            ..Self::default()
        }
    }

    /// Returns the project to open. `home` is the folder of the user's settings.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        preferences: &mut Preferences,
        home: Option<&Path>,
    ) -> Option<PathBuf> {
        let dropped = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        let page = CentralPanel::no_frame().frame(Frame::new().fill(palette(ui).backdrop));
        let chosen = page.show(ui, |ui| {
            let window = ui.max_rect().size();
            let area = ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| {
                let width = (window.x - 2.0 * space::XL).clamp(size::ROW, 860.0);
                let corner = vec2(
                    window.x - width,
                    (window.y - CARD_HEIGHT - 130.0).max(space::XL),
                ) / 2.0;
                let rect = Rect::from_min_size(ui.cursor().min + corner, vec2(width, window.y));
                let builder = UiBuilder::new().max_rect(rect);
                ui.scope_builder(builder, |ui| self.page(ui, preferences, home))
                    .inner
            })
            .inner
        });
        chosen.inner.or(dropped).or_else(|| self.choose(ui.ctx()))
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        preferences: &mut Preferences,
        home: Option<&Path>,
    ) -> Option<PathBuf> {
        let palette = palette(ui);
        ui.spacing_mut().item_spacing = vec2(space::L, space::S);
        ui.horizontal(|ui| {
            let (_, mark) = ui.allocate_space(vec2(44.0, 44.0));
            ui.painter().rect_filled(mark, 10, palette.accent);
            paint::icon(ui, mark.center(), icons::BIRD, 28.0, palette.on_accent);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let title = RichText::new("Dunlin").font(font::semibold(ui.ctx(), 22.0));
                ui.label(title.color(palette.text_strong));
                ui.weak(concat!(
                    "A scene editor for Bevy, version ",
                    env!("CARGO_PKG_VERSION")
                ));
            });
        });
        ui.add_space(space::S);
        if let Some(failure) = &self.failure {
            notice(ui, Tone::Error, failure, |_| ());
        }
        ui.columns_const(|[left, right]| {
            let recent = card(left, "Recent projects", |ui| self.recent(ui, preferences));
            let made = card(right, "New project", |ui| self.form.show(ui, room(ui)));
            recent.or_else(|| self.welcome(made?, home))
        })
    }

    /// A project that the user has just made has no one else's code in it, so it is trusted.
    fn welcome(&mut self, made: Result<PathBuf>, home: Option<&Path>) -> Option<PathBuf> {
        self.failure = made.as_ref().err().map(|it| sentence(&it.message));
        let project = made.ok()?;
        if let Some(Err(error)) = home.map(|home| Memory::of(home, &project).set_trusted(true)) {
            tracing::warn!("the project is not trusted: {error}");
        }
        Some(project)
    }

    fn recent(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<PathBuf> {
        let (mut chosen, mut forgotten) = (None, None);
        let room = room(ui);
        ui.allocate_ui(room, |ui| {
            ui.set_min_size(room);
            ui.spacing_mut().item_spacing.y = 0.0;
            if preferences.recent_projects.is_empty() {
                let hint = "Make one on the right, or open a folder that has a dunlin.ron.";
                empty_state(ui, icons::FOLDERS, "No projects yet", hint);
            }
            for folder in &preferences.recent_projects {
                let found = folder.join(ProjectFile::NAME).exists();
                let name = folder
                    .file_name()
                    .unwrap_or(folder.as_os_str())
                    .to_string_lossy();
                let place = folder.parent().unwrap_or(folder).to_string_lossy();
                let forget = format!("Remove {name} from this list");
                let row = ListRow::new(folder, &name)
                    .icon(icons::FOLDER)
                    .detail(if found { &place } else { "not found" })
                    .dimmed(!found)
                    .trailing(RowIcon::new(icons::X, &forget).only_on_hover(true))
                    .show(ui);
                if row.trailing.is_some() {
                    forgotten = Some(folder.clone());
                } else if row.response.clicked() {
                    chosen = Some(folder.clone());
                }
            }
        });
        preferences
            .recent_projects
            .retain(|folder| Some(folder) != forgotten.as_ref());
        let open = Button::new("Open a project…").icon(icons::FOLDER_OPEN);
        if dialog_buttons(ui, |ui| ui.add(open)).clicked() {
            let last = preferences.recent_projects.first();
            let beside = last.and_then(|last| last.parent()).map(Path::to_owned);
            self.chooser = Some(Chooser::folder(
                "Open a project",
                beside.or_else(std::env::home_dir),
            ));
        }
        chosen
    }

    fn choose(&mut self, ctx: &egui::Context) -> Option<PathBuf> {
        let mut chosen = self.chooser.as_mut()?.show(ctx)?;
        self.chooser = None;
        chosen.pop()
    }
}

/// The room in a card, above its buttons.
fn room(ui: &Ui) -> Vec2 {
    vec2(
        ui.available_width(),
        CARD_HEIGHT - 2.0 * (size::ROW + space::M),
    )
}

fn card<R>(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = palette(ui);
    let frame = Frame::new()
        .fill(palette.surface)
        .corner_radius(size::RADIUS_LARGE);
    let shown = frame.inner_margin(space::L).show(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.label(
                RichText::new(title)
                    .font(font::heading(ui.ctx()))
                    .color(palette.text_strong),
            );
            ui.add_space(space::XS);
            content(ui)
        })
    });
    shown.inner.inner
}
