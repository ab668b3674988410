//! What can be done to files: import, open, rename, move, delete, and find their usages.

use std::path::PathBuf;

use dunlin_core::{
    Usage,
    commands::{AssetCreateFolder, AssetDelete, AssetImport, AssetMove},
};
use dunlin_data::{AssetKind, AssetPath, Place};
use egui::Key;

use super::{
    asset_folder, audition,
    browser::{Browser, is_inside},
    sheet, show_asset,
};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    create,
    dialogs::{self, Chooser, Confirm, Prompt},
    panels::ids,
    theme::{Tone, icons},
    widgets::Choice,
    words::{count, entity_name, sentence},
};

pub(super) const IMPORT: &str = "assets.import";
pub(super) const NEW_FOLDER: &str = "assets.new_folder";
pub(super) const RENAME: &str = "assets.rename";
pub(super) const DELETE: &str = "assets.delete";
pub(super) const USAGES: &str = "assets.usages";

/// The folder that the last import came from, where the next one starts.
struct ImportedFrom(PathBuf);

pub(super) fn selected(cx: &Context) -> Vec<AssetPath> {
    let browser = cx.stash.get::<Browser>();
    browser
        .iter()
        .flat_map(|it| it.selected.iter().cloned())
        .collect()
}

pub(super) fn actions() -> Vec<Action> {
    let any = |cx: &Context| needs::that(!selected(cx).is_empty(), "Select a file in Assets first");
    let select_all = |cx: &mut Context| {
        let browser = cx.stash.entry::<Browser>();
        browser.selected = browser.items.iter().map(|item| item.path.clone()).collect();
    };
    vec![
        Action::new(IMPORT, "Import files…", |cx| {
            let last = cx.stash.get::<ImportedFrom>().map(|it| it.0.clone());
            cx.dialog(Chooser::files("Import files", last.or_else(std::env::home_dir)).then(import))
        })
        .icon(icons::DOWNLOAD_SIMPLE)
        .shortcut(Shortcut::ctrl(Key::I))
        .menu("File", "assets"),
        Action::new(NEW_FOLDER, "New folder…", new_folder)
            .icon(icons::FOLDER_PLUS)
            .menu("File", "assets"),
        Action::new(RENAME, "Rename file…", |cx| {
            selected(cx).pop().into_iter().for_each(|it| rename(cx, it))
        })
        .icon(icons::PENCIL_SIMPLE)
        .shortcut(Shortcut::key(Key::F2))
        .in_panel(ids::ASSETS)
        .needs(any)
        .needs(|cx| needs::that(selected(cx).len() == 1, "Select one file only")),
        Action::new(DELETE, "Delete files…", |cx| delete(cx, selected(cx)))
            .icon(icons::TRASH)
            .shortcut(Shortcut::key(Key::Delete))
            .shortcut(Shortcut::ctrl(Key::Backspace))
            .in_panel(ids::ASSETS)
            .needs(any),
        Action::new(USAGES, "Find usages", usages)
            .icon(icons::LINK)
            .needs(any),
        Action::new("assets.select_all", "Select all files", select_all)
            .shortcut(Shortcut::ctrl(Key::A))
            .in_panel(ids::ASSETS),
    ]
}

pub(super) fn import(cx: &mut Context, files: Vec<PathBuf>) {
    if let Some(from) = files.first().and_then(|file| file.parent()) {
        cx.stash.insert(ImportedFrom(from.to_owned()));
    }
    let folder = asset_folder(cx);
    if let Some(imported) = cx.run(AssetImport { files, folder }) {
        let what = match imported.assets.as_slice() {
            [only] => only.to_string(),
            several => count(several.len(), "file"),
        };
        cx.toast(Tone::Success, format!("Imported {what}"));
        cx.stash.entry::<Browser>().reveal(imported.assets);
        cx.show_panel(ids::ASSETS);
    }
}

pub(super) fn open(cx: &mut Context, path: &AssetPath) {
    match path.kind() {
        _ if cx.session.assets().folders().contains(path) => {
            cx.stash.entry::<Browser>().enter(Some(path.clone()));
        }
        AssetKind::Scene | AssetKind::Property => {
            cx.open(path);
        }
        AssetKind::Image => sheet::open(cx, path.clone()),
        AssetKind::Sound => audition::toggle(cx, path),
        _ => place(cx, path),
    }
    cx.egui.request_repaint();
}

/// Puts a file into the scene, and turns the keys to the new entity.
pub(super) fn place(cx: &mut Context, path: &AssetPath) {
    if !create::can_place(path) {
        let text = format!(
            "{} is not a kind of file that a scene can show",
            path.file_name()
        );
        cx.toast(Tone::Info, text);
    } else if let Err(reason) = needs::scene(cx) {
        cx.toast(Tone::Info, reason);
    } else if create::place_in_view(cx, path, None).is_some() {
        cx.focus(ids::VIEWPORT);
    }
}

fn within(folder: Option<&AssetPath>, name: &str) -> Result<AssetPath, String> {
    let path = folder.map_or(name.to_owned(), |folder| format!("{folder}/{name}"));
    path.parse::<AssetPath>().map_err(|error| error.to_string())
}

fn new_folder(cx: &mut Context) {
    cx.dialog(Prompt::new(
        "New folder",
        "Folder name",
        "",
        "Create folder",
        |cx, name| {
            let folder = within(asset_folder(cx).as_ref(), name)?;
            let made = cx.session.run(AssetCreateFolder {
                folder: folder.clone(),
            });
            made.map_err(|problem| sentence(&problem.message))?;
            show_asset(cx, &folder);
            Ok(())
        },
    ));
}

