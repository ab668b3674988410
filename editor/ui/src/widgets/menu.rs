//! The rows of menus and context menus.

use egui::{
    Response, Sense, Stroke, Ui, Widget, WidgetInfo, WidgetType,
    containers::menu::{MenuState, SubMenu},
    vec2,
};

use super::{paint, tooltip::unless};
use crate::theme::{font, icons, palette, size, space};

const MIN_WIDTH: f32 = 160.0;
const MAX_WIDTH: f32 = 420.0;

/// One action in a menu. A click closes the menu.
#[must_use = "add it to a Ui"]
pub struct MenuItem<'a> {
    label: &'a str,
    icon: Option<&'a str>,
    shortcut: Option<&'a str>,
    checked: Option<bool>,
    danger: bool,
    disabled: Option<&'a str>,
    /// For the row of a submenu, whether that is open.
    submenu: Option<bool>,
}

impl<'a> MenuItem<'a> {
    /// An item that reads `label`.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            shortcut: None,
            checked: None,
            danger: false,
            disabled: None,
            submenu: None,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: impl Into<Option<&'a str>>) -> Self {
        self.icon = icon.into();
        self
    }

    /// Shows its shortcut at the right.
    pub fn shortcut(mut self, keys: impl Into<Option<&'a str>>) -> Self {
        self.shortcut = keys.into();
        self
    }

    /// Makes it a choice, with a tick in place of its icon while it is on.
    pub fn checked(mut self, on: bool) -> Self {
        self.checked = Some(on);
        self
    }

    /// Colours it as an action that destroys something.
    pub fn danger(mut self) -> Self {
        self.danger = true;
        self
    }

    /// Switches it off if there is a reason, which the tooltip gives.
    pub fn disabled_because(mut self, reason: impl Into<Option<&'a str>>) -> Self {
        self.disabled = reason.into();
        self
    }

    fn draw(&self, ui: &mut Ui) -> Response {
        let palette = palette(ui);
        let keys_width = self
            .shortcut
            .map_or(0.0, |keys| paint::width(ui, keys, font::small()));
        let content = paint::width(ui, self.label, font::body()) + keys_width;
        let width = (content + size::HEADER + space::XL + space::S).clamp(MIN_WIDTH, MAX_WIDTH);
        let (mut rest, response) = ui.allocate_at_least(vec2(width, size::ROW), Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: self.checked,
            ..WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), self.label)
        });

        let lit = response.hovered() || response.has_focus() || self.submenu == Some(true);
        if lit {
            paint::fill(ui, rest, palette.selected);
        }
        let (color, icon_color) = match (self.danger, lit) {
            (_, true) => (palette.text_strong, palette.text_strong),
            (true, false) => (palette.error, palette.error),
            (false, false) => (palette.text, palette.text_weak),
        };
        let slot = paint::take_left(&mut rest, size::HEADER).center();
        if self.checked == Some(true) {
            paint::icon(ui, slot, icons::CHECK, size::ICON, palette.accent_text);
        } else if let Some(icon) = self.icon {
            paint::icon(ui, slot, icon, size::ICON, icon_color);
        }
        if self.submenu.is_some() {
            paint::fold_arrow(
                ui,
                paint::take_right(&mut rest, size::FIELD).center(),
                false,
                lit,
            );
        } else if let Some(keys) = self.shortcut {
            let slot = paint::take_right(&mut rest, keys_width + space::S);
            let color = if lit {
                palette.text
            } else {
                palette.text_faint
            };
            paint::text(ui, slot, keys, font::small(), color);
        }
        paint::text(ui, rest, self.label, font::body(), color);
        response
    }
}

impl Widget for MenuItem<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        ui.spacing_mut().item_spacing.y = 0.0;
        let response = unless(ui, self.disabled, |ui| self.draw(ui));
        if response.clicked() && self.submenu.is_none() && ui.stack().iter().any(is_popup) {
            ui.close();
        }
        response
    }
}

fn is_popup(stack: &egui::UiStack) -> bool {
    matches!(stack.kind(), Some(egui::UiKind::Menu | egui::UiKind::Popup))
}

/// A row of a menu that opens another menu, whose rows `content` adds.
pub fn submenu<R>(
    ui: &mut Ui,
    mut item: MenuItem<'_>,
    content: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let id = SubMenu::id_from_widget_id(ui.next_auto_id());
    item.submenu = Some(MenuState::from_ui(ui, |state, _| {
        state.open_item == Some(id)
    }));
    let response = ui.add(item);
    if !response.enabled() {
        return None;
    }
    SubMenu::new()
        .show(ui, &response, content)
        .map(|shown| shown.inner)
}

/// A line between groups of menu items.
pub fn menu_separator(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (rect, _) = ui.allocate_at_least(vec2(0.0, space::S + 1.0), Sense::hover());
    ui.painter().hline(
        rect.x_range(),
        rect.center().y,
        Stroke::new(1.0, palette(ui).border),
    );
}
