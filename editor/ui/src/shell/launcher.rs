//! What the window shows while no project is open: recent projects, and a form for a new one.

use std::path::{Path, PathBuf};

use dunlin_core::scaffold::{self, Template};
use dunlin_data::{Diagnostic, ProjectFile};
use egui::{
    Align, CentralPanel, Frame, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder,
    WidgetInfo, WidgetType, vec2,
};

use crate::{
    dialogs::{Chooser, folder_field},
    preferences::Preferences,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{
        Button, Checkbox, ListRow, RowIcon, TextInput, dialog_buttons, empty_state, notice, paint,
    },
    words::sentence,
};

const TEMPLATES: [(Template, &str, &str, &str); 3] = [
    (
        Template::TwoD,
        icons::SHAPES,
        "2D",
        "A 2D camera and a small landscape of shapes",
    ),
    (
        Template::ThreeD,
        icons::CUBE,
        "3D",
        "A 3D camera, a sun, and some shapes on a floor",
    ),
    (
        Template::Empty,
        icons::CIRCLE_DASHED,
        "Empty",
        "One scene with nothing in it",
    ),
];

const CARD_HEIGHT: f32 = 360.0;

enum Purpose {
    Open,
    Location,
}

pub(crate) struct Launcher {
    name: String,
    location: String,
    template: usize,
    rust: bool,
    failure: Option<String>,
    chooser: Option<(Purpose, Chooser)>,
}

impl Default for Launcher {
    fn default() -> Self {
        let folder = std::env::home_dir().or_else(|| std::env::current_dir().ok());
        Self {
            name: "My Game".to_owned(),
            location: folder.unwrap_or_default().display().to_string(),
            template: 0,
            rust: false,
            failure: None,
            chooser: None,
        }
    }
}

impl Launcher {
    pub fn failed(problem: &Diagnostic) -> Self {
        Self {
            failure: Some(sentence(&problem.to_string())),
            ..Self::default()
        }
    }

    /// Returns the project to open.
    pub fn show(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<PathBuf> {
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
                ui.scope_builder(builder, |ui| self.page(ui, preferences))
                    .inner
            })
            .inner
        });
        chosen.inner.or(dropped).or_else(|| self.choose(ui.ctx()))
    }

    fn page(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<PathBuf> {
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
            recent.or(card(right, "New project", |ui| self.form(ui)))
        })
    }

    fn recent(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<PathBuf> {
        let (mut chosen, mut forgotten) = (None, None);
        let room = vec2(
            ui.available_width(),
            CARD_HEIGHT - 2.0 * (size::ROW + space::M),
        );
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
            let beside = preferences
                .recent_projects
                .first()
                .and_then(|last| last.parent());
            let start = beside.unwrap_or(Path::new(&self.location)).to_owned();
            self.chooser = Some((
                Purpose::Open,
                Chooser::folder("Open a project", Some(start)),
            ));
        }
        chosen
    }

    fn form(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let room = vec2(
            ui.available_width(),
            CARD_HEIGHT - 2.0 * (size::ROW + space::M),
        );
        let (refusal, entered) = ui
            .allocate_ui(room, |ui| {
                ui.set_min_size(room);
                ui.spacing_mut().item_spacing.x = space::S;
                ui.columns_const(|columns: &mut [Ui; 3]| {
                    for (index, ui) in columns.iter_mut().enumerate() {
                        self.template_card(ui, index);
                    }
                });
                ui.weak(TEMPLATES[self.template].3);
                ui.add_space(space::XS);
                ui.label("Name");
                let name = ui.add(TextInput::new("Project name", &mut self.name));
                ui.label("Location");
                if folder_field(ui, "Project location", &mut self.location) {
                    let chooser = Chooser::folder(
                        "Where the project goes",
                        Some(self.location.clone().into()),
                    );
                    self.chooser = Some((Purpose::Location, chooser));
                }
                ui.add_space(space::XS);
                let rust = Checkbox::new("Add a Rust crate for gameplay code", self.rust);
                self.rust = rust.with_text().show(ui).value().unwrap_or(self.rust);
                let entered =
                    name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
                (self.refusal(), entered)
            })
            .inner;
        let create = Button::primary("Create project").disabled_because(refusal);
        let clicked = dialog_buttons(ui, |ui| ui.add(create)).clicked();
        if !(clicked || (entered && refusal.is_none())) {
            return None;
        }
        let folder = Path::new(self.location.trim()).join(self.name.trim());
        let made = scaffold::new_project(&folder, TEMPLATES[self.template].0, self.rust);
        self.failure = made
            .as_ref()
            .err()
            .map(|problem| sentence(&problem.message));
        made.ok().map(|project| project.root().to_owned())
    }

    fn refusal(&self) -> Option<&'static str> {
        let name = self.name.trim();
        if name.is_empty() || self.location.trim().is_empty() {
            Some("Give the project a name and a location")
        } else if name.contains(['/', '\\']) || name.starts_with('.') {
            Some("The name is that of a folder, so it has no slash and starts with no dot")
        } else {
            None
        }
    }

    fn template_card(&mut self, ui: &mut Ui, index: usize) {
        let (palette, (_, icon, name, _)) = (palette(ui), TEMPLATES[index]);
        let (rect, card) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::click());
        let chosen = self.template == index;
        card.widget_info(|| WidgetInfo::selected(WidgetType::RadioButton, true, chosen, name));
        let (fill, ink) = match (chosen, card.hovered()) {
            (true, _) => (palette.selected, palette.text_strong),
            (false, true) => (palette.field_hovered, palette.text),
            (false, false) => (palette.field, palette.text_weak),
        };
        paint::fill(ui, rect, fill);
        if chosen {
            paint::outline(ui, rect, palette.accent);
        }
        paint::focus_ring(ui, &card);
        paint::icon(ui, rect.center() - vec2(0.0, space::M), icon, 28.0, ink);
        let under = rect.center() + vec2(0.0, 22.0);
        ui.painter()
            .text(under, egui::Align2::CENTER_CENTER, name, font::body(), ink);
        if card.clicked() {
            self.template = index;
        }
    }

    fn choose(&mut self, ctx: &egui::Context) -> Option<PathBuf> {
        let mut chosen = self.chooser.as_mut()?.1.show(ctx)?;
        match (self.chooser.take()?.0, chosen.pop()?) {
            (Purpose::Open, folder) => return Some(folder),
            (Purpose::Location, folder) => self.location = folder.display().to_string(),
        }
        None
    }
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
