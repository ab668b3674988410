//! The palette as an egui style, for the widgets that egui and its add-ons draw themselves.

use egui::{
    Color32, CornerRadius, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals,
    style::{HandleShape, ScrollStyle, WidgetVisuals},
    vec2,
};

use super::{Palette, font, size, space};

pub(super) fn style(theme: Theme) -> Style {
    let mut style = Style {
        visuals: visuals(theme),
        text_styles: [
            (TextStyle::Small, font::small()),
            (TextStyle::Body, font::body()),
            (TextStyle::Button, font::body()),
            (TextStyle::Heading, font::body()),
            (TextStyle::Monospace, font::mono()),
        ]
        .into(),
        animation_time: 0.08,
        ..Style::default()
    };
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(space::S, space::XS);
    spacing.button_padding = vec2(space::S, 2.0);
    spacing.interact_size = vec2(size::ROW, size::ROW);
    spacing.window_margin = Margin::same(space::M as i8);
    spacing.menu_margin = Margin::same(6);
    spacing.indent = space::L;
    spacing.icon_width = size::ICON;
    spacing.tooltip_width = 320.0;
    spacing.slider_rail_height = space::XS;
    spacing.scroll = ScrollStyle {
        bar_width: space::S,
        floating_width: 3.0,
        handle_min_length: size::ROW,
        dormant_handle_opacity: 0.2,
        active_handle_opacity: 0.3,
        interact_handle_opacity: 0.5,
        active_background_opacity: 0.0,
        interact_background_opacity: 0.3,
        ..ScrollStyle::floating()
    };
    style
}

fn visuals(theme: Theme) -> Visuals {
    let palette = Palette::of(theme);
    let line = |color| Stroke::new(1.0, color);
    let widget = |fill: Color32, bg_stroke: Stroke, text: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke,
        corner_radius: CornerRadius::same(size::RADIUS),
        fg_stroke: line(text),
        expansion: 0.0,
    };
    let shadow = |drop: i8, blur: u8| Shadow {
        offset: [0, drop],
        blur,
        spread: 0,
        color: palette.shadow,
    };

    let mut visuals = theme.default_visuals();
    let widgets = &mut visuals.widgets;
    widgets.noninteractive = widget(palette.surface, line(palette.border), palette.text);
    widgets.inactive = widget(palette.button, Stroke::NONE, palette.text);
    widgets.hovered = widget(palette.button_hovered, Stroke::NONE, palette.text_strong);
    widgets.active = widget(palette.selected, Stroke::NONE, palette.text_strong);
    widgets.open = widget(palette.button, Stroke::NONE, palette.text_strong);
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = line(palette.text_strong);
    visuals.weak_text_color = Some(palette.text_faint);
    visuals.hyperlink_color = palette.accent_text;
    visuals.faint_bg_color = palette.header;
    visuals.extreme_bg_color = palette.sunken;
    visuals.text_edit_bg_color = Some(palette.field);
    visuals.code_bg_color = palette.sunken;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.panel_fill = palette.surface;
    visuals.window_fill = palette.raised;
    visuals.window_stroke = line(palette.border);
    visuals.window_corner_radius = CornerRadius::same(size::RADIUS_LARGE);
    visuals.menu_corner_radius = CornerRadius::same(size::RADIUS_LARGE);
    visuals.window_highlight_topmost = false;
    visuals.window_shadow = shadow(8, 32);
    visuals.popup_shadow = shadow(4, 16);
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent_text);
    // A blinking caret would keep the whole editor, viewport included, drawing frames.
    visuals.text_cursor.blink = false;
    visuals.indent_has_left_vline = false;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.disabled_alpha = 0.55;
    visuals
}
