//! What a new project can do before any editing, and after the steps of `docs/first-game.md`.

use serde_json::{Value as Json, json};

use super::{component, has, near, position, replay};
use crate::support::{MAIN, Project};

#[test]
fn the_3d_template_has_a_character_that_walks_and_jumps_onto_its_step() {
    let project = Project::new("game", &["--template", "3d"]);
    let game = project.export().path();
    let end = replay(&project, &game, "36 left\n20\n40 up\n32 up jump\n40");
    let [x, y, z] = position(&end, "hero");
    near(x, -3.0, 1.5);
    near(y, 1.9, 0.1);
    near(z, -3.0, 1.5);
    near(position(&end, "camera")[0], x, 0.5);
}

fn create(id: &str, components: Json) -> (&'static str, Json) {
    let args = json!({ "document": MAIN, "id": id, "name": id, "components": components });
    ("entity.create", args)
}

fn add_to_gem(component: &str, value: Json) -> (&'static str, Json) {
    let args =
        json!({ "document": MAIN, "entities": ["gem"], "component": component, "value": value });
    ("component.add", args)
}

/// Joins two fields of one entity, each given as `Component.field`.
fn wire(entity: &str, from: &str, to: &str) -> (&'static str, Json) {
    let [from, to] = [from, to].map(|end| {
        let (component, field) = end.split_once('.').unwrap();
        json!({ "entity": entity, "component": component, "field": field })
    });
    let args = json!({ "document": MAIN, "from": from, "to": to });
    ("connection.add", args)
}

#[test]
fn the_tutorial_turns_the_2d_template_into_a_game_that_can_be_lost_and_won() {
    let project = Project::new("gems", &["--template", "2d"]);
    let gem = "gem.scene.ron";
    let at = |x: f32, y: f32| json!({ "translation": [x, y, 0] });
    let place = |x, y| {
        let components = json!({ "Transform": at(x, y) });
        let args = json!({ "document": MAIN, "prefab": gem, "components": components });
        ("prefab.instantiate", args)
    };
    project.exec(&[
        add_to_gem("Collider2d", json!({})),
        add_to_gem("TriggerVolume", json!({})),
        add_to_gem("Despawner", json!({})),
        add_to_gem("SetFlag", json!({ "flag": "gems", "operation": "Add" })),
        add_to_gem("Persistent", json!({})),
        wire("gem", "TriggerVolume.occupied", "Despawner.trigger"),
        wire("gem", "TriggerVolume.occupied", "SetFlag.trigger"),
        (
            "prefab.create",
            json!({ "document": MAIN, "entities": ["gem"], "file": gem }),
        ),
        place(-64.0, -160.0),
        place(704.0, -96.0),
        create(
            "lava",
            json!({ "WorldShapeTrigger": {}, "Respawn": {}, "Transform": at(160.0, -248.0) }),
        ),
        wire("lava", "WorldShapeTrigger.occupied", "Respawn.trigger"),
        create(
            "score",
            json!({ "Text": {}, "ReadFlag": { "flag": "gems" }, "TextValue": { "template": "Gems: {value}" } }),
        ),
        wire("score", "ReadFlag.value", "TextValue.value"),
        create(
            "banner",
            json!({ "Text": { "0": "You win!" }, "ReadFlag": { "flag": "gems", "goal": 3 }, "VisibilitySwitch": {} }),
        ),
        wire("banner", "ReadFlag.on", "VisibilitySwitch.visible"),
    ]);
    let game = project.export().path();
    let score = |dump: &[Json]| component(dump, "score", "Text").to_string();

    let lost = replay(&project, &game, "58 right\n40");
    near(position(&lost, "hero")[0], -200.0, 16.0);
    assert!(score(&lost).contains("Gems: 1") && has(&lost, "gem"));
    assert_eq!(
        component(&lost, "banner", "VisibilitySwitch")["visible"],
        false
    );

    let won = replay(&project, &game, "36 right\n24 right jump\n130 right");
    assert!(score(&won).contains("Gems: 3"), "{}", score(&won));
    assert_eq!(
        component(&won, "banner", "VisibilitySwitch")["visible"],
        true
    );
}
