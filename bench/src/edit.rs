//! Edits, each with its journal record, its check and its change to the viewport's world.

use bevy::prelude::*;
use dunlin_core::{Problems, Session};
use dunlin_data::resolve::Affected;
use dunlin_engine::Mirror;
use serde_json::{Value as Json, json};

use crate::{
    Result,
    scenes::{self, LARGE, Layout, MAIN, RARE, SMALL, Sample, TOUGH},
    table::{Goal, median, time, times},
};

const RUNS: usize = 101;

/// What the editor keeps up to date for an open scene.
struct Desk {
    sample: Sample,
    session: Session,
    problems: Problems,
    app: App,
    mirror: Mirror,
    /// Counts the edits, so that each is of another entity and another value.
    turn: usize,
}

impl Desk {
    fn new(count: usize, layout: Layout) -> Result<Self> {
        let sample = Sample::new(count, layout)?;
        let (session, problems) = scenes::open(sample.root())?;
        let mut app = scenes::app(sample.root());
        let root = app
            .world_mut()
            .spawn((Transform::IDENTITY, Visibility::Inherited));
        let mut mirror = Mirror::new(root.id());
        mirror.sync(
            app.world_mut(),
            session.view(&scenes::main())?,
            &Affected::All,
        );
        let mut desk = Self {
            sample,
            session,
            problems,
            app,
            mirror,
            turn: 0,
        };
        for _ in 0..10 {
            desk.run(
                "prefab.instantiate",
                json!({"document": MAIN, "prefab": RARE}),
            )?;
        }
        let users = &desk.sample.ids[..10];
        desk.run(
            "property.assign",
            json!({"document": MAIN, "entities": users, "property": TOUGH}),
        )?;
        Ok(desk)
    }

    /// Returns the seconds that the command took.
    fn run(&mut self, command: &str, arguments: Json) -> Result<f64> {
        time(|| {
            let result = self.session.execute(command, arguments)?;
            let (changes, view) = (
                self.session.take_changes(),
                self.session.view(&scenes::main())?,
            );
            self.problems.update(&self.session, &changes);
            let affected = view.library().affected(view.path(), &changes);
            self.mirror.sync(self.app.world_mut(), view, &affected);
            Ok(result)
        })
    }

    fn undo(&mut self) -> Result<f64> {
        self.run("document.undo", json!({"document": MAIN}))
    }

    /// Runs a command and takes it back. Returns the seconds of the first.
    fn attempt(&mut self, command: &str, arguments: Json) -> Result<f64> {
        let took = self.run(command, arguments)?;
        self.undo()?;
        Ok(took)
    }

    /// An entity from anywhere in the scene, which has no stored children.
    fn next(&mut self) -> String {
        self.turn += 1;
        let ids = &self.sample.ids;
        ids[(self.turn * 7919 % ids.len()) | 1].clone()
    }

    fn edit(&mut self, kind: &str) -> Result<f64> {
        let (id, turn) = (self.next(), self.turn);
        let set = |document, id| json!({"document": document, "entities": [id], "component": "Health", "field": "most", "value": turn});
        let parent = self.sample.ids[2].clone();
        match kind {
            "Set a field" => self.run("field.set", set(MAIN, id)),
            "Create" => self.attempt(
                "entity.create",
                json!({"document": MAIN, "name": "New", "components": {"Health": {}}}),
            ),
            "Delete" => self.attempt("entity.delete", json!({"document": MAIN, "entities": [id]})),
            "Reparent" => self.attempt(
                "entity.reparent",
                json!({"document": MAIN, "entities": [id], "parent": parent}),
            ),
            "Undo a delete" => {
                self.run("entity.delete", json!({"document": MAIN, "entities": [id]}))?;
                self.undo()
            }
            "Change a property that 10 use" => self.run(
                "property.set",
                json!({"property": TOUGH, "field": "most", "value": turn}),
            ),
            _ => self.run("field.set", set(RARE, "part3".into())),
        }
    }

    fn bulk(&mut self, command: &str, count: usize) -> Result<f64> {
        // An instance stands for the entities in it.
        let stored = count * self.sample.ids.len() / LARGE;
        let entities = json!({"document": MAIN, "entities": self.sample.ids[1000..][..stored]});
        median(
            3,
            || Ok(self.run(command, entities.clone())? + self.undo()?),
        )
    }
}

pub fn run() -> Result {
    for layout in Layout::ALL {
        let (mut small, mut large) = (Desk::new(SMALL, layout)?, Desk::new(LARGE, layout)?);
        for kind in [
            "Set a field",
            "Create",
            "Delete",
            "Undo a delete",
            "Change a property that 10 use",
            "Change a prefab that 10 use",
            "Reparent",
        ] {
            let peer = ("the same at 1,000", median(RUNS, || small.edit(kind))?);
            let work = format!("{kind} ({})", layout.name());
            times(
                &work,
                median(RUNS, || large.edit(kind))?,
                peer,
                Goal::Within(2.0),
            );
        }
        for (verb, command) in [
            ("Duplicate", "entity.duplicate"),
            ("Delete", "entity.delete"),
        ] {
            let peer = ("the same for 1,000", large.bulk(command, 1_000)?);
            let work = format!("{verb} 10,000 and undo ({})", layout.name());
            times(
                &work,
                large.bulk(command, 10_000)?,
                peer,
                Goal::Within(15.0),
            );
        }
    }
    Ok(())
}
