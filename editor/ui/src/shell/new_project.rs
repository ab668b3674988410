//! The launcher's form for a new project.

use std::path::{Path, PathBuf};

use dunlin_core::{
    Result,
    scaffold::{self, Template},
};
use egui::{Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::{
    dialogs::{Chooser, folder_field},
    theme::{font, icons, palette, space},
    widgets::{Button, Checkbox, TextInput, dialog_buttons, paint},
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

pub(super) struct NewProject {
    name: String,
    location: String,
    template: usize,
    rust: bool,
    chooser: Option<Chooser>,
}

impl Default for NewProject {
    fn default() -> Self {
        let folder = std::env::home_dir().or_else(|| std::env::current_dir().ok());
        Self {
            name: "My Game".to_owned(),
            location: folder.unwrap_or_default().display().to_string(),
            template: 0,
            rust: false,
            chooser: None,
        }
    }
}

impl NewProject {
    /// Returns the project's folder, in the frame that makes it.
    pub fn show(&mut self, ui: &mut Ui, room: Vec2) -> Option<Result<PathBuf>> {
        if let Some(mut chosen) = self.chooser.as_mut().and_then(|it| it.show(ui.ctx())) {
            self.chooser = None;
            if let Some(folder) = chosen.pop() {
                self.location = folder.display().to_string();
            }
        }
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
                    let chooser = Chooser::folder("Where the project goes", Some(self.place()));
                    self.chooser = Some(chooser);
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
        let folder = self.place().join(self.name.trim());
        let made = scaffold::new_project(&folder, TEMPLATES[self.template].0, self.rust);
        Some(made.map(|project| project.root().to_owned()))
    }

    /// The location, in which `~` stands for the user's folder as it does in a shell.
    fn place(&self) -> PathBuf {
        let typed = Path::new(self.location.trim());
        match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.to_owned(),
        }
    }

    fn refusal(&self) -> Option<&'static str> {
        let name = self.name.trim();
        if name.is_empty() || self.location.trim().is_empty() {
            Some("Give the project a name and a location")
        } else if name.contains(['/', '\\']) || name.starts_with('.') {
            Some("The name is that of a folder, so it has no slash and starts with no dot")
        } else if !self.place().has_root() {
            Some("Give the whole path of the location, or browse for it")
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
}
