//! The inspector and the Properties panel, in the whole editor.

mod broken;
mod components;
mod inheritance;
mod levels;
mod pictures;
mod properties;
mod values;

use std::{fs, path::Path};

use dunlin_ui::{Context, Editor, Options};
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use serde_json::{Value as Json, json};

use crate::user::{User, harness};

const MAIN: &str = "main.scene.ron";
const HEAVY: &str = "1111111111111111111111111111111111111111";

/// A prefab, a manual base with a manual child, and a user property of `Enemy`.
fn library() -> Vec<(&'static str, String)> {
    let guard = r#""root": (name: "Guard", components: {"Transform": (), "Enemy": (health: 20)}),
        "hat": (name: "Hat", parent: "root", components: {"Transform": ()})"#;
    let heavy = format!(
        r#"Property(format: 1, name: "heavy", guid: "{HEAVY}", parent: "{}", values: (speed: 0.25))"#,
        dunlin_data::Guid::of_name("game::Enemy")
    );
    let loot = r#"Property(format: 1, name: "loot", manual: true, parameters: {"gold": (type: Int, default: 5)})"#;
    let rich = r#"Property(format: 1, name: "rich_loot", manual: true, parent_name: "loot", values: (gold: 50))"#;
    vec![
        ("guard.scene.ron", scene(guard)),
        ("heavy.prop.ron", heavy),
        ("loot.prop.ron", loot.to_owned()),
        ("rich_loot.prop.ron", rich.to_owned()),
    ]
}

fn scene(entities: &str) -> String {
    format!("Scene(format: 1, entities: {{{entities}}})")
}

/// Makes a project whose main scene has these entities, with the [`library`] and `files`.
fn project(entities: &str, files: &[(&'static str, String)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let assets = folder.path().join("assets");
    fs::create_dir(&assets).expect("a new folder");
    let settings = r#"Project(format: 1, name: "Test", start_scene: "main.scene.ron")"#;
    let own = [
        ("../dunlin.ron", settings.to_owned()),
        (
            "../dunlin.schema.ron",
            include_str!("game.schema.ron").to_owned(),
        ),
        (MAIN, scene(entities)),
    ];
    for (name, text) in own.iter().chain(&library()).chain(files) {
        fs::write(assets.join(name), text).expect("a new file");
    }
    let picture = image::RgbaImage::from_pixel(4, 4, image::Rgba([200, 120, 40, 255]));
    picture.save(assets.join("crate.png")).expect("a new image");
    folder
}

/// The editor with a project open.
struct Desk {
    window: Harness<'static, Editor>,
    folder: tempfile::TempDir,
}

impl std::ops::Deref for Desk {
    type Target = Harness<'static, Editor>;

    fn deref(&self) -> &Self::Target {
        &self.window
    }
}

impl std::ops::DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.window
    }
}

impl Desk {
    /// Opens a scene with these entities, and selects the one whose id is `a`.
    fn new(entities: &str) -> Self {
        Self::with_files(entities, &[])
    }

    fn with_files(entities: &str, files: &[(&'static str, String)]) -> Self {
        let folder = project(entities, files);
        let mut editor = Editor::new(Options::default());
        editor.open(folder.path());
        let window = harness([1400.0, 1300.0], editor, |ui, editor| editor.show(ui));
        let mut desk = Self { window, folder };
        desk.settle();
        // The panels under the viewport repeat the names that the inspector shows.
        desk.cx().show_panel(dunlin_ui::panels::ids::CONSOLE);
        desk.select(&["a"]);
        desk
    }

    fn cx(&mut self) -> &mut Context {
        self.state_mut().context_mut().expect("an open project")
    }

    fn assets(&self) -> impl AsRef<Path> {
        self.folder.path().join("assets")
    }

    fn select(&mut self, ids: &[&str]) {
        self.cx()
            .documents
            .select()
            .set(ids.iter().map(|id| id.parse().expect("an id")));
        self.settle();
    }

    #[track_caller]
    fn ask(&mut self, command: &str, args: Json) -> Json {
        self.cx()
            .session
            .execute(command, args)
            .expect("a command that works")
    }

    /// The value and the origin of a field such as `Enemy.speed`.
    #[track_caller]
    fn lookup(&mut self, document: &str, entity: &str, field: &str) -> Json {
        let (component, field) = field.split_once('.').unwrap_or((field, ""));
        self.ask(
            "field.get",
            json!({"document": document, "entity": entity, "component": component, "field": field}),
        )
    }

    #[track_caller]
    fn field(&mut self, entity: &str, field: &str) -> Json {
        self.lookup(MAIN, entity, field)["value"].take()
    }

    #[track_caller]
    fn origin(&mut self, entity: &str, field: &str) -> Json {
        self.lookup(MAIN, entity, field)["origin"].take()
    }

    fn has(&mut self, entity: &str, component: &str) -> bool {
        let entity = self.ask("entity.get", json!({"document": MAIN, "entity": entity}));
        entity["components"].get(component).is_some()
    }

    /// How many steps the main scene can undo.
    fn steps(&mut self) -> usize {
        let main = MAIN.parse().expect("a path");
        self.cx()
            .session
            .document(&main)
            .map_or(0, |document| document.done().len())
    }

    fn undo(&mut self) {
        self.chord(Modifiers::COMMAND, Key::Z);
    }

    /// Opens the picker called `label`, searches it and takes the best match.
    fn pick(&mut self, label: &str, query: &str) {
        self.click(label);
        self.write(query);
        self.press(Key::Enter);
    }

    /// Rests the pointer on the control called `label` until its tooltip shows.
    fn dwell(&mut self, label: &str) {
        self.hover_at(self.center_of(label));
        self.run_steps(40);
    }

    fn toasts(&mut self) -> Vec<String> {
        self.cx()
            .toasts
            .messages()
            .map(|(_, text)| text.to_owned())
            .collect()
    }
}
