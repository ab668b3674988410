use dunlin_ui::{context::Spot, create};
use egui::{Event, Key, Modifiers};
use glam::Vec3;
use serde_json::json;

use super::yard;
use crate::{
    desk::{AtDesk, MAIN, desk, id, path},
    user::User,
};

#[test]
fn every_entry_of_the_create_menu_makes_a_sound_entity_in_one_step() {
    let mut desk = desk(&[]);
    let ids = desk
        .cx()
        .actions
        .ids()
        .filter(|id| id.starts_with("create."));
    let actions: Vec<_> = ids.map(str::to_owned).collect();
    assert!(actions.len() > 15);
    for action in actions {
        desk.act(&action);
        assert_eq!(desk.selected().len(), 1, "{action}");
        assert_eq!(desk.cx().problems.errors(), 0, "{action}");
        desk.chord(Modifiers::COMMAND, Key::Z);
        assert_eq!(desk.tree(), "", "{action}");
    }
}

#[test]
fn new_entities_go_where_the_viewport_looks_under_names_of_their_own() {
    let mut desk = desk(&[]);
    let spot = Spot {
        position: Vec3::new(3.04, 0.0, -2.0),
        is_3d: true,
    };
    desk.cx().documents.state_mut().expect("a tab").spot = spot;
    for _ in 0..2 {
        for label in ["Create", "3D shape", "Sphere"] {
            // The second time, a row has that name too.
            let items = egui_kittest::kittest::Queryable::query_all_by_label(&desk, label);
            let places = items.map(|item| item.rect().center());
            let at = places.max_by_key(|at| at.x as i32).expect("an item");
            desk.button_at(at, egui::PointerButton::Primary, true);
            desk.release(at);
        }
    }
    assert_eq!(desk.tree(), "Sphere Sphere 2");
    assert_eq!(
        desk.component("Transform")["translation"],
        json!([3.0, 0.0, -2.0])
    );
}

#[test]
fn each_kind_of_asset_is_placed_as_what_shows_it() {
    let files = ["a.png", "b.glb", "c.ogg", "d.ttf"].map(|name| (name, ""));
    let mut desk = desk(&files);
    for (file, is_3d, component) in [
        ("a.png", false, "Sprite"),
        ("a.png", true, "PbrMaterial"),
        ("b.glb", true, "Model"),
        ("c.ogg", false, "SoundSource"),
        ("d.ttf", false, "TextFont"),
    ] {
        desk.cx().documents.state_mut().expect("a tab").spot.is_3d = is_3d;
        assert!(
            create::place_asset(desk.cx(), &path(file), Vec3::X).is_some(),
            "{file}"
        );
        assert!(
            desk.component(component).to_string().contains(file),
            "{file}"
        );
    }
}

#[test]
fn shortcuts_duplicate_group_delete_undo_and_save() {
    let mut desk = yard();
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    desk.click("Tower");
    for (held, key, tree) in [
        (
            Modifiers::COMMAND,
            Key::D,
            "Gate Tower(Lamp) Tower 2(Lamp) Wall",
        ),
        (
            Modifiers::COMMAND,
            Key::G,
            "Gate Tower(Lamp) Group(Tower 2(Lamp)) Wall",
        ),
        (shifted, Key::G, "Gate Tower(Lamp) Tower 2(Lamp) Wall"),
        (Modifiers::NONE, Key::Delete, "Gate Tower(Lamp) Wall"),
        (
            Modifiers::COMMAND,
            Key::Z,
            "Gate Tower(Lamp) Tower 2(Lamp) Wall",
        ),
        (shifted, Key::Z, "Gate Tower(Lamp) Wall"),
        (
            Modifiers::COMMAND,
            Key::Z,
            "Gate Tower(Lamp) Tower 2(Lamp) Wall",
        ),
    ] {
        desk.chord(held, key);
        assert_eq!(desk.tree(), tree, "{key:?}");
    }
    assert!(desk.state().editor.title().starts_with("*main"));
    desk.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.read(MAIN).matches("\"Tower").count(), 2);
    assert_eq!(desk.state().editor.title(), "main - Harbour - Dunlin");
}

#[test]
fn saving_takes_in_the_name_that_is_being_typed() {
    let mut desk = yard();
    desk.click("Gate");
    desk.press(Key::F2);
    desk.write("Arch");
    desk.chord(Modifiers::COMMAND, Key::S);
    assert!(desk.read(MAIN).contains("\"Arch\""));
}

