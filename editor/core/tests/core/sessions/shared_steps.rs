//! A step that spans documents is kept or dropped in all of them.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, path, scene};

const WORLD: &str = "map.world.ron";
const CAVE: &str = "cave.scene.ron";
const TOWER: &str = "tower.scene.ron";
const PREFAB: &str = "p.scene.ron";

/// Three saved rooms. The main one has a crate, and an instance that overrides `hp`.
fn rooms() -> Fixture {
    let main = scene(
        r#""crate": (name: "Crate", components: {"Transform": ()}),
        "i": (name: "I", prefab: "p.scene.ron", components: {"Enemy": (hp: 55)}),"#,
    );
    let prefab = scene(r#""root": (components: {"Enemy": (hp: 1)}),"#);
    let mut project = Fixture::new(&[(MAIN, &main), (PREFAB, &prefab)]);
    project.ok("document.create", json!({"document": WORLD}));
    for (room, x) in [(MAIN, 0), (CAVE, 100), (TOWER, 200)] {
        let room = json!({"document": WORLD, "scene": room, "position": [x, 0], "size": [100, 50]});
        project.ok("room.create", room);
    }
    project.saved();
    project.reopen();
    project
}

impl Fixture {
    fn transfer(&mut self, entity: &str, from: &str, to: &str) -> String {
        let moving = json!({"world": WORLD, "document": from, "entities": [entity], "to": to});
        let moved = self.ok("room.transfer", moving);
        moved["ids"][0].as_str().unwrap().to_owned()
    }

    fn apply_hp(&mut self) {
        let field = json!({"entities": ["i"], "component": "Enemy", "field": "hp"});
        self.ok("field.apply", field);
    }

    fn add(&mut self, document: &str, name: &str) {
        self.ok("entity.create", json!({"document": document, "name": name}));
    }

    fn on(&mut self, command: &str, document: &str) -> Json {
        self.ok(command, json!({"document": document}))
    }

    fn is_unsaved(&mut self, document: &str) -> bool {
        self.on("document.status", document)["dirty"] == true
    }

    /// The files that hold `text`.
    fn files_with(&self, text: &str) -> Vec<&'static str> {
        let holds =
            |name: &&str| fs::read_to_string(self.file(name)).is_ok_and(|it| it.contains(text));
        [MAIN, CAVE, TOWER, PREFAB]
            .into_iter()
            .filter(holds)
            .collect()
    }

    fn replace_outside(&self, document: &str, old: &str, new: &str) {
        let text = self.read(document);
        assert!(text.contains(old), "{text}");
        self.write(document, &text.replace(old, new));
    }

    fn crash_and_recover(&mut self) {
        self.reopen();
        for document in self.session.recoverable() {
            self.on("document.recover", document.as_str());
        }
    }
}

/// Each way in which a document gives up its unsaved work, the last three with a crash.
const DROPS: [fn(&mut Fixture, &str); 5] = [
    |project, document| drop(project.on("document.reload", document)),
    |project, document| project.session.close_document(&path(document)),
    |project, document| {
        project.reopen();
        project.on("document.discard_recovery", document);
        project.crash_and_recover();
    },
    |project, document| {
        project.session.close_document(&path(document));
        project.crash_and_recover();
    },
    |project, document| {
        project.crash_and_recover();
        project.on("document.reload", document);
    },
];

#[test]
fn a_step_that_one_document_drops_is_dropped_in_the_other_which_keeps_its_own_edits() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        for (other, text) in [(CAVE, "Crate"), (PREFAB, "55")] {
            for [dropped, saved] in [[other, MAIN], [MAIN, other]] {
                let mut project = rooms();
                project.ok("entity.create", json!({"document": saved, "name": "Before", "parent": (saved == PREFAB).then_some("root")}));
                match other {
                    CAVE => drop(project.transfer("crate", MAIN, CAVE)),
                    _ => project.apply_hp(),
                }
                for (document, name) in [(saved, "After"), (dropped, "Unwanted")] {
                    let parent = (document == PREFAB).then_some("root");
                    let entity = json!({"document": document, "name": name, "parent": parent});
                    project.ok("entity.create", entity);
                }
                give_up(&mut project, dropped);
                assert!(!project.is_unsaved(dropped), "{way} {dropped}");
                project.on("document.save", saved);
                let text = if text == "55" { "hp: 55" } else { text };
                assert_eq!(project.files_with(text), [MAIN], "{way} {dropped}");
                let kept = ["Before", "After", "Unwanted"].map(|name| project.files_with(name));
                assert_eq!(kept, [vec![saved], vec![saved], vec![]], "{way} {dropped}");
            }
        }
    }
}

#[test]
fn a_document_that_had_only_the_dropped_steps_is_as_it_was() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        let mut project = rooms();
        let before = project.dump();
        project.transfer("crate", MAIN, CAVE);
        project.transfer("i", MAIN, CAVE);
        give_up(&mut project, CAVE);
        assert_eq!(project.dump(), before, "{way}");
        assert!(!project.is_unsaved(MAIN), "{way}");
    }
}

