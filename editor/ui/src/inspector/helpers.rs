//! Shortcuts for built-in components whose values are hard to type: a sprite's cell, a model's parts.

use dunlin_core::media;
use dunlin_data::{FieldPath, Value, schema::AssetRef};
use egui::Ui;

use super::sheet::Sheet;
use crate::{
    Context, kinds,
    theme::icons,
    widgets::{Choice, IconButton, Picker},
};

fn is(sheet: &Sheet, name: &str) -> bool {
    kinds::builtin_name(&sheet.component) == Some(name)
}

/// Adds the buttons that a component has on its header.
pub(super) fn header_buttons(ui: &mut Ui, cx: &mut Context, sheet: &Sheet) {
    if is(sheet, "Sprite") {
        cx.action_button(ui, "sprite.pick_cell");
    }
    super::known_names::button(ui, cx, sheet);
}

/// If the keys that the map at `path` can have are known, a button that offers them.
pub(super) fn pick_key(
    ui: &mut Ui,
    cx: &Context,
    sheet: &Sheet,
    path: &FieldPath,
) -> Option<Value> {
    if !is(sheet, "Model") || *path != FieldPath::default().field("surfaces") {
        return None;
    }
    let button = ui.add(IconButton::new(icons::PLUS, "Choose a part of the model").small());
    let parts = || {
        let model = sheet.value().field("path").and_then(AssetRef::from_value);
        let inspect = |model: AssetRef| {
            media::inspect(cx.session.project(), cx.session.assets(), &model.path)
        };
        let parts = model.map(inspect).unwrap_or_default().parts;
        parts
            .into_iter()
            .map(|(name, kind)| Choice::new(name.as_str().into(), name).detail(kind))
            .collect()
    };
    Picker::new("Search for a part")
        .when_empty("The model has no named parts")
        .popup(&button, parts)
}
