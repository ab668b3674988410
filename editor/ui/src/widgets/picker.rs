//! A list to search and pick from, by pointer or keyboard.

use std::{cmp::Reverse, sync::Arc};

use egui::{
    Key, Modifiers, Popup, PopupCloseBehavior, Rect, Response, ScrollArea, TextureId, Ui, vec2,
};

use super::{Fuzzy, ListRow, SearchField, caption};
use crate::theme::{size, space};

/// One thing that a [`Picker`] offers.
#[derive(Clone, Debug)]
pub struct Choice<T> {
    value: T,
    label: String,
    icon: Option<&'static str>,
    detail: String,
    group: String,
    keywords: String,
    tooltip: String,
    disabled: Option<String>,
}

impl<T> Choice<T> {
    /// A choice that reads `label` and gives `value`.
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self {
            value,
            label: label.into(),
            icon: None,
            detail: String::new(),
            group: String::new(),
            keywords: String::new(),
            tooltip: String::new(),
            disabled: None,
        }
    }

    /// Puts an icon before the label.
    pub fn icon(mut self, icon: &'static str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Faint text at the right, such as a folder or a shortcut. It is searched too.
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }

    /// The heading it stands under while nothing is typed. Keep the choices of a group together.
    pub fn group(mut self, group: impl Into<String>) -> Self {
        self.group = group.into();
        self
    }

    /// Other words that find it, which are not shown.
    pub fn keywords(mut self, words: impl Into<String>) -> Self {
        self.keywords = words.into();
        self
    }

    /// Says more about it under the pointer.
    pub fn tooltip(mut self, text: impl Into<String>) -> Self {
        self.tooltip = text.into();
        self
    }

    /// Shows it faded if there is a reason why it cannot be picked.
    pub fn disabled_because(mut self, reason: Option<String>) -> Self {
        self.disabled = reason;
        self
    }
}

/// A line of the list, by the index of its choice.
#[derive(Clone, Copy)]
enum Line {
    Heading(usize),
    Choice(usize),
}

#[derive(Clone)]
struct State<T> {
    choices: Arc<[Choice<T>]>,
    query: String,
    lines: Arc<[Line]>,
    cursor: usize,
    /// The list keeps the height it opens with, so that it does not jump as it is filtered.
    full_length: usize,
    pass: u64,
}

impl<T> State<T> {
    fn new(choices: Vec<Choice<T>>) -> Self {
        let mut state = Self {
            choices: choices.into(),
            query: String::new(),
            lines: Arc::default(),
            cursor: 0,
            full_length: 0,
            pass: 0,
        };
        state.filter();
        state.full_length = state.lines.len();
        state
    }

    fn filter(&mut self) {
        self.lines = if self.query.trim().is_empty() {
            self.grouped()
        } else {
            self.ranked()
        }
        .into();
        let usable = |line: &usize| self.choice(*line).is_some_and(|c| c.disabled.is_none());
        let first = (0..self.lines.len()).find(|line| self.choice(*line).is_some());
        self.cursor = (0..self.lines.len()).find(usable).or(first).unwrap_or(0);
    }

    fn grouped(&self) -> Vec<Line> {
        let (mut lines, mut group) = (Vec::new(), "");
        for (index, choice) in self.choices.iter().enumerate() {
            if choice.group != group && !choice.group.is_empty() {
                lines.push(Line::Heading(index));
            }
            group = &choice.group;
            lines.push(Line::Choice(index));
        }
        lines
    }

    fn ranked(&self) -> Vec<Line> {
        let mut fuzzy = Fuzzy::new(&self.query);
        let rank = |(index, choice): (usize, &Choice<T>)| {
            let by_label = fuzzy.score(&choice.label);
            let score = by_label.or_else(|| {
                fuzzy.score(&format!(
                    "{} {} {} {}",
                    choice.group, choice.detail, choice.label, choice.keywords
                ))
            })?;
            Some((
                by_label.is_none(),
                Reverse(score),
                choice.label.len(),
                index,
            ))
        };
        let mut ranks: Vec<_> = self.choices.iter().enumerate().filter_map(rank).collect();
        ranks.sort_unstable();
        ranks
            .into_iter()
            .map(|(.., index)| Line::Choice(index))
            .collect()
    }

    fn choice(&self, line: usize) -> Option<&Choice<T>> {
        match self.lines.get(line)? {
            Line::Choice(index) => self.choices.get(*index),
            Line::Heading(_) => None,
        }
    }

    /// Moves the cursor by the arrow and page keys, and returns whether any was pressed.
    fn steer(&mut self, ui: &Ui, page: usize) -> bool {
        let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let down = count(Key::ArrowDown) + count(Key::PageDown) * page;
        let up = count(Key::ArrowUp) + count(Key::PageUp) * page;
        let is_choice = |line: &usize| self.choice(*line).is_some();
        let below = (self.cursor + 1..self.lines.len())
            .filter(is_choice)
            .take(down)
            .last();
        let cursor = below.unwrap_or(self.cursor);
        self.cursor = (0..cursor)
            .rev()
            .filter(is_choice)
            .take(up)
            .last()
            .unwrap_or(cursor);
        down + up > 0
    }
}

