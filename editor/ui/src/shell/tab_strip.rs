//! The documents' tabs, which stand where the viewport's own tab would.

use dunlin_data::{AssetKind, AssetPath};
use egui::{Id, Popup, Response, Sense, Ui};

use super::tab::Tab;
use crate::{
    Context, actions, kinds,
    panels::{self, ids},
    theme::{icons, palette, space},
    widgets::{MenuItem, menu_separator},
};

/// Returns a response that is clicked when the viewport should come to the front.
pub(super) fn show(ui: &mut Ui, cx: &mut Context, in_front: bool) -> Response {
    let mut strip = ui.allocate_response(egui::Vec2::ZERO, Sense::hover());
    let documents: Vec<AssetPath> = cx.documents.tabs().cloned().collect();
    let mut places = Vec::new();
    let mut dragged = None;
    for document in &documents {
        let response = tab(ui, cx, document, &documents, in_front);
        places.push(response.rect);
        if response.dragged() {
            dragged = Some((document, response.rect.width()));
        }
        if document.kind() != AssetKind::Property {
            strip = strip.union(response);
        }
    }
    if let (Some((document, width)), Some(pointer)) = (dragged, ui.ctx().pointer_latest_pos()) {
        // A tab moves only once it would be under the pointer in its new place, so it cannot flutter.
        let from = documents.iter().position(|other| other == document);
        let lands = |(index, place): (usize, &egui::Rect)| match Some(index) < from {
            true => (place.left()..place.left() + width).contains(&pointer.x),
            false => (place.right() - width..place.right()).contains(&pointer.x),
        };
        if let Some(to) = places.iter().enumerate().position(lands) {
            cx.documents.move_tab(document, to);
        }
    }
    ui.add_space(space::XS);
    cx.action_button(ui, "file.new_scene");
    strip
}

fn tab(
    ui: &mut Ui,
    cx: &mut Context,
    document: &AssetPath,
    all: &[AssetPath],
    in_front: bool,
) -> Response {
    let is_edited = cx.edited_document() == Some(document);
    let has_namesake = all
        .iter()
        .any(|other| other != document && other.stem() == document.stem());
    let title = if has_namesake {
        document.as_str()
    } else {
        document.stem()
    };
    let (icon, icon_color) = kinds::of_asset(document.kind(), palette(ui));
    let tab = Tab {
        icon_color,
        active: is_edited && document.kind() == AssetKind::Property
            || (in_front && cx.documents.active() == Some(document)),
        focused: is_edited,
        dirty: Some(cx.is_dirty(document)),
        ..Tab::new(icon, title)
    };
    let id = Id::new(("document", document));
    let shown = tab.show(ui, id);
    let response = shown.response.on_hover_text(document.as_str());
    let was_edited =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, false), is_edited));
    if is_edited && !was_edited {
        response.scroll_to_me(None);
    }
    if shown.close {
        actions::close_documents(cx, vec![document.clone()]);
    } else if response.clicked() {
        cx.open(document);
        cx.focused_panel = Some(ids::VIEWPORT.to_owned());
    }
    Popup::context_menu(&response).show(|ui| {
        if ui.add(MenuItem::new("Close").icon(icons::X)).clicked() {
            actions::close_documents(cx, vec![document.clone()]);
        }
        let alone = (all.len() == 1).then_some("No other document is open");
        if ui
            .add(MenuItem::new("Close others").disabled_because(alone))
            .clicked()
        {
            let others = all.iter().filter(|other| *other != document);
            actions::close_documents(cx, others.cloned().collect());
        }
        menu_separator(ui);
        if ui
            .add(MenuItem::new("Show in Assets").icon(icons::FOLDER_OPEN))
            .clicked()
        {
            panels::show_asset(cx, document);
        }
    });
    response
}
