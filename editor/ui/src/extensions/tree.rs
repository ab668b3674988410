//! Lays out an extension's widget tree.

use dunlin_core::extensions::message::{Control, TextStyle, Widget};
use egui::{Frame, Label, RichText, Ui, vec2};

use super::controls::{self, Owner};
use crate::{
    Context,
    theme::{Tone, font, palette, size, space},
    widgets::{ListRow, Progress, SectionHeader, notice, tooltip},
};

/// A tree, or why the extension gave none.
pub(super) type Answer = Result<Widget, dunlin_core::extensions::Error>;

pub(super) fn show(ui: &mut Ui, cx: &mut Context, extension: &str, answer: &Answer) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        match answer {
            Ok(root) => block(ui, &mut Owner { cx, extension }, root),
            Err(error) => padded(ui, |ui| notice(ui, Tone::Error, &error.message, |_| ())),
        }
    });
}

fn padded(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::NONE
        .inner_margin(vec2(space::S, space::XS))
        .show(ui, content);
}

/// Draws a widget that has the whole width. Rows reach to the edges, and all else keeps a margin.
fn block(ui: &mut Ui, owner: &mut Owner<'_>, widget: &Widget) {
    match widget.control {
        Control::Text { .. }
        | Control::Button { .. }
        | Control::Row { .. }
        | Control::Table { .. }
        | Control::Progress { .. }
        | Control::Unknown => {
            padded(ui, |ui| draw(ui, owner, widget));
        }
        _ => draw(ui, owner, widget),
    }
}

fn draw(ui: &mut Ui, owner: &mut Owner<'_>, widget: &Widget) {
    let explains_itself = matches!(widget.control, Control::Button { .. });
    let enabled = explains_itself || widget.disabled.is_empty();
    let area = ui
        .add_enabled_ui(enabled, |ui| control(ui, owner, widget))
        .response;
    let is_row = matches!(widget.control, Control::Field { .. });
    let text = if enabled {
        &widget.tooltip
    } else {
        &widget.disabled
    };
    if !(text.is_empty() || explains_itself || is_row && enabled) {
        tooltip(
            ui.interact(area.rect, area.id.with("tip"), egui::Sense::hover()),
            text,
            None,
        );
    }
}

fn control(ui: &mut Ui, owner: &mut Owner<'_>, widget: &Widget) {
    match &widget.control {
        Control::Text { text, style, .. } => drop(ui.add(Label::new(styled(ui, text, *style)))),
        Control::Button { label, action, .. } => controls::button(ui, owner, widget, label, action),
        Control::Field {
            label,
            kind,
            value,
            action,
            ..
        } => {
            let edit = super::field::show(ui, owner.cx, label, &widget.tooltip, kind, value);
            owner.edit(label, action, edit);
        }
        Control::ComponentField {
            component, field, ..
        } => super::inspector::own_row(ui, owner.cx, component, field),
        Control::List {
            items,
            selected,
            action,
            ..
        } => visible_rows(ui, items.len(), |ui, index| {
            let row = ListRow::new(index, &items[index]).selected(*selected == Some(index));
            if let (true, Some(action)) = (row.show(ui).response.clicked(), action) {
                owner.run(action, &index.into());
            }
        }),
        Control::Table { columns, rows, .. } => table(ui, owner, columns, rows),
        Control::Row { children, .. } => row(ui, owner, children),
        Control::Column { children, .. } => column(ui, owner, children),
        Control::Group {
            title, children, ..
        } => {
            if SectionHeader::new(title).show(ui) {
                column(ui, owner, children);
            }
        }
        Control::Progress { fraction, text, .. } => drop(ui.add(Progress::new(
            text,
            fraction.map(|done| done.clamp(0.0, 1.0)),
        ))),
        Control::Separator => drop(ui.separator()),
        _ => notice(
            ui,
            Tone::Warning,
            "This widget needs a newer editor.",
            |_| (),
        ),
    }
}

fn styled(ui: &Ui, text: &str, style: TextStyle) -> RichText {
    let (text, colors) = (RichText::new(text), palette(ui));
    match style {
        TextStyle::Heading => text.font(font::strong(ui.ctx())),
        TextStyle::Weak => text.color(colors.text_weak),
        TextStyle::Warning => text.color(colors.tone(Tone::Warning)),
        TextStyle::Error => text.color(colors.tone(Tone::Error)),
        _ => text,
    }
}

fn column(ui: &mut Ui, owner: &mut Owner<'_>, children: &[Widget]) {
    for (index, child) in children.iter().enumerate() {
        ui.push_id(index, |ui| block(ui, owner, child));
    }
}

/// Buttons and text keep their own width. A row that has anything else is shared out evenly.
fn row(ui: &mut Ui, owner: &mut Owner<'_>, children: &[Widget]) {
    ui.spacing_mut().item_spacing = vec2(space::XS, space::XS);
    if children
        .iter()
        .all(|child| matches!(child.control, Control::Button { .. } | Control::Text { .. }))
    {
        // Nothing may come between the layout and a widget, or the row cannot wrap before it.
        ui.horizontal_wrapped(|ui| children.iter().for_each(|child| control(ui, owner, child)));
    } else {
        cells(ui, children.len(), None, |ui, index| {
            draw(ui, owner, &children[index])
        });
    }
}

fn table(ui: &mut Ui, owner: &mut Owner<'_>, columns: &[String], rows: &[Vec<Widget>]) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    cells(ui, columns.len(), Some(size::ROW), |ui, index| {
        ui.label(styled(ui, &columns[index], TextStyle::Heading));
    });
    visible_rows(ui, rows.len(), |ui, at| {
        cells(ui, columns.len(), Some(size::ROW), |ui, index| {
            if let Some(cell) = rows[at].get(index) {
                draw(ui, owner, cell);
            }
        });
    });
}

/// Cells of equal width side by side. With a `height` they are centred in it and cut off at it.
fn cells(ui: &mut Ui, count: usize, height: Option<f32>, mut cell: impl FnMut(&mut Ui, usize)) {
    let (area, mut tallest) = (ui.available_rect_before_wrap(), 0.0_f32);
    let width = area.width() / count.max(1) as f32;
    for index in 0..count {
        let size = vec2(
            (width - space::XS).max(0.0),
            height.unwrap_or(area.height()),
        );
        let rect = egui::Rect::from_min_size(area.min + vec2(width * index as f32, 0.0), size);
        let layout = height.map_or(*ui.layout(), |_| {
            egui::Layout::left_to_right(egui::Align::Center)
        });
        let mut inner = ui.new_child(
            egui::UiBuilder::new()
                .id_salt(index)
                .max_rect(rect)
                .layout(layout),
        );
        if height.is_some() {
            inner.shrink_clip_rect(rect);
        }
        cell(&mut inner, index);
        tallest = tallest.max(inner.min_rect().height());
    }
    ui.allocate_space(vec2(area.width(), height.unwrap_or(tallest)));
}

/// Draws those of `count` rows that the scroll area around them shows, and leaves room for the rest.
fn visible_rows(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    let (top, clip) = (ui.cursor().top(), ui.clip_rect());
    let at = |y: f32| ((y - top) / size::ROW).clamp(0.0, count as f32) as usize;
    let (start, end) = (
        at(clip.top()).min(count),
        (at(clip.bottom()) + 1).min(count),
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(start as f32 * size::ROW);
    for index in start..end {
        ui.push_id(index, |ui| row(ui, index));
    }
    ui.add_space((count - end) as f32 * size::ROW);
}
