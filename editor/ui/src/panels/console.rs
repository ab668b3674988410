//! What the editor, the compiler and the running game have said.

use egui::{Frame, Popup, RichText, ScrollArea, Ui};

use super::{
    Panel, Side, ids,
    messages::{self, Sieve},
};
use crate::{
    Context,
    log::Line,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{IconButton, MenuItem, empty_state, toolbar},
};

#[derive(Default)]
pub(super) struct Console {
    sieve: Sieve,
    /// The numbers of the lines that pass the sieve.
    listed: Vec<u64>,
    listed_for: (u64, Sieve),
    /// Errors, warnings and the rest.
    counts: [usize; 3],
    selected: Option<Line>,
}

impl Panel for Console {
    fn id(&self) -> &str {
        ids::CONSOLE
    }

    fn title(&self) -> &str {
        "Console"
    }

    fn icon(&self) -> &'static str {
        icons::TERMINAL_WINDOW
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.refresh(cx);
        toolbar(ui, |ui| self.toolbar(ui, cx));
        self.refresh(cx);
        if self.counts == [0; 3] {
            let hint = "Messages from the editor, the compiler and the game appear here.";
            return empty_state(ui, self.icon(), "Nothing logged yet", hint);
        } else if self.listed.is_empty() {
            return empty_state(
                ui,
                icons::FUNNEL,
                "No message matches",
                "Clear the filters to see all.",
            );
        }
        self.whole_text(ui);
        Frame::new()
            .inner_margin(egui::vec2(space::XS, 0.0))
            .show(ui, |ui| {
                let area = ScrollArea::vertical()
                    .auto_shrink(false)
                    .stick_to_bottom(true);
                area.show_rows(ui, size::ROW, self.listed.len(), |ui, range| {
                    for line in lines(cx, &self.listed[range]) {
                        self.row(ui, line);
                    }
                });
            });
    }
}

/// Copies, since drawing may log and the log cannot be held meanwhile.
fn lines(cx: &Context, numbers: &[u64]) -> Vec<Line> {
    let lines = cx.log.lines();
    let find = |number| {
        lines
            .kept
            .binary_search_by_key(number, |line| line.number)
            .ok()
    };
    numbers
        .iter()
        .filter_map(|number| lines.kept.get(find(number)?).cloned())
        .collect()
}

impl Console {
    fn refresh(&mut self, cx: &Context) {
        let lines = cx.log.lines();
        let wanted = (lines.revision, self.sieve.clone());
        if self.listed_for == wanted {
            return;
        }
        let count = |tone| lines.kept.iter().filter(|line| line.tone == tone).count();
        let (errors, warnings) = (count(Tone::Error), count(Tone::Warning));
        self.counts = [errors, warnings, lines.kept.len() - errors - warnings];
        let passes = |line: &&Line| self.sieve.passes(line.tone, [&line.text, &line.source]);
        self.listed = lines
            .kept
            .iter()
            .filter(passes)
            .map(|line| line.number)
            .collect();
        self.listed_for = wanted;
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &Context) {
        let empty = self.listed.is_empty().then_some("There are no messages");
        if ui
            .add(
                IconButton::new(icons::BROOM, "Clear the console")
                    .disabled_because((self.counts == [0; 3]).then_some("There are no messages")),
            )
            .clicked()
        {
            cx.log.clear();
            self.selected = None;
        }
        if ui
            .add(IconButton::new(icons::COPY, "Copy the messages").disabled_because(empty))
            .clicked()
        {
            let texts = lines(cx, &self.listed)
                .into_iter()
                .map(|line| line.text + "\n");
            ui.ctx().copy_text(texts.collect());
        }
        let [errors, warnings, rest] = self.counts;
        let tones = [
            (Tone::Error, "error", errors),
            (Tone::Warning, "warning", warnings),
            (Tone::Info, "message", rest),
        ];
        self.sieve.ui(ui, "Filter messages", &tones);
    }

    fn row(&mut self, ui: &mut Ui, line: Line) {
        let source = match line.repeats {
            1 => line.source.clone(),
            repeats => format!("{repeats} times · {}", line.source),
        };
        let selected = self
            .selected
            .as_ref()
            .is_some_and(|it| it.number == line.number);
        let row = messages::row(ui, line.number, line.tone, &line.text, &source, selected);
        Popup::context_menu(&row).show(|ui| {
            if ui
                .add(MenuItem::new("Copy the message").icon(icons::COPY))
                .clicked()
            {
                ui.ctx().copy_text(line.text.clone());
            }
        });
        if row.clicked() {
            self.selected = (!selected).then_some(line);
        }
    }

    /// The whole of the selected message, under the list.
    fn whole_text(&self, ui: &mut Ui) {
        let Some(line) = &self.selected else { return };
        let frame = Frame::new().fill(palette(ui).sunken).inner_margin(space::S);
        let panel = egui::Panel::bottom("console_text")
            .frame(frame)
            .resizable(false);
        panel
            .exact_size(ui.available_height() * 0.45)
            .show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .min_scrolled_height(0.0)
                    .show(ui, |ui| {
                        let text = RichText::new(&line.text).font(font::mono());
                        ui.add(egui::Label::new(text).selectable(true).wrap());
                    });
            });
    }
}
