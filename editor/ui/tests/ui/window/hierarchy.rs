use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT as _, Queryable as _};
use serde_json::json;

use super::yard;
use crate::{
    desk::{AtDesk, Desk, MAIN, desk, drag_near, id, scene},
    user::User,
};

/// The names in the rows that are drawn, from the top.
fn rows(desk: &Desk) -> Vec<String> {
    let top = desk.center_of("Create an entity").y;
    let bottom = desk.center_of("Assets tab").y - 14.0;
    let toggles = desk.query_all_by(|node| node.toggled().is_some());
    let mut rows: Vec<_> = toggles
        .filter(|row| row.rect().left() < 20.0 && (top..bottom).contains(&row.rect().top()))
        .map(|row| {
            (
                row.rect().top() as i32,
                row.accesskit_node().label().unwrap_or_default(),
            )
        })
        .collect();
    rows.sort();
    rows.into_iter().map(|(_, name)| name).collect()
}

#[test]
fn clicks_select_one_add_and_take_a_range() {
    let mut desk = yard();
    desk.click("Gate");
    desk.click_holding("Wall", Modifiers::COMMAND);
    assert_eq!(desk.selected(), ["gate", "wall"]);
    desk.click_holding("Gate", Modifiers::COMMAND);
    assert_eq!(desk.selected(), ["wall"]);
    desk.click_holding("Wall", Modifiers::SHIFT);
    assert_eq!(desk.selected(), ["gate", "tower", "wall"]);
}

