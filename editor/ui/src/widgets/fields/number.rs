//! A number that is scrubbed by dragging, or typed after a click.

use std::ops::RangeInclusive;

use egui::{
    Color32, CornerRadius, CursorIcon, Id, Key, PointerButton, Rect, Response, Sense, Ui,
    WidgetInfo, WidgetType,
};

use super::{
    Edit, Edited, MIXED, PADDING, Scalar, allocate, field_fill,
    typing::{Typed, Typing},
};
use crate::{
    theme::{font, palette, size},
    widgets::paint,
};

#[derive(Clone, Copy)]
struct Scrub<T> {
    start: T,
    moved: f64,
    reached: Option<T>,
}

/// An editor for any number type. Shift scrubs finely, Ctrl coarsely, and Escape cancels.
#[must_use = "call show"]
#[derive(Clone)]
pub struct NumberField<'a, T> {
    pub(super) label: &'a str,
    pub(super) value: T,
    pub(super) mixed: bool,
    pub(super) width: Option<f32>,
    pub(super) axis: Option<(&'a str, Color32)>,
    min: Option<T>,
    max: Option<T>,
    step: Option<f64>,
    speed: Option<f64>,
    unit: &'a str,
    slider: bool,
}

impl<'a, T: Scalar> NumberField<'a, T> {
    /// A field called `label` that shows `value`.
    pub fn new(label: &'a str, value: T) -> Self {
        Self {
            label,
            value,
            mixed: false,
            width: None,
            axis: None,
            min: None,
            max: None,
            step: None,
            speed: None,
            unit: "",
            slider: false,
        }
    }

    /// Shows a dash, because the things being edited disagree. A scrub starts from the given value.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Keeps edits within `range`.
    pub fn range(self, range: RangeInclusive<T>) -> Self {
        self.limits(Some(*range.start()), Some(*range.end()))
    }

    /// Keeps edits within the limits that are given.
    pub fn limits(mut self, min: Option<T>, max: Option<T>) -> Self {
        (self.min, self.max) = (min, max);
        self
    }

    /// Makes it a slider: it fills up to its value, and a drag across it covers `range`.
    pub fn slider(mut self, range: RangeInclusive<T>) -> Self {
        self.slider = true;
        self.range(range)
    }

    /// Scrubs in multiples of `step`.
    pub fn step(mut self, step: impl Into<Option<f64>>) -> Self {
        self.step = step.into().filter(|step| step.is_normal() && *step > 0.0);
        self
    }

    /// How much one point of dragging adds.
    pub fn speed(mut self, speed: impl Into<Option<f64>>) -> Self {
        self.speed = speed
            .into()
            .filter(|speed| speed.is_normal() && *speed > 0.0);
        self
    }

    /// Shows a unit after the number. It may be typed too.
    pub fn unit(mut self, unit: &'a str) -> Self {
        self.unit = unit;
        self
    }

