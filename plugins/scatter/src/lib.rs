//! A viewport tool that paints instances of a prefab, with spacing and a random turn and scale.

mod brush;
mod painted;

use std::f32::consts::TAU;

use brush::{Brush, Plane};
use dunlin_sdk::prelude::*;
use painted::Painted;
use serde::Deserialize;

/// The most points that one dab of the brush tries.
const MOST_TRIES: f32 = 64.0;

struct Scatter {
    brush: Brush,
    painted: Painted,
    random: fastrand::Rng,
    /// Where the stroke in progress last put the brush down.
    last_dab: Option<Point>,
}

#[derive(Deserialize)]
struct Paint {
    document: String,
    points: Vec<Point>,
    flat: Option<bool>,
    seed: Option<i64>,
}

impl Extension for Scatter {
    fn init(setup: &mut Setup<Self>) -> Result<Self> {
        let paint = Command::new(
            "paint",
            "Dabs the scatter brush at points, and returns the new instances' ids.",
        )
        .title("Scatter")
        .argument("document", Kind::Document, "The scene.")
        .argument(
            "points",
            Kind::Vec3.list(),
            "The centres of the dabs, in world space.",
        )
        .argument(
            "flat",
            Kind::Bool.optional(),
            "Paints in 2D, on the XY plane, not on XZ.",
        )
        .argument("seed", Kind::INT.optional(), "Makes the result repeatable.");
        setup.command(paint, Self::paint)?;
        setup.command(Brush::command(), |this, editor, changes| {
            this.brush.follow_prefab(editor)?;
            this.brush.change(editor, changes)
        })?;
        let panel = Panel::new("brush", "Scatter").icon("tree");
        setup.panel(panel, |this, editor, _| {
            this.brush.follow_prefab(editor)?;
            Ok(this.brush.panel())
        })?;
        let tool = Tool::new("paint", "Scatter")
            .icon("tree")
            .shortcut("Shift+S")
            .panel("brush");
        setup.tool(tool, Self::tool)?;
        Ok(Self {
            brush: Brush::load(setup.editor()),
            painted: Painted::default(),
            random: fastrand::Rng::new(),
            last_dab: None,
        })
    }
}

impl Scatter {
    fn paint(&mut self, editor: &Editor, args: Paint) -> Result<Value> {
        if let Some(seed) = args.seed {
            self.random.seed(seed.cast_unsigned());
        }
        self.brush.follow_prefab(editor)?;
        let plane = Plane::of(args.flat.unwrap_or_default());
        let mut ids = Vec::new();
        for point in args.points {
            ids.extend(self.dab(editor, &args.document, plane, point)?);
        }
        Ok(json!({"ids": ids}))
    }

    fn tool(&mut self, editor: &Editor, input: ToolInput) -> Result<ToolOutput> {
        let plane = Plane::of(input.flat);
        self.brush.suit(input.flat);
        let point = input.pointer.map(|pointer| pointer.point);
        if input.event == ToolEvent::Press {
            self.brush.follow_prefab(editor)?;
        }
        if let (ToolEvent::Press, Some(prefab)) = (input.event, &self.brush.prefab) {
            self.painted.survey(editor, &input.document, prefab)?;
        }
        match (input.event, point) {
            // With other tools, instances may have been moved or added.
            (ToolEvent::Activate, _) => self.painted = Painted::default(),
            (ToolEvent::Press | ToolEvent::Drag, Some(point)) if input.modifiers.shift => {
                let ids = self
                    .painted
                    .near(editor, &input.document, point, self.brush.radius);
                if !ids.is_empty() {
                    editor.run(
                        "entity.delete",
                        json!({"document": input.document, "entities": ids}),
                    )?;
                }
            }
            (ToolEvent::Press | ToolEvent::Drag, Some(point)) => {
                // Dabbing by distance keeps the result apart from how often the mouse reports.
                let step = self.brush.spacing / 2.0;
                let moved = |last| painted::distance(last, point) >= step;
                if input.event == ToolEvent::Press || self.last_dab.is_none_or(moved) {
                    self.last_dab = Some(point);
                    self.dab(editor, &input.document, plane, point)?;
                }
            }
            (ToolEvent::Key, _) if input.key == "OpenBracket" => self.brush.resize(editor, 0.8)?,
            (ToolEvent::Key, _) if input.key == "CloseBracket" => {
                self.brush.resize(editor, 1.25)?
            }
            _ => {}
        }
        let mut output = ToolOutput::default()
            .hint("Drag", "Paint")
            .hint("Shift+Drag", "Erase")
            .hint("[ ]", "Resize the brush");
        output
            .shapes
            .extend(point.map(|point| Shape::circle(point, plane.normal(), self.brush.radius)));
        // Without this, instances would pile up on one another.
        let around = |point| self.painted.put_near(point, 8.0 * self.brush.radius);
        output.ignore = point.map(around).unwrap_or_default();
        Ok(output)
    }

    /// Tries random points under the brush, and puts an instance on each that has room.
    fn dab(
        &mut self,
        editor: &Editor,
        document: &str,
        plane: Plane,
        center: Point,
    ) -> Result<Vec<String>> {
        let Self {
            brush,
            painted,
            random,
            ..
        } = self;
        let none = || {
            Error::new(
                "no_prefab",
                "choose a prefab in the Scatter panel, or with scatter.brush",
            )
        };
        let prefab = brush.prefab.as_ref().ok_or_else(none)?;
        painted.survey(editor, document, prefab)?;
        let mut ids = Vec::new();
        for _ in 0..(brush.radius / brush.spacing)
            .powi(2)
            .clamp(1.0, MOST_TRIES) as usize
        {
            let point = plane.step(
                center,
                random.f32() * TAU,
                random.f32().sqrt() * brush.radius,
            );
            let turn = (random.f32() * 2.0 - 1.0) * brush.turn;
            let scale =
                brush.least_scale + random.f32() * (brush.greatest_scale - brush.least_scale);
            if !painted
                .near(editor, document, point, brush.spacing)
                .is_empty()
            {
                continue;
            }
            let instance = editor.run(
                "prefab.instantiate",
                json!({"document": document, "prefab": prefab}),
            )?;
            let id = String::deserialize(&instance["id"])?;
            // The turn and the scale go on top of the prefab's own.
            let own = painted::transform(editor, document, &id).unwrap_or_default();
            let target =
                json!({"document": document, "entities": [id], "component": painted::TRANSFORM});
            if own.is_missing {
                editor.run("component.add", &target)?;
            }
            let mut placing = target;
            placing["field"] = "".into();
            placing["value"] = json!({"translation": point});
            // What the brush leaves as it is goes on following the prefab.
            if turn != 0.0 {
                placing["value"]["rotation"] = json!(plane.turn(own.rotation, turn));
            }
            if scale != 1.0 {
                placing["value"]["scale"] = json!(own.scale.map(|axis| axis * scale));
            }
            editor.run("field.set", placing)?;
            painted.add(point, id.clone());
            ids.push(id);
        }
        Ok(ids)
    }
}

dunlin_sdk::export!(Scatter);