#[test]
fn arrow_keys_move_fold_and_extend() {
    let mut desk = yard();
    desk.click("Gate");
    for key in [Key::ArrowDown, Key::ArrowRight, Key::ArrowRight] {
        desk.press(key);
    }
    assert_eq!(desk.selected(), ["lamp"]);
    desk.chord(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(desk.selected(), ["lamp", "wall"]);
    for key in [Key::ArrowUp, Key::ArrowLeft, Key::ArrowLeft] {
        desk.press(key);
    }
    assert_eq!(desk.selected(), ["tower"]);
    assert_eq!(rows(&desk), ["Gate", "Tower", "Wall"]);
}

#[test]
fn dragging_reorders_and_reparents_in_place() {
    let mut desk = yard();
    drag_near(&mut desk, "Wall", "Gate", -9.0);
    assert_eq!(desk.tree(), "Wall Gate Tower(Lamp)");
    drag_near(&mut desk, "Wall", "Gate", 9.0);
    assert_eq!(desk.tree(), "Gate Wall Tower(Lamp)");
    drag_near(&mut desk, "Gate", "Tower", 0.0);
    assert_eq!(rows(&desk), ["Wall", "Tower", "Lamp", "Gate"]);
    assert_eq!(
        desk.component("Transform")["translation"],
        json!([4.0, -2.0, 0.0])
    );
    drag_near(&mut desk, "Tower", "Lamp", 0.0);
    assert_eq!(
        desk.tree(),
        "Wall Tower(Lamp Gate)",
        "nothing goes under itself"
    );
    drag_near(&mut desk, "Lamp", "Gate", 100.0);
    assert_eq!(desk.tree(), "Wall Tower(Gate) Lamp");
}

#[test]
fn keys_during_a_drag_change_nothing() {
    let mut desk = yard();
    desk.exec("entity.rename", json!({"entity": "wall", "name": "Fence"}));
    desk.click("Gate");
    let at = desk.grab("Gate", vec2(10.0, 24.0));
    desk.chord(Modifiers::COMMAND, Key::Z);
    desk.press(Key::Delete);
    desk.press(Key::Escape);
    desk.release(at);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Fence");
}

#[test]
fn renames_in_place() {
    let mut desk = yard();
    desk.click("Gate");
    desk.press(Key::F2);
    desk.write("Дверь");
    desk.press(Key::Enter);
    assert_eq!(desk.tree(), "Дверь Tower(Lamp) Wall");
    desk.context_menu("Wall", "Rename");
    desk.write("Dropped");
    desk.press(Key::Delete);
    desk.press(Key::Escape);
    assert_eq!(desk.tree(), "Дверь Tower(Lamp) Wall");
}

#[test]
fn filters_by_name_or_component_and_follows_edits() {
    let mut desk = yard();
    for (query, found) in [
        ("wa", &["Wall"][..]),
        ("t:transform a", &["Gate", "Lamp", "Wall"]),
        ("light", &["Lamp"]),
    ] {
        desk.chord(Modifiers::COMMAND, Key::F);
        desk.chord(Modifiers::COMMAND, Key::A);
        desk.write(query);
        assert_eq!(rows(&desk), found, "{query}");
    }
    desk.exec(
        "entity.rename",
        json!({"entity": "gate", "name": "Lighthouse"}),
    );
    assert_eq!(rows(&desk), ["Lighthouse", "Lamp"]);
    desk.exec("entity.delete", json!({"entities": ["tower"]}));
    assert_eq!(rows(&desk), ["Lighthouse"]);
}

#[test]
fn hiding_and_locking_leave_the_file_alone_and_are_remembered() {
    let mut desk = yard();
    desk.send(Event::PointerMoved(desk.center_of("Tower")));
    desk.click("Hide Tower in the editor");
    desk.click("Lock Tower");
    assert_eq!(desk.cx().unsaved().count(), 0);
    desk.restart();
    desk.open_project();
    let cx = desk.cx();
    let (view, state) = (
        cx.view().expect("a scene"),
        cx.documents.state().expect("a tab"),
    );
    assert!(state.is_hidden(view, &id("lamp")) && state.is_locked(view, &id("lamp")));
    assert!(!state.is_hidden(view, &id("gate")));
}

#[test]
fn a_selection_made_elsewhere_is_unfolded_and_scrolled_to() {
    let many = (0..3000).map(|n| format!(r#""e{n:04}": (name: "Stone {n}"),"#));
    let text = many.collect::<String>() + r#""gem": (name: "Gem", parent: "e2900"),"#;
    let mut desk = desk(&[(MAIN, &scene(&text))]);
    assert!(
        desk.shows("Stone 0") && !desk.shows("Stone 40"),
        "only rows in sight are drawn"
    );
    desk.cx().documents.select().set([id("gem")]);
    desk.run_steps(4);
    assert!(rows(&desk).contains(&"Gem".to_owned()));
    assert!(!desk.shows("Stone 0"));
}

#[test]
fn the_eyedropper_takes_a_click_in_place_of_the_selection() {
    let mut desk = yard();
    let field = egui::Id::new("field");
    desk.cx().eyedropper.start(field);
    desk.click("Wall");
    assert_eq!(desk.cx().eyedropper.take(field), Some(id("wall")));
    assert!(desk.selected().is_empty());
}

#[test]
fn rows_stay_those_of_the_scene_through_seeded_edits() {
    let mut desk = yard();
    desk.set_size(vec2(1280.0, 4000.0));
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..120 {
        let all: Vec<_> = desk.cx().view().expect("a scene").walk(None).collect();
        let (a, b) = (random.choice(&all).cloned(), random.choice(&all).cloned());
        let (command, mut args) = match random.u8(..9) {
            0 | 1 => (
                "entity.create",
                json!({"name": format!("E{step}"), "parent": a}),
            ),
            2 => (
                "prefab.instantiate",
                json!({"prefab": "cart.scene.ron", "parent": a}),
            ),
            3 => ("entity.reparent", json!({"entities": [a], "parent": b})),
            4 => (
                "entity.reparent",
                json!({"entities": [a], "parent": null, "before": b}),
            ),
            5 => ("entity.delete", json!({"entities": [a]})),
            6 => ("prefab.unpack", json!({"entities": [a]})),
            7 => (
                "entity.create",
                json!({"document": "cart.scene.ron", "name": format!("P{step}"), "parent": "cart"}),
            ),
            _ => ("document.undo", json!({})),
        };
        if args.get("document").is_none() {
            args["document"] = json!(MAIN);
        }
        // Some of these are refused, and must then leave the rows as they are.
        desk.cx().session.execute(command, args).ok();
        desk.cx().documents.select().set(b);
        desk.run_steps(2);

        let drawn = rows(&desk);
        let unfolded = desk.query_all_by_label_contains("Collapse ").count() - 1;
        let view = desk.cx().view().expect("a scene");
        let mut names = view
            .walk(None)
            .map(|id| view.node(&id).expect("an entity").name());
        assert!(
            drawn.iter().all(|row| names.any(|name| name == row)),
            "step {step}: {drawn:?}"
        );
        assert!(
            drawn.len() >= view.children(None).len() + unfolded,
            "step {step}: {drawn:?}"
        );
    }
    loop {
        let arrow = desk
            .query_all_by_label_contains("Expand ")
            .next()
            .map(|it| it.rect().center());
        let Some(arrow) = arrow else { break };
        desk.button_at(arrow, egui::PointerButton::Primary, true);
        desk.release(arrow);
    }
    let drawn = rows(&desk);
    let view = desk.cx().view().expect("a scene");
    let names: Vec<_> = view
        .walk(None)
        .map(|id| view.node(&id).expect("an entity").name())
        .collect();
    assert_eq!(drawn, names);
}
