//! The user's settings. Each takes effect at once.

use egui::{Event, Key, ScrollArea, ThemePreference, Ui};

use super::{Flow, Modal};
use crate::{
    Context,
    actions::{Action, Shortcut},
    preferences::{Preferences, Snapping},
    theme::{Tone, icons, palette, size},
    widgets::{
        Button, Checkbox, Dialog, Dropdown, ListRow, NumberField, PropertyRow, RowIcon,
        SearchField, Segment, caption, dialog_buttons, notice, segmented,
    },
};

#[derive(Default)]
struct Form {
    on_shortcuts: bool,
    query: String,
    /// The action whose new keys are awaited.
    listening: Option<String>,
    /// What the last change took from other actions.
    note: Option<String>,
}

pub(crate) fn open(cx: &mut Context) {
    cx.dialog(Form::default());
}

pub(crate) fn open_shortcuts(cx: &mut Context) {
    cx.dialog(Form {
        on_shortcuts: true,
        ..Form::default()
    });
}

impl Modal for Form {
    fn show(&mut self, ctx: &egui::Context, cx: &mut Context) -> Flow {
        self.listen(ctx, cx);
        let shown = Dialog::new("Preferences").width(520.0).show(ctx, |ui| {
            let pages = [
                Segment::new(false, "General"),
                Segment::new(true, "Shortcuts"),
            ];
            let page = ui
                .horizontal(|ui| segmented(ui, &self.on_shortcuts, pages))
                .inner;
            if let Some(page) = page {
                (self.on_shortcuts, self.listening) = (page, None);
            }
            let height = (ctx.content_rect().height() - 200.0).clamp(size::ROW * 3.0, 340.0);
            ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ui.set_min_height(height);
                if self.on_shortcuts {
                    self.shortcuts(ui, cx);
                } else {
                    ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| general(ui, &mut cx.preferences));
                }
            });
            dialog_buttons(ui, |ui| {
                let done = ui.add(Button::primary("Done")).clicked();
                let usual = cx
                    .preferences
                    .shortcuts
                    .is_empty()
                    .then_some("None has been changed");
                let reset = Button::new("Reset all shortcuts").disabled_because(usual);
                if self.on_shortcuts && ui.add(reset).clicked() {
                    cx.preferences.shortcuts.clear();
                    self.note = None;
                }
                done
            })
        });
        Flow::closed_if(shown.inner || shown.dismissed)
    }
}

fn general(ui: &mut Ui, preferences: &mut Preferences) {
    ui.spacing_mut().item_spacing.y = 0.0;
    caption(ui, "Appearance");
    let themes = [ThemePreference::Dark, ThemePreference::Light];
    let now = themes
        .iter()
        .position(|theme| *theme == preferences.theme)
        .unwrap_or(0);
    if let Some(chosen) = dropdown(ui, "Theme", &["Dark", "Light"], now) {
        preferences.theme = themes[chosen];
    }
    let scales = Preferences::SCALES;
    let now = scales
        .iter()
        .rposition(|scale| *scale <= preferences.scale)
        .unwrap_or(0);
    let percents = scales.map(|scale| format!("{:.0}%", scale * 100.0));
    if let Some(chosen) = dropdown(ui, "Interface scale", &percents, now) {
        preferences.scale = scales[chosen];
    }

    caption(ui, "Snapping");
    let snapping = &mut preferences.snapping;
    checkbox(ui, "Snap by default", &mut snapping.enabled);
    snapping_steps(ui, snapping);

    caption(ui, "Game code");
    checkbox(
        ui,
        "Build when it changes",
        &mut preferences.rebuild_on_change,
    );
}

/// A row for each of the steps that handles snap to.
pub(crate) fn snapping_steps(ui: &mut Ui, snapping: &mut Snapping) {
    for (label, step, unit, most) in [
        ("Move in 2D", &mut snapping.grid_2d, "px", 4096.0),
        ("Move in 3D", &mut snapping.grid_3d, "m", 1000.0),
        ("Rotate", &mut snapping.degrees, "°", 180.0),
        ("Scale", &mut snapping.scale, "×", 100.0),
    ] {
        let field = NumberField::new(label, *step)
            .unit(unit)
            .range(0.001..=most);
        let row = PropertyRow::new(label).show(ui, |ui| field.show(ui));
        *step = row.inner.value().unwrap_or(*step);
    }
}