#[test]
fn the_clipboard_carries_entities_to_another_editor() {
    let mut from = yard();
    from.click("Tower");
    from.send(Event::Cut);
    from.settle();
    assert_eq!(from.tree(), "Gate Wall");

    let mut to = desk(&[]);
    // A window may send the keys as well as the text, which is still one paste.
    let keys = Event::Key {
        key: Key::V,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    to.input_mut()
        .events
        .extend([keys, Event::Paste(from.state().copied.clone())]);
    to.settle();
    assert_eq!(to.tree(), "Tower(Lamp)");
    to.send(Event::Paste("a shopping list".into()));
    to.settle();
    assert!(to.mentions("holds no entities"));
}

#[test]
fn the_palette_finds_commands_entities_and_assets() {
    let mut desk = yard();
    for query in ["lamp", "duplic", "cart.sc"] {
        desk.chord(Modifiers::COMMAND, Key::P);
        desk.write(query);
        desk.press(Key::Enter);
        if query == "duplic" {
            assert_eq!(desk.tree(), "Gate Tower(Lamp Lamp 2) Wall");
        }
    }
    assert_eq!(desk.tree(), "Cart(Wheel)");
}

#[test]
fn a_dialog_that_the_palette_opens_has_the_keyboard_every_time() {
    let mut desk = yard();
    desk.click("Gate");
    for (typed, added) in [("Set flag", "SetFlag"), ("Despawner", "Despawner")] {
        desk.chord(Modifiers::COMMAND, Key::P);
        for text in ["Add component", typed] {
            desk.write(text);
            desk.press(Key::Enter);
        }
        assert!(desk.component(added).is_object(), "{added}");
    }
}

#[test]
fn the_history_goes_back_and_forth_to_a_step() {
    let mut desk = yard();
    desk.exec("entity.delete", json!({"entities": ["gate"]}));
    desk.exec(
        "entity.group",
        json!({"entities": ["wall"], "name": "Ring"}),
    );
    desk.click("History tab");
    desk.click("Opened");
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall");
    desk.click("Group");
    assert_eq!(desk.tree(), "Tower(Lamp) Ring(Wall)");
}

#[test]
fn a_prefab_is_made_opened_varied_and_unpacked() {
    let mut desk = yard();
    desk.context_menu("Tower", "Make prefab…");
    desk.press(Key::Enter);
    assert!(desk.read("tower.scene.ron").contains("Lamp"));

    desk.cx().documents.select().set([id("tower/lamp")]);
    desk.act("edit.delete");
    assert!(
        !desk
            .cx()
            .view()
            .expect("a scene")
            .is_active(&id("tower/lamp"))
    );
    desk.act("edit.switch");
    desk.act("prefab.open");
    assert_eq!(desk.selected(), ["lamp"]);
    desk.act("create.empty");
    assert_eq!(
        desk.tree(),
        "Tower(Lamp Empty)",
        "a prefab keeps its one root"
    );

    desk.act("prefab.variant");
    desk.press(Key::Enter);
    assert_eq!(desk.tree(), "tower_variant(Lamp Empty)");

    desk.click("main tab, unsaved");
    desk.cx().documents.select().set([id("tower")]);
    desk.act("prefab.unpack");
    assert_eq!(desk.tree(), "Gate Tower(Lamp Empty) Wall");
    assert_eq!(
        desk.cx().view().expect("a scene").scene().prefabs().count(),
        0
    );
}

#[test]
fn copies_and_instances_are_numbered_past_their_siblings_in_one_step() {
    let mut desk = yard();
    desk.click("Wall");
    for action in [
        "edit.duplicate",
        "edit.duplicate",
        "edit.copy",
        "edit.paste",
    ] {
        desk.act(action);
    }
    for _ in 0..2 {
        create::place_asset(desk.cx(), &path("cart.scene.ron"), Vec3::ZERO);
    }
    let walls = "Gate Tower(Lamp) Wall Wall 2 Wall 3 Wall 4";
    assert_eq!(desk.tree(), format!("{walls} Cart(Wheel) Cart 2(Wheel)"));
    desk.act("edit.undo");
    assert_eq!(desk.tree(), format!("{walls} Cart(Wheel)"));
}

#[test]
fn shortcuts_rest_while_a_menu_is_open() {
    let mut desk = yard();
    desk.click("Gate");
    desk.click("File");
    desk.press(Key::Delete);
    desk.press(Key::Escape);
    assert_eq!(desk.tree(), "Gate Tower(Lamp) Wall");
    assert_eq!(desk.selected(), ["gate"]);
}
