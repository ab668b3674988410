//! Buttons: with words, and with only an icon.

use egui::{Color32, Rect, Response, Sense, Ui, Vec2, Widget, WidgetInfo, WidgetType, vec2};

use super::{
    paint,
    tooltip::{tooltip, unless},
};
use crate::theme::{font, palette, size, space};

const ICON_SLOT: f32 = size::ICON + 6.0;

#[derive(Clone, Copy)]
enum Emphasis {
    Plain,
    Primary,
    Danger,
    Quiet,
}

/// A button with words, and perhaps an icon before them.
#[must_use = "add it to a Ui"]
pub struct Button<'a> {
    label: &'a str,
    emphasis: Emphasis,
    icon: Option<&'a str>,
    on: Option<bool>,
    min_width: f32,
    height: f32,
    tooltip: Option<&'a str>,
    shortcut: Option<&'a str>,
    disabled: Option<&'a str>,
}

impl<'a> Button<'a> {
    /// A plain button.
    pub fn new(label: &'a str) -> Self {
        Self::with(label, Emphasis::Plain)
    }

    /// The main action of a dialog or a page.
    pub fn primary(label: &'a str) -> Self {
        Self::with(label, Emphasis::Primary)
    }

    /// An action that destroys something.
    pub fn danger(label: &'a str) -> Self {
        Self::with(label, Emphasis::Danger)
    }

    /// A button with no fill until the pointer is over it, for toolbars.
    pub fn quiet(label: &'a str) -> Self {
        Self::with(label, Emphasis::Quiet)
    }

