//! The entries that make a game of a level: its UI, and triggers that are wired to stock parts.

use dunlin_data::{AssetKind, CHARACTER_LAYER, EntityId, resolve::View};
use serde_json::{Value as Json, json};

use super::{catalog::Entry, level::color};
use crate::{theme::icons, viewport::is_ui_node};

pub(super) const UI: &str = "UI";

fn px(length: f32) -> Json {
    json!({ "Px": length })
}

fn rounded(radius: f32) -> Json {
    let radius = px(radius);
    json!({"top_left": radius, "top_right": radius, "bottom_right": radius, "bottom_left": radius})
}

pub(super) fn interface() -> Vec<Entry> {
    let (whole, gap) = (json!({"Percent": 100.0}), px(24.0));
    let screen = json!({
        "width": whole, "height": whole, "row_gap": px(16.0),
        "flex_direction": "Column", "justify_content": "Center", "align_items": "Center",
    });
    let panel = json!({
        "min_width": px(160.0), "min_height": px(96.0), "row_gap": px(16.0), "border_radius": rounded(12.0),
        "padding": {"left": gap, "right": gap, "top": gap, "bottom": gap},
        "flex_direction": "Column", "align_items": "Center",
    });
    let button = json!({
        "width": px(220.0), "height": px(52.0), "border_radius": rounded(8.0),
        "justify_content": "Center", "align_items": "Center",
    });
    let margin = json!({"left": px(16.0), "right": px(16.0), "top": px(12.0), "bottom": px(12.0)});
    let label = |text: &str| Entry {
        group: UI,
        ..Entry::new("ui_label", "Label", icons::TEXT_AA)
            .set("Text", "0", json!(text))
            .set("TextFont", "font_size", px(24.0))
    };
    vec![
        Entry::new("ui_screen", "Screen", icons::MONITOR).set("Node", "", screen),
        Entry::new("ui_panel", "Panel", icons::LAYOUT)
            .set("Node", "", panel)
            .set("BackgroundColor", "0", color(0.06, 0.08, 0.12, 0.85)),
        label("Label")
            .set("Node", "margin", margin)
            .set("TextShadow", "offset", json!([2.0, 2.0])),
        Entry::new("ui_picture", "Picture", icons::IMAGE_SQUARE)
            .set("Node", "width", px(96.0))
            .with("ImageNode")
            .filling(AssetKind::Image, "ImageNode", "image"),
        Entry {
            children: vec![label("Button")],
            ..Entry::new("ui_button", "Button", icons::CURSOR_CLICK)
                .with("Button")
                .with("ButtonControl")
                .set("Node", "", button)
                .set("BackgroundColor", "0", color(0.2, 0.42, 0.78, 1.0))
        },
    ]
}

/// The node that a new one goes into: the selected one, unless that is a label, a picture or a button.
pub(super) fn container(view: View<'_>, selected: &EntityId) -> Option<EntityId> {
    let is_leaf = |id: &EntityId| {
        let slots = view
            .node(id)
            .map(|node| node.components())
            .unwrap_or_default();
        let mut names = slots
            .iter()
            .filter_map(|slot| crate::kinds::builtin_name(slot.component()));
        names.any(|name| ["Text", "ImageNode", "Button"].contains(&name))
    };
    let upwards = std::iter::once(selected.clone()).chain(view.ancestors(selected));
    upwards
        .take_while(|id| is_ui_node(view, id))
        .find(|id| !is_leaf(id))
}

pub(super) fn gameplay() -> Vec<Entry> {
    let touched = |id, name, icon, parts: &[&'static str]| Entry {
        on_touch: parts.to_vec(),
        ..Entry::new(id, name, icon).with("TriggerVolume").set(
            "CollisionSettings",
            "mask",
            json!([CHARACTER_LAYER]),
        )
    };
    vec![
        touched("pickup", "Pickup", icons::COIN, &["SetFlag", "Despawner"])
            .set("SetFlag", "", json!({"flag": "score", "operation": "Add"}))
            .with("Despawner")
            .with("Persistent"),
        touched("checkpoint", "Checkpoint", icons::FLAG, &["Checkpoint"]).with("Checkpoint"),
        touched("hazard", "Hazard", icons::SKULL, &["Respawn"]).with("Respawn"),
        touched("exit", "Exit", icons::DOOR_OPEN, &["ChangeScene"])
            .with("ChangeScene")
            .filling(AssetKind::Scene, "ChangeScene", "scene"),
        Entry::new("music", "Music", icons::MUSIC_NOTES)
            .with("Music")
            .filling(AssetKind::Sound, "Music", "path"),
    ]
}
