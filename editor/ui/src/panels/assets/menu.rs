//! The menu of a right click in the browser.

use dunlin_core::commands::ProjectConfigure;
use dunlin_data::{AssetKind, AssetPath, Filter};
use egui::Ui;
use serde_json::{Map, json};

use super::{asset_folder, audition, files, sheet};
use crate::{
    Context, actions, create,
    theme::icons,
    widgets::{MenuItem, menu_separator, submenu},
};

pub(super) fn show(ui: &mut Ui, cx: &mut Context) {
    let selected = files::selected(cx);
    let Some(asset) = selected.last() else {
        for action in ["file.new_scene", files::NEW_FOLDER, files::IMPORT] {
            cx.action_item(ui, action);
        }
        menu_separator(ui);
        return in_file_manager(ui, cx, asset_folder(cx));
    };
    if for_kind(ui, cx, asset, &selected) {
        menu_separator(ui);
    }
    for action in [files::USAGES, files::RENAME, files::DELETE] {
        cx.action_item(ui, action);
    }
    menu_separator(ui);
    if ui
        .add(MenuItem::new("Copy the path").icon(icons::COPY))
        .clicked()
    {
        let paths: Vec<_> = selected.iter().map(AssetPath::as_str).collect();
        ui.ctx().copy_text(paths.join("\n"));
    }
    in_file_manager(ui, cx, asset.parent());
}

fn in_file_manager(ui: &mut Ui, cx: &mut Context, folder: Option<AssetPath>) {
    if ui
        .add(MenuItem::new("Show in the file manager").icon(icons::FOLDER_OPEN))
        .clicked()
    {
        let assets = cx.session.project().assets();
        cx.open_outside(&folder.map_or(assets.clone(), |folder| folder.to_path(&assets)));
    }
}

/// Returns whether it added any item.
fn for_kind(ui: &mut Ui, cx: &mut Context, asset: &AssetPath, selected: &[AssetPath]) -> bool {
    let is_folder = cx.session.assets().folders().contains(asset);
    let kind = if is_folder {
        AssetKind::Other
    } else {
        asset.kind()
    };
    let opens = is_folder || matches!(kind, AssetKind::Scene | AssetKind::Property);
    if opens
        && ui
            .add(MenuItem::new("Open").icon(icons::ARROW_SQUARE_OUT))
            .clicked()
    {
        files::open(cx, asset);
    }
    if kind == AssetKind::Sound {
        cx.action_item(ui, audition::PLAY);
    }
    let places = !is_folder && create::can_place(asset);
    let no_scene = actions::needs::scene(cx).err();
    let place = MenuItem::new("Place in the scene").icon(icons::MAP_PIN_PLUS);
    if places
        && ui
            .add(place.disabled_because(no_scene.as_deref()))
            .clicked()
    {
        files::place(cx, asset);
    }
    if kind == AssetKind::Scene {
        if ui
            .add(MenuItem::new("Make variant…").icon(icons::GIT_FORK))
            .clicked()
        {
            actions::ask_for_variant(cx, asset.clone());
        }
        let is_start = cx.session.project().settings().start_scene.as_ref() == Some(asset);
        let start = MenuItem::new("Start the game here").icon(icons::FLAG);
        if ui
            .add(start.disabled_because(is_start.then_some("It is the start scene")))
            .clicked()
        {
            configure(cx, "start_scene", json!(asset));
        }
    }
    if kind == AssetKind::Image {
        if ui
            .add(MenuItem::new("Pick a cell…").icon(icons::GRID_FOUR))
            .clicked()
        {
            sheet::open(cx, asset.clone());
        }
        let item = MenuItem::new("Filter").icon(icons::CHECKERBOARD);
        submenu(ui, item, |ui| filters(ui, cx, asset, selected));
    }
    opens || places
}

fn filters(ui: &mut Ui, cx: &mut Context, asset: &AssetPath, selected: &[AssetPath]) {
    let images = &cx.session.project().settings().images;
    let (usual, own) = (
        format!("As the project: {:?}", images.filter),
        images.filters.get(asset).copied(),
    );
    for (label, filter) in [
        (usual.as_str(), None),
        ("Nearest, for pixel art", Some(Filter::Nearest)),
        ("Linear, for painted art", Some(Filter::Linear)),
    ] {
        if ui
            .add(MenuItem::new(label).checked(own == filter))
            .clicked()
        {
            let images = selected
                .iter()
                .filter(|asset| asset.kind() == AssetKind::Image);
            let filters: Map<_, _> = images
                .map(|image| (image.to_string(), json!(filter)))
                .collect();
            configure(cx, "images", json!({ "filters": filters }));
        }
    }
}

fn configure(cx: &mut Context, key: &str, value: serde_json::Value) {
    let settings = [(key.to_owned(), value)].into_iter().collect();
    cx.run(ProjectConfigure { settings });
    cx.problems.recheck_project();
}