    fn with(label: &'a str, emphasis: Emphasis) -> Self {
        Self {
            label,
            emphasis,
            icon: None,
            on: None,
            min_width: 0.0,
            height: size::ROW,
            tooltip: None,
            shortcut: None,
            disabled: None,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: &'a str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Makes it a toggle that is now on or off.
    pub fn selected(mut self, on: bool) -> Self {
        self.on = Some(on);
        self
    }

    /// Makes it at least this wide.
    pub fn min_width(mut self, width: f32) -> Self {
        self.min_width = width;
        self
    }

    /// Makes it as high as a value editor, to sit in a row.
    pub fn small(mut self) -> Self {
        self.height = size::FIELD;
        self
    }

    /// Says more about it under the pointer.
    pub fn tooltip(mut self, text: &'a str) -> Self {
        self.tooltip = Some(text);
        self
    }

    /// Names its shortcut in the tooltip.
    pub fn shortcut(mut self, keys: impl Into<Option<&'a str>>) -> Self {
        self.shortcut = keys.into();
        self
    }

    /// Switches it off if there is a reason, which the tooltip gives.
    pub fn disabled_because(mut self, reason: impl Into<Option<&'a str>>) -> Self {
        self.disabled = reason.into();
        self
    }

    fn colors(&self, ui: &Ui, hovered: bool) -> (Color32, Color32) {
        let p = palette(ui);
        match (self.emphasis, hovered) {
            _ if self.on == Some(true) => (p.selected, p.text_strong),
            (Emphasis::Plain, false) => (p.button, p.text),
            (Emphasis::Plain, true) => (p.button_hovered, p.text_strong),
            (Emphasis::Primary, false) => (p.accent, p.on_accent),
            (Emphasis::Primary, true) => (p.accent_hovered, p.on_accent),
            (Emphasis::Danger, false) => (p.danger, p.on_accent),
            (Emphasis::Danger, true) => (p.danger.blend(p.pressed), p.on_accent),
            (Emphasis::Quiet, false) => (Color32::TRANSPARENT, p.text),
            (Emphasis::Quiet, true) => (p.hovered, p.text_strong),
        }
    }

    fn draw(&self, ui: &mut Ui) -> Response {
        let icon_width = self.icon.map_or(0.0, |_| ICON_SLOT);
        let content = paint::width(ui, self.label, font::body()) + icon_width;
        let roomy = self.height == size::ROW && !matches!(self.emphasis, Emphasis::Quiet);
        let padding = if roomy { space::M } else { space::S };
        let width = (content + 2.0 * padding).max(self.min_width);
        let (rect, response) = ui.allocate_at_least(vec2(width, self.height), Sense::click());
        describe(&response, self.label, self.on);

        let (fill, color) = self.colors(ui, response.hovered());
        paint::fill(ui, rect, fill);
        if response.is_pointer_button_down_on() {
            paint::fill(ui, rect, palette(ui).hovered);
        }
        let mut inner = Rect::from_center_size(rect.center(), vec2(content, self.height));
        if let Some(icon) = self.icon {
            let slot = paint::take_left(&mut inner, ICON_SLOT);
            let center = slot.left_center() + vec2(size::ICON / 2.0, 0.0);
            paint::icon(ui, center, icon, size::ICON, color);
        }
        paint::text(
            ui,
            inner.with_max_x(rect.right()),
            self.label,
            font::body(),
            color,
        );
        paint::focus_ring(ui, &response);
        response
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = unless(ui, self.disabled, |ui| self.draw(ui));
        match self.tooltip.or(self.shortcut.map(|_| self.label)) {
            Some(text) => tooltip(response, text, self.shortcut),
            None => response,
        }
    }
}

/// A button that is only an icon. Its label is its tooltip.
#[must_use = "add it to a Ui"]
pub struct IconButton<'a> {
    icon: &'a str,
    label: &'a str,
    on: Option<bool>,
    color: Option<Color32>,
    small: bool,
    shortcut: Option<&'a str>,
    disabled: Option<&'a str>,
}

impl<'a> IconButton<'a> {
    /// A button that shows `icon` and is called `label`.
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            label,
            on: None,
            color: None,
            small: false,
            shortcut: None,
            disabled: None,
        }
    }

    /// Makes it a toggle that is now on or off.
    pub fn selected(mut self, on: bool) -> Self {
        self.on = Some(on);
        self
    }

    /// Colours the icon.
    pub fn color(mut self, color: Color32) -> Self {
        self.color = Some(color);
        self
    }

    /// Makes it as high as a value editor, to sit in a row.
    pub fn small(mut self) -> Self {
        self.small = true;
        self
    }

    /// Names its shortcut in the tooltip.
    pub fn shortcut(mut self, keys: impl Into<Option<&'a str>>) -> Self {
        self.shortcut = keys.into();
        self
    }

    /// Switches it off if there is a reason, which the tooltip gives.
    pub fn disabled_because(mut self, reason: impl Into<Option<&'a str>>) -> Self {
        self.disabled = reason.into();
        self
    }

    /// Draws the button where `response` is.
    pub(super) fn decorate(&self, ui: &Ui, response: Response) -> Response {
        let palette = palette(ui);
        let (fill, color) = if self.on == Some(true) {
            (palette.selected, palette.text_strong)
        } else if response.is_pointer_button_down_on() {
            (palette.pressed, palette.text_strong)
        } else if response.hovered() {
            (palette.hovered, palette.text_strong)
        } else {
            (Color32::TRANSPARENT, palette.text_weak)
        };
        let icon_size = if self.small {
            size::ICON
        } else {
            size::ICON_LARGE
        };
        paint::fill(ui, response.rect, fill);
        paint::icon(
            ui,
            response.rect.center(),
            self.icon,
            icon_size,
            self.color.unwrap_or(color),
        );
        paint::focus_ring(ui, &response);
        describe(&response, self.label, self.on);
        tooltip(response, self.label, self.shortcut)
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let side = if self.small { size::FIELD } else { size::ROW };
        let reason = self
            .disabled
            .map(|reason| format!("{}: {reason}", self.label));
        unless(ui, reason.as_deref(), |ui| {
            let (_, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
            self.decorate(ui, response)
        })
    }
}

pub(super) fn describe(response: &Response, label: &str, on: Option<bool>) {
    response.widget_info(|| WidgetInfo {
        selected: on,
        ..WidgetInfo::labeled(WidgetType::Button, response.enabled(), label)
    });
}