pub(super) fn rename(cx: &mut Context, from: AssetPath) {
    let keeps_ending =
        !cx.session.assets().folders().contains(&from) && from.kind() != AssetKind::Other;
    let name = if keeps_ending {
        from.stem()
    } else {
        from.file_name()
    }
    .to_owned();
    let ending = from
        .file_name()
        .strip_prefix(&name)
        .unwrap_or_default()
        .to_owned();
    let title = format!("Rename {}", from.file_name());
    let label = "New name. Every reference follows it.";
    cx.dialog(Prompt::new(
        title,
        label,
        name,
        "Rename",
        move |cx, name| {
            let name = name.strip_suffix(&ending).unwrap_or(name);
            let to = within(from.parent().as_ref(), &format!("{name}{ending}"))?;
            if to != from {
                let moved = cx.session.run(AssetMove {
                    from: from.clone(),
                    to: to.clone(),
                });
                let moved = moved.map_err(|problem| sentence(&problem.message))?;
                tell_rewritten(cx, moved.rewritten.len());
                show_asset(cx, &to);
            }
            Ok(())
        },
    ));
}

pub(super) fn move_into(cx: &mut Context, assets: &[AssetPath], folder: Option<&AssetPath>) {
    let mut rewritten = Vec::new();
    for from in assets {
        // A model takes its side files along, which may be among these.
        let index = cx.session.assets();
        let is_there = index.files().contains(from) || index.folders().contains(from);
        let Some(to) = within(folder, from.file_name()).ok().filter(|_| is_there) else {
            continue;
        };
        let moved = cx.run(AssetMove {
            from: from.clone(),
            to,
        });
        rewritten.extend(moved.into_iter().flat_map(|moved| moved.rewritten));
    }
    rewritten.sort();
    rewritten.dedup();
    tell_rewritten(cx, rewritten.len());
}

fn tell_rewritten(cx: &mut Context, files: usize) {
    if files > 0 {
        cx.toast(
            Tone::Success,
            format!("Updated the references in {}", count(files, "file")),
        );
    }
}

pub(super) fn delete(cx: &mut Context, assets: Vec<AssetPath>) {
    let is_going = |file: &AssetPath| assets.iter().any(|asset| is_inside(file, asset));
    let mut usages = cx.session.usages(&assets);
    usages.retain(|usage| !usage.file.parse().is_ok_and(|file| is_going(&file)));
    let (what, it) = match assets.as_slice() {
        [only] => (only.file_name().to_owned(), "It goes"),
        several => (count(several.len(), "file"), "They go"),
    };
    let mut text = format!("{it} to the system's trash.");
    for unsaved in cx.unsaved().filter(|document| is_going(document)) {
        text += &format!(" The unsaved changes in {unsaved} are lost.");
    }
    if !usages.is_empty() {
        text += &format!(" This breaks {}:", count(usages.len(), "reference"));
    }
    let details = usages
        .iter()
        .map(|usage| format!("{}: {}", usage.file, user(cx, usage)))
        .collect();
    let accept = |cx: &mut Context| {
        cx.run(AssetDelete {
            assets,
            force: Some(true),
        });
    };
    let confirm = Confirm::new(format!("Delete {what}?"), text, "Move to trash", accept);
    cx.dialog(confirm.details(details).danger());
}

/// `Player, Sprite.image`.
fn user(cx: &Context, usage: &Usage) -> String {
    let view = usage
        .file
        .parse()
        .ok()
        .and_then(|file| cx.session.library().view(&file));
    let entity = usage.entity.as_ref().map(|id| {
        let node = view.and_then(|view| view.node(id));
        node.map_or(id.to_string(), |node| entity_name(&node))
    });
    let field = match &usage.component {
        Some(component) => usage.field.within(component),
        None => usage.field.to_string(),
    };
    let parts: Vec<_> = entity
        .into_iter()
        .chain([field])
        .filter(|part| !part.is_empty())
        .collect();
    if parts.is_empty() {
        usage.asset.file_name().to_owned()
    } else {
        parts.join(", ")
    }
}

fn usages(cx: &mut Context) {
    let assets = selected(cx);
    let what = match assets.as_slice() {
        [only] => only.file_name().to_owned(),
        several => count(several.len(), "file"),
    };
    let usages = cx.session.usages(&assets);
    if usages.is_empty() {
        return cx.toast(Tone::Info, format!("Nothing uses {what}"));
    }
    let title = format!("{} of {what}", count(usages.len(), "usage"));
    let choice = |usage: &Usage| {
        Choice::new(usage.clone(), user(cx, usage))
            .icon(icons::LINK)
            .detail(&usage.file)
    };
    let choices = usages.iter().map(choice).collect();
    dialogs::pick(
        cx,
        &title,
        choices,
        |_| None,
        |cx, usage| {
            let file = usage.file.parse::<AssetPath>().ok();
            match file.filter(|file| cx.session.asset_fault(file).is_none()) {
                None => cx.act("project.settings"),
                Some(model) if model.kind() == AssetKind::Model => show_asset(cx, &model),
                Some(document) => {
                    let place = Place {
                        entity: usage.entity,
                        key: None,
                        component: usage.component,
                        field: usage.field,
                    };
                    cx.reveal(&document, &place);
                }
            }
        },
    );
}