#[test]
fn undoing_a_reload_or_a_close_brings_the_step_back_in_both() {
    for (give_up, undone_in) in [(DROPS[0], CAVE), (DROPS[0], MAIN), (DROPS[1], MAIN)] {
        let mut project = rooms();
        project.transfer("crate", MAIN, CAVE);
        project.add(MAIN, "After");
        give_up(&mut project, CAVE);
        project.on("document.undo", undone_in);
        project.on("document.save", MAIN);
        assert_eq!(project.files_with("Crate"), [CAVE]);
        project.undo();
        project.undo();
        project.on("document.save", CAVE);
        assert_eq!(project.files_with("Crate"), [MAIN]);
    }
}

#[test]
fn a_step_on_which_later_edits_rest_is_kept_in_both() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        let mut project = rooms();
        project.add(MAIN, "Unwanted");
        let moved = project.transfer("crate", MAIN, CAVE);
        let rename = json!({"document": CAVE, "entity": moved, "name": "Crate of gold"});
        project.ok("entity.rename", rename);
        give_up(&mut project, MAIN);
        project.on("document.save", CAVE);
        let found = ["Crate", "of gold", "Unwanted"].map(|text| project.files_with(text));
        assert_eq!(found, [vec![CAVE], vec![CAVE], vec![]], "{way}");
    }
}

#[test]
fn an_entity_that_went_through_three_rooms_ends_in_one() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        for (dropped, holder) in [(MAIN, TOWER), (CAVE, MAIN), (TOWER, CAVE)] {
            let mut project = rooms();
            let moved = project.transfer("crate", MAIN, CAVE);
            project.transfer(&moved, CAVE, TOWER);
            give_up(&mut project, dropped);
            project.saved();
            assert_eq!(project.files_with("Crate"), [holder], "{way} {dropped}");
        }
    }
}

#[test]
fn what_was_made_and_moved_away_stays_when_its_first_room_is_dropped() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        let mut project = rooms();
        project.ok("entity.create", json!({"id": "new", "name": "Barrel"}));
        project.transfer("new", MAIN, CAVE);
        give_up(&mut project, MAIN);
        project.saved();
        assert_eq!(project.files_with("Barrel"), [CAVE], "{way}");
    }
}

#[test]
fn an_undo_that_is_not_saved_is_dropped_in_both_too() {
    for (way, give_up) in DROPS.into_iter().enumerate() {
        for dropped in [MAIN, CAVE] {
            let mut project = rooms();
            project.transfer("crate", MAIN, CAVE);
            project.saved();
            project.undo();
            give_up(&mut project, dropped);
            project.saved();
            assert_eq!(project.files_with("Crate"), [CAVE], "{way} {dropped}");
        }
    }
}

#[test]
fn a_room_that_is_deleted_outside_and_closed_gives_back_what_it_took() {
    let mut project = rooms();
    project.transfer("crate", MAIN, CAVE);
    fs::remove_file(project.file(CAVE)).unwrap();
    project.session.refresh();
    project.session.close_document(&path(CAVE));
    project.saved();
    assert_eq!(project.files_with("Crate"), [MAIN]);
}

#[test]
fn their_side_of_a_conflict_drops_the_step_that_it_undoes() {
    for crashes in [false, true] {
        for (side, holder) in [("theirs", MAIN), ("ours", PREFAB)] {
            let mut project = rooms();
            project.apply_hp();
            project.replace_outside(PREFAB, "hp: 1", "hp: 7");
            if crashes {
                project.crash_and_recover();
            }
            project.ok(
                "document.resolve",
                json!({"document": PREFAB, "side": side}),
            );
            project.saved();
            assert_eq!(project.files_with("hp: 55"), [holder], "{side}");
        }
        for (side, holder) in [("theirs", MAIN), ("ours", CAVE)] {
            let mut project = rooms();
            project.transfer("crate", MAIN, CAVE);
            project.replace_outside(MAIN, "Crate", "Crate of gold");
            if crashes {
                project.crash_and_recover();
            }
            project.ok("document.resolve", json!({"side": side}));
            project.saved();
            assert_eq!(project.files_with("Crate"), [holder], "{side}");
        }
    }
}

#[test]
fn a_step_is_undone_and_redone_after_its_other_document_was_closed() {
    let mut project = rooms();
    let original = project.read(MAIN);
    project.add(MAIN, "Earlier");
    project.transfer("crate", MAIN, CAVE);
    project.transfer("i", MAIN, CAVE);
    project.add(CAVE, "Bat");
    project.saved();
    for (command, holder) in [("document.undo", MAIN), ("document.redo", CAVE)] {
        for _ in 0..2 {
            project.session.close_document(&path(CAVE));
            project.on(command, MAIN);
            project.on("document.save", MAIN);
        }
        let found = ["Crate", "hp: 55", "Bat"].map(|text| project.files_with(text));
        assert_eq!(found, [[holder], [holder], [CAVE]], "{command}");
    }
    project.session.close_document(&path(CAVE));
    (0..3).for_each(|_| project.undo());
    assert_eq!(project.saved(), original);
    assert_eq!(project.files_with("Crate"), [MAIN]);
}

