//! Editor tools for the `Beacon` component: commands, a panel, an inspector and a handle.
//!
//! The component itself is in the gameplay crate beside this one. Neither crate links the other: they
//! meet only in the scene, by the names of the component and its fields.

use std::f32::consts::TAU;

use dunlin_sdk::prelude::*;
use serde::Deserialize;

const COMPONENT: &str = "Beacon";

const STANDS_STILL: &str = "This game has no Beacon component, so a beacon is a light that stands \
    still. To make it turn, add the crate in Dunlin's plugins/beacon/game, as examples/lighthouse does.";

struct BeaconTools;

/// The component's fields.
#[derive(Deserialize)]
struct Beacon {
    speed: f32,
    range: f32,
}

#[derive(Deserialize)]
struct Create {
    document: String,
    position: Option<Point>,
}

#[derive(Deserialize)]
struct Reach {
    document: String,
    entities: Vec<String>,
    point: Point,
}

#[derive(Deserialize)]
struct Spin {
    document: String,
    entities: Vec<String>,
    turns_per_minute: f32,
}

impl Extension for BeaconTools {
    fn init(setup: &mut Setup<Self>) -> Result<Self> {
        let command = |name, description| {
            Command::new(name, description).argument("document", Kind::Document, "The scene.")
        };
        let edit = |name, description| {
            command(name, description).argument("entities", Kind::Entity.list(), "The beacons.")
        };
        let create = command("create", "Adds a rotating beacon, and returns its id.")
            .title("Add Beacon")
            .argument("position", Kind::Vec3.optional(), "Where it stands.");
        let reach = edit(
            "reach",
            "Sets the range of beacons so that their beam ends at a point.",
        )
        .title("Set beacon range")
        .argument("point", Kind::Vec3, "The point, in the beacon's own space.");
        let spin = edit("spin", "Sets how fast beacons turn.")
            .title("Set beacon speed")
            .argument(
                "turns_per_minute",
                Kind::FLOAT,
                "Negative turns the other way.",
            );
        setup.command(create, Self::create)?;
        setup.command(reach, Self::reach)?;
        setup.command(spin, Self::spin)?;
        setup.panel(
            Panel::new("tools", "Beacon tools").icon("lighthouse"),
            Self::panel,
        )?;
        setup.inspector(
            Inspector::new("spin", Target::After(COMPONENT.into())),
            Self::inspector,
        )?;
        setup.overlay(Overlay::new("range").component(COMPONENT), Self::overlay)?;
        Ok(Self)
    }
}

impl BeaconTools {
    fn create(&mut self, editor: &Editor, Create { document, position }: Create) -> Result<Value> {
        let mut components = json!({
            "bevy.Transform": {"translation": position.unwrap_or([0.0, 1.0, 0.0])},
        });
        let turns = game_has_beacons(editor);
        if turns {
            components[COMPONENT] = json!({});
        } else {
            components["bevy.SpotLight"] = json!({"inner_angle": 0.15, "outer_angle": 0.3});
        }
        let entity = json!({"document": document, "name": "Beacon", "components": components});
        let mut created = editor.run("entity.create", entity)?;
        if !turns {
            created["warning"] = STANDS_STILL.into();
        }
        editor.emit(
            "created",
            json!({"document": document, "id": created["id"]}),
        )?;
        Ok(created)
    }

    fn reach(&mut self, editor: &Editor, args: Reach) -> Result<Value> {
        // A light shines along its own -Z.
        let range = (-args.point[2]).max(0.1);
        set(editor, &args.document, &args.entities, "range", range)
    }

    fn spin(&mut self, editor: &Editor, args: Spin) -> Result<Value> {
        let speed = args.turns_per_minute * TAU / 60.0;
        set(editor, &args.document, &args.entities, "speed", speed)
    }

    fn panel(&mut self, editor: &Editor, _: Context) -> Result<Widget> {
        let about = if game_has_beacons(editor) {
            Widget::styled(
                "A beacon is a spot light that turns while the game runs.",
                TextStyle::Weak,
            )
        } else {
            Widget::styled(STANDS_STILL, TextStyle::Warning)
        };
        Ok(Widget::column([
            about,
            Widget::button(
                "Add Beacon",
                Action::new("create").with("document", "$document"),
            ),
        ]))
    }

    fn inspector(&mut self, _: &Editor, subject: Inspected) -> Result<Widget> {
        let beacon = Beacon::deserialize(&subject.value)?;
        let spin = |turns: Value| on("spin", &subject).with("turns_per_minute", turns);
        let turns = beacon.speed * 60.0 / TAU;
        Ok(Widget::column([
            Widget::field("Turns a minute", Kind::FLOAT, turns, spin("$value".into())),
            Widget::row([
                Widget::button("Slow", spin(6.into())),
                Widget::button("Fast", spin(60.into())),
                Widget::button("Reverse", spin((-turns).into())),
            ]),
        ]))
    }

    fn overlay(&mut self, _: &Editor, subject: Inspected) -> Result<Vec<Shape>> {
        let Beacon { range, .. } = Beacon::deserialize(&subject.value)?;
        let (center, end) = ([0.0; 3], [0.0, 0.0, -range]);
        let reach = on("reach", &subject).with("point", "$value");
        Ok(vec![
            Shape::circle(center, [0.0, 1.0, 0.0], range),
            Shape::line([center, end]),
            Shape::label(end, format!("{range:.1} m")),
            Shape::handle(end, Some([0.0, 0.0, 1.0]), reach),
        ])
    }
}

fn game_has_beacons(editor: &Editor) -> bool {
    editor
        .run("component.list", json!({"component": COMPONENT}))
        .is_ok()
}

/// A call of `command` on what an inspector or an overlay is showing.
fn on(command: &str, subject: &Inspected) -> Action {
    Action::new(command)
        .with("document", subject.document.as_str())
        .with("entities", subject.entities.clone())
}

fn set(
    editor: &Editor,
    document: &str,
    entities: &[String],
    field: &str,
    value: f32,
) -> Result<Value> {
    let args = json!({"document": document, "entities": entities, "component": COMPONENT, "field": field, "value": value});
    editor.run("field.set", args)
}

dunlin_sdk::export!(BeaconTools);
