//! The files under `assets/`: folders at the left, and what is in one of them as tiles.

mod audition;
mod browser;
mod files;
mod folders;
mod menu;
mod sheet;
mod tiles;

use std::collections::BTreeSet;

use dunlin_data::{AssetKind, AssetPath};
use egui::{Align, DragAndDrop, Frame, Layout, Popup, Ui, vec2};

pub(crate) use self::audition::Audition;
use self::browser::Browser;
pub(crate) use self::sheet::guess_cut;
use super::{Panel, Side, ids};
use crate::{
    Context,
    context::DraggedAssets,
    kinds,
    theme::{icons, palette, size, space},
    widgets::{Dropdown, SearchField, Segment, drag_label, segmented, toolbar},
    words::count,
};

/// In a narrower panel the path in the toolbar is the only way between folders.
const ROOM_FOR_FOLDERS: f32 = 520.0;

const KINDS: [(&str, Option<AssetKind>); 7] = [
    ("All files", None),
    ("Scenes", Some(AssetKind::Scene)),
    ("Images", Some(AssetKind::Image)),
    ("Models", Some(AssetKind::Model)),
    ("Sounds", Some(AssetKind::Sound)),
    ("Fonts", Some(AssetKind::Font)),
    ("Properties", Some(AssetKind::Property)),
];

#[derive(Default)]
pub(super) struct Assets {
    /// The scenes whose thumbnails are made again once they are saved.
    edited: BTreeSet<AssetPath>,
}

/// The folder that the browser shows, where new files go.
pub(crate) fn asset_folder(cx: &Context) -> Option<AssetPath> {
    cx.stash.get::<Browser>()?.folder.clone()
}

/// Turns the browser to a file, and selects it.
pub(crate) fn show_asset(cx: &mut Context, asset: &AssetPath) {
    cx.stash.entry::<Browser>().reveal(vec![asset.clone()]);
    cx.show_panel(ids::ASSETS);
}

impl Panel for Assets {
    fn id(&self) -> &str {
        ids::ASSETS
    }

    fn title(&self) -> &str {
        "Assets"
    }

    fn icon(&self) -> &'static str {
        icons::FOLDER
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn setup(&mut self, cx: &mut Context) {
        for action in files::actions()
            .into_iter()
            .chain([sheet::action(), audition::action()])
        {
            cx.actions.add(action);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if !cx.changes.assets.is_empty() {
            cx.stash.entry::<Browser>().outdate();
        }
        self.edited.extend(cx.changes.entities.keys().cloned());
        let is_saved = |scene: &AssetPath| !cx.is_dirty(scene) && !cx.session.in_gesture();
        for scene in self.edited.extract_if(.., is_saved).collect::<Vec<_>>() {
            cx.thumbnails.invalidate(&scene);
        }
        let dropped = cx.egui.input(|input| {
            let files = input.raw.dropped_files.iter();
            files.map(|file| file.path().to_owned()).collect::<Vec<_>>()
        });
        if !dropped.is_empty() {
            files::import(cx, dropped);
        }
        if cx.egui.input(|input| !input.raw.hovered_files.is_empty()) {
            let folder = asset_folder(cx).map(|folder| folder.to_string());
            cx.hint(
                "Drop",
                format!("Import into assets/{}", folder.unwrap_or_default()),
            );
        }
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let roomy = ui.available_width() > ROOM_FOR_FOLDERS;
        toolbar(ui, |ui| bar(ui, cx, roomy));
        cx.stash.entry::<Browser>().list(cx.session.assets());
        if roomy && !cx.session.assets().folders().is_empty() {
            let panel = egui::Panel::left("folders")
                .default_size(170.0)
                .size_range(120.0..=320.0);
            let margin = Frame::new().inner_margin(vec2(space::XS, 0.0));
            panel.frame(margin).show(ui, |ui| folders::tree(ui, cx));
        }
        let shown = tiles::show(ui, cx);
        let opened = shown.menu_asked.then_some(egui::SetOpenCommand::Bool(true));
        Popup::context_menu(&shown.background)
            .open_memory(opened)
            .show(|ui| menu::show(ui, cx));
        if let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) {
            match dragged.0.as_slice() {
                [only] => drag_label(
                    ui.ctx(),
                    kinds::of_asset(only.kind(), palette(ui)).0,
                    only.file_name(),
                ),
                several => drag_label(ui.ctx(), icons::FILES, &count(several.len(), "file")),
            }
        }
    }
}

fn bar(ui: &mut Ui, cx: &mut Context, roomy: bool) {
    cx.action_button(ui, files::IMPORT);
    cx.action_button(ui, files::NEW_FOLDER);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let browser = cx.stash.entry::<Browser>();
        let search = vec2((ui.available_width() * 0.45).min(200.0), size::ROW);
        ui.allocate_ui(search, |ui| {
            ui.add(SearchField::new("Search assets", &mut browser.query))
        });
        if roomy {
            let now = KINDS.iter().position(|(_, kind)| *kind == browser.kind);
            let names = KINDS.map(|(name, _)| name);
            let kind = Dropdown::new("Kind of file", &names, now.unwrap_or(0)).width(96.0);
            if let Some(chosen) = kind.show(ui).committed() {
                browser.kind = KINDS[chosen].1;
            }
            let views = [
                Segment::new(false, "Show tiles").icon(icons::SQUARES_FOUR),
                Segment::new(true, "Show a list").icon(icons::LIST),
            ];
            let listed = &mut cx.preferences.assets_as_list;
            *listed = segmented(ui, listed, views).unwrap_or(*listed);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            folders::path(ui, cx)
        });
    });
}
