//! Truth values, text, and what cannot be edited.

use dunlin_data::{
    Value,
    schema::{Type, short_name},
    wording::quoted,
};
use egui::{Label, RichText, Ui};

use super::{Node, Outcome, Walk};
use crate::{
    theme::{palette, size},
    widgets::{Checkbox, TextField},
};

pub(super) fn truth(ui: &mut Ui, node: &Node<'_>) -> Outcome {
    let on = node.value().as_bool()?;
    node.set(Value::Bool(
        Checkbox::new(&node.label, on)
            .mixed(node.mixed())
            .show(ui)
            .committed()?,
    ))
}

pub(super) fn text(walk: &mut Walk<'_>, ui: &mut Ui, node: &Node<'_>) -> Outcome {
    let mut buffer = [0; 4];
    let shown = match node.value() {
        Value::Char(letter) => &*letter.encode_utf8(&mut buffer),
        other => other.as_str()?,
    };
    // A single-line box would join the lines of text that already has several.
    let multiline = node.field.is_some_and(|field| field.multiline) || shown.contains('\n');
    let field = TextField::new(&node.label, shown)
        .mixed(node.mixed())
        .multiline(multiline);
    let typed = field.show(ui).committed()?;
    match (node.ty, typed.parse()) {
        (Type::Char, Ok(letter)) => node.set(Value::Char(letter)),
        (Type::Char, Err(_)) => {
            walk.host.refuse(format!(
                "{} takes one character, not {}",
                node.label,
                quoted(&typed)
            ));
            None
        }
        _ => node.set(typed.as_str().into()),
    }
}

pub(super) fn opaque(ui: &mut Ui, node: &Node<'_>) -> Outcome {
    let name = match node.ty {
        Type::Opaque(path) | Type::Named(path) => short_name(path),
        _ => "this type".into(),
    };
    let why = format!("Reflection cannot see inside {name}, so the game gives it its value.");
    remark(ui, "Set by the game").on_hover_text(why);
    None
}

/// Faint words in a value column.
pub(super) fn remark(ui: &mut Ui, text: &str) -> egui::Response {
    let room = egui::vec2(ui.available_width().max(0.0), size::FIELD);
    let label = Label::new(RichText::new(text).color(palette(ui).text_faint)).truncate();
    let centered = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(room, centered, |ui| ui.add(label))
        .inner
}
