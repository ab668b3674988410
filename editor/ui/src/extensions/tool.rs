//! Passes the viewport's input to an extension's tool.

use dunlin_core::extensions::{
    diagnostic,
    message::{self, Pointer, ToolInput, ToolOutput},
};
use egui::Id;
use glam::Affine3A;

use super::{Part, overlay::Shapes, panel};
use crate::viewport::{Drag, Overlay, Sketch, Stage, Tool, ToolEvent};

pub(super) struct ExtensionTool {
    part: Part,
    title: String,
    /// The panel that opens with it.
    panel: Option<Part>,
    output: ToolOutput,
    shapes: Shapes,
    /// An error ended the stroke, and the button is still down.
    failed: bool,
}

impl ExtensionTool {
    pub fn new(part: Part, title: String, panel: Option<Part>) -> Self {
        Self {
            part,
            title,
            panel,
            output: ToolOutput::default(),
            shapes: Shapes::default(),
            failed: false,
        }
    }

    fn tell(
        &mut self,
        stage: &mut Stage<'_>,
        event: message::ToolEvent,
        key: &str,
    ) -> dunlin_core::Result {
        let mut input = ToolInput::default();
        (input.event, input.key) = (event, key.to_owned());
        (input.document, input.flat) = (stage.document.to_string(), stage.lens.is_flat());
        input.modifiers.shift = stage.modifiers.shift;
        input.modifiers.command = stage.modifiers.command;
        input.modifiers.alt = stage.modifiers.alt;
        input.pointer = stage.pointer.map(|at| {
            let (ray, mut pointer) = (stage.lens.ray(at), Pointer::default());
            (pointer.origin, pointer.direction) = (ray.origin.into(), ray.direction.into());
            pointer.point = stage
                .surface(
                    at,
                    &self
                        .output
                        .ignore
                        .iter()
                        .filter_map(|id| id.parse().ok())
                        .collect::<Vec<_>>(),
                )
                .into();
            pointer.entity = stage.pick(at, 1).pop().map(|hit| hit.entity.to_string());
            pointer
        });
        let Part { extension, name } = &self.part;
        let output = stage.cx.session.transaction(&self.title, |session| {
            session
                .with_extensions(|driver| driver.tool(extension, name, &input))
                .map_err(diagnostic)
        });
        self.output = output?;
        Ok(())
    }
}

impl Overlay for ExtensionTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        self.shapes.clear();
        self.shapes.sketch(
            stage.cx,
            &self.part.extension,
            sketch,
            Id::NULL,
            &self.output.shapes,
            Affine3A::IDENTITY,
        );
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        self.shapes.drag(stage.cx, &self.part.extension, drag);
        self.event(stage, ToolEvent::Hover);
    }
}

impl Tool for ExtensionTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        use message::ToolEvent as Told;

        let (told, key) = match event {
            ToolEvent::Activate => (Told::Activate, ""),
            ToolEvent::Deactivate => (Told::Deactivate, ""),
            ToolEvent::Hover => (Told::Hover, ""),
            ToolEvent::Press => (Told::Press, ""),
            ToolEvent::Drag | ToolEvent::Release | ToolEvent::Cancel if self.failed => return,
            ToolEvent::Drag => (Told::Drag, ""),
            ToolEvent::Release => (Told::Release, ""),
            ToolEvent::Cancel => (Told::Cancel, ""),
            ToolEvent::Key(key) => (Told::Key, key.name()),
        };
        match (told, &self.panel) {
            (Told::Activate, Some(panel)) => panel::reveal(stage.cx, panel),
            (Told::Press, _) => self.failed = !stage.begin(&self.title),
            _ => {}
        }
        let Err(problem) = self.tell(stage, told, key) else {
            return;
        };
        if matches!(told, Told::Press | Told::Drag | Told::Release) {
            self.failed = true;
            stage.cx.session.rewind_gesture();
            // The first error is the one to show.
            let _ = self.tell(stage, Told::Cancel, "");
        }
        match told {
            // These come unasked, or after the extension has gone.
            Told::Hover | Told::Deactivate => tracing::debug!("{problem}"),
            _ => drop(stage.cx.report::<()>(Err(problem))),
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        for (input, effect) in &self.output.hints {
            stage.cx.hint(input, effect);
        }
    }
}
