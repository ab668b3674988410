//! Making, opening and saving documents.

use std::{cell::Cell, rc::Rc};

use dunlin_core::{
    Result,
    commands::{DocumentCreate, DocumentSave, DocumentSaveAs, ProjectSave},
};
use dunlin_data::{AssetKind, AssetPath};
use egui::Key;

use super::{Action, Shortcut, needs};
use crate::{
    Context, create,
    dialogs::{self, Prompt},
    panels,
    theme::icons,
    widgets::{Segment, segmented},
    words,
};

const SCENE_ENDING: &str = ".scene.ron";

/// What a new scene can start with, by the ids of [`create`]'s entries.
const STARTS: [(&str, &[&str]); 3] = [
    ("2D", &["camera_2d"]),
    ("3D", &["camera_3d", "directional_light"]),
    ("Empty", &[]),
];

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("file.new_scene", "New scene…", new_scene)
            .icon(icons::PLUS)
            .shortcut(Shortcut::ctrl(Key::N))
            .menu("File", "open"),
        Action::new("file.open", "Open scene…", open_scene)
            .icon(icons::FOLDER_OPEN)
            .shortcut(Shortcut::ctrl(Key::O))
            .menu("File", "open"),
        Action::new("file.save", "Save", save)
            .icon(icons::FLOPPY_DISK)
            .shortcut(Shortcut::ctrl(Key::S))
            .menu("File", "save")
            .in_toolbar()
            .needs(needs::document),
        Action::new("file.save_as", "Save a copy as…", save_as)
            .shortcut(Shortcut::ctrl(Key::S).alt())
            .menu("File", "save")
            .needs(needs::scene),
        Action::new("file.save_all", "Save all", |cx| {
            save_all(cx);
        })
        .shortcut(Shortcut::ctrl(Key::S).shift())
        .menu("File", "save")
        .needs(|cx| needs::that(cx.unsaved().next().is_some(), "Everything is saved")),
    ]
}

/// A dialog that asks for a new scene file, and suggests `name` in the folder that Assets shows.
pub(crate) fn ask_for_scene_name(
    cx: &Context,
    words: (&str, &str),
    name: &str,
    accept: impl FnMut(&mut Context, AssetPath) -> Result + 'static,
) -> Prompt {
    ask_for_file_name(cx, words, (name, SCENE_ENDING), accept)
}

/// The same for a file whose name has `ending`.
pub(crate) fn ask_for_file_name(
    cx: &Context,
    (title, button): (&str, &str),
    (name, ending): (&str, &'static str),
    mut accept: impl FnMut(&mut Context, AssetPath) -> Result + 'static,
) -> Prompt {
    let folder = panels::asset_folder(cx).map(|folder| format!("{folder}/"));
    let stem = format!("{}{name}", folder.unwrap_or_default());
    let is_free = |name: &String| {
        let path = format!("{name}{ending}").parse();
        path.ok().is_none_or(|path| {
            cx.session.assets().spelling(&path).is_none() && cx.session.document(&path).is_none()
        })
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let free = [stem.clone()].into_iter().chain(numbered).find(is_free);
    let label = "Name, with any folders under assets/";
    Prompt::new(
        title,
        label,
        free.unwrap_or_default(),
        button,
        move |cx, text| {
            let name = text.strip_suffix(ending).unwrap_or(text);
            let path = format!("{name}{ending}").parse::<AssetPath>();
            let path = path.map_err(|error| error.to_string())?;
            accept(cx, path).map_err(|problem| words::sentence(&problem.message))
        },
    )
}

fn new_scene(cx: &mut Context) {
    let start = Rc::new(Cell::new(usize::from(cx.is_3d())));
    let chosen = start.clone();
    let accept = move |cx: &mut Context, document: AssetPath| {
        cx.session.transaction("New scene", |session| {
            session.run(DocumentCreate {
                document: document.clone(),
            })?;
            create::furnish(session, &document, STARTS[chosen.get()].1)
        })?;
        cx.open(&document);
        cx.run(DocumentSave { document });
        Ok(())
    };
    let prompt = ask_for_scene_name(cx, ("New scene", "Create"), "level", accept);
    cx.dialog(prompt.with(move |ui| {
        ui.weak("Starts as");
        let starts = STARTS.iter().enumerate();
        let segments = starts.map(|(index, (name, _))| Segment::new(index, name));
        let clicked = ui.horizontal(|ui| segmented(ui, &start.get(), segments));
        start.set(clicked.inner.unwrap_or(start.get()));
    }));
}

fn open_scene(cx: &mut Context) {
    let kinds = [AssetKind::Scene];
    dialogs::pick_asset(cx, "Open a scene", &kinds, |cx, scene| {
        cx.open(&scene);
    });
}

fn save(cx: &mut Context) {
    if let Some(document) = cx.edited_document().cloned() {
        cx.run(DocumentSave { document });
    }
}

/// Returns whether everything is saved.
pub(crate) fn save_all(cx: &mut Context) -> bool {
    cx.run(ProjectSave {}).is_some()
}

fn save_as(cx: &mut Context) {
    let Some(document) = cx.documents.active().cloned() else {
        return;
    };
    let name = document.stem().to_owned();
    let prompt = ask_for_scene_name(cx, ("Save a copy", "Save"), &name, move |cx, to| {
        cx.session.run(DocumentSaveAs {
            document: document.clone(),
            to: to.clone(),
        })?;
        cx.open(&to);
        Ok(())
    });
    cx.dialog(prompt);
}