    /// Draws the field.
    pub fn show(self, ui: &mut Ui) -> Edited<T> {
        let id = ui.id().with(("number", self.label));
        let rect = allocate(ui, self.width);
        let typing = Typing::new(id, self.label);
        if ui.is_enabled() && typing.is_active(ui) {
            return self.typed(ui, &typing, rect);
        }
        let response = ui.interact(rect, id, Sense::click_and_drag());
        if response.clicked() || response.has_focus() {
            typing.start(ui);
        }
        response.widget_info(|| {
            let kind = if self.slider {
                WidgetType::Slider
            } else {
                WidgetType::DragValue
            };
            WidgetInfo {
                value: (!self.mixed).then(|| self.value.to_f64()),
                current_text_value: Some(if self.mixed {
                    MIXED.into()
                } else {
                    self.exact()
                }),
                ..WidgetInfo::labeled(kind, ui.is_enabled(), self.label)
            }
        });
        let edit = self.scrub(ui, id, &response);
        self.paint(ui, &response);
        Edited {
            response: response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal),
            edit,
        }
    }

    fn clamped(&self, value: T) -> T {
        match (self.min, self.max) {
            (Some(min), _) if value < min => min,
            (_, Some(max)) if value > max => max,
            _ => value,
        }
    }

    /// Where a slider starts, and how far it reaches.
    fn span(&self) -> Option<(f64, f64)> {
        let (min, max) = (self.min?.to_f64(), self.max?.to_f64());
        (self.slider && min < max && (max - min).is_finite()).then_some((min, max - min))
    }

    /// The value with every digit that it needs to be read back the same.
    fn exact(&self) -> String {
        let plain = self.value.to_string();
        if T::WHOLE || plain.len() <= 20 {
            return plain;
        }
        plain
            .parse::<f64>()
            .map_or(plain, |value| format!("{value:e}"))
    }

    fn typed(&self, ui: &mut Ui, typing: &Typing<'_>, rect: Rect) -> Edited<T> {
        let initial = || {
            if self.mixed {
                String::new()
            } else {
                self.exact()
            }
        };
        let (response, typed) = typing.show(ui, rect, initial);
        let mut edit = None;
        if let Typed::Entered(text) = typed {
            let bare = text.trim().strip_suffix(self.unit).unwrap_or(&text);
            match T::evaluate(bare) {
                Some(value) => edit = Some(Edit::Committed(self.clamped(value))),
                None if !bare.trim().is_empty() && ui.input(|i| i.key_pressed(Key::Enter)) => {
                    typing.refuse(ui, text);
                }
                None => {}
            }
        }
        Edited { response, edit }
    }

    fn scrub(&self, ui: &Ui, id: Id, response: &Response) -> Option<Edit<T>> {
        let mut distance = response.drag_delta().x;
        let mut scrub = if response.drag_started_by(PointerButton::Primary) {
            distance = response
                .total_drag_delta()
                .map_or(distance, |total| total.x);
            let finite = self.value.to_f64().is_finite();
            let start = if finite {
                self.value
            } else {
                self.clamped(T::from_f64(0.0))
            };
            Scrub {
                start,
                moved: 0.0,
                reached: None,
            }
        } else {
            ui.data(|data| data.get_temp::<Scrub<T>>(id))?
        };
        if !response.dragged() {
            ui.data_mut(|data| data.remove::<Scrub<T>>(id));
            let released = response.drag_stopped() && !ui.input(|i| i.pointer.primary_down());
            let end = |value| {
                if released {
                    Edit::Committed(value)
                } else {
                    Edit::Cancelled
                }
            };
            return scrub.reached.map(end);
        }

        let speed = self.speed_at(ui, scrub.start, response.rect.width());
        scrub.moved += f64::from(distance) * speed;
        // Past a limit, the way back starts at once.
        let start = scrub.start.to_f64();
        if let Some(min) = self.min {
            scrub.moved = scrub.moved.max((min.to_f64() - start).min(0.0));
        }
        if let Some(max) = self.max {
            scrub.moved = scrub.moved.min((max.to_f64() - start).max(0.0));
        }
        let value = self.clamped(self.tidy(scrub.start, scrub.moved, speed));
        let changed = distance != 0.0 && value != scrub.reached.unwrap_or(scrub.start);
        if changed {
            scrub.reached = Some(value);
        }
        ui.data_mut(|data| data.insert_temp(id, scrub));
        changed.then_some(Edit::Changing(value))
    }

    fn speed_at(&self, ui: &Ui, start: T, width: f32) -> f64 {
        let by_size = || {
            let magnitude = 10_f64.powf(start.to_f64().abs().max(1.0).log10().floor());
            if T::WHOLE {
                (magnitude / 100.0).clamp(0.2, 1000.0)
            } else {
                magnitude / 100.0
            }
        };
        let across = self.span().map(|(_, length)| length / f64::from(width));
        let speed = across.or(self.speed).or(self.step.map(|step| step / 4.0));
        let modifiers = ui.input(|input| input.modifiers);
        let gear = match (modifiers.shift, modifiers.command) {
            (true, _) => 0.1,
            (false, true) => 10.0,
            (false, false) => 1.0,
        };
        speed.unwrap_or_else(by_size) * gear
    }

    /// `start + moved` with no more digits than the pointer can tell apart.
    fn tidy(&self, start: T, moved: f64, speed: f64) -> T {
        if T::WHOLE {
            let step = self.step.unwrap_or(1.0);
            return start.offset((moved / step).round() * step);
        }
        let step = self
            .step
            .unwrap_or_else(|| 10_f64.powf((speed.log10() + 0.5).floor()));
        let snapped = ((start.to_f64() + moved) / step).round() * step + 0.0;
        let short = format!("{snapped:.11e}")
            .parse()
            .ok()
            .filter(|n: &f64| n.is_finite());
        short.map_or(start, |short| T::from_f64(0.0).offset(short))
    }

    /// The value with as many decimals, up to four, as fit in `width`.
    fn fitted(&self, ui: &Ui, width: f32) -> String {
        let value = self.value.to_f64();
        if T::WHOLE || !value.is_finite() {
            return self.exact();
        }
        if value != 0.0 && !(1e-4..1e12).contains(&value.abs()) {
            return format!("{value:.1e}");
        }
        let exact = self.value.to_string().parse().unwrap_or(value) + 0.0;
        let spell = |decimals: usize| {
            let text = format!("{exact:.decimals$}");
            if decimals == 0 {
                text
            } else {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
        };
        let fits = |text: &String| paint::width(ui, text, font::body()) <= width;
        (1..=4)
            .rev()
            .map(spell)
            .find(fits)
            .unwrap_or_else(|| spell(0))
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let palette = palette(ui);
        let mut rest = response.rect;
        paint::fill(
            ui,
            rest,
            field_fill(ui, response.hovered() || response.dragged()),
        );
        if let Some((min, length)) = self.span().filter(|_| !self.mixed) {
            let share = ((self.value.to_f64() - min) / length).clamp(0.0, 1.0) as f32;
            let filled = rest.with_max_x(rest.left() + rest.width() * share);
            ui.painter()
                .with_clip_rect(filled)
                .rect_filled(rest, size::RADIUS, palette.selected);
        }
        match self.axis {
            Some((letter, color)) if rest.width() >= 64.0 => {
                paint::take_left(&mut rest, PADDING);
                let font = font::semibold(ui.ctx(), 10.5);
                paint::text(ui, paint::take_left(&mut rest, 12.0), letter, font, color);
            }
            Some((_, color)) => {
                let corners = CornerRadius {
                    nw: size::RADIUS,
                    sw: size::RADIUS,
                    ne: 0,
                    se: 0,
                };
                let edge = rest.with_max_x(rest.left() + 2.0);
                ui.painter()
                    .with_clip_rect(edge)
                    .rect_filled(rest, corners, color);
                paint::take_left(&mut rest, PADDING);
            }
            None => rest.min.x += PADDING,
        }
        rest.max.x -= 2.0;
        if self.mixed {
            paint::text(ui, rest, MIXED, font::body(), palette.text_weak);
            return;
        }
        let text = self.fitted(ui, rest.width());
        let number = paint::text(ui, rest, &text, font::body(), palette.text);
        let gap = if self.unit == "°" { 0.0 } else { 3.0 };
        paint::take_left(&mut rest, number.size().x + gap);
        if paint::width(ui, self.unit, font::body()) <= rest.width() {
            paint::text(ui, rest, self.unit, font::body(), palette.text_faint);
        }
    }
}
