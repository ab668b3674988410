//! Help > Plugins, and the question whether to trust a project.

use dunlin_core::{
    commands::PluginEnable,
    extensions::{Entry, Need, Origin, State, diagnostic},
    game,
};
use egui::{Label, RichText, ScrollArea, Ui, vec2};

use crate::{
    Context,
    dialogs::{Confirm, Flow, Modal},
    theme::{Tone, font, icons, palette, size, space},
    widgets::{
        Button, Checkbox, Dialog, ListRow, PropertyRow, dialog_buttons, empty_state, notice,
    },
};

const HEIGHT: f32 = 340.0;

/// Asks whether the project may run its own code, if it has any and is not trusted yet. Returns whether it asked.
pub(crate) fn ask_for_trust(cx: &mut Context) -> bool {
    let extensions = cx.session.extensions();
    let own = extensions
        .list()
        .filter(|entry| entry.origin() == Origin::Project);
    let mut code = game::own_code(cx.session.project());
    code.extend(own.map(|entry| entry.place().to_owned()));
    if extensions.is_trusted() || code.is_empty() {
        return false;
    }
    let text = "This project has code of its own, which can do whatever you can. Until you trust it, \
        none of that code is built, run or exported. Scenes can be edited either way.";
    let question = Confirm::new("Trust this project?", text, "Trust and run", |cx| {
        set_trusted(cx, true)
    });
    cx.dialog(question.details(code).danger());
    true
}

fn set_trusted(cx: &mut Context, trusted: bool) {
    let outcome = cx
        .session
        .with_extensions(|driver| driver.set_trusted(trusted));
    cx.report(outcome.map_err(diagnostic));
}

/// The list of extensions, with the details of one.
#[derive(Default)]
pub(super) struct Manager {
    /// The id and place of the one that is shown, which together outlast a change of order.
    chosen: Option<(String, String)>,
}

impl Modal for Manager {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        let shown = Dialog::new("Plugins").width(720.0).show(ctx, |ui| {
            if let Some((plugin, enabled)) = self.contents(ui, cx) {
                cx.run(PluginEnable { plugin, enabled });
            }
            dialog_buttons(ui, |ui| {
                let closed = ui.add(Button::primary("Close")).clicked();
                let trusted = cx.session.extensions().is_trusted();
                let label = if trusted {
                    "Stop trusting this project"
                } else {
                    "Trust this project"
                };
                let switch = Button::new(label).tooltip(
                    "Only a trusted project runs its own extensions, crate and prebuilt players.",
                );
                if ui.add(switch).clicked() {
                    set_trusted(cx, !trusted);
                }
                closed
            })
        });
        Flow::closed_if(shown.inner || shown.dismissed)
    }
}

impl Manager {
    /// Returns the extension whose switch was thrown, and which way.
    fn contents(&mut self, ui: &mut Ui, cx: &Context) -> Option<(String, bool)> {
        let mut entries: Vec<_> = cx.session.extensions().list().collect();
        entries.sort_by_key(|entry| name(entry).to_lowercase());
        let key = |entry: &Entry| (entry.id().to_owned(), entry.place().to_owned());
        let chosen = entries
            .iter()
            .find(|entry| Some(key(entry)) == self.chosen)
            .or(entries.first());
        let Some(&chosen) = chosen else {
            let hint = "`dunlin plugin new` makes one.";
            ui.allocate_ui(vec2(ui.available_width(), 160.0), |ui| {
                empty_state(ui, icons::PUZZLE_PIECE, "No extensions", hint)
            });
            return None;
        };
        let side = |ui: &mut Ui, id: &str, width: f32, content: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout(
                vec2(width, HEIGHT),
                egui::Layout::top_down(egui::Align::Min),
                |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ScrollArea::vertical()
                        .id_salt(id)
                        .auto_shrink(false)
                        .min_scrolled_height(HEIGHT)
                        .max_height(HEIGHT)
                        .show(ui, content);
                },
            );
        };
        let mut thrown = None;
        ui.horizontal_top(|ui| {
            side(ui, "list", 240.0, &mut |ui| {
                for entry in &entries {
                    let (icon, color) = mark(ui, entry);
                    let row = ListRow::new(key(entry), name(entry))
                        .icon(icon)
                        .icon_color(color)
                        .detail(entry.state().name());
                    if row
                        .selected(key(entry) == key(chosen))
                        .show(ui)
                        .response
                        .clicked()
                    {
                        self.chosen = Some(key(entry));
                    }
                }
            });
            ui.add_space(space::S);
            side(ui, "details", ui.available_width(), &mut |ui| {
                thrown = details(ui, chosen)
            });
        });
        thrown.map(|on| (chosen.id().to_owned(), on))
    }
}

fn name(entry: &Entry) -> &str {
    let name = entry.manifest().map(|manifest| manifest.name.as_str());
    name.filter(|name| !name.is_empty()).unwrap_or(entry.id())
}

fn mark(ui: &Ui, entry: &Entry) -> (&'static str, egui::Color32) {
    match (entry.error(), entry.state()) {
        (Some(_), _) => (Tone::Error.icon(), palette(ui).tone(Tone::Error)),
        (None, State::Running) => (Tone::Success.icon(), palette(ui).tone(Tone::Success)),
        (None, _) => (icons::MINUS_CIRCLE, palette(ui).text_weak),
    }
}

/// Returns the new position of the switch, if it was thrown.
fn details(ui: &mut Ui, entry: &Entry) -> Option<bool> {
    let prose = |ui: &mut Ui, text: RichText| {
        egui::Frame::NONE
            .inner_margin(vec2(space::S, space::XS))
            .show(ui, |ui| ui.add(Label::new(text).wrap()));
    };
    prose(ui, RichText::new(name(entry)).font(font::heading(ui.ctx())));
    if let Some(manifest) = entry
        .manifest()
        .filter(|manifest| !manifest.description.is_empty())
    {
        prose(ui, RichText::new(&manifest.description));
    }
    if let Some(error) = entry.error() {
        notice(ui, Tone::Error, &crate::words::sentence(error), |_| ());
    }
    ui.add_space(size::ROW / 3.0);
    let thrown = entry.manifest().and_then(|_| {
        let switch = Checkbox::new("Enabled in this project", entry.state() != State::Disabled);
        PropertyRow::new("Enabled")
            .show(ui, |ui| switch.show(ui).committed())
            .inner
    });
    let mut facts = vec![
        ("State", entry.state().name().to_owned()),
        ("Id", entry.id().to_owned()),
    ];
    if let Some(manifest) = entry.manifest() {
        facts.push(("Vendor", manifest.vendor.clone()));
        facts.push(("Version", manifest.version.to_string()));
        facts.push(("Compatible back to", manifest.compat_version().to_string()));
        facts.extend(manifest.dependencies.iter().map(|other| {
            let label = if other.kind == Need::Optional {
                "Can use"
            } else {
                "Needs"
            };
            (label, format!("{} {}", other.id, other.version))
        }));
    }
    facts.push(("From", entry.place().to_owned()));
    for (index, (label, fact)) in facts
        .iter()
        .enumerate()
        .filter(|(_, (_, fact))| !fact.is_empty())
    {
        PropertyRow::new(label).id_salt(index).show(ui, |ui| {
            ui.horizontal_centered(|ui| ui.add(Label::new(fact).truncate()))
        });
    }
    thrown
}
