//! The ways between folders: their tree, and the path to the present one.

use std::iter::successors;

use dunlin_data::AssetPath;
use egui::{DragAndDrop, Popup, Response, ScrollArea, Ui};

use super::{
    browser::{Browser, is_inside},
    files,
};
use crate::{
    Context,
    context::DraggedAssets,
    theme::{font, icons, palette, size, space},
    widgets::{Button, ListRow, MenuItem, paint},
};

const ROOT: &str = "assets";

pub(super) fn tree(ui: &mut Ui, cx: &mut Context) {
    let browser = cx.stash.entry::<Browser>();
    let all = browser.tree.clone();
    let is_shown = |folder: &AssetPath| {
        successors(folder.parent(), AssetPath::parent).all(|it| browser.unfolded.contains(&it))
    };
    let shown = all
        .iter()
        .enumerate()
        .filter(|(_, folder)| is_shown(folder));
    let has_more = |index: usize, folder| {
        all.get(index + 1)
            .is_some_and(|next| is_inside(next, folder))
    };
    let shown = shown.map(|(index, folder)| (Some(folder), has_more(index, folder)));
    let rows: Vec<_> = [(None, false)].into_iter().chain(shown).collect();
    let area = ScrollArea::vertical().id_salt("folders").auto_shrink(false);
    area.show_rows(ui, size::ROW, rows.len(), |ui, range| {
        for (folder, has_more) in &rows[range] {
            row(ui, cx, *folder, *has_more);
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Context, folder: Option<&AssetPath>, has_more: bool) {
    let browser = cx.stash.entry::<Browser>();
    let is_current = browser.folder.as_ref() == folder;
    let open = folder.is_some_and(|folder| browser.unfolded.contains(folder));
    let mut row = ListRow::new(folder, folder.map_or(ROOT, AssetPath::file_name))
        .icon(if is_current {
            icons::FOLDER_OPEN
        } else {
            icons::FOLDER
        })
        .selected(is_current);
    if let Some(folder) = folder {
        row = row
            .depth(folder.as_str().matches('/').count())
            .fold(has_more.then_some(open));
    }
    let row = row.show(ui);
    if let Some(folder) = folder.filter(|_| row.toggled)
        && !browser.unfolded.remove(folder)
    {
        browser.unfolded.insert(folder.clone());
    }
    lead_to(ui, cx, &row.response, folder);
    let Some(folder) = folder else { return };
    Popup::context_menu(&row.response).show(|ui| {
        if ui
            .add(MenuItem::new("Rename…").icon(icons::PENCIL_SIMPLE))
            .clicked()
        {
            files::rename(cx, folder.clone());
        }
        if ui
            .add(MenuItem::new("Delete…").icon(icons::TRASH).danger())
            .clicked()
        {
            files::delete(cx, vec![folder.clone()]);
        }
    });
}

/// The present folder and as many of those above it as fit.
pub(super) fn path(ui: &mut Ui, cx: &mut Context) {
    let folder = cx.stash.entry::<Browser>().folder.clone();
    let line = successors(folder, AssetPath::parent)
        .map(Some)
        .chain([None]);
    let name = |folder: &Option<AssetPath>| {
        folder
            .as_ref()
            .map_or(ROOT, AssetPath::file_name)
            .to_owned()
    };
    let mut room = ui.available_width();
    let fits = |folder: &Option<AssetPath>| {
        room -= paint::width(ui, &name(folder), font::body()) + space::XL + space::S;
        room > 0.0
    };
    let mut shown: Vec<_> = line.take_while(fits).collect();
    shown.reverse();
    ui.spacing_mut().item_spacing.x = 0.0;
    for (index, folder) in shown.iter().enumerate() {
        if index > 0 || folder.is_some() {
            let (_, slot) = ui.allocate_space(egui::vec2(space::M, size::ROW));
            paint::icon(
                ui,
                slot.center(),
                icons::CARET_RIGHT,
                10.0,
                palette(ui).text_faint,
            );
        }
        let button = ui.add(Button::quiet(&name(folder)));
        button.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::Button,
                true,
                format!("Go to {}", name(folder)),
            )
        });
        lead_to(ui, cx, &button, folder.as_ref());
    }
}

fn lead_to(ui: &Ui, cx: &mut Context, control: &Response, folder: Option<&AssetPath>) {
    if control.clicked() {
        cx.stash.entry::<Browser>().enter(folder.cloned());
        ui.ctx().request_repaint();
    }
    take_drop(ui, cx, control, folder);
}

/// Moves the files that are dropped on `control` into `folder`.
pub(super) fn take_drop(ui: &Ui, cx: &mut Context, control: &Response, folder: Option<&AssetPath>) {
    let Some(dragged) = control.dnd_hover_payload::<DraggedAssets>() else {
        return;
    };
    let moves = |asset: &&AssetPath| {
        asset.parent().as_ref() != folder && folder.is_none_or(|folder| !is_inside(folder, asset))
    };
    let moving: Vec<_> = dragged.0.iter().filter(moves).cloned().collect();
    if moving.is_empty() {
        return;
    }
    paint::drop_target(ui, control.rect);
    cx.hint("Drop", "Move here, and update every reference");
    if ui.input(|input| input.pointer.primary_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        files::move_into(cx, &moving, folder);
    }
}
