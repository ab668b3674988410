use dunlin_core::job::Progress;
use egui::{Key, Modifiers};

use crate::{
    desk::{AtDesk, MAIN, desk, scene},
    user::User,
};

fn schema(field: &str) -> String {
    format!(
        r#"Schema(format: 1, components: [(path: "game::Enemy", version: 1)],
        types: {{"game::Enemy": (shape: Struct([(name: "{field}", type: Int(U32))]), start: ())}})"#
    )
}

#[test]
fn a_new_schema_offers_to_carry_the_values_of_a_vanished_field() {
    let main = scene(r#""crab": (name: "Crab", components: {"Enemy": (hp: 7)}),"#);
    let mut desk = desk(&[(MAIN, &main), ("../dunlin.schema.ron", &schema("hp"))]);
    desk.click("Crab");
    desk.put("../dunlin.schema.ron", schema("health").as_bytes());
    desk.cx().session.reload_schema();
    desk.run_steps(6);
    assert!(desk.mentions("Enemy.hp is gone; 1 stored value kept, in main.scene.ron"));
    desk.click("Carry over to health");
    desk.click("Done");
    assert_eq!(desk.component("Enemy")["health"], 7);
    desk.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.component("Enemy")["health"], 0);
}

#[test]
fn a_job_shows_in_the_status_bar_until_it_is_cancelled() {
    let mut desk = desk(&[]);
    let project = desk.cx().session.project().clone();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let work = move |progress: &Progress| {
        released.recv().ok();
        let options = dunlin_core::export::ExportOptions::new(project.root().join("out"));
        dunlin_core::export::export(&project, &options, progress)
    };
    desk.cx()
        .jobs
        .start("slow", "Exporting slowly", work, |cx, outcome| {
            cx.stash.insert(outcome.result.is_none())
        });
    desk.settle();
    desk.click("Cancel: Exporting slowly");
    drop(release);
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    assert_eq!(desk.cx().stash.get::<bool>(), Some(&true));
    assert!(!desk.mentions("Exporting slowly"));
}

#[test]
fn an_export_saves_first_and_a_failure_leads_to_the_problem() {
    let main = scene(r#""sail": (name: "Sail", components: {"Sprite": (image: "lost.png")}),"#);
    let mut desk = desk(&[(MAIN, &main)]);
    desk.act("create.empty");
    desk.click("Export");
    desk.click("Save and export");
    assert!(desk.read(MAIN).contains("Empty"));
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    assert!(desk.shows("Filter problems"));
    assert!(!desk.file("../export").exists());
}

#[test]
fn the_export_dialog_keeps_its_settings_and_ships_a_prebuilt_player() {
    let mut desk = desk(&[
        (MAIN, &scene("")),
        ("notes/a.txt", "a"),
        ("../../theirs.exe", "code"),
    ]);
    desk.click("Export");
    desk.click("Title, window and files");
    for (label, text) in [
        ("Name", "Tide"),
        ("Version", "1.2"),
        ("Also include", "notes"),
    ] {
        desk.enter(label, text);
    }
    desk.click("Output");
    for (label, text) in [
        ("Target system", "x86_64-pc-windows-msvc"),
        ("Prebuilt player", "../theirs.exe"),
    ] {
        desk.click(label);
        desk.write(text);
    }
    desk.click("Export now");
    desk.wait_until(|desk| desk.cx().jobs.is_idle());
    desk.settle();
    assert_eq!(desk.read("../export/Tide.exe"), "code");
    assert!(desk.read("../dunlin.ron").contains("version: \"1.2\""));
    assert!(desk.mentions("notes/a.txt") && desk.mentions("from dunlin.ron"));
    assert!(desk.mentions("Executable: 4 bytes"));
}
