//! The viewport's work in a large scene, counted in the whole editor with no window.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use bevy::prelude::{Entity, Sprite, Vec3, With};
use dunlin::Windowless;
use dunlin_ui::{
    Context,
    viewport::{Bounds, Overlay, Sketch, Stage},
};
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project};

const COUNT: usize = 6400;

fn place(index: usize) -> Vec3 {
    // Scattered, so that neighbours in the file are not neighbours in the picture.
    let cell = index * 37 % COUNT;
    Vec3::new((cell % 80) as f32, (cell / 80) as f32, 0.0) * 10.0
}

fn cx(editor: &mut Windowless) -> &mut Context {
    editor.editor().context_mut().unwrap()
}

fn execute(editor: &mut Windowless, command: &str, mut arguments: Json) {
    arguments["document"] = MAIN.into();
    cx(editor).session.execute(command, arguments).unwrap();
}

fn sprites(editor: &mut Windowless) -> Vec<Entity> {
    let world = editor.app.world_mut();
    let mut all = world.query_filtered::<Entity, With<Sprite>>();
    let mut all: Vec<_> = all.iter(world).collect();
    all.sort_unstable();
    all
}

/// Runs one frame, and in it `look`.
fn ask<T: 'static>(editor: &mut Windowless, look: impl Fn(&mut Stage<'_>) -> T + 'static) -> T {
    struct Asker<F>(F);
    impl<F: Fn(&mut Stage<'_>)> Overlay for Asker<F> {
        fn sketch(&mut self, stage: &mut Stage<'_>, _: &mut Sketch<'_>) {
            self.0(stage);
        }
    }
    let answer = Rc::new(RefCell::new(None));
    let slot = answer.clone();
    let asker = Asker(move |stage: &mut Stage<'_>| *slot.borrow_mut() = Some(look(stage)));
    cx(editor).add_overlay("asker", asker);
    editor.app.update();
    cx(editor).remove_overlay("asker");
    answer.take().unwrap()
}

/// The most boxes that are looked at to find one sprite, of some from all over the scene.
fn boxes_for_a_pick(stage: &mut Stage<'_>) -> usize {
    let counts = (100..COUNT).step_by(97).map(|index| {
        let (asked, point) = (Cell::new(0), place(index));
        let found = stage.backend.pieces(true, &|bounds: &Bounds| {
            asked.set(asked.get() + 1);
            bounds.min.cmple(point).all() && bounds.max.cmpge(point).all()
        });
        let found = Vec::from_iter(found.iter().map(|piece| piece.entity.to_string()));
        assert_eq!(found, [format!("e{index}")]);
        asked.get()
    });
    counts.max().unwrap()
}

fn scenery(stage: &mut Stage<'_>) -> Vec<String> {
    let found = stage.backend.scenery(true, &|_| true);
    found.iter().map(|it| it.entity.to_string()).collect()
}

#[test]
fn a_large_scene_fills_in_steps_and_then_costs_what_is_touched() {
    let project = Project::new("Crowd", &[]);
    let entities = (0..COUNT).map(|index| {
        let place = <(f32, f32, f32)>::from(place(index));
        format!(
            r#""e{index}": (components: {{"Sprite": (custom_size: (8.0, 8.0)), "Transform": (translation: {place:?})}}),"#
        )
    });
    let entities: String = entities.collect();
    project.write(MAIN, format!("Scene(format: 1, entities: {{{entities}}})"));
    let mut editor = Windowless::open(project.path(), &project.beside("home")).unwrap();
    let editor = &mut editor;
    editor.app.update();
    assert!((1..COUNT).contains(&sprites(editor).len()));
    // An entity goes while others are still to come.
    execute(editor, "entity.delete", json!({"entities": ["e1"]}));
    editor.app.update();
    let filled = ask(editor, |stage| stage.backend.filled());
    assert!(filled.is_some_and(|share| share > 0.0 && share < 1.0));
    editor.settle();
    assert_eq!(ask(editor, |stage| stage.backend.filled()), None);
    let before = sprites(editor);
    assert_eq!(before.len(), COUNT - 1);

    let boxes = ask(editor, boxes_for_a_pick);
    assert!(boxes < 100, "{boxes}");

    assert!(ask(editor, scenery).is_empty());
    let collider = json!({"entities": ["e7"], "component": "Collider2d"});
    execute(editor, "component.add", collider.clone());
    editor.settle();
    assert_eq!(ask(editor, scenery), ["e7"]);
    execute(editor, "component.remove", collider);
    editor.settle();
    assert!(ask(editor, scenery).is_empty());
    assert_eq!(sprites(editor), before, "nothing is spawned again");
}
