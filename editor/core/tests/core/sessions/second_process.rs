//! Sessions that write to one project at once. Their locks work between threads as between processes.

use std::{fs, sync::Barrier, thread};

use dunlin_core::Session;
use serde_json::{Value as Json, json};

use crate::support::{Fixture, MAIN, scene};

const ROUNDS: usize = 12;

/// Each of `count` sessions runs the requests of each round, all starting the last one together.
/// Returns the session and the round of each last request that succeeded.
fn race(
    project: &Fixture,
    count: usize,
    requests: impl Fn(usize, usize) -> Vec<(&'static str, Json)> + Sync,
) -> Vec<(usize, usize)> {
    let (root, start) = (project.folder.path(), Barrier::new(count));
    let run = |who| {
        let (mut session, mut succeeded) = (Session::open(root).unwrap(), Vec::new());
        for round in 0..ROUNDS {
            let mut requests = requests(who, round);
            let (last, arguments) = requests.pop().unwrap();
            let mut requests = requests.into_iter();
            let is_ready = requests.all(|(name, it)| session.execute(name, it).is_ok());
            start.wait();
            if is_ready && session.execute(last, arguments).is_ok() {
                succeeded.push((who, round));
            }
            start.wait();
        }
        succeeded
    };
    thread::scope(|scope| {
        let run = &run;
        let threads = Vec::from_iter((0..count).map(|who| scope.spawn(move || run(who))));
        let outcomes = threads.into_iter().map(|it| it.join().unwrap());
        outcomes.flatten().collect()
    })
}

fn add_and_save(who: usize, round: usize) -> Vec<(&'static str, Json)> {
    let entity = json!({"document": MAIN, "id": format!("e{who}x{round}"), "name": "E"});
    let save = [
        ("project.save", json!({})),
        ("document.save", json!({"document": MAIN})),
    ];
    vec![("entity.create", entity), save[who % 2].clone()]
}

#[test]
fn saves_of_one_scene_at_once_all_reach_the_file() {
    let mut project = Fixture::new(&[]);
    assert_eq!(race(&project, 3, add_and_save).len(), 3 * ROUNDS);
    assert_eq!(project.ids().len(), 3 * ROUNDS);
}

#[test]
fn a_move_that_rewrites_a_scene_and_a_save_of_it_both_hold() {
    let main = scene(r#""s": (components: {"Sprite": (image: "0.png")}),"#);
    let mut project = Fixture::new(&[(MAIN, &main), ("0.png", "image")]);
    let name = |round| format!("{round}.png");
    let succeeded = race(&project, 2, |who, round| match who {
        0 => vec![(
            "asset.move",
            json!({"from": name(round), "to": name(round + 1)}),
        )],
        _ => add_and_save(who, round),
    });
    assert_eq!(succeeded.len(), 2 * ROUNDS);
    assert_eq!(project.ids().len(), 1 + ROUNDS);
    assert_eq!(project.get("s", "Sprite")["image"], name(ROUNDS));
}

#[test]
fn changes_to_the_settings_at_once_all_reach_the_file() {
    let mut project = Fixture::new(&[]);
    let succeeded = race(&project, 3, |who, round| {
        let filters = json!({format!("{who}-{round}.png"): "Nearest"});
        vec![(
            "project.configure",
            json!({"settings": {"images": {"filters": filters}}}),
        )]
    });
    project.reopen();
    let filters = &project.session.project().settings().images.filters;
    assert_eq!((succeeded.len(), filters.len()), (3 * ROUNDS, 3 * ROUNDS));
}

#[test]
fn a_file_that_two_make_at_once_is_made_by_one() {
    let project = Fixture::new(&[]);
    let succeeded = race(&project, 2, |who, round| {
        let (file, name) = (format!("{round}.prop.ron"), format!("by {who} in {round}"));
        vec![(
            "property.create",
            json!({"file": file, "name": name, "parent": "Enemy"}),
        )]
    });
    assert_eq!(succeeded.len(), ROUNDS);
    for (who, round) in succeeded {
        let text = project.read(&format!("{round}.prop.ron"));
        assert!(text.contains(&format!("by {who} in {round}")), "{text}");
    }
}

#[test]
fn work_that_two_discard_at_once_is_all_gone_and_no_other() {
    let mut project = Fixture::new(&[]);
    let name = |who, round| json!({"document": format!("{who}-{round}.scene.ron")});
    for (who, round) in (0..3).flat_map(|who| (0..ROUNDS).map(move |round| (who, round))) {
        project.ok("document.create", name(who, round));
    }
    project.reopen();
    race(&project, 2, |who, round| {
        vec![("document.discard_recovery", name(who, round))]
    });
    let left = project.session.recoverable();
    assert_eq!(left.len(), ROUNDS);
    assert!(left.iter().all(|path| path.as_str().starts_with("2-")));
}

#[test]
fn save_all_says_what_it_saved_when_it_can_keep_no_record() {
    const OTHER: &str = "other.scene.ron";
    let mut project = Fixture::new(&[(OTHER, &scene("")), ("../.dunlin/plans", "In the way.")]);
    let edit = |project: &mut Fixture, name: &str| {
        for document in [MAIN, OTHER] {
            project.ok("entity.create", json!({"document": document, "name": name}));
        }
    };
    edit(&mut project, "First");
    assert!(project.saved().contains("First") && project.read(OTHER).contains("First"));

    edit(&mut project, "Second");
    let mut permissions = project.file(OTHER).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.file(OTHER), permissions).unwrap();
    let message = project.refused("project.save", json!({}), "io");
    assert!(
        message.ends_with("all was saved but other.scene.ron"),
        "{message}"
    );
    assert!(project.read(MAIN).contains("Second"));
}

#[test]
fn unsaved_work_follows_the_files_that_another_session_moves() {
    let mut project = Fixture::new(&[("a.png", "image")]);
    let sprite = json!({"id": "s", "name": "S", "components": {"Sprite": {"image": "a.png"}}});
    project.ok("entity.create", sprite);
    let mut other = Session::open(project.folder.path()).unwrap();
    for (from, to) in [
        ("a.png", "b.png"),
        (MAIN, "level.scene.ron"),
        ("b.png", "c.png"),
    ] {
        let moving = json!({"from": from, "to": to});
        other.execute("asset.move", moving).unwrap();
    }
    project.ok("document.save", json!({}));
    assert!(project.read("level.scene.ron").contains("c.png"));
    assert!(!project.file(MAIN).exists());
}