pub(super) fn dropdown(
    ui: &mut Ui,
    label: &str,
    options: &[impl AsRef<str>],
    now: usize,
) -> Option<usize> {
    let row = PropertyRow::new(label).show(ui, |ui| Dropdown::new(label, options, now).show(ui));
    row.inner.committed()
}

pub(super) fn checkbox(ui: &mut Ui, label: &str, value: &mut bool) {
    let row = PropertyRow::new(label).show(ui, |ui| Checkbox::new(label, *value).show(ui));
    *value = row.inner.value().unwrap_or(*value);
}

impl Form {
    fn shortcuts(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.add(SearchField::new(
            "Filter by command or keys",
            &mut self.query,
        ));
        match &self.note {
            Some(note) => notice(ui, Tone::Warning, note, |_| ()),
            None => drop(
                ui.weak("Click a command, then press its new keys. Backspace takes them away."),
            ),
        }
        let query = self.query.to_lowercase();
        let matches = |action: &&Action| {
            let text = format!(
                "{} {}",
                action.full_title(),
                action.keys_label(cx).unwrap_or_default()
            );
            query
                .split_whitespace()
                .all(|word| text.to_lowercase().contains(word))
        };
        let mut actions: Vec<_> = cx.actions.iter().filter(matches).cloned().collect();
        actions.sort_by_cached_key(|action| (action.shortcuts.is_empty(), action.full_title()));
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, size::ROW, actions.len(), |ui, range| {
            actions[range]
                .iter()
                .for_each(|action| self.row(ui, cx, action));
        });
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context, action: &Action) {
        let (title, listening) = (
            action.full_title(),
            self.listening.as_ref() == Some(&action.id),
        );
        let keys: Vec<_> = action.keys(cx).iter().map(|keys| keys.label()).collect();
        let keys = if listening {
            "Press the new keys…".to_owned()
        } else {
            keys.join("  or  ")
        };
        let reset = format!("Reset the shortcut of {title}");
        let mut row = ListRow::new(&action.id, &title)
            .detail(&keys)
            .selected(listening);
        if cx.preferences.shortcuts.contains_key(&action.id) {
            let icon = RowIcon::new(icons::ARROW_COUNTER_CLOCKWISE, &reset);
            row = row.trailing(icon.color(palette(ui).overridden));
        }
        let row = row.show(ui);
        if row.trailing.is_some() {
            cx.preferences.shortcuts.remove(&action.id);
            let freed = action
                .shortcuts
                .iter()
                .filter_map(|keys| take_from_others(cx, action, *keys));
            self.note = freed.last();
        } else if row.response.clicked() {
            self.listening = (!listening).then(|| action.id.clone());
        }
    }

    /// Takes the next key press before the dialog can, since Escape would close that.
    fn listen(&mut self, ctx: &egui::Context, cx: &mut Context) {
        let Some(action) = self
            .listening
            .as_ref()
            .and_then(|id| cx.actions.get(id))
            .cloned()
        else {
            return;
        };
        let press = |event: &Event| Some(crate::shell::press(event)?.0);
        let Some(keys) = ctx.input(|input| input.events.iter().find_map(press)) else {
            return;
        };
        ctx.input_mut(|input| input.events.retain(|event| press(event).is_none()));
        self.listening = None;
        if keys == Shortcut::key(Key::Escape) {
            return;
        }
        let keys = Some(keys).filter(|keys| *keys != Shortcut::key(Key::Backspace));
        self.note = keys.and_then(|keys| take_from_others(cx, &action, keys));
        if action.shortcuts == keys.as_slice() {
            cx.preferences.shortcuts.remove(&action.id);
        } else {
            cx.preferences.shortcuts.insert(action.id, keys);
        }
    }
}

/// Makes sure that `keys` run nothing else where `action` works, and says what has lost them.
fn take_from_others(cx: &mut Context, action: &Action, keys: Shortcut) -> Option<String> {
    let mut others = cx
        .actions
        .iter()
        .filter(|it| it.id != action.id && it.panel == action.panel);
    let other = others.find(|other| other.keys(cx).contains(&keys))?;
    let (id, title) = (other.id.clone(), other.title.clone());
    let left = other.keys(cx).iter().copied().find(|left| *left != keys);
    cx.preferences.shortcuts.insert(id, left);
    Some(format!(
        "{} is no longer the shortcut of {title}.",
        keys.label()
    ))
}
