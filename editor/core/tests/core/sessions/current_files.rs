//! Every answer comes from the files as they are now, in a small project and in a large one.

use std::{fs, sync::mpsc, time::Duration};

use serde_json::json;

use crate::support::{Fixture, MAIN, path, scene};

const PREFAB: &str = "deep/down/p.scene.ron";

fn prefab(hp: usize) -> String {
    scene(&format!(
        r#""root": (components: {{"Enemy": (hp: {hp})}}),"#
    ))
}

fn property(name: &str, gold: usize) -> String {
    format!(
        r#"Property(format: 1, name: "{name}", manual: true, parameters: {{"gold": (type: Int, default: {gold})}})"#
    )
}

/// An instance of a prefab, and a property, among this many other folders.
fn project(folders: usize) -> Fixture {
    let main = scene(&format!(r#""i": (prefab: "{PREFAB}"),"#));
    let loot = property("loot", 0);
    let mut project = Fixture::new(&[
        (MAIN, &main),
        (PREFAB, &prefab(0)),
        ("deep/loot.prop.ron", &loot),
    ]);
    for folder in 0..folders {
        fs::create_dir_all(project.file(&format!("art/{folder}"))).unwrap();
    }
    project.reopen();
    project
}

impl Fixture {
    fn gold(&mut self, property: &str) -> serde_json::Value {
        self.ok("property.get", json!({"property": property}))["values"]["gold"].take()
    }

    fn lists(&mut self, file: &str) -> bool {
        self.ok("project.unsaved", json!({}));
        self.session.assets().files().contains(file)
    }
}

#[test]
fn each_of_a_long_stream_of_requests_sees_each_change() {
    for folders in [0, 3000] {
        let mut project = project(folders);
        for round in 1..150 {
            project.write("deep/loot.prop.ron", &property("loot", round));
            assert_eq!(project.gold("loot"), round);
            project.write(PREFAB, &prefab(round));
            assert_eq!(project.get("i", "Enemy")["hp"], round);
            project.write("../dunlin.ron", &format!("(name: \"{round}\")"));
            let new = format!("deep/{round}.png");
            project.write(&new, "image");
            assert!(project.lists(&new));
            assert_eq!(project.session.project().settings().name, round.to_string());
            if round % 30 == 0 {
                fs::remove_file(project.file(&new)).unwrap();
                assert!(!project.lists(&new));
            }
        }
    }
}

#[test]
fn folders_that_are_replaced_or_new_are_followed() {
    for (folders, replaced) in [(0, "deep"), (300, "deep"), (300, ""), (300, "deep/down")] {
        let mut project = project(folders);
        for round in 1..4 {
            project.dump();
            let folder = project.file(replaced).canonicalize().unwrap();
            let main = project.read(MAIN);
            match round {
                1 => fs::remove_dir_all(&folder).unwrap(),
                _ => fs::rename(&folder, project.folder.path().join(round.to_string())).unwrap(),
            }
            if round == 3 {
                assert!(!project.lists(PREFAB));
            }
            fs::create_dir_all(project.file("deep/down/new")).unwrap();
            project.write(MAIN, &main);
            for hp in [round, 10 * round, 100 * round] {
                project.write(PREFAB, &prefab(hp));
                project.write("deep/down/new/a.prop.ron", &property("new", hp));
                assert_eq!(project.get("i", "Enemy")["hp"], hp);
                assert_eq!(project.gold("new"), hp);
            }
        }
    }
}

#[test]
fn a_change_among_more_than_the_system_queues_is_seen() {
    let mut project = project(300);
    project.dump();
    project.dump();
    for count in 0..10_000 {
        project.write(&format!("art/0/.{}", count % 2), "noise");
    }
    project.write(PREFAB, &prefab(7));
    assert_eq!(project.get("i", "Enemy")["hp"], 7);
}

#[test]
fn a_model_is_inspected_again_when_it_changes() {
    for folders in [0, 300] {
        let mut project = project(folders);
        for (text, is_sound) in [
            ("{", false),
            (
                r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}"#,
                true,
            ),
            ("[", false),
        ] {
            project.write("deep/a.gltf", text);
            assert!(project.lists("deep/a.gltf"));
            let found = project.session.inspect(&path("deep/a.gltf"));
            assert_eq!(found.problems.is_empty(), is_sound, "{:?}", found.problems);
            project.session.take_changes();
            project.session.inspect(&path("deep/a.gltf"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_change_through_a_link_is_seen() {
    let mut project = project(300);
    fs::rename(project.file(PREFAB), project.file("../real.ron")).unwrap();
    std::os::unix::fs::symlink("../../../real.ron", project.file(PREFAB)).unwrap();
    for hp in 1..4 {
        // A file that has just changed is looked at again in any case.
        std::thread::sleep(Duration::from_millis(50));
        project.dump();
        project.dump();
        project.write("../real.ron", &prefab(hp));
        assert_eq!(project.get("i", "Enemy")["hp"], hp);
    }
}

#[test]
fn the_watcher_goes_on_after_assets_is_removed_and_comes_back() {
    let mut project = Fixture::new(&[(MAIN, &prefab(0))]);
    let (wake, woken) = mpsc::channel();
    let wake = move || wake.send(()).unwrap_or_default();
    project.session.watch(wake).unwrap();
    let wait_for = |project: &mut Fixture, file: &str| {
        while !project.session.take_changes().assets.contains(&path(file)) {
            woken.recv_timeout(Duration::from_secs(30)).unwrap();
            project.session.poll_disk();
        }
        // Whatever else the same change causes must not be taken for word of the next one.
        while woken.recv_timeout(Duration::from_millis(300)).is_ok() {
            project.session.poll_disk();
        }
        project.session.take_changes();
    };
    for is_slow in [true, false] {
        fs::remove_dir_all(project.file("")).unwrap();
        if is_slow {
            wait_for(&mut project, MAIN);
        }
        fs::create_dir_all(project.file("art")).unwrap();
        for content in ["old", "new"] {
            project.write("art/a.png", content);
            wait_for(&mut project, "art/a.png");
        }
    }
}
