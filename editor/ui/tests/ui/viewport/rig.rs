//! The whole editor on a small project, and a user who aims at points of the world.

use std::fs;

use dunlin_core::spatial::{self, Pose};

use dunlin_ui::{
    Context, Editor, Options,
    viewport::{Lens, ViewportPanel},
};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use glam::{Affine3A, Vec3};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::boxes::Boxes;
pub use crate::desk::{MAIN, id};
use crate::user::{User, harness};

/// A prefab whose root is a sprite, with a second one 100 to its right.
const CART: &str = r#"Scene(format: 1, entities: {
    "body": (components: {"Sprite": ()}),
    "wheel": (parent: "body", components: {"Sprite": (), "Transform": (translation: (100.0, 0.0, 0.0))}),
})"#;

pub struct Rig {
    pub window: Harness<'static, Editor>,
    pub boxes: Boxes,
    modifiers: Modifiers,
    _folder: TempDir,
}

/// An entity for [`Rig::new`], with one component besides its `Transform`.
pub fn entity(id: &str, parent: Option<&str>, component: &str, transform: &str) -> String {
    let parent = parent
        .map(|parent| format!("parent: \"{parent}\","))
        .unwrap_or_default();
    let component = if component.is_empty() {
        String::new()
    } else {
        format!("\"{component}\": (),")
    };
    format!(
        "\"{id}\": (name: \"{id}\", {parent} components: {{{component} \"Transform\": ({transform})}}),"
    )
}

/// A top-level entity at a point.
pub fn at(id: &str, component: &str, [x, y, z]: [f32; 3]) -> String {
    entity(
        id,
        None,
        component,
        &format!("translation: ({x:?}, {y:?}, {z:?})"),
    )
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(
        found.abs_diff_eq(expected, within),
        "{found} is not {expected}"
    );
}

impl Rig {
    /// Opens a scene of these entities. The project also has `cart.scene.ron`, `rock.png` and a property `lamp`.
    pub fn new(entities: &[String]) -> Self {
        Self::with_files(entities, &[])
    }

    /// The same with more files, by their paths in the project.
    pub fn with_files(entities: &[String], more: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let files = [
            ("dunlin.ron", format!("Project(start_scene: Some(\"{MAIN}\"))")),
            ("assets/main.scene.ron", format!("Scene(format: 1, entities: {{{}}})", entities.concat())),
            ("assets/cart.scene.ron", CART.into()),
            ("assets/lamp.prop.ron", r#"Property(format: 1, name: "lamp", manual: true, parent_name: "PointLight", values: (range: 3.0))"#.into()),
        ];
        fs::create_dir(folder.path().join("assets")).expect("the folder is made");
        for (name, text) in files
            .into_iter()
            .chain(more.iter().map(|(name, text)| (*name, (*text).to_owned())))
        {
            fs::write(folder.path().join(name), text).expect("the file is written");
        }
        image::RgbImage::new(32, 32)
            .save(folder.path().join("assets/rock.png"))
            .expect("the image is written");

        let boxes = Boxes::default();
        let (backend, follower) = (boxes.clone(), boxes.clone());
        let mut editor = Editor::new(Options::default());
        editor.on_open(move |cx| cx.add_panel(ViewportPanel::new(backend.clone())));
        editor.open(folder.path());
        let mut window = harness([1280.0, 900.0], editor, move |ui, editor| {
            editor.show(ui);
            if let Some(view) = editor.context().and_then(Context::view) {
                follower.follow(view);
            }
        });
        window.settle();
        Self {
            window,
            boxes,
            modifiers: Modifiers::NONE,
            _folder: folder,
        }
    }

    pub fn cx(&mut self) -> &mut Context {
        self.window
            .state_mut()
            .context_mut()
            .expect("the project is open")
    }

    pub fn lens(&self) -> Lens {
        self.boxes.0.borrow().lens.expect("the scene is drawn")
    }

    /// Where a point of the world is on the screen.
    pub fn screen(&self, point: impl Into<Vec3>) -> Pos2 {
        self.lens()
            .project(point.into())
            .expect("the point is ahead")
    }

    pub fn select(&mut self, ids: &[&str]) {
        self.cx()
            .documents
            .select()
            .set(ids.iter().map(|text| id(text)));
        self.window.settle();
    }

    pub fn selected(&mut self) -> Vec<String> {
        self.cx()
            .documents
            .selection()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    pub fn act(&mut self, action: &str) {
        self.cx().act(action);
        self.window.settle();
    }

    pub fn execute(&mut self, command: &str, mut arguments: Json) -> Json {
        arguments["document"] = MAIN.into();
        self.cx()
            .session
            .execute(command, arguments)
            .expect("the command succeeds")
    }

    pub fn dump(&mut self) -> Json {
        self.execute("document.dump", json!({}))
    }

    pub fn pose(&mut self, entity: &str) -> Pose {
        let node = self.cx().view().and_then(|view| view.node(&id(entity)));
        node.as_ref()
            .and_then(Pose::of)
            .expect("the entity has a transform")
    }

    pub fn world(&mut self, entity: &str) -> Affine3A {
        spatial::world_from_local(self.cx().view().expect("a scene"), Some(&id(entity)))
            .as_affine3a()
    }

    pub fn position(&mut self, entity: &str) -> Vec3 {
        self.world(entity).translation.into()
    }

    /// Holds exactly these modifier keys from now on.
    pub fn hold(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
        self.window.send(Event::ModifiersChanged(modifiers));
    }

    pub fn key(&mut self, key: Key) {
        self.window.chord(self.modifiers, key);
    }

    pub fn move_to(&mut self, pos: Pos2) {
        self.window.send(Event::PointerMoved(pos));
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.move_to(pos);
        self.window.send(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: self.modifiers,
        });
    }

    pub fn click(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, true);
        self.release(pos);
    }

    /// Presses at `from` and moves by `by`. Returns where the pointer is.
    pub fn grab(&mut self, from: Pos2, by: Vec2) -> Pos2 {
        self.button(from, PointerButton::Primary, true);
        self.move_to(from + by / 2.0);
        self.move_to(from + by);
        from + by
    }

    pub fn release(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, false);
        self.window.step();
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        let to = self.grab(from, by);
        self.release(to);
    }

    pub fn drag_handle(&mut self, title: &str, by: Vec2) {
        self.drag(self.window.center_of(title), by);
    }
}
