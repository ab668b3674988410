//! What the lists of problems and of log lines share.

use egui::{Align, Layout, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::{
    theme::{Tone, font, palette, size, space},
    widgets::{Button, SearchField, paint},
    words::count,
};

/// Which messages a list shows.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Sieve {
    query: String,
    hidden: Vec<Tone>,
}

impl Sieve {
    /// Fills the rest of a toolbar with a switch for each tone, and a search box.
    pub fn ui(&mut self, ui: &mut Ui, label: &str, tones: &[(Tone, &str, usize)]) {
        for (tone, noun, how_many) in tones {
            let (words, shown) = (count(*how_many, noun), !self.hidden.contains(tone));
            let button = Button::quiet(&words).icon(tone.icon()).selected(shown);
            if ui.add(button.tooltip("Show or hide them")).clicked() {
                self.hidden.retain(|other| other != tone);
                self.hidden.extend(shown.then_some(*tone));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let room = vec2(ui.available_width().min(240.0), size::ROW);
            ui.allocate_ui(room, |ui| ui.add(SearchField::new(label, &mut self.query)));
        });
    }

    pub fn passes(&self, tone: Tone, texts: [&str; 2]) -> bool {
        let tone = if tone == Tone::Success {
            Tone::Info
        } else {
            tone
        };
        let has = |word: &str| texts.iter().any(|text| text.to_lowercase().contains(word));
        !self.hidden.contains(&tone) && self.query.to_lowercase().split_whitespace().all(has)
    }
}

/// A row with a message, and where it is from. The place keeps its room however long the message is.
pub(super) fn row(
    ui: &mut Ui,
    id: u64,
    tone: Tone,
    text: &str,
    place: &str,
    selected: bool,
) -> Response {
    let palette = palette(ui);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
    let response = ui.interact(rect, ui.id().with(id), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, selected, text));
    if selected || response.hovered() {
        paint::fill(
            ui,
            rect,
            if selected {
                palette.selected
            } else {
                palette.hovered
            },
        );
    }
    let mut rest = rect.shrink2(vec2(space::XS, 0.0));
    let slot = paint::take_left(&mut rest, size::ROW).center() - vec2(2.0, 0.0);
    let color = if tone == Tone::Info {
        palette.text_faint
    } else {
        palette.tone(tone)
    };
    paint::icon(ui, slot, tone.icon(), size::ICON, color);
    let width = (paint::width(ui, place, font::small()) + space::XS).min(rest.width() * 0.4);
    let place_rect: Rect = paint::take_right(&mut rest, width);
    paint::text(ui, place_rect, place, font::small(), palette.text_weak);
    paint::take_right(&mut rest, space::M);
    let first_line = text.lines().next().unwrap_or_default();
    let drawn = paint::text(ui, rest, first_line, font::body(), palette.text);
    if drawn.elided || first_line != text {
        return response.on_hover_text(&text[..text.floor_char_boundary(1200)]);
    }
    response
}
