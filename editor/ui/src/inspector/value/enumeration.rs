//! An enum: a list of its variants, and under it the data of the chosen one.

use dunlin_data::{
    Step, Value,
    schema::{Type, Variant},
};
use egui::Ui;

use super::{Kind, Node, Outcome, Walk, structure};
use crate::{inspector::words, widgets::Dropdown};

fn name(value: &Value) -> Option<&str> {
    value.variant().map(|(name, _)| name.as_str())
}

/// The width of the list of units, beside a length of the game's UI.
const UNITS: f32 = 76.0;

/// Whether it is a number with a unit, which shares one row. A UI node has dozens.
pub(super) fn is_measure(node: &Node<'_>) -> bool {
    matches!(node.ty, Type::Named(path) if path == "bevy_ui::geometry::Val")
}

/// The variant and its data, if everything being edited has that same variant and it has data to show.
pub(super) fn body<'a>(
    node: &Node<'a>,
    variants: &'a [Variant],
) -> Option<(&'a Variant, Node<'a>)> {
    let variant = variants
        .iter()
        .find(|variant| Some(variant.name.as_str()) == name(node.value()))?;
    if node.differ(name) || variant.fields.iter().all(|field| field.hidden) {
        return None;
    }
    let body = node.part(Some(Step::Field(variant.name.clone())), node.ty, |value| {
        value.variant()?.1
    })?;
    Some((variant, body.inside_whole()))
}

pub(super) fn inline(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    variants: &[Variant],
) -> Outcome {
    let names: Vec<String> = variants
        .iter()
        .map(|variant| words(&variant.name))
        .collect();
    let current = variants
        .iter()
        .position(|variant| Some(variant.name.as_str()) == name(node.value()))?;
    let number = body(node, variants).filter(|_| is_measure(node));
    let number = number.and_then(|(variant, mut body)| {
        body.label = format!("{} in {}", node.label, variant.name);
        structure::unwrapped(&body, variant.fields.first()?)
    });
    let mut dropdown = Dropdown::new(&node.label, &names, current).mixed(node.differ(name));
    if number.is_some() {
        dropdown = dropdown.width(UNITS.min(ui.available_width() / 2.0));
    }
    let shown = dropdown.show(ui);
    if let Some(edit) = number.and_then(|number| walk.inline(ui, &number)) {
        return Some(edit);
    }
    if let Some(variant) = variants
        .get(current)
        .filter(|variant| !variant.doc.is_empty())
    {
        shown.response.clone().on_hover_text(&variant.doc);
    }
    let chosen = variants.get(shown.committed()?)?;
    // Choosing a variant that is already in use keeps its data.
    let in_use = node
        .values
        .iter()
        .find(|value| name(value) == Some(&chosen.name));
    match in_use {
        Some(_) if node.mixed() && !node.differ(name) => None,
        Some(value) => node.set((*value).clone()),
        None => node.set(walk.schema.variant_start(chosen)),
    }
}

pub(super) fn children(
    walk: &mut Walk<'_>,
    ui: &mut Ui,
    node: &Node<'_>,
    variants: &[Variant],
) -> Outcome {
    let (variant, mut body) = body(node, variants).filter(|_| !is_measure(node))?;
    match Kind::of_fields(&variant.fields) {
        Kind::Newtype(field) => {
            (body.label, body.doc) = (words(&variant.name), &variant.doc);
            walk.contents(ui, &structure::unwrapped(&body, field)?)
        }
        _ => structure::fields(walk, ui, &body, &variant.fields),
    }
}
