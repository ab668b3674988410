//! The whole editor on a project in a temporary folder.

use std::{fs, path::PathBuf};

use dunlin_data::{AssetPath, EntityId};
use dunlin_ui::{Context, Editor, Options};
use egui::{Event, Modifiers, OutputCommand, Vec2};
use egui_kittest::{Harness, kittest::Queryable as _};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::user::User;

/// The start scene.
pub const MAIN: &str = "main.scene.ron";

/// An editor, and the folder that holds its project and its preferences.
pub struct Seat {
    /// The editor.
    pub editor: Editor,
    /// What it last put on the clipboard.
    pub copied: String,
    folder: TempDir,
}

/// A window of 1280×720 with an editor in it.
pub type Desk = Harness<'static, Seat>;

/// An asset's name.
pub fn path(name: &str) -> AssetPath {
    name.parse().expect("an asset path")
}

/// An entity's id.
pub fn id(name: &str) -> EntityId {
    name.parse().expect("an entity id")
}

/// The text of a scene with these entries.
pub fn scene(entities: &str) -> String {
    format!("Scene(\n    format: 1,\n    entities: {{\n{entities}\n    }},\n)\n")
}

fn editor(folder: &TempDir) -> Editor {
    Editor::new(Options {
        home: Some(folder.path().join("home")),
        ..Options::default()
    })
}

/// An editor that shows the launcher, beside a project with these files under `assets/`.
pub fn launcher(files: &[(&str, &str)]) -> Desk {
    let settings =
        "// Ours.\nProject(\n    name: \"Harbour\",\n    start_scene: \"main.scene.ron\",\n)\n";
    let folder = tempfile::tempdir().expect("a temporary folder");
    let seat = Seat {
        editor: editor(&folder),
        copied: String::new(),
        folder,
    };
    let desk = crate::user::harness([1280.0, 720.0], seat, |ui, seat| {
        seat.editor.show(ui);
        for command in ui.ctx().output(|output| output.commands.clone()) {
            if let OutputCommand::CopyText(text) = command {
                seat.copied = text;
            }
        }
    });
    for (name, text) in [(MAIN, &*scene("")), ("../dunlin.ron", settings)]
        .iter()
        .chain(files)
    {
        desk.put(name, text.as_bytes());
    }
    desk
}

/// An editor with a project open that has these files under `assets/`.
pub fn desk(files: &[(&str, &str)]) -> Desk {
    let mut desk = launcher(files);
    desk.open_project();
    desk
}

/// What a test does at a [`Desk`], besides what any [`User`] does.
pub trait AtDesk {
    /// The open project.
    fn cx(&mut self) -> &mut Context;
    /// Where a file under `assets/` lies.
    fn file(&self, name: &str) -> PathBuf;
    /// Opens the project.
    fn open_project(&mut self);
    /// Starts another editor with the same preferences.
    fn restart(&mut self);
    /// Runs an action.
    fn act(&mut self, action: &str);
    /// Runs a command on the active document, unless `args` names another.
    fn exec(&mut self, command: &str, args: Json) -> Json;
    /// Clicks with modifiers held, too late after the last click to make a double one.
    fn click_holding(&mut self, label: &str, held: Modifiers);
    /// Double-clicks the control called `label`.
    fn double_click(&mut self, label: &str);
    /// Whether any control's name holds `text`.
    fn mentions(&self, text: &str) -> bool;
    /// Writes a file under `assets/`.
    fn put(&self, name: &str, bytes: &[u8]) {
        let file = self.file(name);
        fs::create_dir_all(file.parent().expect("a folder")).expect("a new folder");
        fs::write(file, bytes).expect("a new file");
    }

    /// The text of a file under `assets/`.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).expect("a file")
    }

    /// The selected ids.
    fn selected(&mut self) -> Vec<String> {
        self.cx()
            .documents
            .selection()
            .iter()
            .map(EntityId::to_string)
            .collect()
    }

    /// The names of the active scene's entities, with children in brackets: `Tower(Lamp) Wall`.
    fn tree(&mut self) -> String {
        fn under(view: dunlin_data::resolve::View<'_>, parent: Option<&EntityId>) -> String {
            let words = view.children(parent).into_iter().map(|id| {
                let name = view.node(&id).expect("an entity").name();
                match under(view, Some(&id)) {
                    children if children.is_empty() => name.to_owned(),
                    children => format!("{name}({children})"),
                }
            });
            words.collect::<Vec<_>>().join(" ")
        }
        under(self.cx().view().expect("a scene"), None)
    }

    /// A component of the entity that was selected last.
    fn component(&mut self, name: &str) -> Json {
        let entity = self.selected().pop().expect("a selection");
        self.exec("entity.get", json!({ "entity": entity }))["components"][name].clone()
    }
}

impl AtDesk for Desk {
    fn cx(&mut self) -> &mut Context {
        self.state_mut()
            .editor
            .context_mut()
            .expect("an open project")
    }

    fn file(&self, name: &str) -> PathBuf {
        self.state().folder.path().join("harbour/assets").join(name)
    }

    fn open_project(&mut self) {
        let project = self.file("..");
        self.state_mut().editor.open(&project);
        self.run_steps(5);
    }

    fn restart(&mut self) {
        let seat = self.state_mut();
        seat.editor.request_close();
        self.settle();
        let seat = self.state_mut();
        assert!(seat.editor.wants_exit());
        seat.editor = editor(&seat.folder);
        self.settle();
    }

    fn act(&mut self, action: &str) {
        assert!(
            self.cx().actions.ids().any(|id| id == action),
            "no action {action}"
        );
        self.cx().act(action);
        self.run_steps(4);
    }

    #[track_caller]
    fn exec(&mut self, command: &str, mut args: Json) -> Json {
        if args.get("document").is_none() {
            args["document"] = json!(self.cx().documents.active());
        }
        let result = self.cx().session.execute(command, args);
        self.settle();
        result.expect("the command succeeds")
    }

    fn click_holding(&mut self, label: &str, held: Modifiers) {
        self.run_steps(32);
        self.send(Event::ModifiersChanged(held));
        self.click(label);
        self.send(Event::ModifiersChanged(Modifiers::NONE));
    }

    fn double_click(&mut self, label: &str) {
        self.click_holding(label, Modifiers::NONE);
        self.click(label);
    }

    fn mentions(&self, text: &str) -> bool {
        self.query_all_by_label_contains(text).next().is_some()
    }
}

/// Drags one row to `down` points below the middle of another.
pub fn drag_near(desk: &mut Desk, label: &str, target: &str, down: f32) {
    let by = desk.center_of(target) - desk.center_of(label) + Vec2::new(12.0, down);
    desk.drag_by(label, by);
}

/// A PNG file of `size` whose cells of 16 pixels differ in colour.
pub fn png(size: [u32; 2]) -> Vec<u8> {
    let paint = |x: u32, y: u32| {
        image::Rgb([
            60 + (x / 16 * 47 % 190) as u8,
            70 + (y / 16 * 61 % 180) as u8,
            170,
        ])
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_fn(size[0], size[1], paint);
    image
        .write_to(&mut bytes, image::ImageFormat::Png)
        .expect("a PNG file");
    bytes.into_inner()
}
