//! Kills at seeded moments during edits, saves and moves.

use std::{env, fs, path::Path, thread, time::Duration};

use dunlin_data::SceneFile;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::{Exec, MAIN, project};

/// The last is never opened by the sessions that are killed, and the second is not on the disk at first.
const SCENES: [&str; 3] = [MAIN, "new.scene.ron", "closed.scene.ron"];
const START: &str = r#"Scene(entities: {"0": (components: {"Sprite": (image: "0.png")})})"#;

/// Every entity shows the one image, whose name counts its moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    entities: [usize; 2],
    image: usize,
}

impl State {
    /// Picks a request, and becomes the state that follows it.
    fn step(&mut self, rng: &mut Rng) -> (&'static str, Json) {
        let (scene, image) = (rng.usize(..2), format!("{}.png", self.image));
        let document = SCENES[scene];
        match rng.usize(..6) {
            0 => ("document.save", json!({"document": document})),
            1 => ("project.save", json!({})),
            2 | 3 => {
                self.image += 1;
                (
                    "asset.move",
                    json!({"from": image, "to": format!("{}.png", self.image)}),
                )
            }
            _ => {
                let id = self.entities[scene].to_string();
                self.entities[scene] += 1;
                let components = json!({"Sprite": {"image": image}});
                (
                    "entity.create",
                    json!({"document": document, "id": id, "name": "", "components": components}),
                )
            }
        }
    }
}

fn files(project: &Path) -> Vec<String> {
    let entries = fs::read_dir(project.join("assets")).unwrap();
    (entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
}

/// Recovers what there is to recover, checks that all of it fits together, and says what it is.
fn recover(exec: &mut Exec, project: &Path) -> State {
    let listed = exec.ok("project.recoverable", json!({}));
    for document in listed["documents"].as_array().unwrap() {
        let recovered = exec.ok("document.recover", json!({"document": document}));
        assert_eq!(recovered["conflicts"], 0);
    }
    let mut others = files(project);
    others.retain(|file| !SCENES.contains(&file.as_str()));
    let [image] = &others[..] else {
        panic!("there should be one image and nothing else: {others:?}");
    };
    let closed = fs::read_to_string(project.join("assets").join(SCENES[2])).unwrap();
    assert_eq!(closed, START.replace("0.png", image));
    let entities = [0, 1].map(|scene| {
        let dump = exec.ok("document.dump", json!({"document": SCENES[scene]}));
        let entities = dump["entities"].as_array().unwrap();
        for entity in entities {
            assert_eq!(entity["components"]["Sprite"]["image"], **image);
            assert!(entity["id"].as_str().unwrap().parse::<usize>().unwrap() < entities.len());
        }
        entities.len()
    });
    let image = image.trim_end_matches(".png").parse().unwrap();
    State { entities, image }
}

#[test]
fn every_acknowledged_edit_outlasts_a_kill_and_every_file_is_whole() {
    let rounds = env::var("DUNLIN_KILL_ROUNDS").map_or(50, |rounds| rounds.parse().unwrap());
    // Starting afresh now and then keeps the scenes small, and has new documents killed too.
    for seed in 0..u64::div_ceil(rounds, 10) {
        let folder = project(&[(MAIN, START), (SCENES[2], START), ("0.png", "image")]);
        let (project, mut rng) = (folder.path(), Rng::with_seed(seed));
        let mut exec = Exec::start(project);
        exec.ok("document.create", json!({"document": SCENES[1]}));
        let mut state = recover(&mut exec, project);
        for round in 0..10 {
            for _ in 0..rng.usize(..5) {
                let (command, args) = state.step(&mut rng);
                exec.ok(command, args);
            }
            let acknowledged = state;
            let (command, args) = state.step(&mut rng);
            exec.send(command, &args);
            // From microseconds to tens of milliseconds, so that some kills land mid-way on any machine.
            thread::sleep(Duration::from_micros(
                2_f32.powf(5.0 + 10.0 * rng.f32()) as u64
            ));
            drop(exec);

            for scene in files(project).iter().filter(|file| file.ends_with(".ron")) {
                SceneFile::read(fs::read(project.join("assets").join(scene)).unwrap()).unwrap();
            }
            exec = Exec::start(project);
            let found = recover(&mut exec, project);
            assert!(
                found == acknowledged || found == state,
                "seed {seed}, round {round}: {found:?} after {acknowledged:?} and {command}"
            );
            state = found;
        }
    }
}
