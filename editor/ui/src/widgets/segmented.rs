//! A strip of choices of which one is on.

use egui::{Sense, Ui, vec2};

use super::{button::describe, paint, tooltip::tooltip};
use crate::theme::{font, palette, size, space};

/// One choice of a [`segmented`] control.
pub struct Segment<'a, T> {
    value: T,
    label: &'a str,
    icon: Option<&'a str>,
    shortcut: Option<&'a str>,
}

impl<'a, T> Segment<'a, T> {
    /// A choice shown in words.
    pub fn new(value: T, label: &'a str) -> Self {
        Self {
            value,
            label,
            icon: None,
            shortcut: None,
        }
    }

    /// Shows an icon in place of the words, which become its tooltip.
    pub fn icon(mut self, icon: &'a str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Names its shortcut in the tooltip.
    pub fn shortcut(mut self, keys: impl Into<Option<&'a str>>) -> Self {
        self.shortcut = keys.into();
        self
    }
}

/// A strip of choices of which `current` is on. Returns another one when it is clicked.
pub fn segmented<'a, T: PartialEq>(
    ui: &mut Ui,
    current: &T,
    segments: impl IntoIterator<Item = Segment<'a, T>>,
) -> Option<T> {
    let palette = palette(ui);
    let measure = |segment: Segment<'a, T>| match segment.icon {
        Some(_) => (size::HEADER, segment),
        None => (
            paint::width(ui, segment.label, font::body()) + 2.0 * space::S + space::XS,
            segment,
        ),
    };
    let segments: Vec<_> = segments.into_iter().map(measure).collect();
    let total = segments.iter().map(|(width, _)| width).sum();
    let (mut rest, strip) = ui.allocate_exact_size(vec2(total, size::ROW), Sense::hover());
    paint::fill(ui, rest, palette.field);

    let mut chosen = None;
    for (width, segment) in segments {
        let rect = paint::take_left(&mut rest, width);
        let response = ui.interact(rect, strip.id.with(segment.label), Sense::click());
        let on = segment.value == *current;
        describe(&response, segment.label, Some(on));
        if on || response.hovered() {
            let fill = if on {
                palette.selected
            } else {
                palette.hovered
            };
            ui.painter()
                .rect_filled(rect.shrink(2.0), size::RADIUS - 1, fill);
        }
        let color = if on {
            palette.text_strong
        } else {
            palette.text_weak
        };
        match segment.icon {
            Some(icon) => paint::icon(ui, rect.center(), icon, size::ICON_LARGE, color),
            None => {
                let words = rect.with_min_x(rect.left() + space::S + space::XS / 2.0);
                paint::text(ui, words, segment.label, font::body(), color);
            }
        }
        paint::focus_ring(ui, &response);
        if response.clicked() && !on {
            chosen = Some(segment.value);
        }
        if segment.icon.is_some() || segment.shortcut.is_some() {
            tooltip(response, segment.label, segment.shortcut);
        }
    }
    chosen
}