/// A search box over a list. The arrow keys move through it and Enter picks.
///
/// The choices are asked for once, when it appears, and only the visible rows are drawn.
#[must_use = "call show or popup"]
pub struct Picker<'a, T> {
    label: &'a str,
    empty: &'a str,
    rows: usize,
    thumbnails: Option<&'a mut dyn FnMut(&T) -> Option<TextureId>>,
}

impl<'a, T: Clone + Send + Sync + 'static> Picker<'a, T> {
    /// A picker whose search box reads `label`.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            empty: "Nothing matches",
            rows: 12,
            thumbnails: None,
        }
    }

    /// What it says when it has no choices at all.
    pub fn when_empty(mut self, text: &'a str) -> Self {
        self.empty = text;
        self
    }

    /// How many rows show at once.
    pub fn rows(mut self, rows: usize) -> Self {
        self.rows = rows.max(1);
        self
    }

    /// Asks for a picture for each visible row.
    pub fn thumbnails(mut self, source: &'a mut dyn FnMut(&T) -> Option<TextureId>) -> Self {
        self.thumbnails = Some(source);
        self
    }

    /// Shows it under `button` from when that is clicked until something is picked.
    pub fn popup(self, button: &Response, choices: impl FnOnce() -> Vec<Choice<T>>) -> Option<T> {
        let width = button.rect.width().max(260.0);
        let popup = Popup::from_toggle_button_response(button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .gap(space::XS)
            .width(width);
        let shown = popup.show(|ui| {
            ui.set_width(width - ui.spacing().menu_margin.sum().x);
            self.show(ui, choices).inspect(|_| ui.close())
        });
        shown?.inner
    }

    /// Shows it in `ui`, and returns what was picked in this frame.
    pub fn show(mut self, ui: &mut Ui, choices: impl FnOnce() -> Vec<Choice<T>>) -> Option<T> {
        let (id, pass) = (
            ui.id().with(("picker", self.label)),
            ui.ctx().cumulative_pass_nr(),
        );
        let kept = ui.data(|data| data.get_temp::<State<T>>(id));
        let kept = kept.filter(|state| state.pass + 1 >= pass);
        let mut reveal = kept.is_none();
        let mut state = kept.unwrap_or_else(|| State::new(choices()));
        state.pass = pass;

        reveal |= state.steer(ui, self.rows);
        let entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if ui
            .add(SearchField::new(self.label, &mut state.query).autofocus())
            .changed()
        {
            state.filter();
            reveal = true;
        }
        let clicked = ui.scope(|ui| self.list(ui, &mut state, reveal)).inner;
        let line = clicked.or(entered.then_some(state.cursor));
        let choice = line
            .and_then(|line| state.choice(line))
            .filter(|c| c.disabled.is_none());
        let picked = choice.map(|choice| choice.value.clone());
        if picked.is_some() {
            ui.data_mut(|data| data.remove::<State<T>>(id));
        } else {
            ui.data_mut(|data| data.insert_temp(id, state));
        }
        picked
    }

    fn list(&mut self, ui: &mut Ui, state: &mut State<T>, reveal: bool) -> Option<usize> {
        let height = state.full_length.clamp(1, self.rows) as f32 * size::ROW;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(height);
        if state.lines.is_empty() {
            caption(
                ui,
                if state.choices.is_empty() {
                    self.empty
                } else {
                    "Nothing matches"
                },
            );
            return None;
        }
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        let area = area.auto_shrink(false).animated(false);
        let shown = area.show_rows(ui, size::ROW, state.lines.len(), |ui, range| {
            if reveal {
                let down = (state.cursor as f32 - range.start as f32) * size::ROW;
                let row =
                    Rect::from_min_size(ui.cursor().min + vec2(0.0, down), vec2(1.0, size::ROW));
                ui.scroll_to_rect(row.expand2(vec2(0.0, size::ROW)), None);
            }
            let mut clicked = None;
            for line in range {
                if self.line(ui, state, line) {
                    clicked = Some(line);
                }
            }
            clicked
        });
        shown.inner
    }

    /// Draws one line, and returns whether it was clicked.
    fn line(&mut self, ui: &mut Ui, state: &mut State<T>, line: usize) -> bool {
        if let Some(Line::Heading(index)) = state.lines.get(line) {
            caption(
                ui,
                state.choices.get(*index).map_or("", |choice| &choice.group),
            );
        }
        let Some(choice) = state.choice(line) else {
            return false;
        };
        let detail = match &choice.disabled {
            Some(reason) => reason,
            None if choice.detail.is_empty() && !state.query.is_empty() => &choice.group,
            None => &choice.detail,
        };
        let mut response = ListRow::new(line, &choice.label)
            .icon(choice.icon)
            .thumbnail(
                self.thumbnails
                    .as_mut()
                    .and_then(|source| source(&choice.value)),
            )
            .detail(detail)
            .dimmed(choice.disabled.is_some())
            .selected(line == state.cursor)
            .show(ui)
            .response;
        let tooltip = choice.disabled.as_ref().unwrap_or(&choice.tooltip);
        if !tooltip.is_empty() {
            response = response.on_hover_text(tooltip);
        }
        if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            state.cursor = line;
        }
        response.clicked()
    }
}
