//! The strip above the scene.

use egui::{Align, Layout, Popup, PopupCloseBehavior, Stroke, Ui, vec2};

use super::{
    actions::side_id,
    toolbox::Toolbox,
    view::{Camera, Side},
};
use crate::{
    Context,
    dialogs::preferences::snapping_steps,
    theme::{icons, palette, size, space},
    widgets::{Button, IconButton, Segment, menu_separator, segmented, toolbar},
};

pub(super) fn show(ui: &mut Ui, cx: &mut Context, tools: &Toolbox, camera: Camera) {
    toolbar(ui, |ui| {
        let keys = ["view.2d", "view.3d"].map(|id| cx.shortcut_label(id));
        let views = [
            Segment::new(true, "2D").shortcut(keys[0].as_deref()),
            Segment::new(false, "3D").shortcut(keys[1].as_deref()),
        ];
        if let Some(flat) = segmented(ui, &camera.flat, views) {
            cx.change_camera(|camera| camera.flat = flat);
        }
        divider(ui);
        for id in tools.tools.keys() {
            cx.action_button(ui, id);
        }
        divider(ui);
        for id in ["view.frame", "place.drop", "handles.local", "handles.snap"] {
            cx.action_button(ui, id);
        }
        snapping_menu(ui, cx, camera);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > size::HEADER {
                let shown = ui.add(IconButton::new(icons::EYE, "What the viewport shows"));
                Popup::menu(&shown).show(|ui| {
                    for id in [
                        "view.grid",
                        "view.icons",
                        "view.colliders",
                        "view.environment",
                        "view.preview",
                        "view.interface",
                        "view.animations",
                    ] {
                        cx.action_item(ui, id);
                    }
                });
            }
            if ui.available_width() > 140.0 {
                view_menu(ui, cx, camera);
            }
        });
    });
}

pub(super) fn divider(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(space::XS + 1.0, size::ICON_LARGE));
    ui.painter().vline(
        rect.center().x,
        rect.y_range(),
        Stroke::new(1.0, palette(ui).border),
    );
}

fn snapping_menu(ui: &mut Ui, cx: &mut Context, camera: Camera) {
    let snapping = &mut cx.preferences.snapping;
    let step = match camera.flat {
        true => format!("{} px", snapping.grid_2d),
        false => format!("{} m", snapping.grid_3d),
    };
    let button = ui.add(Button::quiet(&step).tooltip("The steps that handles snap to"));
    Popup::menu(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            ui.set_width(240.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            snapping_steps(ui, snapping);
        });
}

fn view_menu(ui: &mut Ui, cx: &mut Context, camera: Camera) {
    let percent = camera.magnification() * 100.0;
    let name = match camera.side() {
        _ if camera.flat => format!("{percent:.*}%", usize::from(percent < 10.0)),
        Some(side) => side.name().to_owned(),
        None if camera.is_orthographic() => "Orthographic".to_owned(),
        None => "Perspective".to_owned(),
    };
    let button = ui.add(Button::quiet(&name).icon(icons::CARET_DOWN));
    Popup::menu(&button).show(|ui| {
        if camera.flat {
            cx.action_item(ui, "view.actual_size");
        } else {
            cx.action_item(ui, "view.orthographic");
            menu_separator(ui);
            for side in Side::ALL {
                cx.action_item(ui, &side_id(side));
            }
        }
        menu_separator(ui);
        cx.action_item(ui, "view.frame");
        cx.action_item(ui, "view.frame_all");
    });
}
