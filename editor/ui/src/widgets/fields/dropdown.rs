//! Fields that open a list: of a few names, or of whatever the caller attaches.

use egui::{Color32, Popup, Response, Sense, TextureId, Ui, WidgetInfo, WidgetType};

use super::{Edit, Edited, MIXED, PADDING, allocate, field_fill};
use crate::{
    theme::{font, palette, size, space},
    widgets::{Choice, MenuItem, Picker, paint},
};

/// A longer list gets a search box.
const LONGEST_MENU: usize = 12;

/// The closed face of a list: a value and an arrow. Pass its response to [`Picker::popup`].
#[must_use = "call show"]
pub struct PickerField<'a> {
    label: &'a str,
    text: &'a str,
    icon: Option<&'a str>,
    thumbnail: Option<TextureId>,
    color: Option<Color32>,
    mixed: bool,
    width: Option<f32>,
}

impl<'a> PickerField<'a> {
    /// A field called `label` that reads `text`.
    pub fn new(label: &'a str, text: &'a str) -> Self {
        Self {
            label,
            text,
            icon: None,
            thumbnail: None,
            color: None,
            mixed: false,
            width: None,
        }
    }

    /// Puts an icon before the text.
    pub fn icon(mut self, icon: &'a str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Shows a picture in place of the icon.
    pub fn thumbnail(mut self, texture: Option<TextureId>) -> Self {
        self.thumbnail = texture;
        self
    }

    /// Colours the icon and the text.
    pub fn color(mut self, color: impl Into<Option<Color32>>) -> Self {
        self.color = color.into();
        self
    }

    /// Shows a dash, because the things being edited disagree.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Takes this width in place of all that is available.
    pub fn width(mut self, width: impl Into<Option<f32>>) -> Self {
        self.width = width.into();
        self
    }

    /// Draws the field.
    pub fn show(self, ui: &mut Ui) -> Response {
        let palette = palette(ui);
        let mut rest = allocate(ui, self.width);
        let response = ui.interact(rest, ui.id().with(("list", self.label)), Sense::click());
        let text = if self.mixed { MIXED } else { self.text };
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.to_owned()),
            ..WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), self.label)
        });
        paint::fill(ui, rest, field_fill(ui, response.hovered()));
        paint::fold_arrow(
            ui,
            paint::take_right(&mut rest, size::FIELD).center(),
            true,
            response.hovered(),
        );
        match (self.thumbnail, self.icon) {
            (Some(texture), _) if !self.mixed => {
                paint::thumbnail(
                    ui,
                    paint::take_left(&mut rest, size::ROW).shrink(2.0),
                    texture,
                );
            }
            (_, Some(icon)) => {
                let center = paint::take_left(&mut rest, size::ROW).center();
                paint::icon(
                    ui,
                    center,
                    icon,
                    size::ICON,
                    self.color.unwrap_or(palette.text_weak),
                );
            }
            _ => rest.min.x += PADDING,
        }
        let cut = paint::text(
            ui,
            rest,
            text,
            font::body(),
            self.color.unwrap_or(palette.text),
        )
        .elided;
        paint::focus_ring(ui, &response);
        if cut {
            response.on_hover_text(text)
        } else {
            response
        }
    }
}

/// An editor for one of several names. The edit holds the index of the one chosen.
#[must_use = "call show"]
pub struct Dropdown<'a, S> {
    label: &'a str,
    options: &'a [S],
    current: usize,
    mixed: bool,
    width: Option<f32>,
}

impl<'a, S: AsRef<str>> Dropdown<'a, S> {
    /// A field called `label` that shows `options[current]`.
    pub fn new(label: &'a str, options: &'a [S], current: usize) -> Self {
        Self {
            label,
            options,
            current,
            mixed: false,
            width: None,
        }
    }

    /// Shows a dash, because the things being edited disagree.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// Takes this width in place of all that is available.
    pub fn width(mut self, width: f32) -> Self {
        self.width = Some(width);
        self
    }

    /// Draws the field.
    pub fn show(self, ui: &mut Ui) -> Edited<usize> {
        let text = self.options.get(self.current).map_or("", AsRef::as_ref);
        let response = PickerField::new(self.label, text)
            .mixed(self.mixed)
            .width(self.width)
            .show(ui);
        let names = self.options.iter().map(AsRef::as_ref).enumerate();
        let chosen = if self.options.len() > LONGEST_MENU {
            let choices = || {
                names
                    .map(|(index, name)| Choice::new(index, name))
                    .collect()
            };
            Picker::new("Search").popup(&response, choices)
        } else {
            let menu = Popup::menu(&response).gap(space::XS).show(|ui| {
                ui.set_min_width(
                    (response.rect.width() - ui.spacing().menu_margin.sum().x).max(0.0),
                );
                let mut chosen = None;
                for (index, name) in names {
                    let item = MenuItem::new(name).checked(!self.mixed && index == self.current);
                    if ui.add(item).clicked() {
                        chosen = Some(index);
                    }
                }
                chosen
            });
            menu.and_then(|menu| menu.inner)
        };
        Edited {
            response,
            edit: chosen.map(Edit::Committed),
        }
    }
}