#[test]
fn undo_takes_along_ones_own_later_edits_in_a_closed_room_and_never_those_of_others() {
    for is_own in [true, false] {
        let mut project = rooms();
        let moved = project.transfer("crate", MAIN, CAVE);
        if is_own {
            let rename = json!({"document": CAVE, "entity": moved, "name": "Crate of gold"});
            project.ok("entity.rename", rename);
        }
        project.saved();
        project.session.close_document(&path(CAVE));
        if is_own {
            project.undo();
            project.saved();
            assert_eq!(project.files_with("Crate"), [MAIN]);
            project.redo();
        } else {
            project.replace_outside(CAVE, "Crate", "Crate of gold");
            project.refused("document.undo", json!({}), "later_edits");
        }
        project.saved();
        assert_eq!(
            ["Crate", "of gold"].map(|it| project.files_with(it)),
            [[CAVE]; 2]
        );
    }
}

#[test]
fn a_step_is_undone_after_its_other_file_has_changed_or_gone() {
    for is_deleted in [false, true] {
        let mut project = rooms();
        project.add(CAVE, "Bat");
        project.transfer("crate", MAIN, CAVE);
        project.saved();
        if is_deleted {
            project.session.close_document(&path(CAVE));
            fs::remove_file(project.file(CAVE)).unwrap();
        } else {
            project.replace_outside(CAVE, "Bat", "Vampire");
        }
        project.undo();
        project.on("document.save", MAIN);
        assert_eq!(project.files_with("Crate"), [MAIN]);
        assert_eq!(
            project.files_with("Vampire").len(),
            usize::from(!is_deleted)
        );
    }
}

#[test]
fn whatever_is_done_the_files_hold_a_moved_entity_exactly_once() {
    const ROOMS: [&str; 3] = [MAIN, CAVE, TOWER];
    let factor = std::env::var("DUNLIN_FUZZ_FACTOR").map_or(1, |it| it.parse().unwrap());
    for seed in 0..20 * factor {
        let (mut project, mut random) = (rooms(), fastrand::Rng::with_seed(seed));
        let mut story = format!("seed {seed}:");
        for _ in 0..30 {
            let (room, action) = (ROOMS[random.usize(..3)], random.usize(..14));
            story += &format!(" {action} {room};");
            let holders = ROOMS.into_iter().filter_map(|holder| {
                let view = project.session.scene(&path(holder)).unwrap();
                let is_crate = |id: &_| view.node(id).unwrap().name().starts_with("Crate");
                Some((
                    holder,
                    view.children(None).into_iter().find(is_crate)?.to_string(),
                ))
            });
            let holders: Vec<_> = holders.collect();
            let [(holder, id)] = &holders[..] else {
                panic!("the open rooms hold it as {holders:?}: {story}");
            };
            match action {
                0..=2 if room != *holder => drop(project.transfer(id, holder, room)),
                3 => project.add(room, "Other"),
                4 => {
                    let name = format!("Crate {}", story.len());
                    let rename = json!({"document": holder, "entity": id, "name": name});
                    project.ok("entity.rename", rename);
                }
                5 | 6 => drop(project.attempt("document.undo", json!({"document": room}))),
                7 => drop(project.attempt("document.redo", json!({"document": room}))),
                8 => drop(project.on("document.save", room)),
                9.. => DROPS[action - 9](&mut project, room),
                _ => {}
            }
            assert_eq!(project.files_with("Crate").len(), 1, "{story}");
        }
    }
}

#[test]
fn deleting_a_room_leaves_an_entity_that_was_just_moved_in_the_other() {
    for (deleted, holder) in [(CAVE, MAIN), (MAIN, CAVE)] {
        let mut project = rooms();
        project.transfer("crate", MAIN, CAVE);
        // With no file left, nothing goes to the system's trash.
        fs::remove_file(project.file(deleted)).unwrap();
        project.ok("asset.delete", json!({"assets": [deleted], "force": true}));
        project.ok("project.save", json!({}));
        assert_eq!(project.files_with("Crate"), [holder]);
    }
}

#[test]
fn a_restructured_prefab_and_its_levels_are_dropped_together() {
    let house = scene(
        r#""house": (), "lamp": (name: "Lamp", parent: "house"),
        "bulb": (parent: "lamp", components: {"PointLight": ()}),"#,
    );
    let level = scene(
        r#""h": (prefab: "p.scene.ron", overrides: {"bulb": (components: {"PointLight": (range: 3.0)})}),"#,
    );
    for (way, give_up) in DROPS.into_iter().enumerate() {
        for dropped in [PREFAB, CAVE] {
            let mut project = Fixture::new(&[(PREFAB, &house), (MAIN, &level), (CAVE, &level)]);
            let lamp = json!({"document": PREFAB, "entities": ["lamp"], "file": "lamp.scene.ron"});
            project.ok("prefab.create", lamp);
            project.add(MAIN, "After");
            give_up(&mut project, dropped);
            assert!(project.saved().contains("After"));
            project.reopen();
            assert_eq!(project.get("h/bulb", "PointLight")["range"], 3.0);
            assert_eq!(project.problems(), [""; 0], "{way} {dropped}");
        }
    }
}
